#include "data/input.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { HEAD_SIZE = 1 << 16, LARGEST_READ = 1 << 26 };

static lp_status read_file(lp_context *ctx, lp_input *input, void *bytes, size_t size,
                           size_t *got) {
    *got = gzfread(bytes, 1, size, input->file);
    int error;
    gzerror(input->file, &error);
    switch (error) {
    case Z_OK:
        return LP_OK;
    case Z_ERRNO:
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot read: %s", input->name, strerror(errno));
    case Z_MEM_ERROR:
        return LP_FAIL(ctx, LP_NO_MEMORY, "%s: out of memory", input->name);
    case Z_BUF_ERROR:
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the gzip data is cut short; download it again",
                       input->name);
    default:
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the gzip data is damaged", input->name);
    }
}

lp_status lp_input_open(lp_context *ctx, const char *path, lp_input *input) {
    *input = (lp_input){.name = path, .file = gzopen(path, "rbe")};
    if (!input->file)
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot open: %s", path, strerror(errno));
    gzbuffer(input->file, HEAD_SIZE);
    uint8_t *head;
    LP_NEW(ctx, &input->arena, head, HEAD_SIZE);
    input->head = head;
    return read_file(ctx, input, head, HEAD_SIZE, &input->head_size);
}

lp_input lp_input_memory(const char *name, const void *bytes, size_t size) {
    return (lp_input){.name = name, .head = bytes, .head_size = size};
}

lp_status lp_input_read(lp_context *ctx, lp_input *input, void *bytes, size_t size, size_t *got) {
    const size_t from_head = lp_min(size, input->head_size - input->head_read);
    memcpy(bytes, input->head + input->head_read, from_head);
    input->head_read += from_head;
    size_t from_file = 0;
    if (input->file && from_head < size)
        LP_TRY(read_file(ctx, input, (char *)bytes + from_head, size - from_head, &from_file));
    *got = from_head + from_file;
    return LP_OK;
}

lp_status lp_input_append(lp_context *ctx, lp_input *input, size_t limit, lp_arena *arena,
                          lp_buffer *buffer) {
    for (;;) {
        const size_t wanted = lp_min(limit, LARGEST_READ);
        size_t got;
        LP_TRY(lp_buffer_reserve(ctx, arena, buffer, wanted));
        LP_TRY(lp_input_read(ctx, input, (char *)buffer->data + buffer->size, wanted, &got));
        buffer->size += got;
        limit -= got;
        if (got < wanted || limit == 0)
            return LP_OK;
    }
}

void lp_input_close(lp_input *input) {
    if (input->file)
        gzclose(LP_TAKE(input->file));
    lp_arena_clear(&input->arena);
}
