/* The second half of the `describe` kernel: from the canvas to the sums of its cells. */
#pragma once

#include "kernels/describe_draw.h"

enum { SUMS = LP_CELL_SUMS };

/* Responses much fainter than this are not raised. */
static const float faint = 0.02F;
static const float mirror_share = 0.35F;
static const float tint_weight = 0.4F;
static const float ink_weight = 0.25F;
static const float pose_weight = 0.6F;

/* What divides a response by its strength to the power of 1/2 for strokes, and else of 3/4. */
INLINE vector evener(const lp_describing *how, vector squared) {
    const vector half = root(root(squared) + faint);
    return 1 / (how->strokes ? half : half * root(half));
}

/* Splits the Sobel gradient between the two nearest of eight directions. */
INLINE void find_edges(const lp_describing *how, const vector *at, ptrdiff_t stride,
                       vector *edges) {
    const vector falling = at[stride + 1] - at[-stride - 1],
                 rising = at[-stride + 1] - at[stride - 1];
    vector dx = (at[1] - at[-1]) / 2 + (falling + rising) / 4;
    vector dy = (at[stride] - at[-stride]) / 2 + (falling - rising) / 4;
    const vector even = evener(how, dx * dx + dy * dy);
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
}

/* Splits the second derivative along each of four directions into its two signs. */
INLINE void find_curves(const lp_describing *how, const vector *at, ptrdiff_t stride,
                        vector *curves) {
    const vector twice = 2 * at[0];
    const vector bends[4] = {at[-1] + at[1] - twice, at[-stride] + at[stride] - twice,
                             (at[-stride - 1] + at[stride + 1] - twice) / 2,
                             (at[-stride + 1] + at[stride - 1] - twice) / 2};
    const vector even = evener(how, bends[0] * bends[0] + bends[1] * bends[1] +
                                        bends[2] * bends[2] + bends[3] * bends[3]);
    UNROLL for (int i = 0; i < 4; i++) {
        curves[2 * i] = even * positive(bends[i]);
        curves[2 * i + 1] = even * positive(-bends[i]);
    }
}

/* Adds scanline `y` of responses to the cells. Most weights are zero. */
INLINE void pool(const lp_pooling *grid, size_t y, const vector *responses, vector *cells) {
    for (size_t across = 0; across < grid->cells; across++) {
        const float *weights = grid->weights + across * LP_CANVAS;
        vector sums[SUMS] = {0};
        for (size_t x = 0; x < LP_CANVAS; x++)
            if (weights[x] > 0) {
                UNROLL for (size_t c = 0; c < SUMS; c++) {
                    sums[c] += weights[x] * responses[x * SUMS + c];
                }
            }
        for (size_t down = 0; down < grid->cells; down++) {
            const float weight = grid->weights[down * LP_CANVAS + y];
            if (weight > 0) {
                UNROLL for (size_t c = 0; c < SUMS; c++) {
                    cells[(down * grid->cells + across) * SUMS + c] += weight * sums[c];
                }
            }
        }
    }
}

INLINE vector total_of(const vector *values, size_t count) {
    vector total = splat(1e-12F);
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

/* Brings faint and busy cells half way together, in ratio. */
INLINE void level(vector *cells, size_t size) {
    const vector floor = total_of(cells, size) * (0.3F * SUMS / (float)size);
    for (vector *cell = cells; cell < cells + size; cell += SUMS) {
        const vector factor = 1 / root(total_of(cell, SUMS) + floor);
        UNROLL for (size_t c = 0; c < SUMS; c++) {
            cell[c] *= factor;
        }
    }
}

/* Takes the sums to the power of 3/8 for strokes, and else of 1/2, and scales them to length 1. */
INLINE void compress(const lp_describing *how, vector *cells, size_t size) {
    vector squared = splat(1e-12F);
    for (size_t i = 0; i < size; i++) {
        const vector half = root(cells[i]);
        cells[i] = how->strokes ? root(half * root(half)) : half;
        squared += cells[i] * cells[i];
    }
    const vector factor = 1 / root(squared);
    for (size_t i = 0; i < size; i++)
        cells[i] *= factor;
}

/* `opposite` says what each of a cell's sums becomes in the mirror. */
INLINE void write_cells(const lp_describing *how, const lp_pooling *grid, const vector *cells,
                        const uint8_t *opposite, float *out) {
    const float share = how->strokes ? 0 : mirror_share;
    for (size_t cell = 0; cell < grid->cells * grid->cells; cell++) {
        const size_t mirrored = cell + grid->cells - 1 - 2 * (cell % grid->cells);
        for (size_t c = 0; c < SUMS; c++)
            store(out + (cell * SUMS + c) * LP_PAD,
                  (1 - share) * cells[cell * SUMS + c] +
                      share * cells[mirrored * SUMS + opposite[c]]);
    }
}

/* The mean colour of the ink, or of each part of the image. A blank image counts as all ink. */
INLINE void write_tints(const lp_describing *how, const float *images, const vector *grey,
                        vector *tints, float *out) {
    const size_t side = lp_tint_side(how), count = how->height * how->width;
    const float blank = how->strokes ? 1e-6F : 1;
    const vector total = (how->strokes ? total_of(grey, count) : splat(0)) + blank * (float)count;
    const vector share =
        (how->strokes ? ink_weight : tint_weight) * how->gain * (float)side / total;
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++, tints += how->channels)
            for (size_t y = row * how->height / side; y < (row + 1) * how->height / side; y++) {
                const size_t end = y * how->width + (column + 1) * how->width / side;
                for (size_t at = y * how->width + column * how->width / side; at < end; at++)
                    for (size_t c = 0; c < how->channels; c++)
                        tints[c] += (how->strokes ? grey[at] + blank : splat(1)) *
                                    pixel(how, images, at, c);
            }
    tints -= lp_tint_size(how);
    for (size_t i = 0; i < lp_tint_size(how); i++)
        store(out + i * LP_PAD, share * tints[i]);
}

/* It decides where the shapes themselves are all alike. */
INLINE void write_pose(const lp_describing *how, const frame *f, float *out) {
    const vector down = splat(pose_weight / (float)how->height),
                 across = splat(pose_weight / (float)how->width);
    store(out, down * f->row);
    store(out + LP_PAD, across * f->column);
    store(out + 2 * LP_PAD, down * f->step_y * ((float)LP_CANVAS / 2));
    store(out + 3 * LP_PAD, across * f->step_x * ((float)LP_CANVAS / 2));
}

static void describe_lanes(const lp_describing *how, const float *images, vector *room,
                           float *out) {
    const size_t stride = LP_CANVAS + 2, edge_size = lp_pooling_size(&how->edges);
    const size_t curve_size = lp_pooling_size(&how->curves), size = lp_description_size(how);
    vector *grey = room, *scanline = grey + how->height * how->width,
           *canvas = scanline + how->width;
    vector *edges = canvas + (LP_CANVAS + 2) * stride, *curves = edges + LP_CANVAS * SUMS;
    vector *cells = curves + LP_CANVAS * SUMS;

    make_grey(how, images, grey);
    frame f = whole_frame(how);
    if (how->strokes)
        fit_frame(how, grey, &f, out + size * LP_PAD);
    draw(how, grey, &f, scanline, canvas);

    memset(cells, 0, size * sizeof *cells);
    for (size_t y = 0; y < LP_CANVAS; y++) {
        const vector *pixels = canvas + (y + 1) * stride + 1;
        for (size_t x = 0; x < LP_CANVAS; x++)
            find_edges(how, pixels + x, (ptrdiff_t)stride, edges + x * SUMS);
        for (size_t x = 0; curve_size && x < LP_CANVAS; x++)
            find_curves(how, pixels + x, (ptrdiff_t)stride, curves + x * SUMS);
        pool(&how->edges, y, edges, cells);
        pool(&how->curves, y, curves, cells + edge_size);
    }
    level(cells, edge_size);
    compress(how, cells, edge_size);
    compress(how, cells + edge_size, curve_size);
    write_cells(how, &how->edges, cells, (const uint8_t[]){4, 3, 2, 1, 0, 7, 6, 5}, out);
    write_cells(how, &how->curves, cells + edge_size, (const uint8_t[]){0, 1, 2, 3, 6, 7, 4, 5},
                out + edge_size * LP_PAD);
    write_tints(how, images, grey, cells + edge_size + curve_size,
                out + (edge_size + curve_size) * LP_PAD);
    if (how->strokes)
        write_pose(how, &f, out + (size - LP_POSE_SIZE) * LP_PAD);
}

static void describe(const lp_describing *how, const float *images, float *room, float *out) {
    for (size_t lane = 0; lane < LP_PAD; lane += LANES)
        describe_lanes(how, images + lane, (vector *)room, out + lane);
}
