/* Plain text as a data set: a row for each file of a folder, or for each line of a file. */
#pragma once

#include "dataset/data.h"

/* Turns the rows of a folder that was opened as pictures are into the texts of their files. */
lp_status lp_documents_load(lp_context *ctx, const lp_read_options *options, lp_data *data);
