/* The tutorial's search for the number of KMeans centres whose distances classify best. */
#pragma once

#include "metrics/tally.h"
#include "model/prepared.h"

enum { LP_GRID_FIRST = 2, LP_GRID_SIZE = 98, LP_GRID_FOLDS = 3 };

typedef struct lp_grid {
    lp_tally validation[LP_GRID_SIZE]; /* Over all folds, for LP_GRID_FIRST centres and up. */
    size_t best;                       /* Centres; the fewest of those that tie. */
    lp_tally test;                     /* Of the best, trained on the whole pool. */
} lp_grid;

/* Cross-validates the `distances` features on a labelled pool, whose other options are given. */
lp_status lp_grid_search(lp_context *ctx, const lp_data *data, const lp_options *options,
                         lp_grid *grid);
