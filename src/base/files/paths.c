#include "base/files/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unistr.h>

bool lp_is_folder(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool lp_make_folders(const char *path, mode_t mode) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = strchr(folder + (*folder == '/'), '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(folder, F_OK) != 0 && mkdir(folder, mode) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

bool lp_lies_inside(const char *path, const char *folder) {
    char known[PATH_MAX], inner[PATH_MAX], outer[PATH_MAX];
    snprintf(known, sizeof known, "%s%s", *path == '/' ? "" : "./", path);
    while (!realpath(known, inner)) {
        char *slash = strrchr(known, '/');
        if (!slash)
            return false;
        *slash = '\0';
    }
    if (!realpath(folder, outer))
        return false;
    const size_t length = strlen(outer);
    return strncmp(inner, outer, length) == 0 && (inner[length] == '/' || !inner[length]);
}

bool lp_is_hidden(const char *name) {
    return name[0] == '.' || strcmp(name, "__MACOSX") == 0 || strcmp(name, "@eaDir") == 0;
}

lp_status lp_spell_name(lp_context *ctx, lp_arena *arena, const char *bytes, const char **name) {
    const char *bad = (const char *)u8_check((const uint8_t *)bytes, strlen(bytes));
    *name = bytes;
    if (!bad)
        return LP_OK;
    char *next;
    LP_NEW(ctx, arena, next, 3 * strlen(bytes) + 1);
    for (*name = next; bad; bad = (const char *)u8_check((const uint8_t *)bytes, strlen(bytes))) {
        next += sprintf(next, "%.*s%%%02X", (int)(bad - bytes), bytes, (uint8_t)*bad);
        bytes = bad + 1;
    }
    memcpy(next, bytes, strlen(bytes) + 1);
    return LP_OK;
}

const char *lp_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void lp_close_folder(DIR **folder) {
    if (*folder)
        closedir(*folder);
}
