/* Answers from a pipe, one a line. The questions are those that were open at the start, so a line
 * goes to the row that it was meant for whatever else happens to the file. */
#include "cli/labelling.h"

#include <stdlib.h>
#include <string.h>

static const cli_room room = {16, 80};

static void free_line(char **line) {
    free(*line);
}

/* The line without its outer spaces, nor the byte-order mark that a file may start with. */
static char *trim(char *line) {
    if (strncmp(line, "\xef\xbb\xbf", 3) == 0)
        line += 3;
    line += strspn(line, " \t");
    for (size_t end = strlen(line); end && strchr(" \t\r\n", line[end - 1]); end--)
        line[end - 1] = '\0';
    return line;
}

lp_status cli_ask_by_lines(cli *app, lp_session *session, FILE *screen) {
    lp_context *ctx = &app->ctx;
    LP_OVERVIEW(start);
    LP_TRY(lp_session_overview(ctx, session, &start));
    lp_painter painter;
    LP_TRY(lp_painter_new(ctx, &app->arena, session->data, &painter));
    const size_t open = lp_answers_open(start.own);
    if (!open)
        lp_note(ctx, "%s: every question has its answer; a --budget above %zu asks more",
                session->path, lp_answers_tally(start.own, LP_TRAIN).asked);
    cli_clear_bar(app);
    LP_AUTO(free_line) char *line = NULL;
    for (size_t i = 0, number = 0, capacity = 0; number < open; i++) {
        const size_t row = start.own->at[i].row;
        if (!lp_question_is_open(&start.own->at[i]))
            continue;
        if (!app->common.quiet)
            LP_TRY(cli_draw_rows(ctx, screen, &painter, &(int32_t){(int32_t)row}, 1, room));
        fprintf(screen, "Question %zu of %zu: row %zu\n", ++number, open, row);
        fflush(screen);
        if (getline(&line, &capacity, stdin) < 0)
            break;
        const char *label = trim(line);
        if (!*label)
            continue;
        LP_TRY(
            lp_session_answer_all(ctx, session, &(lp_reply){.row = row, .label = label}, 1, NULL));
        fputs("Saved: ", screen);
        cli_print_text(screen, label);
        fputc('\n', screen);
        fflush(screen);
    }
    return LP_OK;
}
