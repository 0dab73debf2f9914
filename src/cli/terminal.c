#include "cli/cli.h"

#include <stdarg.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

/* Seconds before the first bar, so that quick commands show none, and between two. */
static const double first_delay = 0.3, redraw_delay = 0.05;

void cli_clear_bar(cli *app) {
    if (app->bar_shown)
        fputs("\r\x1b[K", stderr);
    app->bar_shown = false;
}

static bool draw_bar(void *user, const char *stage, double done) {
    cli *app = user;
    const double now = lp_clock();
    if (now - app->started < first_delay || now - app->last_drawn < redraw_delay)
        return true;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r[%s] %3.0f%% %s\x1b[K", bar, 100 * done, stage);
    app->last_drawn = now;
    app->bar_shown = true;
    return true;
}

static void print_note(void *user, const char *text) {
    cli_clear_bar(user);
    cli_print_message("note", text);
}

void cli_attach_terminal(cli *app) {
    app->ctx.user = app;
    if (app->common.quiet)
        return;
    app->ctx.note = print_note;
    if (isatty(STDERR_FILENO))
        app->ctx.progress = draw_bar;
}

void cli_row(cli *app, const char *title, const char *format, ...) {
    if (app->common.json)
        return;
    cli_clear_bar(app);
    printf("%-20s", title);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

void cli_accuracy_row(cli *app, const char *title, lp_tally tally, const char *remark) {
    if (tally.count)
        cli_row(app, title, "%.2f%% (%zu of %zu%s)", 100 * lp_tally_accuracy(tally), tally.right,
                tally.count, remark);
}

lp_status cli_json(cli *app, const json_t *result) {
    cli_clear_bar(app);
    return app->common.json ? lp_json_print(&app->ctx, stdout, result) : LP_OK;
}
