#include <labelprop/arrays.h>

#include "pipeline/fit.h"

lp_status lp_answers_from_numbers(lp_context *ctx, const int32_t *numbers, size_t rows,
                                  lp_answers **answers) {
    LP_AUTO(lp_answers_release) lp_answers *made = NULL;
    LP_TRY(lp_answers_new(ctx, &made));
    for (size_t row = 0; row < rows; row++) {
        if (numbers[row] < 0)
            continue;
        char label[16];
        snprintf(label, sizeof label, "%d", numbers[row]);
        LP_TRY(lp_answers_add(ctx, made, (lp_question){.row = row, .label = label}));
    }
    *answers = LP_TAKE(made);
    return LP_OK;
}

lp_prediction lp_fit_prediction(const lp_fit *fit) {
    return fit->result;
}

const lp_source *lp_fit_sources(const lp_fit *fit) {
    return fit->sources;
}
