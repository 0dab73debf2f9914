/* The lowest eigenvectors of a graph's normalised Laplacian, I - S. */
#pragma once

#include "base/matrix.h"

/* S, symmetric: the weights over the roots of both ends' degrees. */
typedef struct lp_affinities {
    size_t rows;
    /* In slices, as the kernel multiply_slices takes them. If dense, `starts` is NULL. */
    size_t *starts;
    int32_t *index;
    float *weights;
    size_t stride;  /* Of dense rows. */
    double ceiling; /* No eigenvalue of the Laplacian is greater. */
} lp_affinities;

typedef struct lp_spectrum {
    lp_matrix vectors; /* A row for each row; the first columns are the vectors. */
    size_t products;
    bool converged;
} lp_spectrum;

lp_status lp_lowest_eigenvectors(lp_context *ctx, lp_arena *arena, const lp_affinities *s,
                                 size_t count, lp_spectrum *spectrum);
