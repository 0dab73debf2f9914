#include "answers/audit.h"

#include "base/lookup.h"
#include "dataset/identity/identity.h"
#include "metrics/tally.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdio.h>
#include <xxhash.h>

/* ---- Drawing ---- */

/* Every fit needs these, so arrays of images go by their bytes, which is many times as quick. */
static lp_status hash_rows(lp_context *ctx, lp_arena *arena, const lp_data *data,
                           uint64_t **hashes) {
    if (!lp_data_is_images(data) || lp_data_is_pictures(data))
        return lp_row_contents(ctx, arena, data, false, hashes);
    LP_NEW(ctx, arena, *hashes, data->values.rows);
    for (size_t row = 0; row < data->values.rows; row++)
        (*hashes)[row] = XXH3_64bits(lp_row(&data->values, row), lp_row_size(&data->values));
    return LP_OK;
}

lp_status lp_audit_pool_of(lp_context *ctx, const lp_data *data, const lp_answers *answers,
                           lp_audit_pool *pool) {
    LP_SCRATCH(scratch);
    uint64_t *contents;
    LP_TRY(hash_rows(ctx, &scratch, data, &contents));
    *pool = (lp_audit_pool){.rows = (uint32_t)data->values.rows, .seed = ctx->seed};
    for (size_t row = 0; row < data->values.rows; row++)
        pool->digest += lp_key_of_pair(contents[row], 0);
    for (size_t i = answers->count; i--;)
        if (answers->at[i].pool.rows)
            pool->seed = answers->at[i].pool.seed;
    return LP_OK;
}

lp_status lp_audit_order(lp_context *ctx, lp_arena *arena, const lp_data *data, uint32_t seed,
                         size_t **order) {
    const size_t rows = data->values.rows;
    LP_SCRATCH(scratch);
    uint64_t *keys;
    double *priorities;
    lp_lookup equal;
    LP_TRY(hash_rows(ctx, &scratch, data, &keys));
    for (size_t row = 0; row < rows; row++)
        keys[row] = lp_key_of_pair(keys[row], seed);
    LP_TRY(lp_lookup_new(ctx, &scratch, keys, rows, &equal));
    LP_NEW(ctx, &scratch, priorities, rows);
    LP_NEW(ctx, arena, *order, rows);
    for (size_t row = 0; row < rows; row++) {
        if (equal.next[row] != LP_NO_ITEM) /* Equal rows are drawn independently. */
            keys[equal.next[row]] = lp_key_of_pair(keys[row], seed);
        priorities[row] = (double)keys[row];
    }
    gsl_sort_index(*order, priorities, 1, rows);
    return LP_OK;
}

lp_status lp_audit_adopt(lp_context *ctx, const lp_data *data, lp_answers *answers) {
    lp_audit_pool pool = {0};
    for (lp_question *q = answers->at; q && q < answers->at + answers->count; q++) {
        if (q->purpose != LP_AUDIT || q->pool.rows)
            continue;
        if (!pool.rows)
            LP_TRY(lp_audit_pool_of(ctx, data, answers, &pool));
        q->pool = pool;
    }
    return LP_OK;
}

/* ---- Whether it is an audit of this pool ---- */

typedef enum standing { UNASKED, TRAINING, PRESENT, EARLIER, LEFT_OUT } standing;

static void replace_all(uint8_t *standings, size_t rows, standing from, standing to) {
    for (size_t row = 0; row < rows; row++)
        if (standings[row] == from)
            standings[row] = (uint8_t)to;
}

/* `earlier` rows were drawn from other pools, at a rate that would give `expected` in this one.
 * They lie among about that many rows of least priority, where every gap is a row that is missing;
 * the odd one beyond has been edited. If most lie beyond, their priorities were others, and a new
 * audit has to take their place. */
static lp_status count_missing(lp_context *ctx, const lp_data *data, uint32_t seed, size_t earlier,
                               double expected, uint8_t *standings, size_t *missing) {
    const size_t rows = data->values.rows;
    LP_SCRATCH(scratch);
    size_t *order, seen = 0, met = 0, gaps = 0, gaps_among_earlier = 0, gaps_in_new = 0, end = 0;
    LP_TRY(lp_audit_order(ctx, &scratch, data, seed, &order));
    for (; end < rows && (double)seen < expected + 4 * sqrt(expected) + 4; end++) {
        const standing here = standings[order[end]];
        seen += here != TRAINING;
        gaps += here == UNASKED;
        met += here == EARLIER;
        gaps_among_earlier = here == EARLIER ? gaps : gaps_among_earlier;
        gaps_in_new = seen <= earlier ? gaps : gaps_in_new;
    }
    const bool renewed = 2 * met < earlier;
    *missing = renewed ? gaps_in_new : gaps_among_earlier;
    if (*missing)
        replace_all(standings, rows, PRESENT, LEFT_OUT);
    if (*missing || !renewed)
        return LP_OK;
    for (size_t i = 0; i < rows && standings[order[i]] != UNASKED; i++)
        if (standings[order[i]] == EARLIER)
            standings[order[i]] = PRESENT;
    replace_all(standings, rows, EARLIER, LEFT_OUT);
    return LP_OK;
}

/* Marks the audit's rows, and those among them that would bias it. */
static lp_status assess(lp_context *ctx, const lp_data *data, const lp_answers *answers,
                        uint8_t *standings, lp_audit *audit) {
    lp_audit_pool pool;
    LP_TRY(lp_audit_pool_of(ctx, data, answers, &pool));
    size_t earlier = 0, earlier_rows = 0;
    double expected = 0;
    for (const lp_question *q = answers->at; q < answers->at + answers->count; q++) {
        const bool other = q->pool.rows && q->pool.digest != pool.digest;
        standings[q->row] = q->purpose != LP_AUDIT ? TRAINING : other ? EARLIER : PRESENT;
        if (standings[q->row] == EARLIER) {
            earlier++;
            earlier_rows = q->pool.rows;
            expected += fmax((double)pool.rows / q->pool.rows, 1);
        }
    }
    if (earlier)
        LP_TRY(count_missing(ctx, data, pool.seed, earlier, expected, standings, &audit->missing));
    audit->earlier_rows = audit->missing ? earlier_rows : 0;
    return LP_OK;
}

/* ---- What it says ---- */

lp_status lp_audit_score(lp_context *ctx, const lp_data *data, const lp_answers *answers,
                         const lp_classes *classes, const int32_t *predicted, lp_audit *audit) {
    *audit = (lp_audit){.low = NAN, .high = NAN};
    if (!lp_answers_tally(answers, LP_AUDIT).asked)
        return LP_OK;
    LP_SCRATCH(scratch);
    uint8_t *standings;
    LP_NEW(ctx, &scratch, standings, data->values.rows);
    LP_TRY(assess(ctx, data, answers, standings, audit));
    for (const lp_question *q = answers->at; q < answers->at + answers->count; q++) {
        if (q->purpose != LP_AUDIT || standings[q->row] == LEFT_OUT)
            continue;
        audit->open += !q->label;
        audit->answered += q->label != NULL;
        audit->right += q->label && lp_classes_find(classes, q->label) == predicted[q->row];
    }
    if (!audit->answered)
        return LP_OK;
    /* People skip the hard rows, so the open ones count as wrong below and as right above. */
    const size_t drawn = audit->answered + audit->open;
    audit->low = lp_tally_interval((lp_tally){audit->right, drawn}).low;
    audit->high = lp_tally_interval((lp_tally){audit->right + audit->open, drawn}).high;
    return LP_OK;
}

lp_audit_text lp_audit_describe(const lp_audit *audit) {
    lp_audit_text said;
    size_t used = (size_t)snprintf(
        said.text, sizeof said.text, "%.1f%% (%zu of %zu); 95%% interval %.1f%% to %.1f%%",
        100 * (double)audit->right / (double)audit->answered, audit->right, audit->answered,
        100 * audit->low, 100 * audit->high);
    if (audit->open)
        used += (size_t)snprintf(said.text + used, sizeof said.text - used,
                                 ", counting %zu unanswered %s both ways", audit->open,
                                 audit->open == 1 ? "row" : "rows");
    if (audit->missing)
        snprintf(said.text + used, sizeof said.text - used,
                 "; this is of an earlier pool of %zu rows, and an audit of %zu more tops it up",
                 audit->earlier_rows, audit->missing);
    return said;
}
