#include "dataset/framing.h"

static void find_range(const lp_data *pool, const lp_rows *sample, lp_framing *framing) {
    float low = 0, high = 0;
    for (size_t i = 0; i < sample->count; i++)
        for (size_t j = 0; j < pool->values.columns; j++) {
            const float value = lp_value(&pool->values, lp_rows_at(sample, i), j);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
    const bool full = lp_data_is_pictures(pool) ||
                      (low == 0 && high >= (LP_WHITE + 1) / 2.0F && high <= LP_WHITE);
    framing->low = low;
    framing->high = full || high == low ? low + LP_WHITE : high;
}

lp_status lp_framing_learn(lp_context *ctx, const lp_data *pool, lp_framing *framing) {
    LP_SCRATCH(scratch);
    lp_rows rows = lp_all_rows(&pool->values), sample;
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows, LP_FRAMING_SAMPLE, &sample));
    *framing = (lp_framing){.ground = -1};
    find_range(pool, &sample, framing);
    lp_image image = {.shape = pool->shape};
    LP_NEW(ctx, &scratch, image.pixels, pool->values.columns);
    lp_subject subjects[LP_FRAMING_SAMPLE];
    size_t count = 0;
    for (size_t i = 0; i < sample.count; i++) {
        lp_framing_levels(framing, pool, lp_rows_at(&sample, i), image.pixels);
        LP_TRY(lp_find_subject(ctx, &image, &subjects[count]));
        count += subjects[count].contrast != 0;
    }
    /* Pictures that were only scaled to join the pool must be only scaled to be predicted. */
    if (count)
        lp_framing_summarise(subjects, count, pool->shape, !pool->resized, framing);
    return LP_OK;
}

void lp_framing_levels(const lp_framing *framing, const lp_data *data, size_t row,
                       uint8_t *levels) {
    const float gain = LP_WHITE / (framing->high - framing->low);
    for (size_t j = 0; j < data->values.columns; j++)
        levels[j] = lp_to_level((lp_value(&data->values, row, j) - framing->low) * gain);
}

static bool within(float value, float low, float high) {
    return value >= low && value <= high;
}

bool lp_framing_is_valid(const lp_framing *f) {
    const float largest = 2 * (float)LP_LARGEST_VALUE;
    return within(f->low, -largest, 0) && within(f->high, 0, largest) && f->low < f->high &&
           within(f->ground, -1, LP_WHITE) && within(f->contrast, -LP_WHITE, LP_WHITE) &&
           within(f->extent, 0, 1) && (f->extent == 0 || f->extent >= 1.0F / LP_MOST_COLUMNS) &&
           within(f->y, 0, 1) && within(f->x, 0, 1) && within(f->stroke, 0, 4 * LP_MOST_COLUMNS);
}
