/* Writes a data set, with its labels and its test set, in a form that can be read again. */
#pragma once

#include "base/choices.h"
#include "io/writers.h"

extern const lp_choices lp_export_formats;

/* `format` may be NULL if the path ends in .csv or .npz. A folder must be new or empty. */
lp_status lp_export(lp_context *ctx, const lp_data *data, const char *format, const char *path);
/* Fails before the work if the path will not do. */
lp_status lp_export_check(lp_context *ctx, const char *format, const char *path);
