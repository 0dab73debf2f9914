/* Decides how each column of a table is read, once it has its role. */
#include "io/csv/layout.h"

#include "base/ascii.h"
#include "base/number.h"
#include "dataset/gaps.h"
#include "dataset/identity/content.h"
#include "io/csv/headings.h"
#include "io/csv/survey.h"

#include <string.h>

/* A file of labels with more columns than this is data, whose values are not wanted. */
enum { WIDEST_LABEL_FILE = 32, LOOKED_AT = 16 };

static lp_status find_mark(lp_context *ctx, const char *option, const lp_sample *sample,
                           lp_layout *layout) {
    char *mark = &layout->notation.mark;
    if (option && strcmp(option, "point") != 0 && strcmp(option, "comma") != 0)
        return LP_FAIL(ctx, LP_BAD_OPTION, "`decimal` takes point or comma, not '%s'", option);
    if (option)
        *mark = *option == 'p' ? '.' : ',';
    for (size_t row = 0; !*mark && row < sample->count; row++)
        for (size_t j = 0; !*mark && j < layout->width; j++)
            if (layout->columns[j].role == LP_FEATURE && layout->plans[j].numbers &&
                layout->columns[j].kind == LP_NUMBER)
                *mark = lp_cell_mark(lp_sampled(sample, row, j));
    return LP_OK;
}

/* Whether the first cells are numbers that need not be kept as text. */
static bool starts_bare(const lp_sample *sample, size_t column, bool verbatim) {
    for (size_t row = 0; row < lp_min(sample->count, LOOKED_AT); row++) {
        const char *cell = lp_sampled(sample, row, column);
        double number;
        if (verbatim ? !lp_cell_is_count(cell, &number)
                     : !lp_cell_number(cell, 0, &number) && !lp_is_gap(cell, true))
            return false;
    }
    return true;
}

static lp_handling choose_handling(const lp_request *request, const lp_sample *sample,
                                   const lp_layout *layout, size_t j) {
    const lp_column *column = &layout->columns[j];
    const lp_plan *plan = &layout->plans[j];
    if (request->labels_only)
        return column->role == LP_ASIDE && j > 0 && layout->width > WIDEST_LABEL_FILE &&
                       plan->numbers && lp_strcasecmp(column->name, "confidence") != 0
                   ? LP_SKIPPED
                   : LP_KEPT;
    return column->role == LP_FEATURE && column->kind == LP_NUMBER && column->style < LP_AMOUNT &&
                   plan->numbers && starts_bare(sample, j, request->options->verbatim)
               ? LP_PARSED
               : LP_KEPT;
}

/* Goes by names where there are any, so that neither options nor other rows change it. */
static bool is_content(const lp_layout *layout, size_t j) {
    const lp_column *column = &layout->columns[j];
    if (column->role == LP_LABEL || lp_names_labels(NULL, column->name) ||
        lp_names_index(column->name) || lp_layout_judges_labels(layout, j))
        return false;
    return layout->names ? *column->name || j > 0 : j > 0 || !layout->plans[j].counts;
}

lp_status lp_layout_plan(lp_context *ctx, const lp_request *request, const lp_sample *sample,
                         lp_layout *layout) {
    for (size_t j = 0, place = 0; j < layout->width; j++) {
        lp_column *column = &layout->columns[j];
        lp_plan *plan = &layout->plans[j];
        plan->handling = choose_handling(request, sample, layout, j);
        plan->varies = plan->handling == LP_KEPT && plan->numbers && column->role == LP_FEATURE &&
                       column->kind == LP_NUMBER && sample->count >= 3 * LOOKED_AT &&
                       lp_column_differs(sample, j);
        if (plan->handling == LP_PARSED && lp_cell_is_truth(lp_sampled(sample, 0, j)))
            column->style = LP_TRUTH;
        if (request->labels_only || !is_content(layout, j))
            continue;
        const bool nameless = !*column->name || lp_names_place(column->name, place);
        plan->content = nameless ? lp_content_place(place) : lp_content_name(column->name);
        place += nameless;
    }
    return find_mark(ctx, request->options->decimal, sample, layout);
}
