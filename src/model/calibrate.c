/* An answer whose nearest other answer has another class would have been labelled wrongly, had it
 * not been asked. Most rows lie nearer to an answer than that, so the share of such answers is
 * scaled by the ratio of the two distances; and down again if, besides, the labels hardly cut the
 * graph. */
#include "model/calibrate.h"

#include "neighbours/nearest.h"

#include <math.h>

enum { SAMPLE = 500 };

static const double caution = 1.1;
/* Classes that overlap cut about this share of the graph's weight. */
static const double usual_cut = 0.05;
static const double least_discount = 0.5;

lp_status lp_error_from_spacing(lp_context *ctx, const lp_rows *others, const int32_t *answer_of,
                                const lp_graph *graph, const int32_t *labels, double *error) {
    LP_SCRATCH(scratch);
    int32_t *answered;
    LP_NEW(ctx, &scratch, answered, others->matrix.rows);
    lp_rows answers = {others->matrix, answered, 0}, some;
    for (size_t row = 0; row < others->matrix.rows; row++)
        if (answer_of[row] >= 0)
            answered[answers.count++] = (int32_t)row;
    LP_TRY(lp_rows_sample(ctx, &scratch, &answers, SAMPLE, &some));
    lp_neighbours between, beside;
    LP_TRY(lp_neighbours_exact(ctx, &scratch, &some, &answers, 2, &between));
    LP_TRY(lp_neighbours_exact(ctx, &scratch, others, &answers, 1, &beside));
    double clashes = 0.5, gap = 0, reach = 0; /* Half a clash, since none seen is not none. */
    for (size_t i = 0; i < between.rows; i++) {
        const int32_t own = some.index[i];
        const size_t other = 2 * i + (answers.index[between.index[2 * i]] == own);
        clashes += answer_of[answers.index[between.index[other]]] != answer_of[own];
        gap += between.squared[other] / (double)between.rows;
    }
    for (size_t i = 0; i < beside.rows; i++)
        reach += beside.squared[i] / (double)beside.rows;
    const double ratio = reach < gap ? reach / gap : 1;
    const double overlap = graph ? sqrt(lp_graph_cut(graph, labels) / usual_cut) : 1;
    const double discount = fmin(1, fmax(overlap, fmax(ratio, least_discount)));
    *error = caution * clashes / (double)(between.rows + 1) * sqrt(ratio) * discount;
    return LP_OK;
}
