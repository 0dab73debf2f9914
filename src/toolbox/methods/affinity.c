/* Affinity propagation (Frey and Dueck, 2007), with the same messages but few of them stored.
 *
 * Availabilities are never positive. So a pair whose similarity has always been below its row's
 * second best offer has never been among the best two, nor had a positive responsibility. Its
 * messages are then known from one number for its row and one for its column, and it sleeps until
 * that second best offer sinks to its similarity. Most pairs sleep throughout. */
#include "base/groups.h"
#include "base/random.h"
#include "neighbours/pairs.h"
#include "toolbox/methods/job.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { PARTS = 8, STEADY_ITERATIONS = 15, NAP_ITERATIONS = 16, DIGIT = 16 };

typedef struct message {
    double responsibility, availability;
    float squared;
    int32_t column;
} message;

typedef struct point {
    lp_buffer awake; /* Its messages to other points. */
    float needed;    /* The greatest reach that it has needed lately. */
    float reach;     /* Pairs of a greater squared distance sleep. */
    double preference, responsibility, availability; /* To itself. */
    double best;                                     /* The damped mean of its best offers. */
    double offered;                                  /* Its availability in sleeping pairs. */
    bool exemplar;
} point;

/* A fixed share of the rows, so that sums do not depend on the threads. */
typedef struct part {
    lp_context ctx;
    lp_arena arena;
    lp_status status;
    double *support;
    int32_t *found;
} part;

typedef struct network {
    const lp_kernels *kernels;
    lp_matrix squared;
    double damping;
    bool drowsy;     /* In this iteration, pairs may go back to sleep. */
    double weight;   /* Of the similarity in a sleeping responsibility. */
    double *support; /* Each point's own responsibility, plus the positive ones that it gets. */
    point *points;
    part parts[PARTS];
} network;

static message *end_of(const point *p) {
    return p->awake.data ? (message *)p->awake.data + p->awake.size / sizeof(message) : NULL;
}

static void network_clear(network *n) {
    for (size_t i = 0; i < PARTS; i++)
        lp_arena_clear(&n->parts[i].arena);
}

/* Finds the squared distance of a rank among the pairs, by the digits of its bits. */
static lp_status select_pair(lp_context *ctx, const lp_matrix *squared, size_t rank, float *value) {
    LP_SCRATCH(scratch);
    uint32_t prefix = 0;
    for (int shift = DIGIT; shift >= 0; shift -= DIGIT) {
        size_t *counts;
        LP_NEW(ctx, &scratch, counts, 1 << DIGIT);
        for (size_t row = 0; row < squared->rows; row++)
            for (size_t other = 0; other < row; other++) {
                uint32_t bits;
                memcpy(&bits, lp_float_row(squared, row) + other, sizeof bits);
                if (bits >> shift >> DIGIT == prefix)
                    counts[(uint16_t)(bits >> shift)]++;
            }
        for (prefix <<= DIGIT; rank >= counts[(uint16_t)prefix]; prefix++)
            rank -= counts[(uint16_t)prefix];
    }
    memcpy(value, &prefix, sizeof *value);
    return LP_OK;
}

/* Over the whole square: a zero for each row, and each pair twice. */
static lp_status find_median(lp_context *ctx, const lp_matrix *squared, double *median) {
    const size_t rows = squared->rows, ranks[] = {(rows * rows - 1) / 2, rows * rows / 2};
    float values[2] = {0, 0};
    for (size_t i = 0; i < 2; i++)
        if (i && ranks[0] >= rows && (ranks[0] - rows) / 2 == (ranks[1] - rows) / 2)
            values[1] = values[0];
        else if (ranks[i] >= rows)
            LP_TRY(select_pair(ctx, squared, (ranks[i] - rows) / 2, &values[i]));
    *median = ((double)values[0] + values[1]) / 2;
    return LP_OK;
}

typedef struct offers {
    double best, second;
    const message *winner; /* NULL for the point itself. */
} offers;

static inline void consider(offers *o, const message *m) {
    const double offer = m->availability - m->squared;
    if (offer > o->second)
        *o = offer > o->best ? (offers){.best = offer, .second = o->best, .winner = m}
                             : (offers){.best = o->best, .second = offer, .winner = o->winner};
}

static offers rank_offers(const point *p) {
    offers o = {.best = p->availability + p->preference, .second = -INFINITY, .winner = NULL};
    for (const message *m = p->awake.data, *end = end_of(p); m != end; m++)
        consider(&o, m);
    return o;
}

static lp_status wake(const network *n, part *share, size_t row, float reach) {
    point *p = &n->points[row];
    const float *distances = lp_float_row(&n->squared, row);
    const size_t count = n->kernels->at_most(distances, n->squared.columns, reach, share->found);
    LP_TRY(lp_buffer_reserve(&share->ctx, &share->arena, &p->awake,
                             count * sizeof(message) - p->awake.size));
    message *next = (message *)p->awake.data + p->awake.size / sizeof(message);
    for (const int32_t *column = share->found; column < share->found + count; column++)
        if (distances[*column] > p->reach && (size_t)*column != row)
            *next++ = (message){.responsibility = -n->weight * distances[*column] - p->best,
                                .availability = n->points[*column].offered,
                                .squared = distances[*column],
                                .column = *column};
    p->awake.size = (size_t)((char *)next - (char *)p->awake.data);
    p->reach = reach;
    return LP_OK;
}

/* That of the nearest row that is not a copy. */
static float first_reach(const network *n, size_t row) {
    const float *distances = lp_float_row(&n->squared, row);
    float nearest = FLT_MAX / 8;
#pragma omp simd reduction(min : nearest)
    for (size_t other = 0; other < n->squared.rows; other++) {
        const float squared = distances[other] > 0 ? distances[other] : FLT_MAX;
        nearest = squared < nearest ? squared : nearest;
    }
    return nearest;
}

/* Without a branch, which no processor could predict. */
static inline double positive(double value) {
    return (value + fabs(value)) / 2;
}

static bool is_decided(const network *n, const point *p, const message *m) {
    const double trace = 4 * DBL_EPSILON * (m->squared + fabs(p->preference));
    return fabs(m->availability - n->points[m->column].offered) <= trace &&
           fabs(m->responsibility + n->weight * m->squared + p->best) <= trace &&
           m->responsibility <= 0;
}

/* The first iterations wake far more pairs than later ones need. Damping wears their messages down
 * to those of sleeping pairs, and then they can sleep again. */
static void put_to_sleep(const network *n, point *p) {
    message *const first = p->awake.data, *const end = end_of(p);
    float reach = fminf(p->reach, 1.1F * p->needed + FLT_MIN);
    for (const message *m = first; m != end; m++)
        reach = m->squared > reach && !is_decided(n, p, m) ? m->squared : reach;
    size_t count = 0;
    for (const message *m = first; m != end; m++) {
        first[count] = *m;
        count += first[count].squared <= reach;
    }
    p->awake.size = count * sizeof *first;
    p->reach = reach;
    p->needed = 0;
}

/* Brings a row's availabilities up to date with the support, then sends its responsibilities. */
static lp_status update_row(const network *n, part *share, size_t row) {
    const double keep = n->damping, take = 1 - keep, *support = n->support;
    point *p = &n->points[row];
    offers o = {.best = p->availability + p->preference, .second = -INFINITY, .winner = NULL};
    for (message *m = p->awake.data, *end = end_of(p); m != end; m++) {
        __builtin_prefetch((const char *)m + 2048);
        m->availability = keep * m->availability -
                          take * positive(positive(m->responsibility) - support[m->column]);
        consider(&o, m);
    }
    /* Nearer pairs may raise the second best offer, so the reach grows by steps. */
    while (-o.second > p->reach) {
        const float needed = 1.1F * (float)-o.second + FLT_MIN;
        LP_TRY(
            wake(n, share, row, p->reach < 0 ? first_reach(n, row) : fminf(4 * p->reach, needed)));
        o = rank_offers(p);
    }
    p->needed = fmaxf(p->needed, (float)-o.second);
    if (n->drowsy) {
        put_to_sleep(n, p);
        o = rank_offers(p);
    }
    for (message *m = p->awake.data, *end = end_of(p); m != end; m++) {
        const double rival = m == o.winner ? o.second : o.best;
        m->responsibility = keep * m->responsibility - take * (m->squared + rival);
        share->support[m->column] += positive(m->responsibility);
    }
    p->responsibility =
        keep * p->responsibility + take * (p->preference - (o.winner ? o.best : o.second));
    p->best = keep * p->best + take * o.best;
    return LP_OK;
}

static lp_status send_messages(lp_context *ctx, network *n) {
    const size_t rows = n->squared.rows;
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (rows > 200)
    for (size_t i = 0; i < PARTS; i++) {
        part *share = &n->parts[i];
        memset(share->support, 0, rows * sizeof *share->support);
        for (size_t row = i * rows / PARTS; row < (i + 1) * rows / PARTS && !share->status; row++)
            share->status = update_row(n, share, row);
    }
    for (size_t i = 0; i < PARTS; i++)
        LP_TRY(lp_context_adopt(ctx, &n->parts[i].ctx, n->parts[i].status));
    n->weight = n->damping * n->weight + 1 - n->damping;
    return LP_OK;
}

/* Counts the exemplars, and says whether they are those of the last iteration. */
static bool gather_support(network *n, size_t *exemplars) {
    const double keep = n->damping, take = 1 - keep;
    bool steady = true;
    *exemplars = 0;
    for (size_t row = 0; row < n->squared.rows; row++) {
        point *p = &n->points[row];
        double others = 0;
        for (size_t i = 0; i < PARTS; i++)
            others += n->parts[i].support[row];
        n->support[row] = others + p->responsibility;
        p->availability = keep * p->availability + take * others;
        p->offered = keep * p->offered - take * positive(-n->support[row]);
        const bool exemplar = p->availability + p->responsibility > 0;
        steady &= exemplar == p->exemplar;
        *exemplars += p->exemplar = exemplar;
    }
    return steady;
}

static lp_status set_up(lp_context *ctx, lp_arena *arena, double preference, network *n) {
    const size_t rows = n->squared.rows;
    LP_NEW(ctx, arena, n->support, rows);
    LP_NEW(ctx, arena, n->points, rows);
    for (part *share = n->parts; share < n->parts + PARTS; share++) {
        LP_NEW(ctx, arena, share->support, rows);
        LP_NEW(ctx, arena, share->found, n->squared.columns);
    }
    lp_random random = lp_random_seeded(ctx->seed);
    for (size_t row = 0; row < rows; row++) {
        /* A trace of noise decides between rows that would serve equally well. */
        const double noise = 1e-14 * lp_random_unit(&random) * fabs(preference);
        n->points[row] = (point){.reach = -1, .preference = preference + noise};
    }
    return LP_OK;
}

static void assign(const lp_matrix *squared, const int32_t *exemplars, size_t count,
                   int32_t *assignments) {
    for (size_t row = 0; row < squared->rows; row++) {
        const float *distances = lp_float_row(squared, row);
        size_t best = 0;
        for (size_t c = 1; c < count; c++)
            best = distances[exemplars[c]] < distances[exemplars[best]] ? c : best;
        assignments[row] = (int32_t)best;
    }
}

/* The member with the least sum of squared distances to the others. */
static int32_t medoid(const lp_matrix *squared, const int32_t *members, size_t count) {
    int32_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t j = 0; j < count; j++)
            sum += lp_float_row(squared, (size_t)members[i])[members[j]];
        best = sum < least ? members[i] : best;
        least = fmin(sum, least);
    }
    return best;
}

/* Each exemplar gives way to its cluster's medoid. Without any, all rows are one cluster. */
static lp_status assign_exemplars(lp_context *ctx, lp_cluster_job *job, const network *n) {
    const size_t rows = job->x->rows;
    int32_t *assignments = job->partition->assignments, *exemplars;
    LP_SCRATCH(scratch);
    bool *chosen;
    LP_NEW(ctx, &scratch, exemplars, rows);
    LP_NEW(ctx, &scratch, chosen, rows);
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        if (n->points[row].exemplar)
            exemplars[count++] = (int32_t)row;
    assign(&n->squared, exemplars, count, assignments);
    lp_groups groups;
    LP_TRY(lp_groups_build(ctx, &scratch, assignments, rows, lp_max(count, 1), &groups));
    for (size_t c = 0; c < groups.count; c++)
        if (lp_group_size(&groups, c))
            chosen[medoid(&n->squared, lp_group_members(&groups, c), lp_group_size(&groups, c))] =
                true;
    count = 0;
    for (size_t row = 0; row < rows; row++)
        if (chosen[row])
            exemplars[count++] = (int32_t)row;
    assign(&n->squared, exemplars, count, assignments);
    return lp_job_set_centres(ctx, job, &(lp_rows){*job->x, exemplars, count});
}

static lp_status fit(lp_context *ctx, lp_cluster_job *job) {
    const lp_rows rows = lp_all_rows(job->x);
    const lp_cluster_options *options = &job->options;
    lp_partition *p = job->partition;
    LP_TRY(lp_check_pairs_fit(ctx, rows.count, sizeof(message) + sizeof(float),
                              "affinity propagation", "kmeans or meanshift"));
    LP_SCRATCH(scratch);
    LP_AUTO(network_clear) network n = {.kernels = lp_kernels_pick(), .damping = options->damping};
    LP_TRY(lp_pairs_matrix(ctx, &scratch, &rows, false, &n.squared));
    double cost = -options->preference;
    if (isinf(cost))
        LP_TRY(find_median(ctx, &n.squared, &cost));
    p->preference = 0 - fmin(cost * options->preference_scale, 1e37);
    LP_TRY(set_up(ctx, &scratch, p->preference, &n));
    size_t distinct = 2;
    LP_TRY(lp_count_distinct(ctx, job->x, &distinct));
    p->converged = distinct == 1;
    for (size_t steady = 0, exemplars; !p->converged && p->iterations < options->max_iter;) {
        LP_TRY(lp_progress(ctx, "clustering", (double)p->iterations / (double)options->max_iter));
        n.drowsy = p->iterations % NAP_ITERATIONS == NAP_ITERATIONS - 1;
        LP_TRY(send_messages(ctx, &n));
        steady = gather_support(&n, &exemplars) ? steady + 1 : 1;
        p->converged =
            ++p->iterations > STEADY_ITERATIONS && steady >= STEADY_ITERATIONS && exemplars;
    }
    return assign_exemplars(ctx, job, &n);
}

const lp_clusterer lp_cluster_affinity = {
    .choice = {"affinity", "affinity propagation: rows elect exemplars among themselves"},
    .fit = fit,
    .rule = LP_NEAREST_CENTRE,
    .max_iter = 200,
    .options = {"preference", "preference-scale", "damping", "max-iter"}};
