/* Wide descriptions made fit to compare by distance: their leading principal components, partly
 * whitened, at about one length. A view may be several such spheres side by side. */
#pragma once

#include "base/store.h"

/* Saved models rely on all but the whitening. */
typedef struct lp_sphere {
    const char *name;      /* Of its part of the store. */
    size_t first, columns; /* In the view. Those beyond the descriptions' rank stay 0. */
    float length;
    double whitening; /* As in lp_projection_whiten. */
} lp_sphere;

lp_status lp_sphere_learn(lp_context *ctx, const lp_sphere *sphere, const lp_matrix *x,
                          lp_store *store);
/* Fills its columns of `out`, which has a zeroed row for each of `x`. */
lp_status lp_sphere_apply(lp_context *ctx, const lp_sphere *sphere, const lp_store *store,
                          const lp_matrix *x, const lp_matrix *out);
