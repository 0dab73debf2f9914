#include "report/cluster_result.h"

enum { MOST_CENTRE_COLUMNS = 4 };

static lp_status add_number(lp_context *ctx, lp_table *table, double value, int digits) {
    return isfinite(value) ? lp_table_add(ctx, table, "%.*g", digits, value)
                           : lp_table_add(ctx, table, "-");
}

static lp_status add_figures(lp_context *ctx, lp_table *table, const lp_figure *figures,
                             const void *source, int digits) {
    for (; figures->key; figures++)
        if (isfinite(lp_figure_of(figures, source))) {
            LP_TRY(lp_table_add(ctx, table, "%s", figures->title));
            LP_TRY(add_number(ctx, table, lp_figure_of(figures, source), digits));
        }
    return LP_OK;
}

static lp_status add_count(lp_context *ctx, lp_table *table, const char *title, lp_tally tally) {
    if (!tally.count)
        return LP_OK;
    LP_TRY(lp_table_add(ctx, table, "%s", title));
    return lp_table_add(ctx, table, "%zu of %zu", tally.right, tally.count);
}

static size_t count_noise(const lp_partition *p) {
    size_t noise = 0;
    for (size_t row = 0; row < p->rows; row++)
        noise += p->assignments[row] == LP_NOISE;
    return noise;
}

lp_status lp_figures_table(lp_context *ctx, lp_arena *arena, const lp_clustering *clustering,
                           lp_table *table) {
    const lp_clustering *c = clustering;
    const lp_partition *p = &c->partition;
    lp_tally cores = {0, p->core ? p->rows : 0},
             anomalies = {0, isnan(p->least_density) ? 0 : p->rows};
    for (size_t row = 0; row < cores.count; row++)
        cores.right += p->core[row];
    for (size_t row = 0; row < anomalies.count; row++)
        anomalies.right += lp_is_anomaly(p, row);
    *table = (lp_table){.arena = arena, .columns = 2, .text_columns = 1};
    LP_TRY(
        lp_table_add_all(ctx, table, (const char *[]){"Method", c->options.method, "Rows", NULL}));
    LP_TRY(lp_table_add(ctx, table, "%zu", p->rows));
    LP_TRY(lp_table_add(ctx, table, "Clusters"));
    LP_TRY(lp_table_add(ctx, table, "%zu%s", p->clusters, p->converged ? "" : ", not converged"));
    LP_TRY(add_count(ctx, table, "Core rows", cores));
    LP_TRY(add_count(ctx, table, "Noise", (lp_tally){p->core ? count_noise(p) : 0, cores.count}));
    LP_TRY(add_figures(ctx, table, lp_partition_figures, p, 9));
    LP_TRY(add_count(ctx, table, "Anomalies", anomalies));
    if (c->test_assignments) {
        LP_TRY(lp_table_add(ctx, table, "Scored on"));
        LP_TRY(lp_table_add(ctx, table, "%zu held-out rows", c->prepared->data->test->values.rows));
    }
    LP_TRY(add_count(ctx, table, "Predicted right", c->test));
    LP_TRY(
        add_count(ctx, table, "Matched rows", (lp_tally){c->agreement.matched, c->agreement.rows}));
    LP_TRY(add_figures(ctx, table, lp_agreement_figures, &c->agreement, 6));
    return add_figures(ctx, table, lp_separation_figures, &c->separation, 6);
}

static lp_status add_centre(lp_context *ctx, lp_table *table, const double *centre,
                            size_t columns) {
    const char *text = "";
    for (size_t k = 0; k < columns; k++)
        LP_TRY(lp_format(ctx, table->arena, &text, "%s%s%.7g", text, k ? ", " : "", centre[k]));
    return lp_table_add(ctx, table, "%s", text);
}

lp_status lp_clusters_table(lp_context *ctx, lp_arena *arena, const lp_clustering *clustering,
                            size_t most, lp_table *table) {
    const lp_clustering *c = clustering;
    const lp_partition *p = &c->partition;
    const bool centres = p->centres && p->columns <= MOST_CENTRE_COLUMNS;
    size_t *sizes;
    LP_NEW(ctx, arena, sizes, p->clusters + 1);
    for (size_t row = 0; row < p->rows; row++)
        sizes[p->assignments[row] + 1]++;
    *table = (lp_table){.arena = arena, .text_columns = c->class_of ? 2 : 1};
    LP_TRY(lp_table_add_all(ctx, table,
                            (const char *[]){"Cluster", c->class_of ? "Label" : NULL, NULL}));
    LP_TRY(lp_table_add_all(ctx, table, (const char *[]){"Rows", centres ? "Centre" : NULL, NULL}));
    if (c->separation.diameters)
        LP_TRY(lp_table_add_all(ctx, table, (const char *[]){"Mean distance", "Diameter", NULL}));
    table->columns = table->cells.count;
    for (size_t cluster = 0; cluster < lp_min(p->clusters, most); cluster++) {
        const char *label = lp_clustering_label(c, cluster);
        LP_TRY(lp_table_add(ctx, table, "%zu", cluster));
        if (c->class_of)
            LP_TRY(lp_table_add(ctx, table, "%s", label ? label : "-"));
        LP_TRY(lp_table_add(ctx, table, "%zu", sizes[cluster + 1]));
        if (centres)
            LP_TRY(add_centre(ctx, table, p->centres + cluster * p->columns, p->columns));
        if (c->separation.diameters) {
            LP_TRY(add_number(ctx, table, c->separation.mean_distances[cluster], 6));
            LP_TRY(add_number(ctx, table, c->separation.diameters[cluster], 6));
        }
    }
    return LP_OK;
}

static const char *const variant_titles[] = {"Clusters",   "Noise",          "Inertia",      "BIC",
                                             "Silhouette", "Davies-Bouldin", "Adjusted Rand"};

static double variant_figure(const lp_clustering *c, size_t column) {
    const lp_partition *p = &c->partition;
    return (const double[]){(double)p->clusters,
                            p->core ? (double)count_noise(p) : NAN,
                            p->inertia,
                            p->bic,
                            lp_any_silhouette(c),
                            c->separation.davies_bouldin,
                            c->agreement.adjusted_rand}[column];
}

lp_status lp_variants_table(lp_context *ctx, lp_arena *arena, const lp_variant *variants,
                            size_t count, lp_table *table) {
    bool known[LP_COUNT(variant_titles)] = {0};
    *table = (lp_table){.arena = arena, .text_columns = 1};
    LP_TRY(lp_table_add(ctx, table, "Setting"));
    for (size_t column = 0; column < LP_COUNT(known); column++) {
        for (size_t i = 0; i < count; i++)
            known[column] |= isfinite(variant_figure(variants[i].clustering, column));
        if (known[column])
            LP_TRY(lp_table_add(ctx, table, "%s", variant_titles[column]));
    }
    table->columns = table->cells.count;
    for (const lp_variant *v = variants; v < variants + count; v++) {
        LP_TRY(lp_table_add(ctx, table, "%s%s", v->title,
                            v->clustering->partition.converged ? "" : " (not converged)"));
        for (size_t column = 0; column < LP_COUNT(known); column++)
            if (known[column])
                LP_TRY(add_number(ctx, table, variant_figure(v->clustering, column),
                                  column < 4 ? 8 : 4));
    }
    return LP_OK;
}
