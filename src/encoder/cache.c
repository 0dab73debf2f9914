#include "encoder/cache.h"

#include "base/files/lock.h"
#include "base/files/paths.h"
#include "encoder/find.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct entry {
    uint64_t key, check;
} entry;

static entry entry_of(uint64_t key, const lp_matrix *vectors, size_t row) {
    return (entry){key, XXH3_64bits_withSeed(lp_row(vectors, row), lp_row_size(vectors), key)};
}

static void close_file(const int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
}

lp_status lp_vector_cache_open(lp_context *ctx, lp_arena *arena, uint64_t kind,
                               lp_vector_cache *cache) {
    const lp_path folder = lp_cache_path("vectors", "");
    *cache = (lp_vector_cache){0};
    if (!*folder.text)
        return LP_OK;
    LP_TRY(lp_format(ctx, arena, &cache->keys_path, "%s%016" PRIx64 ".keys", folder.text, kind));
    return lp_format(ctx, arena, &cache->vectors_path, "%s%016" PRIx64 ".f32", folder.text, kind);
}

void lp_vector_cache_read(const lp_vector_cache *cache, const lp_lookup *wanted,
                          const lp_matrix *vectors, bool *found) {
    if (!cache->keys_path)
        return;
    LP_AUTO(close_file) const int keys = open(cache->keys_path, O_RDONLY | O_CLOEXEC);
    LP_AUTO(close_file) const int values = open(cache->vectors_path, O_RDONLY | O_CLOEXEC);
    const size_t size = lp_row_size(vectors);
    entry entries[1024];
    ssize_t got = sizeof entries;
    for (size_t first = 0; keys >= 0 && values >= 0 && got == sizeof entries;
         first += LP_COUNT(entries)) {
        got = read(keys, entries, sizeof entries);
        for (size_t i = 0; got > 0 && i < (size_t)got / sizeof *entries; i++) {
            const int32_t item = lp_lookup_first(wanted, entries[i].key);
            const size_t row = (size_t)item;
            if (item != LP_NO_ITEM && !found[row])
                found[row] = pread(values, lp_row(vectors, row), size,
                                   (off_t)((first + i) * size)) == (ssize_t)size &&
                             entry_of(entries[i].key, vectors, row).check == entries[i].check;
        }
    }
}

static bool write_at(int descriptor, const void *items, size_t size, size_t first, size_t count) {
    errno = ENOSPC; /* The cause of a short write. */
    return pwrite(descriptor, items, count * size, (off_t)(first * size)) ==
           (ssize_t)(count * size);
}

/* A vector says much about its picture or text, so only its owner may read it. */
static int open_private(const char *path) {
    return lp_make_folders(path, 0700) ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
}

lp_status lp_vector_cache_add(lp_context *ctx, const lp_vector_cache *cache, const uint64_t *keys,
                              const lp_rows *vectors) {
    if (!cache->keys_path)
        return LP_FAIL(ctx, LP_IO_ERROR, "neither HOME nor LABELPROP_CACHE is set");
    LP_SCRATCH(scratch);
    lp_matrix values;
    entry *entries;
    LP_TRY(lp_rows_copy(ctx, &scratch, vectors, &values));
    LP_NEW(ctx, &scratch, entries, values.rows);
    for (size_t i = 0; i < values.rows; i++)
        entries[i] = entry_of(keys[lp_rows_at(vectors, i)], &values, i);
    LP_AUTO(close_file) const int keys_file = open_private(cache->keys_path);
    LP_AUTO(close_file) const int values_file = open_private(cache->vectors_path);
    LP_LOCK(lock);
    if (keys_file >= 0 && values_file >= 0) {
        LP_TRY(lp_lock_take(ctx, cache->keys_path, &lock));
        const size_t first = (size_t)lseek(lock.descriptor, 0, SEEK_END) / sizeof *entries;
        if (write_at(values_file, values.values, lp_row_size(&values), first, values.rows) &&
            write_at(lock.descriptor, entries, sizeof *entries, first, values.rows))
            return LP_OK;
    }
    return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: %s", cache->vectors_path, strerror(errno));
}
