#include "cli/cli.h"

const lp_setting cli_data_settings[] = {
    {"labels", "FILE", "a label for each row of DATA", LP_FIELD(TEXT, lp_read_options, labels)},
    {"test", "DATA", "rows to score on", LP_FIELD(TEXT, lp_read_options, test)},
    {"embeddings", "FILE", "a vector for each row of DATA, to compute on in its place",
     LP_FIELD(TEXT, lp_read_options, embeddings)},
    {"edges", "FILE", "a graph over the rows: source,target[,weight]",
     LP_FIELD(TEXT, lp_read_options, edges)},
    {"label-column", "NAME", "a table's label column, by name or by number from 0",
     LP_FIELD(TEXT, lp_read_options, label_column)},
    {"shape", "HxW", "says that a table's rows are images, or with none that they are not",
     LP_FIELD(SHAPE, lp_read_options, shape)},
    {"no-labels", NULL, "ignore the data's labels", LP_FIELD(FLAG, lp_read_options, no_labels)},
    {"ignore", "COLUMNS", "a table's columns to leave out, by name or number",
     LP_FIELD(TEXT, lp_read_options, ignore)},
    {"keep", "COLUMNS", "columns to use although they look like ids",
     LP_FIELD(TEXT, lp_read_options, keep)},
    {"categories", "COLUMNS", "columns to take as categories, even if they hold numbers",
     LP_FIELD(TEXT, lp_read_options, categories)},
    {"text", "COLUMNS", "columns to take as free text", LP_FIELD(TEXT, lp_read_options, text)},
    {"exact-labels", NULL, "take labels as written: Co is not CO, and NA is a class",
     LP_FIELD(FLAG, lp_read_options, exact_labels)},
    {"encoding", "NAME", "of a table that is not UTF-8, such as windows-1252 or utf-16",
     LP_FIELD(TEXT, lp_read_options, encoding)},
    {"header", "LINE", "the line of a table's header, or none",
     LP_FIELD(TEXT, lp_read_options, header)},
    {"decimal", "MARK", "point or comma, if a table's numbers leave it open",
     LP_FIELD(TEXT, lp_read_options, decimal)},
    {"by-position", NULL, "pair new rows' columns by order, not by name",
     LP_FIELD(FLAG, lp_read_options, by_position)},
    {"size", "HxW", "the size to bring pictures to (their own up to 64, else 32)",
     LP_FIELD(SHAPE, lp_read_options, size)},
    {"grey", NULL, "drop the pictures' colour", LP_FIELD(FLAG, lp_read_options, grey)},
    {"transpose", NULL, "swap the images' lines and columns, as EMNIST needs",
     LP_FIELD(FLAG, lp_read_options, transpose)},
    {"encoder", "NAME|DIR", "the pretrained model for photographs or text, none, or auto",
     LP_FIELD(TEXT, lp_read_options, encoder)},
    {0},
};

lp_status cli_read_data(cli *app, size_t operand, lp_data **data) {
    lp_read_options options = {0};
    LP_TRY(cli_apply(app, cli_data_settings, &options));
    return lp_data_read(&app->ctx, operand < app->operand_count ? app->operands[operand] : "digits",
                        &options, data);
}
