/* A growing list of strings inside an arena. */
#pragma once

#include "base/memory.h"

/* All zero is empty. */
typedef struct lp_texts {
    const char **at;
    size_t count;
    lp_buffer list; /* Behind `at`. */
    char *room;     /* Where the next string goes; strings themselves never move. */
    size_t room_left;
} lp_texts;

/* Appends a copy of `text`. */
lp_status lp_texts_add(lp_context *ctx, lp_arena *arena, lp_texts *texts, const char *text);

bool lp_is_utf8(const char *text);
