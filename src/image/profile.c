#include "image/profile.h"

#include "base/dynamic.h"

#include <arpa/inet.h>
#include <errno.h>
#include <lcms2.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(cmsOpenProfileFromMem) X(cmsCreate_sRGBProfile) X(cmsGetColorSpace) X(cmsCloseProfile)       \
    X(cmsCreateTransform) X(cmsDoTransform) X(cmsDeleteTransform)
// clang-format on
LP_DYNAMIC(liblcms, "liblcms2.so.2", FUNCTIONS)

enum { LEVELS = LP_WHITE + 1 };

static size_t number_at(const uint8_t *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return ntohl(number);
}

/* Most profiles are sRGB, and say so in their description: in ASCII, or from version 4 in UTF-16.
 * They need no library. */
static bool is_srgb(const uint8_t *profile, size_t size) {
    enum { TAGS = 132, TAG = 12 };
    static const char plain[] = "sRGB IEC61966", wide[] = "s\0R\0G\0B\0 \0I\0E\0C",
                      built_in[] = "s\0R\0G\0B\0 \0b\0u\0i\0l\0t";
    for (size_t at = TAGS; at + TAG <= size; at += TAG) {
        const size_t start = number_at(profile + at + 4), length = number_at(profile + at + 8);
        if (memcmp(profile + at, "desc", 4) == 0 && start + length <= size)
            return memmem(profile + start, length, plain, sizeof plain - 1) ||
                   memmem(profile + start, length, wide, sizeof wide - 1) ||
                   memmem(profile + start, length, built_in, sizeof built_in - 1);
    }
    return false;
}

/* A grey picture stays grey, whichever kind of profile it has. */
static void convert_greys(const liblcms *cms, cmsHTRANSFORM transform, size_t channels,
                          lp_image *image) {
    uint8_t ramp[3 * LEVELS], shown[3 * LEVELS];
    for (size_t i = 0; i < channels * LEVELS; i++)
        ramp[i] = (uint8_t)(i / channels);
    cms->cmsDoTransform(transform, ramp, shown, LEVELS);
    for (size_t i = 0; i < image->shape.height * image->shape.width; i++)
        image->pixels[i] = shown[3 * image->pixels[i] + 1];
}

static void convert(const liblcms *cms, cmsHPROFILE own, cmsHPROFILE srgb, lp_image *image) {
    /* Preparing a fast transform takes as long as this many pixels do without it. */
    enum { FEW_PIXELS = 1 << 13 };
    const cmsColorSpaceSignature space = cms->cmsGetColorSpace(own);
    const size_t count = image->shape.height * image->shape.width;
    const bool grey = image->shape.channels == 1, grey_space = space == cmsSigGrayData;
    const cmsUInt32Number layout = image->shape.channels == 4 ? TYPE_CMYK_8_REV
                                   : grey && grey_space       ? TYPE_GRAY_8
                                                              : TYPE_RGB_8;
    cmsHTRANSFORM transform =
        cms->cmsCreateTransform(own, layout, srgb, TYPE_RGB_8, INTENT_PERCEPTUAL,
                                grey || count < FEW_PIXELS ? cmsFLAGS_NOOPTIMIZE : 0);
    if (!transform)
        return;
    if (grey) {
        convert_greys(cms, transform, grey_space ? 1 : 3, image);
    } else {
        cms->cmsDoTransform(transform, image->pixels, image->pixels, (cmsUInt32Number)count);
        image->shape.channels = 3;
    }
    cms->cmsDeleteTransform(transform);
}

static lp_status try_profile(lp_context *ctx, const uint8_t *profile, size_t size,
                             lp_image *image) {
    liblcms cms;
    LP_TRY(load_liblcms(ctx, &cms));
    cmsHPROFILE srgb = cms.cmsCreate_sRGBProfile();
    cmsHPROFILE own = cms.cmsOpenProfileFromMem(profile, (cmsUInt32Number)size);
    if (own && srgb)
        convert(&cms, own, srgb, image);
    if (own)
        cms.cmsCloseProfile(own);
    if (srgb)
        cms.cmsCloseProfile(srgb);
    return LP_OK;
}

lp_status lp_convert_to_srgb(lp_context *ctx, const uint8_t *profile, size_t size,
                             lp_image *image) {
    if (is_srgb(profile, size))
        return LP_OK;
    errno = 0;
    const lp_status status = try_profile(ctx, profile, size, image);
    /* The library reports a lack of memory as it does a damaged profile. */
    if (errno == ENOMEM)
        return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
    return status;
}
