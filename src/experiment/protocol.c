#include "experiment/protocol.h"

#include "answers/answers.h"
#include "base/random.h"

#include <math.h>

enum { LEAST_POOL = 2 };

const lp_setting lp_protocol_settings[] = {
    {"per-class", "K", "take K random rows of each true class as the answers",
     LP_FIELD(COUNT, lp_protocol, per_class), 1, 100000},
    {"test-fraction", "F", "hold this share of the rows out, drawn by the seed, and score on it",
     LP_FIELD(NUMBER, lp_protocol, test_fraction), 0.001, 0.999},
    {0},
};

lp_status lp_protocol_check(lp_context *ctx, lp_givens givens) {
    static const struct {
        const char *option, *spelled, *others[6];
    } clashes[] = {{"per-class", "per_class", {"budget", "select", "rounds", "curve", "answers"}},
                   {"test-fraction", "test_fraction", {"test", "answers"}}};
    for (size_t i = 0; i < LP_COUNT(clashes); i++)
        for (const char *const *other = clashes[i].others; *other; other++)
            if (lp_given_text(givens, clashes[i].option) && lp_given_text(givens, *other))
                return LP_FAIL(ctx, LP_BAD_OPTION, "`%s` and `%s` exclude each other",
                               clashes[i].spelled, *other);
    return LP_OK;
}

size_t lp_held_out_rows(const lp_data *data, double fraction) {
    return (size_t)ceil(fraction * (double)data->values.rows);
}

lp_status lp_hold_out_check(lp_context *ctx, const lp_data *data, double fraction) {
    if (lp_held_out_rows(data, fraction) + LEAST_POOL > data->values.rows)
        return LP_FAIL(ctx, LP_BAD_OPTION, "%s: `test_fraction` leaves no pool of its %zu rows",
                       data->source, data->values.rows);
    if (!lp_data_labelled_rows(data))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no labels to score held-out rows by",
                       data->source);
    if (data->test)
        lp_note(ctx, "%s: the test rows are drawn from the pool; its own test set is not used",
                data->source);
    return LP_OK;
}

lp_status lp_hold_out(lp_context *ctx, const lp_data *data, double fraction, lp_data **split) {
    const lp_holdout holdout = {
        .test_rows = lp_held_out_rows(data, fraction), .seed = ctx->seed, .in_order = true};
    return lp_data_split(ctx, data, holdout, split, NULL);
}

lp_status lp_draw_per_class(lp_context *ctx, const lp_data *data, size_t per_class,
                            lp_answers **questions) {
    if (!lp_data_labelled_rows(data))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no labels, so `per_class` has no classes",
                       data->source);
    LP_SCRATCH(scratch);
    LP_AUTO(lp_answers_release) lp_answers *drawn = NULL;
    lp_random random = lp_random_seeded(ctx->seed);
    int32_t *order;
    size_t *taken;
    LP_TRY(lp_answers_new(ctx, &drawn));
    LP_TRY(lp_random_order(ctx, &scratch, &random, data->values.rows, &order));
    LP_NEW(ctx, &scratch, taken, data->classes.names.count);
    for (size_t i = 0; i < data->values.rows; i++) {
        const size_t row = (size_t)order[i];
        if (data->labels[row] != LP_NO_CLASS && taken[data->labels[row]]++ < per_class)
            LP_TRY(lp_answers_add(ctx, drawn, (lp_question){.row = row}));
    }
    *questions = LP_TAKE(drawn);
    return LP_OK;
}
