#include "neighbours/nearest.h"

#include <math.h>

lp_status lp_neighbours_new(lp_context *ctx, lp_arena *arena, size_t rows, size_t k,
                            lp_neighbours *neighbours) {
    *neighbours = (lp_neighbours){.rows = rows, .k = k};
    LP_NEW_GRID(ctx, arena, neighbours->index, rows, k);
    LP_NEW_GRID(ctx, arena, neighbours->squared, rows, k);
    for (size_t at = 0; at < rows * k; at++) {
        neighbours->index[at] = -1;
        neighbours->squared[at] = INFINITY;
    }
    return LP_OK;
}

/* Lists in `scanner->found` the targets that may belong on the query's list, give or take
 * `error_bound`. While that list is not full, the least of each of k chunks of targets make do
 * as one. */
static size_t shortlist(const lp_neighbours *neighbours, size_t query, lp_scanner *scanner,
                        const float *distances, float error_bound) {
    const size_t targets = scanner->targets->rows.count, k = neighbours->k;
    const size_t chunk = targets / k / LP_PAD * LP_PAD;
    float limit = lp_neighbours_reach(neighbours, query);
    if (isinf(limit) && chunk) {
        limit = -INFINITY;
        for (size_t i = 0; i < k; i++) {
            const float least = scanner->kernels->least(distances + i * chunk, chunk);
            limit = least > limit ? least : limit;
        }
    }
    size_t count = scanner->kernels->at_most(distances, scanner->targets->padded,
                                             limit + 2 * error_bound, scanner->found);
    while (count && (size_t)scanner->found[count - 1] >= targets)
        count--;
    return count;
}

void lp_neighbours_gather(lp_neighbours *neighbours, size_t query, lp_scanner *scanner,
                          size_t place, size_t offset) {
    const float *squared = lp_scanner_distances(scanner, place);
    const size_t count = shortlist(neighbours, query, scanner, squared, 0);
    for (const int32_t *target = scanner->found; target < scanner->found + count; target++)
        lp_neighbours_offer(neighbours, query, (int32_t)offset + *target, squared[*target]);
}

static void record(void *user, lp_scanner *scanner, size_t first) {
    lp_neighbours *neighbours = user;
    for (size_t i = 0; i < scanner->queries.count; i++) {
        const float *distances = lp_scanner_distances(scanner, i),
                    error_bound = scanner->error_bound[i];
        const size_t count = shortlist(neighbours, first + i, scanner, distances, error_bound);
        for (const int32_t *target = scanner->found; target < scanner->found + count; target++)
            if (distances[*target] - error_bound <= lp_neighbours_reach(neighbours, first + i))
                lp_neighbours_offer(neighbours, first + i, *target,
                                    lp_scanner_exact(scanner, i, (size_t)*target));
    }
}

lp_status lp_neighbours_exact(lp_context *ctx, lp_arena *arena, const lp_rows *queries,
                              const lp_rows *targets, size_t k, lp_neighbours *neighbours) {
    LP_TRY(lp_neighbours_new(ctx, arena, queries->count, k, neighbours));
    return lp_scan(ctx, queries, targets, record, neighbours);
}
