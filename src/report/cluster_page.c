#include "render/dendrogram.h"
#include "report/cluster_result.h"
#include "report/map_plot.h"
#include "report/toolbox_pages.h"

enum { MOST_LISTED = 100 };

/* Each row's colour: its cluster's class's, or one that no class has. `key` names them. */
static lp_status colour_rows(lp_context *ctx, lp_arena *arena, const lp_pool_map *map,
                             const lp_clustering *c, int32_t **colours, lp_texts *key) {
    const lp_partition *p = &c->partition;
    const lp_texts *names = &c->prepared->data->classes.names;
    int32_t *of_cluster, spare = c->partners ? (int32_t)names->count : 0;
    LP_NEW(ctx, arena, of_cluster, p->clusters);
    LP_NEW(ctx, arena, *colours, p->rows);
    for (size_t i = 0; i < p->clusters; i++)
        of_cluster[i] = c->partners && c->partners[i] >= 0
                            ? lp_classes_find(&map->truth.classes, names->at[c->partners[i]])
                            : spare++;
    *key = (lp_texts){.count = (size_t)spare};
    LP_NEW(ctx, arena, key->at, key->count);
    for (size_t i = 0; i < p->clusters; i++)
        if (of_cluster[i] >= 0)
            LP_TRY(lp_format(ctx, arena, &key->at[of_cluster[i]], "cluster %zu", i));
    for (size_t row = 0; row < p->rows; row++)
        (*colours)[row] =
            p->assignments[row] == LP_NOISE ? LP_NOISE : of_cluster[p->assignments[row]];
    return LP_OK;
}

static lp_status plot_clusters(lp_context *ctx, FILE *stream, const lp_pool_map *map,
                               const lp_variant *variant, const char *title, double width) {
    LP_SCRATCH(scratch);
    int32_t *colours;
    lp_texts key;
    LP_TRY(colour_rows(ctx, &scratch, map, variant->clustering, &colours, &key));
    return lp_map_plot_write(
        ctx, stream, map,
        &(lp_map_plot){.title = title,
                       .colours = colours,
                       .names = &key,
                       .marks = variant->centres,
                       .mark_name = map->flat ? NULL : "the row nearest to a centre",
                       .width = width});
}

/* DBSCAN's core rows, or a mixture's anomalies. */
static lp_status plot_kinds(lp_context *ctx, FILE *stream, const lp_pool_map *map,
                            const lp_partition *p) {
    LP_SCRATCH(scratch);
    int32_t *kinds;
    LP_NEW(ctx, &scratch, kinds, p->rows);
    for (size_t row = 0; row < p->rows; row++)
        kinds[row] = p->assignments[row] == LP_NOISE ? LP_NOISE
                     : p->core                       ? !p->core[row]
                                                     : lp_is_anomaly(p, row);
    const char *names[] = {p->core ? "core" : "usual", p->core ? "border" : "anomaly"};
    return lp_map_plot_write(ctx, stream, map,
                             &(lp_map_plot){.title = p->core ? "Core rows" : "Anomalies",
                                            .colours = kinds,
                                            .names = &(lp_texts){.at = names, .count = 2},
                                            .width = LP_HALF_WIDTH});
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

static lp_status describe_one(lp_context *ctx, FILE *stream, const lp_pool_map *map,
                              const lp_variant *variant) {
    const lp_clustering *c = variant->clustering;
    const lp_partition *p = &c->partition;
    LP_SCRATCH(scratch);
    lp_table table;
    lp_map_explain(stream, map);
    lp_page_grid_begin(stream);
    LP_TRY(plot_clusters(ctx, stream, map, variant, "Clusters found", LP_HALF_WIDTH));
    LP_TRY(lp_map_plot_truth(ctx, stream, map, LP_HALF_WIDTH));
    if (p->core || !isnan(p->least_density))
        LP_TRY(plot_kinds(ctx, stream, map, p));
    if (p->merges && p->rows > 1) {
        int32_t *colours;
        LP_TRY(colour_rows(ctx, &scratch, map, c, &colours, &(lp_texts){0}));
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

static lp_status plot_curves(lp_context *ctx, FILE *stream, const lp_variant *variants,
                             size_t count) {
    static const char *const titles[] = {"Inertia", "BIC", "Silhouette"};
    LP_SCRATCH(scratch);
    double *figures;
    LP_NEW_GRID(ctx, &scratch, figures, LP_COUNT(titles) + 1, count);
    double *clusters = figures + LP_COUNT(titles) * count;
    for (size_t i = 0; i < count; i++) {
        const lp_clustering *c = variants[i].clustering;
        clusters[i] = (double)c->options.clusters;
        figures[i] = c->partition.inertia;
        figures[count + i] = c->partition.bic;
        figures[2 * count + i] = lp_any_silhouette(c);
    }
    lp_page_grid_begin(stream);
    for (size_t i = 0; i < LP_COUNT(titles); i++) {
        const lp_series curve = {
            .mark = LP_MARK_LINE, .count = count, .x = clusters, .y = figures + i * count};
        if (!isnan(curve.y[count - 1]))
            LP_TRY(lp_page_plot(ctx, stream,
                                &(lp_plot){.title = titles[i],
                                           .x = {.title = "Clusters"},
                                           .series = &curve,
                                           .series_count = 1,
                                           .width = LP_HALF_WIDTH,
                                           .height = 280}));
    }
    lp_page_grid_end(stream);
    return LP_OK;
}

static lp_status describe_several(lp_context *ctx, FILE *stream, const lp_comparison *comparison) {
    const lp_variant *variants = comparison->variants;
    const size_t count = comparison->count;
    const lp_pool_map *map = &comparison->map;
    LP_SCRATCH(scratch);
    lp_table table;
    if (comparison->by_clusters)
        LP_TRY(plot_curves(ctx, stream, variants, count));
    lp_map_explain(stream, map);
    lp_page_grid_begin(stream);
    for (const lp_variant *v = variants; v < variants + count; v++) {
        const lp_partition *p = &v->clustering->partition;
        const char *title = v->title;
        if (!p->converged)
            LP_TRY(lp_format(ctx, &scratch, &title, "%s: not converged", title));
        else if (!lp_clusterer_reads(v->clustering->method, "clusters"))
            LP_TRY(lp_format(ctx, &scratch, &title, "%s: %zu found", title, p->clusters));
        LP_TRY(plot_clusters(ctx, stream, map, v, title, LP_THIRD_WIDTH));
    }
    LP_TRY(lp_map_plot_truth(ctx, stream, map, LP_THIRD_WIDTH));
    lp_page_grid_end(stream);
    lp_page_heading(stream, "Scores");
    LP_TRY(lp_variants_table(ctx, &scratch, variants, count, &table));
    lp_table_write(stream, &table, LP_TABLE_HTML);
    return LP_OK;
}

lp_status lp_cluster_page(lp_context *ctx, FILE *stream, const lp_comparison *comparison,
                          const lp_origin *origin) {
    lp_page_begin(stream, lp_page_name(origin->data).text, "Clusters");
    LP_TRY(comparison->count == 1
               ? describe_one(ctx, stream, &comparison->map, comparison->variants)
               : describe_several(ctx, stream, comparison));
    lp_page_end(ctx, stream, origin);
    return LP_OK;
}
