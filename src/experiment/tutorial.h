/* The half-supervised tutorial of Géron's Hands-On Machine Learning (2nd edition, chapter 9): the
 * main job with the notebook's settings, one step at a time. */
#pragma once

#include "experiment/run.h"

enum { LP_TUTORIAL_SEED = 42, LP_TUTORIAL_STEPS = 6 };

typedef struct lp_tutorial_step {
    const char *key, *title;
    size_t published; /* Test rows right, with the author's typed labels. */
    enum { LP_EVERY_LABEL, LP_FIRST_LABELS, LP_TYPED_LABELS } answers;
    const char *features, *propagate;
    bool trimmed; /* To the percentile. */
} lp_tutorial_step;

extern const lp_tutorial_step lp_tutorial_steps[LP_TUTORIAL_STEPS];

typedef struct lp_ladder {
    lp_tally test[LP_TUTORIAL_STEPS];
    lp_tally propagated; /* Of the step that is trimmed. */
} lp_ladder;

typedef struct lp_tutorial {
    lp_options options;
    lp_data *digits;
    lp_session *session;
    lp_answers *questions; /* The representatives, with the author's typed labels. */
    double inertia;
} lp_tutorial;

/* Declares a tutorial that is cleared at the end of the enclosing scope. */
#define LP_TUTORIAL(name) LP_AUTO(lp_tutorial_clear) lp_tutorial name = {0}

/* Reads the digits and clusters them. Both functions set the context's seed to the notebook's. */
lp_status lp_tutorial_start(lp_context *ctx, double percentile, lp_tutorial *tutorial);
/* `answers` NULL stands for the true labels of the representatives. */
lp_status lp_tutorial_climb(lp_context *ctx, lp_tutorial *tutorial, const lp_answers *answers,
                            lp_ladder *ladder);
void lp_tutorial_clear(lp_tutorial *tutorial);
