/* The audit: which rows it draws, and what its answers say of a pool's labels.
 *
 * A hash of the audit's seed and of a row's content gives every row a priority, and the audit is
 * the rows of least priority among those that do not train (a bottom-k sample). A row that joins
 * the pool therefore falls among them with the same chance as any other had. Until those that do
 * are drawn too, the audit is one of an earlier pool; and they are the next to be drawn. */
#pragma once

#include "answers/answers.h"

/* The pool that further audit rows come from: the data, with the seed of the audit so far. */
lp_status lp_audit_pool_of(lp_context *ctx, const lp_data *data, const lp_answers *answers,
                           lp_audit_pool *pool);
/* All rows, by their priority. */
lp_status lp_audit_order(lp_context *ctx, lp_arena *arena, const lp_data *data, uint32_t seed,
                         size_t **order);
/* Takes audit rows that do not say where they came from to be of this data. */
lp_status lp_audit_adopt(lp_context *ctx, const lp_data *data, lp_answers *answers);

/* `predicted` has each row's class among `classes`, as it was without the audit's answers. */
lp_status lp_audit_score(lp_context *ctx, const lp_data *data, const lp_answers *answers,
                         const lp_classes *classes, const int32_t *predicted, lp_audit *audit);

typedef struct lp_audit_text {
    char text[384];
} lp_audit_text;

/* One sentence on an audit that has answers, without its full stop. */
lp_audit_text lp_audit_describe(const lp_audit *audit);
