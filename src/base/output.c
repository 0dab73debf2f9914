#include "base/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct output {
    const char *path, *temporary;
    bool is_folder, named; /* `named`: something exists at `temporary`. */
    FILE *stream;
} output;

static size_t count_files(const lp_outputs *outputs) {
    return outputs->files.size / sizeof(output);
}

static lp_status cannot_write(lp_context *ctx, const char *path) {
    return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: %s", path, strerror(errno));
}

/* Leaves the cause in errno. */
static bool make_folders(const char *path) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = strchr(folder + (*folder == '/'), '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(folder, F_OK) != 0 && mkdir(folder, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

static int open_parent(const char *path, int flags) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return open(dirname(copy), flags | O_CLOEXEC, 0666);
}

/* A rename survives a power cut only once its folder is flushed. Not all file systems can. */
static void flush_parent(const char *path) {
    const int folder = open_parent(path, O_RDONLY | O_DIRECTORY);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static lp_status add_output(lp_context *ctx, lp_outputs *outputs, const char *path,
                            output **added) {
    /* Write through a symbolic link instead of replacing it. */
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    size_t length = strlen(target);
    while (length > 1 && target[length - 1] == '/')
        length--;
    output file = {0};
    LP_TRY(lp_format(ctx, &outputs->arena, &file.path, "%.*s", (int)length, target));
    LP_TRY(lp_format(ctx, &outputs->arena, &file.temporary, "%s.%d-%.0f.part", file.path, getpid(),
                     lp_clock() * 1e6));
    LP_TRY(lp_buffer_append(ctx, &outputs->arena, &outputs->files, &file, sizeof file));
    *added = (output *)outputs->files.data + count_files(outputs) - 1;
    return make_folders(file.path) ? LP_OK : cannot_write(ctx, path);
}

/* A file without a name leaves nothing behind, however the process ends. Not all file systems
 * have them, and naming one takes /proc. */
static int create(output *file) {
    int descriptor =
        access("/proc/self/fd", F_OK) == 0 ? open_parent(file->path, O_WRONLY | O_TMPFILE) : -1;
    if (descriptor < 0) {
        descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        file->named = descriptor >= 0;
    }
    return descriptor;
}

lp_status lp_outputs_open(lp_context *ctx, lp_outputs *outputs, const char *path, FILE **stream) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: not a regular file", path);
    if (exists && access(path, W_OK) != 0)
        return cannot_write(ctx, path);
    output *file;
    LP_TRY(add_output(ctx, outputs, path, &file));
    const int descriptor = create(file);
    if (descriptor < 0)
        return cannot_write(ctx, path);
    if (exists)
        fchmod(descriptor, old.st_mode & 0777);
    *stream = file->stream = fdopen(descriptor, "wb");
    if (*stream)
        return LP_OK;
    close(descriptor);
    return LP_FAIL(ctx, LP_NO_MEMORY, "%s: out of memory", path);
}

lp_status lp_outputs_open_in(lp_context *ctx, lp_outputs *outputs, const char *folder,
                             const char *name, FILE **stream) {
    const char *path;
    LP_TRY(lp_format(ctx, &outputs->arena, &path, "%s/%s", folder, name));
    return lp_outputs_open(ctx, outputs, path, stream);
}

static bool is_free_for_folder(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return access(path, F_OK) != 0;
    size_t entries = 0;
    while (entries < 3 && readdir(folder))
        entries++;
    closedir(folder);
    return entries < 3; /* "." and ".." */
}

lp_status lp_outputs_open_folder(lp_context *ctx, lp_outputs *outputs, const char *path,
                                 const char **draft) {
    if (!is_free_for_folder(path))
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: already exists; name a new or empty folder", path);
    output *folder;
    LP_TRY(add_output(ctx, outputs, path, &folder));
    if (mkdir(folder->temporary, 0777) != 0)
        return cannot_write(ctx, path);
    folder->is_folder = folder->named = true;
    *draft = folder->temporary;
    return LP_OK;
}

lp_status lp_outputs_put(lp_context *ctx, const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wbxe");
    if (!stream && errno == ENOENT && make_folders(path))
        stream = fopen(path, "wbxe");
    if (!stream)
        return cannot_write(ctx, path);
    const bool written = fwrite(bytes, 1, size, stream) == size;
    return fclose(stream) == 0 && written ? LP_OK : cannot_write(ctx, path);
}

lp_status lp_outputs_spare_all(lp_context *ctx, const lp_outputs *outputs,
                               const lp_file_identity *inputs, size_t count) {
    const output *files = outputs->files.data;
    for (size_t i = 0; i < count_files(outputs); i++) {
        struct stat replaced;
        if (stat(files[i].path, &replaced) != 0)
            continue;
        for (size_t j = 0; j < count; j++)
            if (replaced.st_dev == inputs[j].device && replaced.st_ino == inputs[j].inode)
                return LP_FAIL(ctx, LP_BAD_INPUT, "%s: is an input, and would be written over",
                               files[i].path);
    }
    return LP_OK;
}

lp_status lp_outputs_spare(lp_context *ctx, const lp_outputs *outputs, const char *input) {
    struct stat kept;
    if (!input || stat(input, &kept) != 0)
        return LP_OK;
    return lp_outputs_spare_all(ctx, outputs, &(lp_file_identity){kept.st_dev, kept.st_ino}, 1);
}

static bool flush(const output *file) {
    if (!file->is_folder)
        return fflush(file->stream) == 0 && !ferror(file->stream) &&
               fsync(fileno(file->stream)) == 0;
    const int folder = open(file->temporary, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder >= 0 && (syncfs(folder) | close(folder)) == 0;
}

static lp_status put_in_place(lp_context *ctx, output *files, size_t count) {
    for (output *file = files; file < files + count; file++) {
        if (file->named)
            continue;
        char link[64];
        snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(file->stream));
        if (linkat(AT_FDCWD, link, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) != 0)
            return cannot_write(ctx, file->path);
        file->named = true;
    }
    for (output *file = files; file < files + count; file++) {
        if (rename(file->temporary, file->path) != 0)
            return cannot_write(ctx, file->path);
        file->named = false;
    }
    return LP_OK;
}

lp_status lp_outputs_commit(lp_context *ctx, lp_outputs *outputs) {
    output *files = outputs->files.data;
    const size_t count = count_files(outputs);
    for (size_t i = 0; i < count; i++)
        if (!flush(&files[i]))
            return cannot_write(ctx, files[i].path);
    LP_TRY(put_in_place(ctx, files, count));
    for (size_t i = 0; i < count; i++)
        flush_parent(files[i].path);
    return LP_OK;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    LP_UNUSED(about, kind, walk);
    remove(path);
    return 0;
}

void lp_outputs_discard(lp_outputs *outputs) {
    enum { OPEN_FOLDERS = 8 };
    const output *files = outputs->files.data;
    for (size_t i = 0; i < count_files(outputs); i++) {
        if (files[i].stream)
            fclose(files[i].stream);
        if (files[i].named && remove(files[i].temporary) != 0)
            nftw(files[i].temporary, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
    lp_arena_clear(&outputs->arena);
    *outputs = (lp_outputs){0};
}
