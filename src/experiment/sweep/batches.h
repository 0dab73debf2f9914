/* The order of a sweep's trials, in which as little as possible is computed twice. */
#pragma once

#include "experiment/sweep/sweep.h"

lp_status lp_batches_make(lp_context *ctx, lp_arena *arena, lp_sweep *sweep);
