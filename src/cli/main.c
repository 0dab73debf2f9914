#include "cli/cli.h"

#include <errno.h>
#include <string.h>

enum { DONE, FAILED, WRONG_USAGE };

static lp_status dispatch(cli *app, int argc) {
    const char *name = app->argv[1];
    if (strcmp(name, "--version") == 0) {
        printf("labelprop %s\n", lp_version());
        return LP_OK;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        cli_print_overview(stdout);
        return LP_OK;
    }
    LP_CHOOSE(&app->ctx, &cli_commands, name, app->command);
    LP_TRY(cli_parse(app, argc));
    if (app->common.help) {
        cli_print_help(app->command);
        return LP_OK;
    }
    cli_attach_terminal(app);
    cli_guard_commits();
    LP_TRY(cli_check_out(app));
    return app->command->run(app);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        cli_print_overview(stderr);
        return WRONG_USAGE;
    }
    cli app = {.ctx = lp_context_default(), .argv = argv, .started = lp_clock()};
    cli_tune_process();
    lp_status status = dispatch(&app, argc);
    cli_clear_bar(&app);
    if (status == LP_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status =
            LP_FAIL(&app.ctx, LP_IO_ERROR, "standard output: cannot write: %s", strerror(errno));
    if (status != LP_OK)
        cli_print_message("labelprop", app.ctx.message);
    lp_arena_clear(&app.arena);
    return status == LP_OK ? DONE : status == LP_BAD_OPTION ? WRONG_USAGE : FAILED;
}
