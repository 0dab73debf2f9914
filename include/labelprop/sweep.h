/* Labelling-cost experiments, as `labelprop sweep` runs them, with methods of the caller's own.
 * SPDX-License-Identifier: GPL-3.0-or-later
 */
#ifndef LABELPROP_SWEEP_H
#define LABELPROP_SWEEP_H

#include <labelprop/labelprop.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* All that a method may know in a trial. It lasts for the call. */
typedef struct lp_pool_view {
    uint32_t seed;
    size_t rows, test_rows, columns, classes;
    const float *features, *test_features; /* Row by row. */
    const int32_t *answers;                /* For each row a class below `classes`, or -1. */
    /* The neighbour graph. Rows that are nearly equal share a node. Node i's edges are starts[i] up
     * to starts[i + 1], and the weights are symmetric. */
    size_t nodes;
    const int32_t *node_of;
    const size_t *starts;
    const int32_t *ends;
    const float *weights;
} lp_pool_view;

/* A function that is NULL leaves its part to the sweep's first method. They are called on the
 * caller's thread, and cancel the sweep by returning false. */
typedef struct lp_own_method {
    const char *name;
    /* Names `wanted` distinct rows that have no answer. It is called once a round. */
    bool (*select)(void *user, const lp_pool_view *pool, size_t wanted, int32_t *rows);
    /* Gives a class to each of the pool's rows, and then to each of the test rows. */
    bool (*learn)(void *user, const lp_pool_view *pool, int32_t *classes);
    void *user;
} lp_own_method;

typedef struct lp_sweep_request {
    const lp_data *const *data;
    size_t data_count;
    /* NULL, or names and values in turn and then NULL, as the command takes them but for the data's
     * options: "budget", "50,200", "test_fraction", "0.25", "curve", "", NULL. */
    const char *const *options;
    const lp_own_method *methods;
    size_t method_count;
    const char *out; /* NULL, or the folder for trials.csv and the report. */
} lp_sweep_request;

/* `*json` is what `labelprop sweep --json` prints, and is released with free(). */
lp_status lp_sweep_run(lp_context *ctx, const lp_sweep_request *request, char **json);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
