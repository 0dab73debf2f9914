/* The labelling page's server. It listens on the loopback interface alone, and answers only
 * requests that carry its token and come from its own page. */
#pragma once

#include "session/session.h"

typedef struct lp_server lp_server;

/* Port 0 is any free one. Requests are served on other threads, with the context's seed and thread
 * count; its notes are heard from those threads, one at a time. The report quotes `command`, an
 * argument vector. */
lp_status lp_server_start(lp_context *ctx, lp_session *session, uint16_t port, char *const *command,
                          lp_server **server);
/* With the token. */
const char *lp_server_address(const lp_server *server);
/* For work of the caller's own, whose notes the page should show too. */
lp_context lp_server_context(lp_server *server);
/* Lets the page know that the first questions are there. */
void lp_server_ready(lp_server *server);
/* Waits for the requests under way. */
void lp_server_free(lp_server *server);

LP_DEFINE_RELEASE(lp_server)
