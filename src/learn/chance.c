#include "learn/chance.h"

#include <math.h>

/* In natural logarithms: the odds that the rows say anything of their class, and the likelihood
 * that fitting the learners' trust gains by luck, from each juror and at most. */
static const double prior_odds = 3, luck_each = 0.2, most_luck = 6;

lp_status lp_discount_luck(lp_context *ctx, const lp_jury *jury, const lp_matrix *held_out,
                           lp_matrix *probabilities) {
    const size_t classes = jury->class_count;
    if (!jury->count)
        return LP_OK;
    LP_SCRATCH(scratch);
    float *shares;
    LP_NEW(ctx, &scratch, shares, classes);
    for (const lp_juror *juror = jury->at; juror < jury->at + jury->count; juror++)
        shares[juror->class] += juror->weight / (float)jury->count;
    double odds = prior_odds - fmin(luck_each * (double)jury->count, most_luck), confidence = 0;
    for (const lp_juror *juror = jury->at; juror < jury->at + jury->count; juror++) {
        const float given = lp_float_row(held_out, (size_t)juror->answer)[juror->class];
        odds += juror->weight * log((given + 1e-6) / shares[juror->class]);
    }
    for (size_t row = 0; row < probabilities->rows; row++) {
        const float *own = lp_float_row(probabilities, row);
        confidence += own[lp_largest(own, classes)] / (double)probabilities->rows;
    }

    /* The commonest class may owe a standard error of its share to luck too. */
    const double even = 1 / (double)classes, share = fminf(shares[lp_largest(shares, classes)], 1);
    const double excess =
        confidence - fmax(share - sqrt(share * (1 - share) / (double)jury->count), even);
    if (excess <= 0)
        return LP_OK;
    const float flat = (float)(excess / (1 + exp(odds)) / fmax(confidence - even, excess));
    for (size_t at = 0; at < probabilities->rows * classes; at++)
        ((float *)probabilities->values)[at] +=
            flat * ((float)even - ((float *)probabilities->values)[at]);
    return LP_OK;
}
