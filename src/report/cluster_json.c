#include "data/csv.h"
#include "report/cluster_result.h"
#include "report/result.h"

#define FIGURE(type, name, title)                                                                  \
    { #name, title, offsetof(type, name) }

const lp_figure lp_agreement_figures[] = {
    FIGURE(lp_agreement, matched_accuracy, "Matched accuracy"),
    FIGURE(lp_agreement, rand, "Rand"),
    FIGURE(lp_agreement, adjusted_rand, "Adjusted Rand"),
    FIGURE(lp_agreement, jaccard, "Jaccard"),
    FIGURE(lp_agreement, fowlkes_mallows, "Fowlkes-Mallows"),
    FIGURE(lp_agreement, nmi, "NMI"),
    {0},
};

const lp_figure lp_separation_figures[] = {
    FIGURE(lp_separation, davies_bouldin, "Davies-Bouldin"),
    FIGURE(lp_separation, centre_distance, "Nearest centres"),
    FIGURE(lp_separation, silhouette, "Silhouette"),
    FIGURE(lp_separation, dunn, "Dunn"),
    FIGURE(lp_separation, least_distance, "Nearest members"),
    {0},
};

const lp_figure lp_partition_figures[] = {
    FIGURE(lp_partition, inertia, "Inertia"),
    FIGURE(lp_partition, bandwidth, "Bandwidth"),
    FIGURE(lp_partition, preference, "Preference"),
    FIGURE(lp_partition, log_likelihood, "Log-likelihood"),
    FIGURE(lp_partition, bic, "BIC"),
    FIGURE(lp_partition, aic, "AIC"),
    FIGURE(lp_partition, least_density, "Anomalies below"),
    {0},
};

void lp_figures_json(json_t **object, const lp_figure *figures, const void *source, bool nulls) {
    for (; figures->key; figures++)
        if (nulls || !isnan(lp_figure_of(figures, source)))
            lp_json_set(object, figures->key, lp_json_number(lp_figure_of(figures, source)));
}

static json_t *numbers_json(const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        lp_json_push(&list, lp_json_number(values[i]));
    return list;
}

static json_t *integers_json(const int32_t *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        lp_json_push(&list, json_integer(values[i]));
    return list;
}

static size_t file_row(const lp_split *split, size_t row) {
    return split->rows ? (size_t)split->row_of[row] : row;
}

/* Visits a file's rows in order, wherever each went. */
typedef struct cursor {
    size_t row, pool; /* In the file, and among the clustered rows. */
    bool held_out;
    int32_t cluster;
} cursor;

static bool look(const lp_clustering *c, const lp_split *split, cursor *at) {
    if (at->row == (split->rows ? split->rows : c->partition.rows))
        return false;
    at->held_out = at->pool == c->partition.rows || file_row(split, at->pool) != at->row;
    at->cluster =
        at->held_out ? c->test_assignments[at->row - at->pool] : c->partition.assignments[at->pool];
    return true;
}

static void advance(cursor *at) {
    at->row++;
    at->pool += !at->held_out;
}

static json_t *assignments_json(const lp_clustering *c, const lp_split *split) {
    /* Rows share their cluster's value, which spares an allocation for each. */
    json_auto_t *numbers = json_array();
    for (json_int_t cluster = LP_NOISE; cluster < (json_int_t)c->partition.clusters; cluster++)
        lp_json_push(&numbers, json_integer(cluster));
    json_t *list = json_array();
    for (cursor at = {0}; look(c, split, &at); advance(&at))
        lp_json_push(&list, json_incref(json_array_get(numbers, (size_t)at.cluster + 1)));
    return list;
}

static json_t *marked_rows_json(const lp_partition *p, const lp_split *split) {
    json_t *rows = json_array();
    for (size_t row = 0; row < p->rows; row++)
        if (p->core ? p->core[row] : lp_is_anomaly(p, row))
            lp_json_push(&rows, lp_json_count(file_row(split, row)));
    return rows;
}

static json_t *scores_json(const lp_clustering *c) {
    const lp_separation *s = &c->separation;
    json_t *scores = json_object();
    lp_figures_json(&scores, lp_agreement_figures, &c->agreement, true);
    lp_json_set(&scores, "davies_bouldin", lp_json_number(s->davies_bouldin));
    lp_figures_json(&scores, lp_separation_figures, s, s->diameters);
    if (s->diameters) {
        lp_json_set(&scores, "mean_distances",
                    numbers_json(s->mean_distances, c->partition.clusters));
        lp_json_set(&scores, "diameters", numbers_json(s->diameters, c->partition.clusters));
    }
    if (!isnan(c->sampled_silhouette))
        lp_json_set(&scores, "sampled_silhouette", lp_json_number(c->sampled_silhouette));
    return scores;
}

static json_t *options_json(const lp_clustering *c) {
    json_t *options = lp_settings_json(lp_cluster_settings, &c->options);
    for (const lp_setting *setting = lp_cluster_settings; setting->name; setting++)
        if (!lp_clusterer_reads(c->method, setting->name))
            json_object_del(options, setting->name);
    lp_json_set(&options, "features", json_string(c->options.features));
    return options;
}

json_t *lp_clustering_json(const lp_clustering *clustering, const lp_split *split) {
    const lp_clustering *c = clustering;
    const lp_partition *p = &c->partition;
    json_t *result =
        json_pack("{s:s, s:o, s:o, s:o, s:b, s:o}", "method", c->options.method, "options",
                  options_json(c), "rows", lp_json_count(split->rows ? split->rows : p->rows),
                  "clusters", lp_json_count(p->clusters), "converged", p->converged, "iterations",
                  lp_json_count(p->iterations));
    lp_figures_json(&result, lp_partition_figures, p, false);
    lp_json_set(&result, "scores", scores_json(c));
    json_auto_t *labels = json_array(), *centres = json_array();
    for (size_t cluster = 0; cluster < p->clusters; cluster++) {
        lp_json_push(&labels, json_pack("s?", lp_clustering_label(c, cluster)));
        if (p->centres)
            lp_json_push(&centres, numbers_json(p->centres + cluster * p->columns, p->columns));
    }
    if (c->class_of)
        lp_json_set(&result, "cluster_labels", json_incref(labels));
    if (p->centres)
        lp_json_set(&result, "centres", json_incref(centres));
    if (c->test_assignments) {
        const size_t tests = c->prepared->data->test->values.rows;
        lp_json_set(&result, "test_accuracy", lp_json_number(lp_tally_accuracy(c->test)));
        lp_json_set(&result, "test_assignments", integers_json(c->test_assignments, tests));
        if (split->rows)
            lp_json_set(&result, "test_rows", integers_json(split->row_of + split->kept, tests));
    }
    if (p->core || !isnan(p->least_density))
        lp_json_set(&result, p->core ? "core" : "anomalies", marked_rows_json(p, split));
    lp_json_set(&result, "assignments", assignments_json(c, split));
    return result;
}

void lp_assignments_print(FILE *stream, const lp_clustering *clustering, const lp_split *split) {
    const lp_clustering *c = clustering;
    const lp_partition *p = &c->partition;
    const lp_data *data = c->prepared->data;
    fprintf(stream, "row,cluster%s%s%s%s\n", c->class_of ? ",label" : "", p->core ? ",core" : "",
            p->densities ? ",log_density" : "", lp_data_is_pictures(data) ? ",file" : "");
    for (cursor at = {0}; look(c, split, &at); advance(&at)) {
        const char *label = lp_clustering_label(c, (size_t)at.cluster);
        fprintf(stream, "%zu,%d%s", at.row, at.cluster, c->class_of ? "," : "");
        if (label)
            lp_csv_write(stream, label);
        if (p->core)
            fprintf(stream, ",%d", !at.held_out && p->core[at.pool]);
        if (p->densities && at.held_out)
            fputc(',', stream);
        else if (p->densities)
            fprintf(stream, ",%.7g", p->densities[at.pool]);
        if (lp_data_is_pictures(data)) {
            fputc(',', stream);
            lp_csv_write(stream, at.held_out ? data->test->row_names.at[at.row - at.pool]
                                             : data->row_names.at[at.pool]);
        }
        fputc('\n', stream);
    }
}
