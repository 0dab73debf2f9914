#include "toolbox/methods/method.h"

#include <math.h>
#include <string.h>

static const lp_clusterer *const methods[] = {
    &lp_cluster_kmeans,        &lp_cluster_meanshift, &lp_cluster_dbscan, &lp_cluster_affinity,
    &lp_cluster_agglomerative, &lp_cluster_spectral,  &lp_cluster_gmm};

const lp_choices lp_clusterers = LP_CHOICE_POINTERS("method", methods);

const lp_setting lp_cluster_settings[] = {
    {"method", "NAME", "how to cluster (kmeans)", LP_FIELD(TEXT, lp_cluster_options, method),
     .choices = &lp_clusterers},
    {"clusters", "K", "clusters to find (8)", LP_FIELD(COUNT, lp_cluster_options, clusters), 1,
     1e6},
    {"restarts", "N", "starts, of which the best is kept (1; kmeans on small data: 10)",
     LP_FIELD(COUNT, lp_cluster_options, restarts), 1, 10000},
    {"init", "NAME", "kmeans: the first centres (plusplus)",
     LP_FIELD(TEXT, lp_cluster_options, init), .choices = &lp_kmeans_inits},
    {"max-iter", "N", "the most iterations (300; affinity: 200; gmm: 100)",
     LP_FIELD(COUNT, lp_cluster_options, max_iter), 1, 1e9},
    {"bandwidth", "B", "meanshift: the window's radius (estimated from 500 rows)",
     LP_FIELD(NUMBER, lp_cluster_options, bandwidth), 1e-15, 1e15},
    {"bin-seeding", NULL, "meanshift: start from a grid, not from every row",
     LP_FIELD(FLAG, lp_cluster_options, bin_seeding)},
    {"eps", "E", "dbscan: the radius of a neighbourhood (0.5)",
     LP_FIELD(NUMBER, lp_cluster_options, eps), 1e-15, 1e15},
    {"min-samples", "N", "dbscan: rows, itself included, around a core row (5)",
     LP_FIELD(COUNT, lp_cluster_options, min_samples), 1, 1e9},
    {"max-distance", "D", "dbscan: new rows farther from every core row are noise",
     LP_FIELD(NUMBER, lp_cluster_options, max_distance), 1e-15, 1e15},
    {"preference", "P", "affinity: higher gives more clusters (minus the median squared distance)",
     LP_FIELD(NUMBER, lp_cluster_options, preference), -1e36, 1e36},
    {"preference-scale", "M", "affinity: multiplies the preference (1)",
     LP_FIELD(NUMBER, lp_cluster_options, preference_scale), 0, 1e12},
    {"damping", "D", "affinity: the share of a message that is kept (0.5)",
     LP_FIELD(NUMBER, lp_cluster_options, damping), 0.5, 0.9999},
    {"linkage", "NAME", "agglomerative: how far apart clusters are (ward)",
     LP_FIELD(TEXT, lp_cluster_options, linkage), .choices = &lp_linkages},
    {"neighbors", "N", "agglomerative, spectral (10): edges of a row; dbscan: voters on new rows",
     LP_FIELD(COUNT, lp_cluster_options, neighbors), 1, 10000},
    {"sigma", "S", "spectral: weigh all pairs by exp(-d^2 / 2 S^2) instead",
     LP_FIELD(NUMBER, lp_cluster_options, sigma), 1e-15, 1e15},
    {"covariance", "NAME", "gmm: the shape of a component (full)",
     LP_FIELD(TEXT, lp_cluster_options, covariance), .choices = &lp_covariances},
    {"anomalies", "FRACTION", "gmm: report this share of rows, those of least density",
     LP_FIELD(NUMBER, lp_cluster_options, anomalies), 0, 1},
    {0},
};

lp_cluster_options lp_cluster_options_default(void) {
    return (lp_cluster_options){.method = "kmeans",
                                .features = "raw",
                                .clusters = 8,
                                .init = "plusplus",
                                .eps = 0.5,
                                .min_samples = 5,
                                .preference = INFINITY,
                                .preference_scale = 1,
                                .damping = 0.5,
                                .linkage = "ward",
                                .covariance = "full"};
}

bool lp_clusterer_reads(const lp_clusterer *method, const char *setting) {
    for (const char *const *name = method->options; *name; name++)
        if (strcmp(*name, setting) == 0)
            return true;
    return strcmp(setting, "method") == 0;
}

static lp_status check_options(lp_context *ctx, lp_cluster_options o) {
    /* What leaves the choice to the method lies outside the range that people may type. */
    size_t *counts[] = {&o.restarts, &o.max_iter, &o.neighbors};
    double *lengths[] = {&o.bandwidth, &o.sigma, &o.max_distance};
    for (size_t i = 0; i < LP_COUNT(counts); i++)
        *counts[i] += *counts[i] == 0;
    for (size_t i = 0; i < LP_COUNT(lengths); i++)
        *lengths[i] += *lengths[i] == 0;
    o.preference = isinf(o.preference) ? 0 : o.preference;
    return lp_settings_check(ctx, lp_cluster_settings, &o);
}

lp_status lp_partition_find(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                            const lp_cluster_options *options, lp_partition *partition,
                            lp_store *store) {
    const lp_clusterer *method;
    LP_TRY(check_options(ctx, *options));
    LP_CHOOSE(ctx, &lp_clusterers, options->method, method);
    lp_cluster_job job = {
        .arena = arena, .x = x, .options = *options, .partition = partition, .store = store};
    job.options.max_iter = options->max_iter ? options->max_iter : method->max_iter;
    if (lp_clusterer_reads(method, "clusters"))
        LP_TRY(lp_count_distinct(ctx, x, &job.options.clusters));
    if (job.options.clusters < options->clusters)
        lp_note(ctx, "only %zu rows are distinct, so there are not %zu clusters but %zu",
                job.options.clusters, options->clusters, job.options.clusters);
    *partition = (lp_partition){.rows = x->rows,
                                .columns = x->columns,
                                .converged = true,
                                .inertia = NAN,
                                .bandwidth = NAN,
                                .preference = NAN,
                                .log_likelihood = NAN,
                                .bic = NAN,
                                .aic = NAN,
                                .least_density = NAN};
    LP_NEW(ctx, arena, partition->assignments, x->rows);
    LP_TRY(method->fit(ctx, &job));
    if (!partition->converged)
        lp_note(ctx, "%s had not converged after %zu iterations%s", options->method,
                partition->iterations,
                lp_clusterer_reads(method, "damping")    ? "; raise `damping` or `max_iter`"
                : lp_clusterer_reads(method, "max-iter") ? "; raise `max_iter`"
                                                         : "");
    return LP_OK;
}
