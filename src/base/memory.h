/* Memory. Arrays belong to an arena and are released with it; a function that returns arrays
 * takes the arena that will own them, and keeps its scratch in one of its own. */
#pragma once

#include "base/context.h"

/* Releases a local variable with `release(&variable)` when it goes out of scope. */
#define LP_AUTO(release) __attribute__((cleanup(release)))

/* Defines `type_release`, the LP_AUTO counterpart of `type_free`. */
#define LP_DEFINE_RELEASE(type)                                                                    \
    static inline void type##_release(struct type **object) {                                      \
        type##_free(*object);                                                                      \
    }

/* Yields a pointer and clears it, so that it outlives its LP_AUTO variable. */
#define LP_TAKE(pointer)                                                                           \
    __extension__({                                                                                \
        __auto_type taken_ = (pointer);                                                            \
        (pointer) = NULL;                                                                          \
        taken_;                                                                                    \
    })

typedef struct lp_arena {
    struct lp_block *blocks;
} lp_arena;

/* Declares an arena that ends with the enclosing scope. */
#define LP_SCRATCH(name) LP_AUTO(lp_arena_clear) lp_arena name = {0}

/* Points `pointer` at `rows` x `columns` zeroed elements, or returns from the calling function. */
#define LP_NEW_GRID(ctx, arena, pointer, rows, columns)                                            \
    do {                                                                                           \
        (pointer) = lp_allocate(ctx, arena, rows, columns, sizeof *(pointer));                     \
        if (!(pointer))                                                                            \
            return LP_NO_MEMORY;                                                                   \
    } while (0)
#define LP_NEW(ctx, arena, pointer, count) LP_NEW_GRID(ctx, arena, pointer, count, 1)

/* Allocates a zeroed struct inside its own `arena` member, or returns from the calling function. */
#define LP_NEW_OBJECT(ctx, object)                                                                 \
    do {                                                                                           \
        lp_arena own_ = {0};                                                                       \
        LP_NEW(ctx, &own_, object, 1);                                                             \
        (object)->arena = own_;                                                                    \
    } while (0)

/* Zeroed and aligned for any vector. NULL, with a message, if the product is too large. */
void *lp_allocate(lp_context *ctx, lp_arena *arena, size_t rows, size_t columns, size_t size);
/* The arena itself may lie in one of its blocks. */
void lp_arena_clear(lp_arena *arena);
/* Hands all of `from`'s arrays over to `arena`. */
void lp_arena_adopt(lp_arena *arena, lp_arena *from);

lp_status lp_copy_text(lp_context *ctx, lp_arena *arena, const char *text, const char **copy);
lp_status lp_format(lp_context *ctx, lp_arena *arena, const char **text, const char *format, ...)
    LP_PRINTF(4);

/* An array that grows inside an arena. All zero is empty; `data` moves as it grows. */
typedef struct lp_buffer {
    void *data;
    size_t size, capacity; /* In bytes. */
} lp_buffer;

/* Makes room for `extra` more bytes, which are not zeroed. */
lp_status lp_buffer_reserve(lp_context *ctx, lp_arena *arena, lp_buffer *buffer, size_t extra);
lp_status lp_buffer_append(lp_context *ctx, lp_arena *arena, lp_buffer *buffer, const void *bytes,
                           size_t size);
/* Returns the buffer's memory beyond its size to the system. */
void lp_buffer_trim(lp_buffer *buffer);
