#include "model/members.h"

#include "graph/lists.h"
#include "propagate/propagate.h"

#include <gsl/gsl_sort_float.h>

enum { PARTS = 3, RESTARTS = 3 };

static lp_status find_nearest(lp_context *ctx, lp_arena *arena, lp_prepared *prepared,
                              const lp_options *options, const lp_answers *answers,
                              lp_members *members) {
    LP_SCRATCH(scratch);
    const lp_matrix *space;
    int32_t *rows;
    LP_TRY(lp_answers_training_rows(ctx, &scratch, answers, &rows, &members->count));
    LP_TRY(lp_prepared_space(ctx, prepared, options, members->count, &space));
    const lp_rows all = lp_all_rows(space);
    lp_lists lists;
    lp_neighbours nearest;
    LP_TRY(lp_lists_build(ctx, arena, &(lp_rows){*space, rows, members->count}, &lists));
    LP_TRY(lp_lists_nearest(ctx, arena, &lists, &all, &nearest));
    members->questions = lists.groups.members;
    members->cluster_of = nearest.index;
    members->squared = nearest.squared;
    for (size_t cluster = 0; cluster < members->count; cluster++)
        members->cluster_of[members->questions[cluster]] = (int32_t)cluster;
    return LP_OK;
}

lp_status lp_members_find(lp_context *ctx, lp_arena *arena, lp_prepared *prepared,
                          const lp_options *options, const lp_answers *answers,
                          lp_members *members) {
    *members = (lp_members){0};
    if (!lp_answers_tally(answers, LP_TRAIN).asked)
        return LP_OK;
    const lp_propagator *method;
    LP_CHOOSE(ctx, &lp_propagators, options->propagate, method);
    if (method->needs_clusters) {
        lp_selection s;
        LP_TRY(lp_question_clusters(ctx, arena, prepared, options, answers, &s));
        *members = (lp_members){s.rows, s.count, s.clusters.of_row, s.clusters.squared};
    } else {
        LP_TRY(find_nearest(ctx, arena, prepared, options, answers, members));
    }
    return lp_groups_build(ctx, arena, members->cluster_of, prepared->features.rows, members->count,
                           &members->members);
}

int32_t lp_members_cluster(const lp_members *members, size_t row) {
    for (size_t cluster = 0; cluster < members->count; cluster++)
        if ((size_t)members->questions[cluster] == row)
            return (int32_t)cluster;
    return -1;
}

lp_status lp_members_sample(lp_context *ctx, const lp_members *members, size_t cluster,
                            size_t limit, int32_t *sample, size_t *count) {
    const int32_t *group = lp_group_members(&members->members, cluster);
    const size_t size = lp_group_size(&members->members, cluster);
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

/* The rows of the question's cluster that have no question themselves. */
static lp_status list_free(lp_context *ctx, lp_arena *arena, const lp_members *members,
                           const lp_answers *answers, size_t row, lp_rows *free_rows) {
    const int32_t cluster = lp_members_cluster(members, row);
    const size_t size = cluster < 0 ? 0 : lp_group_size(&members->members, (size_t)cluster);
    bool *asked;
    int32_t *rows;
    LP_TRY(lp_answers_mark(ctx, arena, answers, free_rows->matrix.rows, &asked));
    LP_NEW(ctx, arena, rows, size);
    free_rows->index = rows;
    for (size_t i = 0; i < size; i++) {
        const int32_t member = lp_group_members(&members->members, (size_t)cluster)[i];
        if (!asked[member])
            rows[free_rows->count++] = member;
    }
    if (!free_rows->count)
        return LP_FAIL(ctx, LP_BAD_INPUT, "row %zu stands for no other rows", row);
    return LP_OK;
}

lp_status lp_select_parts(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                          size_t row, lp_answers *answers) {
    LP_SCRATCH(scratch);
    lp_members members;
    const lp_matrix *space;
    LP_TRY(lp_members_find(ctx, &scratch, prepared, options, answers, &members));
    LP_TRY(lp_prepared_space(ctx, prepared, options, lp_max(members.count, 1), &space));
    lp_rows others = {*space};
    lp_matrix x;
    LP_TRY(list_free(ctx, &scratch, &members, answers, row, &others));
    LP_TRY(lp_rows_copy(ctx, &scratch, &others, &x));

    lp_kmeans_options kmeans = lp_kmeans_defaults(PARTS);
    kmeans.restarts = RESTARTS;
    lp_selection parts = {(int32_t[PARTS]){0}};
    LP_TRY(lp_kmeans(ctx, &scratch, &x, &kmeans, &parts.clusters));
    lp_selection_take_least(&parts, parts.clusters.squared, x.rows);
    for (size_t i = 0; i < parts.count; i++)
        if (parts.rows[i] >= 0)
            LP_TRY(lp_answers_add(ctx, answers,
                                  (lp_question){lp_rows_at(&others, (size_t)parts.rows[i])}));
    return LP_OK;
}
