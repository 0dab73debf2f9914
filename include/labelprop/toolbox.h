/* The clustering toolbox: cluster, classify, score, quantize and generate. labelprop.h has the
 * data, the models and the conventions. Where a method is deterministic, it gives scikit-learn's
 * result. SPDX-License-Identifier: GPL-3.0-or-later
 */
#ifndef LABELPROP_TOOLBOX_H
#define LABELPROP_TOOLBOX_H

#include <labelprop/labelprop.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Clustering ---- */

enum { LP_NOISE = -1 }; /* The cluster of a row that is in none. */

/* A method ignores the options of the others. Where 0 makes no sense, it leaves the choice. */
typedef struct lp_cluster_options {
    const char *method; /* kmeans, meanshift, dbscan, affinity, agglomerative, spectral or gmm. */
    const char *features;
    size_t clusters, restarts, max_iter;
    const char *init; /* plusplus, rows or range. */
    double bandwidth;
    bool bin_seeding;
    double eps;
    size_t min_samples;
    double max_distance; /* Farther than this from every core row, DBSCAN's model predicts -1. */
    double preference;   /* Infinite for the default, which `preference_scale` multiplies. */
    double preference_scale, damping;
    const char *linkage; /* ward, complete, average or single. */
    size_t neighbors;    /* Of the graph; for DBSCAN, the core rows that vote on a new row. */
    double sigma;
    const char *covariance; /* full or diag. */
    double anomalies;       /* The share of rows that a mixture calls anomalies. */
} lp_cluster_options;

/* Joins the clusters that hold rows `a` and `b`. */
typedef struct lp_merge {
    int32_t a, b;
    double height;
} lp_merge;

/* What does not apply to the method is NULL or NaN. */
typedef struct lp_partition {
    size_t rows, columns, clusters;
    int32_t *assignments; /* For each row. */
    bool converged;
    size_t iterations;
    double *centres; /* A line of `columns` for each cluster. */
    double inertia, bandwidth, preference;
    bool *core;       /* DBSCAN: for each row. */
    lp_merge *merges; /* Agglomerative: all `rows` - 1, in order. */
    /* A mixture's mean log-density and criteria; each row's log-density, and the least that is no
     * anomaly. */
    double log_likelihood, bic, aic;
    float *densities;
    double least_density;
} lp_partition;

typedef struct lp_clustering lp_clustering;

lp_cluster_options lp_cluster_options_default(void);
/* `data` must outlive the result. Its labels only name the clusters, once they are found. */
lp_status lp_cluster(lp_context *ctx, const lp_data *data, const lp_cluster_options *options,
                     lp_clustering **clustering);
const lp_partition *lp_clustering_partition(const lp_clustering *clustering);
/* The label that a cluster is matched to, or NULL. */
const char *lp_clustering_label(const lp_clustering *clustering, size_t cluster);
/* Puts other rows in the clusters. */
lp_status lp_clustering_assign(lp_context *ctx, const lp_clustering *clustering,
                               const lp_data *data, int32_t *assignments);
/* A model that answers in the matched labels, or in the clusters' numbers if there are none. */
lp_status lp_clustering_model(lp_context *ctx, const lp_clustering *clustering, lp_model **model);
void lp_clustering_free(lp_clustering *clustering);

/* ---- Scores ---- */

/* Noise counts as one more cluster, but is matched to no class. What cannot be known is NaN. */
typedef struct lp_agreement {
    size_t rows, matched; /* Rows that have a true class, and those of them that are right. */
    double rand, adjusted_rand, jaccard, fowlkes_mallows, nmi, matched_accuracy;
} lp_agreement;

/* Classes and clusters are numbered from 0. Rows whose `truth` is negative are left out; all, if it
 * is NULL. */
lp_status lp_score_agreement(lp_context *ctx, const int32_t *truth, const int32_t *found,
                             size_t rows, lp_agreement *agreement);

typedef struct lp_separation {
    double davies_bouldin, centre_distance; /* The latter between the two nearest centres. */
    /* These need every pair of rows. */
    double silhouette, dunn, least_distance;
    /* NULL, or the caller's arrays with a value for each cluster. */
    double *mean_distances, *diameters;
} lp_separation;

lp_status lp_score_separation(lp_context *ctx, const lp_data *data, const int32_t *found,
                              bool every_pair, lp_separation *separation);

/* ---- Classifiers on every label ---- */

typedef struct lp_classify_options {
    const char *method; /* knn, logistic, or another classifier of the main job. */
    const char *features;
    size_t neighbors, centres;
} lp_classify_options;

lp_classify_options lp_classify_options_default(void);
lp_status lp_classify(lp_context *ctx, const lp_data *data, const lp_classify_options *options,
                      lp_model **model);

/* ---- Fewer colours ---- */

typedef struct lp_palette {
    size_t count;
    uint8_t colours[256][3];
    double error; /* The mean squared distance from a pixel to its colour. */
} lp_palette;

/* Finds up to `colours` by KMeans on `sample` (0 for enough) of `count` pixels, of 1 or 3 channels,
 * and writes each pixel's place in the palette. */
lp_status lp_quantize(lp_context *ctx, const uint8_t *pixels, size_t count, size_t channels,
                      size_t colours, size_t sample, lp_palette *palette, uint8_t *places);

/* ---- Generated data ---- */

/* Lists that are empty have defaults. */
typedef struct lp_generate_options {
    const char *shape; /* blobs, moons or circles. */
    size_t rows;
    size_t columns, clusters; /* Of blobs, whose `centres` are a line each, or NULL for random. */
    const double *centres;
    const double *noise; /* Deviations: one for all classes, or one for each. */
    size_t noise_count;
    const double *radii;
    size_t radius_count;
    double step;     /* Circles: a point every so many radians, in place of `rows`; or 0. */
    double outliers; /* The share of the rows that are uniform and unlabelled. */
} lp_generate_options;

lp_generate_options lp_generate_options_default(void);
lp_status lp_generate(lp_context *ctx, const lp_generate_options *options, lp_data **data);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
