/* The toolbox through its public header. */
#include "check.h"

#include "toolbox/clustering.h"

static lp_data *three_blobs(lp_context *ctx) {
    lp_generate_options options = lp_generate_options_default();
    options.centres = (const double[]){0, 0, 20, 0, 10, 20};
    lp_data *data;
    assert_ok(ctx, lp_generate(ctx, &options, &data));
    return data;
}

static void check_model(lp_context *ctx, const lp_model *model, const lp_data *data) {
    LP_SCRATCH(arena);
    lp_prediction prediction;
    assert_ok(ctx, lp_prediction_new(ctx, &arena, lp_data_rows(data), &prediction));
    assert_ok(ctx, lp_model_predict(ctx, model, data, prediction));
    for (size_t row = 0; row < lp_data_rows(data); row++)
        assert_string_equal(lp_model_class(model, (size_t)prediction.classes[row]),
                            lp_data_label(data, row));
}

TEST(features_alone_cost_no_graph) {
    lp_context ctx = lp_context_default();
    LP_AUTO(lp_data_release) lp_data *data = three_blobs(&ctx);
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    assert_ok(&ctx, lp_prepare_features(&ctx, data, "raw", 0, &prepared));
    assert_int_equal(prepared->graph.nodes, 0);
}

TEST(every_method_places_its_own_rows_where_it_found_them) {
    lp_context ctx = lp_context_default();
    LP_AUTO(lp_data_release) lp_data *data = three_blobs(&ctx);
    for (size_t i = 0; i < lp_clusterers.count; i++) {
        lp_cluster_options options = lp_cluster_options_default();
        options.method = lp_choice_at(&lp_clusterers, i)->name;
        options.clusters = 3;
        options.eps = options.bandwidth = 4;
        options.damping = 0.9;
        LP_AUTO(lp_clustering_release) lp_clustering *clustering = NULL;
        LP_AUTO(lp_model_release) lp_model *model = NULL;
        int32_t again[300];
        assert_ok(&ctx, lp_cluster(&ctx, data, &options, &clustering));
        const lp_partition *partition = lp_clustering_partition(clustering);
        assert_int_equal(partition->clusters, 3);
        assert_ok(&ctx, lp_clustering_assign(&ctx, clustering, data, again));
        assert_memory_equal(again, partition->assignments, sizeof again);
        assert_ok(&ctx, lp_clustering_model(&ctx, clustering, &model));
        check_model(&ctx, model, data);
    }
}

TEST(a_classifier_learns_every_label) {
    lp_context ctx = lp_context_default();
    LP_AUTO(lp_data_release) lp_data *data = three_blobs(&ctx);
    LP_AUTO(lp_model_release) lp_model *model = NULL;
    lp_classify_options options = lp_classify_options_default();
    options.method = "knn";
    assert_ok(&ctx, lp_classify(&ctx, data, &options, &model));
    check_model(&ctx, model, data);
}

TEST(scores_of_five_rows_worked_by_hand) {
    static const float values[] = {0, 2, 10, 14, 30};
    static const int32_t truth[] = {0, 0, 0, 1, 1}, found[] = {0, 0, 1, 1, LP_NOISE};
    lp_context ctx = lp_context_default();
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    lp_agreement agreement;
    double diameters[2];
    lp_separation separation = {.diameters = diameters};
    assert_ok(&ctx, lp_data_wrap(&ctx, values, LP_FLOAT, 5, 1, (lp_shape){0}, &data));
    assert_ok(&ctx, lp_score_agreement(&ctx, truth, found, 5, &agreement));
    assert_ok(&ctx, lp_score_separation(&ctx, data, found, true, &separation));
    assert_int_equal(agreement.matched, 3);
    assert_near(agreement.rand, 0.6, 1e-12);
    assert_near(agreement.jaccard, 0.2, 1e-12);
    assert_near(separation.silhouette, (10. / 12 + 8. / 10 + 5. / 9 + 9. / 13) / 5, 1e-7);
    assert_near(separation.davies_bouldin, (3. / 11 + 3. / 11 + 2. / 18) / 3, 1e-7);
    assert_near(separation.centre_distance, 11, 1e-6);
    assert_near(separation.dunn, 2, 1e-7);
    assert_near(diameters[1], 4, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_alone_cost_no_graph),
        cmocka_unit_test(every_method_places_its_own_rows_where_it_found_them),
        cmocka_unit_test(a_classifier_learns_every_label),
        cmocka_unit_test(scores_of_five_rows_worked_by_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
