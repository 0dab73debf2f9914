#include "dataset/identity/identity.h"

#include "base/lookup.h"
#include "dataset/columns.h"
#include "dataset/identity/content.h"

enum { LOOK_SIDE = 8, FEWEST_EDGES = 8, MOST_CHANGED_EDGES = 6 };

const char *const *lp_row_names(const lp_data *data) {
    const lp_column *id = lp_data_id(data);
    return lp_data_is_pictures(data) ? data->row_names.at : id ? id->cells : NULL;
}

lp_status lp_row_contents(lp_context *ctx, lp_arena *arena, const lp_data *data, bool with_ids,
                          uint64_t **contents) {
    const size_t rows = data->values.rows;
    uint64_t *made;
    LP_NEW(ctx, arena, made, rows);
#pragma omp parallel for num_threads(ctx->threads) if (!data->contents)
    for (size_t row = 0; row < rows; row++)
        made[row] = with_ids ? lp_data_content(data, row) : lp_data_content_without_ids(data, row);
    *contents = made;
    return LP_OK;
}

lp_status lp_find_twins(lp_context *ctx, lp_arena *arena, const lp_data *data, bool **twinned) {
    *twinned = NULL;
    if (!lp_data_id(data))
        return LP_OK;
    LP_SCRATCH(scratch);
    uint64_t *contents;
    lp_lookup equal;
    LP_TRY(lp_row_contents(ctx, &scratch, data, false, &contents));
    LP_TRY(lp_lookup_new(ctx, &scratch, contents, data->values.rows, &equal));
    LP_NEW(ctx, arena, *twinned, data->values.rows);
    for (size_t row = 0; row < data->values.rows; row++)
        if (equal.next[row] != LP_NO_ITEM)
            (*twinned)[row] = (*twinned)[equal.next[row]] = true;
    return LP_OK;
}

/* FNV-1a over the values' bits as floats (-0 as 0), with a fold so that high bits reach low ones.
 */
static uint64_t add_to_fingerprint(uint64_t hash, double number) {
    const float value = (float)number + 0.0F;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * 0x100000001b3;
    return hash ^ hash >> 32;
}

uint64_t lp_row_fingerprint(const lp_data *data, size_t row, bool with_ignored) {
    uint64_t hash = 0xcbf29ce484222325;
    if (!data->features || lp_data_is_images(data)) {
        for (size_t j = 0; j < data->values.columns; j++)
            hash = add_to_fingerprint(hash, lp_data_value(data, row, lp_data_column_now(data, j)));
        return hash;
    }
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++) {
        double number;
        if (c->gaps) /* Version 1 took no such column. */
            continue;
        if (c->plain && c->role == LP_FEATURE && c->kind == LP_NUMBER)
            hash = add_to_fingerprint(hash, lp_data_value(data, row, c->place));
        else if ((c->plain || (with_ignored && c->role == LP_IGNORED)) && c->cells &&
                 lp_parse_number(c->cells[row], &number))
            hash = add_to_fingerprint(hash, number);
    }
    return hash;
}

/* The mean level in one cell of a grid over the picture. */
static float cell_level(const lp_data *data, size_t row, size_t down, size_t across) {
    const lp_shape shape = data->shape;
    const size_t top = down * shape.height / LOOK_SIDE, left = across * shape.width / LOOK_SIDE;
    const size_t height = lp_max((down + 1) * shape.height / LOOK_SIDE - top, 1);
    const size_t width = lp_max((across + 1) * shape.width / LOOK_SIDE - left, 1) * shape.channels;
    float sum = 0;
    for (size_t y = top; y < top + height; y++)
        for (size_t at = 0; at < width; at++)
            sum += lp_value(&data->values, row, (y * shape.width + left) * shape.channels + at);
    return sum / (float)(height * width);
}

/* A difference hash: a bit for each cell, set if the next one across is clearly lighter. */
static uint64_t look_of(const lp_data *data, size_t row) {
    float levels[LOOK_SIDE * LOOK_SIDE], low = INFINITY, high = -INFINITY;
    for (size_t at = 0; at < LP_COUNT(levels); at++) {
        levels[at] = cell_level(data, row, at / LOOK_SIDE, at % LOOK_SIDE);
        low = fminf(low, levels[at]);
        high = fmaxf(high, levels[at]);
    }
    uint64_t look = 0;
    for (size_t at = 0; at < LP_COUNT(levels); at++)
        look = look << 1 | (levels[(at + 1) % LP_COUNT(levels)] - levels[at] > (high - low) / 64);
    return look;
}

bool lp_looks_like(const lp_data *data, size_t row, uint64_t likeness) {
    const int edges = __builtin_popcountll(likeness);
    const int changed = __builtin_popcountll(likeness ^ look_of(data, row));
    return edges >= FEWEST_EDGES && changed <= MOST_CHANGED_EDGES && 4 * changed <= edges;
}

lp_identity lp_row_identity(const lp_data *data, size_t row, const bool *twinned) {
    return (lp_identity){.content = lp_data_content(data, row),
                         .likeness = lp_data_is_pictures(data)
                                         ? look_of(data, row)
                                         : lp_data_content_without_ids(data, row),
                         .twinned = twinned && twinned[row]};
}

bool lp_is_counter(const char *const *texts, size_t count) {
    double first = 0, number;
    for (size_t i = 0; i < count; i++) {
        if (!lp_parse_digits(texts[i], &number))
            return false;
        first = i ? first : number;
        if (first > 1 || number != first + (double)i)
            return false;
    }
    return true;
}
