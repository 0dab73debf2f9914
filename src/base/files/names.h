/* Lists of names: of columns, files or classes. */
#pragma once

#include "base/texts.h"

#define LP_UNMATCHED SIZE_MAX

/* The place in `have` of each name in `want`, or LP_UNMATCHED. A place is given out once, so names
 * that repeat are paired in their order. */
lp_status lp_match_names(lp_context *ctx, lp_arena *arena, const lp_texts *have,
                         const lp_texts *want, bool any_case, size_t **places);

/* Whether the name fits one of the shell patterns, which bars separate, in any letter case. */
bool lp_name_fits(const char *name, const char *patterns);

/* In byte order. */
void lp_sort_texts(lp_texts *texts);

typedef struct lp_name_list {
    char text[512];
} lp_name_list;

/* "a, b, c", or as many as suit a message and "and 12 more". */
lp_name_list lp_list_names(const lp_texts *names);
