#include "web/server.h"

#include "web/routes.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TOKEN_BYTES = 16,
    LARGEST_BODY = 1 << 20,
    MOST_CONNECTIONS = 128,
    IDLE_SECONDS = 300,
    MAPPED_ROWS = 3000
};

struct lp_server {
    lp_arena arena;
    lp_context caller;
    lp_site site;
    char token[2 * TOKEN_BYTES + 1];
    const char *address;
    struct MHD_Daemon *daemon;
};

/* A request, while its body arrives. */
typedef struct request {
    lp_arena arena;
    lp_context ctx;
    const lp_route *route;
    lp_buffer body;
} request;

/* ---- Replies ---- */

static const char *const headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
     "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"}};

static enum MHD_Result send_reply(struct MHD_Connection *connection, unsigned code,
                                  const lp_route *route, const char *bytes, size_t size) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < LP_COUNT(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    MHD_add_response_header(response, "Content-Type", route->type);
    MHD_add_response_header(response, "Cache-Control",
                            route->lasting ? "private, max-age=3600" : "no-store");
    if (route->download)
        MHD_add_response_header(response, "Content-Disposition", "attachment");
    const enum MHD_Result queued = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned code, const char *why) {
    return send_reply(connection, code, &(lp_route){.type = "text/plain; charset=utf-8"}, why,
                      strlen(why));
}

/* ---- Checks ---- */

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Another name may be an attacker's that resolves here. Any port may be an ssh tunnel's. */
static bool is_own_host(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost"};
    const size_t length = strcspn(host, ":");
    const char *port = host + length + (host[length] == ':');
    for (size_t i = 0; i < LP_COUNT(names); i++)
        if (length == strlen(names[i]) && strncmp(host, names[i], length) == 0)
            return !port[strspn(port, "0123456789")];
    return false;
}

static bool is_from_own_page(struct MHD_Connection *connection) {
    static const char scheme[] = "http://";
    const char *host = header(connection, "Host"), *origin = header(connection, "Origin");
    return host && is_own_host(host) &&
           (!origin || (strncmp(origin, scheme, strlen(scheme)) == 0 &&
                        strcmp(origin + strlen(scheme), host) == 0));
}

/* Takes as long wherever the first difference is. */
static bool has_token(const lp_server *server, struct MHD_Connection *connection) {
    const char *token = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token");
    if (!token || strlen(token) != strlen(server->token))
        return false;
    int differences = 0;
    for (size_t i = 0; token[i]; i++)
        differences |= token[i] ^ server->token[i];
    return differences == 0;
}

/* ---- Requests ---- */

/* A note goes to every tab, and to whoever started the server. */
static void keep_note(void *user, const char *text) {
    lp_server *server = user;
    LP_HOLD(&server->site.notes_lock);
    lp_texts_add(&(lp_context){0}, &server->site.notes_arena, &server->site.notes, text);
    lp_note(&server->caller, "%s", text);
}

static bool keep_stage(void *user, const char *stage, double done) {
    lp_site *site = &((lp_server *)user)->site;
    if (!site->ready) {
        LP_HOLD(&site->notes_lock);
        snprintf(site->stage, sizeof site->stage, "%s: %.0f%%", stage, 100 * done);
    }
    return true;
}

lp_context lp_server_context(lp_server *server) {
    return (lp_context){server->caller.seed, server->caller.threads, .progress = keep_stage,
                        .note = keep_note, .user = server};
}

static enum MHD_Result admit(lp_server *server, struct MHD_Connection *connection,
                             const lp_route *route, void **state) {
    const char *length = header(connection, "Content-Length");
    if (!is_from_own_page(connection) || !has_token(server, connection))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "Open the address that `labelprop label` printed, with its token. It prints "
                      "a new one each time that it starts.");
    if (length && strtoull(length, NULL, 10) > LARGEST_BODY)
        return refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, "the request is too large");
    if (!route)
        return refuse(connection, MHD_HTTP_NOT_FOUND, "there is no such page");
    request *r = calloc(1, sizeof *r);
    if (!r)
        return MHD_NO;
    r->route = route;
    r->ctx = lp_server_context(server);
    *state = r;
    return MHD_YES;
}

static lp_status call_route(lp_server *server, struct MHD_Connection *connection, request *r,
                            char **bytes, size_t *size) {
    const char *with = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "with");
    json_auto_t *arguments = r->body.size ? json_loadb(r->body.data, r->body.size, 0, NULL)
                                          : json_loads(with, JSON_DECODE_ANY, NULL);
    const lp_call call = {&server->site, arguments, open_memstream(bytes, size)};
    const lp_status status = call.reply ? r->route->handle(&r->ctx, &call) : LP_NO_MEMORY;
    if (!call.reply || (ferror(call.reply) | fclose(call.reply)))
        return LP_FAIL(&r->ctx, LP_NO_MEMORY, "out of memory");
    return status;
}

static enum MHD_Result answer(lp_server *server, struct MHD_Connection *connection, request *r) {
    if (r->route->text)
        return send_reply(connection, MHD_HTTP_OK, r->route, r->route->text,
                          strlen(r->route->text));
    char *bytes = NULL;
    size_t size = 0;
    const lp_status status = call_route(server, connection, r, &bytes, &size);
    const unsigned failure = status == LP_BAD_OPTION  ? MHD_HTTP_BAD_REQUEST
                             : status == LP_BAD_INPUT ? MHD_HTTP_CONFLICT
                                                      : MHD_HTTP_INTERNAL_SERVER_ERROR;
    const enum MHD_Result result = status == LP_OK
                                       ? send_reply(connection, MHD_HTTP_OK, r->route, bytes, size)
                                       : refuse(connection, failure, r->ctx.message);
    free(bytes);
    return result;
}

/* Is called with the headers, then with each piece of the body, and once more at the end. */
static enum MHD_Result serve(void *server, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *piece,
                             size_t *piece_size, void **state) {
    LP_UNUSED(version);
    request *r = *state;
    if (!r)
        return admit(server, connection, lp_route_find(method, path), state);
    if (!*piece_size)
        return answer(server, connection, r);
    if (r->body.size + *piece_size > LARGEST_BODY ||
        lp_buffer_append(&r->ctx, &r->arena, &r->body, piece, *piece_size) != LP_OK)
        return MHD_NO;
    *piece_size = 0;
    return MHD_YES;
}

static void end_request(void *user, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode why) {
    LP_UNUSED(user, connection, why);
    request *r = LP_TAKE(*state);
    if (r)
        lp_arena_clear(&r->arena);
    free(r);
}

/* ---- The server ---- */

static lp_status make_token(lp_context *ctx, char *token) {
    uint8_t bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return LP_FAIL(ctx, LP_IO_ERROR, "cannot make a token: %s", strerror(errno));
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        snprintf(token + 2 * i, 3, "%02x", bytes[i]);
    return LP_OK;
}

lp_status lp_server_start(lp_context *ctx, lp_session *session, uint16_t port, char *const *command,
                          lp_server **server) {
    LP_AUTO(lp_server_release) lp_server *s = NULL;
    LP_NEW_OBJECT(ctx, s);
    s->caller = *ctx;
    s->site = (lp_site){.session = session,
                        .token = s->token,
                        .command = command,
                        .fit_lock = PTHREAD_MUTEX_INITIALIZER,
                        .map_lock = PTHREAD_MUTEX_INITIALIZER,
                        .notes_lock = PTHREAD_MUTEX_INITIALIZER};
    const lp_rows rows = lp_all_rows(&session->data->values);
    LP_TRY(lp_rows_sample(ctx, &s->arena, &rows, MAPPED_ROWS, &s->site.mapped));
    LP_TRY(lp_painter_new(ctx, &s->arena, session->data, &s->site.painter));
    LP_TRY(make_token(ctx, s->token));
    const struct sockaddr_in loopback = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    s->daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, port, NULL, NULL, serve, s,
        MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_NOTIFY_COMPLETED, end_request, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!s->daemon)
        return LP_FAIL(ctx, LP_IO_ERROR, "cannot listen on port %u: %s", port, strerror(errno));
    LP_TRY(lp_format(ctx, &s->arena, &s->address, "http://127.0.0.1:%u/?token=%s",
                     MHD_get_daemon_info(s->daemon, MHD_DAEMON_INFO_BIND_PORT)->port, s->token));
    *server = LP_TAKE(s);
    return LP_OK;
}

const char *lp_server_address(const lp_server *server) {
    return server->address;
}

void lp_server_ready(lp_server *server) {
    server->site.ready = true;
}

void lp_server_free(lp_server *server) {
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    lp_fit_free(server->site.fit);
    lp_arena_clear(&server->site.trend_arena);
    lp_arena_clear(&server->site.map_arena);
    lp_arena_clear(&server->site.notes_arena);
    lp_arena_clear(&server->arena);
}
