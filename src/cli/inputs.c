#include "cli/cli.h"

#define FIELD(type, name) LP_SETTING_##type, offsetof(lp_read_options, name)

const lp_setting cli_data_settings[] = {
    {"labels", "FILE", "a label for each row of DATA", FIELD(TEXT, labels)},
    {"test", "DATA", "rows to score on", FIELD(TEXT, test)},
    {"label-column", "NAME", "a table's label column, by name or by number from 0",
     FIELD(TEXT, label_column)},
    {"shape", "HxW", "says that a table's rows are images", FIELD(SHAPE, shape)},
    {"no-labels", NULL, "ignore the data's labels", FIELD(FLAG, no_labels)},
    {"ignore", "COLUMNS", "a table's columns to leave out, by name or number", FIELD(TEXT, ignore)},
    {"keep", "COLUMNS", "columns to use although they look like ids", FIELD(TEXT, keep)},
    {"header", "LINE", "the line of a table's header, or none", FIELD(TEXT, header)},
    {"decimal", "MARK", "point or comma, if a table's numbers leave it open", FIELD(TEXT, decimal)},
    {"by-position", NULL, "pair new rows' columns by order, not by name", FIELD(FLAG, by_position)},
    {"size", "HxW", "the size to bring pictures to (their own up to 64, else 32)",
     FIELD(SHAPE, size)},
    {"grey", NULL, "drop the pictures' colour", FIELD(FLAG, grey)},
    {"transpose", NULL, "swap the images' lines and columns, as EMNIST needs",
     FIELD(FLAG, transpose)},
    {0},
};

lp_status cli_read_data(cli *app, size_t operand, lp_data **data) {
    lp_read_options options = {0};
    LP_TRY(cli_apply(app, cli_data_settings, &options));
    return lp_data_read(&app->ctx, operand < app->operand_count ? app->operands[operand] : "digits",
                        &options, data);
}
