/* Which samples of deep pictures become black and white. A camera or microscope often fills a small
 * part of its 16 bits, and floats have no agreed scale, so the pictures themselves must tell. */
#pragma once

#include "image/raster.h"

/* Empty if `high` is not above `low`. */
typedef struct lp_range {
    float low, high;
} lp_range;

static inline bool lp_range_is_set(lp_range range) {
    return range.high > range.low;
}

typedef struct lp_extremes {
    lp_range any;    /* Of all samples. */
    lp_range shared; /* What two neighbours both reach, and so no hot or dead pixel. */
} lp_extremes;

/* Of a deep raster. */
lp_extremes lp_find_extremes(const lp_raster *raster);
/* One range for all the pictures, which neither a pixel nor a picture decides alone. It is empty if
 * they are all of one value. */
lp_status lp_choose_range(lp_context *ctx, const lp_extremes *pictures, size_t count,
                          lp_range *range);
