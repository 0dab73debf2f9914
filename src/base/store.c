#include "base/store.h"

#include <string.h>

lp_status lp_store_add(lp_context *ctx, lp_store *store, const char *name, lp_type type,
                       size_t rows, size_t columns, lp_matrix *matrix) {
    lp_entry entry = {0};
    snprintf(entry.name, sizeof entry.name, "%s", name);
    LP_TRY(lp_matrix_new(ctx, &store->arena, type, rows, columns, &entry.matrix));
    *matrix = entry.matrix;
    return lp_buffer_append(ctx, &store->arena, &store->entries, &entry, sizeof entry);
}

lp_status lp_store_put(lp_context *ctx, lp_store *store, const char *name,
                       const lp_matrix *matrix) {
    lp_matrix copy;
    LP_TRY(lp_store_add(ctx, store, name, matrix->type, matrix->rows, matrix->columns, &copy));
    memcpy(copy.values, matrix->values, matrix->rows * lp_row_size(matrix));
    return LP_OK;
}

lp_status lp_store_put_floats(lp_context *ctx, lp_store *store, const char *name,
                              const float *values, size_t count) {
    return lp_store_put(ctx, store, name, &(lp_matrix){LP_FLOAT, 1, count, (void *)values});
}

lp_status lp_store_put_texts(lp_context *ctx, lp_store *store, const char *name,
                             const char *const *texts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(texts[i]) + 1;
    lp_matrix bytes;
    LP_TRY(lp_store_add(ctx, store, name, LP_BYTE, 1, size, &bytes));
    char *next = bytes.values;
    for (size_t i = 0; i < count; i++)
        next = stpcpy(next, texts[i]) + 1;
    return LP_OK;
}

lp_status lp_store_put_all(lp_context *ctx, lp_store *store, const lp_store *from) {
    for (size_t i = 0; i < lp_store_count(from); i++) {
        const lp_entry *entry = lp_store_entry(from, i);
        LP_TRY(lp_store_put(ctx, store, entry->name, &entry->matrix));
    }
    return LP_OK;
}

lp_status lp_store_put_part(lp_context *ctx, lp_store *store, const char *name,
                            const lp_store *part) {
    for (size_t i = 0; i < lp_store_count(part); i++) {
        const lp_entry *entry = lp_store_entry(part, i);
        const char *whole;
        LP_TRY(lp_format(ctx, &store->arena, &whole, "%s/%s", name, entry->name));
        LP_TRY(lp_store_put(ctx, store, whole, &entry->matrix));
    }
    return LP_OK;
}

lp_status lp_store_get_part(lp_context *ctx, const lp_store *store, const char *name,
                            lp_store *part) {
    const size_t length = strlen(name);
    for (size_t i = 0; i < lp_store_count(store); i++) {
        const lp_entry *whole = lp_store_entry(store, i);
        if (strncmp(whole->name, name, length) != 0 || whole->name[length] != '/')
            continue;
        lp_entry entry = {.matrix = whole->matrix};
        snprintf(entry.name, sizeof entry.name, "%s", whole->name + length + 1);
        LP_TRY(lp_buffer_append(ctx, &part->arena, &part->entries, &entry, sizeof entry));
    }
    return LP_OK;
}

const lp_matrix *lp_store_find(const lp_store *store, const char *name) {
    for (size_t i = 0; i < lp_store_count(store); i++)
        if (strcmp(lp_store_entry(store, i)->name, name) == 0)
            return &lp_store_entry(store, i)->matrix;
    return NULL;
}

static bool size_matches(size_t size, size_t wanted) {
    return wanted == LP_ANY ? size > 0 : size == wanted;
}

lp_status lp_store_damaged(lp_context *ctx, const char *name) {
    return LP_FAIL(ctx, LP_BAD_INPUT, "the model is damaged: '%s' is missing or malformed", name);
}

lp_status lp_store_get(lp_context *ctx, const lp_store *store, const char *name, lp_type type,
                       size_t rows, size_t columns, lp_matrix *matrix) {
    const lp_matrix *found = lp_store_find(store, name);
    if (!found || found->type != type || !size_matches(found->rows, rows) ||
        !size_matches(found->columns, columns))
        return lp_store_damaged(ctx, name);
    *matrix = *found;
    return LP_OK;
}

lp_status lp_store_get_floats(lp_context *ctx, const lp_store *store, const char *name,
                              size_t count, const float **values) {
    lp_matrix line;
    LP_TRY(lp_store_get(ctx, store, name, LP_FLOAT, 1, count, &line));
    *values = line.values;
    return LP_OK;
}

lp_status lp_store_get_text(lp_context *ctx, const lp_store *store, const char *name,
                            const char **text) {
    lp_matrix bytes;
    LP_TRY(lp_store_get(ctx, store, name, LP_BYTE, 1, LP_ANY, &bytes));
    *text = bytes.values;
    return (*text)[bytes.columns - 1] ? lp_store_damaged(ctx, name) : LP_OK;
}

lp_status lp_store_get_texts(lp_context *ctx, lp_arena *arena, const lp_store *store,
                             const char *name, lp_texts *texts) {
    const char *text;
    LP_TRY(lp_store_get_text(ctx, store, name, &text));
    *texts = (lp_texts){0};
    for (const char *end = text + lp_store_find(store, name)->columns; text < end;
         text += strlen(text) + 1)
        LP_TRY(lp_texts_add(ctx, arena, texts, text));
    return LP_OK;
}

void lp_store_clear(lp_store *store) {
    lp_arena_clear(&store->arena);
    *store = (lp_store){0};
}
