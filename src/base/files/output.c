#include "base/files/output.h"

#include "base/files/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

typedef struct lp_output {
    const char *path, *temporary;
    bool is_folder, named; /* `named`: something exists at `temporary`. */
    FILE *stream;
    int descriptor;
    int error; /* Of the first write that failed; errno is long gone when the commit asks. */
    struct lp_output *next;
} output;

static lp_status cannot_write(lp_context *ctx, const char *path) {
    return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: %s", path, strerror(errno));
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

/* Follows symbolic links, also to a file that is not there yet. */
static lp_status follow_links(lp_context *ctx, lp_arena *arena, const char **path) {
    enum { MOST_LINKS = 40 };
    char target[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++) {
        const ssize_t size = readlink(*path, target, sizeof target);
        if (size < 0)
            return LP_OK;
        const char *slash = strrchr(*path, '/');
        const int kept = slash && *target != '/' ? (int)(slash + 1 - *path) : 0;
        LP_TRY(lp_format(ctx, arena, path, "%.*s%.*s", kept, *path, (int)size, target));
    }
    errno = ELOOP;
    return cannot_write(ctx, *path);
}

static lp_status add_output(lp_context *ctx, lp_outputs *outputs, const char *path,
                            output **added) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    output *file, **end = &outputs->first;
    LP_NEW(ctx, &outputs->arena, file, 1);
    LP_TRY(lp_format(ctx, &outputs->arena, &file->path, "%.*s", (int)length, path));
    LP_TRY(follow_links(ctx, &outputs->arena, &file->path));
    LP_TRY(lp_format(ctx, &outputs->arena, &file->temporary, "%s.%d-%.0f.part", file->path,
                     getpid(), lp_clock() * 1e6));
    while (*end)
        end = &(*end)->next;
    *added = *end = file;
    return lp_make_folders(file->path, 0777) ? LP_OK : cannot_write(ctx, path);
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

/* Only root can give a file away, and only a member can give it to a group. A group that cannot be
 * kept does not hand its rights on to ours. */
static void copy_access(const char *model, int descriptor) {
    static const char acl_name[] = "system.posix_acl_access";
    struct stat about;
    if (stat(model, &about) != 0)
        return;
    mode_t mode = about.st_mode & 0777;
    char acl[4096];
    const ssize_t size = getxattr(model, acl_name, acl, sizeof acl);
    if (size > 0)
        fsetxattr(descriptor, acl_name, acl, (size_t)size, 0);
    if (fchown(descriptor, about.st_uid, about.st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, about.st_gid) != 0)
        mode &= S_IRWXU | (mode & S_IRWXO) << 3 | S_IRWXO;
    fchmod(descriptor, mode);
}

static ssize_t write_all(void *cookie, const char *bytes, size_t size) {
    output *file = cookie;
    size_t done = 0;
    while (done < size && !file->error) {
        const ssize_t written = write(file->descriptor, bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            file->error = errno;
    }
    return (ssize_t)done;
}

static int close_descriptor(void *cookie) {
    return close(((output *)cookie)->descriptor);
}

static lp_status check_replaceable(lp_context *ctx, const char *path) {
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT && *path ? LP_OK : cannot_write(ctx, path);
    if (!S_ISREG(old.st_mode))
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: not a regular file", path);
    return access(path, W_OK) == 0 ? LP_OK : cannot_write(ctx, path);
}

lp_status lp_outputs_open_like(lp_context *ctx, lp_outputs *outputs, const char *path,
                               const char *model, FILE **stream) {
    LP_TRY(check_replaceable(ctx, path));
    output *file;
    LP_TRY(add_output(ctx, outputs, path, &file));
    file->descriptor = create(file);
    if (file->descriptor < 0)
        return cannot_write(ctx, path);
    copy_access(model, file->descriptor);
    *stream = file->stream = fopencookie(
        file, "w", (cookie_io_functions_t){.write = write_all, .close = close_descriptor});
    if (*stream)
        return LP_OK;
    close(file->descriptor);
    return LP_FAIL(ctx, LP_NO_MEMORY, "%s: out of memory", path);
}

lp_status lp_outputs_open(lp_context *ctx, lp_outputs *outputs, const char *path, FILE **stream) {
    return lp_outputs_open_like(ctx, outputs, path, path, stream);
}

lp_status lp_outputs_open_in(lp_context *ctx, lp_outputs *outputs, const char *folder,
                             const char *name, FILE **stream) {
    const char *path;
    LP_TRY(lp_format(ctx, &outputs->arena, &path, "%s/%s", folder, name));
    return lp_outputs_open(ctx, outputs, path, stream);
}

static lp_status check_free_for_folder(lp_context *ctx, const char *path) {
    DIR *folder = opendir(path);
    size_t entries = 0;
    while (folder && entries < 3 && readdir(folder))
        entries++;
    if (folder)
        closedir(folder);
    if (folder ? entries < 3 /* "." and ".." */ : access(path, F_OK) != 0)
        return LP_OK;
    return LP_FAIL(ctx, LP_IO_ERROR, "%s: already exists; name a new or empty folder", path);
}

/* Only a try tells: permissions say nothing of a file system that takes no files. */
lp_status lp_output_check(lp_context *ctx, const char *path, bool is_folder) {
    LP_TRY(is_folder ? check_free_for_folder(ctx, path) : check_replaceable(ctx, path));
    LP_OUTPUTS(probe);
    const char *target = path;
    LP_TRY(follow_links(ctx, &probe.arena, &target));
    char nearest[PATH_MAX];
    snprintf(nearest, sizeof nearest, "%s", target);
    char *folder = dirname(nearest);
    while (access(folder, F_OK) != 0 && errno == ENOENT && strcmp(folder, ".") != 0)
        folder = dirname(folder);
    const lp_status status = lp_outputs_open_in(ctx, &probe, folder, ".probe", &(FILE *){0});
    return status == LP_IO_ERROR ? cannot_write(ctx, path) : status;
}

lp_status lp_outputs_open_folder(lp_context *ctx, lp_outputs *outputs, const char *path,
                                 const char **draft) {
    LP_TRY(check_free_for_folder(ctx, path));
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
    if (!stream && errno == ENOENT && lp_make_folders(path, 0777))
        stream = fopen(path, "wbxe");
    if (!stream)
        return cannot_write(ctx, path);
    const bool written = fwrite(bytes, 1, size, stream) == size;
    return fclose(stream) == 0 && written ? LP_OK : cannot_write(ctx, path);
}

bool lp_file_is_among(const char *path, const lp_file_identity *files, size_t count) {
    struct stat about;
    if (stat(path, &about) != 0)
        return false;
    for (size_t i = 0; i < count; i++)
        if (about.st_dev == files[i].device && about.st_ino == files[i].inode)
            return true;
    return false;
}

lp_status lp_outputs_spare_all(lp_context *ctx, const lp_outputs *outputs,
                               const lp_file_identity *inputs, size_t count) {
    for (const output *file = outputs->first; file; file = file->next)
        if (lp_file_is_among(file->path, inputs, count))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: is an input, and would be written over",
                           file->path);
    return LP_OK;
}

lp_status lp_outputs_spare(lp_context *ctx, const lp_outputs *outputs, const char *input) {
    struct stat kept;
    if (!input || stat(input, &kept) != 0)
        return LP_OK;
    return lp_outputs_spare_all(ctx, outputs, &(lp_file_identity){kept.st_dev, kept.st_ino}, 1);
}

bool lp_outputs_replace(const lp_outputs *outputs, const char *path) {
    struct stat old;
    if (stat(path, &old) != 0)
        return false;
    const output *file = outputs->first;
    while (file && !lp_file_is_among(file->path, &(lp_file_identity){old.st_dev, old.st_ino}, 1))
        file = file->next;
    return file;
}

lp_status lp_outputs_remove(lp_context *ctx, lp_outputs *outputs, const char *path) {
    return lp_texts_add(ctx, &outputs->arena, &outputs->removed, path);
}

/* Leaves the cause in errno. */
static bool flush(const output *file, struct timespec now) {
    if (file->is_folder) {
        const int folder = open(file->temporary, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        return folder >= 0 && (syncfs(folder) | close(folder)) == 0;
    }
    fflush(file->stream);
    futimens(file->descriptor, (struct timespec[]){now, now});
    errno = file->error;
    return !file->error && fsync(file->descriptor) == 0;
}

lp_status lp_outputs_flush(lp_context *ctx, lp_outputs *outputs) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (const output *file = outputs->first; file && !outputs->flushed; file = file->next)
        if (!flush(file, now))
            return cannot_write(ctx, file->path);
    outputs->flushed = true;
    return LP_OK;
}

static lp_status put_in_place(lp_context *ctx, lp_outputs *outputs) {
    for (output *file = outputs->first; file; file = file->next) {
        char link[64];
        snprintf(link, sizeof link, "/proc/self/fd/%d", file->descriptor);
        if (!file->named &&
            linkat(AT_FDCWD, link, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) != 0)
            return cannot_write(ctx, file->path);
        file->named = true;
    }
    for (size_t i = 0; i < outputs->removed.count; i++)
        if (unlink(outputs->removed.at[i]) != 0 && errno != ENOENT)
            return cannot_write(ctx, outputs->removed.at[i]);
    for (output *file = outputs->first; file; file = file->next) {
        if (rename(file->temporary, file->path) != 0)
            return cannot_write(ctx, file->path);
        file->named = false;
    }
    return LP_OK;
}

lp_status lp_outputs_commit(lp_context *ctx, lp_outputs *outputs) {
    LP_TRY(lp_outputs_flush(ctx, outputs));
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const lp_status status = put_in_place(ctx, outputs);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    for (const output *file = outputs->first; file; file = file->next)
        flush_parent(file->path);
    return status;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    LP_UNUSED(about, kind, walk);
    remove(path);
    return 0;
}

void lp_outputs_discard(lp_outputs *outputs) {
    enum { OPEN_FOLDERS = 8 };
    for (const output *file = outputs->first; file; file = file->next) {
        if (file->stream)
            fclose(file->stream);
        if (file->named && remove(file->temporary) != 0)
            nftw(file->temporary, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
    lp_arena_clear(&outputs->arena);
    *outputs = (lp_outputs){0};
}
