#include "render/dendrogram.h"
#include "report/scatter.h"
#include "report/toolbox_pages.h"

#include <string.h>

enum { MOST_LISTED = 100 };

/* Each row's colour: its cluster's class's, or one that no class has. */
static lp_status colour_rows(lp_context *ctx, lp_arena *arena, const lp_scatter *scatter,
                             const lp_clustering *c, int32_t **colours) {
    const lp_partition *p = &c->partition;
    int32_t *of_cluster, spare = c->partners ? (int32_t)c->prepared->data->classes.names.count : 0;
    LP_NEW(ctx, arena, of_cluster, p->clusters);
    LP_NEW(ctx, arena, *colours, p->rows);
    for (size_t i = 0; i < p->clusters; i++)
        of_cluster[i] =
            c->partners && c->partners[i] >= 0 ? scatter->colours[c->partners[i]] : spare++;
    for (size_t row = 0; row < p->rows; row++)
        (*colours)[row] =
            p->assignments[row] == LP_NOISE ? LP_NOISE : of_cluster[p->assignments[row]];
    return LP_OK;
}

static lp_status plot_clusters(lp_context *ctx, FILE *stream, const lp_scatter *scatter,
                               const char *title, const lp_clustering *c) {
    LP_SCRATCH(scratch);
    int32_t *colours;
    LP_TRY(colour_rows(ctx, &scratch, scatter, c, &colours));
    return lp_scatter_plot(ctx, stream, scatter, title, colours, NULL, &c->centres);
}

/* DBSCAN's core rows, or a mixture's anomalies. */
static lp_status plot_kinds(lp_context *ctx, FILE *stream, const lp_scatter *scatter,
                            const lp_partition *p) {
    LP_SCRATCH(scratch);
    int32_t *kinds;
    LP_NEW(ctx, &scratch, kinds, p->rows);
    for (size_t row = 0; row < p->rows; row++)
        kinds[row] = p->assignments[row] == LP_NOISE ? LP_NOISE
                     : p->core                       ? !p->core[row]
                                                     : lp_is_anomaly(p, row);
    const char *names[] = {p->core ? "core" : "usual", p->core ? "border" : "anomaly"};
    return lp_scatter_plot(ctx, stream, scatter, p->core ? "Core rows" : "Anomalies", kinds,
                           &(lp_texts){names, 2}, NULL);
}

static lp_status show_centres(lp_context *ctx, FILE *stream, const lp_clustering *c) {
    LP_SCRATCH(scratch);
    const lp_data centres = {.values = c->centres, .shape = c->prepared->data->shape};
    lp_painter painter;
    LP_TRY(lp_painter_new(ctx, &scratch, &centres, &painter));
    lp_page_grid_begin(stream);
    for (size_t i = 0; i < lp_min(c->centres.rows, MOST_LISTED); i++) {
        const char *caption;
        LP_TRY(lp_format(ctx, &scratch, &caption, "%zu", i));
        LP_TRY(lp_page_row(ctx, stream, &painter, i, caption, lp_clustering_label(c, i), false));
    }
    lp_page_grid_end(stream);
    return LP_OK;
}

static lp_status describe_one(lp_context *ctx, FILE *stream, const lp_clustering *c) {
    const lp_partition *p = &c->partition;
    LP_SCRATCH(scratch);
    lp_scatter scatter;
    lp_table table;
    LP_TRY(lp_scatter_new(ctx, &scratch, c->prepared, LP_HALF_WIDTH, &scatter));
    lp_scatter_explain(stream, &scatter);
    lp_page_grid_begin(stream);
    LP_TRY(plot_clusters(ctx, stream, &scatter, "Clusters found", c));
    LP_TRY(lp_scatter_truth(ctx, stream, &scatter));
    if (p->core || !isnan(p->least_density))
        LP_TRY(plot_kinds(ctx, stream, &scatter, p));
    if (p->merges && p->rows > 1) {
        int32_t *colours;
        LP_TRY(colour_rows(ctx, &scratch, &scatter, c, &colours));
        LP_TRY(lp_dendrogram_write(ctx, stream, p, colours, LP_FULL_WIDTH));
    }
    lp_page_grid_end(stream);
    lp_page_heading(stream, "Scores");
    LP_TRY(lp_figures_table(ctx, &scratch, c, &table));
    lp_table_write(stream, &table, LP_TABLE_HTML);
    lp_page_heading(stream, p->clusters > MOST_LISTED ? "The first clusters" : "Clusters");
    if (p->centres && lp_prepared_is_raw(c->prepared) && lp_data_is_images(c->prepared->data))
        LP_TRY(show_centres(ctx, stream, c));
    LP_TRY(lp_clusters_table(ctx, &scratch, c, MOST_LISTED, &table));
    lp_table_write(stream, &table, LP_TABLE_HTML);
    return LP_OK;
}

/* If only the number of clusters varies. */
static lp_status plot_curves(lp_context *ctx, FILE *stream, const lp_variant *variants,
                             size_t count) {
    static const char *const titles[] = {"Inertia", "BIC", "Silhouette"};
    LP_SCRATCH(scratch);
    double *lines;
    LP_NEW_GRID(ctx, &scratch, lines, LP_COUNT(titles) + 1, count);
    double *clusters = lines + LP_COUNT(titles) * count;
    for (size_t i = 0; i < count; i++) {
        const lp_clustering *c = variants[i].clustering;
        if (strncmp(variants[i].title, "clusters ", 9) != 0 || strchr(variants[i].title, ','))
            return LP_OK;
        clusters[i] = (double)c->options.clusters;
        lines[i] = c->partition.inertia;
        lines[count + i] = c->partition.bic;
        lines[2 * count + i] = lp_any_silhouette(c);
    }
    lp_page_grid_begin(stream);
    for (size_t i = 0; i < LP_COUNT(titles); i++) {
        const lp_series curve = {LP_MARK_LINE, NULL, count, clusters, lines + i * count};
        if (!isnan(curve.y[count - 1]))
            LP_TRY(lp_plot_write(ctx, stream,
                                 &(lp_plot){titles[i],
                                            {"Clusters"},
                                            .series = &curve,
                                            1,
                                            .width = LP_HALF_WIDTH,
                                            .height = 280}));
    }
    lp_page_grid_end(stream);
    return LP_OK;
}

static lp_status describe_several(lp_context *ctx, FILE *stream, const lp_variant *variants,
                                  size_t count) {
    LP_SCRATCH(scratch);
    lp_scatter scatter;
    lp_table table;
    LP_TRY(plot_curves(ctx, stream, variants, count));
    LP_TRY(lp_scatter_new(ctx, &scratch, variants->clustering->prepared, LP_THIRD_WIDTH, &scatter));
    lp_scatter_explain(stream, &scatter);
    lp_page_grid_begin(stream);
    for (const lp_variant *v = variants; v < variants + count; v++) {
        const lp_partition *p = &v->clustering->partition;
        const char *title = v->title;
        if (!p->converged)
            LP_TRY(lp_format(ctx, &scratch, &title, "%s: not converged", title));
        else if (!lp_clusterer_reads(v->clustering->method, "clusters"))
            LP_TRY(lp_format(ctx, &scratch, &title, "%s: %zu found", title, p->clusters));
        LP_TRY(plot_clusters(ctx, stream, &scatter, title, v->clustering));
    }
    LP_TRY(lp_scatter_truth(ctx, stream, &scatter));
    lp_page_grid_end(stream);
    lp_page_heading(stream, "Scores");
    LP_TRY(lp_variants_table(ctx, &scratch, variants, count, &table));
    lp_table_write(stream, &table, LP_TABLE_HTML);
    return LP_OK;
}

lp_status lp_cluster_page(lp_context *ctx, FILE *stream, const lp_variant *variants, size_t count,
                          const lp_origin *origin) {
    lp_page_begin(stream, "Clusters", origin->data->source);
    LP_TRY(count == 1 ? describe_one(ctx, stream, variants->clustering)
                      : describe_several(ctx, stream, variants, count));
    lp_page_end(ctx, stream, origin);
    return LP_OK;
}
