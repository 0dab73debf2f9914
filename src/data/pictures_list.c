#include "data/pictures.h"

#include "data/image.h"
#include "data/names.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_walk(FTS **walk) {
    if (*walk)
        fts_close(*walk);
}

static bool is_hidden(const char *name) {
    return name[0] == '.' || strcmp(name, "__MACOSX") == 0 || strcmp(name, "@eaDir") == 0;
}

/* `select` draws its questions beside the answers file, which may lie among the pictures. */
static lp_status is_contact_sheet(lp_context *ctx, const FTSENT *entry, bool *sheet) {
    char answers[PATH_MAX];
    *sheet = false;
    if (entry->fts_level > 1 || fnmatch("*.png", entry->fts_name, 0) != 0)
        return LP_OK;
    snprintf(answers, sizeof answers, "%.*s.csv", (int)(strlen(entry->fts_path) - strlen(".png")),
             entry->fts_path);
    if (access(answers, R_OK) != 0)
        return LP_OK;
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, answers, &input));
    *sheet = memmem(input.head, input.head_size, "fingerprint", strlen("fingerprint"));
    return LP_OK;
}

static lp_status is_picture(lp_context *ctx, const FTSENT *entry, bool *picture) {
    *picture = lp_image_type_of_name(entry->fts_name);
    if (*picture) {
        bool sheet;
        LP_TRY(is_contact_sheet(ctx, entry, &sheet));
        *picture = !sheet;
    } else if (entry->fts_info == FTS_F && !strchr(entry->fts_name, '.')) {
        LP_INPUT(input);
        LP_TRY(lp_input_open(ctx, entry->fts_path, &input));
        *picture = lp_image_type(&input);
    }
    return LP_OK;
}

static lp_status take_entry(lp_context *ctx, const FTSENT *entry, size_t root, lp_data *data) {
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot read: %s", entry->fts_path,
                       strerror(entry->fts_errno));
    if (entry->fts_info != FTS_F && entry->fts_info != FTS_SLNONE)
        return LP_OK;
    bool picture = false;
    if (!is_hidden(entry->fts_name))
        LP_TRY(is_picture(ctx, entry, &picture));
    data->strays += !picture;
    if (!picture)
        return LP_OK;
    const char *name = entry->fts_path + root + (entry->fts_path[root] == '/');
    if (!lp_is_utf8(name))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: its name is not UTF-8 text; rename it",
                       entry->fts_path);
    const lp_file_identity identity = {entry->fts_statp->st_dev, entry->fts_statp->st_ino};
    LP_TRY(lp_buffer_append(ctx, &data->arena, &data->files, &identity, sizeof identity));
    return lp_texts_add(ctx, &data->arena, &data->row_names, name);
}

lp_status lp_pictures_list(lp_context *ctx, const char *folder, lp_data *data) {
    LP_TRY(lp_copy_text(ctx, &data->arena, folder, &data->folder));
    LP_AUTO(close_walk) FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, NULL);
    size_t root = 0;
    for (FTSENT *entry; walk && (errno = 0, entry = fts_read(walk));) {
        if (entry->fts_level == 0)
            root = entry->fts_pathlen;
        if (entry->fts_level > 0 && entry->fts_info == FTS_D && is_hidden(entry->fts_name))
            fts_set(walk, entry, FTS_SKIP);
        else
            LP_TRY(take_entry(ctx, entry, root, data));
    }
    if (!walk || errno)
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot read: %s", folder, strerror(errno));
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
