#include "io/csv/csv.h"

#include "base/ascii.h"
#include "base/number.h"
#include "dataset/classes.h"

#include <csv.h>
#include <string.h>

enum { MOST_CELLS = 1 << 19, CELL_GROWTH = 1 << 14, SHORT_CELL = 16 };
enum { STRICT = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL };

typedef struct reader {
    lp_context *ctx;
    lp_record_visitor *visit;
    void *user;
    lp_chunk *chunk;
    lp_status status;        /* libcsv's callbacks cannot fail, so the first failure waits here. */
    char *text, *next, *end; /* The record's cells, each with a zero behind it. */
    const char **cells;
    size_t count, most_cells, line, record_line;
    int last_end;
    char separator;
    bool plain; /* No cell can hold a line end, a zero or more than ASCII. */
} reader;

static void refuse_record(reader *r) {
    if (r->status == LP_OK)
        r->status = LP_FAIL(
            r->ctx, LP_BAD_INPUT,
            "past the limit of %d bytes or %d cells a line, or a quotation mark is never closed",
            LP_LONGEST_RECORD, MOST_CELLS);
}

static bool is_plain(const char *text, size_t size) {
    uint8_t unusual = 0;
    for (size_t at = 0; at < size; at++)
        unusual |= (uint8_t)(((signed char)text[at] <= 0) | (text[at] == '"'));
    return !unusual;
}

static void check_text(reader *r, const char *cell, size_t size) {
    bool unusual = false;
    for (size_t i = 0; i < size; i++)
        unusual |= (signed char)cell[i] < ' ';
    if (!unusual)
        return;
    r->line += lp_count_line_ends(cell, size);
    if (r->status == LP_OK && (strlen(cell) < size || !lp_is_utf8(cell)))
        r->status = LP_FAIL(r->ctx, LP_BAD_INPUT,
                            "this is not UTF-8 text; save the file as UTF-8, or name its own, as "
                            "with `encoding=windows-1252`");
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
    /* A copy of a fixed size is one instruction, and both buffers have the room. */
    if (size && size <= SHORT_CELL)
        memcpy(copy, cell, SHORT_CELL);
    else if (size)
        memcpy(copy, cell, size);
    copy[size] = '\0';
    if (!r->plain)
        check_text(r, copy, size);
}

static void end_record(int end, void *user) {
    reader *r = user;
    /* DOS ends a file with a control character. */
    const bool filled =
        (size_t)(r->next - r->text) > r->count && (r->count > 1 || strcmp(r->text, "\x1a") != 0);
    if (r->status == LP_OK && filled)
        r->status = r->visit(r->ctx, r->user, &(lp_record){r->cells, r->count, r->record_line});
    else if (r->status == LP_OK && r->count > 1)
        r->status = lp_buffer_append(r->ctx, &r->chunk->arena, &r->chunk->empty_lines,
                                     &r->record_line, sizeof r->record_line);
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

/* Strictly, but a quotation mark inside a cell that has none around it is text, as in 12". */
static bool feed(reader *r, struct csv_parser *parser, const char *text, size_t size) {
    for (size_t at = 0;; at++) {
        at += csv_parse(parser, text + at, size - at, take_cell, end_record, r);
        if (at == size)
            return true;
        if (csv_error(parser) != CSV_EPARSE || parser->quoted)
            return false;
        csv_set_opts(parser, CSV_REPALL_NL);
        const size_t taken = csv_parse(parser, text + at, 1, take_cell, end_record, r);
        csv_set_opts(parser, STRICT);
        if (!taken)
            return false;
    }
}

lp_status lp_csv_parse(lp_context *ctx, lp_chunk *chunk, lp_record_visitor *visit, void *user) {
    const size_t size = chunk->size, longest = lp_min(size + 1, LP_LONGEST_RECORD);
    reader r = {.ctx = ctx,
                .visit = visit,
                .user = user,
                .chunk = chunk,
                .plain = is_plain(chunk->text, size),
                .most_cells = lp_min(longest, MOST_CELLS),
                .line = chunk->line,
                .record_line = chunk->line,
                .separator = chunk->separator};
    LP_TRY(lp_buffer_reserve(ctx, &chunk->arena, &chunk->cell_text, longest + SHORT_CELL));
    LP_TRY(lp_buffer_reserve(ctx, &chunk->arena, &chunk->cells, r.most_cells * sizeof *r.cells));
    r.text = r.next = chunk->cell_text.data;
    r.end = r.text + longest;
    r.cells = chunk->cells.data;
    chunk->empty_lines.size = 0;
    LP_AUTO(csv_free) struct csv_parser parser;
    csv_init(&parser, STRICT);
    csv_set_blk_size(&parser, CELL_GROWTH);
    csv_set_delim(&parser, (unsigned char)r.separator);
    if (r.separator == '\t')
        csv_set_space_func(&parser, is_padding);

    const bool parsed =
        feed(&r, &parser, chunk->text, size) &&
        (chunk->ending != LP_ENDS_WITH_RECORD || csv_fini(&parser, take_cell, end_record, &r) == 0);
    if (r.status == LP_OK && !parsed)
        r.status = parse_failure(&r, &parser);
    if (chunk->ending == LP_NEVER_ENDS || csv_get_buffer_size(&parser) > LP_LONGEST_RECORD)
        refuse_record(&r);
    if (r.status != LP_OK)
        lp_explain(ctx, "%s: line %zu: %s", chunk->name, r.record_line, ctx->message);
    return r.status;
}

lp_status lp_csv_read(lp_context *ctx, lp_input *input, lp_record_visitor *visit, void *user) {
    lp_cutter cutter;
    LP_AUTO(lp_chunk_clear) lp_chunk chunk = {0};
    LP_TRY(lp_cutter_start(ctx, input, &cutter, &chunk));
    while (!cutter.finished) {
        LP_TRY(lp_cutter_next(ctx, &cutter, &chunk));
        LP_TRY(lp_csv_parse(ctx, &chunk, visit, user));
    }
    return LP_OK;
}

typedef struct sampler {
    lp_arena *arena;
    lp_buffer records;
} sampler;

static lp_status keep_record(lp_context *ctx, void *user, const lp_record *record) {
    sampler *s = user;
    if (s->records.size == LP_MOST_SAMPLE * sizeof *record)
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

lp_status lp_csv_sample(lp_context *ctx, lp_arena *arena, lp_input *input, lp_cutter *cutter,
                        lp_sample *sample) {
    LP_AUTO(lp_chunk_clear) lp_chunk first = {0};
    LP_TRY(lp_cutter_start(ctx, input, cutter, &first));
    *sample = (lp_sample){input->name, cutter->separator};
    sampler s = {arena};
    LP_TRY(lp_csv_parse(ctx, &first, keep_record, &s));
    sample->records = s.records.data;
    sample->count = s.records.size / sizeof(lp_record);
    return LP_OK;
}

bool lp_csv_is_named(const char *cell, const char *name) {
    return lp_strcasecmp(cell, name) == 0;
}

/* Weka's files have numbers in single quotes, and '-1' is no formula behind a guard. */
static bool is_number_and_quote(const char *text) {
    const size_t length = 1 + strspn(text + 1, "0123456789.");
    return length > 1 && strcmp(text + length, "'") == 0;
}

/* Text that already looks guarded is guarded again, so that the guard can always be undone. */
static bool needs_guard(const char *text) {
    const char *start = text + strspn(text, "'");
    double number;
    return *start && strchr("=+-@\t\r", *start) && !lp_parse_number(start, &number) &&
           !is_number_and_quote(start);
}

void lp_csv_write(FILE *stream, const char *text) {
    const size_t length = strlen(text);
    const bool padded = length && (text[0] == ' ' || text[length - 1] == ' ');
    const bool quoted = padded || strpbrk(text, ",;|\t\"\r\n");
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
