#include "cli/judging.h"

#include "report/cluster_result.h"
#include "report/toolbox_pages.h"

#include <string.h>

enum { MOST_VARIANTS = 100, MOST_LISTED = 20 };

static const lp_setting feature_settings[] = {
    {"features", "NAME", "what rows are compared by (raw)",
     LP_FIELD(TEXT, lp_cluster_options, features), .choices = &lp_feature_methods},
    {0}};

typedef struct job {
    size_t count;
    lp_cluster_options options[MOST_VARIANTS];
    lp_variant variants[MOST_VARIANTS];
    cli_judging judging;
    lp_data *data;
    lp_prepared *prepared;
} job;

static void job_clear(job *j) {
    for (size_t i = 0; i < MOST_VARIANTS; i++)
        lp_clustering_free(j->variants[i].clustering);
    lp_prepared_free(j->prepared);
    lp_data_free(j->data);
}

static bool is_list(const cli *app, const char *name) {
    return cli_text(app, name) && strchr(cli_text(app, name), ',');
}

/* Names the values that a variant takes from the lists. */
static lp_status make_title(cli *app, const lp_cluster_options *options, const char **title) {
    *title = "";
    for (const lp_setting *s = lp_cluster_settings; s->name; s++) {
        if (!is_list(app, s->name))
            continue;
        const bool named = s->type != LP_SETTING_TEXT;
        const char *value;
        LP_TRY(lp_setting_text(&app->ctx, &app->arena, s, options, &value));
        LP_TRY(lp_format(&app->ctx, &app->arena, title, "%s%s%s%s%s", *title, **title ? ", " : "",
                         named ? s->name : "", named ? " " : "", value));
    }
    return LP_OK;
}

static lp_status read_options(cli *app, job *j) {
    LP_TRY(lp_variants_count(&app->ctx, cli_givens(app), lp_cluster_settings, &j->count));
    if (j->count > MOST_VARIANTS)
        return LP_FAIL(&app->ctx, LP_BAD_OPTION, "the lists make %zu settings; the limit is %d",
                       j->count, MOST_VARIANTS);
    for (size_t i = 0; i < j->count; i++) {
        j->options[i] = lp_cluster_options_default();
        LP_TRY(cli_apply(app, feature_settings, &j->options[i]));
        LP_TRY(lp_variant_apply(&app->ctx, &app->arena, cli_givens(app), lp_cluster_settings, i,
                                &j->options[i]));
        LP_TRY(make_title(app, &j->options[i], &j->variants[i].title));
    }
    for (const lp_setting *s = lp_cluster_settings; s->name; s++) {
        bool idle = cli_text(app, s->name);
        for (size_t i = 0; idle && i < j->count; i++)
            idle = !lp_clusterer_reads(lp_choose(&app->ctx, &lp_clusterers, j->options[i].method),
                                       s->name);
        if (idle)
            lp_note(&app->ctx, "--%s has no effect on %s", s->name,
                    is_list(app, "method") ? "these methods" : j->options->method);
    }
    return LP_OK;
}

static lp_status write_one(lp_context *ctx, lp_outputs *outputs, const char *folder, const job *j) {
    const lp_clustering *c = j->variants->clustering;
    FILE *stream;
    LP_TRY(lp_outputs_open_in(ctx, outputs, folder, "clusters.csv", &stream));
    lp_assignments_print(stream, c, &j->judging.split);
    LP_AUTO(lp_model_release) lp_model *model = NULL;
    const lp_status status = lp_clustering_model(ctx, c, &model);
    if (status == LP_BAD_INPUT) {
        lp_note(ctx, "%s, so none is written", ctx->message);
        return LP_OK;
    }
    LP_TRY(status);
    LP_TRY(lp_outputs_open_in(ctx, outputs, folder, "model.lp", &stream));
    lp_store_write(stream, &model->store);
    return LP_OK;
}

static bool only_clusters_vary(const cli *app) {
    size_t lists = 0;
    for (const lp_setting *s = lp_cluster_settings; s->name; s++)
        lists += is_list(app, s->name);
    return lists == 1 && is_list(app, "clusters");
}

static lp_status write_out(cli *app, const char *folder, job *j) {
    lp_context *ctx = &app->ctx;
    lp_comparison comparison = {
        .variants = j->variants, .count = j->count, .by_clusters = only_clusters_vary(app)};
    LP_TRY(lp_comparison_map(ctx, &app->arena, &comparison));
    LP_OUTPUTS(outputs);
    FILE *stream;
    if (j->count == 1)
        LP_TRY(write_one(ctx, &outputs, folder, j));
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "result.json", &stream));
    LP_TRY(lp_variants_print(ctx, stream, j->variants, j->count, &j->judging.split));
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "report.html", &stream));
    LP_TRY(lp_cluster_page(ctx, stream, &comparison, &(lp_origin){app->argv, ctx->seed, j->data}));
    return cli_commit_results(app, j->data, &outputs);
}

static lp_status print_tables(cli *app, const job *j) {
    const lp_clustering *c = j->variants->clustering;
    lp_table table;
    if (j->count > 1) {
        LP_TRY(lp_variants_table(&app->ctx, &app->arena, j->variants, j->count, &table));
        lp_table_write(stdout, &table, LP_TABLE_TEXT);
        return LP_OK;
    }
    LP_TRY(lp_figures_table(&app->ctx, &app->arena, c, &table));
    for (size_t i = 0; i < table.cells.count; i += 2)
        cli_row(app, table.cells.at[i], "%s", table.cells.at[i + 1]);
    if (!c->partition.clusters)
        return LP_OK;
    LP_TRY(lp_clusters_table(&app->ctx, &app->arena, c, MOST_LISTED, &table));
    putchar('\n');
    lp_table_write(stdout, &table, LP_TABLE_TEXT);
    if (c->partition.clusters > MOST_LISTED)
        printf("and %zu more\n", c->partition.clusters - MOST_LISTED);
    return LP_OK;
}

static lp_status cluster(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *out = cli_text(app, "out");
    LP_AUTO(job_clear) job j = {0};
    LP_TRY(read_options(app, &j));
    LP_TRY(cli_read_judged(app, &j.judging, &j.data));
    LP_TRY(lp_prepare_features(ctx, j.data, j.options->features, 0, &j.prepared));
    const lp_depth depth = j.judging.all_scores       ? LP_EVERY_PAIR
                           : is_list(app, "clusters") ? LP_SAMPLED_PAIRS
                                                      : LP_QUICK_SCORES;
    for (size_t i = 0; i < j.count; i++) {
        LP_TRY(lp_cluster_prepared(ctx, j.prepared, &j.options[i], &j.variants[i].clustering));
        LP_TRY(lp_clustering_judge(ctx, j.variants[i].clustering, j.judging.held_out, depth));
    }
    if (out)
        LP_TRY(write_out(app, out, &j));
    cli_clear_bar(app);
    if (app->common.json)
        return lp_variants_print(ctx, stdout, j.variants, j.count, &j.judging.split);
    LP_TRY(print_tables(app, &j));
    if (out)
        printf("\nWritten to %s\n", out);
    return LP_OK;
}

const cli_command cli_cluster = {
    .choice = {"cluster",
               "group the rows without labels; a comma list for an option compares its values"},
    .operands = "DATA",
    .least = 1,
    .most = 1,
    .run = cluster,
    .tables = {lp_cluster_settings, feature_settings, cli_judging_settings, cli_out_settings,
               cli_data_settings}};
