/* Files that appear whole or not at all. Each is written without a name, or under a temporary one,
 * beside its own, and a set of them is renamed into place only when all are safely on the disk.
 * The calling thread takes no signal between the renames, and the set has one modification time. */
#pragma once

#include "base/texts.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct lp_outputs {
    lp_arena arena;
    struct lp_output *first;
    lp_texts removed;
    bool flushed;
} lp_outputs;

/* Tells a file from all others, under whatever name or link. */
typedef struct lp_file_identity {
    dev_t device;
    ino_t inode;
} lp_file_identity;

/* Declares a set whose uncommitted files are removed at the end of the enclosing scope. */
#define LP_OUTPUTS(name) LP_AUTO(lp_outputs_discard) lp_outputs name = {0}

bool lp_file_is_among(const char *path, const lp_file_identity *files, size_t count);

/* Fails now where opening the file or folder would fail after the work. Creates nothing. */
lp_status lp_output_check(lp_context *ctx, const char *path, bool is_folder);

/* Creates missing folders on the way, writes through a symbolic link, and keeps the old file's
 * group, mode and access list. Write errors on `stream` surface in the commit. */
lp_status lp_outputs_open(lp_context *ctx, lp_outputs *outputs, const char *path, FILE **stream);
/* With the access that the file at `model` gives, instead. */
lp_status lp_outputs_open_like(lp_context *ctx, lp_outputs *outputs, const char *path,
                               const char *model, FILE **stream);
lp_status lp_outputs_open_in(lp_context *ctx, lp_outputs *outputs, const char *folder,
                             const char *name, FILE **stream);
/* A whole folder, which must be new or empty. The caller fills `*draft`, which becomes `path`. */
lp_status lp_outputs_open_folder(lp_context *ctx, lp_outputs *outputs, const char *path,
                                 const char **draft);
/* Writes a new file inside such a draft, with any folders on the way. */
lp_status lp_outputs_put(lp_context *ctx, const char *path, const void *bytes, size_t size);

/* Fails if committing would replace the file at `input`, which may be NULL. */
lp_status lp_outputs_spare(lp_context *ctx, const lp_outputs *outputs, const char *input);
lp_status lp_outputs_spare_all(lp_context *ctx, const lp_outputs *outputs,
                               const lp_file_identity *inputs, size_t count);
/* Whether committing would replace the file at `path`. */
bool lp_outputs_replace(const lp_outputs *outputs, const char *path);
/* Has the commit remove a file, just before the first rename. */
lp_status lp_outputs_remove(lp_context *ctx, lp_outputs *outputs, const char *path);

/* The slow part of the commit, for a caller who has something to check after it. */
lp_status lp_outputs_flush(lp_context *ctx, lp_outputs *outputs);
lp_status lp_outputs_commit(lp_context *ctx, lp_outputs *outputs);
void lp_outputs_discard(lp_outputs *outputs);
