/* The main job through the installed library. The data's labels stand in for a person.
 *
 *     cc label.c $(pkg-config --cflags --libs labelprop) && ./a.out digits model.lp
 */
#include <labelprop/labelprop.h>

#include <stdio.h>

static lp_status answer(lp_context *ctx, const lp_data *data, lp_answers *answers) {
    lp_status status = LP_OK;
    for (size_t i = 0; status == LP_OK && i < lp_answers_count(answers); i++) {
        const size_t row = lp_answers_row(answers, i);
        status = lp_answers_set(ctx, answers, row, lp_data_label(data, row));
    }
    return status;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: label DATA MODEL\n", stderr);
        return 2;
    }
    lp_context ctx = lp_context_default();
    const lp_options options = lp_options_default();
    lp_data *data = NULL;
    lp_prepared *prepared = NULL;
    lp_answers *answers = NULL;
    lp_fit *fit = NULL;
    const bool failed =
        lp_data_read(&ctx, argv[1], NULL, &data) || lp_prepare(&ctx, data, &options, &prepared) ||
        lp_answers_new(&ctx, &answers) || lp_select(&ctx, prepared, &options, answers) ||
        answer(&ctx, data, answers) || lp_fit_answers(&ctx, prepared, &options, answers, &fit) ||
        lp_model_save(&ctx, argv[2], lp_fit_model(fit));
    if (failed)
        fprintf(stderr, "%s\n", ctx.message);
    for (size_t row = 0; !failed && row < lp_data_rows(data); row++)
        printf("%zu %s %.2f\n", row, lp_fit_label(fit, row), lp_fit_confidence(fit, row));
    lp_fit_free(fit);
    lp_answers_free(answers);
    lp_prepared_free(prepared);
    lp_data_free(data);
    return failed;
}
