/* The clusters that border on an answer's cluster vote on it, each with the weight of the graph's
 * edges between the two; open questions abstain. An answer that is doubted counts for less in the
 * next round, so that one slip does not cast doubt on its neighbours. */
#include "pipeline/doubt.h"

#include "base/groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 4 };

/* The share of a cluster's edges that abstains, so that a few stray ones prove nothing. */
static const float abstaining = 0.02F;
static const float least_trust = 0.1F, strong_doubt = 0.875F;

typedef struct jury {
    const lp_graph *graph;
    const int32_t *cluster_of; /* For each row. */
    lp_groups members;
    lp_classes classes;
    int32_t *class_of; /* For each cluster; LP_NO_CLASS while its question is open. */
    float *trust;      /* For each cluster. */
    float *votes;      /* For each class. */
} jury;

static lp_status seat(lp_context *ctx, lp_arena *arena, const lp_selection *selection,
                      const lp_answers *answers, jury *j) {
    const char **label_of;
    LP_NEW(ctx, arena, label_of, j->graph->rows);
    for (size_t i = 0; i < answers->count; i++)
        if (lp_question_trains(&answers->at[i]))
            label_of[answers->at[i].row] = answers->at[i].label;
    LP_NEW(ctx, arena, j->class_of, selection->count);
    LP_NEW(ctx, arena, j->trust, selection->count);
    for (size_t c = 0; c < selection->count; c++) {
        j->trust[c] = 1;
        LP_TRY(
            lp_classes_add(ctx, arena, &j->classes, label_of[selection->rows[c]], &j->class_of[c]));
    }
    LP_NEW(ctx, arena, j->votes, j->classes.names.count);
    j->cluster_of = selection->clusters.of_row;
    return lp_groups_build(ctx, arena, j->cluster_of, j->graph->rows, selection->count,
                           &j->members);
}

static void judge(const jury *j, size_t cluster, lp_doubt *verdict) {
    const lp_graph *graph = j->graph;
    const size_t classes = j->classes.names.count, size = lp_group_size(&j->members, cluster);
    memset(j->votes, 0, classes * sizeof *j->votes);
    float total = abstaining * (float)lp_max(size, 1);
    for (size_t i = 0; i < size; i++) {
        const size_t node = (size_t)graph->node_of[lp_group_members(&j->members, cluster)[i]];
        for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
            const size_t other = (size_t)j->cluster_of[graph->row_of[graph->ends[edge]]];
            const float weight = other == cluster ? 0 : j->trust[other] * graph->chances[edge];
            total += weight;
            if (j->class_of[other] != LP_NO_CLASS)
                j->votes[j->class_of[other]] += weight;
        }
    }
    const size_t own = (size_t)j->class_of[cluster];
    const float support = j->votes[own];
    j->votes[own] = 0;
    const size_t rival = lp_largest(j->votes, classes);
    verdict->label = j->classes.names.at[own];
    verdict->suggested = j->classes.names.at[j->votes[rival] > support ? rival : own];
    verdict->doubt = (1 + (j->votes[rival] - support) / total) / 2;
}

static int by_doubt(const void *first, const void *second) {
    const lp_doubt *a = first, *b = second;
    return a->doubt != b->doubt ? (a->doubt < b->doubt) - (a->doubt > b->doubt)
                                : (a->row > b->row) - (a->row < b->row);
}

lp_status lp_doubts_find(lp_context *ctx, lp_arena *arena, lp_prepared *prepared,
                         const lp_options *options, const lp_answers *answers, lp_doubts *doubts) {
    *doubts = (lp_doubts){0};
    if (!lp_answers_tally(answers, LP_TRAIN).answered)
        return LP_OK;
    LP_SCRATCH(scratch);
    jury j = {0};
    lp_selection selection;
    LP_TRY(lp_prepared_graph(ctx, prepared, &j.graph));
    LP_TRY(lp_question_clusters(ctx, &scratch, prepared, options, answers, &selection));
    LP_TRY(seat(ctx, arena, &selection, answers, &j));
    lp_doubt *verdicts;
    LP_NEW(ctx, arena, verdicts, selection.count);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t c = 0; c < selection.count; c++)
            if (j.class_of[c] != LP_NO_CLASS)
                judge(&j, c, &verdicts[c]);
        for (size_t c = 0; c < selection.count; c++)
            j.trust[c] = fminf(fmaxf(2 - 2 * verdicts[c].doubt, least_trust), 1);
    }

    doubts->at = verdicts;
    for (size_t c = 0; c < selection.count; c++) {
        verdicts[c].row = (size_t)selection.rows[c];
        doubts->strong += verdicts[c].doubt >= strong_doubt;
        if (j.class_of[c] != LP_NO_CLASS)
            verdicts[doubts->count++] = verdicts[c];
    }
    qsort(doubts->at, doubts->count, sizeof *doubts->at, by_doubt);
    return LP_OK;
}
