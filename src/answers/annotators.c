#include "answers/annotators.h"

#include "base/groups.h"

#include <math.h>
#include <stdlib.h>

/* The lines of each row, and the class that each line votes for. */
typedef struct ballot {
    const lp_answers *lines;
    lp_groups rows;
    lp_classes classes;
    int32_t *votes; /* LP_NO_CLASS for an open line, and for one that repeats its annotator. */
} ballot;

static bool is_signed(const lp_answers *lines) {
    for (size_t i = 0; i < lines->count; i++)
        if (lines->at[i].annotator)
            return true;
    return false;
}

static lp_status open_ballot(lp_context *ctx, lp_arena *arena, const lp_data *data,
                             const lp_answers *lines, ballot *b) {
    int32_t *row_of;
    *b = (ballot){.lines = lines, .classes.exact = data->classes.exact};
    LP_TRY(lp_answers_check(ctx, lines, data));
    LP_NEW(ctx, arena, row_of, lines->count);
    LP_NEW(ctx, arena, b->votes, lines->count);
    for (size_t i = 0; i < lines->count; i++) {
        row_of[i] = (int32_t)lines->at[i].row;
        LP_TRY(lp_classes_add(ctx, arena, &b->classes, lines->at[i].label, &b->votes[i]));
    }
    LP_TRY(lp_groups_build(ctx, arena, row_of, lines->count, data->values.rows, &b->rows));
    for (int32_t i = 0; i < (int32_t)lines->count; i++)
        for (const int32_t *j = lp_group_members(&b->rows, lines->at[i].row); *j < i; j++)
            if (b->votes[*j] == b->votes[i] &&
                lp_same_annotator(lines->at[*j].annotator, lines->at[i].annotator))
                b->votes[i] = LP_NO_CLASS;
    return LP_OK;
}

/* The row's votes for a class, or with LP_NO_CLASS for any; of its decisions, or of the others. */
static size_t count_votes(const ballot *b, size_t row, int32_t class, bool decisions) {
    const int32_t *lines = lp_group_members(&b->rows, row);
    size_t count = 0;
    for (size_t i = 0; i < lp_group_size(&b->rows, row); i++)
        count += b->votes[lines[i]] != LP_NO_CLASS &&
                 (class == LP_NO_CLASS || b->votes[lines[i]] == class) &&
                 lp_is_decision(b->lines->at[lines[i]].annotator) == decisions;
    return count;
}

/* A row stays in the audit if anybody drew it, and is split only if all have split it. */
static lp_question settle_row(const ballot *b, size_t row) {
    const int32_t *lines = lp_group_members(&b->rows, row);
    const bool decided = count_votes(b, row, LP_NO_CLASS, true);
    const size_t all = count_votes(b, row, LP_NO_CLASS, decided);
    lp_question settled = {.row = row, .purpose = LP_MIXED};
    for (size_t i = 0; i < lp_group_size(&b->rows, row); i++) {
        const lp_question *line = &b->lines->at[lines[i]];
        if (line->purpose == LP_AUDIT || settled.purpose == LP_MIXED) {
            settled.purpose = line->purpose;
            settled.pool = line->pool;
        }
        const int32_t vote = b->votes[lines[i]];
        const size_t count = vote == LP_NO_CLASS ? 0 : count_votes(b, row, vote, decided);
        if (2 * count > all) {
            settled.label = line->label;
            settled.confirmed |= decided || count > 1 || line->confirmed;
        }
    }
    return settled;
}

lp_status lp_answers_settle(lp_context *ctx, const lp_data *data, const lp_answers *lines,
                            lp_answers **settled) {
    if (!is_signed(lines))
        return lp_answers_copy(ctx, lines, settled);
    LP_SCRATCH(scratch);
    LP_AUTO(lp_answers_release) lp_answers *made = NULL;
    ballot b;
    LP_TRY(open_ballot(ctx, &scratch, data, lines, &b));
    LP_TRY(lp_answers_new(ctx, &made));
    for (size_t i = 0; i < lines->count; i++)
        if ((size_t)*lp_group_members(&b.rows, lines->at[i].row) == i)
            LP_TRY(lp_answers_add(ctx, made, settle_row(&b, lines->at[i].row)));
    *settled = LP_TAKE(made);
    return LP_OK;
}

lp_status lp_answers_of(lp_context *ctx, const lp_data *data, const lp_answers *lines,
                        const char *annotator, lp_answers **own) {
    LP_SCRATCH(scratch);
    LP_AUTO(lp_answers_release) lp_answers *made = NULL;
    bool *has_own;
    LP_NEW(ctx, &scratch, has_own, data->values.rows);
    LP_TRY(lp_answers_new(ctx, &made));
    for (size_t i = 0; i < lines->count; i++)
        has_own[lines->at[i].row] |= lp_same_annotator(lines->at[i].annotator, annotator);
    for (size_t i = 0; i < lines->count; i++) {
        lp_question line = lines->at[i];
        line.extras = NULL;
        if (has_own[line.row] ? lp_same_annotator(line.annotator, annotator)
                              : !line.annotator && line.label)
            LP_TRY(lp_answers_add(ctx, made, line));
    }
    *own = LP_TAKE(made);
    return LP_OK;
}

lp_status lp_answers_merge(lp_context *ctx, lp_answers *answers, const lp_answers *others,
                           const char *annotator) {
    LP_TRY(lp_label_check(ctx, annotator));
    for (size_t i = 0, count = others->count; i < count; i++) {
        lp_question line = others->at[i];
        line.extras = NULL;
        line.annotator = line.annotator ? line.annotator : annotator;
        LP_TRY(lp_answers_add(ctx, answers, line));
    }
    return LP_OK;
}

/* ---- Agreement ---- */

/* What two annotators said of one row. */
typedef struct pair {
    const char *annotators[2]; /* In byte order; empty for whoever does not sign. */
    int32_t classes[2];
} pair;

static int by_annotators(const void *first, const void *second) {
    const pair *a = first, *b = second;
    const int order = strcmp(a->annotators[0], b->annotators[0]);
    return order ? order : strcmp(a->annotators[1], b->annotators[1]);
}

static lp_status add_pairs(lp_context *ctx, lp_arena *arena, const ballot *b, size_t row,
                           lp_buffer *pairs) {
    const int32_t *lines = lp_group_members(&b->rows, row);
    const size_t size = lp_group_size(&b->rows, row);
    for (size_t at = 0; at < size * size; at++) {
        const int32_t both[2] = {lines[at / size], lines[at % size]};
        pair made;
        bool counts = true;
        for (size_t side = 0; side < 2; side++) {
            const char *annotator = b->lines->at[both[side]].annotator;
            made.annotators[side] = annotator ? annotator : "";
            made.classes[side] = b->votes[both[side]];
            counts &= made.classes[side] != LP_NO_CLASS && !lp_is_decision(annotator);
        }
        if (counts && strcmp(made.annotators[0], made.annotators[1]) < 0)
            LP_TRY(lp_buffer_append(ctx, arena, pairs, &made, sizeof made));
    }
    return LP_OK;
}

/* Cohen's kappa, with the observed and the chance agreements summed over all pairs of annotators.
 * `said` is a zeroed count for each class. */
static double pooled_kappa(pair *pairs, size_t count, size_t *said) {
    double observed = 0, chance = 0;
    qsort(pairs, count, sizeof *pairs, by_annotators);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && by_annotators(&pairs[first], &pairs[end]) == 0; end++)
            said[pairs[end].classes[0]]++;
        size_t matches = 0;
        for (size_t i = first; i < end; i++) {
            observed += pairs[i].classes[0] == pairs[i].classes[1];
            matches += said[pairs[i].classes[1]];
        }
        chance += (double)matches / (double)(end - first);
        for (size_t i = first; i < end; i++)
            said[pairs[i].classes[0]] = 0;
    }
    return chance < (double)count ? (observed - chance) / ((double)count - chance) : NAN;
}

lp_status lp_answers_agreement(lp_context *ctx, const lp_data *data, const lp_answers *answers,
                               int32_t *disputed, lp_consensus *agreement) {
    *agreement = (lp_consensus){.kappa = NAN};
    if (!is_signed(answers))
        return LP_OK;
    LP_SCRATCH(scratch);
    ballot b;
    lp_buffer pairs = {0};
    size_t *said;
    LP_TRY(open_ballot(ctx, &scratch, data, answers, &b));
    LP_NEW(ctx, &scratch, said, b.classes.names.count);
    for (size_t row = 0; row < b.rows.count; row++) {
        if (lp_group_size(&b.rows, row) < 2)
            continue;
        const size_t before = pairs.size;
        LP_TRY(add_pairs(ctx, &scratch, &b, row, &pairs));
        agreement->shared += pairs.size > before;
        if (settle_row(&b, row).label ||
            !(count_votes(&b, row, LP_NO_CLASS, false) + count_votes(&b, row, LP_NO_CLASS, true)))
            continue;
        if (disputed)
            disputed[agreement->disputed] = (int32_t)row;
        agreement->disputed++;
    }
    if (pairs.size)
        agreement->kappa = pooled_kappa(pairs.data, pairs.size / sizeof(pair), said);
    return LP_OK;
}
