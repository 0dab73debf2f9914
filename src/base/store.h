/* Named arrays: everything that a method learns goes in a store, so that models are saved and
 * loaded without code for each method. store_file.c has the file format. */
#pragma once

#include "base/files/input.h"
#include "base/matrix.h"
#include "base/texts.h"

#include <stdio.h>

enum { LP_NAME_SIZE = 32 };

typedef struct lp_entry {
    char name[LP_NAME_SIZE];
    lp_matrix matrix;
} lp_entry;

/* All zero is empty. */
typedef struct lp_store {
    lp_arena arena;
    lp_buffer entries;
} lp_store;

/* Stands for a size that the caller does not know beforehand, which must be at least 1. */
#define LP_ANY SIZE_MAX

/* Adds a zeroed array for the caller to fill. */
lp_status lp_store_add(lp_context *ctx, lp_store *store, const char *name, lp_type type,
                       size_t rows, size_t columns, lp_matrix *matrix);
/* These add a copy. */
lp_status lp_store_put(lp_context *ctx, lp_store *store, const char *name, const lp_matrix *matrix);
lp_status lp_store_put_floats(lp_context *ctx, lp_store *store, const char *name,
                              const float *values, size_t count);
lp_status lp_store_put_texts(lp_context *ctx, lp_store *store, const char *name,
                             const char *const *texts, size_t count);
lp_status lp_store_put_all(lp_context *ctx, lp_store *store, const lp_store *from);
/* Adds copies of all of a store's arrays as a part, whose names start with `name` and a slash. */
lp_status lp_store_put_part(lp_context *ctx, lp_store *store, const char *name,
                            const lp_store *part);
/* Fills an empty store with that part's arrays, which it shares. */
lp_status lp_store_get_part(lp_context *ctx, const lp_store *store, const char *name,
                            lp_store *part);

/* NULL if there is no such array. */
const lp_matrix *lp_store_find(const lp_store *store, const char *name);
/* These fail unless the array is there with that type and size: a store may come from a file. */
lp_status lp_store_get(lp_context *ctx, const lp_store *store, const char *name, lp_type type,
                       size_t rows, size_t columns, lp_matrix *matrix);
lp_status lp_store_get_floats(lp_context *ctx, const lp_store *store, const char *name,
                              size_t count, const float **values);
lp_status lp_store_get_text(lp_context *ctx, const lp_store *store, const char *name,
                            const char **text);
lp_status lp_store_get_texts(lp_context *ctx, lp_arena *arena, const lp_store *store,
                             const char *name, lp_texts *texts);
/* Fails, for an array whose content makes no sense. */
lp_status lp_store_damaged(lp_context *ctx, const char *name);

void lp_store_write(FILE *stream, const lp_store *store);
lp_status lp_store_read(lp_context *ctx, lp_input *input, lp_store *store);
void lp_store_clear(lp_store *store);

static inline size_t lp_store_count(const lp_store *store) {
    return store->entries.size / sizeof(lp_entry);
}

static inline const lp_entry *lp_store_entry(const lp_store *store, size_t index) {
    return (const lp_entry *)store->entries.data + index;
}
