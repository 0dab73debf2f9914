/* How an experiment treats labelled data: which rows are held out, and which are the answers. */
#pragma once

#include "base/variants.h"
#include "dataset/data.h"

/* All zero takes the data as it is, and lets the selection choose. */
typedef struct lp_protocol {
    size_t per_class;
    double test_fraction;
} lp_protocol;

extern const lp_setting lp_protocol_settings[];

/* Fails if options were given that the protocol would leave without effect. */
lp_status lp_protocol_check(lp_context *ctx, lp_givens givens);

/* So many rows are held out: the fraction, rounded up. */
size_t lp_held_out_rows(const lp_data *data, double fraction);
/* Fails if that leaves no pool, and notes a test set that goes unused. */
lp_status lp_hold_out_check(lp_context *ctx, const lp_data *data, double fraction);
/* A pool and a test set, drawn with the context's seed. Both keep the data's order. */
lp_status lp_hold_out(lp_context *ctx, const lp_data *data, double fraction, lp_data **split);

/* An open question about `per_class` random rows of each class, or all of a smaller one. */
lp_status lp_draw_per_class(lp_context *ctx, const lp_data *data, size_t per_class,
                            lp_answers **questions);
