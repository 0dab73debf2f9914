/* Building JSON with jansson, whose constructors take NULL for a failure and pass it on. */
#pragma once

#include "base/context.h"

#include <jansson.h>
#include <math.h>

/* A figure that cannot be known is NaN here, and null there. */
static inline json_t *lp_json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static inline json_t *lp_json_count(size_t value) {
    return json_integer((json_int_t)value);
}

/* Appends to `*list`, which becomes NULL if that fails. */
static inline void lp_json_push(json_t **list, json_t *value) {
    if (json_array_append_new(*list, value) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

/* Sets a member of `*object`, which becomes NULL if that fails. */
static inline void lp_json_set(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

/* Writes one line. Fails if `value` is NULL. */
lp_status lp_json_print(lp_context *ctx, FILE *stream, const json_t *value);
