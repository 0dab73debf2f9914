/* KMeans as a method of the toolbox. */
#include "kmeans/kmeans.h"
#include "kmeans/means.h"
#include "toolbox/methods/job.h"

/* Up to so many rows times columns times clusters, more care costs only milliseconds. */
enum { SMALL_JOB = 100000, CAREFUL_RESTARTS = 10 };

static const struct init {
    lp_choice choice;
    lp_kmeans_start *start;
} inits[] = {
    {{"plusplus", "rows drawn far from each other"}, lp_start_plusplus},
    {{"rows", "rows drawn uniformly"}, lp_start_rows},
    {{"range", "points drawn between each column's least and greatest value"}, lp_start_range},
};

const lp_choices lp_kmeans_inits = LP_CHOICES("init", inits);

static lp_status fit(lp_context *ctx, lp_cluster_job *job) {
    const lp_matrix *x = job->x;
    const struct init *init;
    LP_CHOOSE(ctx, &lp_kmeans_inits, job->options.init, init);
    lp_kmeans_options options = lp_kmeans_defaults(job->options.clusters);
    const bool small = x->rows * x->columns * options.clusters <= SMALL_JOB;
    options.start = init->start;
    options.max_iterations = job->options.max_iter;
    options.restarts = job->options.restarts ? job->options.restarts : small ? CAREFUL_RESTARTS : 1;
    options.tolerance = small ? 0 : options.tolerance;

    LP_SCRATCH(scratch);
    lp_clusters found;
    lp_partition *p = job->partition;
    LP_TRY(lp_kmeans(ctx, job->arena, x, &options, &found));
    p->assignments = found.of_row;
    p->inertia = found.inertia;
    p->iterations = found.iterations;
    p->converged = found.converged;
    const lp_rows centres = lp_all_rows(&found.centres);
    LP_TRY(lp_job_set_centres(ctx, job, &centres));
    if (!small || !found.converged)
        return LP_OK;
    /* No row moves any more, so the centres are the means, which doubles give to more digits. */
    lp_groups groups;
    LP_TRY(lp_groups_build(ctx, &scratch, p->assignments, x->rows, p->clusters, &groups));
    return lp_group_means(ctx, job->arena, x, &groups, &p->centres);
}

const lp_clusterer lp_cluster_kmeans = {.choice = {"kmeans", "round clusters, each about a centre"},
                                        .fit = fit,
                                        .rule = LP_NEAREST_CENTRE,
                                        .max_iter = 300,
                                        .options = {"clusters", "restarts", "init", "max-iter"}};
