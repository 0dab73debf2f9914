#include "dataset/digest.h"

#include <string.h>
#include <zlib.h>

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) + 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
    return hash ^ hash >> 31;
}

static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size) {
    return mix(hash, bytes ? crc32_z(1, bytes, size) : 0);
}

uint64_t lp_data_digest(const lp_context *ctx, const lp_data *data) {
    const lp_matrix *values = &data->values;
    uint64_t hash = 0;
#pragma omp parallel for num_threads(ctx->threads) reduction(+ : hash)
    for (size_t row = 0; row < values->rows; row++) {
        const char *label = lp_data_label(data, row);
        hash += mix_bytes(mix_bytes(mix(0, row), lp_row(values, row), lp_row_size(values)), label,
                          label ? strlen(label) : 0);
        for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++)
            if (lp_column_is_text(c))
                hash += mix_bytes(mix(1, row), c->cells[row], strlen(c->cells[row]));
    }
    hash = mix_bytes(hash, data->origin, values->columns * sizeof *data->origin);
    for (size_t k = 0; k < data->column_count; k++)
        for (size_t i = 0; i < data->columns[k].levels.names.count; i++) {
            const char *level = data->columns[k].levels.names.at[i];
            hash = mix_bytes(hash, level, strlen(level));
        }
    hash = mix(mix(hash, data->shape.height), data->shape.width);
    if (data->embeddings)
        hash = mix(hash, lp_data_digest(ctx, data->embeddings));
    if (data->edges.at)
        hash = mix(hash, lp_edges_sum(&data->edges));
    return data->test ? mix(hash, lp_data_digest(ctx, data->test)) : hash;
}
