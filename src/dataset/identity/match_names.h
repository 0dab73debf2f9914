/* Which of the rows' names a name from another file stands for. */
#pragma once

#include "base/texts.h"

/* The last part of a path with slashes of either kind. */
const char *lp_last_part(const char *path);

/* For each of `given`, the place of the first of `own` that it stands for, or LP_NO_ITEM. A given
 * name may be NULL. Names may differ in slashes, Unicode form, %XX escapes and letter case, and as
 * a spreadsheet writes numbers. Paths may also differ in their folders, an extension or a prefix,
 * but only where that cannot be another file of the same name. A name that fits several, or that
 * fits one worse than another name does, stands for none. */
lp_status lp_match_row_names(lp_context *ctx, lp_arena *arena, const lp_texts *own,
                             const lp_texts *given, int32_t **places);
