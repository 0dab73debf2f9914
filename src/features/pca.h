/* Principal components, and the projection onto them. */
#pragma once

#include "base/store.h"
#include "kernels/rows.h"

/* out = (x - centre) weights. */
typedef struct lp_projection {
    size_t outputs;
    float *centre;
    lp_matrix weights; /* A row for each input; padded with zeros beyond the outputs. */
    float *variances;  /* Along each output. Not stored. */
} lp_projection;

/* Finds up to `count` leading components, from a sample if there are many rows. It leaves out those
 * without variance, but always gives one. */
lp_status lp_pca(lp_context *ctx, lp_arena *arena, const lp_rows *rows, size_t count,
                 lp_projection *projection);
/* Multiplies each output by its variance to the power of -`strength`; 0.5 whitens fully. */
void lp_projection_whiten(lp_projection *projection, double strength);
/* Of all outputs together. */
float lp_projection_variance(const lp_projection *projection);

lp_status lp_project(lp_context *ctx, lp_arena *arena, const lp_projection *projection,
                     const lp_rows *rows, lp_matrix *out);
/* For rows that are centred already. `spare` has room for a row of the weights for each row. */
void lp_project_centred(const lp_kernels *kernels, const lp_projection *projection,
                        const lp_matrix *centred, float *spare, float *out);

/* Divides a row by the root of its squared length plus `core`. A row of zeros stays so. */
void lp_normalise(float *values, size_t count, float core);

lp_status lp_projection_save(lp_context *ctx, const lp_projection *projection, lp_store *store);
/* The result points into the store. */
lp_status lp_projection_load(lp_context *ctx, const lp_store *store, size_t inputs,
                             lp_projection *projection);
