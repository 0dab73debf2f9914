#include "cli/cli.h"

#include "base/number.h"

#include <labelprop/toolbox.h>
#include <string.h>

static const lp_setting settings[] = {
    {"rows", "N", "rows in all (300)", LP_FIELD(COUNT, lp_generate_options, rows), 1, LP_MOST_ROWS},
    {"outliers", "FRACTION", "the share of them that are uniform, labelled -1 (0)",
     LP_FIELD(NUMBER, lp_generate_options, outliers), 0, 0.9},
    {"columns", "N", "blobs: their dimensions (2)", LP_FIELD(COUNT, lp_generate_options, columns),
     1, LP_MOST_COLUMNS},
    {"step", "RADIANS", "circles: a point every so far, in place of --rows",
     LP_FIELD(NUMBER, lp_generate_options, step), 1e-6, 7},
    {0}};

static const lp_setting list_settings[] = {
    {"noise", "LIST", "the deviation, or one for each class (blobs: 1; others: 0)",
     LP_SETTING_TEXT},
    {"centres", "LIST", "blobs: how many (3), or where, as in '0,0;1,1;-1,1'", LP_SETTING_TEXT},
    {"radii", "LIST", "circles: one for each (1,2,3)", LP_SETTING_TEXT},
    {0}};

typedef struct list {
    double *values;
    size_t count;
    size_t first_group; /* The numbers before the first semicolon; 0 if there is none. */
} list;

static lp_status read_list(cli *app, const char *name, double least, list *numbers) {
    const char *text = cli_text(app, name), *item;
    *numbers = (list){0};
    if (!text)
        return LP_OK;
    LP_NEW(&app->ctx, &app->arena, numbers->values, strlen(text));
    for (size_t length; *(text += strspn(text, " ")); text += length + (text[length] != '\0')) {
        length = strcspn(text, ",;: ");
        LP_TRY(lp_format(&app->ctx, &app->arena, &item, "%.*s", (int)length, text));
        double *value = &numbers->values[numbers->count++];
        if (!lp_parse_number(item, value) || *value < least || fabs(*value) > LP_LARGEST_VALUE)
            return LP_FAIL(&app->ctx, LP_BAD_OPTION, "--%s cannot take '%s'", name, item);
        length += strspn(text + length, " ");
        if (text[length] == ';' && !numbers->first_group)
            numbers->first_group = numbers->count;
        length -= text[length] && !strchr(",;:", text[length]);
    }
    return LP_OK;
}

static lp_status read_centres(cli *app, lp_generate_options *options) {
    list centres;
    LP_TRY(read_list(app, "centres", -LP_LARGEST_VALUE, &centres));
    if (centres.count == 1 && !centres.first_group) {
        static const lp_setting count = {
            "centres", "", "", LP_FIELD(COUNT, lp_generate_options, clusters), 1, LP_MOST_CLASSES};
        return lp_setting_parse(&app->ctx, &count, cli_text(app, "centres"), options);
    }
    options->columns = centres.first_group ? centres.first_group : options->columns;
    if (centres.count % options->columns)
        return LP_FAIL(&app->ctx, LP_BAD_OPTION, "--centres has %zu numbers for points of %zu",
                       centres.count, options->columns);
    options->centres = centres.values;
    options->clusters = centres.count ? centres.count / options->columns : options->clusters;
    return LP_OK;
}

static const char *label_of(const lp_data *data, size_t row) {
    return lp_data_label(data, row) ? lp_data_label(data, row) : "-1";
}

static json_t *data_json(const lp_data *data) {
    json_t *values = json_array(), *labels = json_array();
    for (size_t row = 0; row < data->values.rows; row++) {
        json_t *line = json_array();
        for (size_t k = 0; k < data->values.columns; k++)
            lp_json_push(&line, json_real(lp_data_value(data, row, k)));
        lp_json_push(&values, line);
        lp_json_push(&labels, json_string(label_of(data, row)));
    }
    return json_pack("{s:o, s:o, s:o}", "rows", lp_json_count(data->values.rows), "values", values,
                     "labels", labels);
}

static void print_csv(const lp_data *data) {
    for (size_t k = 0; k < data->values.columns; k++)
        printf("x%zu,", k);
    puts("label");
    for (size_t row = 0; row < data->values.rows && !ferror(stdout); row++) {
        for (size_t k = 0; k < data->values.columns; k++)
            printf("%.*g,", data->origin ? 16 : 8, lp_data_value(data, row, k));
        puts(label_of(data, row));
    }
}

static void note_idle_options(const cli *app, const char *shape) {
    static const char *const owners[][2] = {
        {"centres", "blobs"}, {"columns", "blobs"}, {"radii", "circles"}, {"step", "circles"}};
    for (size_t i = 0; i < LP_COUNT(owners); i++)
        if (cli_text(app, owners[i][0]) && strcmp(shape, owners[i][1]) != 0)
            lp_note(&app->ctx, "--%s has no effect on %s", owners[i][0], shape);
}

static lp_status generate(cli *app) {
    lp_generate_options options = lp_generate_options_default();
    list noise, radii;
    options.shape = app->operands[0];
    LP_TRY(cli_apply(app, settings, &options));
    LP_TRY(read_centres(app, &options));
    LP_TRY(read_list(app, "noise", 0, &noise));
    LP_TRY(read_list(app, "radii", 0, &radii));
    options.noise = noise.values;
    options.noise_count = noise.count;
    options.radii = radii.values;
    options.radius_count = radii.count;
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(lp_generate(&app->ctx, &options, &data));
    note_idle_options(app, options.shape);
    if (!app->common.json)
        print_csv(data);
    json_auto_t *result = app->common.json ? data_json(data) : NULL;
    return cli_json(app, result);
}

const cli_command cli_generate = {{"generate", "print made-up rows as CSV"},
                                  "blobs|moons|circles",
                                  1,
                                  1,
                                  generate,
                                  {settings, list_settings}};
