/* Rows for a person to check, a page at a time. */
#include "session/session.h"

#include "base/ascii.h"
#include "neighbours/nearest.h"

#include <gsl/gsl_sort_float.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>

/* ---- Searching ---- */

static bool is_ascii(const char *text) {
    while (*text && (uint8_t)*text < 0x80)
        text++;
    return !*text;
}

static bool ascii_holds(const char *text, const char *folded) {
    const size_t length = strlen(folded);
    while (*text && lp_strncasecmp(text, folded, length) != 0)
        text++;
    return *text;
}

static void free_text(char **text) {
    free(*text);
}

/* NULL if there is no memory. */
static char *fold(const char *text) {
    size_t length;
    return (char *)u8_casefold((const uint8_t *)text, strlen(text) + 1, NULL, UNINORM_NFC, NULL,
                               &length);
}

static lp_status mark_holders(lp_context *ctx, const char *const *cells, size_t rows,
                              const char *folded, bool *found) {
    for (size_t row = 0; cells && row < rows; row++) {
        if (found[row] || !cells[row])
            continue;
        if (is_ascii(cells[row])) {
            found[row] = ascii_holds(cells[row], folded);
            continue;
        }
        LP_AUTO(free_text) char *cell = fold(cells[row]);
        if (!cell)
            return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
        found[row] = strstr(cell, folded);
    }
    return LP_OK;
}

/* Only in what the person is shown: never in the labels, or in columns that were left out. */
static lp_status search(lp_context *ctx, lp_arena *arena, const lp_data *data, const char *text,
                        bool **found) {
    const size_t rows = data->values.rows;
    LP_AUTO(free_text) char *folded = fold(text);
    if (!folded)
        return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
    LP_NEW(ctx, arena, *found, rows);
    LP_TRY(mark_holders(ctx, data->row_names.at, rows, folded, *found));
    for (size_t j = 0; j < data->column_count; j++)
        if (data->columns[j].role != LP_LABEL && data->columns[j].role != LP_IGNORED)
            LP_TRY(mark_holders(ctx, data->columns[j].cells, rows, folded, *found));
    return LP_OK;
}

/* ---- Listing ---- */

typedef struct lister {
    const lp_data *data;
    const lp_filter *filter;
    const lp_fit *fit;               /* May be NULL. */
    int32_t class;                   /* The filter's, among the fit's. */
    const lp_question **question_of; /* For each row; NULL where there is none. */
    bool *found;                     /* By the search, if there is one. */
} lister;

static bool answers_with(const lister *l, size_t row, const char *label) {
    const lp_question *question = l->question_of[row];
    return question && question->label &&
           (strcmp(question->label, label) == 0 ||
            lp_classes_agree(&l->data->classes, question->label, label));
}

static bool is_outdated(const lister *l, const lp_fit *fit) {
    for (const lp_question *q = fit->answers->at; q < fit->answers->at + fit->answers->count; q++)
        if (q->label && !answers_with(l, q->row, q->label))
            return true;
    return false;
}

static bool is_listed(const lister *l, size_t row) {
    const lp_filter *filter = l->filter;
    const lp_question *question = l->question_of[row];
    if ((filter->among && !filter->among[row]) || (l->found && !l->found[row]) ||
        (question && question->purpose == LP_AUDIT && !question->label))
        return false;
    if (question && question->label)
        return !filter->unasked && !filter->unreached &&
               (!filter->label || answers_with(l, row, filter->label));
    if (filter->answered || (filter->unasked && question))
        return false;
    if (!filter->label && !filter->unreached)
        return true;
    return l->fit && (l->fit->sources[row] == LP_UNREACHED) == filter->unreached &&
           (!filter->label || l->fit->result.classes[row] == l->class);
}

lp_status lp_session_list(lp_context *ctx, lp_session *session, const lp_filter *filter,
                          lp_fit **fit, int32_t *rows, size_t *count, size_t *total) {
    const size_t all = session->data->values.rows, room = *count;
    *count = *total = 0;
    LP_SCRATCH(scratch);
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    lister l = {.data = session->data, .filter = filter};
    LP_TRY(lp_session_answers(ctx, session, &answers));
    LP_NEW(ctx, &scratch, l.question_of, all);
    for (size_t i = 0; i < answers->count; i++)
        if (!l.question_of[answers->at[i].row] || answers->at[i].label)
            l.question_of[answers->at[i].row] = &answers->at[i];
    if (*fit && is_outdated(&l, *fit))
        lp_fit_free(LP_TAKE(*fit));
    if (!*fit && lp_answers_differ(answers, session->data))
        LP_TRY(lp_session_result(ctx, session, fit));
    l.fit = *fit;
    if (l.fit && filter->label)
        l.class = lp_classes_find(&l.fit->classes, filter->label);
    if (filter->text)
        LP_TRY(search(ctx, &scratch, session->data, filter->text, &l.found));

    int32_t *listed;
    float *keys;
    size_t *order;
    LP_NEW(ctx, &scratch, listed, all);
    LP_NEW(ctx, &scratch, keys, all);
    for (size_t row = 0; row < all; row++)
        if (is_listed(&l, row)) {
            const float confidence = l.fit ? l.fit->result.confidence[row] : 0;
            keys[*total] = filter->surest_first ? -confidence : confidence;
            listed[(*total)++] = (int32_t)row;
        }
    LP_NEW(ctx, &scratch, order, *total);
    gsl_sort_float_index(order, keys, 1, *total);
    for (size_t i = filter->first; i < *total && *count < room; i++)
        rows[(*count)++] = listed[order[i]];
    return LP_OK;
}

lp_status lp_session_neighbours(lp_context *ctx, lp_session *session, size_t row, int32_t *rows,
                                size_t *count) {
    const lp_prepared *prepared;
    LP_TRY(lp_session_prepared(ctx, session, &prepared));
    const lp_rows all = lp_all_rows(&prepared->features), one = lp_rows_slice(&all, row, 1);
    const size_t room = *count;
    LP_SCRATCH(scratch);
    lp_neighbours found;
    LP_TRY(lp_neighbours_exact(ctx, &scratch, &one, &all, lp_min(room + 1, all.count), &found));
    *count = 0;
    for (size_t i = 0; i < found.k && *count < room; i++)
        if ((size_t)found.index[i] != row)
            rows[(*count)++] = found.index[i];
    return LP_OK;
}
