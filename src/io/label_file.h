/* Pairs the lines of a file of labels or embeddings with rows. lp_attach_labels is among the
 * formats. */
#pragma once

#include "io/formats.h"

typedef struct lp_join {
    size_t *lines; /* For each of the data's rows, the file's row, or LP_UNMATCHED. */
    bool keyed;    /* The file says which rows it means, otherwise than by their order. */
} lp_join;

/* Either may have been read for its labels only. `what` the file holds is for messages. */
lp_status lp_join_rows(lp_context *ctx, lp_arena *arena, const lp_data *data, const lp_data *file,
                       const char *what, lp_join *join);
