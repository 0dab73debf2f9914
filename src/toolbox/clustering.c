#include "toolbox/clustering.h"

#include "kmeans/means.h"
#include "metrics/confusion.h"
#include "metrics/matching.h"
#include "metrics/separation.h"

#include <string.h>

enum { PAIR_SAMPLE = 10000 };

lp_status lp_prepare_features(lp_context *ctx, const lp_data *data, const char *features,
                              size_t centres, lp_prepared **prepared) {
    lp_options options = lp_options_default();
    options.features = features;
    /* Any other stages would have the graph built. */
    options.select = "random";
    options.propagate = "none";
    options.smoothing = 0;
    options.centres = centres ? centres : options.centres;
    return lp_prepare(ctx, data, &options, prepared);
}

bool lp_prepared_is_raw(const lp_prepared *prepared) {
    return prepared->features.values == prepared->data->values.values;
}

static lp_status match_labels(lp_context *ctx, lp_clustering *c) {
    const lp_partition *p = &c->partition;
    LP_SCRATCH(scratch);
    lp_contingency t;
    int32_t *matched;
    size_t right;
    LP_TRY(lp_contingency_count(ctx, &scratch, c->prepared->data->labels, p->assignments, p->rows,
                                &t));
    LP_TRY(lp_match(ctx, &scratch, &t, &matched, &right));
    LP_NEW(ctx, &c->arena, c->partners, p->clusters);
    LP_NEW(ctx, &c->arena, c->class_of, p->clusters);
    for (size_t cluster = 0; cluster < p->clusters; cluster++) {
        c->class_of[cluster] = c->partners[cluster] =
            cluster < t.clusters ? matched[cluster] : LP_NO_CLASS;
        if (cluster >= t.clusters || matched[cluster] >= 0)
            continue;
        struct lp_cell most = {LP_NO_CLASS, 0};
        for (size_t at = t.starts[cluster]; at < t.starts[cluster + 1]; at++)
            most = t.cells[at].count > most.count ? t.cells[at] : most;
        c->class_of[cluster] = most.class_number;
    }
    return LP_OK;
}

static lp_status place_centres(lp_context *ctx, lp_clustering *c) {
    const lp_partition *p = &c->partition;
    const double *origin = lp_prepared_is_raw(c->prepared) ? c->prepared->data->origin : NULL;
    LP_TRY(lp_narrow(ctx, &c->arena, p->centres, p->clusters, p->columns, &c->centres));
    for (size_t at = 0; origin && at < p->clusters * p->columns; at++)
        p->centres[at] += origin[at % p->columns];
    return LP_OK;
}

lp_status lp_cluster_prepared(lp_context *ctx, lp_prepared *prepared,
                              const lp_cluster_options *options, lp_clustering **clustering) {
    LP_AUTO(lp_clustering_release) lp_clustering *c = NULL;
    LP_NEW_OBJECT(ctx, c);
    c->prepared = prepared;
    c->options = *options;
    LP_CHOOSE(ctx, &lp_clusterers, options->method, c->method);
    LP_TRY(
        lp_partition_find(ctx, &c->arena, &prepared->features, options, &c->partition, &c->rule));
    if (c->partition.centres)
        LP_TRY(place_centres(ctx, c));
    if (lp_data_labelled_rows(prepared->data))
        LP_TRY(match_labels(ctx, c));
    *clustering = LP_TAKE(c);
    return LP_OK;
}

lp_status lp_cluster(lp_context *ctx, const lp_data *data, const lp_cluster_options *options,
                     lp_clustering **clustering) {
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    LP_TRY(lp_prepare_features(ctx, data, options->features, 0, &prepared));
    LP_TRY(lp_cluster_prepared(ctx, prepared, options, clustering));
    (*clustering)->owned = LP_TAKE(prepared);
    return LP_OK;
}

const lp_partition *lp_clustering_partition(const lp_clustering *clustering) {
    return &clustering->partition;
}

const char *lp_clustering_label(const lp_clustering *clustering, size_t cluster) {
    const bool matched = clustering->class_of && cluster < clustering->partition.clusters &&
                         clustering->class_of[cluster] != LP_NO_CLASS;
    return matched ? clustering->prepared->data->classes.names.at[clustering->class_of[cluster]]
                   : NULL;
}

void lp_clustering_free(lp_clustering *clustering) {
    if (!clustering)
        return;
    lp_prepared_free(clustering->owned);
    lp_store_clear(&clustering->rule);
    lp_arena_clear(&clustering->arena);
}

static lp_status assign_test(lp_context *ctx, lp_clustering *c) {
    const lp_data *test = c->prepared->data->test;
    LP_NEW(ctx, &c->arena, c->test_assignments, test->values.rows);
    LP_TRY(lp_clustering_assign(ctx, c, test, c->test_assignments));
    if (!c->class_of)
        return LP_OK;
    LP_SCRATCH(scratch);
    int32_t *classes;
    LP_NEW(ctx, &scratch, classes, test->values.rows);
    for (size_t row = 0; row < test->values.rows; row++) {
        const int32_t cluster = c->test_assignments[row];
        classes[row] = cluster == LP_NOISE ? LP_NO_CLASS : c->class_of[cluster];
    }
    return lp_tally_labels(ctx, test, &c->prepared->data->classes, classes, &c->test);
}

static lp_status sample_silhouette(lp_context *ctx, const lp_matrix *x, const int32_t *found,
                                   double *silhouette) {
    LP_SCRATCH(scratch);
    const lp_rows all = lp_all_rows(x);
    lp_rows sample;
    lp_matrix values, clusters;
    lp_separation separation = {0};
    LP_TRY(lp_rows_sample(ctx, &scratch, &all, PAIR_SAMPLE, &sample));
    LP_TRY(lp_rows_copy(ctx, &scratch, &sample, &values));
    sample.matrix = (lp_matrix){LP_INT, x->rows, 1, (void *)found};
    LP_TRY(lp_rows_copy(ctx, &scratch, &sample, &clusters));
    LP_TRY(lp_separation_of(ctx, &values, clusters.values, true, &separation));
    *silhouette = separation.silhouette;
    return LP_OK;
}

lp_status lp_clustering_judge(lp_context *ctx, lp_clustering *clustering, bool held_out,
                              lp_depth depth) {
    lp_clustering *c = clustering;
    const lp_data *data = held_out ? c->prepared->data->test : c->prepared->data;
    LP_SCRATCH(scratch);
    lp_views views = c->prepared->views;
    const lp_matrix *x = &views.at[0].x;
    if (held_out) {
        LP_TRY(lp_prepared_test(ctx, &scratch, c->prepared, &views));
        LP_TRY(assign_test(ctx, c));
    }
    const int32_t *found = held_out ? c->test_assignments : c->partition.assignments;
    const bool sampled = depth == LP_SAMPLED_PAIRS && x->rows > PAIR_SAMPLE;
    const bool every_pair = depth != LP_QUICK_SCORES && !sampled;
    lp_separation *s = &c->separation;
    if (every_pair) {
        LP_NEW(ctx, &c->arena, s->mean_distances, c->partition.clusters);
        LP_NEW(ctx, &c->arena, s->diameters, c->partition.clusters);
        for (size_t cluster = 0; cluster < c->partition.clusters; cluster++)
            s->mean_distances[cluster] = s->diameters[cluster] = NAN;
    }
    c->sampled_silhouette = NAN;
    if (sampled)
        LP_TRY(sample_silhouette(ctx, x, found, &c->sampled_silhouette));
    LP_TRY(lp_score_agreement(ctx, data->labels, found, x->rows, &c->agreement));
    return lp_separation_of(ctx, x, found, every_pair, s);
}
