/* Labelling in rounds, through a session. Each answer is saved as it is given, so a second start
 * goes on where the first stopped. The data's labels stand in for a person.
 *
 *     cc rounds.c $(pkg-config --cflags --libs labelprop) && ./a.out digits answers.csv
 */
#include <labelprop/labelprop.h>

#include <stdio.h>

enum { ROUNDS = 3, QUESTIONS = 20, AUDITED = 100 };

static lp_status answer(lp_context *ctx, lp_session *session, const lp_data *data, lp_step asked) {
    lp_status status = LP_OK;
    for (size_t i = 0; status == LP_OK && i < asked.count; i++) {
        const size_t row = lp_session_row(session, asked, i);
        status = lp_session_answer(ctx, session, row, lp_data_label(data, row), NULL);
    }
    return status;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: rounds DATA ANSWERS\n", stderr);
        return 2;
    }
    lp_context ctx = lp_context_default();
    const lp_options options = lp_options_default();
    lp_data *data = NULL;
    lp_session *session = NULL;
    lp_fit *fit = NULL;
    lp_step asked;
    bool failed = lp_data_read(&ctx, argv[1], NULL, &data) ||
                  lp_session_open(&ctx, data, &options, argv[2], &session);
    for (int round = 0; !failed && round < ROUNDS; round++)
        failed =
            lp_session_ask(&ctx, session, QUESTIONS, &asked) || answer(&ctx, session, data, asked);
    failed = failed || lp_session_audit(&ctx, session, AUDITED, &asked) ||
             answer(&ctx, session, data, asked) || lp_session_result(&ctx, session, &fit);
    if (failed) {
        fprintf(stderr, "%s\n", ctx.message);
    } else {
        const lp_audit audit = lp_fit_audit(fit);
        printf("%zu of %zu audited rows were right\n", audit.right, audit.answered);
    }
    lp_fit_free(fit);
    lp_session_free(session);
    lp_data_free(data);
    return failed;
}
