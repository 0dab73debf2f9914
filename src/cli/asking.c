/* Labelling in a terminal, with the page's keys. */
#include "cli/labelling.h"

#include "answers/audit.h"
#include "web/keys.h"

#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { MEMBERS = 24, TEXT_LINES = 8, LEAST_LINES = 4, LEAST_COLUMNS = 20 };
enum { CTRL_Z = 26 };

/* Something that can be undone. */
typedef struct deed {
    size_t row;
    lp_step step; /* Empty for a skip. */
} deed;

typedef struct desk {
    lp_context ctx;
    lp_arena arena;
    lp_session *session;
    FILE *screen;
    lp_painter painter;
    lp_overview now;
    lp_keys keys;
    bool *skipped;    /* For each row. */
    lp_buffer urgent; /* Rows to ask about before the others, the last first. */
    lp_buffer deeds;
    lp_doubts *doubts;
    size_t checked; /* Of those. */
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
    lp_overview_clear(&d->now);
    lp_doubts_free(d->doubts);
    lp_arena_clear(&d->arena);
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

/* The answer that is being checked, or NULL. */
static const lp_doubt *doubt_shown(const desk *d) {
    return d->doubts && d->checked < d->doubts->count ? &d->doubts->at[d->checked] : NULL;
}

static bool is_waiting(const desk *d, size_t row) {
    const lp_standing standing = lp_standing_of(d->now.own, row);
    return standing.asked && !standing.label && standing.purpose != LP_MIXED && !d->skipped[row];
}

static bool find_row(const desk *d, size_t *row) {
    if (doubt_shown(d)) {
        *row = doubt_shown(d)->row;
        return true;
    }
    for (size_t i = d->urgent.size / sizeof *row; i--;)
        if (is_waiting(d, *row = ((size_t *)d->urgent.data)[i]))
            return true;
    for (size_t i = 0; i < d->now.own->count; i++)
        if (lp_question_is_open(&d->now.own->at[i]) && !d->skipped[ *row = d->now.own->at[i].row])
            return true;
    return false;
}

static lp_status draw_question(desk *d, size_t row) {
    lp_session *session = d->session;
    const lp_standing standing = lp_standing_of(d->now.own, row);
    int32_t rows[1 + MEMBERS] = {(int32_t)row};
    size_t count = MEMBERS, total;
    LP_TRY(lp_session_members(&d->ctx, session, row, rows + 1, &count, &total));
    fprintf(d->screen, "\x1b[1mRow %zu\x1b[m ", row);
    cli_print_text(d->screen, lp_row_caption(session->data, row).text);
    if (total)
        fprintf(d->screen, " stands for %zu rows", total);
    fprintf(d->screen, "%s  (%zu to go)\n", standing.purpose == LP_AUDIT ? " is an audit row" : "",
            lp_answers_open(d->now.own) + session->owed);
    if (doubt_shown(d))
        lp_note(&d->ctx,
                "The answer is '%s'; the answers around it say '%s'. Space keeps it, Esc ends the "
                "check",
                doubt_shown(d)->label, doubt_shown(d)->suggested);
    return cli_draw_rows(&d->ctx, d->screen, &d->painter, rows, 1 + count, measure(d));
}

static lp_status draw_result(desk *d) {
    fprintf(d->screen, "\x1b[1mNo question is waiting\x1b[m  (%zu skipped)\n",
            lp_answers_open(d->now.own));
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    LP_TRY(lp_session_result(&d->ctx, d->session, &fit));
    const lp_texts *names = &fit->classes.names;
    LP_SCRATCH(scratch);
    lp_groups groups;
    LP_TRY(lp_groups_build(&d->ctx, &scratch, fit->result.classes, d->session->data->values.rows,
                           names->count, &groups));
    for (size_t c = 0; c < lp_min(names->count, measure(d).lines - 1); c++) {
        fprintf(d->screen, "%10zu rows  ", lp_group_size(&groups, c));
        cli_print_text(d->screen, names->at[c]);
        fputc('\n', d->screen);
    }
    if (fit->audit.answered)
        fprintf(d->screen, "Audit: %s\n", lp_audit_describe(&fit->audit).text);
    return LP_OK;
}

static void draw_keys(desk *d) {
    const lp_slots *slots = &d->now.slots;
    size_t keyless = slots->classes.names.count;
    for (const char *key = LP_SLOT_DIGITS; *key; key++) {
        const char *name = lp_keys_label(&d->keys, *key);
        if (!name || lp_classes_find(&slots->classes, name) == LP_NO_CLASS)
            continue;
        keyless--;
        fprintf(d->screen, "\x1b[7m %c \x1b[m ", *key);
        if (*name != *key)
            cli_print_text(d->screen, name);
        fputc(' ', d->screen);
    }
    if (keyless)
        fprintf(d->screen, "and %zu to type", keyless);
    fprintf(
        d->screen,
        "\n\x1b[2mType a name (Tab: next)   Space skip   / mixed   Backspace undo   Ctrl-C leave\n"
        "+ ask %d more   > find a class   ! doubts   # audit %d rows   ~ rename\x1b[m\n",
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
                                &(size_t){lp_session_row(d->session, step, i)}, sizeof row));
    d->checked++;
    return lp_buffer_append(&d->ctx, &d->arena, &d->deeds, &(deed){row, step}, sizeof(deed));
}

static lp_status answer(desk *d, size_t row, const char *label) {
    const lp_reply reply = {row, label, lp_standing_of(d->now.own, row).label};
    lp_step step;
    LP_TRY(lp_session_answer_all(&d->ctx, d->session, &reply, 1, &step));
    lp_note(&d->ctx, "Saved: row %zu is '%s'", row, label);
    return remember(d, row, step);
}

static lp_status undo(desk *d) {
    if (!d->deeds.size)
        return LP_FAIL(&d->ctx, LP_BAD_INPUT, "there is nothing to undo");
    d->deeds.size -= sizeof(deed);
    const deed last = ((deed *)d->deeds.data)[d->deeds.size / sizeof(deed)];
    d->skipped[last.row] = false;
    LP_TRY(lp_session_undo(&d->ctx, d->session, last.step));
    if (d->checked && d->doubts && d->checked <= d->doubts->count &&
        d->doubts->at[d->checked - 1].row == last.row)
        d->checked--;
    lp_note(&d->ctx, "Undone");
    return lp_buffer_append(&d->ctx, &d->arena, &d->urgent, &last.row, sizeof last.row);
}

static bool pick(desk *d, const char *prompt, int key, cli_name *name) {
    return cli_pick_class(d->screen, &d->now.slots.classes, prompt, key, name);
}

/* The keys that need no question. */
static lp_status command(desk *d, int key, size_t row) {
    lp_step step = {0};
    cli_name name, other;
    lp_doubts_free(LP_TAKE(d->doubts));
    d->checked = 0;
    if (key == '!')
        return lp_session_doubts(&d->ctx, d->session, &d->doubts);
    if (key == '+')
        lp_session_plan(d->session, LP_MORE_QUESTIONS);
    if (key == '#')
        LP_TRY(lp_session_audit(&d->ctx, d->session, LP_AUDIT_ROWS, &step));
    if (key == '>' && pick(d, "Find more of", 0, &name))
        LP_TRY(lp_session_find(&d->ctx, d->session, name.text, LP_MORE_QUESTIONS, &step));
    if (key == '~' && pick(d, "Rename", 0, &name) && pick(d, "To", 0, &other)) {
        LP_TRY(lp_session_rename(&d->ctx, d->session, name.text, other.text, &step));
        lp_note(&d->ctx, "Saved: '%s' is now '%s'", name.text, other.text);
    }
    return step.count ? remember(d, row, step) : LP_OK;
}

static lp_status act(desk *d, int key, bool asking, size_t row) {
    if (key == CLI_BACKSPACE || key == CTRL_Z)
        return undo(d);
    if (key && strchr("!+#>~\x1b", key))
        return command(d, key, row);
    if (!asking || (key < ' ' && key != '\n'))
        return LP_OK;
    if (key == ' ' && doubt_shown(d))
        return answer(d, row, doubt_shown(d)->label);
    lp_step step = {0};
    if (key == '/')
        LP_TRY(lp_session_split(&d->ctx, d->session, row, &step));
    d->skipped[row] = key == ' ';
    if (key == ' ' || key == '/')
        return remember(d, row, step);
    cli_name name;
    if (lp_keys_label(&d->keys, key))
        return answer(d, row, lp_keys_label(&d->keys, key));
    return pick(d, "Class", key, &name) ? answer(d, row, name.text) : LP_OK;
}

/* A failure is shown, and the person goes on. */
static void show_failure(desk *d, lp_status status) {
    if (status != LP_OK)
        lp_note(&d->ctx, "%s", d->ctx.message);
}

static lp_status look(desk *d) {
    LP_TRY(lp_session_overview(&d->ctx, d->session, &d->now));
    d->keys = lp_keys_of(&d->now.slots);
    return LP_OK;
}

/* The next look takes in the questions that this adds. */
static lp_status follow(desk *d) {
    size_t skipped = 0;
    for (size_t i = 0; i < d->now.own->count; i++)
        skipped += lp_question_is_open(&d->now.own->at[i]) && d->skipped[d->now.own->at[i].row];
    return lp_session_follow(&d->ctx, d->session, skipped, NULL);
}

lp_status cli_ask_by_keys(cli *app, lp_session *session, FILE *screen) {
    LP_AUTO(desk_clear) desk d = {.session = session, .screen = screen};
    d.ctx = (lp_context){app->ctx.seed, app->ctx.threads, .note = hear, .user = &d};
    LP_TRY(lp_session_prepared(&app->ctx, session, &(const lp_prepared *){0}));
    LP_TRY(lp_context_adopt(&app->ctx, &d.ctx, look(&d)));
    LP_TRY(lp_painter_new(&app->ctx, &d.arena, session->data, &d.painter));
    LP_NEW(&app->ctx, &d.arena, d.skipped, session->data->values.rows);
    cli_clear_bar(app);
    take_over(&d);
    for (;;) {
        size_t row = 0;
        if (!find_row(&d, &row) && session->owed) {
            show_failure(&d, follow(&d));
            show_failure(&d, look(&d));
        }
        const bool asking = find_row(&d, &row);
        fputs("\x1b[H\x1b[J", screen);
        show_failure(&d, asking ? draw_question(&d, row) : draw_result(&d));
        draw_keys(&d);
        fflush(screen);
        show_failure(&d, follow(&d)); /* While the person is looking at the question. */
        const int key = cli_read_key(screen);
        if (key == CLI_END)
            return LP_OK;
        show_failure(&d, act(&d, key, asking, row));
        show_failure(&d, look(&d));
    }
}
