#include "cli/labelling.h"

#include "report/agreement.h"
#include "report/doubts.h"
#include "session/options.h"

#include <string.h>
#include <unistd.h>

enum { LABEL_WIDTH = 16 };

static const lp_setting settings[] = {
    {"merged", "FILE", "write the answers of all files, or the labels, to a new answers file",
     LP_SETTING_TEXT},
    {0}};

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

static void print_agreement(cli *app, const json_t *agreement) {
    const json_t *kappa = json_object_get(agreement, "kappa"),
                 *rows = json_object_get(agreement, "disputed");
    const json_int_t shared = json_integer_value(json_object_get(agreement, "shared"));
    if (!shared && !json_array_size(rows))
        return;
    putchar('\n');
    cli_row(app, "Shared rows", "%lld, of which %zu are disputed", shared, json_array_size(rows));
    if (json_is_real(kappa))
        cli_row(app, "Kappa", "%.3f", json_real_value(kappa));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *votes = json_array_get(json_object_get(agreement, "votes"), i);
        printf("%8lld", json_integer_value(json_array_get(rows, i)));
        for (size_t j = 0; j < json_array_size(votes); j++) {
            const char *annotator =
                json_string_value(json_object_get(json_array_get(votes, j), "annotator"));
            fputs("   ", stdout);
            cli_print_text(stdout, annotator ? annotator : "unsigned");
            fputs(": ", stdout);
            cli_print_text(stdout,
                           json_string_value(json_object_get(json_array_get(votes, j), "label")));
        }
        putchar('\n');
    }
}

/* It may hold decisions that the other files lack, so it is never replaced. */
static lp_status write_merged(lp_context *ctx, const char *path, const lp_data *data,
                              const lp_answers *answers) {
    if (access(path, F_OK) == 0)
        return LP_FAIL(ctx, LP_BAD_OPTION, "%s: exists already; merge it too, into a new file",
                       path);
    return lp_answers_write(ctx, path, data, answers);
}

static lp_status review(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *path = cli_text(app, "answers"), *merged = cli_text(app, "merged");
    lp_options options;
    LP_TRY(cli_options(app, &options));
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(cli_read_data(app, 0, &data));
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    LP_TRY(cli_read_answers(app, data, &answers));
    if (!path && !lp_data_labelled_rows(data))
        return LP_FAIL(ctx, LP_BAD_OPTION, "%s: has no labels, so review needs --answers FILE",
                       data->source);
    if (!path)
        LP_TRY(lp_answers_from_labels(ctx, data, &answers));
    else if (!lp_answers_tally(answers, LP_TRAIN).answered)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: no question has an answer yet", path);
    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_AUTO(lp_doubts_release) lp_doubts *doubts = NULL;
    LP_TRY(lp_session_open(ctx, data, &options, NULL, &session));
    LP_TRY(lp_session_restart(ctx, session, &options, answers));
    LP_TRY(lp_session_doubts(ctx, session, &doubts));
    cli_clear_bar(app);
    json_auto_t *agreement = NULL;
    LP_TRY(lp_agreement_json(ctx, data, answers, &agreement));
    if (merged)
        LP_TRY(write_merged(ctx, merged, data, answers));
    if (!app->common.json) {
        print_table(data, doubts);
        print_agreement(app, agreement);
    }
    json_auto_t *result = json_pack("{s:o, s:O}", "doubtful", lp_doubts_json(doubts, doubts->count),
                                    "agreement", agreement);
    return cli_json(app, result);
}

const cli_command cli_review = {
    {"review", "list the answers, or else the data's own labels, the most doubtful first"},
    "DATA [--answers FILE]",
    0,
    1,
    review,
    {cli_answers_settings, settings, lp_option_settings, cli_data_settings}};
