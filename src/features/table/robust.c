#include "features/table/robust.h"

#include <float.h>
#include <gsl/gsl_sort_float.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <omp.h>

enum { SAMPLE = 2000, LEAST_SAMPLE = 400, MOST_SORTED = 1 << 19, RAMPS = 16, CUTS = RAMPS - 1 };

/* The longest stretch, in median ones. */
static const float longest_stretch = 20;
/* A deviation counts as at least this share of the range, or the few rows in which a sparse column
 * is set would lie far from all others. */
static const float least_deviation = 0.0625F;

/* A column's map: its base plus, for each ramp, the slope times how far up the ramp the value is.
 * Models hold these floats in this order. Ramps that are not needed come last, and are all zero. */
typedef struct curve {
    float starts[RAMPS], lengths[RAMPS], slopes[RAMPS];
    float base;
} curve;

enum { CURVE_FLOATS = sizeof(curve) / sizeof(float) };

static float climb(const curve *c, size_t ramp, float value) {
    const float gone = value - c->starts[ramp], above = gone > 0 ? gone : 0;
    return c->slopes[ramp] * (above < c->lengths[ramp] ? above : c->lengths[ramp]);
}

static float follow(const curve *c, float value) {
    if (c->lengths[1] == 0)
        return c->base + climb(c, 0, value);
    float sum = c->base;
#pragma omp simd reduction(+ : sum)
    for (size_t ramp = 0; ramp < RAMPS; ramp++)
        sum += climb(c, ramp, value);
    return sum;
}

typedef struct cuts {
    float values[CUTS];
    size_t count;
} cuts;

static size_t run_end(const float *sorted, size_t count, size_t first) {
    size_t end = first + 1;
    while (end < count && sorted[end] == sorted[first])
        end++;
    return end;
}

/* A heap of equal values counts for one step at most, so that the others of a sparse column get
 * cuts too. */
static cuts find_cuts(const float *sorted, size_t count) {
    size_t most = lp_ceil_div(count, CUTS), total = 0, passed = 0, steps = 0;
    for (size_t first = 0, end; first < count; first = end)
        total += lp_min((end = run_end(sorted, count, first)) - first, most);
    cuts found = {0};
    for (size_t first = 0, end; first < count; first = end) {
        end = run_end(sorted, count, first);
        passed += lp_min(end - first, most);
        const size_t reached = (2 * CUTS * passed + total) / (2 * total);
        if (reached == steps)
            continue;
        steps = reached;
        found.values[found.count++] = sorted[first];
    }
    return found;
}

static void standardise(const float *sorted, size_t count, curve *c) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = follow(c, sorted[i]);
        sum += value;
        squares += value * value;
    }
    const double mean = sum / (double)count, variance = squares / (double)count - mean * mean;
    const float range = follow(c, sorted[count - 1]) - follow(c, sorted[0]);
    const float deviation = fmaxf((float)sqrt(fmax(variance, 0)), least_deviation * range);
    c->base = (float)-mean / deviation;
    for (size_t ramp = 0; ramp < RAMPS; ramp++)
        c->slopes[ramp] /= deviation;
}

static curve bend(const cuts *at) {
    curve c = {0};
    float stretches[CUTS];
    for (size_t k = 1; k < at->count; k++) {
        c.starts[k] = at->values[k - 1];
        c.lengths[k] = stretches[k - 1] = at->values[k] - at->values[k - 1];
    }
    const float median = gsl_stats_float_select(stretches, 1, at->count - 1, (at->count - 2) / 2);
    const float longest = fmaxf(longest_stretch * median, FLT_MIN / FLT_EPSILON);
    c.starts[0] = at->values[0] - longest;
    c.starts[at->count] = at->values[at->count - 1];
    c.lengths[0] = c.lengths[at->count] = longest;
    for (size_t k = 0; k <= at->count; k++)
        c.slopes[k] = 1 / fmaxf(longest, c.lengths[k]);
    return c;
}

static curve zero_to_one(float low, float high) {
    return isnormal(high - low)
               ? (curve){.starts = {low}, .lengths = {high - low}, .slopes = {1 / (high - low)}}
               : (curve){0};
}

static curve learn_column(const lp_rows *sample, size_t column, float *values) {
    float low, high;
    for (size_t i = 0; i < sample->count; i++)
        values[i] = lp_value(&sample->matrix, lp_rows_at(sample, i), column);
    gsl_stats_float_minmax(&low, &high, values, 1, sample->count);
    bool between = false;
    for (size_t i = 0; i < sample->count; i++)
        between |= values[i] > low && values[i] < high;
    if (between) {
        gsl_sort_float(values, 1, sample->count);
        const cuts at = find_cuts(values, sample->count);
        if (at.count > 1) {
            curve c = bend(&at);
            standardise(values, sample->count, &c);
            return c;
        }
    }
    /* What is too rare for the sample may still tell a rare class. */
    for (size_t row = 0; row < sample->matrix.rows && low == high; row++) {
        low = fminf(low, lp_value(&sample->matrix, row, column));
        high = fmaxf(high, lp_value(&sample->matrix, row, column));
    }
    return zero_to_one(low, high);
}

lp_status lp_robust_learn(lp_context *ctx, const lp_matrix *x, lp_store *store) {
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_rows sample;
    lp_matrix curves;
    float *values;
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows,
                          lp_max(LEAST_SAMPLE, lp_min(SAMPLE, MOST_SORTED / x->columns)), &sample));
    LP_NEW_GRID(ctx, &scratch, values, (size_t)ctx->threads, SAMPLE);
    LP_TRY(lp_store_add(ctx, store, "robust.curves", LP_FLOAT, x->columns, CURVE_FLOATS, &curves));
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic)
    for (size_t j = 0; j < x->columns; j++)
        ((curve *)curves.values)[j] =
            learn_column(&sample, j, values + (size_t)omp_get_thread_num() * SAMPLE);
    return LP_OK;
}

lp_status lp_robust_apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                          const lp_rows *rows, lp_matrix *out) {
    const size_t columns = rows->matrix.columns;
    lp_matrix stored;
    LP_TRY(lp_store_get(ctx, store, "robust.curves", LP_FLOAT, columns, CURVE_FLOATS, &stored));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count, columns, out));
    const curve *curves = stored.values;
#pragma omp parallel for num_threads(ctx->threads) if (rows->count * columns > 4096)
    for (size_t i = 0; i < rows->count; i++)
        for (size_t j = 0; j < columns; j++)
            lp_float_row(out, i)[j] =
                follow(&curves[j], lp_value(&rows->matrix, lp_rows_at(rows, i), j));
    return LP_OK;
}

bool lp_suits_tables(const lp_data *pool, const lp_options *options) {
    LP_UNUSED(options);
    return !lp_data_is_images(pool) && pool->values.columns;
}

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    LP_UNUSED(options);
    return lp_robust_learn(ctx, &pool->x, store);
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    const lp_rows rows = lp_all_rows(&input->x);
    return lp_robust_apply(ctx, arena, store, &rows, out);
}

const lp_feature_method lp_features_robust = {
    .choice = {"robust", "standard, with outliers and long tails drawn in"},
    .suits = lp_suits_tables,
    .keeps_columns = true,
    .learn = learn,
    .apply = apply};
