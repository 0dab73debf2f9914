/* Where in a folder the pool, the test set and their labels are. */
#pragma once

#include "data/parts.h"

#include <dirent.h>

/* Gives paths. The values of a part are a file, or a folder of pictures. */
lp_status lp_folder_parts(lp_context *ctx, lp_arena *arena, const char *folder, lp_part_names *pool,
                          lp_part_names *test);

bool lp_is_folder(const char *path);
/* Whether `path`, which need not exist yet, is the folder or lies below it. */
bool lp_lies_inside(const char *path, const char *folder);
/* Whether a file or folder is one of those that systems leave about. */
bool lp_is_hidden(const char *name);
/* For LP_AUTO. */
void lp_close_folder(DIR **folder);
