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

/* A value that at least k of the line do not exceed: the largest of the least of k stretches. */
static float first_limit(const lp_scanner *scanner, const float *line, size_t k) {
    const size_t stretch = scanner->targets->rows.count / k / LP_PAD * LP_PAD;
    float limit = stretch ? 0 : INFINITY;
    for (size_t i = 0; stretch && i < k; i++)
        limit = fmaxf(limit, scanner->kernels->least(line + i * stretch, stretch));
    return limit;
}

static void record(void *user, lp_scanner *scanner, size_t first) {
    lp_neighbours *neighbours = user;
    for (size_t i = 0; i < scanner->queries.count; i++) {
        const float *line = lp_scanner_line(scanner, i), slack = scanner->slack[i];
        const float limit = first_limit(scanner, line, neighbours->k) + 2 * slack;
        const size_t count =
            scanner->kernels->at_most(line, scanner->targets->padded, limit, scanner->found);
        for (const int32_t *target = scanner->found; target < scanner->found + count; target++)
            if ((size_t)*target < scanner->targets->rows.count &&
                line[*target] - slack <= lp_neighbours_reach(neighbours, first + i))
                lp_neighbours_offer(neighbours, first + i, *target,
                                    lp_scanner_exact(scanner, i, (size_t)*target));
    }
}

lp_status lp_neighbours_exact(lp_context *ctx, lp_arena *arena, const lp_rows *queries,
                              const lp_rows *targets, size_t k, lp_neighbours *neighbours) {
    LP_TRY(lp_neighbours_new(ctx, arena, queries->count, k, neighbours));
    return lp_scan(ctx, queries, targets, record, neighbours);
}
