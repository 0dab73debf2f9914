/* The writers, one a format, and what they share. */
#pragma once

#include "dataset/data.h"

/* Each writes a part without its test set, but for NPZ, which holds both. */
lp_status lp_export_csv(lp_context *ctx, FILE *stream, const lp_data *part);
lp_status lp_export_npz(lp_context *ctx, FILE *stream, const lp_data *data);
/* A matrix of floats as an NPY file. */
void lp_export_floats(FILE *stream, const lp_matrix *floats);
lp_status lp_export_idx(lp_context *ctx, const char *folder, const char *prefix,
                        const lp_data *part, const lp_classes *classes);
/* A file in an IDX folder that says what numbers stand for. */
lp_status lp_export_names(lp_context *ctx, const char *folder, const char *file, const char *title,
                          const lp_texts *names);
lp_status lp_export_pictures(lp_context *ctx, const char *folder, const lp_data *part);

/* The sizes of the array that holds the values; returns how many there are. */
size_t lp_export_sizes(const lp_data *part, size_t sizes[4]);
/* Whether each class is a whole number from 0, written as a program would write it. */
bool lp_classes_are_numbers(const lp_classes *classes);

/* For arrays, which hold only numbers. If the data has categories, points `*data` at a shallow copy
 * whose values, and those of its test set, have a column of 0 and 1 for each level, and
 * adds the names of all columns. */
lp_status lp_export_spread(lp_context *ctx, lp_arena *arena, const lp_data **data, lp_texts *names);
