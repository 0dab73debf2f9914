/* Which class each cluster stands for. */
#pragma once

#include "base/memory.h"

/* The cells of a contingency table that are not zero, cluster by cluster. */
typedef struct lp_contingency {
    size_t rows, classes;
    size_t clusters; /* Noise is one more, after them. */
    size_t *starts;  /* Cluster c has the cells from starts[c] up to starts[c + 1]. */
    struct lp_cell {
        int32_t class_number, count;
    } * cells;
} lp_contingency;

/* Rows whose `truth` is negative are left out, and those whose `found` is are noise. */
lp_status lp_contingency_count(lp_context *ctx, lp_arena *arena, const int32_t *truth,
                               const int32_t *found, size_t rows, lp_contingency *table);

/* Pairs clusters with classes, one to one, so that the most rows are right: `*right` of them. A
 * cluster that is left over gets -1. */
lp_status lp_match(lp_context *ctx, lp_arena *arena, const lp_contingency *table,
                   int32_t **class_of, size_t *right);

/* One more than the greatest of some numbers, and at least 0. */
size_t lp_count_groups(const int32_t *numbers, size_t count);
