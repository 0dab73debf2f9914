/* Clusterings and their scores as JSON, tables and CSV. */
#pragma once

#include "render/table.h"
#include "report/json.h"
#include "toolbox/comparison.h"

/* A double in a struct. A table of them ends with one that has no key. */
typedef struct lp_figure {
    const char *key, *title;
    size_t offset;
} lp_figure;

/* Of lp_agreement, lp_separation and lp_partition. */
extern const lp_figure lp_agreement_figures[], lp_separation_figures[], lp_partition_figures[];

static inline double lp_figure_of(const lp_figure *figure, const void *source) {
    return *(const double *)((const char *)source + figure->offset);
}

/* Sets a member for each figure; those that are unknown are null or, without `nulls`, left out. */
void lp_figures_json(json_t **object, const lp_figure *figures, const void *source, bool nulls);

/* Where the rows of a file went when some were held out. All zero if none were. */
typedef struct lp_split {
    size_t rows, kept;
    int32_t *row_of; /* The file's row of each pool row, and then of each test row. */
} lp_split;

/* One line of JSON: the only variant, or an object whose `results` lists them. */
lp_status lp_variants_print(lp_context *ctx, FILE *stream, const lp_variant *variants, size_t count,
                            const lp_split *split);
/* `row,cluster`, and the label, core flag and density where they apply. */
void lp_assignments_print(FILE *stream, const lp_clustering *clustering, const lp_split *split);

/* A title and a value a row: all that is known of one clustering. */
lp_status lp_figures_table(lp_context *ctx, lp_arena *arena, const lp_clustering *clustering,
                           lp_table *table);
/* A row for each cluster, up to `most`. */
lp_status lp_clusters_table(lp_context *ctx, lp_arena *arena, const lp_clustering *clustering,
                            size_t most, lp_table *table);
/* A row for each variant. */
lp_status lp_variants_table(lp_context *ctx, lp_arena *arena, const lp_variant *variants,
                            size_t count, lp_table *table);

/* Of every pair, or else of a sample. */
static inline double lp_any_silhouette(const lp_clustering *c) {
    return isnan(c->separation.silhouette) ? c->sampled_silhouette : c->separation.silhouette;
}
