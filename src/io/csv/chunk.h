/* Cuts CSV text into chunks of whole records, which can be parsed apart and side by side. */
#pragma once

#include "base/files/input.h"

enum { LP_LONGEST_RECORD = 1 << 24 };

typedef enum lp_ending {
    LP_ENDS_WITH_RECORD,
    LP_ENDS_ANYWHERE, /* Its last record is dropped. */
    LP_NEVER_ENDS     /* Its last record is past the limit. */
} lp_ending;

/* All zero is ready for use, and one serves for any number of chunks in turn. */
typedef struct lp_chunk {
    const char *name, *text;
    size_t size, line; /* The line that it starts on. */
    lp_ending ending;
    char separator;
    lp_arena arena;
    lp_buffer bytes, cell_text, cells; /* Behind `text`, and the parser's room. */
    lp_buffer empty_lines;             /* Where the parser skipped a record of empty cells. */
} lp_chunk;

typedef struct lp_cutter {
    lp_input *input;
    char separator;
    size_t lines;   /* That have been handed out. */
    bool finished;  /* Nothing is left. */
    lp_buffer rest; /* Read, but not handed out; in the input's arena. */
} lp_cutter;

/* Finds the separator, and shows the file's first lines without using them up. */
lp_status lp_cutter_start(lp_context *ctx, lp_input *input, lp_cutter *cutter, lp_chunk *first);
/* Where chunks end depends on the text alone. */
lp_status lp_cutter_next(lp_context *ctx, lp_cutter *cutter, lp_chunk *chunk);

static inline void lp_chunk_clear(lp_chunk *chunk) {
    lp_arena_clear(&chunk->arena);
}

/* Lines end with LF, CR, or both. */
size_t lp_count_line_ends(const char *text, size_t size);
