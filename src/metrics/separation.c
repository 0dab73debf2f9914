#include "metrics/separation.h"

#include "dataset/columns.h"
#include "dataset/data.h"
#include "kmeans/means.h"
#include "metrics/matching.h"
#include "neighbours/pairs.h"

#include <math.h>
#include <string.h>

enum { CHUNK = 1024 };

/* The groups that are not empty. */
typedef struct centres {
    size_t count, columns;
    double *means;
    float *spreads; /* The mean distance of the members. */
    float widest;
    struct rival {
        size_t other; /* That overlaps it most... */
        float ratio;  /* ...squared. */
        float nearest;
    } * rivals;
} centres;

static void measure_chunk(const lp_matrix *x, const int32_t *group_of, const lp_matrix *means,
                          size_t first, float *spare, float *distances) {
    const lp_kernels *kernels = lp_kernels_pick();
    const size_t end = lp_min(first + CHUNK, x->rows);
    for (size_t row = first; row < end; row++)
        kernels->distances(lp_row_floats(kernels, x, row, spare), means->values, x->columns,
                           group_of + row, 1, distances + row);
    kernels->toolbox->roots(distances + first, end - first);
}

static lp_status find_centres(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                              const int32_t *group_of, const lp_groups *groups, centres *c) {
    const size_t stride = lp_round_up(x->columns, LP_PAD);
    lp_matrix means;
    float *distances, *spare;
    *c = (centres){.columns = x->columns};
    LP_TRY(lp_group_means(ctx, arena, x, groups, &c->means));
    LP_TRY(lp_narrow(ctx, arena, c->means, groups->count, x->columns, &means));
    LP_NEW(ctx, arena, distances, x->rows);
    LP_NEW_GRID(ctx, arena, spare, lp_ceil_div(x->rows, CHUNK), stride);
    LP_NEW(ctx, arena, c->spreads, groups->count);
    LP_NEW(ctx, arena, c->rivals, groups->count);
#pragma omp parallel for num_threads(ctx->threads) if (x->rows * x->columns > 50000)
    for (size_t first = 0; first < x->rows; first += CHUNK)
        measure_chunk(x, group_of, &means, first, spare + first / CHUNK * stride, distances);
    for (size_t g = 0; g < groups->count; g++) {
        double sum = 0;
        for (size_t at = groups->starts[g]; at < groups->starts[g + 1]; at++)
            sum += distances[groups->members[at]];
        if (!lp_group_size(groups, g))
            continue;
        memmove(c->means + c->count * x->columns, c->means + g * x->columns,
                x->columns * sizeof *c->means);
        c->rivals[c->count] = (struct rival){c->count, 0, INFINITY};
        c->spreads[c->count] = (float)(sum / (double)lp_group_size(groups, g));
        c->widest = fmaxf(c->widest, c->spreads[c->count++]);
    }
    return LP_OK;
}

static void find_rivals(void *user, const lp_patch *patch) {
    const centres *c = user;
    const lp_scanner *scanner = patch->scanner;
    const size_t padded = lp_round_up(patch->targets, LP_PANEL);
    for (size_t i = 0, own = patch->query; i < scanner->queries.count; i++, own++) {
        float *distances = lp_scanner_distances(scanner, i);
        struct rival *rival = &c->rivals[own];
        if (own - patch->target < patch->targets)
            distances[own - patch->target] = INFINITY;
        rival->nearest = fminf(rival->nearest, scanner->kernels->least(distances, padded));
        const float limit = powf(c->spreads[own] + c->widest, 2) / rival->ratio;
        const size_t count =
            scanner->kernels->at_most(distances, padded, fminf(limit, 1e37F), scanner->found);
        for (const int32_t *at = scanner->found; at < scanner->found + count; at++) {
            const size_t other = patch->target + (size_t)*at;
            const float both = c->spreads[own] + c->spreads[other];
            if (distances[*at] > 0 && both * both > rival->ratio * distances[*at])
                *rival = (struct rival){other, both * both / distances[*at], rival->nearest};
        }
    }
}

/* Floats find each cluster's rival, and doubles measure it. */
static lp_status davies_bouldin(lp_context *ctx, lp_arena *arena, centres *c, lp_separation *s) {
    lp_matrix means;
    lp_pairs pairs;
    LP_TRY(lp_narrow(ctx, arena, c->means, c->count, c->columns, &means));
    const lp_rows rows = lp_all_rows(&means);
    LP_TRY(lp_pairs_new(ctx, arena, &means, &rows, &pairs));
    LP_TRY(lp_pairs_scan(ctx, &pairs, &rows, find_rivals, c));
    s->davies_bouldin = 0;
    for (size_t own = 0; own < c->count; own++) {
        const size_t other = c->rivals[own].other;
        double squared = 0;
        for (size_t k = 0; k < c->columns; k++)
            squared += pow(c->means[own * c->columns + k] - c->means[other * c->columns + k], 2);
        if (other != own)
            s->davies_bouldin +=
                ((double)c->spreads[own] + c->spreads[other]) / sqrt(squared) / (double)c->count;
        s->centre_distance = fmin(s->centre_distance, sqrt((double)c->rivals[own].nearest));
    }
    return LP_OK;
}

lp_status lp_separation_of(lp_context *ctx, const lp_matrix *x, const int32_t *found,
                           bool every_pair, lp_separation *separation) {
    const size_t clusters = lp_count_groups(found, x->rows);
    *separation = (lp_separation){.davies_bouldin = NAN,
                                  .centre_distance = NAN,
                                  .silhouette = NAN,
                                  .dunn = NAN,
                                  .least_distance = NAN,
                                  .mean_distances = separation->mean_distances,
                                  .diameters = separation->diameters};
    LP_SCRATCH(scratch);
    int32_t *group_of;
    lp_groups groups;
    centres c;
    LP_NEW(ctx, &scratch, group_of, x->rows);
    for (size_t row = 0; row < x->rows; row++)
        group_of[row] = found[row] < 0 ? (int32_t)clusters : found[row];
    LP_TRY(lp_groups_build(ctx, &scratch, group_of, x->rows, clusters + 1, &groups));
    LP_TRY(find_centres(ctx, &scratch, x, group_of, &groups, &c));
    if (c.count > 1)
        LP_TRY(davies_bouldin(ctx, &scratch, &c, separation));
    return every_pair ? lp_score_pairs(ctx, x, &groups, separation) : LP_OK;
}

lp_status lp_score_separation(lp_context *ctx, const lp_data *data, const int32_t *found,
                              bool every_pair, lp_separation *separation) {
    LP_TRY(lp_context_check(ctx));
    if (!lp_data_is_plain(data))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has gaps or categories, which have no distances",
                       data->source);
    return lp_separation_of(ctx, &data->values, found, every_pair, separation);
}
