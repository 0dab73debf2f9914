#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct output {
    const char *path;
    const char *temporary; /* NULL unless it exists. */
    FILE *stream;
} output;

static size_t count_files(const lp_outputs *outputs) {
    return outputs->files.size / sizeof(output);
}

static lp_status cannot_write(lp_context *ctx, const char *path) {
    return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: %s", path, strerror(errno));
}

/* Failures are left for opening the file to report. */
static void make_folders(const char *path) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, 0777);
        *slash = '/';
    }
}

/* A rename survives a power cut only once its folder is flushed. Not all file systems can. */
static void flush_folder(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

lp_status lp_outputs_open(lp_context *ctx, lp_outputs *outputs, const char *path, FILE **stream) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: not a regular file", path);
    /* Write through a symbolic link instead of replacing it. */
    char resolved[PATH_MAX];
    output file = {0};
    LP_TRY(
        lp_copy_text(ctx, &outputs->arena, realpath(path, resolved) ? resolved : path, &file.path));
    LP_TRY(lp_format(ctx, &outputs->arena, &file.temporary, "%s.%d-%.0f.part", file.path, getpid(),
                     lp_clock() * 1e6));
    LP_TRY(lp_buffer_reserve(ctx, &outputs->arena, &outputs->files, sizeof file));
    make_folders(file.path);
    file.stream = fopen(file.temporary, "wbxe");
    if (!file.stream)
        return cannot_write(ctx, path);
    if (exists)
        fchmod(fileno(file.stream), old.st_mode & 0777);
    *stream = file.stream;
    return lp_buffer_append(ctx, &outputs->arena, &outputs->files, &file, sizeof file);
}

lp_status lp_outputs_open_in(lp_context *ctx, lp_outputs *outputs, const char *folder,
                             const char *name, FILE **stream) {
    const char *path;
    LP_TRY(lp_format(ctx, &outputs->arena, &path, "%s/%s", folder, name));
    return lp_outputs_open(ctx, outputs, path, stream);
}

lp_status lp_outputs_spare(lp_context *ctx, const lp_outputs *outputs, const char *input) {
    struct stat kept, replaced;
    if (!input || stat(input, &kept) != 0)
        return LP_OK;
    const output *files = outputs->files.data;
    for (size_t i = 0; i < count_files(outputs); i++)
        if (stat(files[i].path, &replaced) == 0 && replaced.st_dev == kept.st_dev &&
            replaced.st_ino == kept.st_ino)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: is an input, and would be written over", input);
    return LP_OK;
}

lp_status lp_outputs_commit(lp_context *ctx, lp_outputs *outputs) {
    output *files = outputs->files.data;
    for (size_t i = 0; i < count_files(outputs); i++) {
        FILE *stream = files[i].stream;
        if (fflush(stream) != 0 || ferror(stream) || fsync(fileno(stream)) != 0 ||
            fclose(LP_TAKE(files[i].stream)) != 0)
            return cannot_write(ctx, files[i].path);
    }
    for (size_t i = 0; i < count_files(outputs); i++) {
        if (rename(files[i].temporary, files[i].path) != 0)
            return cannot_write(ctx, files[i].path);
        files[i].temporary = NULL;
    }
    for (size_t i = 0; i < count_files(outputs); i++)
        flush_folder(files[i].path);
    return LP_OK;
}

void lp_outputs_discard(lp_outputs *outputs) {
    const output *files = outputs->files.data;
    for (size_t i = 0; i < count_files(outputs); i++) {
        if (files[i].stream)
            fclose(files[i].stream);
        if (files[i].temporary)
            unlink(files[i].temporary);
    }
    lp_arena_clear(&outputs->arena);
    *outputs = (lp_outputs){0};
}
