#include "features/text/vocabulary.h"

#include "base/store.h"
#include "features/text/terms.h"

#include <math.h>
#include <stdlib.h>

/* Even a word that every row has may tell, as those of a question do. */
static const float least_rarity = 0.5F;
static const float letters_length = 1.2F;

/* Leaves just that row's terms in the buffer. */
static lp_status read_row(lp_context *ctx, lp_arena *arena, const lp_corpus *corpus, size_t i,
                          lp_buffer *terms) {
    terms->size = 0;
    for (size_t k = 0; k < corpus->column_count; k++)
        LP_TRY(lp_terms_append(ctx, arena, corpus->columns[k]->cells[lp_rows_at(&corpus->rows, i)],
                               terms));
    return LP_OK;
}

typedef struct tally {
    int32_t rows; /* That have the term. */
    int32_t mark; /* While counting, one more than the last of them; then the term itself. */
} tally;

static int commonest_first(const void *a, const void *b) {
    const tally *x = a, *y = b;
    return x->rows != y->rows ? y->rows - x->rows : x->mark - y->mark;
}

lp_status lp_vocabulary_learn(lp_context *ctx, lp_arena *arena, const lp_corpus *corpus,
                              lp_vocabulary *vocabulary) {
    const size_t rows = corpus->rows.count;
    LP_SCRATCH(scratch);
    lp_buffer buffer = {0};
    tally *tallies;
    LP_NEW(ctx, &scratch, tallies, LP_TERMS);
    for (int32_t i = 0; i < (int32_t)rows; i++) {
        LP_TRY(read_row(ctx, &scratch, corpus, (size_t)i, &buffer));
        const int32_t *terms = buffer.data;
        for (size_t at = 0; at < buffer.size / sizeof *terms; at++) {
            tally *t = &tallies[terms[at]];
            *t = (tally){.rows = t->rows + (t->mark != i + 1), .mark = i + 1};
        }
    }
    size_t count = 0;
    for (int32_t term = 0; term < LP_TERMS; term++)
        if ((size_t)tallies[term].rows >= lp_fewest_sharing_rows(rows))
            tallies[count++] = (tally){.rows = tallies[term].rows, .mark = term};
    qsort(tallies, count, sizeof *tallies, commonest_first);
    if (!count)
        tallies[count++] = (tally){0};
    *vocabulary = (lp_vocabulary){.count = lp_min(count, LP_MOST_TERMS)};
    LP_NEW(ctx, arena, vocabulary->terms, vocabulary->count);
    LP_NEW(ctx, arena, vocabulary->rarities, vocabulary->count);
    for (size_t i = 0; i < vocabulary->count; i++) {
        vocabulary->terms[i] = tallies[i].mark;
        vocabulary->rarities[i] =
            least_rarity + logf((float)(rows + 1) / (float)(tallies[i].rows + 1));
    }
    return lp_vocabulary_index(ctx, arena, vocabulary);
}

lp_status lp_vocabulary_index(lp_context *ctx, lp_arena *arena, lp_vocabulary *vocabulary) {
    LP_NEW(ctx, arena, vocabulary->places, LP_TERMS);
    for (size_t i = 0; i < vocabulary->count; i++) {
        if (i == UINT16_MAX || (uint32_t)vocabulary->terms[i] >= LP_TERMS)
            return lp_store_damaged(ctx, "text.terms");
        vocabulary->places[vocabulary->terms[i]] = (uint16_t)(i + 1);
    }
    return LP_OK;
}

/* Returns the number of entries. `counts` has a zero for each place, before and after. */
static size_t weigh_row(const lp_vocabulary *vocabulary, const int32_t *terms, size_t term_count,
                        int32_t *counts, int32_t *columns, float *values) {
    size_t count = 0;
    for (size_t at = 0; at < term_count; at++) {
        const int32_t place = vocabulary->places[terms[at]] - 1;
        if (place >= 0 && !counts[place]++)
            columns[count++] = place;
    }
    float squares[2] = {1e-9F, 1e-9F};
    for (size_t e = 0; e < count; e++) {
        const int32_t place = columns[e], times = counts[place];
        values[e] = vocabulary->rarities[place] * (times > 1 ? 1 + logf((float)times) : 1);
        squares[vocabulary->terms[place] % 2] += values[e] * values[e];
        counts[place] = 0;
    }
    const float factors[2] = {1 / sqrtf(squares[0]), letters_length / sqrtf(squares[1])};
    for (size_t e = 0; e < count; e++)
        values[e] *= factors[vocabulary->terms[columns[e]] % 2];
    return count;
}

lp_status lp_vocabulary_weigh(lp_context *ctx, lp_arena *arena, const lp_vocabulary *vocabulary,
                              const lp_corpus *corpus, lp_sparse *x) {
    LP_SCRATCH(scratch);
    lp_buffer terms = {0}, columns = {0}, values = {0};
    int32_t *counts;
    *x = (lp_sparse){.rows = corpus->rows.count};
    LP_NEW(ctx, &scratch, counts, vocabulary->count);
    LP_NEW(ctx, arena, x->starts, x->rows + 1);
    for (size_t i = 0; i < x->rows; i++) {
        const size_t start = x->starts[i];
        LP_TRY(read_row(ctx, &scratch, corpus, i, &terms));
        LP_TRY(lp_buffer_reserve(ctx, arena, &columns, terms.size + 1));
        LP_TRY(lp_buffer_reserve(ctx, arena, &values, terms.size + 1));
        x->columns = columns.data;
        x->values = values.data;
        x->starts[i + 1] = start + weigh_row(vocabulary, terms.data, terms.size / sizeof(int32_t),
                                             counts, x->columns + start, x->values + start);
        columns.size = x->starts[i + 1] * sizeof *x->columns;
        values.size = x->starts[i + 1] * sizeof *x->values;
    }
    return LP_OK;
}
