#include "experiment/run.h"

#include "select/doubt.h"

enum { MOST_DOUBTS_NAMED = 3 };

lp_status lp_run_check_labels(lp_context *ctx, const lp_data *data) {
    if (!lp_data_labelled_rows(data))
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: has no labels; answer the questions of `labelprop label` or `labelprop "
                       "select`, and pass the file with `answers`",
                       data->source);
    return LP_OK;
}

/* A slip names another class of the answers; the rest of the labels stay unread. */
static lp_status add_slips(lp_context *ctx, const int32_t *fresh, size_t count, double noise,
                           lp_answers *answers) {
    LP_SCRATCH(scratch);
    lp_classes classes = {0};
    for (size_t i = 0; i < answers->count; i++)
        LP_TRY(lp_classes_add(ctx, &scratch, &classes, answers->at[i].label, &(int32_t){0}));
    /* Counted from the first answer, so that short rounds add up to the share too. */
    const size_t kinds = classes.names.count;
    const size_t slips = lp_min(count, (size_t)(lround(noise * (double)answers->count) -
                                                lround(noise * (double)(answers->count - count))));
    lp_random random = lp_random_seeded(ctx->seed ^ 0x5bd1e995 ^ (uint32_t)answers->count);
    int32_t *order;
    LP_TRY(lp_random_order(ctx, &scratch, &random, count, &order));
    for (size_t i = 0; kinds > 1 && i < slips; i++) {
        const size_t at = (size_t)fresh[order[i]];
        const size_t right = (size_t)lp_classes_find(&classes, answers->at[at].label);
        const size_t wrong = (right + 1 + lp_random_below(&random, kinds - 1)) % kinds;
        LP_TRY(lp_answers_fill(ctx, answers, at, classes.names.at[wrong]));
    }
    return LP_OK;
}

lp_status lp_simulate_answers(lp_context *ctx, const lp_data *data, double noise,
                              lp_answers *answers) {
    LP_SCRATCH(scratch);
    int32_t *fresh;
    size_t count = 0;
    LP_NEW(ctx, &scratch, fresh, answers->count);
    for (size_t i = 0; i < answers->count; i++) {
        const char *label = lp_data_label(data, answers->at[i].row);
        if (!lp_question_is_open(&answers->at[i]) || !label)
            continue;
        LP_TRY(lp_answers_fill(ctx, answers, i, label));
        fresh[count++] = (int32_t)i;
    }
    return noise > 0 ? add_slips(ctx, fresh, count, noise, answers) : LP_OK;
}

static lp_status find_answers(lp_context *ctx, lp_prepared *prepared, lp_run *run) {
    const lp_data *data = run->data;
    LP_TRY(lp_run_check_labels(ctx, data));
    if (lp_data_labelled_rows(data) < data->values.rows) {
        run->answerer = LP_FROM_SOME_LABELS;
        LP_TRY(lp_answers_from_labels(ctx, data, &run->own_answers));
        run->answers = run->own_answers;
        return LP_OK;
    }
    run->answerer = LP_SIMULATED;
    LP_TRY(lp_answers_new(ctx, &run->own_answers));
    run->answers = run->own_answers;
    const size_t budget = run->options.budget, rounds = lp_min(run->options.rounds, budget);
    lp_options options = run->options;
    for (size_t round = 0; round < rounds; round++) {
        options.budget = budget * (round + 1) / rounds - budget * round / rounds;
        const size_t before = run->own_answers->count;
        LP_TRY(lp_select(ctx, prepared, &options, run->own_answers));
        LP_TRY(lp_simulate_answers(ctx, data, options.noise, run->own_answers));
        if (run->own_answers->count - before < options.budget)
            break;
    }
    return LP_OK;
}

/* Over the labelled rows; with `sources`, only over those that trained. */
static lp_tally tally_rows(const lp_data *data, const lp_classes *classes, const int32_t *predicted,
                           const lp_source *sources) {
    int32_t class_of[LP_MOST_CLASSES] = {0};
    for (size_t c = 0; c < data->classes.names.count; c++)
        class_of[c] = lp_classes_find(classes, data->classes.names.at[c]);
    lp_tally tally = {0};
    for (size_t row = 0; data->labels && row < data->values.rows; row++)
        if (data->labels[row] != LP_NO_CLASS && (!sources || sources[row] <= LP_PROPAGATED)) {
            tally.count++;
            tally.right += class_of[data->labels[row]] == predicted[row];
        }
    return tally;
}

lp_tally lp_tally_labels(const lp_data *data, const lp_classes *classes, const int32_t *predicted) {
    return tally_rows(data, classes, predicted, NULL);
}

static void score_pool(lp_run *run) {
    const lp_fit *fit = run->fit;
    const size_t rows = run->data->values.rows;
    for (size_t row = 0; row < rows; row++)
        run->sources[fit->sources[row]]++;
    if (lp_data_labelled_rows(run->data) == rows) {
        run->trained = tally_rows(run->data, &fit->classes, fit->result.classes, fit->sources);
        run->pool = lp_tally_labels(run->data, &fit->classes, fit->result.classes);
    }
    for (size_t i = 0; i < run->answers->count; i++) {
        const lp_question *question = &run->answers->at[i];
        if (question->purpose == LP_AUDIT && question->label) {
            run->audit.count++;
            run->audit.right += lp_classes_find(&fit->classes, question->label) ==
                                fit->result.classes[question->row];
        }
    }
}

static lp_status score_test(lp_context *ctx, lp_prepared *prepared, lp_run *run) {
    const lp_fit *fit = run->fit;
    const lp_matrix *features;
    LP_TRY(lp_prepared_test(ctx, prepared, &features));
    LP_TRY(lp_prediction_new(ctx, &run->arena, features->rows, &run->test_prediction));
    LP_TRY(lp_classifier_predict(ctx, &fit->model->store, features, fit->classes.names.count,
                                 run->test_prediction));
    run->test = lp_tally_labels(run->data->test, &fit->classes, run->test_prediction.classes);
    return LP_OK;
}

/* Only where somebody listens, answers may be wrong, and the graph is there already. */
static lp_status note_doubts(lp_context *ctx, lp_prepared *prepared, const lp_run *run) {
    if (!ctx->note || run->answerer == LP_SIMULATED || !prepared->graph.nodes)
        return LP_OK;
    LP_SCRATCH(scratch);
    lp_doubts doubts;
    LP_TRY(lp_doubts_find(ctx, &scratch, prepared, &run->options, run->answers, &doubts));
    for (size_t i = 0; i < lp_min(doubts.strong, MOST_DOUBTS_NAMED); i++)
        lp_note(ctx, "the answer '%s' for row %zu is doubtful: the answers around it say '%s'",
                doubts.at[i].label, doubts.at[i].row, doubts.at[i].suggested);
    if (doubts.strong)
        lp_note(ctx, "%zu doubtful %s used as given; `labelprop review` ranks them all",
                doubts.strong, doubts.strong == 1 ? "answer is" : "answers are");
    return LP_OK;
}

lp_status lp_run_once(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                      const lp_answers *answers, lp_run *run) {
    *run = (lp_run){.data = prepared->data, .options = *options, .answers = answers};
    double mark = lp_clock();
    if (!answers)
        LP_TRY(find_answers(ctx, prepared, run));
    run->select_seconds = lp_lap(&mark);
    LP_TRY(lp_fit_answers(ctx, prepared, options, run->answers, &run->fit));
    mark = lp_clock();
    score_pool(run);
    if (run->data->test)
        LP_TRY(score_test(ctx, prepared, run));
    LP_TRY(note_doubts(ctx, prepared, run));
    run->score_seconds = lp_lap(&mark);
    return LP_OK;
}

void lp_run_clear(lp_run *run) {
    lp_fit_free(run->fit);
    lp_answers_free(run->own_answers);
    lp_arena_clear(&run->arena);
    *run = (lp_run){0};
}
