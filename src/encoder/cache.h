/* Vectors that were computed before, kept by a key of their content in the user's cache folder.
 *
 * One file lists the keys, each with a checksum of its vector, and another has the vectors in the
 * same order. Both only grow, under a lock. Readers take none: what a crash or another process has
 * left half written fails its checksum, and is computed again. */
#pragma once

#include "base/lookup.h"
#include "base/matrix.h"

typedef struct lp_vector_cache {
    const char *keys_path, *vectors_path; /* NULL if there is no cache folder. */
} lp_vector_cache;

/* `kind` tells the encoder and its settings. Creates nothing. */
lp_status lp_vector_cache_open(lp_context *ctx, lp_arena *arena, uint64_t kind,
                               lp_vector_cache *cache);
/* Fills and marks the first row with each of the wanted keys that it has. */
void lp_vector_cache_read(const lp_vector_cache *cache, const lp_lookup *wanted,
                          const lp_matrix *vectors, bool *found);
/* `keys` has one for each row of the matrix. */
lp_status lp_vector_cache_add(lp_context *ctx, const lp_vector_cache *cache, const uint64_t *keys,
                              const lp_rows *vectors);
