#include "model/members.h"

#include "graph/lists.h"
#include "propagate/propagate.h"

#include <gsl/gsl_sort_float.h>
#include <string.h>

/* More questions than this and the budget did not come from one selection, or are so many that
 * clusters grown around them are as good as the selection's. */
enum { MOST_SELECTED = 500 };

static lp_status find_nearest(lp_context *ctx, lp_arena *arena, lp_workspace *work,
                              const lp_options *options, lp_members *members) {
    const lp_matrix *space;
    LP_TRY(lp_workspace_space(ctx, work, options, members->count, &space));
    const lp_rows all = lp_all_rows(space);
    lp_lists lists;
    lp_neighbours nearest;
    LP_TRY(
        lp_lists_build(ctx, arena, &(lp_rows){*space, members->questions, members->count}, &lists));
    LP_TRY(lp_lists_nearest(ctx, arena, &lists, &all, &nearest));
    members->questions = lists.groups.members;
    for (size_t cluster = 0; cluster < members->count; cluster++)
        nearest.index[members->questions[cluster]] = (int32_t)cluster;
    members->cluster_of = nearest.index;
    members->squared = nearest.squared;
    return LP_OK;
}

lp_status lp_nearest_to_centres(lp_context *ctx, lp_workspace *work, const lp_options *options,
                                const lp_clusters *clusters, int32_t *rows) {
    const lp_matrix *space;
    LP_TRY(lp_workspace_space(ctx, work, options, clusters->centres.rows, &space));
    const lp_rows centres = lp_all_rows(&clusters->centres), all = lp_all_rows(space);
    return lp_nearest(ctx, &centres, &all, rows);
}

/* Gives the pool's own clusters if each of them has its question, as after one selection. */
static lp_status try_own_clusters(lp_context *ctx, lp_arena *arena, lp_workspace *work,
                                  const lp_options *options, const lp_answers *answers,
                                  lp_members *members, const lp_clusters **found) {
    const size_t wanted = options->repeat_rows ? options->budget : members->count;
    if (wanted > lp_max(options->budget, MOST_SELECTED))
        return LP_OK;
    const lp_clusters *clusters;
    int32_t *rows;
    bool *asked;
    LP_TRY(lp_workspace_clusters(ctx, work, options, &(lp_clustering_plan){.more = wanted},
                                 &clusters));
    LP_TRY(lp_answers_mark(ctx, arena, answers, work->prepared->features.rows, &asked));
    LP_NEW(ctx, arena, rows, wanted);
    memset(rows, -1, wanted * sizeof *rows);
    if (options->repeat_rows)
        LP_TRY(lp_nearest_to_centres(ctx, work, options, clusters, rows));
    else
        for (size_t i = 0; i < members->count; i++)
            rows[clusters->of_row[members->questions[i]]] = members->questions[i];
    for (size_t cluster = 0; cluster < wanted; cluster++)
        if (rows[cluster] < 0 || !asked[rows[cluster]])
            return LP_OK;
    members->questions = rows;
    members->count = wanted;
    *found = clusters;
    return LP_OK;
}

static lp_status find_clusters(lp_context *ctx, lp_arena *arena, lp_workspace *work,
                               const lp_options *options, const lp_answers *answers,
                               lp_members *members) {
    const size_t rows = work->prepared->features.rows;
    const lp_clusters *clusters = NULL;
    LP_TRY(try_own_clusters(ctx, arena, work, options, answers, members, &clusters));
    members->grown = !clusters;
    if (members->grown)
        LP_TRY(lp_workspace_clusters(
            ctx, work, options,
            &(lp_clustering_plan){.anchors = members->questions, .anchor_count = members->count},
            &clusters));
    int32_t *cluster_of;
    float *squared;
    LP_NEW(ctx, arena, cluster_of, rows);
    LP_NEW(ctx, arena, squared, rows);
    members->cluster_of = memcpy(cluster_of, clusters->of_row, rows * sizeof *cluster_of);
    members->squared = memcpy(squared, clusters->squared, rows * sizeof *squared);
    return LP_OK;
}

lp_status lp_members_find(lp_context *ctx, lp_arena *arena, lp_workspace *work,
                          const lp_options *options, const lp_answers *answers,
                          lp_members *members) {
    const lp_propagator *method;
    int32_t *questions;
    *members = (lp_members){0};
    LP_CHOOSE(ctx, &lp_propagators, options->propagate, method);
    LP_TRY(lp_answers_training_rows(ctx, arena, answers, &questions, &members->count));
    members->questions = questions;
    if (!members->count)
        return LP_OK;
    LP_TRY(method->needs_clusters ? find_clusters(ctx, arena, work, options, answers, members)
                                  : find_nearest(ctx, arena, work, options, members));
    return lp_groups_build(ctx, arena, members->cluster_of, work->prepared->features.rows,
                           members->count, &members->groups);
}

int32_t lp_members_cluster(const lp_members *members, size_t row) {
    for (size_t cluster = 0; cluster < members->count; cluster++)
        if ((size_t)members->questions[cluster] == row)
            return (int32_t)cluster;
    return -1;
}

lp_status lp_members_sample(lp_context *ctx, const lp_members *members, size_t cluster,
                            size_t limit, int32_t *sample, size_t *count) {
    const int32_t *group = lp_group_members(&members->groups, cluster);
    const size_t size = lp_group_size(&members->groups, cluster);
    LP_SCRATCH(scratch);
    int32_t *rows;
    float *squared;
    size_t *order, others = 0;
    LP_NEW(ctx, &scratch, rows, size);
    LP_NEW(ctx, &scratch, squared, size);
    LP_NEW(ctx, &scratch, order, size);
    for (size_t i = 0; i < size; i++)
        if (group[i] != members->questions[cluster]) {
            rows[others] = group[i];
            squared[others++] = members->squared[group[i]];
        }
    gsl_sort_float_index(order, squared, 1, others);
    *count = lp_min(limit, others);
    for (size_t i = 0; i < *count; i++)
        sample[i] = rows[order[(2 * i + 1) * others / (2 * *count)]];
    return LP_OK;
}
