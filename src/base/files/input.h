/* A stream of bytes from a file or a pipe, gzipped or not, from memory, or from an archive. */
#pragma once

#include "base/memory.h"

/* No input may be longer than this once it is unpacked. */
#define LP_MOST_BYTES ((size_t)1 << 38)

enum { LP_BEST_DEFLATE_RATIO = 1032 };

typedef struct lp_input lp_input;

/* Reads what follows the head. `*got` falls short of `size` only at the end. */
typedef lp_status lp_input_source(lp_context *ctx, lp_input *input, void *bytes, size_t size,
                                  size_t *got);

struct lp_input {
    const char *name; /* For messages. */
    /* The first bytes, to tell the format by; reading starts with them. */
    const uint8_t *head;
    size_t head_size, head_read;
    lp_input_source *source;     /* NULL once there is nothing left behind the head. */
    void *handle;                /* The source's. */
    void (*close)(void *handle); /* NULL, or what releases that. */
    size_t fetched;              /* Bytes that the source has given. */
    size_t most;                 /* There cannot be more bytes than this. */
    bool seekable;               /* `name` is a file that holds just these bytes. */
    struct gzFile_s *file;
    lp_buffer buffer; /* Behind `head`. */
    lp_arena arena;
};

/* Declares an input that is closed at the end of the enclosing scope. */
#define LP_INPUT(name) LP_AUTO(lp_input_close) lp_input name = {0}

/* `path` must outlive the input; "-" is standard input. */
lp_status lp_input_open(lp_context *ctx, const char *path, lp_input *input);
/* What messages call the input at `path`. */
const char *lp_input_name(const char *path);
/* Its head is all of it. It is to be closed too, since readers may use its arena. */
lp_input lp_input_memory(const char *name, const void *bytes, size_t size);

/* Lengthens the head to `size` bytes, or to the end. Only before reading. */
lp_status lp_input_peek(lp_context *ctx, lp_input *input, size_t size);
/* `*got` falls short of `size` only at the end. A cut or damaged gzip stream is an error. */
lp_status lp_input_read(lp_context *ctx, lp_input *input, void *bytes, size_t size, size_t *got);
bool lp_input_starts_with(const lp_input *input, const char *magic);
void lp_input_close(lp_input *input);
