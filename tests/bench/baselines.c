/* For bench_baselines.py: writes DATA's features, graph, classes, 5 answers a class and the fit's
 * probabilities to FOLDER as bare arrays, and beside them what each baseline makes of these. Prints
 * each one's seconds. */
#include "experiment/protocol.h"
#include "select/select.h"

enum { PER_CLASS = 5, WANTED = 50 };

static lp_status put(lp_context *ctx, const char *folder, const char *name, const void *bytes,
                     size_t size) {
    LP_SCRATCH(scratch);
    const char *path;
    LP_TRY(lp_format(ctx, &scratch, &path, "%s/%s", folder, name));
    return lp_outputs_put(ctx, path, bytes, size);
}

static lp_status put_inputs(lp_context *ctx, const char *folder, const lp_prepared *prepared,
                            const lp_fit *fit) {
    const lp_graph *g = &prepared->graph;
    const size_t column = g->rows * sizeof(float), edges = g->starts[g->nodes] * sizeof(float);
    LP_TRY(put(ctx, folder, "x", prepared->features.values,
               g->rows * lp_row_size(&prepared->features)));
    LP_TRY(put(ctx, folder, "truth", prepared->data->labels, column));
    LP_TRY(put(ctx, folder, "answers", fit->answer_of, column));
    LP_TRY(put(ctx, folder, "probabilities", fit->result.probabilities, column * fit->learned));
    LP_TRY(put(ctx, folder, "node_of", g->node_of, column));
    LP_TRY(put(ctx, folder, "starts", g->starts, (g->nodes + 1) * sizeof *g->starts));
    LP_TRY(put(ctx, folder, "degrees", g->degrees, g->nodes * sizeof *g->degrees));
    LP_TRY(put(ctx, folder, "ends", g->ends, edges));
    return put(ctx, folder, "transitions", g->transitions, edges);
}

static lp_status time_selector(lp_context *ctx, const char *folder, const lp_selector *method,
                               lp_query query) {
    LP_AUTO(lp_answers_release) lp_answers *questions = NULL;
    int32_t rows[WANTED] = {0};
    LP_TRY(lp_answers_new(ctx, &questions));
    double mark = lp_clock();
    LP_TRY(lp_select_rows(ctx, method, query, questions));
    printf("%s %g\n", method->choice.name, lp_lap(&mark));
    for (size_t i = 0; i < questions->count; i++)
        rows[i] = (int32_t)questions->at[i].row;
    return put(ctx, folder, method->choice.name, rows, sizeof rows);
}

static lp_status time_propagator(lp_context *ctx, const char *folder, const lp_propagator *method,
                                 const lp_seeds *seeds) {
    LP_SCRATCH(scratch);
    lp_spread spread = {0};
    double mark = lp_clock();
    LP_TRY(lp_propagate(ctx, &scratch, method, seeds, &spread));
    printf("%s %g\n", method->choice.name, lp_lap(&mark));
    return put(ctx, folder, method->choice.name, spread.labels,
               seeds->rows * sizeof *spread.labels);
}

static lp_status measure(lp_context *ctx, const char *source, const char *folder) {
    const lp_selector *const selectors[] = {&lp_selector_margin, &lp_selector_entropy,
                                            &lp_selector_badge, &lp_selector_probcover,
                                            &lp_selector_maxherding};
    const lp_propagator *const propagators[] = {&lp_propagator_laplace, &lp_propagator_poisson,
                                                &lp_propagator_poisson_mbo,
                                                &lp_propagator_self_training};
    lp_options options = lp_options_default();
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    LP_TRY(lp_options_recipe(ctx, "graph", &options));
    LP_TRY(lp_data_read(ctx, source, NULL, &data));
    LP_TRY(lp_prepare(ctx, data, &options, &prepared));
    LP_TRY(lp_draw_per_class(ctx, data, PER_CLASS, &answers));
    for (size_t i = 0; i < answers->count; i++)
        LP_TRY(lp_answers_fill(ctx, answers, i, lp_data_label(data, answers->at[i].row)));
    LP_TRY(lp_fit_answers(ctx, prepared, &options, answers, &fit));
    LP_TRY(put_inputs(ctx, folder, prepared, fit));

    LP_WORKSPACE(work, prepared);
    const lp_query query = {.data = data,
                            .work = &work,
                            .options = &options,
                            .answers = answers,
                            .fit = fit,
                            .wanted = WANTED};
    const lp_seeds seeds = {.rows = data->values.rows,
                            .classes = fit->learned,
                            .answer_of = fit->answer_of,
                            .graph = &prepared->graph,
                            .views = &prepared->views};
    for (size_t i = 0; i < LP_COUNT(selectors); i++)
        LP_TRY(time_selector(ctx, folder, selectors[i], query));
    for (size_t i = 0; i < LP_COUNT(propagators); i++)
        LP_TRY(time_propagator(ctx, folder, propagators[i], &seeds));
    return LP_OK;
}

int main(int argc, char **argv) {
    lp_context ctx = lp_context_default();
    if (argc == 3 && measure(&ctx, argv[1], argv[2]) == LP_OK)
        return 0;
    fprintf(stderr, "%s\n", argc == 3 ? ctx.message : "usage: baselines DATA FOLDER");
    return 1;
}
