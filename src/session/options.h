/* The options of the main job by name, and the recipes. */
#pragma once

#include "base/variants.h"

enum { LP_MOST_QUESTIONS = 1000000 };

extern const lp_setting lp_option_settings[]; /* Describes lp_options. */
extern const lp_choices lp_recipes;

/* One of the cross product of the givens' lists: a recipe's options, overridden by the others. */
lp_status lp_options_variant(lp_context *ctx, lp_arena *arena, lp_givens givens, size_t variant,
                             lp_options *options);
/* Fails for an option out of range and, unless `prepared` is NULL, for features that are not its
 * own. */
lp_status lp_options_check(lp_context *ctx, const lp_options *options, const lp_prepared *prepared);
/* Whether a stage of these options, which are sound, works on the neighbour graph. */
bool lp_options_need_graph(const lp_options *options);
