/* The answers file, as docs/formats.md describes it. read.c reads it and write.c writes it. */
#pragma once

#include "answers/answers.h"
#include "base/files/input.h"

/* lp_answers_read, of an input that is open already. */
lp_status lp_answers_parse(lp_context *ctx, lp_input *input, const lp_data *data,
                           lp_answers **answers);

/* Prints answers about one data set again and again. What a line says of its row is worked out only
 * the first time. All zero but `data` is a new one. */
typedef struct lp_answers_printer {
    const lp_data *data;
    lp_buffer text; /* The file's content, after each call. */
    lp_arena arena;
    struct lp_row_cells *rows;
    bool *twinned;
    lp_buffer row_text;
} lp_answers_printer;

lp_status lp_answers_print(lp_context *ctx, lp_answers_printer *printer, const lp_answers *answers);
void lp_answers_printer_clear(lp_answers_printer *printer);
