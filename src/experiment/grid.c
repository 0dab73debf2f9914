#include "experiment/grid.h"

#include "experiment/run.h"

typedef struct folds {
    lp_data *at[LP_GRID_FOLDS]; /* Each is a pool, with its held-out rows as its test set. */
} folds;

static void folds_clear(folds *f) {
    for (size_t i = 0; i < LP_GRID_FOLDS; i++)
        lp_data_free(f->at[i]);
}

/* As scikit-learn's unshuffled StratifiedKFold: sorted by class, the rows are dealt to the folds in
 * turn, which gives each fold its share of each class; a class's rows then fill those shares in
 * their order. Classes come in the order in which they first appear. */
static lp_status stratify(lp_context *ctx, lp_arena *arena, const lp_data *data, size_t **fold_of) {
    const size_t rows = data->values.rows;
    bool *seen;
    LP_NEW(ctx, arena, seen, data->classes.names.count);
    LP_NEW(ctx, arena, *fold_of, rows);
    for (size_t first = 0, dealt = 0; first < rows; first++) {
        const int32_t class = data->labels[first];
        if (seen[class])
            continue;
        seen[class] = true;
        size_t shares[LP_GRID_FOLDS] = {0}, fold = 0;
        for (size_t row = first; row < rows; row++)
            if (data->labels[row] == class)
                shares[dealt++ % LP_GRID_FOLDS]++;
        for (size_t row = first; row < rows; row++) {
            if (data->labels[row] != class)
                continue;
            while (fold + 1 < LP_GRID_FOLDS && !shares[fold])
                fold++;
            shares[fold]--;
            (*fold_of)[row] = fold;
        }
    }
    return LP_OK;
}

static lp_status make_folds(lp_context *ctx, const lp_data *data, folds *f) {
    LP_SCRATCH(scratch);
    size_t *fold_of;
    int32_t *kept, *held;
    LP_TRY(stratify(ctx, &scratch, data, &fold_of));
    LP_NEW(ctx, &scratch, kept, data->values.rows);
    LP_NEW(ctx, &scratch, held, data->values.rows);
    for (size_t fold = 0; fold < LP_GRID_FOLDS; fold++) {
        size_t kept_count = 0, held_count = 0;
        for (size_t row = 0; row < data->values.rows; row++)
            *(fold_of[row] == fold ? &held[held_count++] : &kept[kept_count++]) = (int32_t)row;
        LP_TRY(lp_data_subset(ctx, data, kept, kept_count, &f->at[fold]));
        LP_TRY(lp_data_subset(ctx, data, held, held_count, &f->at[fold]->test));
    }
    return LP_OK;
}

/* Adds to the tally what a classifier trained on every label gets right of the test set. */
static lp_status try_centres(lp_context *ctx, const lp_data *data, lp_options options,
                             size_t centres, lp_tally *tally) {
    options.features = "distances";
    options.propagate = "none";
    options.centres = centres;
    LP_AUTO(lp_answers_release) lp_answers *labels = NULL;
    LP_TRY(lp_answers_from_labels(ctx, data, &labels));
    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_TRY(lp_session_open(ctx, data, &options, NULL, &session));
    LP_RUN(run);
    LP_TRY(lp_run_once(ctx, session, &options, labels, &run));
    tally->right += run.test.accuracy.tally.right;
    tally->count += run.test.accuracy.tally.count;
    return LP_OK;
}

static lp_status validate(lp_context *ctx, const folds *f, const lp_options *options,
                          lp_grid *grid) {
    lp_status status = LP_OK;
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic)
    for (size_t i = 0; i < LP_GRID_SIZE; i++) {
        lp_context own = {.seed = ctx->seed, .threads = 1};
        lp_status own_status;
#pragma omp critical(lp_grid)
        {
            if (status == LP_OK)
                status = lp_progress(ctx, "searching", pow((double)i / LP_GRID_SIZE, 2));
            own_status = status;
        }
        for (size_t fold = 0; own_status == LP_OK && fold < LP_GRID_FOLDS; fold++)
            own_status =
                try_centres(&own, f->at[fold], *options, LP_GRID_FIRST + i, &grid->validation[i]);
#pragma omp critical(lp_grid)
        if (status == LP_OK)
            status = lp_context_adopt(ctx, &own, own_status);
    }
    return status;
}

lp_status lp_grid_search(lp_context *ctx, const lp_data *data, const lp_options *options,
                         lp_grid *grid) {
    *grid = (lp_grid){0};
    LP_AUTO(folds_clear) folds f = {0};
    LP_TRY(make_folds(ctx, data, &f));
    LP_TRY(validate(ctx, &f, options, grid));
    size_t best = 0;
    for (size_t i = 1; i < LP_GRID_SIZE; i++)
        best = grid->validation[i].right > grid->validation[best].right ? i : best;
    grid->best = LP_GRID_FIRST + best;
    return try_centres(ctx, data, *options, grid->best, &grid->test);
}
