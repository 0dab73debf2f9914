/* What a row is known by, so that it can be found again in data that has changed. Answers files
 * hold these hashes, so their definitions are fixed. */
#pragma once

#include "dataset/data.h"

typedef struct lp_identity {
    uint64_t content; /* lp_data_content. */
    /* What stays when the content changes a little: a table row without its ids, or a picture's
     * look. Otherwise it is the content again. */
    uint64_t likeness;
    bool twinned; /* Another row differs only in its ids. */
} lp_identity;

/* A hash of a row's numbers as floats, whatever file they were stored in, and transposed or not. */
uint64_t lp_row_fingerprint(const lp_data *data, size_t row, bool with_ignored);

/* Each row's file or id; NULL if they have neither. */
const char *const *lp_row_names(const lp_data *data);

/* Of every row: its content, with or without its ids. */
lp_status lp_row_contents(lp_context *ctx, lp_arena *arena, const lp_data *data, bool with_ids,
                          uint64_t **contents);
/* Each row's `twinned`; NULL if they have no ids. */
lp_status lp_find_twins(lp_context *ctx, lp_arena *arena, const lp_data *data, bool **twinned);
lp_identity lp_row_identity(const lp_data *data, size_t row, const bool *twinned);

/* Whether a picture with this likeness may have been saved again, or scaled, as that row. */
bool lp_looks_like(const lp_data *data, size_t row, uint64_t likeness);

/* Whether the texts are the numbers from 0 or from 1, in order. */
bool lp_is_counter(const char *const *texts, size_t count);
