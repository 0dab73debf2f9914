#include "base/memory.h"

#include "base/machine.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20 };

/* Heads every allocation. A buffer's bytes follow it directly, and so can find it. */
struct lp_block {
    struct lp_block *next;
    struct lp_block *previous; /* NULL for the arena's first. */
};

static char *align(char *address, size_t alignment) {
    return address + (-(uintptr_t)address & (alignment - 1));
}

/* The kernel promises more than it has and kills the process later, so refuse here instead. */
static bool fits_machine(double bytes) {
    return bytes < HUGE_PAGE || bytes < lp_machine_memory();
}

static void explain_shortage(lp_context *ctx, double bytes) {
    lp_explain(ctx, "out of memory: %.0f MB more are needed", bytes / 1e6 + 0.5);
}

/* Huge pages spare the first touch of a large array 511 of every 512 page faults. The advice covers
 * the whole block: on a part it would split the mapping, which realloc could then only copy. */
static void prefer_huge_pages(struct lp_block *block, size_t size) {
#ifdef MADV_HUGEPAGE
    if (size >= 2 * (size_t)HUGE_PAGE) {
        const size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - into_page, into_page + malloc_usable_size(block), MADV_HUGEPAGE);
    }
#endif
}

static void link_block(lp_arena *arena, struct lp_block *block) {
    if (block->previous)
        block->previous->next = block;
    else
        arena->blocks = block;
    if (block->next)
        block->next->previous = block;
}

void *lp_allocate(lp_context *ctx, lp_arena *arena, size_t rows, size_t columns, size_t size) {
    const double wanted = (double)rows * (double)columns * (double)size;
    const size_t bytes = rows * columns * size;
    struct lp_block *block =
        fits_machine(wanted) ? calloc(1, sizeof *block + ALIGNMENT + bytes) : NULL;
    if (!block) {
        explain_shortage(ctx, wanted);
        return NULL;
    }
    block->next = arena->blocks;
    link_block(arena, block);
    prefer_huge_pages(block, bytes);
    return align((char *)(block + 1), ALIGNMENT);
}

void lp_arena_clear(lp_arena *arena) {
    struct lp_block *block = LP_TAKE(arena->blocks);
    while (block) {
        struct lp_block *next = block->next;
        free(block);
        block = next;
    }
}

void lp_arena_adopt(lp_arena *arena, lp_arena *from) {
    while (from->blocks) {
        struct lp_block *block = from->blocks;
        from->blocks = block->next;
        *block = (struct lp_block){.next = arena->blocks};
        link_block(arena, block);
    }
}

lp_status lp_copy_text(lp_context *ctx, lp_arena *arena, const char *text, const char **copy) {
    return lp_format(ctx, arena, copy, "%s", text);
}

lp_status lp_format(lp_context *ctx, lp_arena *arena, const char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *formatted;
    LP_NEW(ctx, arena, formatted, size);
    va_start(arguments, format);
    vsnprintf(formatted, size, format, arguments);
    va_end(arguments);
    *text = formatted;
    return LP_OK;
}

lp_status lp_buffer_reserve(lp_context *ctx, lp_arena *arena, lp_buffer *buffer, size_t extra) {
    if (buffer->data && extra <= buffer->capacity - buffer->size)
        return LP_OK;
    const double wanted = (double)buffer->size + (double)extra;
    const size_t capacity = lp_max(buffer->size + extra, buffer->capacity * 3 / 2 + 64);
    struct lp_block *old = buffer->data ? (struct lp_block *)buffer->data - 1 : NULL;
    struct lp_block *block = fits_machine(wanted) ? realloc(old, sizeof *block + capacity) : NULL;
    if (!block) {
        explain_shortage(ctx, wanted);
        return LP_NO_MEMORY;
    }
    if (!buffer->data)
        *block = (struct lp_block){.next = arena->blocks};
    link_block(arena, block);
    prefer_huge_pages(block, capacity);
    buffer->data = block + 1;
    buffer->capacity = capacity;
    return LP_OK;
}

lp_status lp_buffer_append(lp_context *ctx, lp_arena *arena, lp_buffer *buffer, const void *bytes,
                           size_t size) {
    LP_TRY(lp_buffer_reserve(ctx, arena, buffer, size));
    if (size)
        memcpy((char *)buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    return LP_OK;
}

void lp_buffer_trim(lp_buffer *buffer) {
    if (!buffer->data)
        return;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *first = align((char *)buffer->data + buffer->size, page);
    const char *end = (char *)buffer->data + buffer->capacity;
    if (first < end)
        madvise(first, (size_t)(end - first) / page * page, MADV_DONTNEED);
}
