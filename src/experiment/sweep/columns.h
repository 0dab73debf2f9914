/* The columns of trials.csv. A line names all that its result depends on: the options, the
 * protocol, the seed, the version and the data. */
#pragma once

#include "base/files/input.h"
#include "base/texts.h"
#include "experiment/sweep/design.h"

/* The options of lp_option_settings follow these in memory, and come before them in the file. The
 * data's fingerprint is the last of a line, so that one that was cut short never matches. */
typedef enum lp_trial_column {
    LP_COLUMN_PER_CLASS,
    LP_COLUMN_FRACTION,
    LP_COLUMN_AFTER, /* The budgets that a curve has passed through. */
    LP_COLUMN_SEED,
    LP_COLUMN_ANSWERS,
    LP_COLUMN_SCORES,
    LP_COLUMN_SECONDS = LP_COLUMN_SCORES + LP_SCORES,
    LP_COLUMN_DATASET,
    LP_COLUMN_VERSION,
    LP_COLUMN_DATA,
    LP_COLUMN_OPTIONS
} lp_trial_column;

size_t lp_column_count(void);
const char *lp_column_name(size_t column);
/* lp_column_count() if there is none of that name. */
size_t lp_column_find(const char *name);

/* Whether the column is part of a setting: an option, or the protocol. */
static inline bool lp_column_is_setting(size_t column) {
    return column < LP_COLUMN_SEED || column >= LP_COLUMN_OPTIONS;
}

/* Cells for every column, of which those of the setting are filled. */
lp_status lp_cells_new(lp_context *ctx, lp_arena *arena, const lp_options *options,
                       lp_protocol protocol, const char ***cells);
/* As texts, or as numbers. */
bool lp_cells_agree(const char *a, const char *b);
/* Names the method of each row of cells: its recipe, and the options that vary within some recipe.
 */
lp_status lp_name_methods(lp_context *ctx, lp_arena *arena, const char **const *rows, size_t count,
                          const char ***names);

typedef struct lp_trial_file {
    const char ***rows; /* NULL stands for a cell that the file lacks. */
    size_t *lines;
    size_t count;
    bool has_other_columns;
} lp_trial_file;

/* Columns go by their names, since other releases and programs have other ones. A column `method`
 * takes the place of `recipe`. */
lp_status lp_trial_file_read(lp_context *ctx, lp_arena *arena, lp_input *input,
                             lp_trial_file *file);
