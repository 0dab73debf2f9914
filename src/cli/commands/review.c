#include "cli/labelling.h"

#include "report/doubts.h"
#include "session/options.h"

#include <string.h>

enum { LABEL_WIDTH = 16 };

static void print_label(const char *label) {
    cli_print_text(stdout, label);
    printf("%*s", (int)(LABEL_WIDTH + 2 - lp_min(strlen(label), LABEL_WIDTH)), "");
}

static void print_table(const lp_data *data, const lp_doubts *doubts) {
    printf("%8s  %5s   %-*s  Suggested\n", "Row", "Doubt", LABEL_WIDTH, "Answer");
    for (size_t i = 0; i < doubts->count; i++) {
        const lp_doubt *d = &doubts->at[i];
        printf("%8zu  %5.2f%c  ", d->row, d->doubt, d->strong ? '!' : ' ');
        print_label(d->label);
        print_label(d->suggested == d->label ? "" : d->suggested);
        cli_print_text(stdout, lp_row_caption(data, d->row).text);
        putchar('\n');
    }
}

static lp_status review(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *path;
    lp_options options;
    LP_TRY(cli_answers_path(app, &path));
    LP_TRY(cli_options(app, &options));
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(cli_read_data(app, 0, &data));
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    LP_TRY(lp_answers_read(ctx, path, data, &answers));
    if (!lp_answers_tally(answers, LP_TRAIN).answered)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: no question has an answer yet", path);
    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_AUTO(lp_doubts_release) lp_doubts *doubts = NULL;
    LP_TRY(lp_session_open(ctx, data, &options, NULL, &session));
    LP_TRY(lp_session_restart(ctx, session, &options, answers));
    LP_TRY(lp_session_doubts(ctx, session, &doubts));
    cli_clear_bar(app);
    if (!app->common.json)
        print_table(data, doubts);
    json_auto_t *result = json_pack("{s:o}", "doubtful", lp_doubts_json(doubts, doubts->count));
    return cli_json(app, result);
}

const cli_command cli_review = {{"review", "list the answers, the most doubtful first"},
                                "DATA --answers FILE",
                                0,
                                1,
                                review,
                                {cli_answers_settings, lp_option_settings, cli_data_settings}};
