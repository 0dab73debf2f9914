/* Centres that need only cover the rows, not be the best. */
#pragma once

#include "kmeans/kmeans.h"

/* A few of Lloyd's iterations on a sample. `count` is at most the number of rows. The result does
 * not depend on the context's seed. */
lp_status lp_rough_centres(lp_context *ctx, lp_arena *arena, const lp_rows *rows, size_t count,
                           lp_matrix *centres);

/* KMeans on the anchors and `count` rows drawn by the context's seed; every other row then joins
 * its nearest centre. The inertia is the sample's. */
lp_status lp_kmeans_sampled(lp_context *ctx, lp_arena *arena, const lp_matrix *x, size_t count,
                            const lp_kmeans_options *options, lp_clusters *clusters);
