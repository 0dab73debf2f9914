/* Options as they were typed, where a comma list stands for each of its items in turn. */
#pragma once

#include "base/settings.h"

typedef struct lp_given {
    const lp_setting *setting;
    const char *text;
} lp_given;

typedef struct lp_givens {
    const lp_given *at;
    size_t count;
} lp_givens;

/* The last text that the option was given, or NULL. */
const char *lp_given_text(lp_givens givens, const char *name);
/* Sets the fields of `target` whose settings in `table` were given. It refuses lists. */
lp_status lp_givens_apply(lp_context *ctx, lp_givens givens, const lp_setting *table, void *target);
/* The same with lists: the size of their cross product, and one of it. */
lp_status lp_variants_count(lp_context *ctx, lp_givens givens, const lp_setting *table,
                            size_t *count);
lp_status lp_variant_apply(lp_context *ctx, lp_arena *arena, lp_givens givens,
                           const lp_setting *table, size_t variant, void *target);
