/* What the server offers. A request that reaches a route has passed every check. */
#pragma once

#include "base/texts.h"
#include "render/picture.h"
#include "report/json.h"
#include "session/session.h"
#include "web/keys.h"

#include <stdatomic.h>

/* What all requests share. */
typedef struct lp_site {
    lp_session *session;
    const char *token;
    char *const *command; /* The `labelprop run` that gives the same result. */
    lp_painter painter;
    lp_rows mapped; /* The rows that the map shows. */
    atomic_bool ready;

    pthread_mutex_t keys_lock;
    lp_keys keys;
    pthread_mutex_t notes_lock;
    lp_arena notes_arena;
    lp_texts notes;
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

/* A string from text that need not be UTF-8, such as a file's name. */
json_t *lp_json_text(const char *text);

/* questions.c: the answers file, and changes to it. */
lp_handler lp_get_state, lp_post_answers, lp_post_undo, lp_post_more, lp_post_mixed;
/* rows.c: what rows look like. */
lp_handler lp_get_pool, lp_get_pictures, lp_get_photo, lp_get_fields;
/* results.c: what follows from the answers. */
lp_handler lp_get_map, lp_get_members, lp_get_result, lp_get_labels, lp_get_model, lp_get_report;
