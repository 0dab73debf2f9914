/* Text features: latent semantic analysis of the terms' TF-IDF. The sparse rows are never made
 * dense: subspace iteration needs only their products with a few dense columns. */
#include "features/method.h"

#include "base/random.h"
#include "dataset/columns.h"
#include "features/text/terms.h"
#include "features/text/vocabulary.h"
#include "kernels/algebra.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum {
    RANK = 144,
    POWER_STEPS = 2,
    SAMPLE = 20000,
    SAMPLE_BYTES = 1 << 23,
    TILE = 256,
    SLAB = 8192
};

static const lp_sphere sphere = {.name = "text", .columns = 128, .length = 1, .whitening = 0.1};

/* out = x dense. */
static void multiply(const lp_context *ctx, const lp_sparse *x, const lp_matrix *dense,
                     const lp_matrix *out) {
    const lp_kernels *kernels = lp_kernels_pick();
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (x->rows > TILE)
    for (size_t first = 0; first < x->rows; first += TILE)
        kernels->blend(x->starts + first, lp_min(TILE, x->rows - first), x->columns, x->values,
                       dense->values, dense->columns, lp_float_row(out, first));
}

static lp_status transpose(lp_context *ctx, lp_arena *arena, const lp_sparse *x, size_t columns,
                           lp_sparse *turned) {
    const size_t entries = x->starts[x->rows];
    *turned = (lp_sparse){.rows = columns};
    LP_NEW(ctx, arena, turned->starts, columns + 2);
    LP_NEW(ctx, arena, turned->columns, entries);
    LP_NEW(ctx, arena, turned->values, entries);
    /* As in lp_groups_build, the starts are kept one place late until filling puts them right. */
    size_t *next = turned->starts + 1;
    for (size_t e = 0; e < entries; e++)
        next[x->columns[e] + 1]++;
    for (size_t j = 0; j < columns; j++)
        next[j + 1] += next[j];
    for (size_t row = 0; row < x->rows; row++)
        for (size_t e = x->starts[row]; e < x->starts[row + 1]; e++) {
            turned->columns[next[x->columns[e]]] = (int32_t)row;
            turned->values[next[x->columns[e]]++] = x->values[e];
        }
    return LP_OK;
}

/* Orthonormal columns that span those of a tall matrix, and zeros beyond its rank. */
static lp_status orthonormalise(lp_context *ctx, const lp_matrix *tall, lp_matrix *basis) {
    LP_SCRATCH(scratch);
    lp_matrix gram, turns;
    float *squares;
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, RANK, RANK, &gram));
    lp_multiply(ctx, LP_AT_B, tall, tall, &gram);
    LP_TRY(lp_eigenvectors(ctx, &scratch, &gram, &squares, &turns));
    for (size_t k = 0; k < RANK; k++) {
        const float factor = squares[k] > 1e-6F * squares[0] ? 1 / sqrtf(squares[k]) : 0;
        for (size_t j = 0; j < RANK; j++)
            lp_float_row(&turns, k)[j] *= factor;
    }
    lp_multiply(ctx, LP_A_BT, tall, &turns, basis);
    return LP_OK;
}

/* `basis` gets a row for each term; `scores`, with one for each of `x`, is room to work in. */
static lp_status find_basis(lp_context *ctx, const lp_sparse *x, const lp_matrix *scores,
                            lp_matrix *basis) {
    LP_SCRATCH(scratch);
    lp_sparse turned;
    lp_matrix spanned;
    LP_TRY(transpose(ctx, &scratch, x, basis->rows, &turned));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, basis->rows, RANK, &spanned));
    lp_random random = lp_random_seeded(LP_DATA_SEED);
    for (size_t at = 0; at < scores->rows * RANK; at++)
        ((float *)scores->values)[at] = (float)lp_random_below(&random, 1 << 16) / (1 << 15) - 1;
    for (int step = 0; step <= POWER_STEPS; step++) {
        LP_TRY(lp_progress(ctx, "learning words", step / (POWER_STEPS + 1.0)));
        if (step)
            multiply(ctx, x, basis, scores);
        multiply(ctx, &turned, scores, &spanned);
        LP_TRY(orthonormalise(ctx, &spanned, basis));
    }
    return LP_OK;
}

/* ---- The store, which has the basis in bytes, and a scale for each term ---- */

enum { ZERO = 127 };

static lp_status save_basis(lp_context *ctx, const lp_matrix *basis, lp_store *store) {
    lp_matrix bytes, scales;
    LP_TRY(lp_store_add(ctx, store, "text.basis", LP_BYTE, basis->rows, RANK, &bytes));
    LP_TRY(lp_store_add(ctx, store, "text.scales", LP_FLOAT, basis->rows, 1, &scales));
    for (size_t term = 0; term < basis->rows; term++) {
        const float *values = lp_float_row(basis, term);
        float largest = 1e-20F;
        for (size_t k = 0; k < basis->columns; k++)
            largest = fmaxf(largest, fabsf(values[k]));
        *lp_float_row(&scales, term) = largest / ZERO;
        for (size_t k = 0; k < basis->columns; k++)
            ((uint8_t *)lp_row(&bytes, term))[k] =
                (uint8_t)(values[k] / largest * ZERO + ZERO + 0.5F);
    }
    return LP_OK;
}

static lp_status load_basis(lp_context *ctx, const lp_store *store, const lp_matrix *basis) {
    lp_matrix bytes, scales;
    LP_TRY(lp_store_get(ctx, store, "text.basis", LP_BYTE, basis->rows, RANK, &bytes));
    LP_TRY(lp_store_get(ctx, store, "text.scales", LP_FLOAT, basis->rows, 1, &scales));
    for (size_t term = 0; term < basis->rows; term++)
        for (size_t k = 0; k < basis->columns; k++)
            lp_float_row(basis, term)[k] =
                *lp_float_row(&scales, term) * (lp_value(&bytes, term, k) - ZERO);
    return LP_OK;
}

static lp_status save_vocabulary(lp_context *ctx, const lp_vocabulary *v, lp_store *store) {
    LP_TRY(lp_store_put(ctx, store, "text.terms", &(lp_matrix){LP_INT, 1, v->count, v->terms}));
    return lp_store_put_floats(ctx, store, "text.rarities", v->rarities, v->count);
}

static lp_status load_vocabulary(lp_context *ctx, lp_arena *arena, const lp_store *store,
                                 lp_vocabulary *v) {
    lp_matrix terms, rarities;
    LP_TRY(lp_store_get(ctx, store, "text.terms", LP_INT, 1, LP_ANY, &terms));
    LP_TRY(lp_store_get(ctx, store, "text.rarities", LP_FLOAT, 1, terms.columns, &rarities));
    *v =
        (lp_vocabulary){.count = terms.columns, .terms = terms.values, .rarities = rarities.values};
    return lp_vocabulary_index(ctx, arena, v);
}

/* ---- The method ---- */

static lp_status list_columns(lp_context *ctx, lp_arena *arena, const lp_data *data,
                              lp_corpus *corpus) {
    *corpus = (lp_corpus){.rows.count = data->values.rows};
    LP_NEW(ctx, arena, corpus->columns, data->column_count);
    for (size_t k = 0; k < data->column_count; k++)
        if (lp_column_is_text(&data->columns[k]))
            corpus->columns[corpus->column_count++] = &data->columns[k];
    return LP_OK;
}

/* The bytes of text in a row, on average. */
static size_t mean_size(const lp_data *data) {
    enum { LOOKED_AT = 1000 };
    const size_t rows = data->values.rows, stride = rows / LOOKED_AT + 1;
    size_t size = 0;
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++)
        for (size_t row = 0; lp_column_is_text(c) && row < rows; row += stride)
            size += strnlen(c->cells[row], LP_LONGEST_TEXT);
    return size / lp_max(lp_ceil_div(rows, stride), 1);
}

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    LP_UNUSED(options);
    LP_SCRATCH(scratch);
    lp_corpus corpus;
    lp_vocabulary vocabulary;
    lp_sparse x;
    lp_matrix basis, scores;
    LP_TRY(list_columns(ctx, &scratch, pool->data, &corpus));
    if (!corpus.column_count)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no free text; name its column with `text`",
                       pool->data->source);
    LP_TRY(lp_store_put(ctx, store, "text.columns",
                        &(lp_matrix){LP_INT, 1, 1, &(int32_t){(int32_t)corpus.column_count}}));
    const lp_rows all = corpus.rows;
    LP_TRY(lp_rows_sample(ctx, &scratch, &all,
                          lp_min(SAMPLE, SAMPLE_BYTES / (mean_size(pool->data) + 1) + 1),
                          &corpus.rows));
    LP_TRY(lp_vocabulary_learn(ctx, &scratch, &corpus, &vocabulary));
    LP_TRY(save_vocabulary(ctx, &vocabulary, store));
    LP_TRY(lp_vocabulary_weigh(ctx, &scratch, &vocabulary, &corpus, &x));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, vocabulary.count, RANK, &basis));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, x.rows, RANK, &scores));
    LP_TRY(find_basis(ctx, &x, &scores, &basis));
    LP_TRY(save_basis(ctx, &basis, store));
    multiply(ctx, &x, &basis, &scores);
    return lp_sphere_learn(ctx, &sphere, &scores, store);
}

static lp_status check_columns(lp_context *ctx, const lp_store *store, const lp_data *data,
                               const lp_corpus *corpus) {
    lp_matrix stored;
    LP_TRY(lp_store_get(ctx, store, "text.columns", LP_INT, 1, 1, &stored));
    const size_t wanted = *(const uint32_t *)stored.values;
    if (corpus->column_count == wanted)
        return LP_OK;
    return LP_FAIL(
        ctx, LP_BAD_INPUT,
        "%s: has %zu columns of free text, but the model reads %zu; name them with `text`",
        data->source, corpus->column_count, wanted);
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    const size_t rows = input->x.rows;
    LP_SCRATCH(scratch);
    lp_corpus corpus;
    lp_vocabulary vocabulary;
    lp_matrix basis, scores;
    int32_t *index;
    LP_TRY(list_columns(ctx, &scratch, input->data, &corpus));
    LP_TRY(check_columns(ctx, store, input->data, &corpus));
    LP_TRY(load_vocabulary(ctx, &scratch, store, &vocabulary));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, vocabulary.count, RANK, &basis));
    LP_TRY(load_basis(ctx, store, &basis));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, lp_min(rows, SLAB), RANK, &scores));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows, sphere.columns, out));
    LP_NEW(ctx, &scratch, index, scores.rows);
    for (size_t first = 0; first < rows; first += SLAB) {
        LP_SCRATCH(own);
        lp_sparse x;
        LP_TRY(lp_progress(ctx, "reading words", (double)first / (double)rows));
        scores.rows = lp_min(SLAB, rows - first);
        for (size_t i = 0; i < scores.rows; i++)
            index[i] = (int32_t)(input->first + first + i);
        corpus.rows = (lp_rows){.index = index, .count = scores.rows};
        LP_TRY(lp_vocabulary_weigh(ctx, &own, &vocabulary, &corpus, &x));
        multiply(ctx, &x, &basis, &scores);
        const lp_matrix part = lp_matrix_slice(out, first, scores.rows);
        LP_TRY(lp_sphere_apply(ctx, &sphere, store, &scores, &part));
    }
    return LP_OK;
}

bool lp_text_leads(const lp_data *pool) {
    enum { BYTES_A_COLUMN = 16 }; /* Two or three words say as much. */
    return mean_size(pool) > BYTES_A_COLUMN * pool->values.columns;
}

static bool suits(const lp_data *pool, const lp_options *options) {
    LP_UNUSED(options);
    return !lp_data_is_images(pool) && lp_count_texts(pool->columns, pool->column_count);
}

const lp_feature_method lp_features_text = {
    .choice = {"text", "words and runs of letters, reduced to their main topics"},
    .suits = suits,
    .without_values = true,
    .averages = true,
    .learn = learn,
    .apply = apply};
