/* Pictures as a data set: a folder of them, a zip archive of one, or a single file.
 *
 * Reading takes two steps. Opening gives a data set, and its test set if it has one, their rows'
 * names and labels. Decoding then gives one of the two its values, once it is known what they are
 * to be compared with, and drops the rows that cannot be read. */
#pragma once

#include "io/formats.h"

/* A folder without pictures is read for its text files, at once. lp_read_picture opens a single
 * file. */
lp_status lp_pictures_open_folder(lp_context *ctx, const char *path, const lp_request *request,
                                  lp_data *data);
/* Leaves the data without rows if the archive holds no pictures. */
lp_status lp_pictures_open_archive(lp_context *ctx, lp_archive *archive, const lp_request *request,
                                   lp_data *data);

/* Does nothing to other data. */
lp_status lp_pictures_decode(lp_context *ctx, const lp_request *request, lp_data *data);
