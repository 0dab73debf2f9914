/* A folder of PNG and JPEG files as a data set. */
#pragma once

#include "io/formats.h"

/* Fills the data's row names with the paths of the pictures below the folder, from there on and in
 * byte order. Finding none is no failure. In pictures_list.c. */
lp_status lp_pictures_list(lp_context *ctx, const char *folder, lp_data *data);
/* Gives each listed picture the name of its subfolder as its label. In pictures_list.c. */
lp_status lp_pictures_label(lp_context *ctx, lp_data *data);
/* Decodes the listed pictures. */
lp_status lp_pictures_read(lp_context *ctx, const lp_request *request, lp_data *data);
