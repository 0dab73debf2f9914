/* Tells titles, the header and the data apart. */
#include "io/csv/layout.h"

#include "base/ascii.h"
#include "base/number.h"
#include "io/csv/dates.h"
#include "io/csv/headings.h"
#include "io/csv/survey.h"

#include <string.h>

enum { MOST_TITLES = 32 };

#define NONE SIZE_MAX

/* What the later records of the sample, which are surely data, look like. */
typedef struct body {
    size_t width;
    lp_cell_kind *kinds;
} body;

static size_t count_filled(const lp_record *record) {
    size_t count = 0;
    for (size_t j = 0; j < record->count; j++)
        count += *record->cells[j] || j == 0; /* pandas gives its index no name. */
    return count;
}

static lp_status study_body(lp_context *ctx, lp_arena *arena, const lp_sample *sample, body *b) {
    const size_t count = lp_min(lp_ceil_div(sample->count, 3), 15);
    const lp_record *late = sample->records + sample->count - count;
    b->width = late[(count - 1) / 2].count;
    LP_NEW(ctx, arena, b->kinds, b->width);
    for (size_t j = 0; j < b->width; j++)
        b->kinds[j] = lp_column_kind(late, count, j);
    return LP_OK;
}

static bool are_same(const lp_record *a, const lp_record *b) {
    for (size_t j = 0; j < a->count; j++)
        if (strcmp(a->cells[j], lp_record_cell(b, j)) != 0)
            return false;
    return true;
}

/* Copies of the whole record do not count: files that were joined repeat their header. */
static bool recurs(const lp_sample *sample, size_t index, size_t column) {
    const lp_record *own = &sample->records[index];
    size_t count = 0;
    for (const lp_record *other = own + 1; other < sample->records + sample->count; other++)
        count += lp_csv_is_named(lp_record_cell(other, column), own->cells[column]) &&
                 (own->count == 1 || !are_same(own, other));
    return count > 0 && count >= sample->count / 32;
}

static bool looks_like_data(const body *b, const lp_sample *sample, size_t index) {
    const lp_record *record = &sample->records[index];
    size_t numeric = 0, fits = 0, misfits = 0;
    for (size_t j = 0; j < b->width; j++) {
        if (b->kinds[j] != LP_CELL_NUMBER && b->kinds[j] != LP_CELL_AMOUNT)
            continue;
        numeric++;
        const lp_cell_kind kind = lp_cell_classify(lp_record_cell(record, j));
        /* A word among numbers may be one of a category's levels. */
        const bool fit = kind == LP_CELL_NUMBER || kind == b->kinds[j] ||
                         (kind != LP_CELL_MISSING && j < record->count && recurs(sample, index, j));
        if (j == 0 && !fit && kind != LP_CELL_MISSING)
            return false;
        fits += fit;
        misfits += !fit && kind != LP_CELL_MISSING;
    }
    if (numeric == 0) /* A title is short. */
        return b->width <= 2 || count_filled(record) > 1;
    if (fits == 0 && misfits == 0)
        return lp_cell_classify(record->cells[0]) == LP_CELL_MISSING;
    return fits >= misfits;
}

static bool has_number(const lp_record *record) {
    for (size_t j = 0; j < record->count; j++)
        if (lp_cell_classify(record->cells[j]) == LP_CELL_NUMBER)
            return true;
    return false;
}

/* The record that names the label column. A word that recurs below is itself a label. */
static size_t find_by_label(const lp_read_options *options, const lp_sample *sample, const body *b,
                            size_t first_data) {
    for (size_t i = 0; i < lp_min(sample->count, MOST_TITLES); i++) {
        const lp_record *record = &sample->records[i];
        if (2 * count_filled(record) <= b->width || (i > first_data && b->width == 1) ||
            (i > first_data && has_number(record)))
            continue;
        for (size_t j = 0; j < record->count; j++)
            if (lp_names_labels(options, record->cells[j]) &&
                (i < first_data || !recurs(sample, i, j)))
                return i;
    }
    return NONE;
}

/* pandas numbers columns that have no names. A few such numbers could as well be data. */
static bool numbers_the_columns(const lp_sample *sample, size_t index) {
    const lp_record *record = &sample->records[index];
    const size_t unnamed = !*record->cells[0];
    double number;
    for (size_t j = unnamed; j < record->count; j++)
        if (!lp_parse_digits(record->cells[j], &number) || number != (double)(j - unnamed))
            return false;
    if (unnamed)
        return true;
    /* Unless the next row goes on counting. */
    const char *next = index + 1 < sample->count ? record[1].cells[0] : "";
    if (record->count >= 5)
        return *next && !(lp_parse_digits(next, &number) && number == (double)record->count);
    for (size_t i = index + 1; i < sample->count; i++)
        if (!strpbrk(sample->records[i].cells[0], ".,"))
            return false;
    return sample->count - index > 8;
}

/* Above words alone, a header shows by words that the columns do not repeat. */
static bool heads_words(const lp_sample *sample, size_t index) {
    const lp_record *record = &sample->records[index];
    size_t repeated = 0;
    for (size_t j = 0; j < record->count; j++) {
        if (lp_cell_classify(record->cells[j]) != LP_CELL_TEXT && (j > 0 || *record->cells[0]))
            return false;
        double date;
        if (lp_parse_date(record->cells[j], LP_DATE, &date))
            return false;
        bool again = false;
        for (size_t i = index + 1; !again && i < sample->count; i++)
            again = strcmp(lp_sampled(sample, i, j), record->cells[j]) == 0;
        repeated += again;
    }
    return 3 * repeated < record->count && index + 1 < sample->count;
}

static size_t find_header(const lp_request *request, const lp_sample *sample, const body *b,
                          size_t first_data) {
    const size_t named = find_by_label(request->options, sample, b, first_data);
    if (named != NONE)
        return named;
    size_t best = NONE, most = lp_ceil_div(b->width, 2);
    for (size_t i = 0; i < first_data; i++)
        /* Below a header, numbers make a row of data, even if it starts with a word. */
        if (count_filled(&sample->records[i]) >=
                most + (best != NONE && has_number(&sample->records[i])) &&
            (sample->separator != ' ' || sample->records[i].count == b->width)) {
            best = i;
            most = count_filled(&sample->records[i]);
        }
    if (best != NONE || first_data == sample->count)
        return best;
    const char *corner = sample->records[first_data].cells[0];
    return (lp_names_ids(corner) && !recurs(sample, first_data, 0)) ||
                   numbers_the_columns(sample, first_data) ||
                   (!request->labels_only && heads_words(sample, first_data))
               ? first_data
               : NONE;
}

static lp_status obey_option(lp_context *ctx, const lp_sample *sample, const char *option,
                             size_t *header) {
    double line;
    *header = NONE;
    if (strcmp(option, "none") == 0)
        return LP_OK;
    if (!lp_parse_digits(option, &line))
        return LP_FAIL(ctx, LP_BAD_OPTION, "`header` takes a line number or none, not '%s'",
                       option);
    for (*header = 0; *header < sample->count; ++*header)
        if ((double)sample->records[*header].line == line)
            return LP_OK;
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: there is no header on line %s", sample->name, option);
}

/* numpy.savetxt writes its header as a comment. */
static void uncomment(lp_record *record, char separator) {
    const char **cells = (const char **)record->cells;
    if (strncmp(cells[0], "# ", 2) == 0) {
        cells[0] += 2;
    } else if (separator == ' ' && record->count > 1 && strcmp(cells[0], "#") == 0) {
        record->cells++;
        record->count--;
    }
}

static lp_status take_names(lp_context *ctx, lp_arena *arena, const lp_record *header,
                            const lp_record *first, lp_layout *layout) {
    /* R's write.table has no header cell above its row names. */
    const size_t shift =
        first && first->count == header->count + 1 && header->count > 1 &&
        *first->cells[header->count] &&
        (strcmp(first->cells[0], "1") == 0 || lp_cell_classify(first->cells[0]) == LP_CELL_TEXT);
    layout->header_line = header->line;
    layout->width = header->count + shift;
    LP_NEW(ctx, arena, layout->names, layout->width);
    for (size_t j = 0; j < layout->width; j++)
        layout->names[j] = j < shift ? "" : lp_csv_unguard(header->cells[j - shift]);
    return LP_OK;
}

lp_status lp_layout_header(lp_context *ctx, lp_arena *arena, const lp_request *request,
                           lp_sample *sample, lp_layout *layout) {
    const lp_read_options *options = request->options;
    if (sample->count == 0)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds no data", sample->name);
    for (size_t i = 0; i < lp_min(sample->count, MOST_TITLES); i++)
        uncomment(&sample->records[i], sample->separator);
    size_t header, first = 0;
    if (options->header && !request->labels_only) {
        LP_TRY(obey_option(ctx, sample, options->header, &header));
    } else {
        body b;
        LP_TRY(study_body(ctx, arena, sample, &b));
        while (first < sample->count && !looks_like_data(&b, sample, first))
            first++;
        header = find_header(request, sample, &b, first);
        if (header != NONE && has_number(&sample->records[header]))
            lp_note(ctx, "%s: line %zu is taken as the header; if it is data, say `header=none`",
                    sample->name, sample->records[header].line);
    }
    const size_t top = header != NONE ? header : first;
    first = header != NONE ? header + 1 : first;
    if (first == sample->count)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds no data", sample->name);
    if (top > 0)
        lp_note(ctx, "%s: what stands above line %zu is taken as a title", sample->name,
                sample->records[top].line);
    const lp_record *data = &sample->records[first];
    *layout = (lp_layout){.first_line = data->line, .width = data->count};
    layout->notation.separator = sample->separator;
    if (header != NONE)
        LP_TRY(take_names(ctx, arena, &sample->records[header], data, layout));
    sample->records += first;
    sample->count -= first;
    return LP_OK;
}
