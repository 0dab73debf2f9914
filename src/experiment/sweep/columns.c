#include "experiment/sweep/columns.h"

#include "base/number.h"
#include "io/csv/csv.h"
#include "session/options.h"

#include <float.h>
#include <string.h>

static const char *const own_names[LP_COLUMN_OPTIONS] = {
    "per_class",     "test_fraction",     "after",    "seed",    "answers", "pool_accuracy",
    "test_accuracy", "balanced_accuracy", "macro_f1", "seconds", "dataset", "version",
    "data"};

size_t lp_column_count(void) {
    size_t options = 0;
    while (lp_option_settings[options].name)
        options++;
    return LP_COLUMN_OPTIONS + options;
}

const char *lp_column_name(size_t column) {
    return column < LP_COLUMN_OPTIONS ? own_names[column]
                                      : lp_option_settings[column - LP_COLUMN_OPTIONS].name;
}

size_t lp_column_find(const char *name) {
    size_t column = 0;
    while (lp_column_name(column) && strcmp(lp_column_name(column), name) != 0)
        column++;
    return column;
}

lp_status lp_cells_new(lp_context *ctx, lp_arena *arena, const lp_options *options,
                       lp_protocol protocol, const char ***cells) {
    const char **made;
    LP_NEW(ctx, arena, made, lp_column_count());
    for (size_t i = 0; lp_option_settings[i].name; i++)
        LP_TRY(lp_setting_text(ctx, arena, &lp_option_settings[i], options,
                               &made[LP_COLUMN_OPTIONS + i]));
    made[LP_COLUMN_AFTER] = "";
    *cells = made;
    LP_TRY(lp_format(ctx, arena, &made[LP_COLUMN_PER_CLASS], "%zu", protocol.per_class));
    return lp_copy_text(ctx, arena, lp_write_number(protocol.test_fraction, DBL_DIG).text,
                        &made[LP_COLUMN_FRACTION]);
}

bool lp_cells_agree(const char *a, const char *b) {
    double first, second;
    if (!a || !b)
        return a == b;
    return strcmp(a, b) == 0 ||
           (lp_parse_number(a, &first) && lp_parse_number(b, &second) && first == second);
}

lp_status lp_name_methods(lp_context *ctx, lp_arena *arena, const char **const *rows, size_t count,
                          const char ***names) {
    const size_t recipe = lp_column_find("recipe"), budget = lp_column_find("budget"),
                 columns = lp_column_count();
    LP_SCRATCH(scratch);
    lp_classes recipes = {.exact = true};
    const char ***latest; /* Row of each recipe. */
    bool *varies;
    LP_NEW(ctx, &scratch, latest, count);
    LP_NEW(ctx, &scratch, varies, columns);
    for (size_t i = 0; i < count; i++) {
        int32_t number;
        LP_TRY(lp_classes_add(ctx, &scratch, &recipes, rows[i][recipe], &number));
        for (size_t c = LP_COLUMN_OPTIONS; latest[number] && c < columns; c++)
            varies[c] |= c != budget && !lp_cells_agree(rows[i][c], latest[number][c]);
        latest[number] = rows[i];
    }
    LP_NEW(ctx, arena, *names, count);
    for (size_t i = 0; i < count; i++) {
        const char **name = &(*names)[i];
        *name = rows[i][recipe];
        for (size_t c = LP_COLUMN_OPTIONS; c < columns; c++)
            if (varies[c] && rows[i][c] && *rows[i][c])
                LP_TRY(
                    lp_format(ctx, arena, name, "%s, %s %s", *name, lp_column_name(c), rows[i][c]));
    }
    return LP_OK;
}

typedef struct reader {
    lp_arena *arena;
    lp_trial_file *file;
    size_t *place_of; /* In the file, plus one, for each of our columns. NULL before the header. */
    lp_buffer rows, lines;
} reader;

static lp_status read_header(lp_context *ctx, reader *r, const lp_record *record) {
    LP_NEW(ctx, r->arena, r->place_of, lp_column_count() + 1);
    for (size_t at = 0; at < record->count; at++)
        r->place_of[lp_column_find(record->cells[at])] = at + 1;
    for (size_t at = 0; at < record->count; at++)
        if (strcmp(record->cells[at], "method") == 0)
            r->place_of[lp_column_find("recipe")] = at + 1;
    r->file->has_other_columns = r->place_of[lp_column_count()];
    return LP_OK;
}

static lp_status visit_record(lp_context *ctx, void *user, const lp_record *record) {
    reader *r = user;
    if (!r->place_of)
        return read_header(ctx, r, record);
    const size_t columns = lp_column_count();
    const char **cells;
    LP_NEW(ctx, r->arena, cells, columns);
    for (size_t c = 0; c < columns; c++)
        if (r->place_of[c])
            LP_TRY(lp_copy_text(ctx, r->arena,
                                lp_csv_unguard(lp_record_cell(record, r->place_of[c] - 1)),
                                &cells[c]));
    LP_TRY(lp_buffer_append(ctx, r->arena, &r->rows, &cells, sizeof cells));
    return lp_buffer_append(ctx, r->arena, &r->lines, &record->line, sizeof record->line);
}

lp_status lp_trial_file_read(lp_context *ctx, lp_arena *arena, lp_input *input,
                             lp_trial_file *file) {
    *file = (lp_trial_file){0};
    reader r = {.arena = arena, .file = file};
    LP_TRY(lp_csv_read(ctx, input, visit_record, &r));
    file->rows = r.rows.data;
    file->lines = r.lines.data;
    file->count = r.lines.size / sizeof *file->lines;
    return LP_OK;
}
