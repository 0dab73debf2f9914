#include "select/select.h"

#include "kmeans/centres.h"
#include "select/next.h"
#include "session/options.h"

#include <string.h>

static const lp_selector *const methods[] = {&lp_selector_kmeans, &lp_selector_random,
                                             &lp_selector_farthest, &lp_selector_typical};

const lp_choices lp_selectors = LP_CHOICE_POINTERS("selection", methods);

/* More questions than this and the budget did not come from one selection, or are so many that
 * their own clusters are as good as the selection's. */
enum { MOST_REPLAYED = 500 };

/* Smoothed features cluster as well from a sample of this size as from all rows. */
static const size_t least_sample = 15000;
static const size_t sample_per_cluster = 10;

lp_status lp_request_clusters(lp_context *ctx, lp_arena *arena, const lp_request *request,
                              lp_clusters *clusters) {
    lp_kmeans_options kmeans = lp_kmeans_defaults(request->asked_count + request->wanted);
    /* A few clusters of smoothed features are quick to find, and depend most on their start. */
    const size_t worthwhile =
        request->options->smoothing > 0 ? lp_min(3, 150 / kmeans.clusters) : 1;
    kmeans.restarts = request->wanted ? lp_max(request->options->restarts, worthwhile) : 1;
    kmeans.anchors = request->asked;
    kmeans.anchor_count = request->asked_count;
    const lp_matrix *space;
    LP_TRY(lp_prepared_space(ctx, request->prepared, request->options, kmeans.clusters, &space));
    const size_t enough = lp_max(least_sample, sample_per_cluster * kmeans.clusters);
    if (request->options->smoothing == 0 || space->rows <= enough)
        return lp_kmeans(ctx, arena, space, &kmeans, clusters);
    return lp_kmeans_sampled(ctx, arena, space, enough, &kmeans, clusters);
}

void lp_selection_take_least(lp_selection *selection, const float *costs, size_t rows) {
    const size_t first_free = selection->count;
    for (; selection->count < selection->clusters.centres.rows; selection->count++)
        selection->rows[selection->count] = -1;
    for (size_t row = 0; row < rows; row++) {
        const size_t cluster = (size_t)selection->clusters.of_row[row];
        int32_t *best = &selection->rows[cluster];
        if (cluster >= first_free && (*best < 0 || costs[row] < costs[*best]))
            *best = (int32_t)row;
    }
}

static lp_status choose(lp_context *ctx, lp_arena *arena, const lp_selector *method,
                        const lp_request *request, lp_selection *selection) {
    *selection = (lp_selection){.count = request->asked_count};
    LP_NEW(ctx, arena, selection->rows, request->asked_count + request->wanted);
    if (request->asked_count)
        memcpy(selection->rows, request->asked, request->asked_count * sizeof *request->asked);
    return request->wanted ? method->choose(ctx, arena, request, selection) : LP_OK;
}

static lp_status choose_afresh(lp_context *ctx, lp_prepared *prepared, const lp_selector *method,
                               const lp_options *options, size_t wanted, lp_selection *selection) {
    lp_remembered *last = &prepared->last;
    if (last->method != method || last->seed != ctx->seed || last->options.budget != wanted ||
        last->options.restarts != options->restarts ||
        last->options.smoothing != options->smoothing ||
        last->options.repeat_rows != options->repeat_rows) {
        lp_arena_clear(&last->arena);
        *last = (lp_remembered){.seed = ctx->seed, .options = *options};
        last->options.budget = wanted;
        LP_TRY(choose(ctx, &last->arena, method, &(lp_request){prepared, options, .wanted = wanted},
                      &last->selection));
        last->method = method;
    }
    *selection = last->selection;
    return LP_OK;
}

/* Lists the distinct rows of the questions, or of those that train, and marks them in `listed`. */
static lp_status list_asked(lp_context *ctx, lp_arena *arena, const lp_answers *answers,
                            bool training_only, bool *listed, lp_request *request) {
    int32_t *rows;
    LP_NEW(ctx, arena, rows, answers->count);
    request->asked = rows;
    for (size_t i = 0; i < answers->count; i++) {
        const lp_question *question = &answers->at[i];
        if (listed[question->row] || (training_only && question->purpose != LP_TRAIN))
            continue;
        listed[question->row] = true;
        rows[request->asked_count++] = (int32_t)question->row;
    }
    return LP_OK;
}

lp_status lp_select(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                    lp_answers *answers) {
    const size_t rows = prepared->features.rows;
    const lp_selector *method;
    LP_TRY(lp_settings_check(ctx, lp_option_settings, options));
    LP_TRY(lp_answers_check(ctx, answers, prepared->data));
    LP_CHOOSE(ctx, &lp_selectors, options->select, method);
    LP_SCRATCH(scratch);
    bool *listed;
    LP_NEW(ctx, &scratch, listed, rows);
    lp_request request = {prepared, options};
    LP_TRY(list_asked(ctx, &scratch, answers, false, listed, &request));
    request.wanted = lp_min(options->budget, rows - request.asked_count);

    lp_selection selection;
    LP_TRY(lp_answers_guide(answers, method)
               ? lp_choose_next(ctx, &scratch, &request, answers, &selection)
           : request.asked_count
               ? choose(ctx, &scratch, method, &request, &selection)
               : choose_afresh(ctx, prepared, method, options, request.wanted, &selection));
    const size_t before = answers->count;
    for (size_t i = request.asked_count; i < selection.count; i++)
        if (selection.rows[i] >= 0)
            LP_TRY(lp_answers_add(ctx, answers, (lp_question){.row = (size_t)selection.rows[i]}));
    if (answers->count - before < options->budget)
        lp_note(ctx, "%s: has only %zu distinct rows to ask about, not %zu", prepared->data->source,
                answers->count - before, options->budget);
    return LP_OK;
}

/* Whether the selection asks about just the listed rows. */
static bool asks_the_same(const lp_selection *selection, const bool *listed, size_t count) {
    for (size_t i = 0; i < selection->count; i++)
        if (selection->rows[i] < 0 || !listed[selection->rows[i]])
            return false;
    return selection->count == count;
}

/* Takes the rows in ascending order, so that the order of the answers does not matter. */
static lp_status grow(lp_context *ctx, const lp_selector *method, const bool *listed,
                      lp_request *request, lp_selection *selection) {
    lp_remembered *grown = &request->prepared->grown;
    lp_selection *own = &grown->selection;
    if (!grown->method || grown->options.smoothing != request->options->smoothing ||
        !asks_the_same(own, listed, request->asked_count)) {
        lp_arena_clear(&grown->arena);
        *grown = (lp_remembered){.options = *request->options};
        LP_NEW(ctx, &grown->arena, own->rows, request->asked_count);
        for (int32_t row = 0; own->count < request->asked_count; row++)
            if (listed[row])
                own->rows[own->count++] = row;
        request->asked = own->rows;
        LP_TRY(lp_request_clusters(ctx, &grown->arena, request, &own->clusters));
        grown->method = method;
    }
    *selection = *own;
    return LP_OK;
}

lp_status lp_question_clusters(lp_context *ctx, lp_arena *arena, lp_prepared *prepared,
                               const lp_options *options, const lp_answers *answers,
                               lp_selection *selection) {
    const lp_selector *method;
    LP_CHOOSE(ctx, &lp_selectors, options->select, method);
    bool *listed;
    LP_NEW(ctx, arena, listed, prepared->features.rows);
    lp_request request = {prepared, options};
    LP_TRY(list_asked(ctx, arena, answers, true, listed, &request));

    const size_t count = options->repeat_rows ? options->budget : request.asked_count;
    if (method->has_clusters && count <= lp_max(options->budget, MOST_REPLAYED)) {
        LP_TRY(choose_afresh(ctx, prepared, method, options, count, selection));
        if (asks_the_same(selection, listed, count))
            return LP_OK;
    }
    return grow(ctx, method, listed, &request, selection);
}
