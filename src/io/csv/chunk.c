#include "io/csv/chunk.h"

#include "io/csv/separator.h"

#include <string.h>

enum { CHUNK = 1 << 18, LEAST_LINES = 64, MOST_LINES = 256 };

static bool ends_line(char byte) {
    return byte == '\n' || byte == '\r';
}

/* Counts in a byte, a block at a time, so that it is vectorised. */
size_t lp_count_line_ends(const char *text, size_t size) {
    enum { BLOCK = 240 };
    size_t total = size && ends_line(text[size - 1]);
    for (size_t first = 0; first + 1 < size; first += BLOCK) {
        uint8_t count = 0;
        for (size_t at = first, end = lp_min(first + BLOCK, size - 1); at < end; at++)
            count += (uint8_t)((text[at] == '\n') | ((text[at] == '\r') & (text[at + 1] != '\n')));
        total += count;
    }
    return total;
}

/* Past the last line end outside quotes; 0 if there is none. A last CR may yet get its LF. */
static size_t find_cut(const char *text, size_t size, char separator) {
    const char separators[] = {separator, '\0'};
    size_t cut = 0;
    for (size_t start = 0, open; start < size; start = lp_skip_quoted(text, size, open)) {
        open = lp_find_quoted(text, size, start, separators);
        size_t end = open;
        while (end > start && !(ends_line(text[end - 1]) && (end < size || text[end - 1] == '\n')))
            end--;
        cut = end > start ? end : cut;
    }
    return cut;
}

/* Lengthens the head until it holds enough lines to judge by, and finds where those end. */
static lp_status peek_lines(lp_context *ctx, lp_input *input, size_t *size) {
    size_t lines = 0;
    for (*size = 0; lines < MOST_LINES; ++*size) {
        if (*size == input->head_size && lines < LEAST_LINES && *size <= LP_LONGEST_RECORD)
            LP_TRY(lp_input_peek(ctx, input, 2 * *size));
        if (*size == input->head_size)
            break;
        const char *byte = (const char *)input->head + *size;
        lines += *size && ends_line(byte[0]) && !ends_line(byte[-1]);
    }
    return LP_OK;
}

lp_status lp_cutter_start(lp_context *ctx, lp_input *input, lp_cutter *cutter, lp_chunk *first) {
    size_t size;
    LP_TRY(peek_lines(ctx, input, &size));
    if (lp_input_starts_with(input, "\xef\xbb\xbf"))
        input->head_read = 3;
    first->name = input->name;
    first->text = (const char *)input->head + input->head_read;
    first->size = size - input->head_read;
    first->line = 1;
    first->ending =
        size == input->head_size && !input->source ? LP_ENDS_WITH_RECORD : LP_ENDS_ANYWHERE;
    first->separator = lp_find_separator(first->text, first->size);
    *cutter = (lp_cutter){input, first->separator};
    return LP_OK;
}

lp_status lp_cutter_next(lp_context *ctx, lp_cutter *cutter, lp_chunk *chunk) {
    lp_input *input = cutter->input;
    lp_buffer *bytes = &chunk->bytes;
    bytes->size = 0;
    LP_TRY(lp_buffer_append(ctx, &chunk->arena, bytes, cutter->rest.data, cutter->rest.size));
    size_t cut = 0;
    while (!cut && !cutter->finished) {
        const size_t wanted = lp_min(lp_max(CHUNK, bytes->size), input->most + 1);
        size_t got;
        LP_TRY(lp_buffer_reserve(ctx, &chunk->arena, bytes, wanted));
        LP_TRY(lp_input_read(ctx, input, (char *)bytes->data + bytes->size, wanted, &got));
        bytes->size += got;
        cut = find_cut(bytes->data, bytes->size, cutter->separator);
        chunk->ending =
            !cut && bytes->size > LP_LONGEST_RECORD ? LP_NEVER_ENDS : LP_ENDS_WITH_RECORD;
        cutter->finished = got < wanted || chunk->ending == LP_NEVER_ENDS;
    }
    chunk->name = input->name;
    chunk->text = bytes->data;
    chunk->size = cutter->finished ? bytes->size : cut;
    chunk->line = cutter->lines + 1;
    chunk->separator = cutter->separator;
    cutter->lines += lp_count_line_ends(chunk->text, chunk->size) +
                     (chunk->size && !ends_line(chunk->text[chunk->size - 1]));
    cutter->rest.size = 0;
    return lp_buffer_append(ctx, &input->arena, &cutter->rest, chunk->text + chunk->size,
                            bytes->size - chunk->size);
}
