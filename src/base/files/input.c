#include "base/files/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { HEAD_SIZE = 1 << 16 };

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

static lp_status fetch(lp_context *ctx, lp_input *input, void *bytes, size_t size, size_t *got) {
    LP_TRY(input->source(ctx, input, bytes, size, got));
    input->fetched += *got;
    if (*got < size)
        input->source = NULL;
    if (input->fetched > LP_MOST_BYTES)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: unpacks to more than the limit of %zu GiB",
                       input->name, LP_MOST_BYTES >> 30);
    return LP_OK;
}

const char *lp_input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

lp_status lp_input_open(lp_context *ctx, const char *path, lp_input *input) {
    const bool standard = strcmp(path, "-") == 0;
    *input = (lp_input){.name = lp_input_name(path), .source = read_file, .most = LP_MOST_BYTES};
    const int descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot open: %s", path, strerror(errno));
    input->file = gzdopen(descriptor, "rb");
    if (!input->file) {
        close(descriptor);
        return LP_FAIL(ctx, LP_NO_MEMORY, "%s: out of memory", path);
    }
    struct stat about = {0};
    const bool regular = fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode);
    if (!regular || about.st_size > HEAD_SIZE)
        gzbuffer(input->file, HEAD_SIZE);
    LP_TRY(lp_input_peek(ctx, input, HEAD_SIZE));
    const bool plain = gzdirect(input->file);
    input->seekable = regular && plain && !standard;
    if (regular)
        input->most =
            lp_min(input->most, (size_t)about.st_size * (plain ? 1 : LP_BEST_DEFLATE_RATIO));
    return LP_OK;
}

lp_input lp_input_memory(const char *name, const void *bytes, size_t size) {
    return (lp_input){.name = name, .head = bytes, .head_size = size, .most = size};
}

lp_status lp_input_peek(lp_context *ctx, lp_input *input, size_t size) {
    lp_buffer *buffer = &input->buffer;
    while (input->source && buffer->size < size) {
        const size_t wanted = lp_min(size - buffer->size, lp_max(buffer->size, HEAD_SIZE));
        size_t got;
        LP_TRY(lp_buffer_reserve(ctx, &input->arena, buffer, wanted));
        input->head = buffer->data;
        LP_TRY(fetch(ctx, input, (char *)buffer->data + buffer->size, wanted, &got));
        input->head_size = buffer->size += got;
    }
    return LP_OK;
}

lp_status lp_input_read(lp_context *ctx, lp_input *input, void *bytes, size_t size, size_t *got) {
    const size_t from_head = lp_min(size, input->head_size - input->head_read);
    memcpy(bytes, input->head + input->head_read, from_head);
    input->head_read += from_head;
    size_t from_source = 0;
    if (input->source && from_head < size)
        LP_TRY(fetch(ctx, input, (char *)bytes + from_head, size - from_head, &from_source));
    *got = from_head + from_source;
    return LP_OK;
}

bool lp_input_starts_with(const lp_input *input, const char *magic) {
    return input->head_size >= strlen(magic) && memcmp(input->head, magic, strlen(magic)) == 0;
}

void lp_input_close(lp_input *input) {
    if (input->file)
        gzclose(LP_TAKE(input->file));
    if (input->close)
        LP_TAKE(input->close)(input->handle);
    lp_arena_clear(&input->arena);
}
