#include "answers/log.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_TRIES = 20, MOST_NAMED = 5, STILL_MICROSECONDS = 250000 };

/* ---- The file ---- */

static struct stat stamp_of(const char *path) {
    struct stat stamp;
    return stat(path, &stamp) == 0 ? stamp : (struct stat){0};
}

static bool same_stamp(struct stat a, struct stat b) {
    return a.st_ino == b.st_ino && a.st_size == b.st_size && a.st_mtim.tv_sec == b.st_mtim.tv_sec &&
           a.st_mtim.tv_nsec == b.st_mtim.tv_nsec;
}

static void unlock(const int *lock) {
    if (*lock >= 0)
        close(*lock);
}

/* Writers replace the file, so a lock counts only if the file still has its name once it is won.
 * A file that is not there yet is made empty, which reads as no questions. */
static lp_status take_lock(lp_context *ctx, const char *path, int *lock) {
    for (;;) {
        struct stat locked;
        *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (*lock < 0 || flock(*lock, LOCK_EX) != 0 || fstat(*lock, &locked) != 0)
            return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: %s", path, strerror(errno));
        if (locked.st_ino == stamp_of(path).st_ino)
            return LP_OK;
        close(*lock);
    }
}

/* ---- What others did ---- */

/* One reading of the file, on its way to replacing the log's. */
typedef struct draft {
    lp_answers *answers;
    struct stat stamp;
    size_t restored;
} draft;

static void draft_clear(draft *d) {
    lp_answers_free(d->answers);
    *d = (draft){0};
}

static bool same_answer(const char *a, const char *b) {
    return a && b ? lp_labels_agree(a, b) : a == b;
}

static size_t count_changes(const lp_answer_log *log) {
    return log->changes.size / sizeof(lp_change);
}

/* Each row's answer, or NULL. */
static lp_status index_answers(lp_context *ctx, lp_arena *arena, const lp_answer_log *log,
                               const lp_answers *answers, const char ***label_of) {
    LP_NEW(ctx, arena, *label_of, log->data->values.rows);
    for (size_t i = 0; i < answers->count; i++)
        if (answers->at[i].label)
            (*label_of)[answers->at[i].row] = answers->at[i].label;
    return LP_OK;
}

static lp_status read_once(lp_context *ctx, const lp_answer_log *log, draft *d, bool *whole) {
    draft_clear(d);
    d->stamp = stamp_of(log->path);
    LP_TRY(d->stamp.st_size ? lp_answers_read(ctx, log->path, log->data, &d->answers)
                            : lp_answers_new(ctx, &d->answers));
    *whole = !log->answers || d->answers->count >= log->answers->count;
    return LP_OK;
}

/* A file that has shrunk or cannot be read may be in the middle of a save, so it is believed only
 * once it has lain still for a moment. */
static lp_status read_draft(lp_context *ctx, const lp_answer_log *log, draft *d) {
    lp_context quiet = lp_context_inner(ctx, ctx->seed);
    for (int tries = 1;; tries++) {
        bool whole = false;
        const lp_status status = read_once(&quiet, log, d, &whole);
        if (!whole)
            usleep(STILL_MICROSECONDS);
        if (whole || tries == MOST_TRIES || same_stamp(d->stamp, stamp_of(log->path)))
            return lp_context_adopt(ctx, &quiet, status);
    }
}

static lp_status place(lp_context *ctx, lp_answers *answers, size_t row, lp_standing standing) {
    bool found = false;
    for (size_t i = answers->count; i--;) {
        if (answers->at[i].row != row)
            continue;
        found = true;
        answers->at[i].purpose = standing.purpose;
        if (standing.asked)
            LP_TRY(lp_answers_fill(ctx, answers, i, standing.label));
        else
            lp_answers_remove(answers, i);
    }
    if (found || !standing.asked)
        return LP_OK;
    return lp_answers_add(ctx, answers, (lp_question){row, standing.label, standing.purpose});
}

/* Puts back the answers that were given here, were still there at the last look, and are gone. */
static lp_status restore(lp_context *ctx, const lp_answer_log *log, draft *d) {
    LP_SCRATCH(scratch);
    const char **then, **now;
    LP_TRY(index_answers(ctx, &scratch, log, log->answers, &then));
    LP_TRY(index_answers(ctx, &scratch, log, d->answers, &now));
    const lp_change *changes = log->changes.data;
    for (size_t i = 0; i < count_changes(log); i++) {
        const lp_change *change = &changes[i];
        if (!then[change->row] || now[change->row] ||
            !same_answer(then[change->row], change->after.label))
            continue;
        LP_TRY(place(ctx, d->answers, change->row, change->after));
        now[change->row] = change->after.label;
        d->restored++;
    }
    return LP_OK;
}

/* Says which of the known answers the draft has changed or dropped. */
static lp_status tell_changes(lp_context *ctx, const lp_answer_log *log, const draft *d) {
    LP_SCRATCH(scratch);
    const char **now;
    LP_TRY(index_answers(ctx, &scratch, log, d->answers, &now));
    size_t changed = 0;
    for (size_t i = 0; i < log->answers->count; i++) {
        const lp_question *known = &log->answers->at[i];
        if (!known->label || same_answer(known->label, now[known->row]) || ++changed > MOST_NAMED)
            continue;
        if (now[known->row])
            lp_note(ctx, "%s: row %zu was changed elsewhere from '%s' to '%s'", log->path,
                    known->row, known->label, now[known->row]);
        else
            lp_note(ctx, "%s: the answer '%s' for row %zu was removed elsewhere", log->path,
                    known->label, known->row);
    }
    if (changed > MOST_NAMED)
        lp_note(ctx, "%s: %zu more answers were changed or removed elsewhere", log->path,
                changed - MOST_NAMED);
    return LP_OK;
}

static void adopt(lp_answer_log *log, draft *d) {
    lp_answers_free(log->answers);
    log->answers = LP_TAKE(d->answers);
    log->stamp = d->stamp;
    log->version++;
}

/* ---- Changes ---- */

lp_standing lp_standing_of(const lp_answers *answers, size_t row) {
    lp_standing standing = {0};
    for (size_t i = 0; i < answers->count && !standing.label; i++)
        if (answers->at[i].row == row)
            standing = (lp_standing){true, answers->at[i].purpose, answers->at[i].label};
    return standing;
}

static lp_status refuse(lp_context *ctx, size_t row, const char *label) {
    if (!label)
        return LP_FAIL(ctx, LP_BAD_INPUT, "the answer for row %zu was removed elsewhere meanwhile",
                       row);
    return LP_FAIL(ctx, LP_BAD_INPUT, "row %zu was answered '%s' elsewhere meanwhile; that stands",
                   row, label);
}

/* What could not be read back must not be written. */
static lp_status check_readable(lp_context *ctx, const lp_answers *answers) {
    LP_SCRATCH(scratch);
    lp_classes classes = {0};
    for (size_t i = 0; i < answers->count; i++)
        LP_TRY(lp_classes_add(ctx, &scratch, &classes, answers->at[i].label, &(int32_t){0}));
    return LP_OK;
}

static lp_status keep_text(lp_context *ctx, lp_arena *arena, const char **text) {
    return *text ? lp_copy_text(ctx, arena, *text, text) : LP_OK;
}

/* Changes the draft, and lists in `made` what that came to. */
static lp_status apply(lp_context *ctx, lp_answer_log *log, const lp_change *changes, size_t count,
                       draft *d, lp_buffer *made) {
    for (size_t i = 0; i < count; i++) {
        lp_change change = changes[i];
        if (change.row >= log->data->values.rows)
            return LP_FAIL(ctx, LP_BAD_INPUT, "there is no row %zu: %s has rows 0 to %zu",
                           change.row, log->data->source, log->data->values.rows - 1);
        const lp_standing now = lp_standing_of(d->answers, change.row);
        if (now.asked && !change.before.asked && !change.after.label)
            continue;
        if (!same_answer(now.label, change.before.label) &&
            !same_answer(now.label, change.after.label))
            return refuse(ctx, change.row, now.label);
        if (now.purpose == LP_AUDIT)
            change.after.purpose = LP_AUDIT;
        change.before = now;
        LP_TRY(keep_text(ctx, &log->arena, &change.before.label));
        LP_TRY(keep_text(ctx, &log->arena, &change.after.label));
        LP_TRY(place(ctx, d->answers, change.row, change.after));
        LP_TRY(lp_buffer_append(ctx, &log->arena, made, &change, sizeof change));
    }
    return check_readable(ctx, d->answers);
}

/* `*done` stays false if a writer that takes no lock came in between. */
static lp_status try_change(lp_context *ctx, lp_answer_log *log, const lp_change *changes,
                            size_t count, bool *done) {
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, &outputs, log->path, &stream));
    LP_AUTO(unlock) int lock = -1;
    LP_TRY(take_lock(ctx, log->path, &lock));
    LP_AUTO(draft_clear) draft d = {0};
    LP_TRY(read_draft(ctx, log, &d));
    LP_TRY(restore(ctx, log, &d));
    LP_TRY(tell_changes(ctx, log, &d));
    /* With room reserved, the copy shares the log's array, and counts only once it is stored. */
    LP_TRY(lp_buffer_reserve(ctx, &log->arena, &log->changes, count * sizeof *changes));
    lp_buffer made = log->changes;
    LP_TRY(apply(ctx, log, changes, count, &d, &made));

    lp_answers_print(stream, log->data, d.answers);
    LP_TRY(lp_outputs_flush(ctx, &outputs));
    if (!same_stamp(d.stamp, stamp_of(log->path)))
        return LP_OK;
    LP_TRY(lp_data_commit(ctx, log->data, &outputs));
    if (d.restored)
        lp_note(ctx, "%s: was saved elsewhere without %zu of the answers given here; they are back",
                log->path, d.restored);
    d.stamp = stamp_of(log->path);
    adopt(log, &d);
    log->changes = made;
    *done = true;
    return LP_OK;
}

static lp_status change_in_memory(lp_context *ctx, lp_answer_log *log, const lp_change *changes,
                                  size_t count) {
    LP_AUTO(draft_clear) draft d = {0};
    LP_TRY(lp_answers_copy(ctx, log->answers, &d.answers));
    LP_TRY(lp_buffer_reserve(ctx, &log->arena, &log->changes, count * sizeof *changes));
    lp_buffer made = log->changes;
    LP_TRY(apply(ctx, log, changes, count, &d, &made));
    adopt(log, &d);
    log->changes = made;
    return LP_OK;
}

lp_status lp_log_change(lp_context *ctx, lp_answer_log *log, const lp_change *changes, size_t count,
                        lp_step *step) {
    const size_t first = count_changes(log);
    bool done = !log->path;
    if (done)
        LP_TRY(change_in_memory(ctx, log, changes, count));
    for (int tries = 0; !done; tries++) {
        if (tries == MOST_TRIES)
            return LP_FAIL(ctx, LP_IO_ERROR, "%s: another program keeps writing it", log->path);
        LP_TRY(try_change(ctx, log, changes, count, &done));
    }
    *step = (lp_step){first, count_changes(log) - first};
    return LP_OK;
}

lp_status lp_log_undo(lp_context *ctx, lp_answer_log *log, lp_step step) {
    LP_SCRATCH(scratch);
    lp_change *changes;
    LP_NEW(ctx, &scratch, changes, step.count);
    for (size_t i = 0; i < step.count; i++) {
        const lp_change *made = &lp_log_changes(log, step)[step.count - 1 - i];
        changes[i] = (lp_change){made->row, made->after, made->before};
    }
    return lp_log_change(ctx, log, changes, step.count, &step);
}

lp_status lp_log_refresh(lp_context *ctx, lp_answer_log *log) {
    if (!log->path || same_stamp(log->stamp, stamp_of(log->path)))
        return LP_OK;
    LP_AUTO(draft_clear) draft d = {0};
    LP_TRY(read_draft(ctx, log, &d));
    LP_TRY(restore(ctx, log, &d));
    if (d.restored)
        return lp_log_change(ctx, log, NULL, 0, &(lp_step){0});
    LP_TRY(tell_changes(ctx, log, &d));
    adopt(log, &d);
    return LP_OK;
}

lp_status lp_log_reset(lp_context *ctx, lp_answer_log *log, const lp_answers *answers) {
    LP_AUTO(draft_clear) draft d = {0};
    LP_TRY(answers ? lp_answers_copy(ctx, answers, &d.answers) : lp_answers_new(ctx, &d.answers));
    LP_TRY(lp_answers_check(ctx, d.answers, log->data));
    adopt(log, &d);
    lp_arena_clear(&log->arena);
    log->changes = (lp_buffer){0};
    return LP_OK;
}

lp_status lp_log_open(lp_context *ctx, const char *path, const lp_data *data, lp_answer_log *log) {
    *log = (lp_answer_log){.path = path, .data = data};
    if (!path)
        return lp_log_reset(ctx, log, NULL);
    if (strcmp(path, "-") == 0)
        return LP_FAIL(ctx, LP_BAD_OPTION, "answers are kept in a file; '-' is standard input");
    LP_AUTO(draft_clear) draft d = {0};
    LP_TRY(read_once(ctx, log, &d, &(bool){false}));
    adopt(log, &d);
    return LP_OK;
}

void lp_log_close(lp_answer_log *log) {
    lp_answers_free(log->answers);
    lp_arena_clear(&log->arena);
    *log = (lp_answer_log){0};
}
