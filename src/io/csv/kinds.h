/* Judges what a column holds by all of its cells, and gives each of them a value. */
#pragma once

#include "base/dictionary.h"
#include "dataset/data.h"
#include "io/csv/cells.h"

typedef struct lp_verdict {
    double *values;       /* Of each spelling, if the column is a feature. */
    const char *gap_word; /* NULL, or an unusual word that is taken for a gap. */
    bool guessed_order;   /* No date shows whether its day or its month comes first. */
    size_t spelling;      /* The one that a failure is about. */
} lp_verdict;

/* What an option or a model has settled. */
typedef struct lp_given {
    bool role; /* It is a feature. */
    bool kind; /* And its style. */
} lp_given;

/* Takes a column whose role is LP_FEATURE, and leaves it one, or makes it an id or sets it aside.
 * Its levels go to `arena`, the verdict to `scratch`. A failure's message starts with a verb. */
lp_status lp_kind_judge(lp_context *ctx, lp_arena *arena, lp_arena *scratch, lp_notation *notation,
                        const lp_dictionary *cells, lp_given given, lp_column *column,
                        lp_verdict *verdict);
