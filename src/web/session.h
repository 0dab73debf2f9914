/* One sitting of a person with a pool: what the page and the terminal both drive. Any thread may
 * call, with a context of its own. The file and the computing have a lock each, so an answer never
 * waits for a fit. */
#pragma once

#include "answers/log.h"
#include "experiment/run.h"
#include "web/keys.h"

#include <pthread.h>

/* What one request for more questions, for an audit and for the doubtful answers brings. */
enum { LP_MORE_QUESTIONS = 25, LP_AUDIT_ROWS = 50, LP_DOUBTS_SHOWN = 10 };

static inline void lp_unlock(pthread_mutex_t *const *lock) {
    pthread_mutex_unlock(*lock);
}

/* Holds a mutex to the end of the enclosing scope. */
#define LP_HOLD(mutex)                                                                             \
    LP_AUTO(lp_unlock) __attribute__((unused)) pthread_mutex_t *const held_ = (mutex);             \
    pthread_mutex_lock(held_)

typedef struct lp_sitting {
    const lp_data *data;
    lp_options options;

    pthread_mutex_t file_lock; /* Never wait for the other while holding this one. */
    lp_answer_log log;
    lp_keys keys;

    pthread_mutex_t work_lock;
    lp_prepared *prepared; /* NULL until it is needed. */
    lp_answers *fitted;    /* What `run` was made from... */
    size_t fitted_version; /* ...as the file stood at this version. */
    lp_run run;
} lp_sitting;

/* Declares a sitting that is closed at the end of the enclosing scope. */
#define LP_SITTING(name)                                                                           \
    LP_AUTO(lp_sitting_close)                                                                      \
    lp_sitting name = {.file_lock = PTHREAD_MUTEX_INITIALIZER,                                     \
                       .work_lock = PTHREAD_MUTEX_INITIALIZER}

/* Quick: it only reads the file. `path` and `data` must outlive the sitting. */
lp_status lp_sitting_open(lp_context *ctx, const char *path, const lp_data *data,
                          const lp_options *options, lp_sitting *sitting);
/* If no question is open, asks as many as the file is short of the budget. */
lp_status lp_sitting_begin(lp_context *ctx, lp_sitting *sitting);
void lp_sitting_close(lp_sitting *sitting);

/* ---- Quick ---- */

/* A private copy of the file as it stands. */
typedef struct lp_snapshot {
    lp_answers *answers; /* Its arena holds the rest. */
    size_t version;
    lp_classes classes; /* Those that any answer names, in natural order. */
    lp_keys keys;
} lp_snapshot;

/* Declares a snapshot that is cleared at the end of the enclosing scope. */
#define LP_SNAPSHOT(name) LP_AUTO(lp_snapshot_clear) lp_snapshot name = {0}

void lp_snapshot_clear(lp_snapshot *snapshot);
/* Replaces the snapshot, unless it fails. */
lp_status lp_sitting_look(lp_context *ctx, lp_sitting *sitting, lp_snapshot *snapshot);
/* Only the version, which is quicker still. */
lp_status lp_sitting_version(lp_context *ctx, lp_sitting *sitting, size_t *version);

/* `was` is the answer that the person saw the row with; either may be NULL. */
static inline lp_change lp_answering(size_t row, const char *was, const char *label) {
    return (lp_change){row, {true, LP_TRAIN, was}, {true, LP_TRAIN, label}};
}

lp_status lp_sitting_change(lp_context *ctx, lp_sitting *sitting, const lp_change *changes,
                            size_t count, lp_step *step);
lp_status lp_sitting_undo(lp_context *ctx, lp_sitting *sitting, lp_step step);

/* ---- Slow ---- */

/* Each adds its questions at the end of the file. */
lp_status lp_sitting_ask(lp_context *ctx, lp_sitting *sitting, lp_purpose purpose, size_t count,
                         lp_step *step);
lp_status lp_sitting_split(lp_context *ctx, lp_sitting *sitting, size_t row, lp_step *step);

/* These need the work lock held. They fill `prepared`, and bring `run` up to date with the file. */
lp_status lp_sitting_prepare(lp_context *ctx, lp_sitting *sitting);
lp_status lp_sitting_fit(lp_context *ctx, lp_sitting *sitting);
