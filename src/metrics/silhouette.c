/* The scores that need every pair of rows, in linear memory. The rows are sorted by cluster, and
 * each cluster is measured against itself and those after it, whose rows learn of it meanwhile. */
#include "metrics/separation.h"
#include "neighbours/pairs.h"

#include <math.h>
#include <omp.h>

typedef struct row_state {
    double running; /* The sum of its distances to the cluster that is being measured. */
    double own;     /* The same to its own. */
    double nearest; /* The least mean distance to another. */
    float widest, closest;
    size_t group; /* That is being measured. */
} row_state;

typedef struct survey {
    const lp_groups *groups;
    size_t group;
    row_state *rows;
    /* For each thread, each row's sum of distances to that group, in whole units: their order of
     * addition then makes no difference. */
    int64_t *sums;
    double unit;
} survey;

static void visit_query(const survey *s, const lp_patch *patch, size_t query, float *sums) {
    const lp_toolbox_kernels *kernels = patch->scanner->kernels->toolbox;
    const float *distances = lp_scanner_distances(patch->scanner, query);
    const size_t *starts = s->groups->starts, end = patch->target + patch->targets;
    row_state *row = &s->rows[starts[s->group] + patch->query + query];
    for (size_t from = lp_max(patch->target, starts[s->group]), to; from < end; from = to) {
        while (starts[row->group + 1] <= from)
            row->group++;
        to = lp_min(end, starts[row->group + 1]);
        const size_t at = from - patch->target;
        const lp_extent extent = kernels->add_roots(distances + at, to - from, sums + at);
        if (row->group == s->group) {
            row->own += extent.sum;
            row->widest = extent.most > row->widest ? extent.most : row->widest;
            continue;
        }
        row->running += extent.sum;
        row->closest = extent.least < row->closest ? extent.least : row->closest;
        if (to == starts[row->group + 1]) {
            row->nearest = fmin(row->nearest, row->running / (double)(to - starts[row->group]));
            row->running = 0;
        }
    }
}

static void visit_patch(void *user, const lp_patch *patch) {
    const survey *s = user;
    const size_t rows = s->groups->starts[s->groups->count];
    float sums[LP_SPAN] = {0};
    for (size_t query = 0; query < patch->scanner->queries.count; query++)
        visit_query(s, patch, query, sums);
    int64_t *totals = s->sums + (size_t)omp_get_thread_num() * rows + patch->target;
    const double scale = 1 / s->unit;
    for (size_t i = 0; i < patch->targets; i++)
        totals[i] += (int64_t)(sums[i] * scale);
}

static void tell_later_rows(const survey *s, size_t threads) {
    const size_t rows = s->groups->starts[s->groups->count];
    const double scale = s->unit / (double)lp_group_size(s->groups, s->group);
    for (size_t row = s->groups->starts[s->group + 1]; row < rows; row++) {
        int64_t sum = 0;
        for (size_t thread = 0; thread < threads; thread++) {
            sum += s->sums[thread * rows + row];
            s->sums[thread * rows + row] = 0;
        }
        s->rows[row].nearest = fmin(s->rows[row].nearest, (double)sum * scale);
    }
}

static lp_status set_up(lp_context *ctx, lp_arena *arena, const lp_matrix *x, survey *s) {
    float *squared;
    LP_NEW(ctx, arena, s->rows, x->rows);
    LP_NEW_GRID(ctx, arena, s->sums, (size_t)ctx->threads, x->rows);
    LP_NEW(ctx, arena, squared, x->rows);
    for (size_t g = 0; g < s->groups->count; g++)
        for (size_t at = s->groups->starts[g]; at < s->groups->starts[g + 1]; at++)
            s->rows[at] = (row_state){.nearest = INFINITY, .closest = INFINITY, .group = g};
    /* No two rows are farther apart than twice the farthest from the first. */
    lp_row_distances(lp_kernels_pick(), x, 0, s->groups->members, x->rows, squared);
    s->unit = (2 * sqrtf(squared[lp_largest(squared, x->rows)]) + 1e-20) * (double)x->rows / 0x1p62;
    return LP_OK;
}

static void conclude(const survey *s, lp_separation *scores) {
    const lp_groups *groups = s->groups;
    double silhouettes = 0, widest = 0, closest = INFINITY;
    for (size_t g = 0; g < groups->count; g++) {
        const double others = (double)lp_group_size(groups, g) - 1;
        double sum = 0, diameter = 0;
        for (size_t at = groups->starts[g]; at < groups->starts[g + 1]; at++) {
            const row_state *row = &s->rows[at];
            const double own = others > 0 ? row->own / others : 0;
            if (others > 0 && own != row->nearest)
                silhouettes += (row->nearest - own) / fmax(own, row->nearest);
            sum += own;
            diameter = fmax(diameter, row->widest);
            closest = fmin(closest, row->closest);
        }
        widest = fmax(widest, diameter);
        if (scores->mean_distances && g + 1 < groups->count)
            scores->mean_distances[g] = sum / (others + 1);
        if (scores->diameters && g + 1 < groups->count)
            scores->diameters[g] = others < 0 ? NAN : diameter;
    }
    if (isinf(closest))
        return;
    scores->silhouette = silhouettes / (double)groups->starts[groups->count];
    scores->least_distance = closest;
    scores->dunn = widest > 0 ? closest / widest : NAN;
}

lp_status lp_score_pairs(lp_context *ctx, const lp_matrix *x, const lp_groups *groups,
                         lp_separation *separation) {
    LP_SCRATCH(scratch);
    const lp_rows sorted = {*x, groups->members, x->rows};
    survey s = {.groups = groups};
    lp_pairs pairs;
    LP_TRY(set_up(ctx, &scratch, x, &s));
    LP_TRY(lp_pairs_new(ctx, &scratch, x, &sorted, &pairs));
    pairs.stage = "silhouette";
    for (; s.group < groups->count; s.group++) {
        pairs.from = groups->starts[s.group];
        const lp_rows members = lp_rows_slice(&sorted, pairs.from, lp_group_size(groups, s.group));
        LP_TRY(lp_pairs_scan(ctx, &pairs, &members, visit_patch, &s));
        if (members.count)
            tell_later_rows(&s, (size_t)ctx->threads);
    }
    conclude(&s, separation);
    return LP_OK;
}
