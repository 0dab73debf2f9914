#include "answers/log.h"

#include "answers/annotators.h"
#include "answers/slots.h"
#include "base/files/lock.h"
#include "base/files/names.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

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

/* Without a lock of its own, the descriptor is opened here. A missing file has no bytes. */
static lp_status read_bytes(lp_context *ctx, lp_arena *arena, const char *path, const lp_lock *lock,
                            lp_buffer *bytes) {
    enum { BLOCK = 1 << 16 };
    const bool locked = lock && lp_lock_is_named(lock, path);
    const int descriptor = locked ? lock->descriptor : open(path, O_RDONLY | O_CLOEXEC);
    lp_status status = lp_buffer_reserve(ctx, arena, bytes, (size_t)stamp_of(path).st_size + BLOCK);
    ssize_t got = descriptor >= 0 ? 1 : errno == ENOENT ? 0 : -1;
    while (status == LP_OK && got > 0) {
        got = pread(descriptor, (char *)bytes->data + bytes->size, BLOCK, (off_t)bytes->size);
        bytes->size += got > 0 ? (size_t)got : 0;
        status = lp_buffer_reserve(ctx, arena, bytes, got > 0 ? BLOCK : 0);
    }
    if (got < 0)
        status = LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot read: %s", path, strerror(errno));
    if (!locked && descriptor >= 0)
        close(descriptor);
    return status;
}

/* ---- Drafts ---- */

/* The answers as they are about to be, on their way to replacing the log's. */
typedef struct draft {
    lp_answers *parsed; /* NULL if the file has nothing new. */
    lp_answers *answers;
    struct stat stamp;
    uint64_t hash;
    bool emptied;
    size_t restored;
    /* Each row's last question, and each question's earlier one about its row; counted from 1. */
    lp_arena arena;
    uint32_t *last, *earlier;
} draft;

static void draft_clear(draft *d) {
    lp_answers_free(d->answers);
    lp_answers_free(d->parsed);
    lp_arena_clear(&d->arena);
    *d = (draft){0};
}

static void link_question(draft *d, size_t index) {
    uint32_t *last = &d->last[d->answers->at[index].row];
    d->earlier[index] = *last;
    *last = (uint32_t)index + 1;
}

/* With room for `more` questions. */
static lp_status link_all(lp_context *ctx, lp_arena *arena, size_t rows, size_t more, draft *d) {
    LP_NEW(ctx, arena, d->last, rows);
    LP_NEW(ctx, arena, d->earlier, d->answers->count + more);
    for (size_t i = 0; i < d->answers->count; i++)
        link_question(d, i);
    return LP_OK;
}

static lp_status start_draft(lp_context *ctx, const lp_answer_log *log, size_t more, draft *d) {
    LP_TRY(lp_answers_borrow(ctx, d->parsed ? d->parsed : log->answers, &d->answers));
    return link_all(ctx, &d->arena, log->data->values.rows, more, d);
}

lp_standing lp_question_standing(const lp_question *question) {
    return (lp_standing){.asked = true,
                         .purpose = question->purpose,
                         .label = question->label,
                         .pool = question->pool,
                         .annotator = question->annotator,
                         .slot = question->slot,
                         .confirmed = question->confirmed};
}

/* The row's next line that this annotator signed, from the one at `at` back; or 0. */
static uint32_t next_line(const draft *d, uint32_t at, size_t row, const char *annotator) {
    while (at && (d->answers->at[at - 1].row != row ||
                  !lp_same_annotator(d->answers->at[at - 1].annotator, annotator)))
        at = d->earlier[at - 1];
    return at;
}

/* Who signed the lines that a change `by` somebody goes to. */
static const char *signer_for(const draft *d, size_t row, const char *by) {
    return lp_is_decision(by) || next_line(d, d->last[row], row, by) ? by : NULL;
}

static lp_standing standing_in(const draft *d, size_t row, const char *by) {
    const char *signer = signer_for(d, row, by);
    lp_standing standing = {0};
    for (uint32_t at = d->last[row]; !standing.label && (at = next_line(d, at, row, signer));
         at = d->earlier[at - 1])
        standing = lp_question_standing(&d->answers->at[at - 1]);
    return standing;
}

/* A question that is taken back stays, without a row, until lp_answers_sweep. */
static lp_status place(lp_context *ctx, draft *d, size_t row, const char *by,
                       lp_standing standing) {
    const char *signer = signer_for(d, row, by);
    if (standing.asked && !next_line(d, d->last[row], row, signer)) {
        LP_TRY(lp_answers_add(ctx, d->answers, (lp_question){.row = row, .annotator = signer}));
        link_question(d, d->answers->count - 1);
    }
    for (uint32_t at = d->last[row]; (at = next_line(d, at, row, signer));
         at = d->earlier[at - 1]) {
        lp_question *question = &d->answers->at[at - 1];
        question->row = standing.asked ? row : LP_UNMATCHED;
        question->purpose = standing.purpose;
        question->pool = standing.pool;
        question->slot = standing.slot;
        question->confirmed = standing.confirmed;
        LP_TRY(lp_answers_fill(ctx, d->answers, at - 1, standing.label));
        LP_TRY(lp_answers_sign(ctx, d->answers, at - 1, standing.annotator));
    }
    return LP_OK;
}

static void adopt(lp_answer_log *log, draft *d) {
    lp_answers_free(log->answers);
    log->answers = LP_TAKE(d->answers);
    if (d->parsed) {
        lp_answers_free(log->parsed);
        log->parsed = LP_TAKE(d->parsed);
    }
    log->stamp = d->stamp;
    log->hash = d->hash;
    log->version++;
}

/* ---- What others did ---- */

static bool same_answer(const lp_answer_log *log, const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 || lp_classes_agree(&log->data->classes, a, b) : a == b;
}

static size_t count_changes(const lp_answer_log *log) {
    return log->changes.size / sizeof(lp_change);
}

static bool has_answers(const lp_answers *answers) {
    return answers->lost.size || lp_answers_tally(answers, LP_TRAIN).answered ||
           lp_answers_tally(answers, LP_AUDIT).answered;
}

static lp_status read_once(lp_context *ctx, const lp_answer_log *log, const lp_lock *lock, draft *d,
                           bool *whole) {
    LP_SCRATCH(scratch);
    lp_buffer bytes = {0};
    draft_clear(d);
    d->stamp = stamp_of(log->path);
    LP_TRY(read_bytes(ctx, &scratch, log->path, lock, &bytes));
    d->hash = XXH3_64bits(bytes.data, bytes.size);
    *whole = log->answers && d->hash == log->hash;
    if (*whole)
        return LP_OK;
    LP_AUTO(lp_input_close) lp_input input = lp_input_memory(log->path, bytes.data, bytes.size);
    LP_TRY(lp_input_starts_with(&input, "\x1f\x8b") /* gzip */
               ? lp_answers_read(ctx, log->path, log->data, &d->parsed)
               : lp_answers_parse(ctx, &input, log->data, &d->parsed));
    *whole = !log->answers || d->parsed->count >= log->answers->count;
    /* A header alone may be what is left when another process takes its questions back. */
    d->emptied = !*whole && !d->parsed->count && !d->parsed->lost.size &&
                 (!bytes.size || has_answers(log->answers));
    if (d->emptied)
        lp_answers_free(LP_TAKE(d->parsed));
    return LP_OK;
}

/* A file that has shrunk or cannot be read may be in the middle of a save, so it is believed only
 * once it has lain still for a moment. */
static lp_status read_settled(lp_context *ctx, const lp_answer_log *log, const lp_lock *lock,
                              draft *d) {
    lp_context quiet = lp_context_inner(ctx, ctx->seed);
    for (int tries = 1;; tries++) {
        bool whole = false;
        const lp_status status = read_once(&quiet, log, lock, d, &whole);
        if (!whole)
            usleep(STILL_MICROSECONDS);
        if (whole || tries == MOST_TRIES || same_stamp(d->stamp, stamp_of(log->path)))
            return lp_context_adopt(ctx, &quiet, status);
    }
}

/* Puts back the answers that were given here, were still there at the last look, and are gone. */
static lp_status restore(lp_context *ctx, const lp_answer_log *log, draft *d) {
    if (!log->answers)
        return LP_OK;
    draft before = {.answers = log->answers};
    LP_TRY(link_all(ctx, &d->arena, log->data->values.rows, 0, &before));
    const lp_change *changes = log->changes.data;
    for (size_t i = 0; i < count_changes(log); i++) {
        const lp_change *change = &changes[i];
        const lp_standing then = standing_in(&before, change->row, change->by);
        if (!then.label || standing_in(d, change->row, change->by).label ||
            !same_answer(log, then.label, change->after.label))
            continue;
        LP_TRY(place(ctx, d, change->row, change->by, then));
        d->restored++;
    }
    return LP_OK;
}

/* The file as it is now, with room for `more` questions, and with our answers put back. */
static lp_status read_draft(lp_context *ctx, const lp_answer_log *log, const lp_lock *lock,
                            size_t more, draft *d) {
    LP_TRY(read_settled(ctx, log, lock, d));
    LP_TRY(start_draft(ctx, log, more + (d->parsed ? count_changes(log) : 0), d));
    return d->parsed ? restore(ctx, log, d) : LP_OK;
}

/* Says which of the known answers the draft has changed or dropped. */
static void tell_changes(const lp_context *ctx, const lp_answer_log *log, const draft *d) {
    size_t changed = 0;
    for (size_t i = 0; d->parsed && i < log->answers->count; i++) {
        const lp_question *known = &log->answers->at[i];
        const char *now = standing_in(d, known->row, known->annotator).label;
        if (!known->label || !lp_same_annotator(known->annotator, log->annotator) ||
            same_answer(log, known->label, now) || ++changed > MOST_NAMED)
            continue;
        if (now)
            lp_note(ctx, "%s: row %zu was changed elsewhere from '%s' to '%s'", log->path,
                    known->row, known->label, now);
        else
            lp_note(ctx, "%s: the answer '%s' for row %zu was removed elsewhere", log->path,
                    known->label, known->row);
    }
    if (changed > MOST_NAMED)
        lp_note(ctx, "%s: %zu more answers were changed or removed elsewhere", log->path,
                changed - MOST_NAMED);
}

/* ---- Changes ---- */

lp_standing lp_standing_of(const lp_answers *answers, size_t row) {
    lp_standing standing = {0};
    for (size_t i = 0; i < answers->count && !standing.label; i++)
        if (answers->at[i].row == row)
            standing = lp_question_standing(&answers->at[i]);
    return standing;
}

lp_standing lp_standing_for(const lp_answers *answers, size_t row, const char *by) {
    lp_standing own = {0}, other = {0};
    for (const lp_question *q = answers->at; q < answers->at + answers->count && !own.label; q++)
        if (q->row == row && lp_same_annotator(q->annotator, by))
            own = lp_question_standing(q);
        else if (q->row == row && !q->annotator && !other.label && !lp_is_decision(by))
            other = lp_question_standing(q);
    return own.asked ? own : other;
}

static lp_status refuse(lp_context *ctx, size_t row, const char *label) {
    if (!label)
        return LP_FAIL(ctx, LP_BAD_INPUT, "the answer for row %zu was removed elsewhere meanwhile",
                       row);
    return LP_FAIL(ctx, LP_BAD_INPUT, "row %zu was answered '%s' elsewhere meanwhile; that stands",
                   row, label);
}

static lp_status keep_texts(lp_context *ctx, lp_arena *arena, lp_change *change) {
    const char **texts[] = {&change->before.label, &change->before.annotator, &change->after.label,
                            &change->after.annotator, &change->by};
    for (size_t i = 0; i < LP_COUNT(texts); i++)
        if (*texts[i])
            LP_TRY(lp_copy_text(ctx, arena, *texts[i], texts[i]));
    return LP_OK;
}

/* Classes that were met elsewhere have their slots before a change can bring new ones. */
static lp_status fill_slots(lp_context *ctx, const lp_answer_log *log, lp_answers *answers) {
    for (size_t i = 0; log->keeps_slots && i < answers->count; i++)
        if (answers->at[i].label && !answers->at[i].slot)
            return lp_slots_mark(ctx, log->data, &log->offers, answers);
    return LP_OK;
}

/* Changes the draft, and lists in `made` what that came to. */
static lp_status apply(lp_context *ctx, lp_answer_log *log, const lp_change *changes, size_t count,
                       draft *d, lp_buffer *made) {
    LP_TRY(fill_slots(ctx, log, d->answers));
    for (size_t i = 0; i < count; i++) {
        lp_change change = changes[i];
        if (change.row >= log->data->values.rows)
            return LP_FAIL(ctx, LP_BAD_INPUT, "there is no row %zu: %s has rows 0 to %zu",
                           change.row, log->data->source, log->data->values.rows - 1);
        LP_TRY(lp_label_check(ctx, change.after.label));
        const lp_standing now = standing_in(d, change.row, change.by);
        if (now.asked && !change.before.asked && !change.after.label)
            continue;
        if (!same_answer(log, now.label, change.before.label) &&
            !same_answer(log, now.label, change.after.label))
            return refuse(ctx, change.row, now.label);
        if (now.purpose == LP_AUDIT) {
            change.after.purpose = LP_AUDIT;
            change.after.pool = now.pool;
        }
        change.before = now;
        if (!change.after.slot && same_answer(log, now.label, change.after.label))
            change.after.slot = now.slot;
        LP_TRY(keep_texts(ctx, &log->arena, &change));
        LP_TRY(place(ctx, d, change.row, change.by, change.after));
        LP_TRY(lp_buffer_append(ctx, &log->arena, made, &change, sizeof change));
    }
    lp_answers_sweep(d->answers);
    if (log->keeps_slots)
        return lp_slots_mark(ctx, log->data, &log->offers, d->answers);
    return d->answers->count > LP_MOST_CLASSES ? lp_answers_check_classes(ctx, d->answers) : LP_OK;
}

static void tell_repairs(const lp_context *ctx, const lp_answer_log *log, const draft *d) {
    if (d->emptied)
        lp_note(ctx, "%s: was deleted or emptied elsewhere; its answers are back", log->path);
    if (d->restored)
        lp_note(ctx, "%s: was saved elsewhere without %zu of the answers given here; they are back",
                log->path, d->restored);
}

/* Stays false in `*done` if a writer that takes no lock came in between. */
static lp_status store(lp_context *ctx, lp_answer_log *log, lp_outputs *outputs, FILE *stream,
                       draft *d, bool *done) {
    const lp_buffer *text = &log->printer.text;
    LP_TRY(lp_answers_print(ctx, &log->printer, d->answers));
    fwrite(text->data, 1, text->size, stream);
    LP_TRY(lp_outputs_flush(ctx, outputs));
    if (!same_stamp(d->stamp, stamp_of(log->path)))
        return LP_OK;
    LP_TRY(lp_data_commit(ctx, log->data, outputs));
    if (d->emptied && log->mode)
        chmod(log->path, log->mode);
    log->mode = stamp_of(log->path).st_mode & ALLPERMS;
    d->hash = XXH3_64bits(text->data, text->size);
    d->stamp = (struct stat){.st_size = -1}; /* Another writer may have been quicker than a stat. */
    *done = true;
    return LP_OK;
}

static lp_status try_change(lp_context *ctx, lp_answer_log *log, const lp_change *changes,
                            size_t count, bool *done) {
    LP_OUTPUTS(outputs);
    LP_LOCK(lock);
    FILE *stream = NULL;
    LP_AUTO(draft_clear) draft d = {0};
    if (log->path) {
        LP_TRY(lp_outputs_open(ctx, &outputs, log->path, &stream));
        LP_TRY(lp_lock_take(ctx, log->path, &lock));
    }
    LP_TRY(log->path ? read_draft(ctx, log, &lock, count, &d) : start_draft(ctx, log, count, &d));
    tell_changes(ctx, log, &d);
    /* With room reserved, the copy shares the log's array, and counts only once it is stored. */
    LP_TRY(lp_buffer_reserve(ctx, &log->arena, &log->changes, count * sizeof *changes));
    lp_buffer made = log->changes;
    LP_TRY(apply(ctx, log, changes, count, &d, &made));
    *done = !log->path;
    if (log->path)
        LP_TRY(store(ctx, log, &outputs, stream, &d, done));
    if (*done) {
        tell_repairs(ctx, log, &d);
        adopt(log, &d);
        log->changes = made;
    }
    return LP_OK;
}

lp_status lp_log_change(lp_context *ctx, lp_answer_log *log, const lp_change *changes, size_t count,
                        lp_step *step) {
    const size_t first = count_changes(log);
    bool done = false;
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
        changes[i] = (lp_change){
            .row = made->row, .before = made->after, .after = made->before, .by = made->by};
    }
    return lp_log_change(ctx, log, changes, step.count, &step);
}

lp_status lp_log_refresh(lp_context *ctx, lp_answer_log *log) {
    if (!log->path || same_stamp(log->stamp, stamp_of(log->path)))
        return LP_OK;
    LP_AUTO(draft_clear) draft d = {0};
    LP_TRY(read_draft(ctx, log, NULL, 0, &d));
    if (d.restored || d.emptied)
        return lp_log_change(ctx, log, NULL, 0, &(lp_step){0});
    tell_changes(ctx, log, &d);
    log->stamp = d.stamp;
    if (d.parsed)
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
    *log = (lp_answer_log){.path = path, .data = data, .printer.data = data};
    if (!path)
        return lp_log_reset(ctx, log, NULL);
    if (strcmp(path, "-") == 0)
        return LP_FAIL(ctx, LP_BAD_OPTION, "answers are kept in a file; '-' is standard input");
    LP_AUTO(draft_clear) draft d = {0};
    LP_TRY(read_once(ctx, log, NULL, &d, &(bool){false}));
    LP_TRY(lp_answers_borrow(ctx, d.parsed, &d.answers));
    log->mode = d.stamp.st_mode & ALLPERMS;
    adopt(log, &d);
    /* The printer learns the rows now, so that the first answer is as quick as any other. */
    return lp_answers_print(ctx, &log->printer, log->answers);
}

void lp_log_close(lp_answer_log *log) {
    lp_answers_free(log->answers);
    lp_answers_free(log->parsed);
    lp_answers_printer_clear(&log->printer);
    lp_arena_clear(&log->arena);
    *log = (lp_answer_log){0};
}
