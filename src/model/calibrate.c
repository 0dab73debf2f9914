/* An answer whose nearest other answer has another class would have been labelled wrongly, had it
 * not been asked. Most rows lie nearer to an answer than that, so the share of such answers is
 * scaled by the ratio of the two distances; and down again if, besides, the labels hardly cut the
 * graph. */
#include "model/calibrate.h"

#include "classify/temper.h"
#include "neighbours/nearest.h"

#include <math.h>

enum { SAMPLE = 500 };

static const double caution = 1.1;
/* Classes that overlap cut about this share of the graph's weight. */
static const double usual_cut = 0.05;
static const double least_discount = 0.5;

typedef struct sides {
    lp_rows answers, some_answers, some_others;
} sides;

static lp_status split(lp_context *ctx, lp_arena *arena, const lp_matrix *space, const lp_fit *fit,
                       sides *s) {
    int32_t *answered, *others;
    size_t other_count = 0;
    LP_NEW(ctx, arena, answered, space->rows);
    LP_NEW(ctx, arena, others, space->rows);
    s->answers = (lp_rows){*space, answered, 0};
    for (size_t row = 0; row < space->rows; row++)
        if (fit->answer_of[row] != LP_NO_CLASS)
            answered[s->answers.count++] = (int32_t)row;
        else
            others[other_count++] = (int32_t)row;
    LP_TRY(lp_rows_sample(ctx, arena, &s->answers, SAMPLE, &s->some_answers));
    return lp_rows_sample(ctx, arena, &(lp_rows){*space, others, other_count}, SAMPLE,
                          &s->some_others);
}

static double cut_share(const lp_graph *graph, const int32_t *labels) {
    double cut = 0, nodes = 0;
    for (size_t node = 0; node < graph->nodes;
         node += lp_ceil_div(graph->nodes, 10 * SAMPLE), nodes++)
        for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
            if (labels[graph->row_of[node]] != labels[graph->row_of[graph->ends[e]]])
                cut += graph->transitions[e];
    return cut / nodes;
}

static lp_status estimate_error(lp_context *ctx, const sides *s, const lp_graph *graph,
                                const lp_fit *fit, double *error) {
    LP_SCRATCH(scratch);
    lp_neighbours between, beside;
    LP_TRY(lp_neighbours_exact(ctx, &scratch, &s->some_answers, &s->answers, 2, &between));
    LP_TRY(lp_neighbours_exact(ctx, &scratch, &s->some_others, &s->answers, 1, &beside));
    double clashes = 0.5, gap = 0, reach = 0; /* Half a clash, since none seen is not none. */
    for (size_t i = 0; i < between.rows; i++) {
        const int32_t own = s->some_answers.index[i];
        const size_t other = 2 * i + (s->answers.index[between.index[2 * i]] == own);
        clashes += fit->answer_of[s->answers.index[between.index[other]]] != fit->answer_of[own];
        gap += between.squared[other] / (double)between.rows;
    }
    for (size_t i = 0; i < beside.rows; i++)
        reach += beside.squared[i] / (double)beside.rows;
    const double ratio = reach < gap ? reach / gap : 1;
    const double overlap = graph ? sqrt(cut_share(graph, fit->spread.labels) / usual_cut) : 1;
    const double discount = fmin(1, fmax(overlap, fmax(ratio, least_discount)));
    *error = caution * clashes / (double)(between.rows + 1) * sqrt(ratio) * discount;
    return LP_OK;
}

lp_status lp_calibrate(lp_context *ctx, const lp_matrix *features, const lp_matrix *space,
                       const lp_graph *graph, lp_fit *fit) {
    LP_SCRATCH(scratch);
    sides s;
    double error;
    LP_TRY(split(ctx, &scratch, space, fit, &s));
    if (!s.some_others.count)
        return LP_OK;
    LP_TRY(estimate_error(ctx, &s, graph, fit, &error));
    lp_matrix sample, probabilities;
    lp_prediction prediction;
    const size_t count = s.some_others.count, classes = fit->learned;
    LP_TRY(lp_rows_copy(ctx, &scratch, &(lp_rows){*features, s.some_others.index, count}, &sample));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, count, classes, &probabilities));
    LP_TRY(lp_prediction_new(ctx, &scratch, count, &prediction));
    prediction.probabilities = probabilities.values;
    LP_TRY(lp_classifier_predict(ctx, &fit->model->store, &sample, classes, prediction));
    return lp_temper_learn(ctx, &probabilities, error, &fit->model->store);
}
