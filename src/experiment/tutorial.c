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
    LP_TRY(lp_prepare(ctx, tutorial->digits, options, &tutorial->prepared));
    LP_TRY(lp_answers_new(ctx, &tutorial->questions));
    LP_TRY(lp_select(ctx, tutorial->prepared, options, tutorial->questions));
    tutorial->inertia = tutorial->prepared->last.selection.clusters.inertia;
    for (size_t i = 0; i < tutorial->questions->count; i++)
        LP_TRY(lp_answers_fill(ctx, tutorial->questions, i, (char[]){typed[i], '\0'}));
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
    LP_AUTO(lp_prepared_release) lp_prepared *own = NULL;
    if (!lp_options_share_features(&options, &tutorial->options))
        LP_TRY(lp_prepare(ctx, tutorial->digits, &options, &own));
    LP_RUN(run);
    LP_TRY(lp_run_once(ctx, own ? own : tutorial->prepared, &options, labels ? labels : answers,
                       &run));
    ladder->test[index] = run.test;
    if (step->trimmed)
        ladder->propagated = run.trained;
    return LP_OK;
}

lp_status lp_tutorial_climb(lp_context *ctx, lp_tutorial *tutorial, const lp_answers *answers,
                            lp_ladder *ladder) {
    ctx->seed = LP_TUTORIAL_SEED;
    for (size_t index = 0; index < LP_TUTORIAL_STEPS; index++)
        LP_TRY(take_step(ctx, tutorial, answers, index, ladder));
    return LP_OK;
}

void lp_tutorial_clear(lp_tutorial *tutorial) {
    lp_answers_free(tutorial->questions);
    lp_prepared_free(tutorial->prepared);
    lp_data_free(tutorial->digits);
}
