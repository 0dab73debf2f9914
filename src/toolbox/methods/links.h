/* The plain neighbour graph of the lessons: two rows are linked if either is among the other's
 * nearest. */
#pragma once

#include "base/matrix.h"

typedef struct lp_link_pair {
    int32_t a, b;
    float squared;
    bool mutual; /* Each is among the other's nearest. */
} lp_link_pair;

typedef struct lp_links {
    lp_link_pair *at; /* Each pair once. */
    size_t count;
    int32_t *part_of; /* Each row's connected component. */
    size_t parts;
} lp_links;

/* `k` does not count the row itself. */
lp_status lp_links_build(lp_context *ctx, lp_arena *arena, const lp_matrix *x, size_t k,
                         lp_links *links);
