/* Where in a folder the pool, the test set and their labels are. */
#pragma once

#include "io/parts.h"

/* Gives paths of files. For pictures, the pool's is the folder itself. */
lp_status lp_folder_parts(lp_context *ctx, lp_arena *arena, const char *folder, lp_part_names *pool,
                          lp_part_names *test);
