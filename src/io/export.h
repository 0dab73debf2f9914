/* Writes a data set, with its labels and its test set, in a form that can be read again. */
#pragma once

#include "base/choices.h"
#include "dataset/data.h"

extern const lp_choices lp_export_formats;

/* `format` may be NULL if the path ends in .csv or .npz. A folder must be new or empty. */
lp_status lp_export(lp_context *ctx, const lp_data *data, const char *format, const char *path);
/* Fails before the work if the path will not do. */
lp_status lp_export_check(lp_context *ctx, const char *format, const char *path);

/* ---- For the writers ---- */

/* Each writes a part without its test set, but for NPZ, which holds both. */
lp_status lp_export_csv(lp_context *ctx, FILE *stream, const lp_data *part);
lp_status lp_export_npz(lp_context *ctx, FILE *stream, const lp_data *data);
lp_status lp_export_idx(lp_context *ctx, const char *folder, const char *prefix,
                        const lp_data *part, const lp_classes *classes);
lp_status lp_export_pictures(lp_context *ctx, const char *folder, const lp_data *part);

/* The sizes of the array that holds the values; returns how many there are. */
size_t lp_export_sizes(const lp_data *part, size_t sizes[4]);
/* Whether each class is a whole number from 0, written as a program would write it. */
bool lp_classes_are_numbers(const lp_classes *classes);
