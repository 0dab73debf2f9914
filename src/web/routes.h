/* What the server offers. A request that reaches a route has passed every check. */
#pragma once

#include "base/texts.h"
#include "render/picture.h"
#include "report/json.h"
#include "session/session.h"

#include <stdatomic.h>

enum { LP_MOST_LISTED = 64, LP_MOST_SHOWN = 200 }; /* Rows in a request, and fields of a row. */

/* What all requests share. */
typedef struct lp_site {
    lp_session *session;
    const char *token;
    char *const *command; /* The `labelprop run` that gives the same result. */
    lp_painter painter;
    lp_rows mapped; /* The rows that the map shows. */
    atomic_bool ready;

    pthread_mutex_t fit_lock;
    lp_fit *fit; /* The latest that the page was told of, or NULL. */
    lp_arena trend_arena;
    lp_buffer trend;

    pthread_mutex_t map_lock;
    lp_arena map_arena;
    const int32_t *dot_of; /* For each row, once the map is made. */

    pthread_mutex_t notes_lock;
    lp_arena notes_arena;
    lp_texts notes;
    char stage[128]; /* What is being done before the first questions. */
} lp_site;

typedef struct lp_call {
    lp_site *site;
    const json_t *arguments; /* A POST's body, or the query's `with`; NULL if there are none. */
    FILE *reply;
} lp_call;

typedef lp_status lp_handler(lp_context *ctx, const lp_call *call);

typedef struct lp_route {
    const char *method, *path, *type;
    lp_handler *handle;
    const char *text; /* The reply, if there is no handler. */
    bool download, lasting;
} lp_route;

/* NULL if there is none. */
const lp_route *lp_route_find(const char *method, const char *path);

/* The row that a JSON value names. */
lp_status lp_call_row(lp_context *ctx, const lp_call *call, const json_t *value, size_t *row);

/* The rows of an argument that is a list. */
lp_status lp_call_rows(lp_context *ctx, const lp_call *call, size_t rows[LP_MOST_LISTED],
                       size_t *count);
/* A member of the argument; NULL or 0 if it has no such. */
const char *lp_call_text(const lp_call *call, const char *name);
size_t lp_call_count(const lp_call *call, const char *name);

static inline lp_status lp_call_malformed(lp_context *ctx) {
    return LP_FAIL(ctx, LP_BAD_OPTION, "the request is malformed");
}

/* A string from text that need not be UTF-8, such as a file's name. */
json_t *lp_json_text(const char *text);

/* state.c: the answers file. A change is answered with the state and the rows of its step. */
lp_handler lp_get_state;
lp_status lp_send_state(lp_context *ctx, const lp_call *call, lp_step step);
/* questions.c: changes to it. */
lp_handler lp_post_answers, lp_post_withdrawals, lp_post_decisions, lp_post_rename, lp_post_undo,
    lp_post_more, lp_post_follow, lp_post_audit, lp_post_find, lp_post_mixed;
/* rows.c: what rows look like. */
lp_handler lp_get_pool, lp_get_pictures, lp_get_photo, lp_get_fields;
/* browse.c: getting about the pool. */
lp_handler lp_get_map, lp_get_members, lp_post_list;
/* results.c: what follows from the answers. */
lp_handler lp_get_result, lp_get_labels, lp_get_model, lp_get_report;
