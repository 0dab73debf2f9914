#include "answers/answers.h"

#include "base/files/names.h"

#include <gsl/gsl_sort_int.h>
#include <string.h>

const char *const lp_purpose_names[] = {
    [LP_TRAIN] = "train", [LP_AUDIT] = "audit", [LP_MIXED] = "mixed"};

lp_status lp_answers_new(lp_context *ctx, lp_answers **answers) {
    LP_NEW_OBJECT(ctx, *answers);
    return LP_OK;
}

void lp_answers_free(lp_answers *answers) {
    if (answers)
        lp_arena_clear(&answers->arena);
}

static lp_status keep_label(lp_context *ctx, lp_answers *answers, const char *label,
                            lp_question *question) {
    if (lp_label_is_blank(label)) {
        question->label = NULL;
        question->confirmed = false;
        return LP_OK;
    }
    LP_TRY(lp_texts_add(ctx, &answers->arena, &answers->labels, label));
    question->label = answers->labels.at[answers->labels.count - 1];
    if (question->purpose == LP_MIXED)
        question->purpose = LP_TRAIN;
    return LP_OK;
}

static lp_status keep_annotator(lp_context *ctx, lp_answers *answers, const char *annotator,
                                lp_question *question) {
    const bool blank = lp_label_is_blank(annotator);
    if (!blank)
        LP_TRY(lp_texts_add(ctx, &answers->arena, &answers->labels, annotator));
    question->annotator = blank ? NULL : answers->labels.at[answers->labels.count - 1];
    return LP_OK;
}

lp_status lp_answers_add(lp_context *ctx, lp_answers *answers, lp_question question) {
    LP_TRY(keep_annotator(ctx, answers, question.annotator, &question));
    LP_TRY(keep_label(ctx, answers, question.label, &question));
    LP_TRY(lp_buffer_append(ctx, &answers->arena, &answers->list, &question, sizeof question));
    answers->at = answers->list.data;
    answers->count++;
    return LP_OK;
}

lp_status lp_answers_fill(lp_context *ctx, lp_answers *answers, size_t index, const char *label) {
    return keep_label(ctx, answers, label, &answers->at[index]);
}

lp_status lp_answers_sign(lp_context *ctx, lp_answers *answers, size_t index,
                          const char *annotator) {
    return keep_annotator(ctx, answers, annotator, &answers->at[index]);
}

void lp_answers_sweep(lp_answers *answers) {
    size_t kept = 0;
    for (size_t i = 0; i < answers->count; i++)
        if (answers->at[i].row != LP_UNMATCHED)
            answers->at[kept++] = answers->at[i];
    answers->count = kept;
    answers->list.size = kept * sizeof *answers->at;
}

lp_status lp_answers_mark(lp_context *ctx, lp_arena *arena, const lp_answers *answers, size_t rows,
                          bool **asked) {
    LP_NEW(ctx, arena, *asked, rows);
    for (size_t i = 0; i < answers->count; i++)
        (*asked)[answers->at[i].row] = true;
    return LP_OK;
}

lp_status lp_answers_training_rows(lp_context *ctx, lp_arena *arena, const lp_answers *answers,
                                   int32_t **rows, size_t *count) {
    int32_t *list;
    size_t listed = 0;
    LP_NEW(ctx, arena, list, answers->count);
    for (size_t i = 0; i < answers->count; i++)
        if (answers->at[i].purpose == LP_TRAIN)
            list[listed++] = (int32_t)answers->at[i].row;
    gsl_sort_int(list, 1, listed);
    *count = 0;
    for (size_t i = 0; i < listed; i++)
        if (!i || list[i] != list[*count - 1])
            list[(*count)++] = list[i];
    *rows = list;
    return LP_OK;
}

lp_question_tally lp_answers_tally(const lp_answers *answers, lp_purpose purpose) {
    lp_question_tally tally = {0};
    for (size_t i = 0; i < answers->count; i++) {
        tally.asked += answers->at[i].purpose == purpose;
        tally.answered += answers->at[i].purpose == purpose && answers->at[i].label;
    }
    return tally;
}

bool lp_answers_differ(const lp_answers *answers, const lp_data *data) {
    const char *first = NULL;
    for (size_t i = 0; i < answers->count; i++) {
        if (!lp_question_trains(&answers->at[i]))
            continue;
        first = first ? first : answers->at[i].label;
        if (!lp_classes_agree(&data->classes, first, answers->at[i].label))
            return true;
    }
    return false;
}

size_t lp_answers_open(const lp_answers *answers) {
    size_t open = 0;
    for (size_t i = 0; i < answers->count; i++)
        open += lp_question_is_open(&answers->at[i]);
    return open;
}

lp_status lp_answers_borrow(lp_context *ctx, const lp_answers *answers, lp_answers **copy) {
    LP_AUTO(lp_answers_release) lp_answers *fresh = NULL;
    LP_TRY(lp_answers_new(ctx, &fresh));
    LP_TRY(lp_buffer_reserve(ctx, &fresh->arena, &fresh->list, answers->list.size));
    for (size_t i = 0; i < answers->count; i++)
        LP_TRY(lp_answers_add(ctx, fresh, answers->at[i]));
    fresh->extra_columns = answers->extra_columns;
    fresh->field_names = answers->field_names;
    fresh->lost = answers->lost;
    fresh->has_byte_order_mark = answers->has_byte_order_mark;
    *copy = LP_TAKE(fresh);
    return LP_OK;
}

lp_status lp_answers_copy(lp_context *ctx, const lp_answers *answers, lp_answers **copy) {
    const lp_answers bare = {.at = answers->at, .count = answers->count, .list = answers->list};
    LP_TRY(lp_answers_borrow(ctx, &bare, copy));
    for (size_t i = 0; i < answers->count; i++)
        (*copy)->at[i].extras = NULL;
    return LP_OK;
}

lp_status lp_label_check(lp_context *ctx, const char *label) {
    if (lp_label_is_blank(label))
        return LP_OK;
    if (strlen(label) > LP_LONGEST_LABEL)
        return LP_FAIL(ctx, LP_BAD_INPUT, "a label is longer than %d bytes", LP_LONGEST_LABEL);
    return lp_is_utf8(label) ? LP_OK : LP_FAIL(ctx, LP_BAD_INPUT, "a label is not UTF-8 text");
}

lp_status lp_answers_check_classes(lp_context *ctx, const lp_answers *answers) {
    LP_SCRATCH(scratch);
    lp_classes classes = {0};
    for (size_t i = 0; i < answers->count; i++)
        LP_TRY(lp_classes_add(ctx, &scratch, &classes, answers->at[i].label, &(int32_t){0}));
    return LP_OK;
}

lp_status lp_answers_set(lp_context *ctx, lp_answers *answers, size_t row, const char *label) {
    LP_TRY(lp_label_check(ctx, label));
    bool asked = false;
    for (size_t i = 0; i < answers->count; i++)
        if (answers->at[i].row == row) {
            LP_TRY(lp_answers_fill(ctx, answers, i, label));
            asked = true;
        }
    return asked ? LP_OK : lp_answers_add(ctx, answers, (lp_question){.row = row, .label = label});
}

lp_status lp_answers_check(lp_context *ctx, const lp_answers *answers, const lp_data *data) {
    for (size_t i = 0; i < answers->count; i++)
        if (answers->at[i].row >= data->values.rows)
            return LP_FAIL(ctx, LP_BAD_INPUT, "an answer is for row %zu, but %s has rows 0 to %zu",
                           answers->at[i].row, data->source, data->values.rows - 1);
    return LP_OK;
}

lp_status lp_answers_from_labels(lp_context *ctx, const lp_data *data, lp_answers **answers) {
    LP_AUTO(lp_answers_release) lp_answers *made = NULL;
    LP_TRY(lp_answers_new(ctx, &made));
    for (size_t row = 0; row < data->values.rows; row++)
        if (lp_data_label(data, row))
            LP_TRY(lp_answers_add(ctx, made,
                                  (lp_question){.row = row, .label = lp_data_label(data, row)}));
    *answers = LP_TAKE(made);
    return LP_OK;
}

lp_status lp_answers_from_numbers(lp_context *ctx, const int32_t *numbers, size_t rows,
                                  lp_answers **answers) {
    LP_AUTO(lp_answers_release) lp_answers *made = NULL;
    LP_TRY(lp_answers_new(ctx, &made));
    for (size_t row = 0; row < rows; row++) {
        if (numbers[row] < 0)
            continue;
        char label[16];
        snprintf(label, sizeof label, "%d", numbers[row]);
        LP_TRY(lp_answers_add(ctx, made, (lp_question){.row = row, .label = label}));
    }
    *answers = LP_TAKE(made);
    return LP_OK;
}

size_t lp_answers_count(const lp_answers *answers) {
    return answers->count;
}

size_t lp_answers_row(const lp_answers *answers, size_t index) {
    return answers->at[index].row;
}

const char *lp_answers_label(const lp_answers *answers, size_t index) {
    return answers->at[index].label;
}

const char *lp_answers_annotator(const lp_answers *answers, size_t index) {
    return answers->at[index].annotator;
}

lp_purpose lp_answers_purpose(const lp_answers *answers, size_t index) {
    return answers->at[index].purpose;
}
