/* Questions about paths and folders. */
#pragma once

#include <dirent.h>
#include <stdbool.h>

bool lp_is_folder(const char *path);
/* Whether `path`, which need not exist yet, is the folder or lies below it. */
bool lp_lies_inside(const char *path, const char *folder);
/* Whether a file or folder is one of those that systems leave about. */
bool lp_is_hidden(const char *name);
/* For LP_AUTO. */
void lp_close_folder(DIR **folder);
