#include "learn/learn.h"

#include "base/random.h"
#include "kernels/kernels.h"

#include <string.h>

static const lp_learner *const methods[] = {&lp_learner_forest, &lp_learner_weighted,
                                            &lp_learner_kernel, &lp_learner_linear};
const lp_choices lp_learners = LP_CHOICE_POINTERS("learner", methods);

lp_status lp_class_scores_new(lp_context *ctx, lp_arena *arena, size_t rows, size_t classes,
                              lp_matrix *scores) {
    return lp_matrix_new(ctx, arena, LP_FLOAT, rows, lp_round_up(classes, LP_PAD), scores);
}

/* The positions of `count` examples: a few of every class, as far as there is room, and then any.
 */
static lp_status draw(lp_context *ctx, lp_arena *arena, const lp_examples *examples, size_t count,
                      int32_t **drawn) {
    const size_t all = examples->rows.count, few = lp_max(count / examples->class_count / 4, 1);
    lp_random random = lp_random_seeded(ctx->seed);
    size_t *taken;
    LP_TRY(lp_random_order(ctx, arena, &random, all, drawn));
    LP_NEW(ctx, arena, taken, examples->class_count);
    for (size_t i = 0, front = 0; i < all && front < count; i++) {
        const int32_t example = (*drawn)[i];
        if (taken[examples->classes[example]]++ >= few)
            continue;
        (*drawn)[i] = (*drawn)[front];
        (*drawn)[front++] = example;
    }
    return LP_OK;
}

static lp_status learn_from_some(lp_context *ctx, lp_arena *arena, const lp_learner *learner,
                                 const lp_examples *examples, lp_learned *learned) {
    const size_t count = learner->most_examples;
    LP_SCRATCH(scratch);
    int32_t *drawn, *rows, *classes;
    LP_TRY(draw(ctx, &scratch, examples, count, &drawn));
    LP_NEW(ctx, arena, rows, count);
    LP_NEW(ctx, arena, classes, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = (int32_t)lp_rows_at(&examples->rows, (size_t)drawn[i]);
        classes[i] = examples->classes[drawn[i]];
    }
    lp_examples some = *examples;
    some.rows = (lp_rows){examples->rows.matrix, rows, count};
    some.classes = classes;
    lp_matrix all = learned->held_out;
    LP_TRY(lp_class_scores_new(ctx, &scratch, count, examples->class_count, &learned->held_out));
    LP_TRY(learner->fit(ctx, arena, &some, learned));
    LP_TRY(learner->score(ctx, learned->state, &examples->rows, &all));
    for (size_t i = 0; i < count; i++)
        memcpy(lp_row(&all, (size_t)drawn[i]), lp_row(&learned->held_out, i), lp_row_size(&all));
    learned->held_out = all;
    return LP_OK;
}

lp_status lp_learn(lp_context *ctx, lp_arena *arena, const lp_learner *learner,
                   const lp_examples *examples, lp_learned *learned) {
    *learned = (lp_learned){0};
    LP_TRY(lp_class_scores_new(ctx, arena, examples->rows.count, examples->class_count,
                               &learned->held_out));
    return examples->rows.count > learner->most_examples
               ? learn_from_some(ctx, arena, learner, examples, learned)
               : learner->fit(ctx, arena, examples, learned);
}
