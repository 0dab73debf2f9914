/* Gives the labels of a separate file to the rows that they belong to: by file name, id or row
 * number where the file has such a column, and otherwise in order. */
#include "io/label_file.h"

#include "base/lookup.h"
#include "dataset/columns.h"
#include "dataset/identity/match.h"
#include "dataset/identity/match_names.h"
#include "image/image.h"
#include "io/csv/csv.h"

#include <string.h>

/* A column of the file, and the names of the data's rows that it may hold. */
typedef struct key {
    const lp_column *column;
    const char *const *names;
    int strength; /* Of the sign that it is meant so. */
    size_t matched;
} key;

enum { NO_KEY, MAYBE_KEY, ID_KEY, SURE_KEY };

static const lp_column *find_column(const lp_data *data, const char *name) {
    for (size_t j = 0; j < data->column_count; j++)
        if (data->columns[j].cells && lp_csv_is_named(data->columns[j].name, name))
            return &data->columns[j];
    return NULL;
}

static bool numbers_rows(const lp_data *data, const lp_column *column) {
    return lp_csv_is_named(column->name, "row") || lp_data_is_index(data, column);
}

static bool names_pictures(const lp_data *data, const lp_column *column) {
    size_t row = 0;
    while (row + 1 < data->values.rows && !*column->cells[row])
        row++;
    return lp_image_type_of_name(column->cells[row]);
}

/* `own` is NULL for the pictures' names. Under another name, a counter says nothing. */
static int strength_of(const lp_data *data, const lp_column *own, const lp_data *file,
                       const lp_column *column) {
    if (!column->cells || column->role == LP_LABEL || numbers_rows(file, column))
        return NO_KEY;
    if (!own)
        return names_pictures(file, column) ? SURE_KEY : column->role == LP_ID ? ID_KEY : MAYBE_KEY;
    if (own->role != LP_ID || numbers_rows(data, own))
        return NO_KEY;
    if (names_pictures(data, own) && names_pictures(file, column))
        return SURE_KEY;
    if (*own->name && lp_csv_is_named(own->name, column->name))
        return ID_KEY;
    return column->role == LP_ID && !lp_is_counter(column->cells, file->values.rows) ? MAYBE_KEY
                                                                                     : NO_KEY;
}

static size_t fewer_rows(const lp_data *data, const lp_data *file) {
    return lp_min(data->values.rows, file->values.rows);
}

/* A key that fits beats one that does not, and then the stronger sign wins. One that only may be a
 * key has to fit most rows. */
static lp_status consider(lp_context *ctx, const lp_data *data, const lp_data *file, key tried,
                          key *best) {
    if (tried.strength == NO_KEY)
        return LP_OK;
    LP_SCRATCH(scratch);
    int32_t *places;
    bool *met;
    LP_NEW(ctx, &scratch, met, data->values.rows);
    LP_TRY(lp_match_row_names(
        ctx, &scratch, &(lp_texts){.at = (const char **)tried.names, .count = data->values.rows},
        &(lp_texts){.at = tried.column->cells, .count = file->values.rows}, &places));
    size_t distinct = 0;
    for (size_t i = 0; i < file->values.rows; i++)
        if (places[i] != LP_NO_ITEM) {
            distinct += !met[places[i]];
            met[places[i]] = true;
        }
    const size_t enough = lp_ceil_div(fewer_rows(data, file), 2);
    tried.matched = distinct;
    if (tried.strength == MAYBE_KEY && distinct < enough)
        return LP_OK;
    const bool sure = tried.strength == SURE_KEY, best_sure = best->strength == SURE_KEY;
    if (!best->column || (sure != best_sure           ? sure
                          : distinct != best->matched ? distinct > best->matched
                                                      : tried.strength > best->strength))
        *best = tried;
    return LP_OK;
}

static lp_status choose_key(lp_context *ctx, const lp_data *data, const lp_data *file, key *best) {
    *best = (key){0};
    for (const lp_column *c = file->columns; c < file->columns + file->column_count; c++) {
        if (lp_data_is_pictures(data))
            LP_TRY(consider(ctx, data, file,
                            (key){c, data->row_names.at, strength_of(data, NULL, file, c)}, best));
        for (size_t j = 0; j < data->column_count; j++) {
            const lp_column *own = &data->columns[j];
            LP_TRY(consider(ctx, data, file, (key){c, own->cells, strength_of(data, own, file, c)},
                            best));
        }
    }
    return LP_OK;
}

/* Two files of labels may both be sorted, and then share their rows' keys or numbers. */
static key shared_key(const lp_data *data, const lp_data *file) {
    static const char *const names[] = {"content_key", "row"};
    for (size_t i = 0; !data->values.values && i < LP_COUNT(names); i++) {
        const lp_column *own = find_column(data, names[i]), *column = find_column(file, names[i]);
        if (own && column)
            return (key){.column = column, .names = own->cells};
    }
    return (key){0};
}

static lp_status make_claims(lp_context *ctx, const lp_data *file, key chosen, lp_claims *claims) {
    const lp_column *numbers = find_column(file, "row"), *keys = find_column(file, "content_key");
    for (size_t i = 0; i < claims->count; i++) {
        lp_claim *claim = &claims->at[i];
        const bool gone = keys && strncmp(keys->cells[i], "gone", 4) == 0;
        *claim = (lp_claim){.number = numbers ? LP_UNMATCHED : i,
                            .name = chosen.column && !gone ? chosen.column->cells[i] : NULL,
                            .was_gone = gone};
        double number;
        if (numbers && !gone && lp_parse_number(numbers->cells[i], &number) && number >= 0 &&
            number < LP_MOST_ROWS && number == (double)(size_t)number)
            claim->number = (size_t)number;
        else if (numbers && !gone && !chosen.column)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: '%.40s' is not a row number", file->source,
                           numbers->cells[i]);
    }
    return LP_OK;
}

/* Without names, nothing would show that the rows are no longer the same ones. */
static lp_status check_numbers(lp_context *ctx, const lp_data *data, const lp_data *file,
                               const lp_claims *claims) {
    const size_t rows = data->values.rows;
    for (size_t i = 0; i < claims->count; i++)
        if (claims->at[i].number >= rows && claims->at[i].number != LP_UNMATCHED)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: row %zu is not among the %zu rows of %s",
                           file->source, claims->at[i].number, rows, data->source);
    return LP_OK;
}

static lp_status take_claim(lp_context *ctx, const lp_data *file, const lp_claims *claims, size_t i,
                            size_t *lines) {
    const lp_claim *claim = &claims->at[i];
    const size_t earlier = lines[claim->row];
    if (earlier == LP_UNMATCHED || !lp_data_label(file, earlier))
        lines[claim->row] = i;
    else if (lp_data_label(file, i) && file->labels[i] != file->labels[earlier])
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %s%.80s%s is labelled twice, as '%s' and as '%s'",
                       file->source, claim->name ? "'" : "row ",
                       claim->name ? claim->name : lp_write_number((double)claim->row, 10).text,
                       claim->name ? "'" : "", lp_data_label(file, earlier),
                       lp_data_label(file, i));
    return LP_OK;
}

lp_status lp_join_rows(lp_context *ctx, lp_arena *arena, const lp_data *data, const lp_data *file,
                       const char *what, lp_join *join) {
    LP_SCRATCH(scratch);
    key chosen;
    LP_TRY(choose_key(ctx, data, file, &chosen));
    if (!chosen.column)
        chosen = shared_key(data, file);
    const lp_column *by = chosen.column ? chosen.column : find_column(file, "row");
    join->keyed = by && !lp_data_is_index(file, by);
    LP_NEW(ctx, arena, join->lines, data->values.rows);
    for (size_t row = 0; row < data->values.rows; row++)
        join->lines[row] = by ? LP_UNMATCHED : row;
    if (!by && file->values.rows != data->values.rows)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has %zu %s for the %zu rows of %s", file->source,
                       file->values.rows, what, data->values.rows, data->source);
    if (!by)
        return LP_OK;
    lp_claims claims = {.source = file->source, .count = file->values.rows, .names = chosen.names};
    LP_NEW(ctx, &scratch, claims.at, claims.count);
    LP_TRY(make_claims(ctx, file, chosen, &claims));
    if (!chosen.column)
        LP_TRY(check_numbers(ctx, data, file, &claims));
    LP_TRY(lp_match_rows(ctx, data, &claims));
    const char *fate;
    LP_TRY(lp_format(ctx, &scratch, &fate, "the other %s apply", what));
    LP_TRY(lp_match_report(ctx, data, &claims, fate));
    for (size_t i = 0; i < claims.count; i++)
        if (claims.at[i].row != LP_UNMATCHED)
            LP_TRY(take_claim(ctx, file, &claims, i, join->lines));
    return LP_OK;
}

/* Copies a column that goes with the labels, if the file has it. */
static lp_status bring_along(lp_context *ctx, const lp_data *file, const char *name,
                             const size_t *lines, lp_data *data, const char ***cells) {
    const lp_column *column = find_column(file, name);
    *cells = NULL;
    if (!column)
        return LP_OK;
    lp_texts copies = {0};
    LP_NEW(ctx, &data->arena, *cells, data->values.rows);
    for (size_t row = 0; row < data->values.rows; row++)
        if (lines[row] != LP_UNMATCHED) {
            LP_TRY(lp_texts_add(ctx, &data->arena, &copies, column->cells[lines[row]]));
            (*cells)[row] = copies.at[copies.count - 1];
        }
    return LP_OK;
}

lp_status lp_attach_labels(lp_context *ctx, lp_input *input, const lp_read_options *options,
                           lp_data *data) {
    const size_t rows = data->values.rows;
    LP_AUTO(lp_data_release) lp_data *file = NULL;
    LP_TRY(lp_data_new(ctx, input->name, &file));
    LP_TRY(lp_read_any(ctx, input, &(lp_request){options, .labels_only = true, rows}, file));
    if (find_column(file, "fingerprint"))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: this is an answers file; give it as `answers`",
                       file->source);
    LP_SCRATCH(scratch);
    lp_join join;
    LP_TRY(lp_join_rows(ctx, &scratch, data, file, "labels", &join));

    data->labels = NULL;
    LP_TRY(lp_data_make_labels(ctx, data));
    for (size_t row = 0; row < rows; row++)
        if (join.lines[row] != LP_UNMATCHED)
            data->labels[row] = file->labels[join.lines[row]];
    LP_TRY(bring_along(ctx, file, "confidence", join.lines, data, &data->confidences));
    LP_TRY(bring_along(ctx, file, "source", join.lines, data, &data->label_sources));
    return lp_data_rename_classes(ctx, data, &file->classes.names);
}
