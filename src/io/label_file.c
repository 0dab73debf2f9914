/* Gives the labels of a separate file to the rows that they belong to: by file name, id or row
 * number where the file has such a column, and otherwise in order. */
#include "io/formats.h"

#include "base/names.h"
#include "base/number.h"
#include "dataset/columns.h"
#include "image/image.h"
#include "io/csv/csv.h"

#include <string.h>

typedef struct join {
    lp_data *data;
    const lp_data *file;
    lp_arena *scratch;
    size_t *rows; /* The row of each label, once that is known. */
} join;

static lp_status column_cells(lp_context *ctx, lp_arena *arena, const lp_data *data, size_t column,
                              lp_texts *cells) {
    *cells = (lp_texts){.count = data->values.rows};
    LP_NEW(ctx, arena, cells->at, cells->count);
    for (size_t row = 0; row < cells->count; row++)
        cells->at[row] = data->columns[column].cells[row];
    return LP_OK;
}

/* Without folders, and without a picture's extension. */
static lp_status shorten(lp_context *ctx, lp_arena *arena, lp_texts *paths) {
    lp_texts stems = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *name = paths->at[i];
        while (strpbrk(name, "/\\"))
            name = strpbrk(name, "/\\") + 1;
        LP_TRY(lp_texts_add(ctx, arena, &stems, name));
        if (lp_image_type_of_name(name))
            *strrchr(stems.at[i], '.') = '\0';
    }
    *paths = stems;
    return LP_OK;
}

/* Joins the two if one's keys are all among the other's. If they are not, fails unless the column
 * may be no key at all. */
static lp_status try_keys(lp_context *ctx, join *j, const lp_texts *own, const lp_texts *given,
                          bool surely_keys) {
    size_t *rows, matched = 0, stray = 0;
    LP_TRY(lp_match_names(ctx, j->scratch, own, given, false, &rows));
    for (size_t i = given->count; i--;)
        if (rows[i] == LP_UNMATCHED)
            stray = i;
        else
            matched++;
    if (matched == lp_min(own->count, given->count))
        j->rows = rows;
    else if (surely_keys)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: '%.80s' is labelled twice, or is no row of %s",
                       j->file->source, given->at[stray], j->data->source);
    return LP_OK;
}

static bool numbers_rows(const lp_data *file, size_t column) {
    return lp_csv_is_named(file->columns[column].name, "row");
}

static lp_status join_by_file(lp_context *ctx, join *j, size_t column) {
    lp_texts own = j->data->row_names, given;
    if (!own.count || numbers_rows(j->file, column) ||
        lp_data_is_index(j->file, &j->file->columns[column]))
        return LP_OK;
    LP_TRY(column_cells(ctx, j->scratch, j->file, column, &given));
    const bool pictures = lp_image_type_of_name(given.at[0]);
    LP_TRY(try_keys(ctx, j, &own, &given, false));
    if (j->rows)
        return LP_OK;
    LP_TRY(shorten(ctx, j->scratch, &own));
    LP_TRY(shorten(ctx, j->scratch, &given));
    return try_keys(ctx, j, &own, &given, pictures || j->file->columns[column].role == LP_ID);
}

static lp_status join_by_id(lp_context *ctx, join *j, size_t column) {
    const lp_column *own_columns = j->data->columns;
    const char *name = j->file->columns[column].name;
    for (size_t k = 0; *name && !numbers_rows(j->file, column) && k < j->data->column_count; k++)
        if (own_columns[k].role == LP_ID && lp_csv_is_named(own_columns[k].name, name)) {
            lp_texts own, given;
            LP_TRY(column_cells(ctx, j->scratch, j->data, k, &own));
            LP_TRY(column_cells(ctx, j->scratch, j->file, column, &given));
            return try_keys(ctx, j, &own, &given, true);
        }
    return LP_OK;
}

static lp_status join_by_row(lp_context *ctx, join *j, size_t column) {
    if (!numbers_rows(j->file, column))
        return LP_OK;
    bool *taken;
    LP_NEW(ctx, j->scratch, taken, j->data->values.rows);
    LP_NEW(ctx, j->scratch, j->rows, j->file->values.rows);
    for (size_t i = 0; i < j->file->values.rows; i++) {
        const char *cell = j->file->columns[column].cells[i];
        double row;
        if (!lp_parse_digits(cell, &row) || row >= (double)j->data->values.rows ||
            taken[(size_t)row])
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: row '%.40s' is labelled twice, or is not among the %zu rows of %s",
                           j->file->source, cell, j->data->values.rows, j->data->source);
        j->rows[i] = (size_t)row;
        taken[j->rows[i]] = true;
    }
    return LP_OK;
}

static lp_status find_rows(lp_context *ctx, join *j) {
    static lp_status (*const ways[])(lp_context *, join *, size_t) = {join_by_file, join_by_id,
                                                                      join_by_row};
    const lp_data *file = j->file;
    for (size_t column = 0; column < file->column_count; column++)
        if (lp_csv_is_named(file->columns[column].name, "fingerprint"))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: this is an answers file; give it as `answers`",
                           file->source);
    for (size_t way = 0; way < LP_COUNT(ways); way++)
        for (size_t column = 0; !j->rows && column < file->column_count; column++)
            if (file->columns[column].cells)
                LP_TRY(ways[way](ctx, j, column));
    if (!j->rows && file->values.rows != j->data->values.rows)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has %zu labels for the %zu rows of %s", file->source,
                       file->values.rows, j->data->values.rows, j->data->source);
    return LP_OK;
}

lp_status lp_attach_labels(lp_context *ctx, lp_input *input, const lp_read_options *options,
                           lp_data *data) {
    const size_t rows = data->values.rows;
    LP_AUTO(lp_data_release) lp_data *file = NULL;
    LP_TRY(lp_data_new(ctx, input->name, &file));
    LP_TRY(lp_read_any(ctx, input, &(lp_request){options, .labels_only = true, rows}, file));
    LP_SCRATCH(scratch);
    join j = {data, file, &scratch};
    LP_TRY(find_rows(ctx, &j));

    data->labels = NULL;
    LP_TRY(lp_data_make_labels(ctx, data));
    for (size_t i = 0; i < file->values.rows; i++)
        if (!j.rows || j.rows[i] != LP_UNMATCHED)
            data->labels[j.rows ? j.rows[i] : i] = file->labels[i];
    return lp_data_rename_classes(ctx, data, &file->classes.names);
}
