/* The stages one call at a time, for callers that keep the answers themselves. */
#include "answers/annotators.h"
#include "select/select.h"
#include "session/options.h"

lp_status lp_prepare(lp_context *ctx, const lp_data *data, const lp_options *options,
                     lp_prepared **prepared) {
    LP_TRY(lp_options_check(ctx, options, NULL));
    return lp_prepared_new(ctx, data, options, lp_options_need_graph(options), prepared);
}

lp_status lp_select(lp_context *ctx, const lp_prepared *prepared, const lp_options *options,
                    lp_answers *answers) {
    const lp_selector *method;
    LP_TRY(lp_options_check(ctx, options, prepared));
    LP_AUTO(lp_answers_release) lp_answers *settled = NULL;
    LP_TRY(lp_answers_settle(ctx, prepared->data, answers, &settled));
    LP_TRY(lp_selector_for(ctx, options, prepared->data, settled, &method));
    LP_WORKSPACE(work, prepared);
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    if (method->needs_fit)
        LP_TRY(lp_fit_new(ctx, &work, options, settled, &fit));
    const lp_query query = {.data = prepared->data,
                            .work = &work,
                            .options = options,
                            .answers = settled,
                            .fit = fit,
                            .wanted = options->budget};
    return lp_select_rows(ctx, method, query, answers);
}

lp_status lp_fit_answers(lp_context *ctx, const lp_prepared *prepared, const lp_options *options,
                         const lp_answers *answers, lp_fit **fit) {
    LP_TRY(lp_options_check(ctx, options, prepared));
    LP_WORKSPACE(work, prepared);
    LP_AUTO(lp_answers_release) lp_answers *settled = NULL;
    LP_AUTO(lp_fit_release) lp_fit *made = NULL;
    LP_TRY(lp_answers_settle(ctx, prepared->data, answers, &settled));
    LP_TRY(lp_fit_new(ctx, &work, options, settled, &made));
    LP_TRY(lp_fit_train(ctx, &work, options, made));
    *fit = LP_TAKE(made);
    return LP_OK;
}
