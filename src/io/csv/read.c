/* CSV tables: the records, put where the layout says. Threads turn a chunk each into numbers,
 * and add those and the other cells to the table in the file's order. */
#include "io/csv/records.h"

#include "base/number.h"
#include "dataset/gaps.h"
#include "dataset/identity/content.h"

#include <math.h>
#include <omp.h>
#include <string.h>

typedef struct table {
    lp_records records;
    lp_cutter cutter;
    size_t *parsed, *kept; /* Column numbers. */
    size_t kept_count;
    uint64_t *keys;                        /* In the contents, of the parsed columns. */
    uint64_t byte_contents[UINT8_MAX + 1]; /* With a key of 1. */
    size_t least;                          /* Cells that a record must have. */
    char mark; /* The decimal one, if only a later chunk has shown it. */
    lp_texts odd_texts;
    lp_buffer contents, empty_lines;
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
    uint8_t *bytes; /* The same, for as long as all are. */
    lp_values_builder numbers;
    lp_buffer lines, contents; /* Of each row. */
    lp_buffer kept;            /* The rows' kept cells, each with a zero behind it. */
    lp_buffer odd_cells, odd_texts;
} worker;

static lp_status take_layout(lp_context *ctx, table *t) {
    lp_records *r = &t->records;
    const size_t width = r->layout.width;
    LP_NEW(ctx, r->scratch, t->parsed, width);
    LP_NEW(ctx, r->scratch, t->keys, width);
    LP_NEW(ctx, r->scratch, t->kept, width);
    LP_NEW(ctx, r->scratch, r->cells, width);
    for (size_t byte = 0; byte <= UINT8_MAX; byte++)
        t->byte_contents[byte] = lp_content_number(1, (double)byte);
    for (size_t j = 0; j < width; j++) {
        const lp_plan *plan = &r->layout.plans[j];
        if (plan->handling == LP_PARSED) {
            r->layout.columns[j].place = r->numbers.columns;
            t->keys[r->numbers.columns] = plan->content;
            t->parsed[r->numbers.columns++] = j;
        } else if (plan->handling == LP_KEPT) {
            t->kept[t->kept_count++] = j;
            r->cells[j].lists = plan->varies;
        }
        if (!plan->blank)
            t->least = j + 1;
    }
    return LP_OK;
}

static bool repeats_header(const lp_layout *layout, const lp_record *record) {
    for (size_t j = 0; layout->names && j < layout->width; j++)
        if (strcmp(lp_record_cell(record, j), layout->names[j]) != 0)
            return false;
    return layout->names && layout->width > 1 &&
           !lp_cell_is_whole(layout->names[layout->width - 1]);
}

static lp_status check_record(lp_context *ctx, const table *t, const lp_record *record) {
    const lp_layout *layout = &t->records.layout;
    bool fits = record->count >= t->least;
    for (size_t j = layout->width; j < record->count; j++)
        fits &= !*record->cells[j];
    if (!fits)
        return LP_FAIL(ctx, LP_BAD_INPUT, "has %zu cells where line %zu has %zu", record->count,
                       layout->names ? layout->header_line : layout->first_line, layout->width);
    return repeats_header(layout, record)
               ? LP_FAIL(ctx, LP_BAD_INPUT, "repeats the header; delete it")
               : LP_OK;
}

static uint64_t cell_content(uint64_t key, const char *cell, char mark) {
    double number;
    return lp_cell_number(cell, mark, &number) ? lp_content_number(key, number)
           : lp_is_gap(cell, true)             ? 0
                                               : lp_content_text(key, cell);
}

/* A cell of a parsed column that is no plain number. */
static lp_status parse_unusual(lp_context *ctx, worker *w, size_t column, const char *cell,
                               double *value, uint64_t *content) {
    const lp_records *r = &w->table->records;
    const bool verbatim = r->request->options->verbatim;
    *value = NAN;
    if (!*cell)
        return LP_OK;
    if (!verbatim && lp_cell_read(ctx, &w->notation, cell, value) != LP_OK)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s %s", lp_column_title(&r->layout, column).text,
                       ctx->message);
    if (!isnan(*value) || (!verbatim && lp_is_gap(cell, true)))
        return LP_OK;
    *content += cell_content(r->layout.plans[column].content, cell, w->notation.mark);
    const lp_odd_cell odd = {.column = column, .row = w->numbers.rows};
    LP_TRY(lp_buffer_append(ctx, &w->chunk.arena, &w->odd_cells, &odd, sizeof odd));
    return lp_buffer_append(ctx, &w->chunk.arena, &w->odd_texts, cell, strlen(cell) + 1);
}

/* The quick case, for tables of pixels. */
static bool parse_bytes(const table *t, const char *const *cells, uint8_t *restrict bytes,
                        uint64_t *content) {
    const bool verbatim = t->records.request->options->verbatim;
    uint64_t sum = 0;
    for (size_t k = 0; k < t->records.numbers.columns; k++) {
        const char *cell = cells[t->parsed[k]];
        unsigned whole = (unsigned)(cell[0] - '0');
        if (whole > 9 || (verbatim && whole == 0 && cell[1]))
            return false;
        while (*++cell) {
            const unsigned digit = (unsigned)(*cell - '0');
            whole = 10 * whole + digit;
            if (digit > 9 || whole > UINT8_MAX)
                return false;
        }
        bytes[k] = (uint8_t)whole;
        sum += t->keys[k] * t->byte_contents[whole];
    }
    *content = sum;
    return true;
}

static lp_status parse_numbers(lp_context *ctx, worker *w, const char *const *cells,
                               uint64_t *content) {
    const table *t = w->table;
    const bool verbatim = t->records.request->options->verbatim;
    if (w->numbers.type == LP_BYTE && parse_bytes(t, cells, w->bytes, content))
        return lp_values_add_bytes(ctx, &w->chunk.arena, &w->numbers, w->bytes);
    uint64_t sum = 0;
    for (size_t k = 0; k < w->numbers.columns; k++) {
        const char *cell = cells[t->parsed[k]];
        double *value = &w->row[k];
        const bool plain = verbatim
                               ? lp_cell_is_count(cell, value)
                               : lp_parse_digits(cell, value) ||
                                     (w->notation.mark == '.' && lp_parse_number(cell, value) &&
                                      fabs(*value) < LP_LARGEST_VALUE);
        if (!plain)
            LP_TRY(parse_unusual(ctx, w, t->parsed[k], cell, value, content));
        sum += lp_content_number(t->keys[k], *value);
    }
    *content += sum;
    return lp_values_add(ctx, &w->chunk.arena, &w->numbers, w->row);
}

static lp_status parse_record(lp_context *ctx, void *user, const lp_record *record) {
    worker *w = user;
    const table *t = w->table;
    const lp_layout *layout = &t->records.layout;
    lp_arena *arena = &w->chunk.arena;
    if (record->line < layout->first_line)
        return LP_OK;
    LP_TRY(check_record(ctx, t, record));
    uint64_t content = 0;
    if (w->numbers.columns)
        LP_TRY(parse_numbers(ctx, w, record->cells, &content));
    for (size_t k = 0; k < t->kept_count; k++) {
        const char *cell = lp_csv_unguard(lp_record_cell(record, t->kept[k]));
        LP_TRY(lp_buffer_append(ctx, arena, &w->kept, cell, strlen(cell) + 1));
    }
    LP_TRY(lp_buffer_append(ctx, arena, &w->contents, &content, sizeof content));
    return lp_buffer_append(ctx, arena, &w->lines, &record->line, sizeof record->line);
}

static lp_status take_cells(lp_context *ctx, table *t, const worker *w, size_t rows) {
    lp_records *r = &t->records;
    const char *cell = w->kept.data, *text = w->odd_texts.data;
    for (size_t row = 0; row < rows; row++)
        for (size_t k = 0; k < t->kept_count; k++, cell += strlen(cell) + 1)
            LP_TRY(
                lp_dictionary_add(ctx, &r->data->arena, r->scratch, &r->cells[t->kept[k]], cell));
    for (size_t i = 0; i < w->odd_cells.size / sizeof(lp_odd_cell); i++, text += strlen(text) + 1) {
        lp_odd_cell odd = ((const lp_odd_cell *)w->odd_cells.data)[i];
        LP_TRY(lp_texts_add(ctx, r->scratch, &t->odd_texts, lp_csv_unguard(text)));
        odd.text = t->odd_texts.at[t->odd_texts.count - 1];
        odd.row += r->rows;
        LP_TRY(lp_buffer_append(ctx, r->scratch, &r->odd_cells, &odd, sizeof odd));
    }
    return LP_OK;
}

static lp_status take_chunk(lp_context *ctx, table *t, worker *w) {
    lp_records *r = &t->records;
    const lp_chunk *chunk = &w->chunk;
    const size_t rows = w->lines.size / sizeof(size_t);
    LP_TRY(lp_context_adopt(ctx, &w->ctx, w->status));
    if (r->rows + rows > LP_MOST_ROWS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: past the limit of %d rows", chunk->name,
                       LP_MOST_ROWS);
    if (t->mark && w->notation.mark && w->notation.mark != t->mark)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the decimal mark changes below line %zu",
                       chunk->name, chunk->line - 1);
    if (w->notation.mark)
        t->mark = w->notation.mark;
    LP_TRY(take_cells(ctx, t, w, rows));
    r->rows += rows;
    LP_TRY(lp_buffer_append(ctx, r->scratch, &r->lines, w->lines.data, w->lines.size));
    LP_TRY(lp_buffer_append(ctx, r->scratch, &t->empty_lines, chunk->empty_lines.data,
                            chunk->empty_lines.size));
    LP_TRY(
        lp_buffer_append(ctx, &r->data->arena, &t->contents, w->contents.data, w->contents.size));
    return lp_values_move(ctx, &r->data->arena, &r->numbers, &w->chunk.arena, &w->numbers);
}

/* A worker's turn at the table: it hands in what it has, and may take on the next chunk. */
static lp_status exchange(lp_context *ctx, table *t, worker *w, bool more) {
    const bool had = w->busy;
    w->busy = false;
    if (had)
        LP_TRY(take_chunk(ctx, t, w));
    if (!more || t->cutter.finished)
        return LP_OK;
    if (!w->row) {
        LP_NEW(ctx, &w->chunk.arena, w->row, w->numbers.columns);
        LP_NEW(ctx, &w->chunk.arena, w->bytes, w->numbers.columns);
    }
    LP_TRY(lp_cutter_next(ctx, &t->cutter, &w->chunk));
    w->notation = t->records.layout.notation;
    w->lines.size = w->contents.size = w->kept.size = w->odd_cells.size = w->odd_texts.size = 0;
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
    LP_NEW(ctx, t->records.scratch, workers, (size_t)threads);
    for (int i = 0; i < threads; i++)
        workers[i] = (worker){.table = t,
                              .ctx = lp_context_inner(ctx, 0),
                              .numbers.columns = t->records.numbers.columns};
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
    const lp_records *r = &t->records;
    lp_data *data = r->data;
    const size_t wanted = r->request->rows, *lines = r->lines.data;
    if (!data->labels || r->layout.width > 1 || !wanted || r->rows == wanted)
        return LP_OK;
    if (t->cutter.lines - r->layout.header_line == wanted && r->rows < wanted) {
        const int32_t *listed = LP_TAKE(data->labels);
        data->values.rows = wanted;
        LP_TRY(lp_data_make_labels(ctx, data));
        for (size_t i = 0; i < r->rows; i++)
            data->labels[lines[i] - r->layout.header_line - 1] = listed[i];
    }
    bool header = r->rows == wanted + 1 && !r->layout.names;
    for (size_t i = 1; header && i < r->rows; i++)
        header = data->labels[i] != data->labels[0];
    if (header) {
        lp_note(ctx, "%s: line %zu is taken as the header", data->source, lines[0]);
        data->labels++;
        data->values.rows--;
    }
    return LP_OK;
}

lp_status lp_records_add_contents(lp_context *ctx, const lp_records *r, const size_t *kept,
                                  size_t count) {
    lp_data *data = r->data;
    for (size_t k = 0; k < count; k++) {
        const size_t j = kept[k];
        const lp_dictionary *cells = &r->cells[j];
        const uint64_t key = r->layout.plans[j].content;
        const bool is_id = r->layout.columns[j].role == LP_ID;
        if (!key)
            continue;
        LP_SCRATCH(scratch);
        uint64_t *hashes;
        LP_NEW(ctx, &scratch, hashes, cells->spellings.count);
        if (is_id && !data->id_contents)
            LP_NEW(ctx, &data->arena, data->id_contents, r->rows);
        for (size_t i = 0; i < cells->spellings.count; i++)
            hashes[i] = cell_content(key, cells->spellings.at[i], r->layout.notation.mark);
        for (size_t row = 0; row < r->rows; row++) {
            data->contents[row] += hashes[lp_dictionary_code(cells, row)];
            if (is_id)
                data->id_contents[row] += hashes[lp_dictionary_code(cells, row)];
        }
    }
    return LP_OK;
}

/* Those above and below the rows are only a spreadsheet's margins. */
static void note_empty_lines(const lp_context *ctx, const table *t) {
    const lp_records *r = &t->records;
    const size_t *lines = t->empty_lines.data;
    size_t count = 0, first = 0;
    for (size_t i = t->empty_lines.size / sizeof *lines; i--;)
        if (lines[i] > r->layout.header_line && lines[i] < lp_records_line(r, r->rows - 1) &&
            (r->layout.names || lines[i] > r->layout.first_line)) {
            first = lines[i];
            count++;
        }
    if (count)
        lp_note(ctx, "%s: line %zu has only empty cells, and is skipped%s", r->data->source, first,
                count > 1 ? ", as are others below it" : "");
}

lp_status lp_read_table(lp_context *ctx, lp_input *input, const lp_request *request,
                        lp_data *data) {
    LP_SCRATCH(scratch);
    table t = {.records = {.request = request, .data = data, .scratch = &scratch}};
    lp_records *r = &t.records;
    lp_sample sample;
    LP_TRY(lp_csv_sample(ctx, &scratch, input, &t.cutter, &sample));
    LP_TRY(lp_layout_header(ctx, &scratch, request, &sample, &r->layout));
    LP_TRY(lp_layout_roles(ctx, &scratch, request, &sample, &r->layout));
    LP_TRY(lp_layout_plan(ctx, request, &sample, &r->layout));
    LP_TRY(take_layout(ctx, &t));
    LP_TRY(lp_values_check_size(ctx, input->name, 1, (double)lp_max(r->numbers.columns, 1)));
    LP_TRY(read_records(ctx, &t));
    LP_TRY(lp_values_check_size(ctx, input->name, (double)r->rows, 1));
    data->format = sample.separator == '\t' ? "TSV" : "CSV";
    data->contents = request->labels_only ? NULL : t.contents.data;
    r->layout.notation.mark = t.mark;
    LP_TRY(lp_records_finish(ctx, r));
    data->separator = sample.separator;
    data->decimal_mark = r->layout.notation.mark;
    if (request->labels_only)
        return fit_list(ctx, &t);
    note_empty_lines(ctx, &t);
    LP_TRY(lp_records_note(ctx, r));
    return lp_records_add_contents(ctx, r, t.kept, t.kept_count);
}
