#include "io/pictures/pictures.h"

#include "base/names.h"
#include "base/paths.h"
#include "image/image.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

typedef struct walk {
    lp_data *data;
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

static lp_status is_picture(lp_context *ctx, const walk *w, const char *name, bool *picture) {
    *picture = lp_image_type_of_name(name);
    if (!strchr(name, '.')) {
        LP_INPUT(input);
        LP_TRY(lp_input_open(ctx, w->path, &input));
        *picture = lp_image_type(&input);
    }
    return LP_OK;
}

static lp_status take_file(lp_context *ctx, const walk *w, const char *name,
                           const struct stat *about) {
    lp_data *data = w->data;
    bool picture = false;
    if (S_ISREG(about->st_mode) && !lp_is_hidden(name))
        LP_TRY(is_picture(ctx, w, name, &picture));
    data->strays += !picture;
    if (!picture)
        return LP_OK;
    if (!lp_is_utf8(w->path + w->root))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: its name is not UTF-8 text; rename it", w->path);
    const lp_file_identity identity = {about->st_dev, about->st_ino};
    LP_TRY(lp_buffer_append(ctx, &data->arena, &data->files, &identity, sizeof identity));
    return lp_texts_add(ctx, &data->arena, &data->row_names, w->path + w->root);
}

/* `w->path` is `length` long and ends with a slash. */
static lp_status walk_folder(lp_context *ctx, walk *w, size_t length, const ancestor *above) {
    LP_AUTO(lp_close_folder) DIR *folder = opendir(w->path);
    struct stat about;
    if (!folder || fstat(dirfd(folder), &about) != 0)
        return cannot_read(ctx, w->path);
    const ancestor self = {{about.st_dev, about.st_ino}, above};
    for (; above; above = above->above)
        if (above->identity.device == about.st_dev && above->identity.inode == about.st_ino)
            return LP_OK;
    for (const struct dirent *entry; errno = 0, entry = readdir(folder);) {
        const char *name = entry->d_name;
        if (length + strlen(name) + 2 > sizeof w->path)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: its paths are too long", w->data->folder);
        char *end = stpcpy(w->path + length, name);
        /* A link that leads nowhere is an error only if it was to a picture. */
        if (fstatat(dirfd(folder), name, &about, 0) != 0) {
            if (errno != ENOENT || (lp_image_type_of_name(name) && !lp_is_hidden(name)))
                return cannot_read(ctx, w->path);
            about.st_mode = 0;
        }
        if (!S_ISDIR(about.st_mode))
            LP_TRY(take_file(ctx, w, name, &about));
        else if (!lp_is_hidden(name))
            LP_TRY(walk_folder(ctx, w, (size_t)(stpcpy(end, "/") - w->path), &self));
    }
    return errno ? cannot_read(ctx, w->data->folder) : LP_OK;
}

lp_status lp_pictures_list(lp_context *ctx, const char *folder, lp_data *data) {
    LP_TRY(lp_copy_text(ctx, &data->arena, folder, &data->folder));
    walk w = {data};
    snprintf(w.path, sizeof w.path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    w.root = strlen(w.path);
    LP_TRY(walk_folder(ctx, &w, w.root, NULL));
    data->values.rows = data->row_names.count;
    data->format = "pictures";
    lp_sort_texts(&data->row_names);
    return LP_OK;
}

lp_status lp_pictures_label(lp_context *ctx, lp_data *data) {
    LP_NEW(ctx, &data->arena, data->labels, data->values.rows);
    for (size_t row = 0; row < data->values.rows; row++) {
        const char *path = data->row_names.at[row], *slash = strchr(path, '/');
        char label[NAME_MAX + 1];
        snprintf(label, sizeof label, "%.*s", slash ? (int)(slash - path) : 0, path);
        if (lp_labels_agree(label, "unlabelled") || lp_labels_agree(label, "unlabeled"))
            *label = '\0';
        LP_TRY(lp_classes_add(ctx, &data->arena, &data->classes, label, &data->labels[row]));
    }
    if (!data->classes.names.count)
        data->labels = NULL;
    return LP_OK;
}
