#include "io/csv/series.h"

#include "dataset/identity/content.h"
#include "io/csv/records.h"

#include <string.h>

enum { SAMPLED_CELLS = 1 << 16, FEWEST_SAMPLED = 16, ROWS_A_REPORT = 1 << 14 };

typedef struct parsed_column {
    lp_frame_column series;
    uint64_t key; /* In the rows' contents. */
} parsed_column;

static double number_at(const lp_frame_column *series, size_t row) {
    return series->type == LP_DOUBLE  ? ((const double *)series->values)[row]
           : series->type == LP_FLOAT ? (double)((const float *)series->values)[row]
           : series->type == LP_INT   ? (double)((const int32_t *)series->values)[row]
                                      : (double)((const uint8_t *)series->values)[row];
}

/* Without the spaces around it, which a file's cells lose too. */
static lp_status trim(lp_context *ctx, lp_arena *arena, const char *text, const char **cell) {
    *cell = text + strspn(text, " ");
    size_t length = strlen(*cell);
    while (length && (*cell)[length - 1] == ' ')
        length--;
    return (*cell)[length] ? lp_format(ctx, arena, cell, "%.*s", (int)length, *cell) : LP_OK;
}

lp_status lp_series_cells(lp_context *ctx, lp_arena *scratch, const lp_frame_column *series,
                          size_t rows, lp_data *data, lp_dictionary *cells) {
    for (size_t row = 0; row < rows; row++) {
        const double number = number_at(series, row);
        const lp_number_text spelled =
            lp_records_spell(series->texts ? NAN : number, LP_DECIMAL, '.');
        const char *cell = spelled.text;
        if (series->texts && number >= 0 && number < (double)series->text_count &&
            lp_is_utf8(series->texts[(size_t)number]))
            LP_TRY(trim(ctx, scratch, series->texts[(size_t)number], &cell));
        else if (series->texts && !(number < 0))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: row %zu of '%s' has no UTF-8 text", data->source,
                           row, series->name ? series->name : "");
        LP_TRY(lp_dictionary_add(ctx, &data->arena, scratch, cells, cell));
    }
    return LP_OK;
}

static lp_status take_sample(lp_context *ctx, const lp_frame *frame, const lp_records *r,
                             lp_sample *sample) {
    const size_t width = frame->columns, affordable = lp_max(SAMPLED_CELLS / width, FEWEST_SAMPLED);
    const size_t count = lp_min(frame->rows, lp_min(affordable, LP_MOST_SAMPLE - 1));
    const char **cells;
    *sample = (lp_sample){.name = r->data->source, .separator = ',', .count = count};
    LP_NEW(ctx, r->scratch, sample->records, count);
    LP_NEW(ctx, r->scratch, cells, count * width);
    for (size_t j = 0; j < width; j++) {
        lp_dictionary column = {0};
        LP_TRY(lp_series_cells(ctx, r->scratch, &frame->series[j], count, r->data, &column));
        for (size_t row = 0; row < count; row++)
            cells[row * width + j] = column.spellings.at[lp_dictionary_code(&column, row)];
    }
    for (size_t row = 0; row < count; row++)
        sample->records[row] = (lp_record){.cells = cells + row * width, .count = width};
    return LP_OK;
}

static lp_status lay_out(lp_context *ctx, const lp_frame *frame, lp_records *r) {
    lp_layout *layout = &r->layout;
    lp_sample sample;
    LP_TRY(take_sample(ctx, frame, r, &sample));
    *layout = (lp_layout){.width = frame->columns, .notation.separator = sample.separator};
    LP_NEW(ctx, r->scratch, layout->names, layout->width);
    for (size_t j = 0; j < layout->width; j++) {
        const char *name = frame->series[j].name;
        if (name && !lp_is_utf8(name))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the name of column %zu is not UTF-8",
                           sample.name, j);
        if (name)
            LP_TRY(trim(ctx, r->scratch, name, &layout->names[j]));
        else
            LP_TRY(lp_format(ctx, r->scratch, &layout->names[j], "%zu", j));
    }
    LP_TRY(lp_layout_roles(ctx, r->scratch, r->request, &sample, layout));
    for (size_t j = 0; j < layout->width; j++) {
        lp_plan *plan = &layout->plans[j];
        if (!frame->series[j].levels || !plan->numbers || plan->given.role ||
            layout->columns[j].role != LP_FEATURE)
            continue;
        layout->columns[j].kind = LP_CATEGORY;
        plan->given = (lp_given){.role = true, .kind = true};
    }
    return lp_layout_plan(ctx, r->request, &sample, layout);
}

/* TRUE and FALSE become numbers, as a file's do while it is parsed. */
static lp_status parse_truths(lp_context *ctx, const lp_records *r, lp_frame_column *series) {
    double *meanings, *values;
    LP_NEW(ctx, r->scratch, meanings, series->text_count);
    for (size_t i = 0; i < series->text_count; i++)
        if (!lp_cell_is_truth(series->texts[i]) ||
            !lp_cell_number(series->texts[i], 0, &meanings[i]))
            return LP_OK;
    LP_NEW(ctx, r->scratch, values, r->rows);
    for (size_t row = 0; row < r->rows; row++) {
        const int32_t place = ((const int32_t *)series->values)[row];
        if (place >= (int64_t)series->text_count)
            return LP_OK;
        values[row] = place < 0 ? NAN : meanings[place];
    }
    *series = (lp_frame_column){.type = LP_DOUBLE, .values = values};
    return LP_OK;
}

static lp_status take_numbers(lp_context *ctx, const parsed_column *parsed, lp_records *r) {
    double *values;
    LP_NEW(ctx, r->scratch, values, r->numbers.columns);
    for (size_t row = 0; r->numbers.columns && row < r->rows; row++) {
        if (row % ROWS_A_REPORT == 0)
            LP_TRY(lp_progress(ctx, "reading", (double)row / (double)r->rows));
        uint64_t content = 0;
        for (size_t k = 0; k < r->numbers.columns; k++) {
            values[k] = number_at(&parsed[k].series, row);
            content += lp_content_number(parsed[k].key, values[k]);
        }
        r->data->contents[row] = content;
        LP_TRY(lp_values_add(ctx, &r->data->arena, &r->numbers, values));
    }
    return LP_OK;
}

lp_status lp_read_series(lp_context *ctx, const lp_frame *frame, const lp_request *request,
                         lp_data *data) {
    LP_TRY(lp_values_check_size(ctx, data->source, (double)frame->rows, (double)frame->columns));
    LP_SCRATCH(scratch);
    lp_records r = {.request = request, .data = data, .scratch = &scratch, .rows = frame->rows};
    LP_TRY(lay_out(ctx, frame, &r));
    parsed_column *parsed;
    size_t *kept, kept_count = 0;
    LP_NEW(ctx, &scratch, parsed, frame->columns);
    LP_NEW(ctx, &scratch, kept, frame->columns);
    LP_NEW(ctx, &scratch, r.cells, frame->columns);
    LP_NEW(ctx, &data->arena, data->contents, r.rows);
    for (size_t j = 0; j < frame->columns; j++) {
        lp_plan *plan = &r.layout.plans[j];
        lp_frame_column series = frame->series[j];
        if (plan->handling == LP_PARSED && series.texts)
            LP_TRY(parse_truths(ctx, &r, &series));
        if (plan->handling == LP_PARSED && !series.texts) {
            r.layout.columns[j].place = r.numbers.columns;
            parsed[r.numbers.columns++] = (parsed_column){.series = series, .key = plan->content};
            continue;
        }
        plan->handling = LP_KEPT;
        kept[kept_count++] = j;
        LP_TRY(lp_series_cells(ctx, &scratch, &series, r.rows, data, &r.cells[j]));
    }
    LP_TRY(take_numbers(ctx, parsed, &r));
    LP_TRY(lp_records_finish(ctx, &r));
    LP_TRY(lp_records_note(ctx, &r));
    return lp_records_add_contents(ctx, &r, kept, kept_count);
}
