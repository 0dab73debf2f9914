#include "report/tutorial_page.h"

#include "report/run_page.h"

static const char *const columns[] = {"Typed labels", "Published", "True labels", NULL};

static size_t rows_right(const lp_lesson *lesson, size_t step, size_t column) {
    const size_t figures[] = {lesson->typed.test[step].right, lp_tutorial_steps[step].published,
                              lesson->truth.test[step].right};
    return figures[column];
}

lp_status lp_lesson_tabulate(lp_context *ctx, lp_arena *arena, const lp_lesson *lesson,
                             lp_table *table) {
    *table = (lp_table){.arena = arena, .columns = LP_COUNT(columns), .text_columns = 1};
    LP_TRY(lp_table_add(ctx, table, "Test rows right, of %zu", lesson->typed.test[0].count));
    LP_TRY(lp_table_add_all(ctx, table, columns));
    for (size_t step = 0; step < LP_TUTORIAL_STEPS; step++) {
        LP_TRY(lp_table_add(ctx, table, "%s", lp_tutorial_steps[step].title));
        for (size_t column = 0; columns[column]; column++)
            LP_TRY(lp_table_add(ctx, table, "%zu", rows_right(lesson, step, column)));
    }
    LP_TRY(lp_table_add(ctx, table, "Propagated labels right, of %zu",
                        lesson->typed.propagated.count));
    LP_TRY(lp_table_add(ctx, table, "%zu", lesson->typed.propagated.right));
    LP_TRY(lp_table_add(ctx, table, "-"));
    return lp_table_add(ctx, table, "%zu", lesson->truth.propagated.right);
}

static lp_status write_ladder(lp_context *ctx, FILE *stream, const lp_lesson *lesson) {
    enum { SETS = LP_COUNT(columns) - 1 };
    const char *titles[LP_TUTORIAL_STEPS];
    double accuracies[SETS][LP_TUTORIAL_STEPS];
    lp_series bars[SETS];
    for (size_t set = 0; set < SETS; set++) {
        bars[set] = (lp_series){.mark = LP_MARK_BARS,
                                .name = columns[set],
                                .count = LP_TUTORIAL_STEPS,
                                .x = accuracies[set],
                                .colour = set};
        for (size_t step = 0; step < LP_TUTORIAL_STEPS; step++) {
            titles[step] = lp_tutorial_steps[step].title;
            accuracies[set][step] =
                (double)rows_right(lesson, step, set) / (double)lesson->typed.test[step].count;
        }
    }
    return lp_page_plot(ctx, stream,
                        &(lp_plot){.x = {.title = "Test accuracy", .percent = true, .high = 1},
                                   .y = {.names = titles, .name_count = LP_TUTORIAL_STEPS},
                                   .series = bars,
                                   .series_count = SETS,
                                   .width = LP_FULL_WIDTH});
}

static lp_status write_grid(lp_context *ctx, FILE *stream, const lp_grid *grid) {
    const size_t best = grid->best - LP_GRID_FIRST;
    double centres[LP_GRID_SIZE], errors[LP_GRID_SIZE];
    for (size_t i = 0; i < LP_GRID_SIZE; i++) {
        centres[i] = (double)(LP_GRID_FIRST + i);
        errors[i] = 1 - lp_tally_accuracy(grid->validation[i]);
    }
    lp_page_heading(stream, "The search for the number of centres");
    lp_page_text(stream,
                 "Over %d folds of the pool, distances to %zu centres classify best: %zu of %zu "
                 "rows. Trained on the whole pool, they get %zu of the %zu test rows right.",
                 LP_GRID_FOLDS, grid->best, grid->validation[best].right,
                 grid->validation[best].count, grid->test.right, grid->test.count);
    const lp_series series[] = {
        {.mark = LP_MARK_LINE, .count = LP_GRID_SIZE, .x = centres, .y = errors},
        {.mark = LP_MARK_CENTRES,
         .name = "best",
         .count = 1,
         .x = &centres[best],
         .y = &errors[best]}};
    return lp_page_plot(
        ctx, stream,
        &(lp_plot){
            .x = {.title = "Centres"},
            .y = {.title = "Cross-validated error (log scale)", .log = true, .percent = true},
            .series = series,
            .series_count = LP_COUNT(series),
            .width = LP_FULL_WIDTH,
            .height = 320});
}

lp_status lp_lesson_page(lp_context *ctx, FILE *stream, const lp_lesson *lesson,
                         char *const *argv) {
    const lp_tutorial *tutorial = lesson->tutorial;
    LP_SCRATCH(scratch);
    lp_table table;
    LP_TRY(lp_lesson_tabulate(ctx, &scratch, lesson, &table));
    lp_page_begin(stream, "The half-supervised tutorial",
                  "After chapter 9 of Aurélien Géron's Hands-On Machine Learning, 2nd edition");
    lp_page_heading(stream, "The ladder");
    lp_page_text(stream,
                 "The typed labels are %s. The true labels answer the same questions without a "
                 "slip. The percentile is %g here, and 75 in the published figures.",
                 lesson->answers == tutorial->questions ? "the author's" : "the answers file's",
                 tutorial->options.percentile);
    LP_TRY(write_ladder(ctx, stream, lesson));
    lp_table_write(stream, &table, LP_TABLE_HTML);
    LP_TRY(lp_page_answers(ctx, stream, tutorial->digits, lesson->answers));
    if (lesson->grid)
        LP_TRY(write_grid(ctx, stream, lesson->grid));
    lp_page_end(ctx, stream, &(lp_origin){argv, LP_TUTORIAL_SEED, tutorial->digits});
    return LP_OK;
}
