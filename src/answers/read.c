/* Reads all lines of an answers file, and then gives them to the rows that they are about. */
#include "answers/file.h"

#include "answers/annotators.h"
#include "answers/audit.h"
#include "answers/cells.h"
#include "base/ascii.h"
#include "base/number.h"
#include "dataset/columns.h"
#include "io/csv/csv.h"

#include <string.h>

#define NO_COLUMN SIZE_MAX

typedef struct reader {
    const lp_data *data;
    lp_answers *answers; /* Its arena holds the cells. */
    lp_arena *scratch;
    lp_texts cells;  /* The header's, and then each line's. */
    lp_buffer lines; /* Their numbers. */
    size_t width;
    bool saw_text;
    size_t known[LP_KNOWN_COLUMNS]; /* The place of each column, or NO_COLUMN. */
    size_t fields[LP_MOST_FIELDS];  /* The same for the claims' columns, */
    size_t id;                      /* and for the data's id. */
    bool *is_ours;
    lp_claims claims;
    lp_question *questions;
} reader;

static const char *title(const reader *r, size_t column) {
    return r->cells.at[column];
}

static const char *cell_of(const reader *r, size_t line, size_t column) {
    return column == NO_COLUMN ? "" : r->cells.at[(line + 1) * r->width + column];
}

static lp_status blame(lp_context *ctx, const reader *r, size_t line, lp_status status) {
    if (status != LP_OK)
        lp_explain(ctx, "%s: line %zu: %s", r->claims.source, ((size_t *)r->lines.data)[line],
                   ctx->message);
    return status;
}

/* ---- Records ---- */

static bool has_prefix(const char *name) {
    return lp_strncasecmp(name, LP_FIELD_PREFIX, strlen(LP_FIELD_PREFIX)) == 0;
}

/* The label, and something to tell the row by. Any other record above it is a title. */
static bool is_header(const reader *r, const lp_record *record) {
    const lp_column *id = lp_data_id(r->data);
    bool label = false, row = false;
    for (size_t j = 0; j < record->count; j++) {
        const lp_known_column known = lp_known_column_of(record->cells[j]);
        label |= known == LP_LABEL_COLUMN;
        row |= known == LP_ROW_COLUMN || (known == LP_FILE_COLUMN && lp_row_names(r->data)) ||
               (id && *id->name && lp_csv_is_named(record->cells[j], id->name));
    }
    return label && row;
}

static lp_status take_record(lp_context *ctx, void *user, const lp_record *record) {
    reader *r = user;
    r->saw_text = true;
    if (r->width)
        LP_TRY(lp_buffer_append(ctx, r->scratch, &r->lines, &record->line, sizeof record->line));
    else if (is_header(r, record))
        r->width = record->count;
    else
        return LP_OK;
    for (size_t j = r->width; j < record->count; j++)
        if (*record->cells[j])
            return LP_FAIL(
                ctx, LP_BAD_INPUT,
                "has %zu cells where the header has %zu; quote a label that holds a comma",
                record->count, r->width);
    for (size_t j = 0; j < r->width; j++)
        LP_TRY(lp_texts_add(ctx, &r->answers->arena, &r->cells,
                            lp_csv_unguard(lp_record_cell(record, j))));
    return LP_OK;
}

/* ---- Columns ---- */

static lp_status find_known_columns(lp_context *ctx, reader *r) {
    for (size_t k = 0; k < LP_KNOWN_COLUMNS; k++)
        r->known[k] = NO_COLUMN;
    for (size_t j = 0; j < r->width; j++) {
        const lp_known_column known = lp_known_column_of(title(r, j));
        /* File names are written afresh for pictures, and otherwise are an id or the user's. */
        if (known == LP_KNOWN_COLUMNS || (known == LP_FILE_COLUMN && !lp_data_is_pictures(r->data)))
            continue;
        if (r->known[known] != NO_COLUMN)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: two columns are called '%s'", r->claims.source,
                           lp_known_column_names[known]);
        r->known[known] = j;
        r->is_ours[j] = true;
    }
    return LP_OK;
}

/* The free column that is called after one of the data's; rather the one with the prefix. */
static size_t find_field(const reader *r, const char *name) {
    size_t found = NO_COLUMN;
    for (size_t j = r->width; j--;) {
        if (r->is_ours[j])
            continue;
        if (has_prefix(title(r, j)) && lp_csv_is_named(title(r, j) + strlen(LP_FIELD_PREFIX), name))
            return j;
        if (*name && lp_csv_is_named(title(r, j), name))
            found = j;
    }
    return found;
}

/* Fields are written between the purpose and the key, and the user's columns after both. */
static bool was_written_here(const reader *r, size_t column) {
    const size_t purpose = r->known[LP_PURPOSE_COLUMN], key = r->known[LP_KEY_COLUMN];
    return key != NO_COLUMN && (has_prefix(title(r, column)) ||
                                (purpose != NO_COLUMN && (purpose < column) == (column < key)));
}

/* Only what was written here is evidence about a row, but anybody may give its id. */
static void find_fields(reader *r) {
    const lp_column *carried[LP_MOST_FIELDS], *id = lp_data_id(r->data);
    const size_t count = lp_carried_columns(r->data, carried);
    r->id = NO_COLUMN;
    for (size_t k = 0; k < count; k++) {
        const size_t column = find_field(r, carried[k]->name);
        if (carried[k] == id)
            r->id = column;
        if (column == NO_COLUMN || !was_written_here(r, column))
            continue;
        r->is_ours[column] = true;
        if (carried[k] != id) {
            r->fields[r->claims.column_count] = column;
            r->claims.columns[r->claims.column_count++] = carried[k];
        }
    }
}

/* A column of the user's that only repeats a field need not stand beside it. */
static void adopt_copies(reader *r) {
    const lp_column *carried[LP_MOST_FIELDS];
    const size_t count = lp_carried_columns(r->data, carried);
    for (size_t k = 0; k < count; k++) {
        const size_t column = find_field(r, carried[k]->name);
        bool copy = column != NO_COLUMN;
        for (size_t i = 0; copy && i < r->claims.count; i++)
            copy = r->claims.at[i].row == LP_UNMATCHED ||
                   lp_field_agrees(r->data, r->claims.at[i].row, carried[k], cell_of(r, i, column));
        if (copy)
            r->is_ours[column] = true;
    }
}

/* ---- Lines ---- */

static lp_status read_claim(lp_context *ctx, const reader *r, size_t line, const char **fields) {
    lp_claim *claim = &r->claims.at[line];
    const size_t *known = r->known;
    const char *name = cell_of(r, line, r->id != NO_COLUMN ? r->id : known[LP_FILE_COLUMN]);
    *claim = (lp_claim){.number = LP_UNMATCHED, .name = *name ? name : NULL, .fields = fields};
    for (size_t k = 0; k < r->claims.column_count; k++)
        fields[k] = cell_of(r, line, r->fields[k]);
    LP_TRY(lp_read_row_number(ctx, cell_of(r, line, known[LP_ROW_COLUMN]), &claim->number));
    LP_TRY(lp_read_fingerprint(ctx, cell_of(r, line, known[LP_FINGERPRINT_COLUMN]), claim));
    LP_TRY(lp_read_key(ctx, cell_of(r, line, known[LP_KEY_COLUMN]), claim));
    claim->has_identity &= claim->has_fingerprint; /* To clear that is to vouch for the line. */
    if (claim->name || claim->has_fingerprint || claim->was_gone ||
        claim->number < r->data->values.rows)
        return LP_OK;
    if (claim->number == LP_UNMATCHED)
        return LP_FAIL(ctx, LP_BAD_INPUT, "has no row number");
    return LP_FAIL(ctx, LP_BAD_INPUT, "there is no row %zu: %s has rows 0 to %zu", claim->number,
                   r->data->source, r->data->values.rows - 1);
}

static lp_status read_question(lp_context *ctx, const reader *r, size_t line) {
    lp_question *question = &r->questions[line];
    const char *label = cell_of(r, line, r->known[LP_LABEL_COLUMN]);
    question->label = r->known[LP_KEY_COLUMN] != NO_COLUMN ? lp_unguard_label(label) : label;
    LP_TRY(lp_label_check(ctx, question->label));
    LP_TRY(lp_read_purpose(ctx, cell_of(r, line, r->known[LP_PURPOSE_COLUMN]), question));
    question->annotator = lp_unguard_label(cell_of(r, line, r->known[LP_ANNOTATOR_COLUMN]));
    LP_TRY(lp_label_check(ctx, question->annotator));
    LP_TRY(lp_read_slot(ctx, cell_of(r, line, r->known[LP_SLOT_COLUMN]), &question->slot));
    return lp_read_pool(ctx, cell_of(r, line, r->known[LP_POOL_COLUMN]), &question->pool);
}

static lp_status read_lines(lp_context *ctx, reader *r) {
    const size_t count = r->claims.count = r->lines.size / sizeof(size_t);
    const char **fields;
    LP_NEW(ctx, r->scratch, r->claims.at, count);
    LP_NEW(ctx, r->scratch, r->questions, count);
    LP_NEW_GRID(ctx, r->scratch, fields, count, r->claims.column_count);
    for (size_t i = 0; i < count; i++) {
        LP_TRY(blame(ctx, r, i, read_claim(ctx, r, i, fields + i * r->claims.column_count)));
        LP_TRY(blame(ctx, r, i, read_question(ctx, r, i)));
    }
    return LP_OK;
}

static lp_status keep_extras(lp_context *ctx, const reader *r) {
    lp_answers *answers = r->answers;
    for (size_t j = 0; j < r->width; j++)
        if (!r->is_ours[j])
            LP_TRY(lp_texts_add(ctx, &answers->arena, &answers->extra_columns, title(r, j)));
    const char **extras;
    LP_NEW_GRID(ctx, &answers->arena, extras, r->claims.count, answers->extra_columns.count);
    for (size_t i = 0; i < r->claims.count; i++) {
        r->questions[i].extras = extras;
        for (size_t j = 0; j < r->width; j++)
            if (!r->is_ours[j])
                *extras++ = cell_of(r, i, j);
    }
    return LP_OK;
}

static lp_status keep_lost(lp_context *ctx, const reader *r, size_t line) {
    lp_answers *answers = r->answers;
    lp_lost_line lost = {.question = r->questions[line], .claim = r->claims.at[line]};
    const char **fields;
    LP_NEW(ctx, &answers->arena, fields, r->claims.column_count);
    for (size_t k = 0; k < r->claims.column_count; k++)
        fields[k] = lost.claim.fields[k];
    lost.claim.fields = fields;
    lost.claim.was_gone = true;
    return lp_buffer_append(ctx, &answers->arena, &answers->lost, &lost, sizeof lost);
}

/* Files of version 1, and labels that were typed into a spreadsheet, have no guard. */
static void note_rounded_label(const lp_context *ctx, const reader *r) {
    for (size_t i = 0; i < r->claims.count; i++) {
        const char *cell = cell_of(r, i, r->known[LP_LABEL_COLUMN]);
        if (strstr(cell, "E+") && lp_parse_number(cell, &(double){0})) {
            lp_note(ctx,
                    "%s: the label '%s' looks rewritten by a spreadsheet, which also drops the "
                    "zeros of 007 and 1.10; check the labels, and type such ones as '007",
                    r->claims.source, cell);
            return;
        }
    }
}

/* Each row's last answer, and each answer's earlier one about its row; counted from 1. */
typedef struct chains {
    uint32_t *last, *earlier;
} chains;

static lp_status add_question(lp_context *ctx, const reader *r, size_t line, lp_classes *classes,
                              chains answered) {
    lp_answers *answers = r->answers;
    r->questions[line].row = r->claims.at[line].row;
    LP_TRY(lp_classes_add(ctx, r->scratch, classes, r->questions[line].label, &(int32_t){0}));
    LP_TRY(lp_answers_add(ctx, answers, r->questions[line]));
    const lp_question *added = &answers->at[answers->count - 1];
    if (!added->label)
        return LP_OK;
    for (uint32_t at = answered.last[added->row]; at; at = answered.earlier[at - 1]) {
        const lp_question *other = &answers->at[at - 1];
        if (!lp_same_annotator(other->annotator, added->annotator))
            continue;
        if (lp_classes_agree(classes, other->label, added->label))
            return LP_OK;
        return LP_FAIL(ctx, LP_BAD_INPUT, "row %zu is answered twice, as '%s' and as '%s'",
                       added->row, other->label, added->label);
    }
    answered.earlier[answers->count - 1] = answered.last[added->row];
    answered.last[added->row] = (uint32_t)answers->count;
    return LP_OK;
}

static lp_status add_questions(lp_context *ctx, const reader *r) {
    lp_classes classes = {.exact = r->data->classes.exact};
    chains answered;
    LP_NEW(ctx, r->scratch, answered.last, r->data->values.rows);
    LP_NEW(ctx, r->scratch, answered.earlier, r->claims.count);
    for (size_t k = 0; k < r->claims.column_count; k++)
        LP_TRY(lp_texts_add(ctx, &r->answers->arena, &r->answers->field_names,
                            r->claims.columns[k]->name));
    for (size_t i = 0; i < r->claims.count; i++)
        LP_TRY(r->claims.at[i].row == LP_UNMATCHED
                   ? keep_lost(ctx, r, i)
                   : blame(ctx, r, i, add_question(ctx, r, i, &classes, answered)));
    return LP_OK;
}

static lp_status interpret(lp_context *ctx, reader *r) {
    LP_NEW(ctx, r->scratch, r->is_ours, r->width);
    LP_TRY(find_known_columns(ctx, r));
    find_fields(r);
    LP_TRY(read_lines(ctx, r));
    LP_TRY(lp_match_rows(ctx, r->data, &r->claims));
    LP_TRY(lp_match_report(ctx, r->data, &r->claims,
                           "such lines stay in the file, and count again if their rows return"));
    adopt_copies(r);
    note_rounded_label(ctx, r);
    LP_TRY(keep_extras(ctx, r));
    LP_TRY(add_questions(ctx, r));
    return lp_audit_adopt(ctx, r->data, r->answers);
}

lp_status lp_answers_parse(lp_context *ctx, lp_input *input, const lp_data *data,
                           lp_answers **answers) {
    LP_AUTO(lp_answers_release) lp_answers *read = NULL;
    LP_TRY(lp_answers_new(ctx, &read));
    LP_SCRATCH(scratch);
    reader r = {.data = data,
                .answers = read,
                .scratch = &scratch,
                .claims = {.source = input->name, .names = lp_row_names(data)}};
    read->has_byte_order_mark = lp_input_starts_with(input, "\xef\xbb\xbf");
    LP_TRY(lp_csv_read(ctx, input, take_record, &r));
    if (r.saw_text && !r.width)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: an answers file starts with the header row,label",
                       input->name);
    LP_TRY(interpret(ctx, &r));
    *answers = LP_TAKE(read);
    return LP_OK;
}

lp_status lp_answers_read(lp_context *ctx, const char *path, const lp_data *data,
                          lp_answers **answers) {
    LP_TRY(lp_context_check(ctx));
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, path, &input));
    return lp_answers_parse(ctx, &input, data, answers);
}
