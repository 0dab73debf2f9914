/* The labelling loop, which every front end drives. labelprop.h has most of it; this is what the
 * project's own front ends use besides. session.c and changes.c keep the answers, and work.c
 * computes from them. Each side has a lock, so an answer never waits for a fit. */
#pragma once

#include "answers/log.h"
#include "answers/slots.h"
#include "base/mutex.h"
#include "model/members.h"
#include "select/doubt.h"
#include "select/select.h"

/* What a person's request for more questions, and for an audit, brings. */
enum { LP_MORE_QUESTIONS = 25, LP_AUDIT_ROWS = 50 };

struct lp_session {
    lp_arena arena;
    const lp_data *data;
    lp_options options;
    const char *path; /* Of the answers file, or NULL. */

    pthread_mutex_t log_lock; /* Never wait for another while holding this one. */
    lp_answer_log log;
    lp_buffer steps; /* Each lp_step that is not undone. */

    pthread_mutex_t follow_lock; /* Is taken before the others. */
    atomic_size_t owed;          /* Questions that are planned, and not yet asked. */

    pthread_mutex_t work_lock;
    lp_prepared *own; /* NULL if the preparation is the caller's, or not yet needed. */
    lp_workspace work;
    lp_fit *fit; /* The last one, of the answers at `fit_version` and with `fit_seed`. */
    size_t fit_version;
    uint32_t fit_seed;
};

LP_DEFINE_RELEASE(lp_session)

/* ---- session.c ---- */

/* For a session without a file, and one thread: starts afresh from a copy of `answers`, which may
 * be NULL, under options that have the same features. What was derived from the data is kept. */
lp_status lp_session_restart(lp_context *ctx, lp_session *session, const lp_options *options,
                             const lp_answers *answers);

/* A private copy of the answers as they stand, settled. */
typedef struct lp_snapshot {
    lp_answers *answers; /* Its arena holds the rest. */
    size_t version;
    lp_classes classes; /* Those that any answer names, as they were first met. */
} lp_snapshot;

/* Declares a snapshot that is cleared at the end of the enclosing scope. */
#define LP_SNAPSHOT(name) LP_AUTO(lp_snapshot_clear) lp_snapshot name = {0}

void lp_snapshot_clear(lp_snapshot *snapshot);
/* Replaces the snapshot, unless it fails. */
lp_status lp_session_look(lp_context *ctx, lp_session *session, lp_snapshot *snapshot);
/* Only the version, which is quicker. */
lp_status lp_session_version(lp_context *ctx, lp_session *session, size_t *version);

/* ---- changes.c ---- */

/* Makes changes that are signed already, as one step. Only the person's own deeds can be undone. */
lp_status lp_session_change(lp_context *ctx, lp_session *session, const lp_change *changes,
                            size_t count, bool undoable, lp_step *step);
/* Signed by the session's annotator. */
lp_change lp_session_signed(const lp_session *session, lp_change change);
/* Adds open questions, and makes `also` unless that is NULL, as one step. */
lp_status lp_session_add(lp_context *ctx, lp_session *session, const lp_answers *questions,
                         const lp_change *also, lp_step *step);

/* Undoes the latest step, which is `*step`. One that can no longer be undone is forgotten. */
lp_status lp_session_undo_last(lp_context *ctx, lp_session *session, lp_step *step);

/* ---- classes.c ---- */

/* Offers the classes of a comma list, which may be NULL, and keeps every class's slot from now on.
 */
lp_status lp_session_offer(lp_context *ctx, lp_session *session, const char *list);

/* What the person at a page or a terminal is shown. */
typedef struct lp_overview {
    lp_arena arena;
    size_t version;
    lp_answers *lines, *settled, *own; /* As annotators.h has them. */
    lp_slots slots;
} lp_overview;

/* Declares an overview that is cleared at the end of the enclosing scope. */
#define LP_OVERVIEW(name) LP_AUTO(lp_overview_clear) lp_overview name = {0}

void lp_overview_clear(lp_overview *overview);
/* Replaces the overview, unless it fails. */
lp_status lp_session_overview(lp_context *ctx, lp_session *session, lp_overview *overview);

/* ---- follow.c ---- */

/* Plans as many questions as the person is short of the budget, or more if none is open and all
 * answers name one class, and asks the first of them: all, if they are wanted `at_once`. */
lp_status lp_session_begin(lp_context *ctx, lp_session *session, bool at_once);

/* ---- listing.c ---- */

/* The rows nearest to one of the pool's. `*count` says how many fit, and then how many there are.
 */
lp_status lp_session_neighbours(lp_context *ctx, lp_session *session, size_t row, int32_t *rows,
                                size_t *count);

/* ---- work.c ---- */

/* Appends to `questions` the rows that lp_session_ask would add. */
lp_status lp_session_choose(lp_context *ctx, lp_session *session, size_t count,
                            lp_answers *questions);
/* It lasts as long as the session. */
lp_status lp_session_prepared(lp_context *ctx, lp_session *session, const lp_prepared **prepared);
/* The features of the data's test set, which it must have. They last as long. */
lp_status lp_session_test_views(lp_context *ctx, lp_session *session, const lp_views **views);
/* lp_session_members, for every question at once. */
lp_status lp_session_all_members(lp_context *ctx, lp_arena *arena, lp_session *session,
                                 lp_members *members);
/* lp_session_result, which is quicker for having perhaps no model, with its doubts and the version
 * of its answers. It gives none of these until the answers name two classes. */
lp_status lp_session_progress(lp_context *ctx, lp_session *session, lp_fit **fit,
                              lp_doubts **doubts, size_t *version);
