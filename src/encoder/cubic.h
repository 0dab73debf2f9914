/* Cubic resampling (Keys, 1981), in the two variants that the encoders were trained with. */
#pragma once

#include "base/matrix.h"

typedef enum lp_cubic_kind {
    LP_CUBIC_PILLOW, /* a = -0.5, and it widens to shrink without aliasing. For pictures. */
    LP_CUBIC_TORCH   /* a = -0.75, always over four samples. For position embeddings. */
} lp_cubic_kind;

/* `image` has a row for each scanline. Brings it to `scaled`, which says how many channels it has,
 * and computes only the `side` x `side` pixels in the middle. */
lp_status lp_cubic_resample(lp_context *ctx, lp_cubic_kind kind, const lp_matrix *image,
                            lp_shape scaled, size_t side, float *out);
