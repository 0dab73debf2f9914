/* The clusters that border on an answer's cluster vote on it, each with the weight of the graph's
 * edges between the two; open questions abstain. An answer that is doubted counts for less in the
 * next round, so that one slip does not cast doubt on its neighbours. */
#include "select/doubt.h"

#include "model/members.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 4, LEAST_CHECKED = 10 };

/* The share of a cluster's edges that abstains, so that a few stray ones prove nothing. */
static const float abstaining = 0.02F;
static const float least_trust = 0.1F, strong_doubt = 0.875F;

typedef struct jury {
    const lp_graph *graph;
    lp_members members;
    int32_t *cluster_of; /* For each node. */
    lp_groups nodes;
    lp_classes classes;
    int32_t *class_of; /* For each cluster; LP_NO_CLASS while its question is open. */
    float *trust;      /* For each cluster. */
    float *votes;      /* For each class. */
} jury;

/* `arena` keeps the names of the classes. */
static lp_status seat(lp_context *ctx, lp_arena *arena, lp_arena *scratch,
                      const lp_answers *answers, jury *j) {
    const size_t clusters = j->members.count;
    const char **label_of;
    LP_NEW(ctx, scratch, label_of, j->graph->rows);
    for (size_t i = 0; i < answers->count; i++)
        if (lp_question_trains(&answers->at[i]))
            label_of[answers->at[i].row] = answers->at[i].label;
    LP_NEW(ctx, scratch, j->class_of, clusters);
    LP_NEW(ctx, scratch, j->trust, clusters);
    for (size_t c = 0; c < clusters; c++) {
        j->trust[c] = 1;
        LP_TRY(lp_classes_add(ctx, arena, &j->classes, label_of[j->members.questions[c]],
                              &j->class_of[c]));
    }
    LP_NEW(ctx, scratch, j->votes, j->classes.names.count);
    LP_NEW(ctx, scratch, j->cluster_of, j->graph->nodes);
    for (size_t node = 0; node < j->graph->nodes; node++)
        j->cluster_of[node] = j->members.cluster_of[j->graph->row_of[node]];
    return lp_groups_build(ctx, scratch, j->cluster_of, j->graph->nodes, clusters, &j->nodes);
}

/* Counts the votes across a node's edges, and returns their weight with the abstentions. */
static float poll_edges(const jury *j, size_t cluster, int32_t node) {
    const lp_graph *graph = j->graph;
    float total = abstaining;
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        const size_t other = (size_t)j->cluster_of[graph->ends[edge]];
        if (other == cluster)
            continue;
        total += j->trust[other] * graph->transitions[edge];
        if (j->class_of[other] != LP_NO_CLASS)
            j->votes[j->class_of[other]] += j->trust[other] * graph->transitions[edge];
    }
    return total;
}

static void judge(const jury *j, size_t cluster, lp_doubt *verdict) {
    const size_t classes = j->classes.names.count;
    memset(j->votes, 0, classes * sizeof *j->votes);
    /* A question that shares its node with another may have no node of its own. */
    float total = poll_edges(j, cluster, j->graph->node_of[j->members.questions[cluster]]);
    for (size_t i = 0; i < lp_group_size(&j->nodes, cluster); i++)
        total += poll_edges(j, cluster, lp_group_members(&j->nodes, cluster)[i]);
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

static lp_status rank(lp_context *ctx, lp_workspace *work, const lp_options *options,
                      const lp_answers *answers, lp_doubts *doubts) {
    lp_arena *arena = &doubts->arena;
    LP_SCRATCH(scratch);
    jury j = {0};
    LP_TRY(lp_workspace_graph(ctx, work, &j.graph));
    LP_TRY(lp_members_find(ctx, &scratch, work, options, answers, &j.members));
    LP_TRY(seat(ctx, arena, &scratch, answers, &j));
    lp_doubt *verdicts;
    LP_NEW(ctx, arena, verdicts, j.members.count);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t c = 0; c < j.members.count; c++)
            if (j.class_of[c] != LP_NO_CLASS)
                judge(&j, c, &verdicts[c]);
        for (size_t c = 0; c < j.members.count; c++)
            j.trust[c] = fminf(fmaxf(2 - 2 * verdicts[c].doubt, least_trust), 1);
    }

    doubts->at = verdicts;
    for (size_t c = 0; c < j.members.count; c++) {
        verdicts[c].row = (size_t)j.members.questions[c];
        verdicts[c].strong = verdicts[c].doubt >= strong_doubt;
        doubts->strong += verdicts[c].strong;
        if (j.class_of[c] != LP_NO_CLASS)
            verdicts[doubts->count++] = verdicts[c];
    }
    qsort(doubts->at, doubts->count, sizeof *doubts->at, by_doubt);
    return LP_OK;
}

lp_status lp_doubts_find(lp_context *ctx, lp_workspace *work, const lp_options *options,
                         const lp_answers *answers, lp_doubts **doubts) {
    LP_AUTO(lp_doubts_release) lp_doubts *found = NULL;
    LP_NEW_OBJECT(ctx, found);
    if (lp_answers_tally(answers, LP_TRAIN).answered)
        LP_TRY(rank(ctx, work, options, answers, found));
    found->worth_checking = lp_min(found->count, lp_max(found->strong, LEAST_CHECKED));
    *doubts = LP_TAKE(found);
    return LP_OK;
}

size_t lp_doubts_count(const lp_doubts *doubts) {
    return doubts->count;
}

lp_doubt lp_doubts_at(const lp_doubts *doubts, size_t index) {
    return doubts->at[index];
}

void lp_doubts_free(lp_doubts *doubts) {
    if (doubts)
        lp_arena_clear(&doubts->arena);
}
