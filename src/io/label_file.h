/* Pairs the lines of a file of labels with rows. lp_attach_labels is among the formats. */
#pragma once

#include "io/formats.h"

typedef struct lp_join {
    size_t *lines; /* For each of the data's rows, the file's row, or LP_UNMATCHED. */
    bool keyed;    /* The file says which rows it means, otherwise than by their order. */
} lp_join;

/* `file` was read for its labels only, and `data` may have been too. */
lp_status lp_join_labels(lp_context *ctx, lp_arena *arena, const lp_data *data, const lp_data *file,
                         lp_join *join);
