#include "cli/download.h"

#include "base/dynamic.h"
#include "base/files/input.h"
#include "base/files/lock.h"
#include "base/files/paths.h"

#define CURL_DISABLE_TYPECHECK /* Its macros cannot follow a dot. */
#include <curl/curl.h>
#include <errno.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK = 1 << 16, LARGEST_FILE = 1 << 28, PATIENCE_SECONDS = 60 };

static void release_digest(EVP_MD_CTX **digest) {
    EVP_MD_CTX_free(*digest);
}

bool cli_has_sum(const char *path, const char *sha256) {
    lp_context quiet = {.threads = 1};
    LP_INPUT(input);
    LP_AUTO(release_digest) EVP_MD_CTX *digest = EVP_MD_CTX_new();
    uint8_t block[BLOCK];
    bool sound = digest && EVP_DigestInit(digest, EVP_sha256()) &&
                 lp_input_open(&quiet, path, &input) == LP_OK;
    for (size_t got = BLOCK; sound && got == BLOCK;)
        sound = lp_input_read(&quiet, &input, block, BLOCK, &got) == LP_OK &&
                input.fetched <= LARGEST_FILE && EVP_DigestUpdate(digest, block, got);
    if (!sound || !EVP_DigestFinal(digest, block, NULL))
        return false;
    char text[2 * SHA256_DIGEST_LENGTH + 1];
    for (size_t i = 0; i < SHA256_DIGEST_LENGTH; i++)
        snprintf(text + 2 * i, 3, "%02x", block[i]);
    return strcmp(text, sha256) == 0;
}

/* libcurl brings thirty other libraries, which no other command should wait for. */
#define FUNCTIONS(X) X(curl_easy_init) X(curl_easy_setopt) X(curl_easy_perform) X(curl_easy_cleanup)
LP_DYNAMIC(libcurl, "libcurl.so.4", FUNCTIONS)

/* The file that grows into the download. */
typedef struct draft {
    lp_context *ctx;
    const cli_download *download;
    const char *path;
    int descriptor;
    curl_off_t start, size;
    int cause; /* Of a failed write. */
} draft;

static size_t append(char *bytes, size_t size, size_t count, void *user) {
    draft *d = user;
    const size_t length = size * count;
    errno = d->size > LARGEST_FILE ? EFBIG : ENOSPC; /* The latter is the cause of a short write. */
    if (d->size > LARGEST_FILE ||
        pwrite(d->descriptor, bytes, length, d->size) != (ssize_t)length) {
        d->cause = errno;
        return 0;
    }
    d->size += (curl_off_t)length;
    return length;
}

static lp_status cannot_write(const draft *d, int cause) {
    return LP_FAIL(d->ctx, LP_IO_ERROR, "%s: cannot write: %s", d->download->path, strerror(cause));
}

static int show_progress(void *user, curl_off_t total, curl_off_t done, curl_off_t to_send,
                         curl_off_t sent) {
    const draft *d = user;
    LP_UNUSED(to_send, sent);
    return total && lp_progress(d->ctx, lp_base_name(d->download->path),
                                (double)(d->start + done) / (double)(d->start + total)) != LP_OK;
}

/* A server that cannot resume adds nothing, which the sum then shows. */
static lp_status receive(draft *d) {
    libcurl lib;
    LP_TRY(load_libcurl(d->ctx, &lib));
    CURL *handle = lib.curl_easy_init();
    if (!handle)
        return LP_FAIL(d->ctx, LP_NO_MEMORY, "cannot start libcurl");
    char reason[CURL_ERROR_SIZE] = "";
    lib.curl_easy_setopt(handle, CURLOPT_URL, d->download->source);
    lib.curl_easy_setopt(handle, CURLOPT_USERAGENT, "labelprop/" LP_VERSION);
    lib.curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
    lib.curl_easy_setopt(handle, CURLOPT_MAXREDIRS, 10L);
    lib.curl_easy_setopt(handle, CURLOPT_FAILONERROR, 1L);
    lib.curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)PATIENCE_SECONDS);
    lib.curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_SECONDS);
    lib.curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    lib.curl_easy_setopt(handle, CURLOPT_RESUME_FROM_LARGE, d->start);
    lib.curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, reason);
    lib.curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, append);
    lib.curl_easy_setopt(handle, CURLOPT_WRITEDATA, d);
    lib.curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, show_progress);
    lib.curl_easy_setopt(handle, CURLOPT_XFERINFODATA, d);
    lib.curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    if (getenv("CURL_CA_BUNDLE"))
        lib.curl_easy_setopt(handle, CURLOPT_CAINFO, getenv("CURL_CA_BUNDLE"));
    const CURLcode code = lib.curl_easy_perform(handle);
    lib.curl_easy_cleanup(handle);
    if (d->cause)
        return cannot_write(d, d->cause);
    if (code != CURLE_OK && code != CURLE_RANGE_ERROR)
        return LP_FAIL(d->ctx, LP_IO_ERROR, "%s: cannot download: %s%s", d->download->source,
                       reason, d->size ? "; the same command goes on from there" : "");
    return LP_OK;
}

static lp_status copy(draft *d) {
    FILE *source = fopen(d->download->source, "re");
    if (!source)
        return LP_FAIL(d->ctx, LP_IO_ERROR, "%s: cannot open: %s", d->download->source,
                       strerror(errno));
    char block[BLOCK];
    fseeko(source, d->start, SEEK_SET);
    while (append(block, 1, fread(block, 1, sizeof block, source), d))
        continue;
    fclose(source);
    return d->cause ? cannot_write(d, d->cause) : LP_OK;
}

/* What an earlier try left may be of another file, so a wrong sum after resuming starts anew. */
static lp_status complete(draft *d) {
    const char *source = d->download->source;
    const bool remote = strncmp(source, "http://", 7) == 0 || strncmp(source, "https://", 8) == 0;
    do {
        d->start = d->size;
        LP_TRY(remote ? receive(d) : copy(d));
        if (cli_has_sum(d->path, d->download->sha256))
            return fsync(d->descriptor) == 0 && rename(d->path, d->download->path) == 0
                       ? LP_OK
                       : cannot_write(d, errno);
        d->size = 0;
    } while (d->start && ftruncate(d->descriptor, 0) == 0);
    return LP_FAIL(d->ctx, LP_BAD_INPUT, "%s: wrong checksum, so it is not kept", source);
}

lp_status cli_download_file(lp_context *ctx, const cli_download *download) {
    if (cli_has_sum(download->path, download->sha256))
        return LP_OK;
    LP_SCRATCH(scratch);
    LP_LOCK(lock);
    draft d = {.ctx = ctx, .download = download};
    LP_TRY(lp_format(ctx, &scratch, &d.path, "%s.part", download->path));
    if (!lp_make_folders(d.path, 0777))
        return cannot_write(&d, errno);
    LP_TRY(lp_lock_take(ctx, d.path, &lock));
    d.descriptor = lock.descriptor;
    d.size = lseek(d.descriptor, 0, SEEK_END);
    const bool arrived = cli_has_sum(download->path, download->sha256); /* While we waited. */
    const lp_status status = arrived ? LP_OK : complete(&d);
    if (!d.size)
        unlink(d.path);
    return status;
}
