/* KMeans in separate steps: seed (starts.c), refine (lloyd.c) and assign (assignment.c). */
#pragma once

#include "base/matrix.h"
#include "base/random.h"

/* Rows of fewer columns are measured many at a time, for less than it costs to skip one. */
enum { LP_DEAR_COLUMNS = 48 };

typedef struct lp_kmeans_options lp_kmeans_options;

/* Fills the first centres, and may lower their number. */
typedef lp_status lp_kmeans_start(lp_context *ctx, const lp_matrix *x,
                                  const lp_kmeans_options *options, lp_random *random,
                                  lp_matrix *centres);

/* Only the first heeds anchors. */
lp_kmeans_start lp_start_plusplus, lp_start_rows, lp_start_range;

struct lp_kmeans_options {
    lp_kmeans_start *start;
    size_t clusters;
    size_t restarts;
    size_t max_iterations;
    double tolerance; /* Of the centres' squared movement, relative to the mean column variance. */
    /* Distinct rows that start the first clusters, one each, and never leave them. */
    const int32_t *anchors;
    size_t anchor_count;
};

typedef struct lp_clusters {
    lp_matrix centres; /* Fewer than asked for if there are fewer distinct rows. */
    int32_t *of_row;
    float *squared; /* Each row's squared distance to its centre. */
    double inertia;
    size_t iterations;
    bool converged;
} lp_clusters;

/* scikit-learn's defaults. */
lp_kmeans_options lp_kmeans_defaults(size_t clusters);

/* The best of the restarts, whose seeds come from the context's. */
lp_status lp_kmeans(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                    const lp_kmeans_options *options, lp_clusters *clusters);

/* Fills `rows` from position `given` up to `wanted` by greedy k-means++. `*count` falls short of
 * `wanted` if every row equals a chosen one before that. */
lp_status lp_plusplus(lp_context *ctx, const lp_matrix *x, lp_random *random, int32_t *rows,
                      size_t given, size_t wanted, size_t *count);

/* Lloyd's iteration from `clusters->centres`, into the arrays that `clusters` already holds. */
lp_status lp_lloyd(lp_context *ctx, const lp_matrix *x, const lp_kmeans_options *options,
                   lp_clusters *clusters);
