/* Gaussian mixtures by expectation-maximisation, started from KMeans. The rows are sorted by that
 * start, so that a component can skip the batches in which it has no share. */
#include "base/groups.h"
#include "classify/mixture.h"
#include "kernels/algebra.h"
#include "kmeans/kmeans.h"
#include "toolbox/methods/job.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <omp.h>
#include <string.h>

/* The first two are scikit-learn's. The relative ridge keeps large, collinear columns regular. */
static const double tolerance = 1e-3, ridge = 1e-6, relative_ridge = 1e-12;
static const float no_share = 1e-14F;

static const lp_choice covariances[] = {{"full", "any ellipsoid"},
                                        {"diag", "an ellipsoid along the columns"}};

const lp_choices lp_covariances = LP_CHOICES("covariance", covariances);

/* One run from one start. Rows go by their positions in `order`. */
typedef struct run {
    lp_arena arena;
    lp_mixture mixture;
    int32_t *order;
    lp_batches batches;
    float *shares, *densities;
    double *room; /* For each thread, a batch of gaps and a row of sums. */
    double likelihood;
    size_t iterations;
    bool converged;
} run;

static void run_clear(run *r) {
    lp_arena_clear(&r->arena);
}

/* Sums a component's rows about its last mean, and returns their weight. */
static double gather(const run *r, size_t c, const lp_component *component, double *sums) {
    const lp_toolbox_kernels *kernels = lp_kernels_pick()->toolbox;
    const lp_mixture *m = &r->mixture;
    double total = 1e-15;
    for (size_t batch = 0; batch < r->batches.count; batch++) {
        float *shares = r->shares + (batch * m->means.rows + c) * LP_BATCH, weight = 0;
        for (size_t i = r->batches.rows - batch * LP_BATCH; i < LP_BATCH; i++)
            shares[i] = 0;
#pragma omp simd reduction(+ : weight)
        for (size_t i = 0; i < LP_BATCH; i++)
            weight += shares[i];
        if (weight >= no_share)
            total += kernels->scatter_batch(component, lp_batch(&r->batches, batch), shares, sums);
    }
    return total;
}

static bool update_component(const run *r, size_t c) {
    const lp_mixture *m = &r->mixture;
    const size_t columns = m->means.columns, stride = m->diagonal ? 0 : columns;
    double *gaps = r->room + (size_t)omp_get_thread_num() * columns * 2 * LP_BATCH;
    double *shift = gaps + columns * LP_BATCH;
    double *mean = lp_row(&m->means, c), *factor = lp_row(&m->factors, c);
    /* Neighbouring components' factors share cache lines, so small ones are summed apart. */
    double *products = m->factors.columns < columns * (LP_BATCH - 1) ? shift + columns : factor;
    memset(shift, 0, columns * sizeof *shift);
    memset(products, 0, lp_row_size(&m->factors));
    const double weight = gather(r, c,
                                 &(lp_component){.columns = columns,
                                                 .diagonal = m->diagonal,
                                                 .mean = mean,
                                                 .matrix = products,
                                                 .room = gaps},
                                 shift);
    for (size_t i = 0; i < columns; i++) {
        mean[i] += shift[i] /= weight;
        const double square = products[i * stride + i] / weight;
        for (size_t k = m->diagonal ? i : 0; k <= i; k++)
            factor[i * stride + k] = products[i * stride + k] / weight - shift[i] * shift[k];
        double *variance = &factor[i * stride + i];
        *variance += ridge + relative_ridge * square;
        *variance = m->diagonal ? 1 / sqrt(*variance) : *variance;
    }
    if (!m->diagonal) {
        if (!lp_cholesky(factor, columns))
            return false;
        lp_triangle_invert(factor, columns);
    }
    double peak = log(weight / (double)r->batches.rows) - 0.5 * (double)columns * log(2 * M_PI);
    for (size_t i = 0; i < columns; i++)
        peak += log(factor[i * stride + i]);
    ((double *)m->peaks.values)[c] = peak;
    return true;
}

static lp_status maximise(lp_context *ctx, const run *r) {
    bool regular = true;
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) reduction(&& : regular) if (r->batches.rows * r->batches.columns > 10000)
    for (size_t c = 0; c < r->mixture.means.rows; c++)
        regular = update_component(r, c) && regular;
    if (!regular)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "a component has collapsed; try fewer `clusters` or `covariance=diag`");
    return LP_OK;
}

static lp_status expect(lp_context *ctx, run *r) {
    LP_TRY(lp_mixture_explain(ctx, &r->mixture, &r->batches, r->shares, r->densities));
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < r->batches.rows; i++)
        sum += r->densities[i];
    r->likelihood = sum / (double)r->batches.rows;
    return LP_OK;
}

static lp_status start(lp_context *ctx, const lp_cluster_job *job, uint32_t seed, run *r) {
    const lp_matrix *x = job->x;
    lp_mixture *m = &r->mixture;
    LP_SCRATCH(scratch);
    lp_context inner = lp_context_inner(ctx, seed);
    const lp_kmeans_options options = lp_kmeans_defaults(job->options.clusters);
    lp_clusters found;
    lp_groups groups;
    LP_TRY(lp_context_adopt(ctx, &inner, lp_kmeans(&inner, &scratch, x, &options, &found)));
    const size_t count = found.centres.rows;
    LP_TRY(lp_groups_build(ctx, &r->arena, found.of_row, x->rows, count, &groups));
    r->order = groups.members;
    LP_TRY(lp_batches_new(ctx, &r->arena, &(lp_rows){*x, r->order, x->rows}, &r->batches));
    m->diagonal = strcmp(job->options.covariance, "diag") == 0;
    LP_TRY(lp_matrix_new(ctx, &r->arena, LP_DOUBLE, count, x->columns, &m->means));
    LP_TRY(lp_matrix_new(ctx, &r->arena, LP_DOUBLE, count,
                         x->columns * (m->diagonal ? 1 : x->columns), &m->factors));
    LP_TRY(lp_matrix_new(ctx, &r->arena, LP_DOUBLE, count, 1, &m->peaks));
    LP_NEW_GRID(ctx, &r->arena, r->shares, r->batches.count * LP_BATCH, count);
    LP_NEW(ctx, &r->arena, r->densities, r->batches.count * LP_BATCH);
    LP_NEW_GRID(ctx, &r->arena, r->room, (size_t)ctx->threads, x->columns * 2 * LP_BATCH);
    for (size_t at = 0; at < count * x->columns; at++)
        ((double *)m->means.values)[at] = ((const float *)found.centres.values)[at];
    for (size_t c = 0; c < count; c++)
        for (size_t i = groups.starts[c]; i < groups.starts[c + 1]; i++)
            *lp_share(r->shares, count, i, c) = 1;
    return maximise(ctx, r);
}

static lp_status run_once(lp_context *ctx, const lp_cluster_job *job, uint32_t seed, run *r) {
    LP_TRY(start(ctx, job, seed, r));
    r->likelihood = -INFINITY;
    for (; !r->converged && r->iterations < job->options.max_iter; r->iterations++) {
        const double before = r->likelihood;
        LP_TRY(lp_progress(ctx, "mixing", (double)r->iterations / (double)job->options.max_iter));
        LP_TRY(expect(ctx, r));
        LP_TRY(maximise(ctx, r));
        r->converged = fabs(r->likelihood - before) < tolerance;
    }
    return expect(ctx, r);
}

static lp_status record(lp_context *ctx, lp_cluster_job *job, run *r) {
    const lp_mixture *m = &r->mixture;
    lp_partition *p = job->partition;
    p->clusters = m->means.rows;
    LP_NEW(ctx, job->arena, p->densities, p->rows);
    LP_NEW_GRID(ctx, job->arena, p->centres, p->clusters, p->columns);
    memcpy(p->centres, m->means.values, p->clusters * lp_row_size(&m->means));
    for (size_t i = 0; i < p->rows; i++) {
        size_t best = 0;
        for (size_t c = 1; c < p->clusters; c++)
            if (*lp_share(r->shares, p->clusters, i, c) >
                *lp_share(r->shares, p->clusters, i, best))
                best = c;
        p->assignments[r->order[i]] = (int32_t)best;
        p->densities[r->order[i]] = r->densities[i];
    }
    const double rows = (double)p->rows, columns = (double)p->columns;
    const double spread = m->diagonal ? columns : columns * (columns + 1) / 2;
    const double parameters = (double)p->clusters * (spread + columns + 1) - 1;
    p->log_likelihood = r->likelihood;
    p->bic = parameters * log(rows) - 2 * rows * r->likelihood;
    p->aic = 2 * parameters - 2 * rows * r->likelihood;
    p->iterations = r->iterations;
    p->converged = r->converged;
    const size_t anomalies = (size_t)lround(job->options.anomalies * rows);
    if (job->options.anomalies > 0)
        p->least_density = anomalies < p->rows
                               ? gsl_stats_float_select(r->densities, 1, p->rows, anomalies)
                               : INFINITY;
    return lp_mixture_save(ctx, m, job->store);
}

static lp_status fit(lp_context *ctx, lp_cluster_job *job) {
    lp_random seeds = lp_random_seeded(ctx->seed);
    LP_AUTO(run_clear) run best = {0};
    for (size_t restart = 0; restart < lp_max(job->options.restarts, 1); restart++) {
        LP_AUTO(run_clear) run rival = {0};
        LP_TRY(run_once(ctx, job, (uint32_t)lp_random_below(&seeds, INT32_MAX), &rival));
        if (!restart || rival.likelihood > best.likelihood) {
            const run beaten = best;
            best = rival;
            rival = beaten;
        }
    }
    return record(ctx, job, &best);
}

const lp_clusterer lp_cluster_gmm = {
    .choice = {"gmm", "a mixture of Gaussians, which also gives each row a density"},
    .fit = fit,
    .rule = LP_LIKELIEST,
    .max_iter = 100,
    .options = {"clusters", "restarts", "covariance", "max-iter", "anomalies"}};
