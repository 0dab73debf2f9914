/* Multinomial logistic regression on a row's features and on its nearness to some landmarks, which
 * lets the borders between classes bend. Each landmark is the mean of several distinct rows, so a
 * model holds no row. */
#include "classify/logistic.h"

#include "kmeans/centres.h"
#include "kmeans/means.h"
#include "neighbours/distance.h"
#include "neighbours/duplicates.h"

#include <math.h>
#include <string.h>

enum { MOST_ANSWERS = 100000, SLAB = 4096 };
enum {
    MOST_LANDMARKS = 447,
    LANDMARKS_PER_CLASS = 64,
    ROWS_PER_LANDMARK = 8,
    FEWEST_MEMBERS = 4,
    PLACED_FROM = 12000
};

static const double inverse_penalty = 1000;

typedef struct nearness {
    float sharpness, own_factor;
    lp_matrix out;
} nearness;

static void record(void *user, lp_scanner *scanner, size_t first) {
    const nearness *n = user;
    const size_t landmarks = scanner->targets->rows.count;
    for (size_t i = 0; i < scanner->queries.count; i++) {
        float *squared = scanner->squared + i * scanner->stride,
              *out = lp_float_row(&n->out, first + i);
        lp_gaussian(scanner->kernels, n->sharpness, squared, scanner->targets->padded);
        memcpy(out, squared, landmarks * sizeof *out);
        if (n->out.columns > landmarks)
            lp_row_load(scanner->kernels, &scanner->queries.matrix,
                        lp_rows_at(&scanner->queries, i), NULL, out + landmarks);
        for (size_t j = landmarks; j < n->out.columns; j++)
            out[j] *= n->own_factor;
    }
}

static lp_status describe(lp_context *ctx, lp_arena *arena, const lp_store *store,
                          const lp_rows *rows, lp_matrix *out) {
    lp_matrix landmarks;
    const float *sharpness, *own_factor = NULL;
    LP_TRY(
        lp_store_get(ctx, store, "landmarks", LP_FLOAT, LP_ANY, rows->matrix.columns, &landmarks));
    LP_TRY(lp_store_get_floats(ctx, store, "landmarks.sharpness", 1, &sharpness));
    /* Models of format 1 see the nearness alone. */
    if (lp_store_find(store, "landmarks.own"))
        LP_TRY(lp_store_get_floats(ctx, store, "landmarks.own", 1, &own_factor));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count,
                         landmarks.rows + (own_factor ? landmarks.columns : 0), out));
    const lp_rows targets = lp_all_rows(&landmarks);
    return lp_scan(ctx, rows, &targets, record,
                   &(nearness){*sharpness, own_factor ? *own_factor : 0, *out});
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

/* Groups the rows by their nearest centre, without the groups that are too small to hide a row. */
static lp_status group_rows(lp_context *ctx, lp_arena *arena, const lp_matrix *x, size_t most,
                            lp_groups *groups) {
    const lp_rows rows = lp_all_rows(x);
    const size_t count = lp_min(lp_ceil_div(x->rows, ROWS_PER_LANDMARK), most);
    lp_matrix centres;
    int32_t *group_of, *numbers, kept = 0;
    LP_NEW(ctx, arena, group_of, x->rows);
    LP_NEW(ctx, arena, numbers, count);
    LP_TRY(lp_rough_centres(ctx, arena, &rows, count, &centres));
    const lp_rows targets = lp_all_rows(&centres);
    LP_TRY(lp_nearest(ctx, &rows, &targets, group_of));
    for (size_t row = 0; row < x->rows; row++)
        numbers[group_of[row]]++;
    for (size_t c = 0; c < count; c++)
        numbers[c] = numbers[c] >= FEWEST_MEMBERS || count == 1 ? kept++ : -1;
    for (size_t row = 0; row < x->rows; row++)
        group_of[row] = numbers[group_of[row]];
    return lp_groups_build(ctx, arena, group_of, x->rows, (size_t)kept, groups);
}

static lp_status place_landmarks(lp_context *ctx, const lp_rows *rows, size_t most,
                                 lp_store *store) {
    LP_SCRATCH(scratch);
    lp_rows sample, distinct;
    lp_matrix x, landmarks;
    lp_groups groups;
    lp_moments moments;
    double *means;
    LP_TRY(lp_rows_sample(ctx, &scratch, rows, PLACED_FROM, &sample));
    LP_TRY(lp_rows_copy(ctx, &scratch, &sample, &x));
    LP_TRY(lp_find_duplicates(ctx, &scratch, &x, &(int32_t *){0}, &distinct));
    if (distinct.count < x.rows)
        LP_TRY(lp_rows_copy(ctx, &scratch, &distinct, &x));
    LP_TRY(group_rows(ctx, &scratch, &x, most, &groups));
    LP_TRY(lp_group_means(ctx, &scratch, &x, &groups, &means));
    LP_TRY(lp_narrow(ctx, &scratch, means, groups.count, x.columns, &landmarks));
    LP_TRY(lp_rows_moments(ctx, &scratch, &sample, &moments));
    const float sharpness = 1 / fmaxf(lp_total_variance(&moments, x.columns), 1e-30F);
    LP_TRY(lp_store_put(ctx, store, "landmarks", &landmarks));
    LP_TRY(lp_store_put_floats(ctx, store, "landmarks.own", &(float){sqrtf(sharpness)}, 1));
    return lp_store_put_floats(ctx, store, "landmarks.sharpness", &sharpness, 1);
}

static lp_status train(lp_context *ctx, const lp_training *training, lp_store *store) {
    const size_t count = training->rows.count, answered = count - training->guessed;
    LP_SCRATCH(scratch);
    int32_t *index, *classes;
    LP_NEW(ctx, &scratch, index, count);
    LP_NEW(ctx, &scratch, classes, count);
    lp_rows rows = {training->rows.matrix, index, 0};
    LP_TRY(take(ctx, training, 0, answered, MOST_ANSWERS, index, classes, &rows.count));
    LP_TRY(take(ctx, training, answered, count, lp_guessed_share(training->class_count), index,
                classes, &rows.count));
    lp_matrix features;
    LP_TRY(place_landmarks(
        ctx, &rows, lp_min(LANDMARKS_PER_CLASS * training->class_count, MOST_LANDMARKS), store));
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
    {"landmarks", "multinomial logistic on the features and their nearness to KMeans centres"},
    train,
    predict};
