/* Calling a method of the caller's own on a session, whose preparation must have its graph. */
#pragma once

#include "session/session.h"

#include <labelprop/sweep.h>

/* Open questions about up to `wanted` rows. */
lp_status lp_own_select(lp_context *ctx, lp_session *session, const lp_own_method *method,
                        size_t wanted, lp_answers **questions);
/* One of the snapshot's classes for each pool row, and then for each test row. */
lp_status lp_own_learn(lp_context *ctx, lp_session *session, const lp_own_method *method,
                       const lp_snapshot *now, int32_t *classes);
