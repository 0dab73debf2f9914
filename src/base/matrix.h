/* Dense matrices and subsets of their rows. Both are views: an arena owns the values. */
#pragma once

#include "base/memory.h"

#include <math.h>

typedef struct lp_matrix {
    lp_type type;
    size_t rows, columns;
    void *values; /* Row by row, without gaps. */
} lp_matrix;

/* Some rows of a matrix of bytes or floats, in a given order. */
typedef struct lp_rows {
    lp_matrix matrix;
    const int32_t *index; /* NULL for the first `count`. */
    size_t count;
} lp_rows;

static inline size_t lp_type_size(lp_type type) {
    return type == LP_BYTE ? 1 : type == LP_DOUBLE ? 8 : 4;
}

static inline size_t lp_row_size(const lp_matrix *matrix) {
    return matrix->columns * lp_type_size(matrix->type);
}

static inline void *lp_row(const lp_matrix *matrix, size_t row) {
    return (char *)matrix->values + row * lp_row_size(matrix);
}

static inline float *lp_float_row(const lp_matrix *matrix, size_t row) {
    return (float *)matrix->values + row * matrix->columns;
}

/* One value of a matrix of bytes or floats; for code that is not hot. */
static inline float lp_value(const lp_matrix *matrix, size_t row, size_t column) {
    const size_t at = row * matrix->columns + column;
    return matrix->type == LP_BYTE ? (float)((uint8_t *)matrix->values)[at]
                                   : ((float *)matrix->values)[at];
}

static inline lp_matrix lp_matrix_slice(const lp_matrix *matrix, size_t first, size_t count) {
    return (lp_matrix){matrix->type, count, matrix->columns, lp_row(matrix, first)};
}

static inline lp_rows lp_all_rows(const lp_matrix *matrix) {
    return (lp_rows){*matrix, NULL, matrix->rows};
}

static inline size_t lp_rows_at(const lp_rows *rows, size_t position) {
    return rows->index ? (size_t)rows->index[position] : position;
}

static inline lp_rows lp_rows_slice(const lp_rows *rows, size_t first, size_t count) {
    return rows->index ? (lp_rows){rows->matrix, rows->index + first, count}
                       : (lp_rows){lp_matrix_slice(&rows->matrix, first, count), NULL, count};
}

/* The position of the largest value, or of the first of several. */
static inline size_t lp_largest(const float *values, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}

/* How far the largest of two values or more lies above the next. */
static inline float lp_lead(const float *values, size_t count) {
    float first = -INFINITY, second = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const float lesser = values[i] < first ? values[i] : first;
        second = lesser > second ? lesser : second;
        first = values[i] > first ? values[i] : first;
    }
    return first - second;
}

lp_status lp_matrix_new(lp_context *ctx, lp_arena *arena, lp_type type, size_t rows, size_t columns,
                        lp_matrix *matrix);
/* A matrix of the same type that holds just these rows. */
lp_status lp_rows_copy(lp_context *ctx, lp_arena *arena, const lp_rows *rows, lp_matrix *copy);
/* At most `limit` of the rows, in their order, drawn with a fixed seed. */
lp_status lp_rows_sample(lp_context *ctx, lp_arena *arena, const lp_rows *rows, size_t limit,
                         lp_rows *sample);
