/* Neighbours attract and random pairs repel, by stochastic gradient descent on the objective of
 * LargeVis (Tang et al., 2016). */
#include "graph/map.h"

#include "base/random.h"
#include "neighbours/nearest.h"

#include <math.h>

enum { NEIGHBOURS = 8, ANCHORS = 3, SMOOTHINGS = 10, EPOCHS = 120, REPULSIONS = 3 };

typedef struct spot {
    float x, y;
} spot;

/* Noise that is smoothed over the graph tends to its slowest modes, which make a good start. */
static void start(const lp_neighbours *near, lp_random *random, spot *spots) {
    const size_t count = near->rows;
    for (size_t i = 0; i < count; i++)
        spots[i] = (spot){(float)lp_random_unit(random), (float)lp_random_unit(random)};
    for (size_t edge = 0; edge < SMOOTHINGS * count * near->k; edge++) {
        spot *a = &spots[edge % count];
        spot *b = &spots[near->index[edge % count * near->k + edge / count % near->k]];
        *a = *b = (spot){(a->x + b->x) / 2, (a->y + b->y) / 2};
    }
    spot mean = {0}, spread = {1e-20F, 1e-20F};
    for (size_t i = 0; i < count; i++)
        mean = (spot){mean.x + spots[i].x / (float)count, mean.y + spots[i].y / (float)count};
    for (size_t i = 0; i < count; i++) {
        spots[i] = (spot){spots[i].x - mean.x, spots[i].y - mean.y};
        spread.x += spots[i].x * spots[i].x / (float)count;
        spread.y += spots[i].y * spots[i].y / (float)count;
    }
    for (size_t i = 0; i < count; i++)
        spots[i] = (spot){6 * spots[i].x / sqrtf(spread.x) + (float)lp_random_unit(random),
                          6 * spots[i].y / sqrtf(spread.y) + (float)lp_random_unit(random)};
}

static void attract(spot *a, spot *b, float rate) {
    const float x = b->x - a->x, y = b->y - a->y;
    const float pull = rate * (0.005F + 1 / (1 + x * x + y * y)); /* Never so weak as to strand. */
    *a = (spot){a->x + pull * x, a->y + pull * y};
    *b = (spot){b->x - pull * x, b->y - pull * y};
}

static void repel(spot *a, spot b, float rate) {
    const float x = a->x - b.x, y = a->y - b.y, squared = x * x + y * y;
    const float push = 2 * rate / ((0.05F + squared) * (1 + squared));
    *a = (spot){a->x + push * x, a->y + push * y};
}

static void relax(const lp_neighbours *near, lp_random *random, spot *spots) {
    const size_t count = near->rows;
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        const float rate = 1 - (float)epoch / EPOCHS;
        const float shrink = 1 - rate / 50; /* Keeps islands from drifting off. */
        for (size_t i = 0; i < count; i++)
            spots[i] = (spot){spots[i].x * shrink, spots[i].y * shrink};
        for (size_t rank = 1; rank < near->k; rank++) {
            for (size_t i = 0; i < count; i++)
                attract(&spots[i], &spots[near->index[i * near->k + rank]], rate);
            /* One random shift pairs every row with another. */
            for (int repulsion = 0; repulsion < REPULSIONS; repulsion++)
                for (size_t i = 0, other = lp_random_below(random, count); i < count; i++) {
                    repel(&spots[i], spots[other], rate);
                    other = other + 1 < count ? other + 1 : 0;
                }
        }
    }
}

/* A row lies by its nearest anchor, drawn towards the next ones unless those are across a gap. */
static spot join(const lp_neighbours *anchors, size_t row, const spot *spots) {
    const int32_t *index = anchors->index + row * anchors->k;
    const float *squared = anchors->squared + row * anchors->k;
    spot at = spots[index[0]];
    for (size_t rank = 1; rank < anchors->k && squared[0] > 0; rank++) {
        spot other = spots[index[rank]];
        attract(&at, &other, squared[0] / squared[rank] / (float)(rank + 1));
    }
    return at;
}

lp_status lp_map_rows(lp_context *ctx, lp_arena *arena, const lp_rows *rows, lp_map *map) {
    const size_t columns = rows->matrix.columns;
    *map = (lp_map){.is_values = columns <= 2};
    LP_NEW(ctx, arena, map->x, rows->count);
    LP_NEW(ctx, arena, map->y, rows->count);
    if (map->is_values || !rows->count) {
        for (size_t i = 0; i < rows->count; i++) {
            map->x[i] = lp_value(&rows->matrix, lp_rows_at(rows, i), 0);
            map->y[i] = columns == 2 ? lp_value(&rows->matrix, lp_rows_at(rows, i), 1) : 0;
        }
        return LP_OK;
    }
    LP_SCRATCH(scratch);
    lp_rows sample;
    lp_neighbours near;
    spot *spots;
    LP_TRY(lp_rows_sample(ctx, &scratch, rows, LP_MAP_ROWS, &sample));
    LP_TRY(lp_neighbours_exact(ctx, &scratch, &sample, &sample, lp_min(NEIGHBOURS, sample.count),
                               &near));
    LP_NEW(ctx, &scratch, spots, sample.count);
    lp_random random = lp_random_seeded(LP_DATA_SEED);
    start(&near, &random, spots);
    relax(&near, &random, spots);
    const bool sampled = sample.count < rows->count;
    if (sampled)
        LP_TRY(lp_neighbours_exact(ctx, &scratch, rows, &sample, ANCHORS, &near));
    for (size_t i = 0; i < rows->count; i++) {
        const spot at = sampled ? join(&near, i, spots) : spots[i];
        map->x[i] = at.x;
        map->y[i] = at.y;
    }
    return LP_OK;
}
