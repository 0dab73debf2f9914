#include "cli/labelling.h"

#include "base/files/names.h"
#include "dataset/fields.h"
#include "image/resample.h"

#include <math.h>
#include <string.h>

enum {
    LINE = 80,
    SHOWN_ROWS = 5,
    SHOWN_CLASSES = 20,
    LARGEST_SIDE = 38,
    GAP = 2,
    CELL = 14,
    NAME = 24
};

static const char *role_name(const lp_column *column) {
    static const char *const names[] = {
        [LP_FEATURE] = "feature", [LP_LABEL] = "label", [LP_ID] = "id", [LP_IGNORED] = "ignored"};
    return column->role != LP_ASIDE  ? names[column->role]
           : column->kind == LP_TEXT ? "text"
                                     : "empty";
}

/* What a feature holds, or why the column is none. */
static const char *type_name(const lp_column *column) {
    static const char *const styles[] = {
        [LP_DECIMAL] = "number", [LP_TRUTH] = "true or false",       [LP_AMOUNT] = "amount",
        [LP_DATE] = "date",      [LP_DAY_FIRST] = "date, day first", [LP_TIME] = "time"};
    return column->role != LP_FEATURE    ? role_name(column)
           : column->kind == LP_CATEGORY ? "category"
                                         : styles[column->style];
}

static lp_status count_classes(cli *app, const lp_data *data, size_t **counts) {
    LP_NEW(&app->ctx, &app->arena, *counts, data->classes.names.count);
    for (size_t row = 0; data->labels && row < data->values.rows; row++)
        if (data->labels[row] != LP_NO_CLASS)
            (*counts)[data->labels[row]]++;
    return LP_OK;
}

/* The class at this place in natural order. */
static size_t class_at(const lp_data *data, size_t place) {
    return (size_t)lp_classes_at(&data->classes, place);
}

static json_t *names_json(const lp_data *data) {
    json_t *list = json_array();
    for (size_t j = 0; data->named && j < data->values.columns; j++)
        lp_json_push(&list, json_string(lp_data_feature_name(data, j)));
    return list;
}

static json_t *columns_json(const lp_data *data) {
    json_t *list = json_array();
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++)
        lp_json_push(&list, json_pack("{s:s, s:s, s:o, s:o}", "column", c->name, "type",
                                      type_name(c), "levels", lp_json_count(c->levels.names.count),
                                      "gaps", lp_json_count(c->gaps)));
    return list;
}

static json_t *unreadable_json(const lp_album *album) {
    json_t *list = json_array();
    for (size_t i = 0; i < album->skipped.count; i++)
        lp_json_push(&list, json_pack("{s:s, s:s}", "file", album->skipped.at[i], "cause",
                                      album->causes.at[i]));
    return list;
}

static json_t *part_json(const lp_data *data, const size_t *counts) {
    json_t *classes = json_array(), *left_out = json_array();
    for (size_t i = 0; i < data->classes.names.count; i++)
        lp_json_push(&classes,
                     json_pack("{s:s, s:o}", "label", data->classes.names.at[class_at(data, i)],
                               "rows", lp_json_count(counts[class_at(data, i)])));
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++)
        if (c->role != LP_FEATURE && c->role != LP_LABEL)
            lp_json_push(&left_out,
                         json_pack("{s:s, s:s}", "column", c->name, "reason", role_name(c)));
    const lp_shape s = data->shape;
    json_t *shape = s.height ? json_pack("[o, o, o]", lp_json_count(s.height),
                                         lp_json_count(s.width), lp_json_count(s.channels))
                             : json_null();
    return json_pack("{s:s, s:o, s:o, s:o, s:s, s:o, s:o, s:s?, s:o, s:o, s:o, s:o, s:o, s:o}",
                     "format", data->format, "rows", lp_json_count(data->values.rows), "columns",
                     lp_json_count(data->values.columns), "shape", shape, "values",
                     data->values.type == LP_BYTE ? "bytes" : "floats", "column_names",
                     names_json(data), "judged", columns_json(data), "label_column",
                     data->label_column, "labelled", lp_json_count(lp_data_labelled_rows(data)),
                     "classes", classes, "left_out", left_out, "resized",
                     lp_json_count(data->resized), "skipped_files", lp_json_count(data->strays),
                     "unreadable", unreadable_json(&data->album));
}

static lp_status print_json(cli *app, const lp_data *data) {
    size_t *counts, *test_counts = NULL;
    LP_TRY(count_classes(app, data, &counts));
    if (data->test)
        LP_TRY(count_classes(app, data->test, &test_counts));
    json_auto_t *result = part_json(data, counts);
    lp_json_set(&result, "test", test_counts ? part_json(data->test, test_counts) : json_null());
    return cli_json(app, result);
}

/* As cli_row, for users' text. */
static void print_row(const char *title, const char *text) {
    printf("%-20s", title);
    cli_print_text(stdout, text);
    putchar('\n');
}

static void print_values(cli *app, const lp_data *data) {
    const lp_shape s = data->shape;
    double low = INFINITY, high = -INFINITY;
    const bool bytes = data->values.type == LP_BYTE;
    for (size_t row = 0; row < data->values.rows && !(bytes && high - low == UINT8_MAX); row++)
        for (size_t j = 0; j < data->values.columns; j++) {
            const double value = lp_data_value(data, row, j);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
    if (s.height)
        cli_row(app, "Shape", "%zux%zu images, %zu channel%s%s", s.height, s.width, s.channels,
                s.channels > 1 ? "s" : "", data->transposed ? ", transposed" : "");
    else
        cli_row(app, "Shape", "a table of %zu columns", data->values.columns);
    if (!lp_data_has_categories(data) && low <= high)
        cli_row(app, "Values", "%.7g to %.7g%s", low, high, data->has_gaps ? ", with gaps" : "");
    if (data->resized)
        cli_row(app, "Resized", "%zu pictures", data->resized);
    if (data->strays)
        cli_row(app, "Skipped", "%zu files that are not pictures", data->strays);
    const lp_album *album = &data->album;
    if (album->skipped.count)
        cli_row(app, "Unreadable", "%zu pictures, which are skipped", album->skipped.count);
    for (size_t i = 0; i < album->skipped.count; i++) {
        char line[2 * sizeof app->ctx.message];
        snprintf(line, sizeof line, "%s: %s", album->skipped.at[i], album->causes.at[i]);
        print_row("", line);
    }
}

static lp_status print_column(cli *app, const lp_data *data, const lp_column *column) {
    enum { SHOWN_LEVELS = 4 };
    lp_context *ctx = &app->ctx;
    const lp_classes *levels = &column->levels;
    const char *text = type_name(column);
    if (levels->names.count)
        LP_TRY(lp_format(ctx, &app->arena, &text, "%s of %zu:", text, levels->names.count));
    for (size_t i = 0; i < lp_min(levels->names.count, SHOWN_LEVELS); i++)
        LP_TRY(lp_format(ctx, &app->arena, &text, "%s%s %s", text, i ? "," : "",
                         levels->names.at[lp_classes_at(levels, i)]));
    if (levels->names.count > SHOWN_LEVELS)
        LP_TRY(lp_format(ctx, &app->arena, &text, "%s, ...", text));
    if (column->role != LP_FEATURE && !lp_column_is_text(column))
        LP_TRY(lp_format(ctx, &app->arena, &text, "%s, left out", text));
    else if (column->gaps)
        LP_TRY(lp_format(ctx, &app->arena, &text, "%s; %zu missing", text, column->gaps));
    lp_number_text room;
    printf("  ");
    cli_print_cell(stdout, lp_field_name(data, (lp_field){.column = column}, &room), NAME);
    printf("  ");
    cli_print_text(stdout, text);
    putchar('\n');
    return LP_OK;
}

/* How each column was judged. Of a wide table, only those that are not simply numbers. */
static lp_status print_columns(cli *app, const lp_data *data) {
    enum { NARROW = 40, MOST_SHOWN = 100 };
    size_t shown = 0, numbers = 0, others = 0;
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++) {
        const bool simple = c->role == LP_FEATURE && c->plain && !c->gaps;
        if (c->role == LP_LABEL || (simple && lp_data_is_images(data)))
            continue;
        if (shown == MOST_SHOWN || (simple && data->column_count > NARROW)) {
            numbers += simple;
            others += !simple;
            continue;
        }
        if (!shown++)
            puts("Columns");
        LP_TRY(print_column(app, data, c));
    }
    if (numbers)
        cli_row(app, shown ? "" : "Columns", "%zu%s of numbers", numbers, shown ? " more" : "");
    if (others)
        cli_row(app, "", "and %zu others, which --json lists", others);
    return LP_OK;
}

static lp_status print_labels(cli *app, const lp_data *data) {
    const size_t classes = data->classes.names.count;
    if (data->label_column)
        print_row("Label column", data->label_column);
    cli_row(app, "Labelled", "%zu rows", lp_data_labelled_rows(data));
    size_t *counts;
    LP_TRY(count_classes(app, data, &counts));
    if (classes)
        cli_row(app, "Classes", "%zu", classes);
    for (size_t i = 0; i < lp_min(classes, SHOWN_CLASSES); i++) {
        printf("%18zu  ", counts[class_at(data, i)]);
        cli_print_text(stdout, data->classes.names.at[class_at(data, i)]);
        putchar('\n');
    }
    if (classes > SHOWN_CLASSES)
        cli_row(app, "", "and %zu more", classes - SHOWN_CLASSES);
    return LP_OK;
}

static void print_cell(const char *text, size_t width) {
    cli_print_cell(stdout, text, width);
    printf("%*s", GAP, "");
}

static void draw_table(const lp_data *data) {
    enum { SHOWN_FIELDS = 5 };
    lp_field fields[SHOWN_FIELDS];
    lp_number_text room;
    const size_t all = lp_list_fields(data, fields, SHOWN_FIELDS),
                 count = lp_min(all, SHOWN_FIELDS);
    const char *more = count < all ? "...  " : "";
    printf("row  ");
    for (size_t j = 0; j < count; j++)
        print_cell(lp_field_name(data, fields[j], &room), CELL - GAP);
    printf("%s%s\n", more, data->labels ? "label" : "");
    for (size_t row = 0; row < lp_min(data->values.rows, SHOWN_ROWS); row++) {
        printf("%-5zu", row);
        for (size_t j = 0; j < count; j++)
            print_cell(lp_field_cell(data, fields[j], row, &room), CELL - GAP);
        fputs(more, stdout);
        cli_print_text(stdout, lp_data_label(data, row) ? lp_data_label(data, row) : "");
        putchar('\n');
    }
}

static lp_status shrink_row(cli *app, const lp_painter *painter, size_t row, lp_shape shape,
                            float *levels) {
    lp_canvas canvas;
    LP_TRY(lp_canvas_new(&app->ctx, &app->arena, painter->height, painter->width, &canvas));
    lp_paint_row(painter, row, 1, &canvas, 0, 0);
    lp_image image = {.shape = {canvas.height, canvas.width, 3}, .pixels = canvas.pixels};
    lp_image_make_grey(&image);
    const lp_window window = lp_whole_window(&image);
    return lp_resample(&app->ctx, &image, &window, shape, levels);
}

/* In plain characters, which survive a pipe or a bug report; each is twice as tall as wide. */
static lp_status draw_images(cli *app, const lp_data *data) {
    static const char shades[] = " .:-=+*#%@";
    const lp_shape own = data->shape;
    const size_t longer = lp_max(own.height, own.width);
    const size_t side = longer < 12 ? 2 * longer : lp_min(longer, LARGEST_SIDE);
    const lp_shape shape = {lp_ceil_div(own.height * side, 2 * longer),
                            lp_ceil_div(own.width * side, longer), 1};
    const size_t width = lp_max(shape.width, CELL), area = shape.height * shape.width;
    const size_t count = lp_min(data->values.rows, (LINE + GAP) / (width + GAP));
    lp_painter painter;
    float *levels;
    LP_TRY(lp_painter_new(&app->ctx, &app->arena, data, &painter));
    LP_NEW_GRID(&app->ctx, &app->arena, levels, count, area);
    for (size_t i = 0; i < count; i++) {
        const size_t row = i * data->values.rows / count;
        const char *caption, *label = lp_data_label(data, row);
        LP_TRY(shrink_row(app, &painter, row, shape, levels + i * area));
        LP_TRY(lp_format(&app->ctx, &app->arena, &caption, "row %zu%s%s", row, label ? ": " : "",
                         label ? label : ""));
        print_cell(caption, width);
    }
    putchar('\n');
    for (size_t y = 0; y < shape.height; y++, putchar('\n'))
        for (size_t i = 0; i < count; i++) {
            const float *line = levels + i * area + y * shape.width;
            for (size_t x = 0; x < shape.width; x++)
                putchar(shades[lp_to_level(line[x]) * strlen(shades) / (UINT8_MAX + 1)]);
            printf("%*s", i + 1 < count ? (int)(width + GAP - shape.width) : 0, "");
        }
    return LP_OK;
}

static lp_status describe(cli *app) {
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(cli_read_data(app, 0, &data));
    if (cli_text(app, "labels"))
        data->label_column = NULL;
    if (app->common.json)
        return print_json(app, data);
    cli_row(app, "Format", "%s", data->format);
    cli_row(app, "Rows", "%zu", data->values.rows);
    print_values(app, data);
    LP_TRY(print_columns(app, data));
    LP_TRY(print_labels(app, data));
    if (data->test)
        cli_row(app, "Test set", "%zu rows, of which %zu are labelled", data->test->values.rows,
                lp_data_labelled_rows(data->test));
    putchar('\n');
    if (lp_data_is_images(data))
        return draw_images(app, data);
    draw_table(data);
    return LP_OK;
}

const cli_command cli_info = {{"info", "say how data is understood, and draw a few rows"},
                              "[DATA]",
                              0,
                              1,
                              describe,
                              {cli_data_settings}};
