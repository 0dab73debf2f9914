/* The view of a pretrained encoder: the leading principal components of its vectors, at length 1.
 */
#include "features/pretrained.h"

#include "base/files/names.h"
#include "base/files/paths.h"
#include "encoder/embed.h"
#include "encoder/find.h"
#include "features/method.h"

#include <string.h>

static const lp_sphere sphere = {.name = "vectors", .columns = 128, .length = 1};

/* What a store keeps, beside the sphere. */
enum { NAME, SUM, FIRST_COLUMN };
enum { SIDE, LOW, HIGH, RESIZED, SETTINGS };

static bool names_one(const lp_data *data) {
    return strcmp(lp_encoder_wanted(data), "auto") != 0 &&
           strcmp(lp_encoder_wanted(data), "none") != 0;
}

/* Text and photographs are worth the wait; digits, letters and drawings are not. */
static bool gains(const lp_data *pool) {
    if (pool->embeddings || !lp_data_has_medium(pool))
        return false;
    lp_context unheard = {.threads = 1};
    bool photographs = true;
    return !lp_data_is_images(pool) ||
           (lp_features_photo.suits(pool, NULL) &&
            (lp_features_photo.confirm(&unheard, pool, &photographs) != LP_OK || photographs));
}

/* The one that `auto` stands for, if any. */
static const lp_published *usual_encoder(const lp_data *pool) {
    return strcmp(lp_encoder_wanted(pool), "auto") == 0 ? &lp_published_encoders[lp_medium_of(pool)]
                                                        : NULL;
}

static bool is_taken(const lp_data *pool) {
    const lp_published *usual = usual_encoder(pool);
    return usual ? lp_is_fetched(usual) && gains(pool) : names_one(pool) && !pool->embeddings;
}

static bool leads(const lp_data *pool, const lp_options *options) {
    LP_UNUSED(options);
    return is_taken(pool) && (lp_data_is_images(pool) || lp_text_leads(pool));
}

static bool follows(const lp_data *pool, const lp_options *options) {
    return is_taken(pool) && !leads(pool, options);
}

const lp_published *lp_encoder_to_offer(const lp_data *pool) {
    const lp_published *usual = usual_encoder(pool);
    return usual && !lp_is_fetched(usual) && gains(pool) ? usual : NULL;
}

void lp_advise_encoder(const lp_context *ctx, const lp_data *pool, bool sought) {
    const lp_published *offer = sought && ctx->note ? lp_encoder_to_offer(pool) : NULL;
    if (offer)
        lp_note(
            ctx,
            "a pretrained encoder is usually far more accurate on such data; labelprop fetch %s "
            "gets it (%d MB, once), and `encoder=none` ends this note",
            offer->nickname, offer->megabytes);
    if (!sought && names_one(pool))
        lp_note(ctx, "these `features` do not use the `encoder`");
}

lp_status lp_encoder_in_use(lp_context *ctx, const lp_data *pool, uint64_t *sum) {
    LP_SCRATCH(scratch);
    LP_ENCODER(encoder);
    if (is_taken(pool))
        LP_TRY(lp_encoder_for(ctx, &scratch, pool, &encoder, &(lp_subjects){0}));
    *sum = encoder.sum;
    return LP_OK;
}

const char *lp_encoder_of_store(const lp_store *store) {
    for (size_t i = 0; i < lp_store_count(store); i++)
        if (strcmp(lp_base_name(lp_store_entry(store, i)->name), "encoder") == 0)
            return lp_store_entry(store, i)->matrix.values;
    return NULL;
}

static lp_status save_reading(lp_context *ctx, const lp_encoder *encoder,
                              const lp_subjects *subjects, lp_store *store) {
    LP_SCRATCH(scratch);
    const lp_sum_text sum = lp_encoder_sum(encoder);
    const char **texts;
    LP_NEW(ctx, &scratch, texts, FIRST_COLUMN + subjects->text_count);
    texts[NAME] = encoder->name;
    texts[SUM] = sum.text;
    for (size_t k = 0; k < subjects->text_count; k++)
        texts[FIRST_COLUMN + k] = subjects->texts[k]->name;
    LP_TRY(lp_store_put_texts(ctx, store, "encoder", texts, FIRST_COLUMN + subjects->text_count));
    const float settings[SETTINGS] = {[SIDE] = (float)subjects->side,
                                      [LOW] = subjects->framing.low,
                                      [HIGH] = subjects->framing.high,
                                      [RESIZED] = subjects->data->resized ? 1 : 0};
    return lp_store_put_floats(ctx, store, "encoder.images", settings, SETTINGS);
}

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    LP_UNUSED(options);
    LP_SCRATCH(scratch);
    LP_ENCODER(encoder);
    lp_subjects subjects;
    lp_embedded embedded;
    LP_TRY(lp_encoder_for(ctx, &scratch, pool->data, &encoder, &subjects));
    LP_TRY(
        lp_embed(ctx, &scratch, &encoder, &subjects, &(lp_rows){.count = pool->x.rows}, &embedded));
    LP_TRY(lp_sphere_learn(ctx, &sphere, &embedded.vectors, store));
    return save_reading(ctx, &encoder, &subjects, store);
}

/* Looks where it was when the model was made, unless the data names a place. */
static lp_status reopen(lp_context *ctx, const lp_texts *texts, const lp_data *data,
                        lp_encoder *encoder) {
    const char *name = names_one(data) ? data->encoder : texts->at[NAME], *sum = texts->at[SUM];
    const lp_status status = lp_encoder_find(ctx, name, encoder);
    if (status == LP_IO_ERROR && !names_one(data) && !lp_published_called(name))
        return LP_FAIL(ctx, status, "%s; `encoder` names its new place", ctx->message);
    if (status == LP_OK && strcmp(lp_encoder_sum(encoder).text, sum) != 0)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "the model needs the encoder %s with the sum %s, but %s has %s",
                       texts->at[NAME], sum, name, lp_encoder_sum(encoder).text);
    return status;
}

/* By name, whatever these few cells were judged to be; in a table without names, by order. */
static lp_status find_texts(lp_context *ctx, lp_arena *arena, const lp_texts *wanted,
                            lp_subjects *subjects) {
    const lp_data *data = subjects->data;
    lp_texts have = {0};
    size_t *places;
    for (size_t k = 0; k < data->column_count; k++)
        LP_TRY(
            lp_texts_add(ctx, arena, &have, data->columns[k].cells ? data->columns[k].name : ""));
    LP_TRY(lp_match_names(ctx, arena, &have, wanted, true, &places));
    const bool as_many = subjects->text_count == wanted->count;
    for (size_t k = 0; k < wanted->count; k++)
        if (*wanted->at[k] && places[k] != LP_UNMATCHED)
            subjects->texts[k] = &data->columns[places[k]];
        else if (!as_many || (*wanted->at[k] && *subjects->texts[k]->name))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no text '%s', as the model has",
                           data->source, wanted->at[k]);
    subjects->text_count = wanted->count;
    return LP_OK;
}

static lp_status load_reading(lp_context *ctx, lp_arena *arena, const lp_store *store,
                              const lp_feature_input *input, lp_encoder *encoder,
                              lp_subjects *subjects) {
    const lp_data *data = input->data;
    lp_texts texts;
    const float *settings;
    LP_TRY(lp_store_get_texts(ctx, arena, store, "encoder", &texts));
    LP_TRY(lp_store_get_floats(ctx, store, "encoder.images", SETTINGS, &settings));
    const bool images = input->shape.height;
    if (texts.count < FIRST_COLUMN || images != (texts.count == FIRST_COLUMN) ||
        !(settings[SIDE] >= (float)images && settings[SIDE] <= LP_MOST_PATCHES))
        return lp_store_damaged(ctx, "encoder");
    LP_TRY(reopen(ctx, &texts, data, encoder));
    if (encoder->config.medium != (images ? LP_PICTURES : LP_SENTENCES) ||
        (images && input->shape.channels != 1 && input->shape.channels != 3))
        return lp_store_damaged(ctx, "encoder");
    if (!images) {
        const lp_texts columns = {.at = texts.at + FIRST_COLUMN,
                                  .count = texts.count - FIRST_COLUMN};
        LP_TRY(lp_subjects_of_texts(ctx, arena, data, subjects));
        return find_texts(ctx, arena, &columns, subjects);
    }
    *subjects = (lp_subjects){.data = data,
                              .medium = LP_PICTURES,
                              .shape = input->shape,
                              .side = (size_t)settings[SIDE],
                              .framing = {.low = settings[LOW], .high = settings[HIGH]}};
    if (settings[RESIZED] != 0 && !data->album.pictures)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: the model's encoder saw whole picture files, so it needs those and not "
                       "their small copies",
                       data->source);
    return LP_OK;
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    LP_SCRATCH(scratch);
    LP_ENCODER(encoder);
    lp_subjects subjects;
    lp_embedded embedded;
    int32_t *index;
    LP_TRY(load_reading(ctx, &scratch, store, input, &encoder, &subjects));
    LP_NEW(ctx, &scratch, index, input->x.rows);
    for (size_t i = 0; i < input->x.rows; i++)
        index[i] = (int32_t)(input->first + i);
    LP_TRY(lp_embed(ctx, &scratch, &encoder, &subjects,
                    &(lp_rows){.index = index, .count = input->x.rows}, &embedded));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, input->x.rows, sphere.columns, out));
    return lp_sphere_apply(ctx, &sphere, store, &embedded.vectors, out);
}

const lp_feature_method lp_features_encoder = {
    .choice = {"encoder", "a pretrained model's vectors, for photographs or text"},
    .suits = leads,
    .without_values = true,
    .averages = true,
    .learn = learn,
    .apply = apply};

/* The same, for a table whose other columns say more than its text and so come first. */
const lp_feature_method lp_features_side_encoder = {
    .choice = {.name = "side-encoder", .hidden = true},
    .suits = follows,
    .without_values = true,
    .averages = true,
    .learn = learn,
    .apply = apply};
