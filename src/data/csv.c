#include "data/csv.h"

#include "base/number.h"
#include "data/classes.h"
#include "data/separator.h"

#include <csv.h>
#include <string.h>
#include <strings.h>

enum {
    BLOCK = 1 << 16,
    LONGEST_RECORD = 1 << 24,
    MOST_CELLS = 1 << 19,
    LEAST_SAMPLE = 64, /* Lines that the head should hold. */
    MOST_SAMPLE = 256
};

typedef struct reader {
    lp_context *ctx;
    lp_record_visitor *visit;
    void *user;
    lp_status status;        /* libcsv's callbacks cannot fail, so the first failure waits here. */
    char *text, *next, *end; /* The record's cells, each with a zero behind it. */
    const char **cells;
    size_t count, most_cells, line, record_line;
    int last_end;
    char separator;
} reader;

static void refuse_record(reader *r) {
    if (r->status == LP_OK)
        r->status = LP_FAIL(r->ctx, LP_BAD_INPUT, "past the limit of %d bytes or %d cells a line",
                            LONGEST_RECORD, MOST_CELLS);
}

static void check_text(reader *r, const char *cell, size_t size) {
    for (size_t i = 0; i < size; i++)
        r->line += cell[i] == '\n';
    if (r->status == LP_OK && (strlen(cell) < size || !lp_is_utf8(cell)))
        r->status = LP_FAIL(r->ctx, LP_BAD_INPUT, "this is not UTF-8 text; save the file as UTF-8");
}

static void take_cell(void *cell, size_t size, void *user) {
    reader *r = user;
    if (size >= (size_t)(r->end - r->next) || r->count == r->most_cells) {
        refuse_record(r);
        return;
    }
    if (size == 0 && r->separator == ' ')
        return;
    char *copy = r->next;
    r->cells[r->count++] = copy;
    r->next += size + 1;
    bool unusual = false;
    for (size_t i = 0; i < size; i++) {
        copy[i] = ((const char *)cell)[i];
        unusual |= (signed char)copy[i] < ' ';
    }
    copy[size] = '\0';
    if (unusual)
        check_text(r, copy, size);
}

static void end_record(int end, void *user) {
    reader *r = user;
    /* DOS ends a file with a control character. */
    const bool filled = (size_t)(r->next - r->text) > r->count && *r->text != '\x1a';
    if (r->status == LP_OK && filled)
        r->status = r->visit(r->ctx, r->user, &(lp_record){r->cells, r->count, r->record_line});
    if (r->status != LP_OK)
        return;
    r->line += !(end == '\n' && r->last_end == '\r' && r->count == 0);
    r->record_line = r->line;
    r->last_end = end;
    r->next = r->text;
    r->count = 0;
}

static int is_padding(unsigned char byte) {
    return byte == ' ';
}

static lp_status parse_failure(reader *r, struct csv_parser *parser) {
    if (csv_error(parser) != CSV_EPARSE)
        return LP_FAIL(r->ctx, LP_NO_MEMORY, "out of memory");
    return LP_FAIL(r->ctx, LP_BAD_INPUT, "a quotation mark is misplaced or never closed");
}

/* Unless `whole`, the input ends anywhere, and its last record is dropped. */
static lp_status parse(reader r, lp_input *input, bool whole) {
    lp_context *ctx = r.ctx;
    LP_SCRATCH(scratch);
    const size_t longest = lp_min(input->most + 1, LONGEST_RECORD);
    char *block;
    LP_NEW(ctx, &scratch, block, lp_min(longest, BLOCK));
    LP_NEW(ctx, &scratch, r.text, longest);
    r.next = r.text;
    r.end = r.text + longest;
    r.most_cells = lp_min(longest, MOST_CELLS);
    LP_NEW(ctx, &scratch, r.cells, r.most_cells);
    r.line = r.record_line = 1;
    LP_AUTO(csv_free) struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_blk_size(&parser, lp_min(longest, BLOCK));
    csv_set_delim(&parser, (unsigned char)r.separator);
    if (r.separator == '\t')
        csv_set_space_func(&parser, is_padding);
    if (lp_input_starts_with(input, "\xef\xbb\xbf"))
        input->head_read = 3;

    for (size_t size = 1; size && r.status == LP_OK;) {
        LP_TRY(lp_input_read(ctx, input, block, lp_min(longest, BLOCK), &size));
        const bool parsed = size
                                ? csv_parse(&parser, block, size, take_cell, end_record, &r) == size
                                : !whole || csv_fini(&parser, take_cell, end_record, &r) == 0;
        if (r.status == LP_OK && !parsed)
            r.status = parse_failure(&r, &parser);
        if (csv_get_buffer_size(&parser) > LONGEST_RECORD)
            refuse_record(&r);
    }
    input->lines = r.line - 1;
    if (r.status != LP_OK)
        lp_explain(ctx, "%s: line %zu: %s", input->name, r.record_line, ctx->message);
    return r.status;
}

static bool ends_line(uint8_t byte) {
    return byte == '\n' || byte == '\r';
}

/* Lengthens the head until it holds enough lines to judge by, and finds where those end. */
static lp_status peek_lines(lp_context *ctx, lp_input *input, size_t *size) {
    size_t lines = 0;
    for (*size = 0; lines < MOST_SAMPLE; ++*size) {
        if (*size == input->head_size && lines < LEAST_SAMPLE && *size <= 2 * LONGEST_RECORD)
            LP_TRY(lp_input_peek(ctx, input, 2 * *size));
        if (*size == input->head_size)
            break;
        const uint8_t *byte = input->head + *size;
        lines += *size && ends_line(byte[0]) && !ends_line(byte[-1]);
    }
    return LP_OK;
}

lp_status lp_csv_read(lp_context *ctx, lp_input *input, lp_record_visitor *visit, void *user) {
    size_t size;
    LP_TRY(peek_lines(ctx, input, &size));
    const char separator = lp_find_separator((const char *)input->head, size);
    return parse((reader){ctx, visit, user, .separator = separator}, input, true);
}

typedef struct sampler {
    lp_arena *arena;
    lp_buffer records;
} sampler;

static lp_status keep_record(lp_context *ctx, void *user, const lp_record *record) {
    sampler *s = user;
    if (s->records.size == MOST_SAMPLE * sizeof *record)
        return LP_OK;
    const char *first = record->cells[0], *last = record->cells[record->count - 1], **cells;
    const size_t size = (size_t)(last - first) + strlen(last) + 1;
    char *text;
    LP_NEW(ctx, s->arena, text, size);
    LP_NEW(ctx, s->arena, cells, record->count);
    memcpy(text, first, size);
    for (size_t j = 0; j < record->count; j++)
        cells[j] = text + (record->cells[j] - first);
    const lp_record copy = {cells, record->count, record->line};
    return lp_buffer_append(ctx, s->arena, &s->records, &copy, sizeof copy);
}

lp_status lp_csv_sample(lp_context *ctx, lp_arena *arena, lp_input *input, lp_sample *sample) {
    size_t size;
    LP_TRY(peek_lines(ctx, input, &size));
    *sample = (lp_sample){input->name, lp_find_separator((const char *)input->head, size)};
    lp_input head = lp_input_memory(input->name, input->head, size);
    sampler s = {arena};
    LP_TRY(parse((reader){ctx, keep_record, &s, .separator = sample->separator}, &head,
                 size == input->head_size && !input->source));
    sample->records = s.records.data;
    sample->count = s.records.size / sizeof(lp_record);
    return LP_OK;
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
