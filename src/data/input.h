/* A stream of bytes from a file, gzipped or not, or from memory. */
#pragma once

#include "base/memory.h"

typedef struct lp_input {
    const char *name; /* For messages. */
    /* The first bytes, to tell the format by; reading starts with them. All of it, for memory. */
    const uint8_t *head;
    size_t head_size, head_read;
    struct gzFile_s *file;
    lp_arena arena;
} lp_input;

/* Declares an input that is closed at the end of the enclosing scope. */
#define LP_INPUT(name) LP_AUTO(lp_input_close) lp_input name = {0}

/* `path` must outlive the input. */
lp_status lp_input_open(lp_context *ctx, const char *path, lp_input *input);
lp_input lp_input_memory(const char *name, const void *bytes, size_t size);

/* `*got` falls short of `size` only at the end. A cut or damaged gzip stream is an error. */
lp_status lp_input_read(lp_context *ctx, lp_input *input, void *bytes, size_t size, size_t *got);
/* Appends up to `limit` bytes. Memory follows what arrives, so a false claim of size costs none. */
lp_status lp_input_append(lp_context *ctx, lp_input *input, size_t limit, lp_arena *arena,
                          lp_buffer *buffer);
void lp_input_close(lp_input *input);
