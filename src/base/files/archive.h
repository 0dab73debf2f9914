/* A zip archive, through libzip. Several data sets may share one. */
#pragma once

#include "base/files/input.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct lp_archive {
    lp_arena arena;
    struct zip *zip;
    const char *name;
    size_t count; /* Of its members. */
    size_t most;  /* No member can be longer. */
    atomic_size_t users;
    pthread_mutex_t lock;
} lp_archive;

/* The list of contents comes last, so a pipe or a gzipped file is read whole into the input's
 * arena, which must then last as long as the archive. */
lp_status lp_archive_open(lp_context *ctx, lp_input *input, lp_archive **archive);
/* Each user frees it. Both take NULL. */
lp_archive *lp_archive_share(lp_archive *archive);
void lp_archive_free(lp_archive *archive);
LP_DEFINE_RELEASE(lp_archive)

/* A member's path, as unpacking would write it. A folder's ends with a slash. */
lp_status lp_archive_path(lp_context *ctx, lp_arena *arena, const lp_archive *archive,
                          size_t member, const char **path);
/* Opens a member, and reads its first `head` bytes. Several threads may do so at once. `name` is
 * for messages, and must outlive the input. */
lp_status lp_archive_input(lp_context *ctx, lp_archive *archive, size_t member, const char *name,
                           size_t head, lp_input *input);
