/* The labelling loop, which every front end drives. labelprop.h has most of it; this is what the
 * project's own front ends use besides. session.c keeps the answers, and work.c computes from them.
 * Each has a lock, so an answer never waits for a fit. */
#pragma once

#include "answers/log.h"
#include "base/mutex.h"
#include "model/members.h"
#include "select/doubt.h"

/* What a person's request for more questions, and for an audit, brings. */
enum { LP_MORE_QUESTIONS = 25, LP_AUDIT_ROWS = 50 };

struct lp_session {
    lp_arena arena;
    const lp_data *data;
    lp_options options;
    const char *path; /* Of the answers file, or NULL. */

    pthread_mutex_t log_lock; /* Never wait for the other while holding this one. */
    lp_answer_log log;
    lp_buffer steps; /* Each lp_step that is not undone. */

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

/* A private copy of the answers as they stand. */
typedef struct lp_snapshot {
    lp_answers *answers; /* Its arena holds the rest. */
    size_t version;
    lp_classes classes; /* Those that any answer names, as they were first met... */
    lp_classes sorted;  /* ...and in natural order. */
} lp_snapshot;

/* Declares a snapshot that is cleared at the end of the enclosing scope. */
#define LP_SNAPSHOT(name) LP_AUTO(lp_snapshot_clear) lp_snapshot name = {0}

void lp_snapshot_clear(lp_snapshot *snapshot);
/* Replaces the snapshot, unless it fails. */
lp_status lp_session_look(lp_context *ctx, lp_session *session, lp_snapshot *snapshot);
/* Only the version, which is quicker. */
lp_status lp_session_version(lp_context *ctx, lp_session *session, size_t *version);
/* Adds open questions, and makes `also` unless that is NULL, as one step. */
lp_status lp_session_add(lp_context *ctx, lp_session *session, const lp_answers *questions,
                         const lp_change *also, lp_step *step);

/* ---- work.c ---- */

/* If no question is open, asks as many as the answers are short of the budget, or more if they all
 * name one class. */
lp_status lp_session_begin(lp_context *ctx, lp_session *session);
/* It lasts as long as the session. */
lp_status lp_session_prepared(lp_context *ctx, lp_session *session, const lp_prepared **prepared);
/* The features of the data's test set, which it must have. They last as long. */
lp_status lp_session_test_views(lp_context *ctx, lp_session *session, const lp_views **views);
/* lp_session_members, for every question at once. */
lp_status lp_session_all_members(lp_context *ctx, lp_arena *arena, lp_session *session,
                                 lp_members *members);
/* lp_session_result, and the version of the answers that it is for. */
lp_status lp_session_fit(lp_context *ctx, lp_session *session, lp_fit **fit, size_t *version);
