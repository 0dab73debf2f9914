#include "classify/vote.h"

#include "neighbours/search.h"

#include <math.h>

enum { RULE_SIZE = sizeof(lp_vote_rule) / sizeof(double), MOST_VOTERS = 10000 };

const lp_setting lp_vote_settings[] = {
    {"neighbors", "N", "knn and dbscan models: the stored rows that vote",
     LP_FIELD(COUNT, lp_vote_options, neighbors), 1, MOST_VOTERS},
    {"max-distance", "D", "dbscan models: rows farther from every core row get -1",
     LP_FIELD(NUMBER, lp_vote_options, max_distance), 1e-15, 1e15},
    {0},
};

lp_status lp_vote_save(lp_context *ctx, const lp_rows *rows, const int32_t *classes,
                       lp_vote_rule rule, lp_store *store) {
    LP_TRY(lp_classifier_name(ctx, &lp_classifier_vote, store));
    LP_TRY(lp_store_put(ctx, store, "vote.rule", &(lp_matrix){LP_DOUBLE, 1, RULE_SIZE, &rule}));
    if (!rows->count)
        return LP_OK;
    LP_SCRATCH(scratch);
    lp_matrix voters = lp_matrix_slice(&rows->matrix, 0, rows->count);
    if (rows->index)
        LP_TRY(lp_rows_copy(ctx, &scratch, rows, &voters));
    LP_TRY(lp_store_put(ctx, store, "vote.rows", &voters));
    return lp_store_put(ctx, store, "vote.classes",
                        &(lp_matrix){LP_INT, 1, rows->count, (void *)classes});
}

static lp_status find_rule(lp_context *ctx, const lp_store *store, lp_vote_rule **rule) {
    lp_matrix line;
    LP_TRY(lp_store_get(ctx, store, "vote.rule", LP_DOUBLE, 1, RULE_SIZE, &line));
    *rule = line.values;
    const bool sound = (*rule)->voters >= 1 && (*rule)->voters <= MOST_VOTERS;
    return sound ? LP_OK : lp_store_damaged(ctx, "vote.rule");
}

lp_status lp_vote_adjust(lp_context *ctx, lp_store *store, const lp_vote_options *options) {
    if (!options->neighbors && options->max_distance == 0)
        return LP_OK;
    lp_vote_rule *rule = NULL;
    if (lp_store_find(store, "vote.rule"))
        LP_TRY(find_rule(ctx, store, &rule));
    if (options->max_distance > 0 && (!rule || rule->has_noise == 0))
        return LP_FAIL(ctx, LP_BAD_OPTION, "`max_distance` is for models of dbscan");
    if (!rule || rule->by_nearness != 0)
        return LP_FAIL(ctx, LP_BAD_OPTION, "`neighbors` is for models in which rows vote");
    if (options->neighbors) {
        rule->voters = (double)options->neighbors;
        rule->margin = 0;
    }
    if (options->max_distance > 0)
        rule->max_distance = options->max_distance;
    return LP_OK;
}

static void count_votes(const lp_vote_rule *rule, const lp_neighbours *found,
                        const int32_t *classes, size_t row, lp_matrix *probabilities) {
    const float *squared = found->squared + row * found->k;
    const int32_t *index = found->index + row * found->k;
    float *line = lp_float_row(probabilities, row), total = 0;
    if (index[0] < 0 ||
        (rule->max_distance > 0 && squared[0] > (float)pow(rule->max_distance, 2))) {
        line[probabilities->columns - 1] = 1;
        return;
    }
    const double limit = rule->margin > 0 ? pow(sqrtf(squared[0]) + rule->margin, 2) : INFINITY;
    for (size_t i = 0; i < found->k && index[i] >= 0 && (!i || squared[i] <= limit); i++) {
        const float weight =
            rule->by_nearness != 0 && squared[i] > squared[0] ? squared[0] / squared[i] : 1;
        line[classes[index[i]]] += weight;
        total += weight;
    }
    for (size_t c = 0; c < probabilities->columns; c++)
        line[c] /= total;
}

static lp_status predict(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                         lp_matrix *probabilities) {
    lp_vote_rule *rule;
    const lp_matrix *stored = lp_store_find(store, "vote.rows");
    LP_TRY(find_rule(ctx, store, &rule));
    if (!stored && rule->has_noise != 0) {
        for (size_t row = 0; row < x->rows; row++)
            lp_float_row(probabilities, row)[probabilities->columns - 1] = 1;
        return LP_OK;
    }
    LP_SCRATCH(scratch);
    const lp_type type = stored && stored->type == LP_BYTE ? LP_BYTE : LP_FLOAT;
    lp_matrix voters;
    const int32_t *classes;
    lp_neighbours found;
    LP_TRY(lp_store_get(ctx, store, "vote.rows", type, LP_ANY, x->columns, &voters));
    LP_TRY(
        lp_classes_load(ctx, store, "vote.classes", voters.rows, probabilities->columns, &classes));
    LP_TRY(lp_neighbours_search(ctx, &scratch, x, &voters,
                                lp_min((size_t)rule->voters, voters.rows), &found));
    for (size_t row = 0; row < x->rows; row++)
        count_votes(rule, &found, classes, row, probabilities);
    return LP_OK;
}

const lp_classifier lp_classifier_vote = {{"vote", .hidden = true}, .predict = predict};
