/* The inner loops, built once per instruction set and picked at run time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where a length must be padded, it is to a multiple of the widest vector. */
enum { LP_PAD = 16 };

/* The operands of a matrix product with `rows` x `columns` results and `depth` terms in each. */
typedef struct lp_product {
    size_t rows, columns, depth;
    const float *a, *b;
    float *c;
    size_t a_stride, b_stride, c_stride;
    bool accumulate;
} lp_product;

struct lp_describing;

typedef struct lp_kernels {
    const char *name;
    const struct lp_toolbox_kernels *toolbox; /* See toolbox.h. */
    const struct lp_encoder_kernels *encoder; /* See encoder.h. */

    /* c = a b, or c += a b. `columns` is padded. */
    void (*multiply)(const lp_product *product);
    /* c = a b^T, which wastes no lanes on few rows. `columns` and `depth` are padded. */
    void (*dots)(const lp_product *product);

    /* A sparse matrix times a dense one whose `columns` are padded: row i of `out` is the sum of
     * weights[e] times row index[e] of `values`, for e from starts[i] up to starts[i + 1]. */
    void (*blend)(const size_t *starts, size_t count, const int32_t *index, const float *weights,
                  const float *values, size_t columns, float *out);

    /* Squared distances from `x` to the rows `index` of a matrix, summed from differences. */
    void (*distances)(const float *x, const float *matrix, size_t columns, const int32_t *index,
                      size_t count, float *squared);
    /* The same in integers, for up to 2^18 columns. */
    void (*byte_distances)(const uint8_t *x, const uint8_t *matrix, size_t columns,
                           const int32_t *index, size_t count, float *squared);

    /* out = values - centre, where `centre` may be NULL. */
    void (*subtract)(const float *values, const float *centre, size_t count, float *out);
    void (*subtract_bytes)(const uint8_t *values, const float *centre, size_t count, float *out);
    /* sums += factor values. */
    void (*add_scaled)(const float *values, size_t count, double factor, double *sums);
    /* sums += values, and squares += values^2. */
    void (*add_powers)(const float *values, size_t count, double *sums, double *squares);

    /* Describes LP_PAD images, as describe.h says. */
    void (*describe)(const struct lp_describing *how, const float *images, float *room, float *out);

    /* The rest take a padded `count`. */
    float (*least)(const float *values, size_t count);
    /* Lists the positions whose value is at most `limit`, ascending, and returns their number. */
    size_t (*at_most)(const float *values, size_t count, float limit, int32_t *found);
    /* In place, for values of at most 0; anything below -60 counts as -60. */
    void (*exponentiate)(float *values, size_t count);
} lp_kernels;

/* The sets that this processor can run, from plain C at level 0 upwards; NULL past the last. */
const lp_kernels *lp_kernels_at(size_t level);

/* The best set, or the one that LABELPROP_KERNELS names if that is lower. Keep it out of loops. */
const lp_kernels *lp_kernels_pick(void);
