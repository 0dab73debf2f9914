/* CSV tables: the records, put where the layout says. Threads turn a chunk each into numbers,
 * and add those to the data in the file's order. */
#include "io/csv/layout.h"

#include "base/number.h"
#include "dataset/values.h"

#include <math.h>
#include <omp.h>
#include <string.h>

typedef struct table {
    const lp_request *request;
    lp_cutter cutter;
    lp_layout layout;
    lp_data *data;
    lp_arena *scratch;
    size_t *features, *others; /* Column numbers. */
    size_t other_count;
    size_t least; /* Cells that a record must have. */
    size_t rows;
    double last_count;
    char mark; /* The decimal one, if only a later chunk has shown it. */
    lp_values_builder values;
    lp_buffer labels, lines;
} table;

/* What one thread has made of its chunk. */
typedef struct worker {
    const table *table;
    lp_context ctx;
    lp_status status;
    bool busy;
    lp_chunk chunk; /* Its arena holds the rest too. */
    lp_notation notation;
    double *row;
    lp_values_builder values;
    lp_buffer lines, others; /* Of each row; its other cells, each with a zero behind it. */
} worker;

static bool is_set_aside(lp_role role) {
    return role == LP_ID || role == LP_TEXT || role == LP_IGNORED;
}

/* pandas' 0, 1, 2 are no names. */
static bool has_real_names(const table *t) {
    double number;
    for (size_t k = 0; t->layout.names && k < t->values.columns; k++)
        if (!lp_parse_digits(t->layout.names[t->features[k]], &number) || number != (double)k)
            return true;
    return false;
}

static lp_status describe_column(lp_context *ctx, const table *t, size_t j, bool named) {
    lp_data *data = t->data;
    const lp_role role = t->layout.roles[j];
    const char *name = t->layout.names ? t->layout.names[j] : "";
    if (role == LP_FEATURE && named)
        return lp_texts_add(ctx, &data->arena, &data->column_names, name);
    if (role == LP_LABEL)
        return lp_copy_text(ctx, &data->arena, *name ? name : lp_column_operand(&t->layout, j).text,
                            &data->label_column);
    if (!is_set_aside(role))
        return LP_OK;
    data->aside.roles[data->aside.names.count] = role;
    return lp_texts_add(ctx, &data->arena, &data->aside.names, name);
}

static lp_status take_layout(lp_context *ctx, table *t) {
    const size_t width = t->layout.width;
    LP_NEW(ctx, t->scratch, t->features, width);
    LP_NEW(ctx, t->scratch, t->others, width);
    LP_NEW(ctx, &t->data->arena, t->data->aside.roles, width);
    for (size_t j = 0; j < width; j++) {
        if (t->layout.roles[j] == LP_FEATURE)
            t->features[t->values.columns++] = j;
        else if (t->layout.roles[j] != LP_UNREAD)
            t->others[t->other_count++] = j;
        if (t->layout.roles[j] != LP_BLANK)
            t->least = j + 1;
    }
    const bool named = has_real_names(t);
    for (size_t j = 0; j < width; j++)
        LP_TRY(describe_column(ctx, t, j, named));
    return LP_OK;
}

static lp_status check_width(lp_context *ctx, const table *t, const lp_record *record) {
    bool fits = record->count >= t->least;
    for (size_t j = t->layout.width; j < record->count; j++)
        fits &= !*record->cells[j];
    if (fits)
        return LP_OK;
    return LP_FAIL(ctx, LP_BAD_INPUT, "has %zu cells where line %zu has %zu", record->count,
                   t->layout.names ? t->layout.header_line : t->layout.first_line, t->layout.width);
}

/* Completes a message that says what is wrong with a cell. */
static lp_status blame(lp_context *ctx, const table *t, size_t column) {
    if (t->request->like || t->request->labels_only || strstr(ctx->message, "; say `"))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s %s", lp_column_title(&t->layout, column).text,
                       ctx->message);
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s %s; correct it, or leave the column out with `ignore=%s`",
                   lp_column_title(&t->layout, column).text, ctx->message,
                   lp_column_operand(&t->layout, column).text);
}

static lp_status parse_features(lp_context *ctx, worker *w, const char *const *cells) {
    const size_t *features = w->table->features;
    for (size_t k = 0; k < w->values.columns; k++) {
        const char *cell = cells[features[k]];
        double *value = &w->row[k];
        const bool plain = lp_parse_digits(cell, value) ||
                           (w->notation.mark == '.' && lp_parse_number(cell, value) &&
                            fabs(*value) <= LP_LARGEST_VALUE);
        if (!plain && lp_cell_read(ctx, &w->notation, cell, value) != LP_OK)
            return blame(ctx, w->table, features[k]);
    }
    return lp_values_add(ctx, &w->chunk.arena, &w->values, w->row);
}

static lp_status parse_record(lp_context *ctx, void *user, const lp_record *record) {
    worker *w = user;
    const table *t = w->table;
    if (record->line < t->layout.first_line)
        return LP_OK;
    LP_TRY(check_width(ctx, t, record));
    if (!t->request->labels_only)
        LP_TRY(parse_features(ctx, w, record->cells));
    for (size_t k = 0; k < t->other_count; k++) {
        const char *cell = lp_record_cell(record, t->others[k]);
        LP_TRY(lp_buffer_append(ctx, &w->chunk.arena, &w->others, cell, strlen(cell) + 1));
    }
    return lp_buffer_append(ctx, &w->chunk.arena, &w->lines, &record->line, sizeof record->line);
}

/* What the first rows suggested must hold for all of them. */
static lp_status check_count(lp_context *ctx, table *t, const char *cell) {
    double count;
    if (!lp_parse_digits(cell, &count) || (t->rows && count <= t->last_count))
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s counted the rows like an id, but now holds '%.40s'; say `ignore=0` if "
                       "it is one, or else `keep=0`",
                       lp_column_title(&t->layout, 0).text, cell);
    t->last_count = count;
    return LP_OK;
}

static bool names_summary(const char *id) {
    static const char *const words[] = {"Total", "Totals", "Grand Total", "Subtotal"};
    for (size_t i = 0; i < LP_COUNT(words); i++)
        if (lp_csv_is_named(id, words[i]))
            return true;
    return false;
}

static lp_status take_other(lp_context *ctx, table *t, size_t column, const char *cell) {
    lp_data *data = t->data;
    const lp_role role = t->layout.roles[column];
    if (role == LP_ID && column == 0 && names_summary(cell))
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "'%s' is a summary of the rows, not one of them; delete it", cell);
    if (column == 0 && t->layout.counted && !t->request->labels_only)
        LP_TRY(check_count(ctx, t, cell));
    if (is_set_aside(role))
        return lp_texts_add(ctx, &data->arena, &data->aside.cells, lp_csv_unguard(cell));
    if (role == LP_BLANK && lp_cell_classify(cell) != LP_CELL_MISSING) {
        lp_explain(ctx, "holds '%.40s', but is empty in the lines above", cell);
        return blame(ctx, t, column);
    }
    if (role != LP_LABEL || t->request->options->no_labels)
        return LP_OK;
    int32_t label;
    LP_TRY(lp_classes_add(ctx, &data->arena, &data->classes, lp_csv_unguard(cell), &label));
    return lp_buffer_append(ctx, &data->arena, &t->labels, &label, sizeof label);
}

/* Moves `*cells` past the row's. */
static lp_status take_row(lp_context *ctx, table *t, const char **cells) {
    if (t->rows == LP_MOST_ROWS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "past the limit of %d rows", LP_MOST_ROWS);
    for (size_t k = 0; k < t->other_count; k++, *cells += strlen(*cells) + 1)
        LP_TRY(take_other(ctx, t, t->others[k], *cells));
    t->rows++;
    return LP_OK;
}

static lp_status take_chunk(lp_context *ctx, table *t, worker *w) {
    const char *name = w->chunk.name, *cells = w->others.data;
    const size_t *lines = w->lines.data;
    for (size_t i = 0; i < w->lines.size / sizeof *lines; i++) {
        const lp_status status = take_row(ctx, t, &cells);
        if (status != LP_OK)
            return LP_FAIL(ctx, status, "%s: line %zu: %s", name, lines[i], ctx->message);
    }
    LP_TRY(lp_context_adopt(ctx, &w->ctx, w->status));
    if (t->mark && w->notation.mark && w->notation.mark != t->mark)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the decimal mark changes below line %zu", name,
                       w->chunk.line - 1);
    if (w->notation.mark)
        t->mark = w->notation.mark;
    if (t->request->labels_only)
        return lp_buffer_append(ctx, t->scratch, &t->lines, lines, w->lines.size);
    return lp_values_move(ctx, &t->data->arena, &t->values, &w->chunk.arena, &w->values);
}

/* A worker's turn at the table: it hands in what it has, and may take on the next chunk. */
static lp_status exchange(lp_context *ctx, table *t, worker *w, bool more) {
    const bool had = w->busy;
    w->busy = false;
    if (had)
        LP_TRY(take_chunk(ctx, t, w));
    if (!more || t->cutter.finished)
        return LP_OK;
    if (!w->row)
        LP_NEW(ctx, &w->chunk.arena, w->row, t->values.columns);
    LP_TRY(lp_cutter_next(ctx, &t->cutter, &w->chunk));
    w->notation = t->layout.notation;
    w->lines.size = w->others.size = 0;
    w->busy = true;
    return LP_OK;
}

static lp_status read_round(lp_context *ctx, table *t, worker *workers, int threads, size_t turns) {
    lp_status status = LP_OK;
#pragma omp parallel num_threads(threads)
    {
        worker *w = &workers[omp_get_thread_num()];
        const size_t team = (size_t)omp_get_num_threads();
#pragma omp for ordered schedule(static, 1)
        for (size_t turn = 0; turn < (turns + 1) * team; turn++) {
            if (w->busy)
                w->status = lp_csv_parse(&w->ctx, &w->chunk, parse_record, w);
                /* This comes last because libgomp passes the turn on only when an iteration ends.
                 */
#pragma omp ordered
            if (status == LP_OK)
                status = exchange(ctx, t, w, turn < turns * team);
            else
                w->busy = false;
        }
    }
    return status;
}

static lp_status read_records(lp_context *ctx, table *t) {
    enum { TURNS = 32, MOST_THREADS = 16 }; /* More would only queue for their turn. */
    const lp_input *input = t->cutter.input;
    const int threads = (int)lp_min((size_t)ctx->threads, MOST_THREADS);
    worker *workers;
    LP_NEW(ctx, t->scratch, workers, (size_t)threads);
    for (int i = 0; i < threads; i++)
        workers[i] = (worker){t, lp_context_inner(ctx, 0), .values.columns = t->values.columns};
    /* A small file ends before any thread is started. */
    lp_status status = read_round(ctx, t, workers, 1, 1);
    while (status == LP_OK && !t->cutter.finished) {
        status = lp_progress(ctx, "reading",
                             input->seekable ? (double)input->fetched / (double)input->most : 0);
        if (status == LP_OK)
            status = read_round(ctx, t, workers, threads, TURNS);
    }
    for (int i = 0; i < threads; i++)
        lp_chunk_clear(&workers[i].chunk);
    return status;
}

/* In a file of one label a line, only the number of rows that they are for can tell whether blank
 * lines stand for unlabelled rows, and whether a first line that never recurs is a header. */
static lp_status fit_list(lp_context *ctx, const table *t) {
    lp_data *data = t->data;
    const size_t wanted = t->request->rows, *lines = t->lines.data;
    if (!data->labels || t->layout.width > 1 || !wanted || t->rows == wanted)
        return LP_OK;
    if (t->cutter.lines - t->layout.header_line == wanted && t->rows < wanted) {
        const int32_t *listed = LP_TAKE(data->labels);
        data->values.rows = wanted;
        LP_TRY(lp_data_make_labels(ctx, data));
        for (size_t i = 0; i < t->rows; i++)
            data->labels[lines[i] - t->layout.header_line - 1] = listed[i];
    }
    bool header = t->rows == wanted + 1 && !t->layout.names;
    for (size_t i = 1; header && i < t->rows; i++)
        header = data->labels[i] != data->labels[0];
    if (header) {
        lp_note(ctx, "%s: line %zu is taken as the header", data->source, lines[0]);
        data->labels++;
        data->values.rows--;
    }
    return LP_OK;
}

lp_status lp_read_table(lp_context *ctx, lp_input *input, const lp_request *request,
                        lp_data *data) {
    LP_SCRATCH(scratch);
    table t = {request, .data = data, .scratch = &scratch};
    lp_sample sample;
    LP_TRY(lp_csv_sample(ctx, &scratch, input, &t.cutter, &sample));
    LP_TRY(lp_layout_header(ctx, &scratch, request, &sample, &t.layout));
    LP_TRY(lp_layout_columns(ctx, &scratch, request, &sample, &t.layout));
    LP_TRY(take_layout(ctx, &t));
    if (!request->labels_only)
        LP_TRY(lp_values_check_size(ctx, input->name, 1, (double)t.values.columns));
    LP_TRY(read_records(ctx, &t));
    data->format = sample.separator == '\t' ? "TSV" : "CSV";
    data->labels = t.labels.data;
    data->values.rows = t.rows;
    return request->labels_only ? fit_list(ctx, &t) : lp_values_finish(ctx, data, &t.values);
}
