/* What the commands that put questions to a person share. */
#pragma once

#include "cli/cli.h"
#include "render/caption.h"
#include "render/picture.h"
#include "session/session.h"

/* ---- sheet.c ---- */

/* Draws the open questions on a contact sheet beside the answers file, and says where both are. */
lp_status cli_draw_questions(cli *app, const char *path, const lp_data *data,
                             const lp_answers *answers);

/* ---- drawing.c ---- */

/* Prints a user's text, without the characters that would drive the terminal. */
void cli_print_text(FILE *stream, const char *text);
/* The same, cut or padded to `width` columns of the terminal. */
void cli_print_cell(FILE *stream, const char *text, size_t width);
size_t cli_text_width(const char *text);

/* Characters. */
typedef struct cli_room {
    size_t lines, columns;
} cli_room;

/* Draws the first row large, and as many of the others as fit: images in half blocks, a table's
 * rows as fields. */
lp_status cli_draw_rows(lp_context *ctx, FILE *stream, const lp_painter *painter,
                        const int32_t *rows, size_t count, cli_room room);

/* ---- picking.c ---- */

enum { CLI_END = -1, CLI_ESCAPE = 27, CLI_BACKSPACE = 127 };

typedef struct cli_name {
    char text[LP_LONGEST_LABEL + 1];
} cli_name;

/* A byte from a terminal in raw mode; 0 for an arrow or the like. */
int cli_read_key(FILE *screen);
/* Lets the person type, from `key` on, until a class or a new name is picked, or none. */
bool cli_pick_class(FILE *screen, const lp_classes *classes, const char *prompt, int key,
                    cli_name *picked);

/* ---- asking.c ---- */

/* Asks on the terminal that standard input is, until the person leaves. */
lp_status cli_ask_by_keys(cli *app, lp_session *session, FILE *screen);

/* ---- piped.c ---- */

/* Takes a line of standard input for each open question, until either runs out. */
lp_status cli_ask_by_lines(cli *app, lp_session *session, FILE *screen);
