/* Questions about paths and folders. */
#pragma once

#include "base/memory.h"

#include <dirent.h>
#include <sys/types.h>

bool lp_is_folder(const char *path);
/* Makes those that are missing on the way to a file. Leaves the cause of a failure in errno. */
bool lp_make_folders(const char *path, mode_t mode);
/* Whether `path`, which need not exist yet, is the folder or lies below it. */
bool lp_lies_inside(const char *path, const char *folder);
/* Whether a file or folder is one of those that systems leave about. */
bool lp_is_hidden(const char *name);
/* A file's name as UTF-8 text: each byte that is no part of a character becomes %XX. Gives `bytes`
 * itself if there is none. */
lp_status lp_spell_name(lp_context *ctx, lp_arena *arena, const char *bytes, const char **name);
/* What follows the last slash. */
const char *lp_base_name(const char *path);
/* For LP_AUTO. */
void lp_close_folder(DIR **folder);
