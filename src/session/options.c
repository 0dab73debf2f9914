#include "session/options.h"

#include "classify/classify.h"
#include "features/features.h"
#include "graph/graph.h"
#include "propagate/propagate.h"
#include "select/select.h"

/* The first is the default. */
static const struct recipe {
    lp_choice choice;
    const char *features, *select, *propagate, *classifier;
    double percentile, smoothing;
} recipes[] = {
    {{"committee", "several learners and views, trusted as the answers decide"},
     "all",
     "kmeans",
     "committee",
     "landmarks",
     100,
     1},
    {{"graph", "learned features, and a neighbour graph to select and propagate on"},
     "auto",
     "kmeans",
     "graph",
     "landmarks",
     99,
     1},
    {{"tutorial", "KMeans on raw values; each answer goes to its cluster"},
     "raw",
     "kmeans",
     "cluster",
     "ovr",
     75},
    {{"random", "the baseline: random rows, and no propagation"},
     "raw",
     "random",
     "none",
     "ovr",
     100},
};

const lp_choices lp_recipes = LP_CHOICES("recipe", recipes);

const lp_setting lp_option_settings[] = {
    {"recipe", "NAME", "a choice for each stage", LP_FIELD(TEXT, lp_options, recipe),
     .choices = &lp_recipes},
    {"budget", "N", "questions to ask (50)", LP_FIELD(COUNT, lp_options, budget), 1,
     LP_MOST_QUESTIONS},
    {"rounds", "N", "rounds in which simulated answers are asked for (1)",
     LP_FIELD(COUNT, lp_options, rounds), 1, 1000},
    {"percentile", "P", "share of the propagated labels that train",
     LP_FIELD(NUMBER, lp_options, percentile), 0, 100},
    {"noise", "FRACTION", "share of simulated answers made wrong (0)",
     LP_FIELD(NUMBER, lp_options, noise), 0, 1},
    {"features", "NAME", "what rows are compared by", LP_FIELD(TEXT, lp_options, features),
     .choices = &lp_feature_methods},
    {"select", "NAME", "which rows are asked about", LP_FIELD(TEXT, lp_options, select),
     .choices = &lp_selectors},
    {"propagate", "NAME", "how answers reach other rows", LP_FIELD(TEXT, lp_options, propagate),
     .choices = &lp_propagators},
    {"classifier", "NAME", "what is trained", LP_FIELD(TEXT, lp_options, classifier),
     .choices = &lp_classifiers},
    {"smoothing", "FACTOR", "how far features are smoothed over the graph before KMeans",
     LP_FIELD(NUMBER, lp_options, smoothing), 0, 100},
    {"restarts", "N", "KMeans starts, of which the best is kept (1)",
     LP_FIELD(COUNT, lp_options, restarts), 1, 1000},
    {"centres", "N", "centres of the distances features (50)", LP_FIELD(COUNT, lp_options, centres),
     1, 10000},
    {"neighbors", "N", "nearest rows that the graph links each row to (10)",
     LP_FIELD(COUNT, lp_options, neighbors), 1, 200},
    {0},
};

static void follow(const struct recipe *recipe, lp_options *options) {
    options->recipe = recipe->choice.name;
    options->features = recipe->features;
    options->select = recipe->select;
    options->propagate = recipe->propagate;
    options->classifier = recipe->classifier;
    options->percentile = recipe->percentile;
    options->smoothing = recipe->smoothing;
}

lp_options lp_options_default(void) {
    lp_options options = {
        .budget = 50, .rounds = 1, .restarts = 1, .centres = 50, .neighbors = LP_USUAL_NEIGHBOURS};
    follow(recipes, &options);
    return options;
}

lp_status lp_options_recipe(lp_context *ctx, const char *recipe, lp_options *options) {
    const struct recipe *found;
    LP_CHOOSE(ctx, &lp_recipes, recipe, found);
    follow(found, options);
    return LP_OK;
}

/* The first pass finds the recipe, and the second overrides what the recipe set. */
lp_status lp_options_variant(lp_context *ctx, lp_arena *arena, lp_givens givens, size_t variant,
                             lp_options *options) {
    *options = lp_options_default();
    LP_TRY(lp_variant_apply(ctx, arena, givens, lp_option_settings, variant, options));
    LP_TRY(lp_options_recipe(ctx, options->recipe, options));
    return lp_variant_apply(ctx, arena, givens, lp_option_settings, variant, options);
}

lp_status lp_options_check(lp_context *ctx, const lp_options *options,
                           const lp_prepared *prepared) {
    LP_TRY(lp_context_check(ctx));
    LP_TRY(lp_settings_check(ctx, lp_option_settings, options));
    if (prepared && !lp_options_share_features(options, &prepared->options))
        return LP_FAIL(ctx, LP_BAD_OPTION,
                       "the data was prepared for other features than `features=%s` with these "
                       "options; prepare it again",
                       options->features);
    return LP_OK;
}

bool lp_options_need_graph(const lp_options *options) {
    lp_context unheard = {0};
    const lp_selector *selector = lp_choose(&unheard, &lp_selectors, options->select);
    const lp_propagator *propagator = lp_choose(&unheard, &lp_propagators, options->propagate);
    return options->smoothing > 0 || selector->needs_graph || propagator->needs_graph;
}
