/* The terms that several of a pool's rows share, and rows as sparse vectors of them. */
#pragma once

#include "dataset/data.h"

/* Some rows of a table, whose text is that of these columns together. */
typedef struct lp_corpus {
    const lp_column **columns;
    size_t column_count;
    lp_rows rows; /* Only the index and the count are read. */
} lp_corpus;

typedef struct lp_vocabulary {
    size_t count;
    int32_t *terms;
    float *rarities;  /* Their inverse document frequencies. */
    uint16_t *places; /* For any term, one more than its place here, or 0. */
} lp_vocabulary;

/* Row i is made of the entries from starts[i] up to starts[i + 1]. */
typedef struct lp_sparse {
    size_t rows;
    size_t *starts;
    int32_t *columns;
    float *values;
} lp_sparse;

enum { LP_MOST_TERMS = 16384 };

/* Takes the commonest terms. If the rows share none, it has one that none need have. */
lp_status lp_vocabulary_learn(lp_context *ctx, lp_arena *arena, const lp_corpus *corpus,
                              lp_vocabulary *vocabulary);
/* Fills `places` from the terms, which may come from a file. */
lp_status lp_vocabulary_index(lp_context *ctx, lp_arena *arena, lp_vocabulary *vocabulary);
/* Sublinear TF-IDF. A row's words have length 1, and its runs of letters a little more. */
lp_status lp_vocabulary_weigh(lp_context *ctx, lp_arena *arena, const lp_vocabulary *vocabulary,
                              const lp_corpus *corpus, lp_sparse *x);
