/* Multinomial logistic regression on a row's nearness to some landmarks, which lets the borders
 * between classes bend. */
#include "classify/logistic.h"

#include "kmeans/centres.h"
#include "neighbours/distance.h"

#include <math.h>
#include <string.h>

enum { MOST_ANSWERS = 100000, SLAB = 4096 };

static const size_t landmark_count = 511;
static const size_t most_guessed = 10000;
static const double inverse_penalty = 1000;

typedef struct nearness {
    float sharpness;
    lp_matrix out;
} nearness;

static void record(void *user, lp_scanner *scanner, size_t first) {
    const nearness *n = user;
    for (size_t i = 0; i < scanner->queries.count; i++) {
        float *line = lp_scanner_distances(scanner, i);
        for (size_t j = 0; j < scanner->targets->padded; j++)
            line[j] = line[j] > 0 ? -n->sharpness * line[j] : 0;
        scanner->kernels->exponentiate(line, scanner->targets->padded);
        memcpy(lp_row(&n->out, first + i), line, lp_row_size(&n->out));
    }
}

static lp_status describe(lp_context *ctx, lp_arena *arena, const lp_store *store,
                          const lp_rows *rows, lp_matrix *out) {
    lp_matrix landmarks;
    const float *sharpness;
    LP_TRY(
        lp_store_get(ctx, store, "landmarks", LP_FLOAT, LP_ANY, rows->matrix.columns, &landmarks));
    LP_TRY(lp_store_get_floats(ctx, store, "landmarks.sharpness", 1, &sharpness));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count, landmarks.rows, out));
    const lp_rows targets = lp_all_rows(&landmarks);
    return lp_scan(ctx, rows, &targets, record, &(nearness){*sharpness, *out});
}

/* Appends at most `limit` of the training rows from `first` up to `end`. */
static lp_status take(lp_context *ctx, const lp_training *training, size_t first, size_t end,
                      size_t limit, int32_t *rows, int32_t *classes, size_t *count) {
    LP_SCRATCH(scratch);
    lp_rows chosen;
    LP_TRY(lp_rows_sample(ctx, &scratch, &(lp_rows){.count = end - first}, limit, &chosen));
    for (size_t i = 0; i < chosen.count; i++, ++*count) {
        rows[*count] = (int32_t)lp_rows_at(&training->rows, first + lp_rows_at(&chosen, i));
        classes[*count] = training->classes[first + lp_rows_at(&chosen, i)];
    }
    return LP_OK;
}

static lp_status place_landmarks(lp_context *ctx, const lp_rows *rows, lp_store *store) {
    LP_SCRATCH(scratch);
    lp_matrix landmarks;
    lp_moments moments;
    LP_TRY(lp_rough_centres(ctx, &scratch, rows, lp_min(rows->count, landmark_count), &landmarks));
    LP_TRY(lp_rows_moments(ctx, &scratch, rows, &moments));
    double variance = 0;
    for (size_t j = 0; j < rows->matrix.columns; j++)
        variance += moments.variance[j];
    LP_TRY(lp_store_put(ctx, store, "landmarks", &landmarks));
    return lp_store_put_floats(ctx, store, "landmarks.sharpness",
                               &(float){(float)(1 / fmax(variance, 1e-30))}, 1);
}

static lp_status train(lp_context *ctx, const lp_training *training, lp_store *store) {
    const size_t count = training->rows.count, answered = count - training->guessed;
    LP_SCRATCH(scratch);
    int32_t *index, *classes;
    LP_NEW(ctx, &scratch, index, count);
    LP_NEW(ctx, &scratch, classes, count);
    lp_rows rows = {training->rows.matrix, index, 0};
    LP_TRY(take(ctx, training, 0, answered, MOST_ANSWERS, index, classes, &rows.count));
    LP_TRY(take(ctx, training, answered, count, most_guessed, index, classes, &rows.count));
    lp_matrix features;
    LP_TRY(place_landmarks(ctx, &rows, store));
    LP_TRY(describe(ctx, &scratch, store, &rows, &features));
    lp_logistic_options options = lp_logistic_defaults(LP_SOFTMAX);
    options.c = inverse_penalty;
    return lp_logistic_train(
        ctx, &(lp_training){lp_all_rows(&features), classes, training->class_count, 1}, &options,
        store);
}

static lp_status predict(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                         lp_matrix *probabilities) {
    for (size_t first = 0; first < x->rows; first += SLAB) {
        LP_SCRATCH(scratch);
        const lp_matrix part = lp_matrix_slice(x, first, lp_min(SLAB, x->rows - first));
        const lp_rows rows = lp_all_rows(&part);
        lp_matrix features, out = lp_matrix_slice(probabilities, first, part.rows);
        LP_TRY(describe(ctx, &scratch, store, &rows, &features));
        LP_TRY(lp_linear_predict(ctx, store, LP_SOFTMAX, &features, &out));
    }
    return LP_OK;
}

const lp_classifier lp_classifier_landmarks = {
    {"landmarks", "multinomial logistic on nearness to KMeans centres"}, train, predict};
