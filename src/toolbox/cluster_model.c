/* From a clustering to a model that places new rows. */
#include "classify/vote.h"
#include "toolbox/clustering.h"

enum { CORE_VOTERS = 50 };

/* The classes of a model, and the one of each cluster. */
typedef struct naming {
    lp_texts names;
    int32_t *class_of;
} naming;

static lp_status name_clusters(lp_context *ctx, lp_arena *arena, const lp_clustering *c,
                               bool by_label, naming *n) {
    const lp_texts *labels = &c->prepared->data->classes.names;
    by_label = by_label && c->class_of;
    for (size_t i = 0; by_label && i < labels->count; i++)
        LP_TRY(lp_texts_add(ctx, arena, &n->names, labels->at[i]));
    LP_NEW(ctx, arena, n->class_of, c->partition.clusters);
    for (size_t cluster = 0; cluster < c->partition.clusters; cluster++) {
        const bool labelled = by_label && c->class_of[cluster] != LP_NO_CLASS;
        n->class_of[cluster] = labelled ? c->class_of[cluster] : (int32_t)n->names.count;
        char name[32];
        snprintf(name, sizeof name, "%s%zu", by_label ? "cluster " : "", cluster);
        if (!labelled)
            LP_TRY(lp_texts_add(ctx, arena, &n->names, name));
    }
    if (c->method->rule == LP_CORE_VOTE)
        LP_TRY(lp_texts_add(ctx, arena, &n->names, "-1"));
    if (n->names.count > LP_MOST_CLASSES)
        return LP_FAIL(ctx, LP_BAD_INPUT, "a model holds at most %d clusters, not %zu",
                       LP_MOST_CLASSES, c->partition.clusters);
    return LP_OK;
}

static lp_status save_voters(lp_context *ctx, const lp_clustering *c, const int32_t *class_of,
                             lp_store *store) {
    const lp_partition *p = &c->partition;
    const lp_cluster_options *o = &c->options;
    LP_SCRATCH(scratch);
    int32_t *index, *classes;
    LP_NEW(ctx, &scratch, index, p->rows);
    LP_NEW(ctx, &scratch, classes, p->rows);
    lp_rows voters = {c->prepared->features, p->core ? index : NULL, 0};
    for (size_t row = 0; row < p->rows; row++)
        if (!p->core || p->core[row]) {
            index[voters.count] = (int32_t)row;
            classes[voters.count++] = class_of[p->assignments[row]];
        }
    /* Without the margin, a large cluster would outvote a small one on its own ground. */
    const lp_vote_rule cores = {.voters = o->neighbors ? (double)o->neighbors : CORE_VOTERS,
                                .margin = o->neighbors ? 0 : o->eps,
                                .has_noise = 1,
                                .max_distance = o->max_distance};
    return lp_vote_save(ctx, &voters, classes, p->core ? cores : (lp_vote_rule){.voters = 1},
                        store);
}

static lp_status save_rule(lp_context *ctx, const lp_clustering *c, int32_t *class_of,
                           lp_store *store) {
    if (c->method->rule == LP_NEAREST_CENTRE) {
        /* The second nearest never wins, but tells how clear the case is. */
        const lp_rows centres = lp_all_rows(&c->centres);
        return lp_vote_save(ctx, &centres, class_of, (lp_vote_rule){.voters = 2, .by_nearness = 1},
                            store);
    }
    if (c->method->rule != LP_LIKELIEST)
        return save_voters(ctx, c, class_of, store);
    LP_TRY(lp_classifier_name(ctx, &lp_classifier_mixture, store));
    LP_TRY(lp_store_put_all(ctx, store, &c->rule));
    return lp_store_put(ctx, store, "mixture.classes",
                        &(lp_matrix){LP_INT, 1, c->partition.clusters, class_of});
}

static lp_status make_model(lp_context *ctx, const lp_clustering *c, bool by_label,
                            lp_model **model) {
    LP_SCRATCH(scratch);
    naming n = {0};
    LP_AUTO(lp_model_release) lp_model *m = NULL;
    LP_TRY(name_clusters(ctx, &scratch, c, by_label, &n));
    LP_TRY(lp_model_new(ctx, &c->prepared->store, &n.names, &m));
    LP_TRY(save_rule(ctx, c, n.class_of, &m->store));
    *model = LP_TAKE(m);
    return LP_OK;
}

lp_status lp_clustering_model(lp_context *ctx, const lp_clustering *clustering, lp_model **model) {
    LP_TRY(lp_context_check(ctx));
    return make_model(ctx, clustering, true, model);
}

lp_status lp_clustering_assign(lp_context *ctx, const lp_clustering *clustering,
                               const lp_data *data, int32_t *assignments) {
    LP_TRY(lp_context_check(ctx));
    LP_SCRATCH(scratch);
    LP_AUTO(lp_model_release) lp_model *model = NULL;
    lp_prediction prediction = {.classes = assignments};
    LP_NEW(ctx, &scratch, prediction.confidence, data->values.rows);
    LP_TRY(make_model(ctx, clustering, false, &model));
    LP_TRY(lp_model_predict(ctx, model, data, prediction));
    for (size_t row = 0; row < data->values.rows; row++)
        if ((size_t)assignments[row] == clustering->partition.clusters)
            assignments[row] = LP_NOISE;
    return LP_OK;
}
