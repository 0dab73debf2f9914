/* The `describe` kernel, included by shared.h. Each lane of a vector belongs to another image, so
 * that all of it is plain arithmetic, and no image's result depends on the others. */
#pragma once

#include "kernels/vector.h"

enum { CHANNELS = LP_STROKE_CHANNELS };

INLINE vector greater(vector a, vector b) {
    return -lesser(-a, -b);
}

INLINE vector positive(vector value) {
    return greater(value, splat(0));
}

INLINE vector magnitude(vector value) {
    return (vector)((int_vector)value & INT32_MAX);
}

/* Canvas pixel (y, x), counted from its middle, shows the image at
 * (row + y step_y, column + x step_x + y step_y slant). */
typedef struct frame {
    vector row, column, step_y, step_x, slant;
} frame;

/* The ink's deviation, as a share of the canvas, once its size is evened out. */
static const float ink_spread = 0.22F;

INLINE frame find_frame(const lp_strokes *s, const float *images) {
    const float middle_y = (float)(s->height - 1) / 2, middle_x = (float)(s->width - 1) / 2;
    vector mass = splat(1e-6F), y1 = {0}, x1 = {0}, yy = {0}, xy = {0}, xx = {0};
    for (size_t i = 0; i < s->height; i++) {
        const float y = (float)i - middle_y;
        vector sum = {0}, first = {0};
        for (size_t j = 0; j < s->width; j++) {
            const float x = (float)j - middle_x;
            const vector ink = magnitude(load(images + (i * s->width + j) * LP_PAD));
            sum += ink;
            first += x * ink;
            xx += x * x * ink;
        }
        mass += sum;
        y1 += y * sum;
        yy += y * y * sum;
        x1 += first;
        xy += y * first;
    }
    y1 /= mass;
    x1 /= mass;
    yy = positive(yy / mass - y1 * y1) + 0.1F;
    xy = xy / mass - y1 * x1;
    const vector slant = s->straighten * greater(lesser(xy / yy, splat(1)), splat(-1));
    xx = positive(xx / mass - x1 * x1 - 2 * slant * xy + slant * slant * yy) + 0.1F;
    /* The longer side is brought to size, and the shorter one half way, in ratio. */
    const vector tall = root(yy) / (ink_spread * (float)s->height);
    const vector wide = root(xx) / (ink_spread * (float)s->width), longer = greater(tall, wide);
    return (frame){middle_y + s->straighten * y1, middle_x + s->straighten * x1,
                   (1 + s->straighten * (root(longer * tall) - 1)) *
                       ((float)s->height / (float)s->canvas_height),
                   (1 + s->straighten * (root(longer * wide) - 1)) *
                       ((float)s->width / (float)s->canvas_width),
                   slant};
}

/* The pixels from `first` up to `end` are all that any lane's tent, around `at`, can cover. */
typedef struct span {
    int first, end;
} span;

INLINE span find_span(vector at, vector radius, size_t size) {
    const float low = least_lane(at - radius), high = -least_lane(-(at + radius));
    return (span){low > 0 ? (int)(low < (float)size ? low : (float)size) : 0,
                  high < (float)size ? (int)(high > -1 ? high + 1 : 0) : (int)size};
}

/* Resamples with a tent, which is bilinear interpolation unless the image shrinks by much. */
INLINE void draw(const lp_strokes *s, const float *images, vector *line, vector *canvas) {
    const frame f = find_frame(s, images);
    const vector radius_y = greater(splat(1), f.step_y * 0.75F),
                 radius_x = greater(splat(1), f.step_x * 0.75F);
    const vector thin_y = 1 / radius_y, thin_x = 1 / radius_x;
    for (size_t y = 0; y < s->canvas_height; y++) {
        const vector down = ((float)y - (float)(s->canvas_height - 1) / 2) * f.step_y,
                     row = f.row + down;
        const span rows = find_span(row, radius_y, s->height);
        memset(line, 0, s->width * sizeof *line);
        for (int i = rows.first; i < rows.end; i++) {
            const vector weight = positive(1 - magnitude(row - (float)i) * thin_y) * thin_y;
            for (size_t j = 0; j < s->width; j++)
                line[j] += weight * load(images + ((size_t)i * s->width + j) * LP_PAD);
        }
        const vector left = f.column + down * f.slant - (float)(s->canvas_width - 1) / 2 * f.step_x;
        for (size_t x = 0; x < s->canvas_width; x++) {
            const vector column = left + (float)x * f.step_x;
            const span columns = find_span(column, radius_x, s->width);
            vector sum = {0};
            for (int j = columns.first; j < columns.end; j++)
                sum += positive(1 - magnitude(column - (float)j) * thin_x) * line[j];
            canvas[(y + 1) * (s->canvas_width + 2) + x + 1] = sum * thin_x;
        }
    }
}

/* What evens out a response of this squared strength. */
INLINE vector evener(const lp_strokes *s, vector squared) {
    const vector half = root(root(squared) + 0.05F);
    return 1 / (1 - s->contrast + s->contrast * half * root(half));
}

/* Splits the Sobel gradient between the two nearest of eight directions, and the second derivative
 * along each of four into its two signs. */
INLINE void respond(const lp_strokes *s, const vector *at, ptrdiff_t stride, vector *edges,
                    vector *curves) {
    const vector nw = at[-stride - 1], n = at[-stride], ne = at[-stride + 1], w = at[-1], e = at[1];
    const vector sw = at[stride - 1], so = at[stride], se = at[stride + 1];
    vector dx = (e - w) / 2 + (ne - nw + se - sw) / 4, dy = (so - n) / 2 + (sw - nw + se - ne) / 4;
    const vector even = evener(s, dx * dx + dy * dy);
    dx *= even;
    dy *= even;
    edges[0] = positive(dx - magnitude(dy));
    edges[2] = positive(dy - magnitude(dx));
    edges[4] = positive(-dx - magnitude(dy));
    edges[6] = positive(-dy - magnitude(dx));
    edges[1] = 1.41421356F * positive(lesser(dx, dy));
    edges[3] = 1.41421356F * positive(lesser(-dx, dy));
    edges[5] = 1.41421356F * positive(lesser(-dx, -dy));
    edges[7] = 1.41421356F * positive(lesser(dx, -dy));

    const vector twice = 2 * at[0];
    const vector bends[4] = {w + e - twice, n + so - twice, (nw + se - twice) / 2,
                             (ne + sw - twice) / 2};
    const vector level = evener(s, bends[0] * bends[0] + bends[1] * bends[1] + bends[2] * bends[2] +
                                       bends[3] * bends[3]);
    UNROLL for (int i = 0; i < 4; i++) {
        curves[2 * i] = level * positive(bends[i]);
        curves[2 * i + 1] = level * positive(-bends[i]);
    }
}

/* Adds line `y` of responses to the cells. Most weights are zero. */
INLINE void pool(const lp_strokes *s, const lp_pooling *grid, size_t y, const vector *responses,
                 vector *cells) {
    for (size_t across = 0; across < grid->across; across++) {
        const float *weights = grid->horizontal + across * s->canvas_width;
        vector sums[CHANNELS] = {0};
        for (size_t x = 0; x < s->canvas_width; x++)
            if (weights[x] > 0) {
                UNROLL for (size_t c = 0; c < CHANNELS; c++) {
                    sums[c] += weights[x] * responses[x * CHANNELS + c];
                }
            }
        for (size_t down = 0; down < grid->down; down++) {
            const float weight = grid->vertical[down * s->canvas_height + y];
            if (weight > 0) {
                UNROLL for (size_t c = 0; c < CHANNELS; c++) {
                    cells[(down * grid->across + across) * CHANNELS + c] += weight * sums[c];
                }
            }
        }
    }
}

/* Square roots, scaled to length 1. */
INLINE void finish(const vector *cells, size_t count, float *out) {
    vector total = splat(1e-12F);
    for (size_t i = 0; i < count; i++)
        total += cells[i];
    const vector share = 1 / total;
    for (size_t i = 0; i < count; i++)
        store(out + i * LP_PAD, root(cells[i] * share));
}

static void describe(const lp_strokes *s, const float *images, float *room, float *out) {
    const size_t stride = s->canvas_width + 2;
    const size_t edge_count = s->edges.down * s->edges.across * CHANNELS;
    const size_t curve_count = s->curves.down * s->curves.across * CHANNELS;
    vector *canvas = (vector *)room, *line = canvas + (s->canvas_height + 2) * stride;
    vector *edges = line + s->width, *curves = edges + s->canvas_width * CHANNELS;
    vector *cells = curves + s->canvas_width * CHANNELS;
    for (size_t lane = 0; lane < LP_PAD; lane += LANES) {
        draw(s, images + lane, line, canvas);
        memset(cells, 0, (edge_count + curve_count) * sizeof *cells);
        for (size_t y = 0; y < s->canvas_height; y++) {
            for (size_t x = 0; x < s->canvas_width; x++)
                respond(s, canvas + (y + 1) * stride + x + 1, (ptrdiff_t)stride,
                        edges + x * CHANNELS, curves + x * CHANNELS);
            pool(s, &s->edges, y, edges, cells);
            pool(s, &s->curves, y, curves, cells + edge_count);
        }
        finish(cells, edge_count, out + lane);
        finish(cells + edge_count, curve_count, out + edge_count * LP_PAD + lane);
    }
}
