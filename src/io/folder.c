#include "io/folder.h"

#include "base/files/names.h"
#include "base/files/paths.h"
#include "io/pictures/list.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct listing {
    lp_texts files; /* That may hold data. */
    bool has_pool_file;
    bool has_table; /* Or array, other than of labels or edges. */
} listing;

static bool may_hold_data(const char *name) {
    return lp_name_fits(name, "*.[ct]sv|*.txt|*.np[yz]|*.idx|*[-._]idx[1-4]*|*ubyte|*.gz") &&
           !lp_name_fits(name, "*.zip|*.md5|*.part|*.bak|*.bz2|*.xz|*.tar.gz");
}

static lp_status take_entry(lp_context *ctx, lp_arena *arena, DIR *folder,
                            const struct dirent *entry, listing *found) {
    const char *name = entry->d_name;
    struct stat about;
    if (lp_is_hidden(name) || !may_hold_data(name))
        return LP_OK;
    if (entry->d_type != DT_REG && fstatat(dirfd(folder), name, &about, 0) == 0 &&
        S_ISDIR(about.st_mode))
        return LP_OK;
    found->has_pool_file |= lp_names_pool(name) && !lp_name_fits(name, "*.txt");
    found->has_table |= !lp_name_fits(name, "*.txt|*label*|*answers*|*edges*|*embed*");
    return lp_texts_add(ctx, arena, &found->files, name);
}

static lp_status list(lp_context *ctx, lp_arena *arena, const char *path, listing *found) {
    LP_AUTO(lp_close_folder) DIR *folder = opendir(path);
    if (!folder)
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot open: %s", path, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(folder));)
        LP_TRY(take_entry(ctx, arena, folder, entry, found));
    lp_sort_texts(&found->files);
    return LP_OK;
}

static lp_status make_path(lp_context *ctx, lp_arena *arena, const char *folder,
                           const char **name) {
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    return *name ? lp_format(ctx, arena, name, "%s%s%s", folder, slash, *name) : LP_OK;
}

lp_status lp_folder_parts(lp_context *ctx, lp_arena *arena, const char *folder, lp_part_names *pool,
                          lp_part_names *test) {
    listing found = {0};
    LP_TRY(list(ctx, arena, folder, &found));
    *pool = *test = (lp_part_names){0};
    /* Data files that are not named as a pool only describe the pictures, if there are any. */
    bool pictures = !found.files.count;
    if (!pictures && !found.has_pool_file)
        LP_TRY(lp_holds_pictures(ctx, folder, &pictures));
    bool texts = false;
    if (!pictures && !found.has_pool_file && !found.has_table)
        LP_TRY(lp_holds_texts(ctx, folder, &texts));
    if (!pictures && !texts)
        LP_TRY(lp_parts_choose(ctx, folder, &found.files, pool, test));
    LP_TRY(make_path(ctx, arena, folder, &pool->values));
    LP_TRY(make_path(ctx, arena, folder, &pool->labels));
    LP_TRY(make_path(ctx, arena, folder, &test->values));
    LP_TRY(make_path(ctx, arena, folder, &test->labels));
    if (!pool->values)
        pool->values = folder;
    return LP_OK;
}
