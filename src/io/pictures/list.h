/* The picture or text files below a folder, or in a zip archive. */
#pragma once

#include "base/files/output.h"
#include "dataset/album.h"

typedef struct lp_listed {
    const char *name; /* Its path from the top on, in UTF-8. */
    lp_picture picture;
} lp_listed;

/* All zero is empty. */
typedef struct lp_listing {
    bool of_texts; /* Set beforehand, to list the .txt files of a folder instead. */
    lp_listed *at; /* In the byte order of their names. */
    size_t count;
    size_t strays;   /* Other files. */
    lp_buffer files; /* The lp_file_identity of each, in a folder. */
    lp_buffer list;  /* Behind `at`. */
    lp_texts paths;
} lp_listing;

/* Finding none is no failure. */
lp_status lp_list_folder(lp_context *ctx, lp_arena *arena, const char *folder, lp_listing *listing);
/* Names start below the one folder that holds everything, if there is one. */
lp_status lp_list_archive(lp_context *ctx, lp_arena *arena, lp_archive *archive,
                          lp_listing *listing);
lp_status lp_holds_pictures(lp_context *ctx, const char *folder, bool *holds);
/* More of them than the parts of a table would come to. */
lp_status lp_holds_texts(lp_context *ctx, const char *folder, bool *holds);
