/* Where in a folder the pool, the test set and their labels are. */
#pragma once

#include "io/parts.h"

/* Gives paths. The values of a part are a file, or a folder of pictures. */
lp_status lp_folder_parts(lp_context *ctx, lp_arena *arena, const char *folder, lp_part_names *pool,
                          lp_part_names *test);
