/* What the answers to an audit say of a pool's labels. */
#pragma once

#include "answers/answers.h"

/* `predicted` has each row's class among `classes`, as it was without the audit's answers. */
lp_audit lp_audit_score(const lp_answers *answers, const lp_classes *classes,
                        const int32_t *predicted);

typedef struct lp_audit_text {
    char text[256];
} lp_audit_text;

/* One sentence on an audit that has answers, without its full stop. */
lp_audit_text lp_audit_describe(const lp_audit *audit);
