/* Labelling in a terminal, with the page's keys. */
#include "cli/labelling.h"

#include "model/members.h"
#include "select/doubt.h"

#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { MEMBERS = 24, TEXT_LINES = 8, LEAST_LINES = 4, LEAST_COLUMNS = 20 };
enum { END = -1, CTRL_C = 3, CTRL_D = 4, CTRL_Z = 26, ESCAPE = 27, DELETE = 127 };

/* Something that can be undone. */
typedef struct deed {
    size_t row;
    lp_step step; /* Empty for a skip. */
} deed;

typedef struct desk {
    lp_context ctx;
    lp_arena arena;
    lp_sitting *sitting;
    FILE *screen;
    lp_painter painter;
    lp_snapshot now;
    bool *skipped;    /* For each row. */
    lp_buffer urgent; /* Rows to ask about before the others, the last first. */
    lp_buffer deeds;
    lp_doubts doubts; /* Those that are still to be checked. */
    char message[sizeof((lp_context){0}).message];
    struct termios before;
    bool raw;
} desk;

/* ---- The terminal ---- */

static void take_over(desk *d) {
    d->raw = tcgetattr(STDIN_FILENO, &d->before) == 0;
    struct termios raw = d->before;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
    raw.c_cc[VMIN] = 1;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    fputs("\x1b[?1049h", d->screen);
}

static void desk_clear(desk *d) {
    if (d->raw) {
        fputs("\x1b[?1049l", d->screen);
        fflush(d->screen);
        tcsetattr(STDIN_FILENO, TCSANOW, &d->before);
    }
    lp_snapshot_clear(&d->now);
    lp_arena_clear(&d->arena);
}

static int read_byte(void) {
    unsigned char byte;
    return read(STDIN_FILENO, &byte, 1) == 1 && byte != CTRL_C && byte != CTRL_D ? byte : END;
}

/* Arrows and the like send ESC, a bracket and more, at once; none of that may pass for an answer.
 */
static int read_key(const desk *d) {
    fflush(d->screen);
    int key = read_byte(), waiting = 0;
    if (key != ESCAPE || ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || !waiting)
        return key;
    key = read_byte();
    if (key == '[' || key == 'O')
        do
            key = read_byte();
        while (key != END && key < '@');
    return key == END ? END : 0;
}

static cli_room measure(const desk *d) {
    struct winsize size;
    if (ioctl(fileno(d->screen), TIOCGWINSZ, &size) != 0 || !size.ws_row)
        size = (struct winsize){24, 80};
    return (cli_room){lp_max(size.ws_row, TEXT_LINES + LEAST_LINES) - TEXT_LINES,
                      lp_max(size.ws_col, LEAST_COLUMNS)};
}

static void hear(void *user, const char *text) {
    desk *d = user;
    const size_t used = strlen(d->message);
    snprintf(d->message + used, sizeof d->message - used, "%s%s", used ? "; " : "", text);
}

/* ---- What is shown ---- */

static bool is_waiting(const desk *d, size_t row) {
    const lp_standing standing = lp_standing_of(d->now.answers, row);
    return standing.asked && !standing.label && standing.purpose != LP_MIXED && !d->skipped[row];
}

static bool find_row(const desk *d, size_t *row) {
    if (d->doubts.count) {
        *row = d->doubts.at->row;
        return true;
    }
    for (size_t i = d->urgent.size / sizeof *row; i--;)
        if (is_waiting(d, *row = ((size_t *)d->urgent.data)[i]))
            return true;
    for (size_t i = 0; i < d->now.answers->count; i++)
        if (lp_question_is_open(&d->now.answers->at[i]) &&
            !d->skipped[ *row = d->now.answers->at[i].row])
            return true;
    return false;
}

static lp_status draw_question(desk *d, size_t row) {
    lp_sitting *sitting = d->sitting;
    const lp_standing standing = lp_standing_of(d->now.answers, row);
    LP_SCRATCH(scratch);
    lp_members members;
    int32_t rows[1 + MEMBERS] = {(int32_t)row};
    size_t count = 0;
    LP_TRY(lp_members_find(&d->ctx, &scratch, sitting->prepared, &sitting->options, d->now.answers,
                           &members));
    const int32_t cluster = lp_members_cluster(&members, row);
    fprintf(d->screen, "\x1b[1mRow %zu\x1b[m ", row);
    cli_print_text(d->screen, lp_row_caption(sitting->data, row).text);
    if (cluster >= 0) {
        LP_TRY(lp_members_sample(&d->ctx, &members, (size_t)cluster, MEMBERS, rows + 1, &count));
        fprintf(d->screen, " stands for %zu rows",
                lp_group_size(&members.members, (size_t)cluster));
    }
    fprintf(d->screen, "%s  (%zu open)\n", standing.purpose == LP_AUDIT ? " is an audit row" : "",
            lp_answers_open(d->now.answers));
    if (d->doubts.count && standing.label)
        lp_note(&d->ctx, "You said '%s'; the answers around it say '%s'. Space keeps yours",
                standing.label, d->doubts.at->suggested);
    return cli_draw_rows(&d->ctx, d->screen, &d->painter, rows, 1 + count, measure(d));
}

static lp_status draw_result(desk *d) {
    fprintf(d->screen, "\x1b[1mNo question is waiting\x1b[m  (%zu skipped)\n",
            lp_answers_open(d->now.answers));
    LP_TRY(lp_sitting_fit(&d->ctx, d->sitting));
    const lp_run *run = &d->sitting->run;
    const lp_texts *names = &run->fit->classes.names;
    LP_SCRATCH(scratch);
    lp_groups groups;
    LP_TRY(lp_groups_build(&d->ctx, &scratch, run->fit->result.classes, run->data->values.rows,
                           names->count, &groups));
    for (size_t c = 0; c < lp_min(names->count, measure(d).lines - 1); c++) {
        fprintf(d->screen, "%10zu rows  ", lp_group_size(&groups, c));
        cli_print_text(d->screen, names->at[c]);
        fputc('\n', d->screen);
    }
    const lp_interval interval = lp_tally_interval(run->audit);
    if (run->audit.count)
        fprintf(d->screen, "Audit: %zu of %zu right; 95%% interval %.1f%% to %.1f%%\n",
                run->audit.right, run->audit.count, 100 * interval.low, 100 * interval.high);
    return LP_OK;
}

static void draw_keys(desk *d) {
    for (size_t c = 0; c < d->now.classes.names.count; c++) {
        const char *name = d->now.classes.names.at[c], key = lp_keys_find(&d->now.keys, name);
        if (!key)
            continue;
        fprintf(d->screen, "\x1b[7m %c \x1b[m ", key);
        if (!lp_labels_agree(name, (char[2]){key}))
            cli_print_text(d->screen, name);
        fputc(' ', d->screen);
    }
    fprintf(d->screen,
            "\n\x1b[2mEnter type a name   Space skip   / mixed   Backspace undo   Ctrl-C leave\n"
            "+ ask %d more   ! check doubtful answers   # audit %d rows\x1b[m\n",
            LP_MORE_QUESTIONS, LP_AUDIT_ROWS);
    cli_print_text(d->screen, d->message);
    fputs("\n> ", d->screen);
    *d->message = '\0';
}

/* ---- What the keys do ---- */

/* Notes the deed, and asks about the rows that it added next. */
static lp_status remember(desk *d, size_t row, lp_step step) {
    for (size_t i = step.count; i--;)
        LP_TRY(lp_buffer_append(&d->ctx, &d->arena, &d->urgent,
                                &lp_log_changes(&d->sitting->log, step)[i].row, sizeof row));
    if (d->doubts.count) {
        d->doubts.at++;
        d->doubts.count--;
    }
    return lp_buffer_append(&d->ctx, &d->arena, &d->deeds, &(deed){row, step}, sizeof(deed));
}

static lp_status answer(desk *d, size_t row, const char *label) {
    const lp_change change = lp_answering(row, lp_standing_of(d->now.answers, row).label, label);
    lp_step step;
    LP_TRY(lp_sitting_change(&d->ctx, d->sitting, &change, 1, &step));
    lp_note(&d->ctx, "Saved: row %zu is '%s'", row, label);
    return remember(d, row, step);
}

/* `key` is the name's first, or the Enter that asked for it. */
static lp_status type_name(desk *d, size_t row, int key) {
    char name[LP_LONGEST_LABEL + 1] = "";
    size_t length = 0;
    do {
        if (key == DELETE || key == '\b')
            while (length && (name[--length] & 0xc0) == 0x80) {
            }
        else if (key >= ' ' && length < LP_LONGEST_LABEL)
            name[length++] = (char)key;
        name[length] = '\0';
        if (lp_is_utf8(name)) { /* A character may take several bytes to arrive. */
            fputs("\r\x1b[KClass: ", d->screen);
            cli_print_text(d->screen, name);
        }
        key = read_key(d);
    } while (key != '\n' && key != ESCAPE && key != END);
    return key == '\n' && !lp_label_is_blank(name) ? answer(d, row, name) : LP_OK;
}

static lp_status undo(desk *d) {
    if (!d->deeds.size)
        return LP_FAIL(&d->ctx, LP_BAD_INPUT, "there is nothing to undo");
    d->deeds.size -= sizeof(deed);
    const deed last = ((deed *)d->deeds.data)[d->deeds.size / sizeof(deed)];
    d->skipped[last.row] = false;
    LP_TRY(lp_sitting_undo(&d->ctx, d->sitting, last.step));
    lp_note(&d->ctx, "Undone");
    return lp_buffer_append(&d->ctx, &d->arena, &d->urgent, &last.row, sizeof last.row);
}

static lp_status ask_more(desk *d, size_t row, lp_purpose purpose, size_t count) {
    lp_step step;
    d->doubts.count = 0;
    LP_TRY(lp_sitting_ask(&d->ctx, d->sitting, purpose, count, &step));
    return remember(d, row, step);
}

static lp_status check_doubts(desk *d) {
    lp_sitting *sitting = d->sitting;
    LP_TRY(lp_doubts_find(&d->ctx, &d->arena, sitting->prepared, &sitting->options, d->now.answers,
                          &d->doubts));
    d->doubts.count = lp_min(d->doubts.count, lp_max(d->doubts.strong, LP_DOUBTS_SHOWN));
    return LP_OK;
}

static lp_status act(desk *d, int key, bool asking, size_t row) {
    if (key == DELETE || key == '\b' || key == CTRL_Z)
        return undo(d);
    if (key == '+')
        return ask_more(d, row, LP_TRAIN, LP_MORE_QUESTIONS);
    if (key == '#')
        return ask_more(d, row, LP_AUDIT, LP_AUDIT_ROWS);
    if (key == '!')
        return check_doubts(d);
    if (!asking || (key < ' ' && key != '\n'))
        return LP_OK;
    lp_step step = {0};
    if (key == '/')
        LP_TRY(lp_sitting_split(&d->ctx, d->sitting, row, &step));
    d->skipped[row] = key == ' ';
    if (key == ' ' || key == '/')
        return remember(d, row, step);
    const char *label = lp_keys_label(&d->now.keys, (char)key);
    return label ? answer(d, row, label) : type_name(d, row, key);
}

/* A failure is shown, and the person goes on. */
static void show_failure(desk *d, lp_status status) {
    if (status != LP_OK)
        lp_note(&d->ctx, "%s", d->ctx.message);
}

/* There is only this thread, so the sitting's locks are not needed. */
lp_status cli_ask_by_keys(cli *app, lp_sitting *sitting, FILE *screen) {
    LP_AUTO(desk_clear) desk d = {.sitting = sitting, .screen = screen};
    d.ctx = (lp_context){app->ctx.seed, app->ctx.threads, .note = hear, .user = &d};
    LP_TRY(lp_sitting_prepare(&app->ctx, sitting));
    LP_TRY(lp_sitting_look(&app->ctx, sitting, &d.now));
    LP_TRY(lp_painter_new(&app->ctx, &d.arena, sitting->data, &d.painter));
    LP_NEW(&app->ctx, &d.arena, d.skipped, sitting->data->values.rows);
    cli_clear_bar(app);
    take_over(&d);
    for (;;) {
        size_t row = 0;
        const bool asking = find_row(&d, &row);
        fputs("\x1b[H\x1b[J", screen);
        show_failure(&d, asking ? draw_question(&d, row) : draw_result(&d));
        draw_keys(&d);
        const int key = read_key(&d);
        if (key == END)
            return LP_OK;
        show_failure(&d, act(&d, key, asking, row));
        show_failure(&d, lp_sitting_look(&d.ctx, sitting, &d.now));
    }
}
