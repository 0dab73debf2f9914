#include "answers/audit.h"

#include "metrics/tally.h"

#include <math.h>
#include <stdio.h>

lp_audit lp_audit_score(const lp_answers *answers, const lp_classes *classes,
                        const int32_t *predicted) {
    lp_audit audit = {.low = NAN, .high = NAN};
    for (size_t i = 0; i < answers->count; i++) {
        const lp_question *question = &answers->at[i];
        if (question->purpose != LP_AUDIT)
            continue;
        audit.open += !question->label;
        audit.answered += question->label != NULL;
        audit.right += question->label &&
                       lp_classes_find(classes, question->label) == predicted[question->row];
    }
    if (!audit.answered)
        return audit;
    /* People skip the hard rows, so the open ones count as wrong below and as right above. */
    const size_t drawn = audit.answered + audit.open;
    audit.low = lp_tally_interval((lp_tally){audit.right, drawn}).low;
    audit.high = lp_tally_interval((lp_tally){audit.right + audit.open, drawn}).high;
    return audit;
}

lp_audit_text lp_audit_describe(const lp_audit *audit) {
    lp_audit_text said;
    const size_t used = (size_t)snprintf(
        said.text, sizeof said.text, "%.1f%% (%zu of %zu); 95%% interval %.1f%% to %.1f%%",
        100 * (double)audit->right / (double)audit->answered, audit->right, audit->answered,
        100 * audit->low, 100 * audit->high);
    if (audit->open)
        snprintf(said.text + used, sizeof said.text - used,
                 ", counting %zu unanswered %s both ways", audit->open,
                 audit->open == 1 ? "row" : "rows");
    return said;
}
