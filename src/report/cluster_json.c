#include "io/csv/csv.h"
#include "report/cluster_result.h"
#include "report/result.h"

#include <string.h>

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

/* Lists with an item for each row are written straight out: as JSON values they would take longer
 * than the clustering. */
typedef struct list_writer {
    FILE *stream;
    size_t used;
    bool started;
    char text[4096];
} list_writer;

static list_writer list_begin(FILE *stream, const char *key) {
    fprintf(stream, ", \"%s\": [", key);
    return (list_writer){.stream = stream};
}

static inline void list_add(list_writer *list, int32_t value) {
    char item[32], *const end = item + 16, *first = end;
    for (uint32_t rest = (uint32_t)abs(value); rest || first == end; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (value < 0)
        *--first = '-';
    if (list->started)
        *--first = ',';
    list->started = true;
    memcpy(list->text + list->used, first, 16);
    list->used += (size_t)(end - first);
    if (list->used + 16 > sizeof list->text) {
        fwrite(list->text, 1, list->used, list->stream);
        list->used = 0;
    }
}

static void list_end(const list_writer *list) {
    fprintf(list->stream, "%.*s]", (int)list->used, list->text);
}

static void print_list(FILE *stream, const char *key, const int32_t *values, size_t count) {
    list_writer list = list_begin(stream, key);
    for (size_t i = 0; i < count; i++)
        list_add(&list, values[i]);
    list_end(&list);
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

static inline bool look(const lp_clustering *c, const lp_split *split, cursor *at) {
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

static void print_row_lists(FILE *stream, const lp_clustering *c, const lp_split *split) {
    const lp_partition *p = &c->partition;
    if (split->rows)
        print_list(stream, "test_rows", split->row_of + split->kept, split->rows - split->kept);
    if (c->test_assignments)
        print_list(stream, "test_assignments", c->test_assignments,
                   c->prepared->data->test->values.rows);
    if (p->core || !isnan(p->least_density)) {
        list_writer marked = list_begin(stream, p->core ? "core" : "anomalies");
        for (size_t row = 0; row < p->rows; row++)
            if (p->core ? p->core[row] : lp_is_anomaly(p, row))
                list_add(&marked, (int32_t)file_row(split, row));
        list_end(&marked);
    }
    list_writer clusters = list_begin(stream, "assignments");
    for (cursor at = {0}; look(c, split, &at); advance(&at))
        list_add(&clusters, at.cluster);
    list_end(&clusters);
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

static bool is_left_open(const lp_setting *setting, const json_t *value) {
    return json_is_null(value) ||
           (json_is_number(value) && json_number_value(value) < setting->low);
}

static json_t *options_json(const lp_clustering *c) {
    json_t *options = lp_settings_json(lp_cluster_settings, &c->options);
    for (const lp_setting *setting = lp_cluster_settings; setting->name; setting++)
        if (!lp_clusterer_reads(c->method, setting->name) ||
            is_left_open(setting, json_object_get(options, setting->name)))
            json_object_del(options, setting->name);
    lp_json_set(&options, "features", json_string(c->options.features));
    return options;
}

static json_t *summary_json(const lp_clustering *c, const lp_split *split) {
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
    if (c->test_assignments)
        lp_json_set(&result, "test_accuracy", lp_json_number(lp_tally_accuracy(c->test)));
    return result;
}

lp_status lp_variants_print(lp_context *ctx, FILE *stream, const lp_variant *variants, size_t count,
                            const lp_split *split) {
    fputs(count > 1 ? "{\"results\": [" : "", stream);
    for (size_t i = 0; i < count; i++) {
        json_auto_t *summary = summary_json(variants[i].clustering, split);
        fputs(i ? ", {" : "{", stream);
        if (!summary || (json_dumpf(summary, stream, JSON_EMBED | JSON_REAL_PRECISION(15)) != 0 &&
                         !ferror(stream)))
            return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
        print_row_lists(stream, variants[i].clustering, split);
        fputc('}', stream);
    }
    fputs(count > 1 ? "]}\n" : "\n", stream);
    return LP_OK;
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
