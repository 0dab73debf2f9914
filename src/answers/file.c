/* The answers file, as docs/formats.md describes it. */
#include "answers/answers.h"

#include "base/number.h"
#include "io/csv/csv.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ROW, LABEL, FINGERPRINT, FILE_NAME, PURPOSE, KNOWN_COLUMNS };

static const char *const column_names[] = {"row", "label", "fingerprint", "file", "purpose"};

typedef struct printed_row {
    uint64_t fingerprint;
    size_t row;
} printed_row;

typedef struct parser {
    const lp_data *data;
    lp_answers *answers;
    lp_arena *scratch;
    size_t width;
    int *roles;            /* Of each column: one of the known ones, or KNOWN_COLUMNS. */
    const char **label_of; /* Each row's answer so far. */
    lp_classes classes;
    printed_row *sorted; /* Every row by fingerprint, once one has to be looked for. */
    size_t moved;
} parser;

static lp_status take_header(lp_context *ctx, parser *p, const lp_record *header) {
    bool seen[KNOWN_COLUMNS + 1] = {false};
    LP_NEW(ctx, p->scratch, p->roles, header->count);
    for (size_t j = 0; j < header->count; j++) {
        int role = 0;
        while (role < KNOWN_COLUMNS && !lp_csv_is_named(header->cells[j], column_names[role]))
            role++;
        if (role < KNOWN_COLUMNS && seen[role])
            return LP_FAIL(ctx, LP_BAD_INPUT, "two columns are called '%s'", column_names[role]);
        seen[role] = true;
        /* File names are written afresh if the data has them, and otherwise are the user's. */
        p->roles[j] = role == FILE_NAME && !p->data->row_names.count ? KNOWN_COLUMNS : role;
    }
    if (!seen[ROW] || !seen[LABEL])
        return LP_OK; /* A title above the header. */
    p->width = header->count;
    for (size_t j = 0; j < header->count; j++)
        if (p->roles[j] == KNOWN_COLUMNS)
            LP_TRY(lp_texts_add(ctx, &p->answers->arena, &p->answers->extra_columns,
                                lp_csv_unguard(header->cells[j])));
    return LP_OK;
}

static int by_fingerprint(const void *a, const void *b) {
    const uint64_t x = ((const printed_row *)a)->fingerprint;
    const uint64_t y = ((const printed_row *)b)->fingerprint;
    return (x > y) - (x < y);
}

static lp_status sort_rows(lp_context *ctx, parser *p) {
    const size_t rows = p->data->values.rows;
    LP_NEW(ctx, p->scratch, p->sorted, rows);
#pragma omp parallel for num_threads(ctx->threads)
    for (size_t row = 0; row < rows; row++)
        p->sorted[row] = (printed_row){lp_data_fingerprint(p->data, row), row};
    qsort(p->sorted, rows, sizeof *p->sorted, by_fingerprint);
    return LP_OK;
}

/* Moves `*row` to a row that has the fingerprint, unless it has it already. */
static lp_status follow_fingerprint(lp_context *ctx, parser *p, const char *cell, size_t *row) {
    if (strncasecmp(cell, "fp-", 3) != 0 || strlen(cell) != 19 ||
        strspn(cell + 3, "0123456789abcdefABCDEF") != 16)
        return LP_FAIL(ctx, LP_BAD_INPUT, "'%.40s' is not a fingerprint", cell);
    const printed_row wanted = {.fingerprint = strtoull(cell + 3, NULL, 16)};
    const size_t rows = p->data->values.rows;
    if (*row < rows && lp_data_fingerprint(p->data, *row) == wanted.fingerprint)
        return LP_OK;
    if (!p->sorted)
        LP_TRY(sort_rows(ctx, p));
    const printed_row *found = bsearch(&wanted, p->sorted, rows, sizeof wanted, by_fingerprint);
    if (!found)
        return LP_FAIL(
            ctx, LP_BAD_INPUT,
            "no row of %s has the fingerprint of row %zu; the answers were made for other data%s",
            p->data->source, *row,
            lp_data_is_pictures(p->data)
                ? ", or for pictures read at another `size` or with colour; to go by the file "
                  "names, delete the fingerprint column"
                : "");
    /* Among equal rows, take one that no earlier answer has. */
    while (found > p->sorted && found[-1].fingerprint == wanted.fingerprint)
        found--;
    while (p->label_of[found->row] && found + 1 < p->sorted + rows &&
           found[1].fingerprint == wanted.fingerprint)
        found++;
    *row = found->row;
    p->moved++;
    return LP_OK;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static lp_status follow_name(lp_context *ctx, const lp_data *data, const char *name, size_t *row) {
    const char **found =
        bsearch(&name, data->row_names.at, data->row_names.count, sizeof name, by_name);
    if (!found)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s has no picture called '%s'", data->source, name);
    *row = (size_t)(found - data->row_names.at);
    return LP_OK;
}

static lp_status find_row(lp_context *ctx, parser *p, const char *const *cells, size_t *row) {
    double number;
    if (!lp_parse_number(cells[ROW], &number) || number < 0 || number > LP_MOST_ROWS ||
        number != floor(number))
        return LP_FAIL(ctx, LP_BAD_INPUT, "'%.40s' is not a row number", cells[ROW]);
    *row = (size_t)number;
    if (*cells[FINGERPRINT])
        return follow_fingerprint(ctx, p, cells[FINGERPRINT], row);
    if (*cells[FILE_NAME])
        return follow_name(ctx, p->data, cells[FILE_NAME], row);
    if (*row >= p->data->values.rows)
        return LP_FAIL(ctx, LP_BAD_INPUT, "there is no row %zu: %s has rows 0 to %zu", *row,
                       p->data->source, p->data->values.rows - 1);
    return LP_OK;
}

static lp_status add_question(lp_context *ctx, parser *p, const char *const *cells,
                              const char *const *extras) {
    lp_question question = {.label = cells[LABEL], .extras = extras};
    LP_TRY(find_row(ctx, p, cells, &question.row));
    while (*cells[PURPOSE] && !lp_csv_is_named(cells[PURPOSE], lp_purpose_names[question.purpose]))
        if (question.purpose++ == LP_MIXED)
            return LP_FAIL(ctx, LP_BAD_INPUT, "the purpose is '%.40s', not train, audit or mixed",
                           cells[PURPOSE]);
    int32_t class;
    LP_TRY(lp_classes_add(ctx, p->scratch, &p->classes, question.label, &class));
    if (class != LP_NO_CLASS) {
        const char *earlier = p->label_of[question.row];
        if (earlier && !lp_labels_agree(earlier, question.label))
            return LP_FAIL(ctx, LP_BAD_INPUT, "row %zu is answered twice, as '%s' and as '%s'",
                           question.row, earlier, question.label);
        p->label_of[question.row] = p->classes.names.at[class];
    }
    return lp_answers_add(ctx, p->answers, question);
}

static lp_status take_record(lp_context *ctx, void *user, const lp_record *record) {
    parser *p = user;
    if (!p->width)
        return take_header(ctx, p, record);
    for (size_t j = p->width; j < record->count; j++)
        if (*record->cells[j])
            return LP_FAIL(
                ctx, LP_BAD_INPUT,
                "has %zu cells where the header has %zu; quote a label that holds a comma",
                record->count, p->width);
    const char *cells[KNOWN_COLUMNS] = {"", "", "", "", ""};
    lp_texts extras = {0};
    for (size_t j = 0; j < p->width; j++) {
        const char *cell = j < record->count ? lp_csv_unguard(record->cells[j]) : "";
        if (p->roles[j] < KNOWN_COLUMNS)
            cells[p->roles[j]] = cell;
        else
            LP_TRY(lp_texts_add(ctx, &p->answers->arena, &extras, cell));
    }
    return add_question(ctx, p, cells, extras.at);
}

lp_status lp_answers_parse(lp_context *ctx, lp_input *input, const lp_data *data,
                           lp_answers **answers) {
    const char *path = input->name;
    LP_AUTO(lp_answers_release) lp_answers *read = NULL;
    LP_TRY(lp_answers_new(ctx, &read));
    LP_SCRATCH(scratch);
    parser p = {.data = data, .answers = read, .scratch = &scratch};
    LP_NEW(ctx, &scratch, p.label_of, data->values.rows);
    LP_TRY(lp_csv_read(ctx, input, take_record, &p));
    if (p.roles && !p.width)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: an answers file starts with the header row,label",
                       path);
    if (p.moved)
        lp_note(ctx, "%s: %zu rows have moved in %s, and were found again by their fingerprints",
                path, p.moved, data->source);
    *answers = LP_TAKE(read);
    return LP_OK;
}

lp_status lp_answers_read(lp_context *ctx, const char *path, const lp_data *data,
                          lp_answers **answers) {
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, path, &input));
    return lp_answers_parse(ctx, &input, data, answers);
}

static void print_cell(FILE *stream, const char *text) {
    fputc(',', stream);
    lp_csv_write(stream, text ? text : "");
}

void lp_answers_print(FILE *stream, const lp_data *data, const lp_answers *answers) {
    fputs(column_names[ROW], stream);
    for (int column = LABEL; column < KNOWN_COLUMNS; column++)
        if (column != FILE_NAME || data->row_names.count)
            print_cell(stream, column_names[column]);
    for (size_t j = 0; j < answers->extra_columns.count; j++)
        print_cell(stream, answers->extra_columns.at[j]);
    fputc('\n', stream);
    for (size_t i = 0; i < answers->count; i++) {
        const lp_question *question = &answers->at[i];
        fprintf(stream, "%zu", question->row);
        print_cell(stream, question->label);
        fprintf(stream, ",fp-%016" PRIx64, lp_data_fingerprint(data, question->row));
        if (data->row_names.count)
            print_cell(stream, data->row_names.at[question->row]);
        print_cell(stream, lp_purpose_names[question->purpose]);
        for (size_t j = 0; j < answers->extra_columns.count; j++)
            print_cell(stream, question->extras ? question->extras[j] : NULL);
        fputc('\n', stream);
    }
}

lp_status lp_answers_write(lp_context *ctx, const char *path, const lp_data *data,
                           const lp_answers *answers) {
    LP_TRY(lp_answers_check(ctx, answers, data));
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, &outputs, path, &stream));
    lp_answers_print(stream, data, answers);
    return lp_data_commit(ctx, data, &outputs);
}
