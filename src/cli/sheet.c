#include "cli/labelling.h"

#include "base/paths.h"
#include "render/sheet.h"

#include <string.h>

lp_status cli_draw_questions(cli *app, const char *path, const lp_data *data,
                             const lp_answers *answers) {
    lp_context *ctx = &app->ctx;
    int32_t *open;
    size_t count = 0;
    LP_NEW(ctx, &app->arena, open, answers->count);
    for (size_t i = 0; i < answers->count; i++)
        if (lp_question_is_open(&answers->at[i]))
            open[count++] = (int32_t)answers->at[i].row;
    const char *sheet, *extension = strrchr(path, '.');
    const size_t stem =
        extension && strcasecmp(extension, ".csv") == 0 ? (size_t)(extension - path) : strlen(path);
    LP_TRY(lp_format(ctx, &app->arena, &sheet, "%.*s.png", (int)stem, path));
    cli_row(app, "Open questions", "%zu, in %s", count, path);
    if (!count)
        return LP_OK;
    if (data->folder && lp_lies_inside(path, data->folder)) {
        lp_note(ctx,
                "%s is not drawn, since it would become a row of %s; keep the answers outside that "
                "folder",
                sheet, data->source);
        return LP_OK;
    }
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, &outputs, sheet, &stream));
    LP_TRY(lp_sheet_write(ctx, stream, data, open, count));
    LP_TRY(lp_data_commit(ctx, data, &outputs));
    cli_row(app, "Contact sheet", "%s", sheet);
    return LP_OK;
}
