#include "cli/labelling.h"

#include "session/options.h"
#include "web/server.h"

#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

typedef struct label_options {
    bool terminal;
    size_t port;
    const char *classes, *annotator;
} label_options;

static const lp_setting settings[] = {
    {"terminal", NULL, "ask in the terminal; from a pipe, read an answer a line",
     LP_FIELD(FLAG, label_options, terminal)},
    {"port", "N", "the page's port (any free one)", LP_FIELD(COUNT, label_options, port), 0,
     UINT16_MAX},
    {"classes", "LIST", "classes to offer from the start, with commas between",
     LP_FIELD(TEXT, label_options, classes)},
    {"annotator", "NAME", "sign the answers, so that several people can share the work",
     LP_FIELD(TEXT, label_options, annotator)},
    {0},
};

static sem_t interrupted; /* A signal handler reaches nothing but a global. */

static void interrupt(int number) {
    (void)number;
    sem_post(&interrupted);
}

/* The first signal ends any wait, for an orderly exit. A second one kills. */
static void catch_interrupts(void) {
    sem_init(&interrupted, 0, 0);
    const struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool is_own(const lp_setting *setting) {
    for (const lp_setting *own = settings; own->name; own++)
        if (own == setting)
            return true;
    return false;
}

/* The arguments of the `run` that gives this session's result. */
static lp_status run_command(cli *app, char *const **command) {
    const char **words;
    LP_NEW(&app->ctx, &app->arena, words, app->operand_count + 2 * app->given_count + 3);
    *command = (char *const *)words;
    *words++ = app->argv[0];
    *words++ = "run";
    for (size_t i = 0; i < app->operand_count; i++)
        *words++ = app->operands[i];
    for (const lp_given *given = app->given; given < app->given + app->given_count; given++) {
        if (is_own(given->setting))
            continue;
        LP_TRY(lp_format(&app->ctx, &app->arena, words++, "--%s", given->setting->name));
        if (given->setting->type != LP_SETTING_FLAG)
            *words++ = given->text;
    }
    return LP_OK;
}

static lp_status ask_on_page(cli *app, lp_session *session, size_t port, FILE *screen) {
    lp_context *ctx = &app->ctx;
    char *const *command;
    LP_TRY(run_command(app, &command));
    LP_AUTO(lp_server_release) lp_server *server = NULL;
    LP_TRY(lp_server_start(ctx, session, (uint16_t)port, command, &server));
    cli_clear_bar(app);
    fprintf(screen, "Answers are saved as you give them; Ctrl-C stops. Open %s\n",
            lp_server_address(server));
    fflush(screen);
    lp_context shared = lp_server_context(server);
    LP_TRY(lp_context_adopt(ctx, &shared, lp_session_begin(&shared, session, false)));
    catch_interrupts();
    lp_server_ready(server);
    while (sem_wait(&interrupted) != 0) {
    }
    return LP_OK;
}

static lp_status ask_in_terminal(cli *app, lp_session *session, FILE *screen) {
    const bool piped = !isatty(STDIN_FILENO);
    LP_TRY(lp_session_begin(&app->ctx, session, piped));
    if (piped)
        return cli_ask_by_lines(app, session, screen);
    catch_interrupts();
    return cli_ask_by_keys(app, session, screen);
}

static lp_status summarise(cli *app, lp_session *session) {
    LP_OVERVIEW(now);
    LP_TRY(lp_session_overview(&app->ctx, session, &now));
    const size_t answered = lp_answers_tally(now.settled, LP_TRAIN).answered;
    const size_t audited = lp_answers_tally(now.settled, LP_AUDIT).answered;
    const size_t open = lp_answers_open(now.own);
    cli_row(app, "Answers", "%zu, in %s", answered, session->path);
    if (audited)
        cli_row(app, "Audited rows", "%zu", audited);
    cli_row(app, "Open questions", "%zu", open);
    json_auto_t *result = json_pack(
        "{s:o, s:o, s:o, s:o}", "rows", lp_json_count(session->data->values.rows), "answered",
        lp_json_count(answered), "audited", lp_json_count(audited), "open", lp_json_count(open));
    return cli_json(app, result);
}

static lp_status label(cli *app) {
    const char *path;
    lp_options options;
    label_options own = {0};
    LP_TRY(cli_answers_path(app, &path));
    LP_TRY(lp_output_check(&app->ctx, path, false));
    LP_TRY(cli_options(app, &options));
    LP_TRY(cli_apply(app, settings, &own));
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(cli_read_data(app, 0, &data));
    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_TRY(lp_session_open(&app->ctx, data, &options, path, &session));
    if (own.annotator)
        LP_TRY(lp_session_sign(&app->ctx, session, own.annotator));
    LP_TRY(lp_session_offer(&app->ctx, session, own.classes));
    signal(SIGXFSZ, SIG_IGN); /* A quota is then an error like a full disk. */
    FILE *screen = app->common.json ? stderr : stdout;
    LP_TRY(own.terminal ? ask_in_terminal(app, session, screen)
                        : ask_on_page(app, session, own.port, screen));
    return summarise(app, session);
}

const cli_command cli_label = {
    {"label", "ask a person, on a local web page or in the terminal"},
    "DATA --answers FILE",
    0,
    1,
    label,
    {cli_answers_settings, settings, lp_option_settings, cli_data_settings}};
