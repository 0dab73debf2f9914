/* Which files of a folder, or arrays of an archive, are the pool, the test set and their labels. */
#pragma once

#include "base/texts.h"

typedef enum lp_part { LP_NO_PART, LP_POOL, LP_TEST, LP_VALIDATION, LP_PARTS } lp_part;

/* Either may be NULL. */
typedef struct lp_part_names {
    const char *values, *labels;
} lp_part_names;

/* The part that is called just `name`, such as "train" or "t10k". */
lp_part lp_part_called(const char *name);

/* Goes by the words in the names, and points into them. `place` is for messages. Finds no pool
 * rather than guess; fails if two names are equally likely. */
lp_status lp_parts_choose(lp_context *ctx, const char *place, const lp_texts *names,
                          lp_part_names *pool, lp_part_names *test);
/* Whether a name has a word for the pool, such as "train". */
bool lp_names_pool(const char *name);
