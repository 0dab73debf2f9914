#include "neighbours/pairs.h"

#include <omp.h>
#include <string.h>

enum { WAVE = 32 * LP_TILE }; /* A thread's queries between two reports of progress. */

lp_status lp_pairs_new(lp_context *ctx, lp_arena *arena, const lp_matrix *queries,
                       const lp_rows *targets, lp_pairs *pairs) {
    *pairs = (lp_pairs){0};
    LP_TRY(lp_targets_exact(ctx, arena, lp_exact_form_for(queries, &targets->matrix), targets,
                            &pairs->targets));
    return lp_scanners_new(ctx, arena, queries->columns, LP_SPAN, &pairs->scanners);
}

static void scan_tile(const lp_pairs *pairs, const lp_rows *queries, size_t first,
                      lp_patch_visitor *visit, void *user) {
    const size_t count = pairs->targets.rows.count, from = pairs->triangle ? first : pairs->from;
    const lp_rows tile = lp_rows_slice(queries, first, lp_min(LP_TILE, queries->count - first));
    lp_patch patch = {.scanner = &pairs->scanners[omp_get_thread_num()],
                      .query = first,
                      .target = from - from % LP_PANEL};
    lp_scanner_load(patch.scanner, &pairs->targets, &tile);
    for (; patch.target < count; patch.target += LP_SPAN) {
        patch.targets = lp_min(LP_SPAN, count - patch.target);
        lp_scanner_measure(patch.scanner, patch.target, patch.targets);
        visit(user, &patch);
    }
}

lp_status lp_pairs_scan(lp_context *ctx, const lp_pairs *pairs, const lp_rows *queries,
                        lp_patch_visitor *visit, void *user) {
    for (size_t done = 0, end; done < queries->count; done = end) {
        if (pairs->stage)
            LP_TRY(lp_progress(ctx, pairs->stage, (double)done / (double)queries->count));
        end = lp_min(queries->count, done + WAVE * (size_t)ctx->threads);
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (end - done > LP_TILE)
        for (size_t first = done; first < end; first += LP_TILE)
            scan_tile(pairs, queries, first, visit, user);
    }
    return LP_OK;
}

static void copy_patch(void *squared, const lp_patch *patch) {
    for (size_t i = 0; i < patch->scanner->queries.count; i++)
        memcpy(lp_float_row(squared, patch->query + i) + patch->target,
               lp_scanner_distances(patch->scanner, i),
               lp_round_up(patch->targets, LP_PANEL) * sizeof(float));
}

static void copy_roots(void *distances, const lp_patch *patch) {
    lp_scanner *scanner = patch->scanner;
    for (size_t i = 0; i < scanner->queries.count; i++)
        scanner->kernels->toolbox->roots(lp_scanner_distances(scanner, i), patch->targets);
    copy_patch(distances, patch);
}

lp_status lp_pairs_matrix(lp_context *ctx, lp_arena *arena, const lp_rows *rows, bool roots,
                          lp_matrix *matrix) {
    LP_SCRATCH(scratch);
    lp_pairs pairs;
    LP_TRY(lp_pairs_new(ctx, &scratch, &rows->matrix, rows, &pairs));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count, pairs.targets.padded, matrix));
    pairs.stage = "distances";
    return lp_pairs_scan(ctx, &pairs, rows, roots ? copy_roots : copy_patch, matrix);
}
