#include "io/pictures/list.h"

#include "base/files/names.h"
#include "base/files/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { TELLING_BYTES = 1024 };

/* The name starts at `root` in the path. */
static lp_status add(lp_context *ctx, lp_arena *arena, lp_listing *listing, const char *path,
                     size_t root, size_t member) {
    LP_TRY(lp_texts_add(ctx, arena, &listing->paths, path));
    lp_listed listed = {.picture = {.path = listing->paths.at[listing->count], .member = member}};
    LP_TRY(lp_spell_name(ctx, arena, listed.picture.path + root, &listed.name));
    LP_TRY(lp_buffer_append(ctx, arena, &listing->list, &listed, sizeof listed));
    listing->at = listing->list.data;
    listing->count++;
    return LP_OK;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const lp_listed *)a)->name, ((const lp_listed *)b)->name);
}

static void sort(lp_listing *listing) {
    if (listing->count)
        qsort(listing->at, listing->count, sizeof *listing->at, by_name);
}

/* A file with no extension is told by its content; it is no picture if that cannot be had. */
static lp_status is_picture(lp_context *ctx, const char *path, lp_archive *archive, size_t member,
                            bool *picture) {
    const char *name = lp_base_name(path);
    *picture = lp_image_type_of_name(name);
    if (strchr(name, '.'))
        return LP_OK;
    LP_INPUT(input);
    const lp_status status =
        archive ? lp_archive_input(ctx, archive, member, path, TELLING_BYTES, &input)
                : lp_input_open(ctx, path, &input);
    *picture = status == LP_OK && lp_image_type(&input);
    return status == LP_NO_MEMORY ? status : LP_OK;
}

/* ---- A folder ---- */

typedef struct walk {
    lp_arena *arena;
    lp_listing *listing;
    size_t enough; /* Pictures after which it stops. */
    char path[PATH_MAX];
    size_t root; /* Where the part of `path` below the folder starts. */
} walk;

/* The folders that are being walked; a link may lead back to one of them. */
typedef struct ancestor {
    lp_file_identity identity;
    const struct ancestor *above;
} ancestor;

static lp_status cannot_read(lp_context *ctx, const char *path) {
    return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot read: %s", path, strerror(errno));
}

/* A link that leads nowhere has no mode. It is listed, so that reading it says what is wrong. */
static lp_status take_file(lp_context *ctx, const walk *w, const char *name,
                           const struct stat *about) {
    bool wanted = (S_ISREG(about->st_mode) || !about->st_mode) && !lp_is_hidden(name);
    if (w->listing->of_texts)
        wanted &=
            lp_name_fits(name, "*.txt|*.text|*.md") && !lp_name_fits(name, "readme*|licen[cs]e.*");
    else if (wanted)
        LP_TRY(is_picture(ctx, w->path, NULL, 0, &wanted));
    w->listing->strays += !wanted;
    if (!wanted)
        return LP_OK;
    const lp_file_identity identity = {about->st_dev, about->st_ino};
    LP_TRY(lp_buffer_append(ctx, w->arena, &w->listing->files, &identity, sizeof identity));
    return add(ctx, w->arena, w->listing, w->path, w->root, 0);
}

/* `w->path` is `length` long and ends with a slash. */
static lp_status walk_folder(lp_context *ctx, walk *w, size_t length, const ancestor *above) {
    LP_AUTO(lp_close_folder) DIR *folder = opendir(w->path);
    struct stat about;
    if (!folder && errno == EACCES && above) {
        lp_note(ctx, "%s: may not be read, and is left out", w->path);
        return LP_OK;
    }
    if (!folder || fstat(dirfd(folder), &about) != 0)
        return cannot_read(ctx, w->path);
    const ancestor self = {{about.st_dev, about.st_ino}, above};
    for (; above; above = above->above)
        if (above->identity.device == about.st_dev && above->identity.inode == about.st_ino)
            return LP_OK;
    for (const struct dirent *entry;
         errno = 0, w->listing->count < w->enough && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (length + strlen(name) + 2 > sizeof w->path)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%.*s: its paths are too long", (int)w->root,
                           w->path);
        char *end = stpcpy(w->path + length, name);
        if (fstatat(dirfd(folder), name, &about, 0) != 0)
            about = (struct stat){0};
        if (!S_ISDIR(about.st_mode))
            LP_TRY(take_file(ctx, w, name, &about));
        else if (!lp_is_hidden(name))
            LP_TRY(walk_folder(ctx, w, (size_t)(stpcpy(end, "/") - w->path), &self));
    }
    w->path[length] = '\0';
    return errno ? cannot_read(ctx, w->path) : LP_OK;
}

static lp_status walk_from(lp_context *ctx, const char *folder, walk *w) {
    snprintf(w->path, sizeof w->path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    w->root = strlen(w->path);
    return walk_folder(ctx, w, w->root, NULL);
}

lp_status lp_list_folder(lp_context *ctx, lp_arena *arena, const char *folder,
                         lp_listing *listing) {
    LP_TRY(walk_from(ctx, folder, &(walk){.arena = arena, .listing = listing, .enough = SIZE_MAX}));
    sort(listing);
    return LP_OK;
}

static lp_status holds_enough(lp_context *ctx, const char *folder, bool of_texts, size_t enough,
                              bool *holds) {
    LP_SCRATCH(scratch);
    lp_listing listing = {.of_texts = of_texts};
    lp_context quiet = lp_context_inner(ctx, ctx->seed);
    const lp_status status = walk_from(
        &quiet, folder, &(walk){.arena = &scratch, .listing = &listing, .enough = enough});
    *holds = listing.count == enough;
    return lp_context_adopt(ctx, &quiet, status);
}

lp_status lp_holds_pictures(lp_context *ctx, const char *folder, bool *holds) {
    return holds_enough(ctx, folder, false, 1, holds);
}

lp_status lp_holds_texts(lp_context *ctx, const char *folder, bool *holds) {
    enum { FEWEST_TEXTS = 7 };
    return holds_enough(ctx, folder, true, FEWEST_TEXTS, holds);
}

/* ---- An archive ---- */

static bool lies_in_hidden_folder(const char *path) {
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        char name[16];
        snprintf(name, sizeof name, "%.*s", (int)(slash - path), path);
        if (lp_is_hidden(name))
            return true;
    }
    return false;
}

static lp_status take_member(lp_context *ctx, lp_arena *arena, lp_archive *archive, size_t member,
                             lp_listing *listing) {
    LP_SCRATCH(scratch);
    const char *inner, *path;
    LP_TRY(lp_archive_path(ctx, &scratch, archive, member, &inner));
    while (*inner == '/' || strncmp(inner, "./", 2) == 0)
        inner++;
    const char *name = lp_base_name(inner);
    if (!*name || lies_in_hidden_folder(inner))
        return LP_OK;
    LP_TRY(lp_format(ctx, &scratch, &path, "%s/%s", archive->name, inner));
    bool picture = false;
    if (!lp_is_hidden(name))
        LP_TRY(is_picture(ctx, path, archive, member, &picture));
    listing->strays += !picture;
    return picture ? add(ctx, arena, listing, path, strlen(archive->name) + 1, member) : LP_OK;
}

lp_status lp_list_archive(lp_context *ctx, lp_arena *arena, lp_archive *archive,
                          lp_listing *listing) {
    for (size_t member = 0; member < archive->count; member++)
        LP_TRY(take_member(ctx, arena, archive, member, listing));
    if (!listing->count)
        return LP_OK;
    sort(listing);
    const char *first = listing->at[0].name, *last = listing->at[listing->count - 1].name;
    const size_t top = strcspn(first, "/") + 1;
    if (first[top - 1] && strncmp(first, last, top) == 0)
        for (size_t i = 0; i < listing->count; i++)
            listing->at[i].name += top;
    return LP_OK;
}
