/* The mean of each group of rows. */
#pragma once

#include "base/groups.h"
#include "base/matrix.h"

/* A row of doubles for each group; zeros for an empty one. */
lp_status lp_group_means(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                         const lp_groups *groups, double **means);
/* A matrix of floats from one of doubles. */
lp_status lp_narrow(lp_context *ctx, lp_arena *arena, const double *values, size_t rows,
                    size_t columns, lp_matrix *floats);
