#include "cli/labelling.h"

#include "base/files/paths.h"
#include "dataset/columns.h"
#include "render/sheet.h"

#include <errno.h>
#include <string.h>

/* A PNG text chunk, with its length and checksum. It follows the header, and tells our sheets from
 * the user's pictures. */
static const char mark[] = "\0\0\0\x20tEXtSoftware\0labelprop contact sheet\xaf\x9b\xf0\x54";
enum { MARK_AT = 33, MARK_SIZE = sizeof mark - 1 };

static bool is_ours_or_free(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return errno == ENOENT;
    char head[MARK_AT + MARK_SIZE];
    const bool marked =
        fread(head, sizeof head, 1, file) == 1 && memcmp(head + MARK_AT, mark, MARK_SIZE) == 0;
    fclose(file);
    return marked;
}

/* The answers' name as a PNG, with a number if that is taken. */
static lp_status name_sheet(cli *app, const char *path, const char **sheet) {
    enum { MOST_TRIES = 100 };
    const char *extension = strrchr(path, '.');
    const int stem = extension && strcasecmp(extension, ".csv") == 0 ? (int)(extension - path)
                                                                     : (int)strlen(path);
    LP_TRY(lp_format(&app->ctx, &app->arena, sheet, "%.*s.png", stem, path));
    for (int number = 2; !is_ours_or_free(*sheet); number++) {
        if (number == MOST_TRIES)
            return LP_FAIL(&app->ctx, LP_IO_ERROR, "%s: finds no name for its contact sheet", path);
        LP_TRY(lp_format(&app->ctx, &app->arena, sheet, "%.*s-%d.png", stem, path, number));
    }
    return LP_OK;
}

lp_status cli_draw_questions(cli *app, const char *path, const lp_data *data,
                             const lp_answers *answers) {
    lp_context *ctx = &app->ctx;
    int32_t *open;
    size_t count = 0;
    LP_NEW(ctx, &app->arena, open, answers->count);
    for (size_t i = 0; i < answers->count; i++)
        if (lp_question_is_open(&answers->at[i]))
            open[count++] = (int32_t)answers->at[i].row;
    cli_row(app, "Open questions", "%zu, in %s", count, path);
    if (!count || !lp_data_is_plain(data)) /* Bars cannot show categories and gaps. */
        return LP_OK;
    const char *sheet;
    LP_TRY(name_sheet(app, path, &sheet));
    if (data->folder && lp_lies_inside(path, data->folder)) {
        lp_note(ctx,
                "%s is not drawn, since it would become a row of %s; keep the answers outside that "
                "folder",
                sheet, data->source);
        return LP_OK;
    }
    lp_buffer png = {0};
    LP_TRY(lp_sheet_draw(ctx, &app->arena, data, open, count, &png));
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open_like(ctx, &outputs, sheet, path, &stream));
    fwrite(png.data, 1, MARK_AT, stream);
    fwrite(mark, 1, MARK_SIZE, stream);
    fwrite((char *)png.data + MARK_AT, 1, png.size - MARK_AT, stream);
    LP_TRY(lp_data_commit(ctx, data, &outputs));
    cli_row(app, "Contact sheet", "%s", sheet);
    return LP_OK;
}
