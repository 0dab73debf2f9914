/* Selection: which rows to ask about. Every way to choose is a file, and a row of one table. */
#pragma once

#include "model/fit.h"

typedef struct lp_query {
    const lp_data *data; /* Its labels and ids may not be read. */
    lp_workspace *work;  /* Has no preparation for a selector that is `blind`. */
    const lp_options *options;
    const lp_answers *answers;
    const lp_fit *fit; /* The current result, for a selector that needs it. */
    size_t wanted;     /* For a selector, the pool has at least so many rows left. */
    const char *label; /* The class that `find` looks for. */
    size_t row;        /* The question that `parts` splits. */
    /* lp_select_rows fills these: the rows that have a question, as marks and as a list. */
    const bool *is_asked;
    const int32_t *asked;
    size_t asked_count;
} lp_query;

typedef struct lp_selection {
    int32_t *rows; /* Has room for the wanted ones. */
    size_t count;
    lp_audit_pool pool; /* Of an audit. */
} lp_selection;

typedef struct lp_selector {
    lp_choice choice;
    lp_purpose purpose;
    bool blind, needs_graph, needs_fit;
    const struct lp_selector
        *later; /* Takes over once the answers name two classes; may be NULL. */
    lp_status (*choose)(lp_context *ctx, const lp_query *query, lp_selection *selection);
} lp_selector;

extern const lp_choices lp_selectors;
extern const lp_selector lp_selector_kmeans, lp_selector_random, lp_selector_farthest,
    lp_selector_typical, lp_selector_uncertain, lp_selector_find, lp_selector_audit,
    lp_selector_parts, lp_selector_margin, lp_selector_entropy, lp_selector_badge,
    lp_selector_probcover, lp_selector_maxherding;

/* The selector that the options name, or the one that stands in for it given these answers: its
 * successor, or random rows while it cannot have the fit that it needs. */
lp_status lp_selector_for(lp_context *ctx, const lp_options *options, const lp_data *data,
                          const lp_answers *answers, const lp_selector **method);
/* Appends the chosen rows to `questions`, which may be the query's answers, as open questions. */
lp_status lp_select_rows(lp_context *ctx, const lp_selector *method, lp_query query,
                         lp_answers *questions);

/* For selectors: appends the member of least cost of each cluster from `first` on. `rows` says what
 * was clustered. */
void lp_selection_take_least(lp_selection *selection, const lp_clusters *clusters, size_t first,
                             const lp_rows *rows, const float *costs);
