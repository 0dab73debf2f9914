/* Selection: which rows to ask about, from the features alone. */
#pragma once

#include "answers/answers.h"
#include "model/prepared.h"

typedef struct lp_request {
    lp_prepared *prepared;
    const lp_options *options;
    const int32_t *asked; /* Distinct rows that have a question already. */
    size_t asked_count;
    size_t wanted; /* New rows; the pool has at least so many left. */
} lp_request;

typedef struct lp_selector {
    lp_choice choice;
    bool has_clusters;
    /* `selection->rows` starts with the asked rows, and has room for the wanted ones. */
    lp_status (*choose)(lp_context *ctx, lp_arena *arena, const lp_request *request,
                        lp_selection *selection);
} lp_selector;

extern const lp_choices lp_selectors;
extern const lp_selector lp_selector_kmeans, lp_selector_random, lp_selector_farthest,
    lp_selector_typical;

/* KMeans with a cluster grown around each asked row, and a free one for each wanted row. */
lp_status lp_request_clusters(lp_context *ctx, lp_arena *arena, const lp_request *request,
                              lp_clusters *clusters);

/* Has each of the selection's free clusters ask about its member of least cost; -1 if it is empty.
 */
void lp_selection_take_least(lp_selection *selection, const float *costs, size_t rows);

/* Clusters for the questions that train, with the row that each stands for. Those of one whole
 * selection get that selection's own clusters; around any others, clusters are grown. The result
 * may point into `prepared`, until its next selection. */
lp_status lp_question_clusters(lp_context *ctx, lp_arena *arena, lp_prepared *prepared,
                               const lp_options *options, const lp_answers *answers,
                               lp_selection *selection);
