/* More than one person. A file then has a line for each row and annotator, and all that learns from
 * answers sees them settled: a row has the label that was decided for it, or else the one that more
 * than half of its annotators gave. Any other row with answers is disputed, and counts as open. */
#pragma once

#include "answers/answers.h"

#include <string.h>

/* Signs a decision. */
#define LP_DECISION "(decision)"

/* NULL is whoever does not sign. */
static inline bool lp_same_annotator(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static inline bool lp_is_decision(const char *annotator) {
    return lp_same_annotator(annotator, LP_DECISION);
}

/* A copy with one question for each row, in the place of its first line. An answer that several
 * gave, or that was decided, is confirmed. Unsigned answers are copied as they are. */
lp_status lp_answers_settle(lp_context *ctx, const lp_data *data, const lp_answers *lines,
                            lp_answers **settled);

/* A copy of the lines that are this annotator's to change: its own and, for other rows, the
 * unsigned ones. An unsigned open question is only a signing annotator's once it has claimed it. */
lp_status lp_answers_of(lp_context *ctx, const lp_data *data, const lp_answers *lines,
                        const char *annotator, lp_answers **own);
