/* The search for a class: the rows that are likeliest to be of it. */
#include "select/select.h"

#include <gsl/gsl_sort_float.h>

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    const lp_fit *fit = query->fit;
    const size_t rows = query->data->values.rows, classes = fit->classes.names.count;
    const size_t class = (size_t)lp_classes_find(&fit->classes, query->label);
    if (class >= fit->learned)
        return LP_FAIL(
            ctx, LP_BAD_INPUT,
            "no answer that trains names the class '%s'; give one of its rows that answer first",
            query->label);
    LP_SCRATCH(scratch);
    float *probabilities;
    size_t *best;
    LP_NEW(ctx, &scratch, probabilities, rows);
    LP_NEW(ctx, &scratch, best, query->wanted);
    for (size_t row = 0; row < rows; row++)
        probabilities[row] =
            query->is_asked[row] ? -1 : fit->result.probabilities[row * classes + class];
    gsl_sort_float_largest_index(best, query->wanted, probabilities, 1, rows);
    for (; selection->count < query->wanted; selection->count++)
        selection->rows[selection->count] = (int32_t)best[selection->count];
    return LP_OK;
}

const lp_selector lp_selector_find = {
    .choice = {"find", .hidden = true}, .needs_fit = true, .choose = choose};
