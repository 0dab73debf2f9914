/* What a clustering method is, what it is given, and the help that it gets. */
#pragma once

#include "base/choices.h"
#include "base/store.h"

#include <labelprop/toolbox.h>

/* A method's input and its result. */
typedef struct lp_cluster_job {
    lp_arena *arena; /* Owns the result. */
    const lp_matrix *x;
    lp_cluster_options options; /* `clusters` is at most the number of distinct rows. */
    lp_partition *partition;    /* Has room for the assignments. */
    lp_store *store;            /* For what the method's rule needs besides the partition. */
} lp_cluster_job;

/* How new rows are put in the clusters. */
typedef enum lp_rule { LP_NEAREST_CENTRE, LP_NEAREST_ROW, LP_CORE_VOTE, LP_LIKELIEST } lp_rule;

typedef struct lp_clusterer {
    lp_choice choice;
    lp_status (*fit)(lp_context *ctx, lp_cluster_job *job);
    lp_rule rule;
    size_t max_iter;        /* The default. */
    const char *options[6]; /* The settings that it reads; NULL after the last. */
} lp_clusterer;

extern const lp_clusterer lp_cluster_kmeans, lp_cluster_meanshift, lp_cluster_dbscan,
    lp_cluster_affinity, lp_cluster_agglomerative, lp_cluster_spectral, lp_cluster_gmm;
extern const lp_choices lp_kmeans_inits, lp_linkages, lp_covariances;

/* Lowers `*count` to the number of distinct rows, if that is less. */
lp_status lp_count_distinct(lp_context *ctx, const lp_matrix *x, size_t *count);
/* Refuses a job that needs so many bytes for each pair of rows, unless the machine has them. */
lp_status lp_check_pairs_fit(lp_context *ctx, size_t rows, size_t bytes, const char *what,
                             const char *instead);
/* Sets the partition's centres and the number of its clusters. */
lp_status lp_job_set_centres(lp_context *ctx, lp_cluster_job *job, const lp_rows *centres);
/* Renumbers the clusters, all below `limit`, in the order of their first rows. */
lp_status lp_job_renumber(lp_context *ctx, lp_cluster_job *job, size_t limit);
