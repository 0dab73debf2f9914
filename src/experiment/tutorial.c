#include "experiment/tutorial.h"

const lp_tutorial_step lp_tutorial_steps[LP_TUTORIAL_STEPS] = {
    {"all_labels", "Every label", 436, LP_EVERY_LABEL, "raw", "none"},
    {"first_50", "The first 50 rows", 375, LP_FIRST_LABELS, "raw", "none"},
    {"representatives", "The 50 representatives", 411, LP_TYPED_LABELS, "raw", "none"},
    {"propagated", "Propagated to whole clusters", 416, LP_TYPED_LABELS, "raw", "cluster"},
    {"percentile", "Propagated to the percentile", 417, LP_TYPED_LABELS, "raw", "cluster", true},
    {"distances", "Every label, on distances", 441, LP_EVERY_LABEL, "distances", "none"},
};

/* What the author typed for each cluster. The 2 of cluster 21 is a slip: it is a 1. */
static const char typed[] = "01327646951295278186325454032617791865485336797849";

lp_status lp_tutorial_start(lp_context *ctx, double percentile, lp_tutorial *tutorial) {
    lp_options *options = &tutorial->options;
    ctx->seed = LP_TUTORIAL_SEED;
    *options = lp_options_default();
    LP_TRY(lp_options_recipe(ctx, "tutorial", options));
    options->classifier = "newton";
    options->percentile = percentile;
    options->restarts = 10;
    options->unscaled = options->repeat_rows = true;
    LP_TRY(lp_data_read(ctx, "digits", NULL, &tutorial->digits));
    LP_TRY(lp_session_open(ctx, tutorial->digits, options, NULL, &tutorial->session));

    /* A session would ask only once about the row that stands for two clusters. */
    lp_workspace *work = &tutorial->session->work;
    const lp_clusters *clusters;
    int32_t rows[sizeof typed - 1];
    LP_TRY(lp_session_prepared(ctx, tutorial->session, &(const lp_prepared *){0}));
    LP_TRY(lp_workspace_clusters(ctx, work, options, &(lp_clustering_plan){.more = LP_COUNT(rows)},
                                 &clusters));
    LP_TRY(lp_nearest_to_centres(ctx, work, options, clusters, rows));
    tutorial->inertia = clusters->inertia;
    LP_TRY(lp_answers_new(ctx, &tutorial->questions));
    for (size_t i = 0; i < LP_COUNT(rows); i++)
        LP_TRY(lp_answers_add(
            ctx, tutorial->questions,
            (lp_question){.row = (size_t)rows[i], .label = (char[]){typed[i], '\0'}}));
    return LP_OK;
}

static lp_status take_step(lp_context *ctx, lp_tutorial *tutorial, const lp_answers *answers,
                           size_t index, lp_ladder *ladder) {
    const lp_tutorial_step *step = &lp_tutorial_steps[index];
    lp_options options = tutorial->options;
    options.features = step->features;
    options.propagate = step->propagate;
    options.percentile = step->trimmed ? options.percentile : 100;

    LP_AUTO(lp_answers_release) lp_answers *labels = NULL;
    if (step->answers != LP_TYPED_LABELS) {
        LP_TRY(lp_answers_from_labels(ctx, tutorial->digits, &labels));
        if (step->answers == LP_FIRST_LABELS)
            labels->count = options.budget;
    }
    LP_AUTO(lp_session_release) lp_session *own = NULL;
    if (!lp_options_share_features(&options, &tutorial->options))
        LP_TRY(lp_session_open(ctx, tutorial->digits, &options, NULL, &own));
    LP_RUN(run);
    LP_TRY(
        lp_run_once(ctx, own ? own : tutorial->session, &options, labels ? labels : answers, &run));
    ladder->test[index] = run.test.accuracy.tally;
    if (step->trimmed)
        ladder->propagated = run.trained;
    return LP_OK;
}

lp_status lp_tutorial_climb(lp_context *ctx, lp_tutorial *tutorial, const lp_answers *answers,
                            lp_ladder *ladder) {
    ctx->seed = LP_TUTORIAL_SEED;
    LP_AUTO(lp_answers_release) lp_answers *truth = NULL;
    LP_TRY(lp_answers_copy(ctx, tutorial->questions, &truth));
    for (size_t i = 0; i < truth->count; i++)
        LP_TRY(lp_answers_fill(ctx, truth, i, lp_data_label(tutorial->digits, truth->at[i].row)));
    for (size_t index = 0; index < LP_TUTORIAL_STEPS; index++)
        LP_TRY(take_step(ctx, tutorial, answers ? answers : truth, index, ladder));
    return LP_OK;
}

void lp_tutorial_clear(lp_tutorial *tutorial) {
    lp_answers_free(tutorial->questions);
    lp_session_free(tutorial->session);
    lp_data_free(tutorial->digits);
}
