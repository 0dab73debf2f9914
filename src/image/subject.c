#include "image/subject.h"

#include <string.h>

/* Marks fainter than this share of the contrast are the paper's own. */
static const float grain = 0.1F;

float lp_border_level(const lp_image *image, double share) {
    const size_t height = image->shape.height, width = image->shape.width;
    size_t counts[LP_WHITE + 1] = {0}, total = 0, level = 0;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x += y == 0 || y == height - 1 ? 1 : lp_max(width - 1, 1)) {
            counts[lrintf(lp_luma_at(image, y, x))]++;
            total++;
        }
    for (size_t below = counts[0]; (double)below < share * (double)total;)
        below += counts[++level];
    return (float)level;
}

static float find_contrast(const lp_image *image, float ground) {
    float darkest = ground, lightest = ground;
    for (size_t y = 0; y < image->shape.height; y++)
        for (size_t x = 0; x < image->shape.width; x++) {
            const float level = lp_luma_at(image, y, x);
            darkest = level < darkest ? level : darkest;
            lightest = level > lightest ? level : lightest;
        }
    return (lightest - ground > ground - darkest ? lightest : darkest) - ground;
}

static float ink_at(const lp_image *image, const lp_subject *s, size_t y, size_t x) {
    if (y >= image->shape.height || x >= image->shape.width)
        return 0;
    const float ink = (lp_luma_at(image, y, x) - s->ground) / s->contrast;
    return ink > grain ? ink : 0;
}

/* The span that holds the ink, less any specks that lie far from the rest. */
static void find_span(const float *ink, size_t size, double *start, double *length) {
    static const float speck = 0.01F;
    float total = 0, before = 0;
    for (size_t i = 0; i < size; i++)
        total += ink[i];
    size_t first = 0, last = 0;
    for (size_t i = 0, gap = size; i < size; before += ink[i++]) {
        if (ink[i] == 0) {
            gap++;
            continue;
        }
        if (gap > size / 16 && before <= speck * total)
            first = i;
        else if (gap > size / 16 && total - before <= speck * total)
            break;
        last = i;
        gap = 0;
    }
    *start = (double)first;
    *length = (double)(last + 1 - first);
}

lp_status lp_find_subject(lp_context *ctx, const lp_image *image, lp_subject *s) {
    *s = (lp_subject){.ground = lp_border_level(image, 0.5)};
    s->contrast = find_contrast(image, s->ground);
    if (s->contrast == 0)
        return LP_OK;
    const size_t height = image->shape.height, width = image->shape.width;
    LP_SCRATCH(scratch);
    float *by_scanline;
    LP_NEW(ctx, &scratch, by_scanline, height + width);
    float *by_column = by_scanline + height;
    double area = 0, edges = 0;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            const float ink = ink_at(image, s, y, x);
            const float down = ink_at(image, s, y + 1, x) - ink;
            const float right = ink_at(image, s, y, x + 1) - ink;
            edges += sqrtf(down * down + right * right);
            area += ink;
            s->y += ink * ((double)y + 0.5);
            s->x += ink * ((double)x + 0.5);
            by_scanline[y] += ink;
            by_column[x] += ink;
        }
    s->y /= area;
    s->x /= area;
    s->stroke = 2 * area / edges; /* A line has an edge on either side. */
    find_span(by_scanline, height, &s->top, &s->height);
    find_span(by_column, width, &s->left, &s->width);
    return LP_OK;
}

void lp_clean_paper(lp_image *image) {
    const float ground = lp_border_level(image, 0.5), contrast = find_contrast(image, ground);
    if (contrast == 0)
        return;
    const float shade = (lp_border_level(image, contrast < 0 ? 0.02 : 0.98) - ground) / contrast;
    const float least = fminf(grain + 1.5F * shade, 0.6F);
    const lp_shape shape = image->shape;
    for (size_t y = 0; y < shape.height; y++)
        for (size_t x = 0; x < shape.width; x++)
            if ((lp_luma_at(image, y, x) - ground) / contrast <= least)
                memset(image->pixels + (y * shape.width + x) * shape.channels, (int)ground,
                       shape.channels);
}
