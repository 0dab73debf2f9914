/* Single linkage by Prim's algorithm, in linear memory. Joining each row to the one taken just
 * before it gives the same hierarchy as the spanning tree itself. */
#include "neighbours/exact.h"
#include "toolbox/hierarchy/linkage.h"

#include <math.h>

/* The rows that were outside the tree when they were last packed. */
typedef struct outside {
    lp_targets targets;
    int32_t *rows;
    float *reach;  /* The squared distance to the tree... */
    float *floors; /* ...which is held at infinity for those taken since. */
} outside;

static void pack(const lp_kernels *kernels, outside *o) {
    lp_rows rows = {o->targets.rows.matrix, o->rows, 0};
    for (size_t i = 0; i < o->targets.rows.count; i++)
        if (o->floors[i] == 0) {
            o->rows[rows.count] = o->rows[i];
            o->reach[rows.count++] = o->reach[i];
        }
    lp_targets_pack(kernels, &o->targets, &rows);
    for (size_t i = 0; i < o->targets.padded; i++)
        o->floors[i] = i < rows.count ? 0 : INFINITY;
}

/* Brings the reaches up to date with a row, and finds the first of the least. */
static size_t find_next(lp_scanner *scanner, outside *o, int32_t row) {
    const lp_kernels *kernels = scanner->kernels;
    lp_scanner_load(scanner, &o->targets, &(lp_rows){o->targets.rows.matrix, &row, 1});
    float least = INFINITY;
    size_t best = 0;
    for (size_t first = 0; first < o->targets.padded; first += scanner->stride) {
        const size_t count = lp_min(scanner->stride, o->targets.padded - first);
        lp_scanner_measure(scanner, first, count);
        const float low =
            kernels->toolbox->lower(o->reach + first, scanner->squared, o->floors + first, count);
        best = low < least ? first : best;
        least = low < least ? low : least;
    }
    kernels->at_most(o->reach + best, lp_min(scanner->stride, o->targets.padded - best), least,
                     scanner->found);
    return best + (size_t)scanner->found[0];
}

lp_status lp_link_single(lp_context *ctx, const lp_matrix *x, lp_linkage_kind kind,
                         lp_merge *merges) {
    LP_UNUSED(kind);
    LP_SCRATCH(scratch);
    const lp_rows all = lp_all_rows(x);
    outside o;
    lp_scanner *scanner;
    LP_TRY(lp_targets_exact(ctx, &scratch, lp_exact_form_for(x, x), &all, &o.targets));
    LP_TRY(lp_scanners_new(ctx, &scratch, x->columns, 1024, &scanner));
    LP_NEW(ctx, &scratch, o.rows, x->rows);
    LP_NEW(ctx, &scratch, o.reach, o.targets.padded);
    LP_NEW(ctx, &scratch, o.floors, o.targets.padded);
    for (size_t row = 0; row < x->rows; row++) {
        o.rows[row] = (int32_t)row;
        o.reach[row] = INFINITY;
    }
    size_t at = 0;
    for (size_t left = x->rows - 1; left; left--) {
        const int32_t last = o.rows[at];
        o.floors[at] = INFINITY;
        if (left + 1 == x->rows || left + left / 8 + LP_PANEL < o.targets.rows.count) {
            LP_TRY(lp_progress(ctx, "merging", 1 - pow((double)left / (double)x->rows, 2)));
            pack(scanner->kernels, &o);
        }
        at = find_next(scanner, &o, last);
        *merges++ = (lp_merge){last, o.rows[at], sqrtf(o.reach[at])};
    }
    return LP_OK;
}
