/* ICC colour profiles, through Little CMS. */
#pragma once

#include "image/pixels.h"

/* Converts in place; four channels of inks become three. As in viewers, a profile that is damaged,
 * or is for other channels, changes nothing. */
lp_status lp_convert_to_srgb(lp_context *ctx, const uint8_t *profile, size_t size, lp_image *image);
