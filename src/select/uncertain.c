/* Later questions. Learners gain most from rows at the borders between classes. The graph gains
 * most from rows that stand for many, and only those find classes that have no answer yet. */
#include "select/cover.h"

#include "select/unsure.h"

#include <math.h>

/* The border rows are taken from so many times as many, so that they can be spread. */
enum { CANDIDATES = 4, LEAST_TO_EXPLORE = 5 };

/* Between these chances of a new class, finding the classes takes over from settling borders. */
static const double late_chance = 0.07, early_chance = 0.17;

/* The rows of least margin are cut into clusters, and each gives the row nearest its centre. */
static lp_status ask_at_borders(lp_context *ctx, const lp_query *query, size_t wanted,
                                lp_selection *selection) {
    const lp_views *views = &query->work->prepared->views;
    lp_query wider = *query;
    wider.wanted = lp_min(query->data->values.rows - query->asked_count, CANDIDATES * wanted);
    LP_SCRATCH(scratch);
    lp_selection least = {0};
    LP_NEW(ctx, &scratch, least.rows, wider.wanted);
    LP_TRY(lp_take_least_sure(ctx, &wider, lp_lead, &least));

    const lp_view *columns = lp_views_columns(views);
    const lp_rows candidates = {(columns ? columns : views->at)->x, least.rows, least.count};
    const lp_kmeans_options kmeans = lp_kmeans_defaults(wanted);
    lp_matrix x;
    lp_clusters clusters;
    LP_TRY(lp_rows_copy(ctx, &scratch, &candidates, &x));
    LP_TRY(lp_kmeans(ctx, &scratch, &x, &kmeans, &clusters));
    lp_selection_take_least(selection, &clusters, 0, &candidates, clusters.squared);
    return LP_OK;
}

/* Answers that are alone in their class estimate the chance of a new one (Good, 1953). Rows that no
 * answer reaches are worth a question however few they are. */
static lp_status chance_of_new_class(lp_context *ctx, const lp_query *query, double *chance) {
    const lp_fit *fit = query->fit;
    const size_t rows = query->data->values.rows;
    LP_SCRATCH(scratch);
    size_t *sizes, answers = 0, alone = 0, unreached = 0;
    LP_NEW(ctx, &scratch, sizes, fit->learned);
    for (size_t row = 0; row < rows; row++) {
        unreached += fit->sources[row] == LP_UNREACHED;
        if (fit->answer_of[row] != LP_NO_CLASS)
            sizes[fit->answer_of[row]]++;
    }
    for (size_t c = 0; c < fit->learned; c++) {
        answers += sizes[c];
        alone += sizes[c] == 1;
    }
    *chance = (double)alone / (double)answers;
    if (unreached)
        *chance += fmax((double)unreached / (double)rows, 1 / (double)query->wanted);
    return LP_OK;
}

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    const lp_spread *spread = &query->fit->spread;
    double chance;
    LP_TRY(chance_of_new_class(ctx, query, &chance));
    const double earliness =
        fmin(fmax((chance - late_chance) / (early_chance - late_chance), 0), 1);
    if (spread->probabilities.values) {
        /* From none where the graph has half of the trust, to all where it has nine tenths. */
        const double share = chance + earliness + fmax((spread->graph_weight - 0.5) / 0.4, 0);
        const size_t covering = lp_max((size_t)lround(share * (double)query->wanted),
                                       query->wanted >= LEAST_TO_EXPLORE);
        if (covering < query->wanted)
            LP_TRY(ask_at_borders(ctx, query, query->wanted - covering, selection));
    }
    return selection->count < query->wanted
               ? lp_cover_unsure(ctx, query, (float)earliness, selection)
               : LP_OK;
}

const lp_selector lp_selector_uncertain = {
    .choice = {"uncertain", .hidden = true}, .needs_fit = true, .choose = choose};
