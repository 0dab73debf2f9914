#include "answers/file.h"

#include "answers/cells.h"
#include "base/files/lock.h"
#include "dataset/columns.h"
#include "io/csv/csv.h"

#include <stdio_ext.h>
#include <string.h>

/* Where a row's cells lie in the printer's `row_text`: those before the purpose, and after it. */
typedef struct lp_row_cells {
    size_t start, middle, end;
} row_cells;

/* A stream onto a buffer. */
typedef struct sink {
    lp_context *ctx;
    lp_arena *arena;
    lp_buffer *buffer;
    FILE *stream;
    lp_status status;
} sink;

static ssize_t sink_take(void *cookie, const char *bytes, size_t size) {
    sink *s = cookie;
    if (s->status == LP_OK)
        s->status = lp_buffer_append(s->ctx, s->arena, s->buffer, bytes, size);
    return (ssize_t)size;
}

static lp_status sink_open(lp_context *ctx, lp_arena *arena, lp_buffer *buffer, sink *s) {
    *s = (sink){.ctx = ctx, .arena = arena, .buffer = buffer};
    s->stream = fopencookie(s, "w", (cookie_io_functions_t){.write = sink_take});
    if (!s->stream)
        return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
    __fsetlocking(s->stream, FSETLOCKING_BYCALLER);
    return LP_OK;
}

static size_t sink_size(sink *s) {
    fflush(s->stream);
    return s->buffer->size;
}

static void sink_close(sink *s) {
    if (s->stream)
        fclose(s->stream);
}

typedef struct layout {
    const lp_data *data;
    const lp_answers *answers;
    const lp_column *fields[LP_MOST_FIELDS], *id;
    size_t field_count;
    bool has[LP_KNOWN_COLUMNS]; /* Of the columns after the key, those that any line fills. */
} layout;

static void print_cell(FILE *stream, const char *text) {
    fputc(',', stream);
    lp_csv_write(stream, text ? text : "");
}

static void print_field(FILE *stream, const char *text) {
    char cut[LP_LONGEST_FIELD + 1];
    size_t length = strnlen(text, LP_LONGEST_FIELD);
    while (((uint8_t)text[length] & 0xc0) == 0x80) /* Not within a letter. */
        length--;
    *(char *)mempcpy(cut, text, length) = '\0';
    print_cell(stream, cut);
}

/* ---- The header ---- */

static bool is_name_taken(const layout *l, size_t field) {
    const char *name = l->fields[field]->name;
    const lp_known_column known = lp_known_column_of(name);
    bool taken = !*name || (known != LP_KNOWN_COLUMNS && known != LP_FILE_COLUMN);
    for (size_t j = 0; j < l->answers->extra_columns.count; j++)
        taken |= lp_csv_is_named(l->answers->extra_columns.at[j], name);
    return taken;
}

static lp_status print_header(lp_context *ctx, FILE *stream, const layout *l) {
    LP_SCRATCH(scratch);
    fputs(l->answers->has_byte_order_mark ? "\xef\xbb\xbf" : "", stream);
    fputs(lp_known_column_names[LP_ROW_COLUMN], stream);
    for (lp_known_column column = LP_LABEL_COLUMN; column < LP_KEY_COLUMN; column++)
        if (column != LP_FILE_COLUMN || lp_data_is_pictures(l->data))
            print_cell(stream, lp_known_column_names[column]);
    for (size_t k = 0; k < l->field_count; k++) {
        const char *name;
        LP_TRY(lp_format(ctx, &scratch, &name, "%s%s", is_name_taken(l, k) ? LP_FIELD_PREFIX : "",
                         l->fields[k]->name));
        print_cell(stream, name);
    }
    print_cell(stream, lp_known_column_names[LP_KEY_COLUMN]);
    for (lp_known_column column = LP_POOL_COLUMN; column < LP_KNOWN_COLUMNS; column++)
        if (l->has[column])
            print_cell(stream, lp_known_column_names[column]);
    for (size_t j = 0; j < l->answers->extra_columns.count; j++)
        print_cell(stream, l->answers->extra_columns.at[j]);
    fputc('\n', stream);
    return LP_OK;
}

/* ---- What a line says of its row ---- */

static void print_before_purpose(FILE *stream, const layout *l, const lp_claim *claim) {
    fputc(',', stream);
    lp_print_fingerprint(stream, claim);
    if (lp_data_is_pictures(l->data))
        print_cell(stream, claim->name);
}

/* `fields` has a cell for each of the layout's. */
static void print_after_purpose(FILE *stream, const layout *l, const lp_claim *claim,
                                const char *const *fields) {
    for (size_t k = 0; k < l->field_count; k++)
        print_field(stream, fields[k]);
    fputc(',', stream);
    lp_print_key(stream, claim);
}

static lp_status describe_row(const lp_answers_printer *p, const layout *l, size_t row, sink *out) {
    const lp_data *data = p->data;
    const lp_claim claim = {.name = lp_data_is_pictures(data) ? data->row_names.at[row] : NULL,
                            .has_fingerprint = true,
                            .has_identity = true,
                            .fingerprint = lp_row_fingerprint(data, row, false),
                            .identity = lp_row_identity(data, row, p->twinned)};
    const char *fields[LP_MOST_FIELDS];
    lp_number_text rooms[LP_MOST_FIELDS];
    for (size_t k = 0; k < l->field_count; k++)
        fields[k] = lp_data_cell(data, row, l->fields[k], &rooms[k]);
    row_cells cells = {.start = sink_size(out)};
    print_before_purpose(out->stream, l, &claim);
    cells.middle = sink_size(out);
    print_after_purpose(out->stream, l, &claim, fields);
    cells.end = sink_size(out);
    LP_TRY(out->status);
    p->rows[row] = cells;
    return LP_OK;
}

static lp_status describe_rows(lp_context *ctx, lp_answers_printer *p, const layout *l) {
    if (!p->rows && l->answers->count) {
        LP_TRY(lp_find_twins(ctx, &p->arena, p->data, &p->twinned));
        LP_NEW(ctx, &p->arena, p->rows, p->data->values.rows);
    }
    LP_AUTO(sink_close) sink out = {0};
    LP_TRY(sink_open(ctx, &p->arena, &p->row_text, &out));
    for (size_t i = 0; i < l->answers->count; i++)
        if (!p->rows[l->answers->at[i].row].end)
            LP_TRY(describe_row(p, l, l->answers->at[i].row, &out));
    return LP_OK;
}

/* ---- Lines ---- */

static void start_line(FILE *stream, size_t number, const lp_question *question) {
    if (number != LP_UNMATCHED)
        fprintf(stream, "%zu", number);
    fputc(',', stream);
    lp_print_label(stream, question->label);
}

static void end_line(FILE *stream, const layout *l, const lp_question *question) {
    if (l->has[LP_POOL_COLUMN]) {
        fputc(',', stream);
        lp_print_pool(stream, question->pool);
    }
    if (l->has[LP_ANNOTATOR_COLUMN]) {
        fputc(',', stream);
        lp_print_label(stream, question->annotator);
    }
    if (l->has[LP_SLOT_COLUMN])
        fprintf(stream, ",%.0u", question->slot); /* Nothing for 0. */
    for (size_t j = 0; j < l->answers->extra_columns.count; j++)
        print_cell(stream, question->extras ? question->extras[j] : NULL);
    fputc('\n', stream);
}

static void print_line(FILE *stream, const lp_answers_printer *p, const layout *l,
                       const lp_question *question) {
    const row_cells cells = p->rows[question->row];
    const char *text = p->row_text.data;
    start_line(stream, question->row, question);
    fwrite(text + cells.start, 1, cells.middle - cells.start, stream);
    print_cell(stream, lp_purpose_cell(question));
    fwrite(text + cells.middle, 1, cells.end - cells.middle, stream);
    end_line(stream, l, question);
}

static void print_lost_line(FILE *stream, const layout *l, const lp_lost_line *lost) {
    const lp_texts *names = &l->answers->field_names;
    const char *fields[LP_MOST_FIELDS];
    for (size_t k = 0; k < l->field_count; k++) {
        fields[k] = l->fields[k] == l->id && lost->claim.name ? lost->claim.name : "";
        for (size_t j = 0; j < names->count; j++)
            if (strcmp(names->at[j], l->fields[k]->name) == 0)
                fields[k] = lost->claim.fields[j];
    }
    start_line(stream, lost->claim.number, &lost->question);
    print_before_purpose(stream, l, &lost->claim);
    print_cell(stream, lp_purpose_cell(&lost->question));
    print_after_purpose(stream, l, &lost->claim, fields);
    end_line(stream, l, &lost->question);
}

static void make_room(layout *l, const lp_question *question) {
    l->has[LP_POOL_COLUMN] |= question->purpose == LP_AUDIT;
    l->has[LP_ANNOTATOR_COLUMN] |= !lp_label_is_blank(question->annotator);
    l->has[LP_SLOT_COLUMN] |= question->slot > 0;
}

lp_status lp_answers_print(lp_context *ctx, lp_answers_printer *p, const lp_answers *answers) {
    const lp_lost_line *lost = answers->lost.data;
    const size_t lost_count = answers->lost.size / sizeof *lost;
    layout l = {.data = p->data, .answers = answers, .id = lp_data_id(p->data)};
    l.field_count = lp_carried_columns(p->data, l.fields);
    for (size_t i = 0; i < answers->count; i++)
        make_room(&l, &answers->at[i]);
    for (size_t i = 0; i < lost_count; i++)
        make_room(&l, &lost[i].question);
    LP_TRY(describe_rows(ctx, p, &l));
    LP_AUTO(sink_close) sink out = {0};
    p->text.size = 0;
    LP_TRY(sink_open(ctx, &p->arena, &p->text, &out));
    LP_TRY(print_header(ctx, out.stream, &l));
    for (size_t i = 0; i < answers->count; i++)
        print_line(out.stream, p, &l, &answers->at[i]);
    for (size_t i = 0; i < lost_count; i++)
        print_lost_line(out.stream, &l, &lost[i]);
    fflush(out.stream);
    return out.status;
}

void lp_answers_printer_clear(lp_answers_printer *printer) {
    lp_arena_clear(&printer->arena);
}

lp_status lp_answers_write(lp_context *ctx, const char *path, const lp_data *data,
                           const lp_answers *answers) {
    LP_TRY(lp_context_check(ctx));
    LP_TRY(lp_answers_check(ctx, answers, data));
    LP_TRY(lp_answers_check_classes(ctx, answers));
    LP_AUTO(lp_answers_printer_clear) lp_answers_printer printer = {.data = data};
    LP_TRY(lp_answers_print(ctx, &printer, answers));
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, &outputs, path, &stream));
    fwrite(printer.text.data, 1, printer.text.size, stream);
    LP_TRY(lp_outputs_flush(ctx, &outputs));
    LP_LOCK(lock);
    LP_TRY(lp_lock_take(ctx, path, &lock));
    return lp_data_commit(ctx, data, &outputs);
}
