#include "data/csv.h"

#include "base/number.h"

#include <csv.h>
#include <string.h>
#include <strings.h>

enum { BLOCK = 1 << 16, LONGEST_RECORD = 1 << 24 };

typedef struct reader {
    lp_context *ctx;
    lp_record_visitor *visit;
    void *user;
    lp_status status; /* libcsv's callbacks cannot fail, so the first failure waits here. */
    lp_arena *arena;
    lp_buffer text, cells;
    size_t count, line, record_line;
    int last_end;
    bool filled;
} reader;

static void take_cell(void *cell, size_t size, void *user) {
    reader *r = user;
    if (r->status == LP_OK && r->text.capacity - r->text.size <= size)
        r->status = lp_buffer_reserve(r->ctx, r->arena, &r->text, size + 1);
    if (r->status != LP_OK)
        return;
    char *copy = (char *)r->text.data + r->text.size;
    for (size_t i = 0; i < size; i++) {
        copy[i] = ((const char *)cell)[i];
        r->line += copy[i] == '\n';
        if (!copy[i])
            r->status = LP_FAIL(r->ctx, LP_BAD_INPUT, "this is not UTF-8 text");
    }
    copy[size] = '\0';
    r->text.size += size + 1;
    r->count++;
    r->filled |= size > 0;
}

static lp_status visit_record(reader *r) {
    LP_TRY(lp_buffer_reserve(r->ctx, r->arena, &r->cells, r->count * sizeof(const char *)));
    const char **cells = r->cells.data, *next = r->text.data;
    for (size_t i = 0; i < r->count; i++) {
        cells[i] = next;
        while (*next++) {
        }
    }
    return r->visit(r->ctx, r->user, &(lp_record){cells, r->count, r->record_line});
}

static void end_record(int end, void *user) {
    reader *r = user;
    if (r->status == LP_OK && r->filled)
        r->status = visit_record(r);
    if (r->status != LP_OK)
        return;
    r->line += !(end == '\n' && r->last_end == '\r' && r->count == 0);
    r->record_line = r->line;
    r->last_end = end;
    r->text.size = r->count = 0;
    r->filled = false;
}

/* Whichever separator the first line has most of, outside quotes. */
static unsigned char find_separator(const lp_input *input) {
    static const uint8_t separators[] = {',', ';', '\t'};
    size_t counts[sizeof separators] = {0}, best = 0;
    bool quoted = false;
    for (size_t at = 0; at < input->head_size; at++) {
        const uint8_t byte = input->head[at];
        quoted ^= byte == '"';
        if (!quoted && counts[best] && (byte == '\n' || byte == '\r'))
            break;
        for (size_t i = 0; i < sizeof separators; i++)
            if (!quoted && byte == separators[i] && ++counts[i] > counts[best])
                best = i;
    }
    return separators[best];
}

static int is_padding(unsigned char byte) {
    return byte == ' ';
}

static lp_status parse_failure(reader *r, struct csv_parser *parser) {
    if (csv_error(parser) != CSV_EPARSE)
        return LP_FAIL(r->ctx, LP_NO_MEMORY, "out of memory");
    return LP_FAIL(r->ctx, LP_BAD_INPUT, "a quotation mark is misplaced or never closed");
}

lp_status lp_csv_read(lp_context *ctx, lp_input *input, lp_record_visitor *visit, void *user) {
    LP_SCRATCH(scratch);
    reader r = {
        .ctx = ctx, .visit = visit, .user = user, .arena = &scratch, .line = 1, .record_line = 1};
    char *block;
    LP_NEW(ctx, &scratch, block, BLOCK);
    LP_AUTO(csv_free) struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, find_separator(input));
    if (csv_get_delim(&parser) == '\t')
        csv_set_space_func(&parser, is_padding);
    if (input->head_size >= 3 && memcmp(input->head, "\xef\xbb\xbf", 3) == 0)
        input->head_read = 3;

    for (size_t size = BLOCK; size == BLOCK && r.status == LP_OK;) {
        LP_TRY(lp_input_read(ctx, input, block, BLOCK, &size));
        const bool parsed = csv_parse(&parser, block, size, take_cell, end_record, &r) == size &&
                            (size == BLOCK || csv_fini(&parser, take_cell, end_record, &r) == 0);
        if (r.status == LP_OK && !parsed)
            r.status = parse_failure(&r, &parser);
        if (r.status == LP_OK && r.text.size + csv_get_buffer_size(&parser) > LONGEST_RECORD)
            r.status =
                LP_FAIL(ctx, LP_BAD_INPUT, "longer than the limit of %d bytes", LONGEST_RECORD);
    }
    if (r.status != LP_OK)
        lp_explain(ctx, "%s: line %zu: %s", input->name, r.record_line, ctx->message);
    return r.status;
}

bool lp_csv_is_named(const char *cell, const char *name) {
    return strcasecmp(cell, name) == 0;
}

/* Text that already looks guarded is guarded again, so that the guard can always be undone. */
static bool needs_guard(const char *text) {
    const char *start = text + strspn(text, "'");
    double number;
    return *start && strchr("=+-@\t\r", *start) && !lp_parse_number(start, &number);
}

void lp_csv_write(FILE *stream, const char *text) {
    const size_t length = strlen(text);
    const bool padded = length && (text[0] == ' ' || text[length - 1] == ' ');
    const bool quoted = padded || strpbrk(text, ",;\t\"\r\n");
    if (quoted)
        fputc('"', stream);
    if (needs_guard(text))
        fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    if (quoted)
        fputc('"', stream);
}

const char *lp_csv_unguard(const char *cell) {
    return cell + (*cell == '\'' && needs_guard(cell));
}
