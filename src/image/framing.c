#include "image/framing.h"

#include "image/quantile.h"
#include "image/resample.h"

enum { MIDDLE = 128 };

typedef enum measure {
    GROUND,
    CONTRAST,
    EXTENT,
    MASS_Y,
    MASS_X,
    BOX_Y,
    BOX_X,
    STROKE,
    MEASURES
} measure;

static double extent_in(const lp_subject *s, lp_shape shape) {
    return fmax(s->height / (double)shape.height, s->width / (double)shape.width);
}

void lp_framing_summarise(const lp_subject *subjects, size_t count, lp_shape shape, bool cut_alike,
                          lp_framing *framing) {
    float measures[MEASURES][LP_FRAMING_SAMPLE];
    for (size_t i = 0; i < count; i++) {
        const lp_subject *s = &subjects[i];
        measures[GROUND][i] = s->ground;
        measures[CONTRAST][i] = s->contrast;
        measures[EXTENT][i] = (float)extent_in(s, shape);
        measures[MASS_Y][i] = (float)s->y / (float)shape.height;
        measures[MASS_X][i] = (float)s->x / (float)shape.width;
        measures[BOX_Y][i] = (float)(s->top + s->height / 2) / (float)shape.height;
        measures[BOX_X][i] = (float)(s->left + s->width / 2) / (float)shape.width;
        measures[STROKE][i] = (float)s->stroke;
    }
    const float ground = lp_float_quantile(measures[GROUND], count, 0.5);
    if (fabsf(ground - MIDDLE) < MIDDLE / 2.0F ||
        lp_float_spread(measures[GROUND], count, 0.1) > LP_WHITE / 4.0F)
        return;
    framing->ground = ground;
    framing->contrast = lp_float_quantile(measures[CONTRAST], count, 0.5);
    const float extent = lp_float_quantile(measures[EXTENT], count, 0.5);
    if (cut_alike && lp_float_spread(measures[EXTENT], count, 0.25) <= 0.15F * extent)
        framing->extent = extent;
    /* MNIST centres the mass, and most others the box: whichever they did hardly moves. */
    const bool by_mass =
        lp_float_spread(measures[MASS_Y], count, 0.1) +
            lp_float_spread(measures[MASS_X], count, 0.1) <
        lp_float_spread(measures[BOX_Y], count, 0.1) + lp_float_spread(measures[BOX_X], count, 0.1);
    framing->by_mass = by_mass;
    framing->y = lp_float_quantile(measures[by_mass ? MASS_Y : BOX_Y], count, 0.5);
    framing->x = lp_float_quantile(measures[by_mass ? MASS_X : BOX_X], count, 0.5);
    framing->stroke = lp_float_quantile(measures[STROKE], count, 0.5);
}

/* The new pixels before the span, if its centre is to lie at `share` of the side. They are
 * whole, which keeps its edge sharp, and leave room for all of it. */
static double margin(double centre, double length, double share, size_t side) {
    return fmax(fmin(round(share * (double)side - centre), (double)side - length), 0);
}

static lp_status reframe(lp_context *ctx, const lp_framing *framing, const lp_image *image,
                         const lp_subject *s, lp_shape shape, float *levels) {
    const double zoom = extent_in(s, shape) / framing->extent;
    lp_window window = {.height = zoom * (double)shape.height,
                        .width = zoom * (double)shape.width,
                        .blur = 1,
                        .outside = s->ground};
    const double y = framing->by_mass > 0 ? s->y - s->top : s->height / 2;
    const double x = framing->by_mass > 0 ? s->x - s->left : s->width / 2;
    window.top = s->top - zoom * margin(y / zoom, s->height / zoom, framing->y, shape.height);
    window.left = s->left - zoom * margin(x / zoom, s->width / zoom, framing->x, shape.width);
    /* A thin pen would leave only a faint trace: spread it to the pool's width, and strengthen it
     * by as much. */
    const double thinness = framing->stroke / (s->stroke / zoom);
    const double strength = thinness > 1.5 ? thinness : 1;
    if (strength > 1)
        window.blur = fmax(1, framing->stroke * (1 - 1 / thinness));
    LP_TRY(lp_resample(ctx, image, &window, shape, levels));
    for (size_t i = 0; i < shape.height * shape.width * shape.channels; i++) {
        const float ink = (levels[i] - s->ground) / s->contrast * (float)strength;
        levels[i] = framing->ground + fminf(ink, 1) * framing->contrast;
    }
    return LP_OK;
}

lp_status lp_framing_apply(lp_context *ctx, const lp_framing *framing, lp_image *image,
                           lp_shape shape, float *levels) {
    if (framing->extent > 0 &&
        (image->shape.height != shape.height || image->shape.width != shape.width)) {
        lp_subject s;
        lp_clean_paper(image);
        LP_TRY(lp_find_subject(ctx, image, &s));
        if (s.contrast != 0)
            return reframe(ctx, framing, image, &s, shape, levels);
    }
    const lp_window window = lp_whole_window(image);
    LP_TRY(lp_resample(ctx, image, &window, shape, levels));
    /* A subject may cover much of the border, but hardly ever three quarters of it. */
    const bool opposite = framing->ground >= MIDDLE ? lp_border_level(image, 0.75) < MIDDLE / 2.0F
                          : framing->ground >= 0    ? lp_border_level(image, 0.25) > MIDDLE * 1.5F
                                                    : false;
    for (size_t i = 0; opposite && i < shape.height * shape.width * shape.channels; i++)
        levels[i] = LP_WHITE - levels[i];
    return LP_OK;
}
