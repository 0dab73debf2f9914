/* An answers file that others may be changing too: a second tab, another process, a spreadsheet.
 *
 * Each change locks the file, parses it afresh if its bytes have changed, checks that its rows
 * still stand as the caller last saw them, and is on the disk before the call returns. A
 * spreadsheet takes no lock and saves whatever it once opened, so answers given through this log
 * that vanish from the file are put back, and all of them are if it is deleted or emptied. That,
 * and every answer that somebody else changes, is told in a note. */
#pragma once

#include "answers/file.h"

#include <sys/stat.h>

/* How one row stands in the file, for one annotator. All zero is a row that is not there. */
typedef struct lp_standing {
    bool asked;
    lp_purpose purpose;
    const char *label;
    lp_audit_pool pool;
    const char *annotator;
    uint16_t slot;
    bool confirmed;
} lp_standing;

typedef struct lp_change {
    size_t row;
    lp_standing before, after;
    const char *by; /* It changes this annotator's line, or else an unsigned one. */
} lp_change;

typedef struct lp_answer_log {
    lp_arena arena;
    const char *path;
    const lp_data *data;
    lp_answers *answers; /* As last read or written. Every call below may replace it. */
    size_t version;      /* Grows whenever that happens. */
    struct stat stamp;   /* Of the file at that time; all zero if there was none. */
    lp_buffer changes;   /* Every lp_change that was made, in order. */
    lp_answers *parsed;  /* The last reading, which `answers` borrows from. */
    uint64_t hash;       /* Of the file's bytes that `answers` stands for. */
    mode_t mode;         /* The file's, in case it has to be made again. */
    lp_answers_printer printer;
    const char *annotator; /* Hears of no changes to the lines of others. */
    bool keeps_slots;      /* Classes get them, with these lp_offer in mind. */
    lp_buffer offers;
} lp_answer_log;

/* The file need not exist, and with a NULL `path` there is none. It and `data` must outlive the
 * log. */
lp_status lp_log_open(lp_context *ctx, const char *path, const lp_data *data, lp_answer_log *log);
/* For a log without a file: starts afresh from a copy of `answers`, which may be NULL. */
lp_status lp_log_reset(lp_context *ctx, lp_answer_log *log, const lp_answers *answers);
void lp_log_close(lp_answer_log *log);

/* Takes in what others have written. Cheap if that is nothing. */
lp_status lp_log_refresh(lp_context *ctx, lp_answer_log *log);

/* Makes all the changes or none. It fails if a row's answer is neither the one before nor the one
 * after. An open question about a row that is already there is left out. */
lp_status lp_log_change(lp_context *ctx, lp_answer_log *log, const lp_change *changes, size_t count,
                        lp_step *step);
lp_status lp_log_undo(lp_context *ctx, lp_answer_log *log, lp_step step);

lp_standing lp_question_standing(const lp_question *question);
/* Of the line that a change `by` somebody would go to. */
lp_standing lp_standing_for(const lp_answers *answers, size_t row, const char *by);
/* In answers that are settled, or one annotator's. */
lp_standing lp_standing_of(const lp_answers *answers, size_t row);

static inline const lp_change *lp_log_changes(const lp_answer_log *log, lp_step step) {
    return (const lp_change *)log->changes.data + step.first;
}
