/* Feeds any bytes to each of our parsers, and uses what comes of them. libFuzzer drives these
 * through fuzz.c, and tests/unit/test_parsers.c does with cut and altered copies of the seeds. */
#pragma once

#include "answers/file.h"
#include "dataset/documents.h"
#include "encoder/encoder.h"
#include "encoder/tokens.h"
#include "features/text/terms.h"
#include "graph/graph.h"
#include "io/conform.h"
#include "io/documents.h"
#include "io/pictures/pictures.h"
#include "model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef lp_status fuzz_target(lp_context *ctx, const uint8_t *bytes, size_t size);

static inline void require(bool holds, const char *promise) {
    if (holds)
        return;
    fprintf(stderr, "broken: %s\n", promise);
    abort();
}

static inline void check_data(const lp_data *data) {
    for (; data; data = data->test)
        for (size_t row = 0; row < data->values.rows; row++) {
            const char *label = lp_data_label(data, row);
            require(!label || lp_is_utf8(label), "labels are UTF-8");
            for (size_t j = 0; j < data->values.columns; j++)
                require(isfinite(lp_data_value(data, row, j)) ||
                            (data->has_gaps && isnan(lp_data_value(data, row, j))),
                        "values are finite, or gaps");
        }
}

/* As values, with a form to follow if there is one, and as the labels of three rows. */
static inline lp_status try_reader(lp_context *ctx, lp_reader *read, const lp_form *like,
                                   const uint8_t *bytes, size_t size) {
    const lp_read_options options = {0};
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_data_release) lp_data *three = NULL;
    LP_AUTO(lp_input_close) lp_input values = lp_input_memory("values", bytes, size);
    LP_AUTO(lp_input_close) lp_input labels = lp_input_memory("labels", bytes, size);
    LP_TRY(lp_data_new(ctx, "data", &data));
    lp_status status = read(ctx, &values, &(lp_request){&options, like}, data);
    if (status == LP_OK)
        status = lp_pictures_decode(ctx, &(lp_request){.options = &options, .like = like}, data);
    if (status == LP_OK && data->test)
        status = lp_pictures_decode(ctx, &(lp_request){.options = &options}, data->test);
    if (status == LP_OK)
        status = like ? lp_conform_like(ctx, &options, like, "the form", data)
                      : lp_conform_pool(ctx, &options, data);
    if (status == LP_OK) {
        check_data(data);
        LP_TRY(lp_form_of(ctx, data, &(lp_form){0}));
    }
    LP_TRY(lp_data_wrap(ctx, "abc", LP_BYTE, 3, 1, (lp_shape){0}, &three));
    if (like || lp_attach_labels(ctx, &labels, &options, three) != LP_OK)
        return status;
    check_data(three);
    return LP_OK;
}

static inline lp_status try_idx(lp_context *ctx, const uint8_t *bytes, size_t size) {
    return try_reader(ctx, lp_read_idx, NULL, bytes, size);
}

static inline lp_status try_npy(lp_context *ctx, const uint8_t *bytes, size_t size) {
    return try_reader(ctx, size && *bytes == 'P' ? lp_read_npz : lp_read_npy, NULL, bytes, size);
}

static inline lp_status try_table(lp_context *ctx, const uint8_t *bytes, size_t size) {
    lp_column b = {.name = "b"}, a = {.name = "a", .kind = LP_CATEGORY};
    const lp_form like = {.columns = 2, .features = (lp_column *[]){&b, &a}, .named = true};
    try_reader(ctx, lp_read_table, &like, bytes, size);
    return try_reader(ctx, lp_read_table, NULL, bytes, size);
}

static inline lp_status try_picture(lp_context *ctx, const uint8_t *bytes, size_t size) {
    enum { MOST_PIXELS = 1 << 16 }; /* More take long, and reach no other code. */
    LP_SCRATCH(scratch);
    lp_image image;
    lp_input input = lp_input_memory("picture", bytes, size);
    LP_TRY(
        lp_image_decode(ctx, &scratch, &input, &(lp_image_options){.header_only = true}, &image));
    if (image.shape.height * image.shape.width > MOST_PIXELS)
        return LP_OK;
    const lp_form like = {
        .columns = 64, .shape = {8, 8, 1}, .framing = {0, 16, 0, 255, 0.75F, 0.5F, 0.5F, 1, 2}};
    return try_reader(ctx, lp_read_picture, &like, bytes, size);
}

static inline lp_status try_prose(lp_context *ctx, const uint8_t *bytes, size_t size) {
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_input_close) lp_input input = lp_input_memory("lines.txt", bytes, size);
    const lp_request request = {.options = &(lp_read_options){0}};
    LP_TRY(lp_data_new(ctx, "data", &data));
    lp_is_prose(&input, &request);
    LP_TRY(lp_read_prose(ctx, &input, &request, data));
    for (size_t row = 0; row < data->values.rows; row++) {
        lp_buffer terms = {0};
        require(lp_is_utf8(data->columns->cells[row]), "texts are UTF-8");
        LP_TRY(lp_terms_append(ctx, &data->arena, data->columns->cells[row], &terms));
        require(terms.size <= terms.capacity, "the terms fit their buffer");
    }
    return LP_OK;
}

static inline lp_status try_edges(lp_context *ctx, const uint8_t *bytes, size_t size) {
    const lp_texts names = {.at = (const char *[]){"first", "second", "third", "7"}, .count = 4};
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_input_close) lp_input input = lp_input_memory("edges", bytes, size);
    lp_graph graph;
    LP_TRY(lp_data_new(ctx, "data", &data));
    LP_TRY(lp_data_set_documents(ctx, data, &names, &names));
    LP_TRY(lp_attach_edges(ctx, &input, &(lp_read_options){0}, data));
    LP_TRY(lp_graph_of_edges(ctx, &data->arena, &data->edges, names.count, &graph));
    for (size_t e = 0; e < graph.starts[graph.nodes]; e++)
        require(graph.transitions[e] > 0 && graph.transitions[e] <= 1, "steps are probabilities");
    return LP_OK;
}

static inline void free_text(char **text) {
    free(*text);
}

/* What is read must be written so that it is read again as the same. */
static inline lp_status try_answers(lp_context *ctx, const uint8_t *bytes, size_t size) {
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(lp_data_wrap(ctx, "abcdeabc", LP_BYTE, 8, 1, (lp_shape){0}, &data));
    LP_AUTO(lp_answers_release) lp_answers *first = NULL;
    LP_AUTO(lp_answers_release) lp_answers *second = NULL;
    LP_AUTO(lp_input_close) lp_input input = lp_input_memory("answers", bytes, size);
    LP_TRY(lp_answers_parse(ctx, &input, data, &first));
    LP_AUTO(lp_answers_printer_clear) lp_answers_printer printer = {.data = data};
    LP_TRY(lp_answers_print(ctx, &printer, first));
    LP_AUTO(lp_input_close)
    lp_input again = lp_input_memory("written answers", printer.text.data, printer.text.size);
    require(lp_answers_parse(ctx, &again, data, &second) == LP_OK, ctx->message);
    require(second->count == first->count && second->lost.size == first->lost.size,
            "no question is lost");
    for (size_t i = 0; i < first->count; i++) {
        const lp_question *a = &first->at[i], *b = &second->at[i];
        require(a->row == b->row && a->purpose == b->purpose, "questions stay the same");
        require(strcmp(a->label ? a->label : "", b->label ? b->label : "") == 0, "labels do too");
    }
    return LP_OK;
}

/* Mends the checksum first, or hardly any change would get past it. */
static inline lp_status try_model(lp_context *ctx, const uint8_t *bytes, size_t size) {
    LP_SCRATCH(scratch);
    uint8_t *mended;
    LP_NEW(ctx, &scratch, mended, size);
    memcpy(mended, bytes, size);
    if (size >= 4)
        memcpy(mended + size - 4, &(uint32_t){(uint32_t)crc32_z(0, bytes, size - 4)}, 4);
    lp_input input = lp_input_memory("model", mended, size);
    LP_AUTO(lp_model_release) lp_model *model = NULL;
    LP_TRY(lp_model_read(ctx, &input, &model));

    uint8_t *row;
    LP_NEW(ctx, &scratch, row, model->form.columns);
    for (size_t j = 0; j < model->form.columns; j++)
        row[j] = (uint8_t)(j % 7);
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(lp_data_wrap(ctx, row, LP_BYTE, 1, model->form.columns, model->form.shape, &data));
    lp_column text = {.name = "note",
                      .role = LP_ASIDE,
                      .kind = LP_TEXT,
                      .cells = (const char *[]){"petals of 4 cm"}};
    data->columns = &text;
    data->column_count = 1;

    int32_t class;
    float confidence;
    LP_TRY(lp_model_predict(ctx, model, data, (lp_prediction){&class, &confidence}));
    require(class >= 0 && (size_t) class < lp_model_classes(model), "the class is the model's");
    require(isfinite(confidence), "the confidence is finite");
    return LP_OK;
}

/* Form feeds part a model's settings, its vocabulary and its weights. The vocabulary is the text to
 * encode, too. */
static inline lp_status try_encoder(lp_context *ctx, const uint8_t *bytes, size_t size) {
    lp_input parts[3], files[LP_MODEL_FILES];
    for (size_t i = 0, at = 0; i < 3; i++) {
        const uint8_t *feed = i < 2 ? memchr(bytes + at, '\f', size - at) : NULL;
        parts[i] =
            lp_input_memory("part", bytes + at, feed ? (size_t)(feed - bytes) - at : size - at);
        at += parts[i].head_size + (feed != NULL);
    }
    for (size_t i = 0; i < LP_MODEL_FILES; i++)
        files[i] = parts[i < LP_VOCABULARY_FILE ? 0 : i < LP_WEIGHTS_FILE ? 1 : 2];
    if (!lp_input_starts_with(&parts[1], "{"))
        files[LP_PIECES_FILE].head = NULL;
    LP_SCRATCH(scratch);
    LP_ENCODER(encoder);
    lp_network network;
    lp_batch batch;
    float *vector;
    const char *text;
    LP_TRY(lp_encoder_parse(ctx, files, &encoder));
    const lp_encoder_config *config = &encoder.config;
    LP_TRY(lp_network_load(ctx, &scratch, config, &encoder.tensors, 3 * config->patch, &network));
    LP_TRY(lp_batch_new(ctx, &scratch, &network, &batch));
    LP_NEW(ctx, &scratch, vector, config->width);
    LP_TRY(lp_format(ctx, &scratch, &text, "%.*s", (int)parts[1].head_size, parts[1].head));
    const lp_image image = {.shape = {1, 2, 3}, .pixels = (uint8_t[]){0, 50, 100, 150, 200, 250}};
    LP_TRY(config->medium == LP_PICTURES
               ? lp_batch_add_picture(ctx, &batch, &image, vector)
               : lp_batch_add_text(ctx, &batch, &encoder.wordpiece, text, vector));
    lp_batch_run(&batch);
    return LP_OK;
}

static const struct named_target {
    const char *name;
    fuzz_target *run;
    const char *seeds;  /* A pattern, from the tests' folder. */
    bool knows_its_end; /* So that a cut file is always an error. */
} fuzz_targets[] = {
    {"idx", try_idx, "fuzz/seeds/idx/*", true},
    {"npy", try_npy, "fuzz/seeds/npy/*", true},
    {"table", try_table, "fuzz/seeds/table/*", false},
    {"picture", try_picture, "fuzz/seeds/picture/*", false},
    {"prose", try_prose, "fuzz/seeds/prose/*", false},
    {"edges", try_edges, "fuzz/seeds/edges/*", false},
    {"answers", try_answers, "fuzz/seeds/answers/*", false},
    {"encoder", try_encoder, "fuzz/seeds/encoder/*", true},
    {"model", try_model, "fixtures/*/*.lp", true},
};
