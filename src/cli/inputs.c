#include "cli/cli.h"

#define FIELD(type, name) LP_SETTING_##type, offsetof(lp_read_options, name)

const lp_setting cli_data_settings[] = {
    {"labels", "FILE", "a label for each row of DATA", FIELD(TEXT, labels)},
    {"test", "DATA", "rows to score on", FIELD(TEXT, test)},
    {"label-column", "NAME", "a table's label column, by name or by number from 0",
     FIELD(TEXT, label_column)},
    {"shape", "HxW", "says that a table's rows are images", FIELD(SHAPE, shape)},
    {"no-labels", NULL, "ignore the data's labels", FIELD(FLAG, no_labels)},
    {0},
};

lp_status cli_read_data(cli *app, size_t operand, lp_data **data) {
    lp_read_options options = {0};
    LP_TRY(cli_apply(app, cli_data_settings, &options));
    return lp_data_read(&app->ctx, operand < app->operand_count ? app->operands[operand] : "digits",
                        &options, data);
}
