#include "toolbox/methods/links.h"

#include "base/sets.h"
#include "neighbours/search.h"

/* Strikes out the row itself or, if its copies have crowded it out, the last of them. */
static void drop_self(lp_neighbours *found, size_t row) {
    int32_t *nearest = found->index + row * found->k;
    size_t at = 0;
    while (at + 1 < found->k && nearest[at] != (int32_t)row)
        at++;
    nearest[at] = -1;
}

static bool lists(const lp_neighbours *found, int32_t row, int32_t other) {
    bool listed = false;
    for (size_t i = 0; i < found->k; i++)
        listed |= found->index[(size_t)row * found->k + i] == other;
    return listed;
}

lp_status lp_links_build(lp_context *ctx, lp_arena *arena, const lp_matrix *x, size_t k,
                         lp_links *links) {
    LP_SCRATCH(scratch);
    lp_neighbours found;
    LP_TRY(lp_neighbours_search(ctx, &scratch, x, x, lp_min(k + 1, x->rows), &found));
    LP_NEW_GRID(ctx, arena, links->at, x->rows, found.k);
    LP_TRY(lp_sets_new(ctx, arena, x->rows, &links->part_of));
    for (size_t row = 0; row < x->rows; row++)
        drop_self(&found, row);
    links->count = 0;
    for (size_t row = 0; row < x->rows; row++)
        for (size_t at = row * found.k; at < (row + 1) * found.k; at++) {
            const int32_t a = (int32_t)row, b = found.index[at];
            if (b < 0)
                continue;
            const bool mutual = lists(&found, b, a);
            links->at[links->count] =
                (lp_link_pair){.a = a, .b = b, .squared = found.squared[at], .mutual = mutual};
            links->count += !mutual || a < b;
        }
    for (size_t i = 0; i < links->count; i++)
        lp_sets_join(links->part_of, links->at[i].a, links->at[i].b);
    links->parts = lp_sets_number(links->part_of, x->rows);
    return LP_OK;
}
