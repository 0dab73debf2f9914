#include "base/files/archive.h"

#include <string.h>
#include <zip.h>

typedef struct open_member {
    lp_archive *archive;
    zip_file_t *file;
} open_member;

static lp_status fail(lp_context *ctx, const char *name, zip_error_t *error) {
    const int code = zip_error_code_zip(error);
    if (code == ZIP_ER_MEMORY)
        return LP_FAIL(ctx, LP_NO_MEMORY, "%s: out of memory", name);
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the zip archive %s (%s)", name,
                   code == ZIP_ER_NOPASSWD || code == ZIP_ER_COMPNOTSUPP
                       ? "must be unpacked first"
                       : "is damaged or cut short",
                   zip_error_strerror(error));
}

lp_status lp_archive_open(lp_context *ctx, lp_input *input, lp_archive **archive) {
    if (!input->seekable)
        LP_TRY(lp_input_peek(ctx, input, SIZE_MAX));
    LP_AUTO(lp_archive_release) lp_archive *fresh = NULL;
    LP_NEW_OBJECT(ctx, fresh);
    fresh->users = 1;
    fresh->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    LP_TRY(lp_copy_text(ctx, &fresh->arena, input->name, &fresh->name));
    LP_AUTO(zip_error_fini) zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = input->seekable
                               ? zip_source_file_create(input->name, 0, -1, &error)
                               : zip_source_buffer_create(input->head, input->head_size, 0, &error);
    fresh->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!fresh->zip) {
        zip_source_free(source);
        return fail(ctx, input->name, &error);
    }
    fresh->count = (size_t)zip_get_num_entries(fresh->zip, 0);
    fresh->most = lp_min(input->most * LP_BEST_DEFLATE_RATIO, LP_MOST_BYTES);
    *archive = LP_TAKE(fresh);
    return LP_OK;
}

lp_archive *lp_archive_share(lp_archive *archive) {
    if (archive)
        archive->users++;
    return archive;
}

void lp_archive_free(lp_archive *archive) {
    if (!archive || --archive->users)
        return;
    if (archive->zip)
        zip_discard(archive->zip);
    lp_arena_clear(&archive->arena);
}

/* Unix stores a name's own bytes. Windows has a code page, and may part folders by backslashes. */
lp_status lp_archive_path(lp_context *ctx, lp_arena *arena, const lp_archive *archive,
                          size_t member, const char **path) {
    zip_uint8_t system = ZIP_OPSYS_UNIX;
    zip_file_get_external_attributes(archive->zip, member, 0, &system, NULL);
    const bool raw = system == ZIP_OPSYS_UNIX;
    const char *name = zip_get_name(archive->zip, member, raw ? ZIP_FL_ENC_RAW : ZIP_FL_ENC_GUESS);
    if (!name)
        return fail(ctx, archive->name, zip_get_error(archive->zip));
    LP_TRY(lp_copy_text(ctx, arena, name, path));
    for (char *at = (char *)*path; !raw && (at = strchr(at, '\\'));)
        *at = '/';
    return LP_OK;
}

static pthread_mutex_t *lock(lp_archive *archive) {
    pthread_mutex_lock(&archive->lock);
    return &archive->lock;
}

static void unlock(pthread_mutex_t **held) {
    pthread_mutex_unlock(*held);
}

/* libzip serves one thread at a time. Holds until the end of the enclosing scope. */
#define LOCK(archive) LP_AUTO(unlock) __attribute__((unused)) pthread_mutex_t *held = lock(archive)

static lp_status read_member(lp_context *ctx, lp_input *input, void *bytes, size_t size,
                             size_t *got) {
    const open_member *member = input->handle;
    LOCK(member->archive);
    zip_int64_t count = 1;
    for (*got = 0; *got < size && count > 0; *got += (size_t)count) {
        count = zip_fread(member->file, (char *)bytes + *got, size - *got);
        if (count < 0)
            return fail(ctx, input->name, zip_file_get_error(member->file));
    }
    return LP_OK;
}

static void close_member(void *handle) {
    const open_member *member = handle;
    LOCK(member->archive);
    zip_fclose(member->file);
}

static lp_status start(lp_context *ctx, lp_archive *archive, size_t index, lp_input *input) {
    open_member *member;
    LP_NEW(ctx, &input->arena, member, 1);
    LOCK(archive);
    zip_stat_t about;
    if (zip_stat_index(archive->zip, index, 0, &about) != 0)
        return fail(ctx, input->name, zip_get_error(archive->zip));
    *member = (open_member){archive, zip_fopen_index(archive->zip, index, 0)};
    if (!member->file)
        return fail(ctx, input->name, zip_get_error(archive->zip));
    input->handle = member;
    input->close = close_member;
    input->most = lp_min(about.size, archive->most);
    return LP_OK;
}

lp_status lp_archive_input(lp_context *ctx, lp_archive *archive, size_t member, const char *name,
                           size_t head, lp_input *input) {
    *input = (lp_input){.name = name, .source = read_member};
    LP_TRY(start(ctx, archive, member, input));
    return lp_input_peek(ctx, input, head);
}
