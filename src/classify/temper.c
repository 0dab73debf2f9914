#include "classify/temper.h"

#include <math.h>
#include <string.h>

enum { POWER, EVEN_SHARE, SETTINGS };

/* Half of the errors are taken to be where the classifier cannot see them, as when a whole cluster
 * has the wrong label. */
static const double unseen = 0.5;

static void flatten(float *line, size_t classes, const float *settings) {
    float total = 0;
    for (size_t c = 0; c < classes; c++)
        total += line[c] = powf(line[c], settings[POWER]);
    for (size_t c = 0; c < classes; c++)
        line[c] =
            (1 - settings[EVEN_SHARE]) * line[c] / total + settings[EVEN_SHARE] / (float)classes;
}

lp_status lp_temper_learn(lp_context *ctx, const lp_matrix *probabilities, size_t classes,
                          double error, lp_store *store) {
    const double guessing = 1 - 1 / (double)classes;
    error = fmin(error, 0.95 * guessing);
    LP_SCRATCH(scratch);
    float *line, low = 0.02F, high = 1,
                 settings[SETTINGS] = {1, (float)(unseen * error / guessing)};
    LP_NEW(ctx, &scratch, line, classes);
    for (int round = 0; round < 8; round++) {
        settings[POWER] = sqrtf(low * high);
        double confidence = 0;
        for (size_t row = 0; row < probabilities->rows; row++) {
            memcpy(line, lp_row(probabilities, row), classes * sizeof *line);
            flatten(line, classes, settings);
            confidence += line[lp_largest(line, classes)] / (double)probabilities->rows;
        }
        if (confidence > 1 - error)
            high = settings[POWER];
        else
            low = settings[POWER];
    }
    return lp_store_put_floats(ctx, store, "tempering", settings, SETTINGS);
}

void lp_temper(const lp_context *ctx, const lp_store *store, lp_matrix *probabilities) {
    const lp_matrix *settings = lp_store_find(store, "tempering");
    if (!settings || settings->type != LP_FLOAT || settings->rows * settings->columns != SETTINGS)
        return;
#pragma omp parallel for num_threads(ctx->threads) if (probabilities->rows > 4096)
    for (size_t row = 0; row < probabilities->rows; row++)
        flatten(lp_float_row(probabilities, row), probabilities->columns, settings->values);
}
