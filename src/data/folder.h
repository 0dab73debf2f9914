/* Which files of a folder are the pool, the test set and their labels. */
#pragma once

#include "base/memory.h"

/* Either may be NULL. */
typedef struct lp_part_files {
    const char *values, *labels;
} lp_part_files;

/* Fails if the folder has no pool. */
lp_status lp_folder_parts(lp_context *ctx, lp_arena *arena, const char *folder, lp_part_files *pool,
                          lp_part_files *test);
