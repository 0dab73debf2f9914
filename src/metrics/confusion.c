#include "metrics/confusion.h"

lp_status lp_truth_new(lp_context *ctx, lp_arena *arena, const lp_data *data,
                       const lp_classes *classes, lp_truth *truth) {
    *truth = (lp_truth){.classes.exact = classes->exact || data->classes.exact};
    for (size_t c = 0; c < classes->names.count; c++)
        LP_TRY(lp_classes_add(ctx, arena, &truth->classes, classes->names.at[c], &(int32_t){0}));
    LP_TRY(lp_classes_add_sorted(ctx, arena, &truth->classes, &data->classes));
    int32_t *renumbered;
    LP_NEW(ctx, arena, renumbered, data->classes.names.count);
    for (size_t c = 0; c < data->classes.names.count; c++)
        renumbered[c] = lp_classes_find(&truth->classes, data->classes.names.at[c]);
    LP_NEW(ctx, arena, truth->of_row, data->values.rows);
    for (size_t row = 0; row < data->values.rows; row++)
        truth->of_row[row] = lp_data_label(data, row) ? renumbered[data->labels[row]] : LP_NO_CLASS;
    return LP_OK;
}

static lp_accuracy summarise(const lp_class_counts *counts, size_t classes) {
    lp_tally tally = {0};
    size_t largest = 0, present = 0, met = 0;
    double recalls = 0, f1s = 0;
    for (const lp_class_counts *c = counts; c < counts + classes; c++) {
        tally.count += c->actual;
        tally.right += c->right;
        largest = lp_max(largest, c->actual);
        if (c->actual) {
            present++;
            recalls += lp_recall(*c);
        }
        if (c->actual || c->predicted) {
            met++;
            f1s += lp_f1(*c);
        }
    }
    return (lp_accuracy){.tally = tally,
                         .balanced = recalls / (double)present,
                         .macro_f1 = f1s / (double)met,
                         .majority_share = (double)largest / (double)tally.count};
}

lp_status lp_confusion_count(lp_context *ctx, lp_arena *arena, const lp_data *data,
                             const lp_classes *classes, lp_prediction prediction,
                             lp_confusion *confusion) {
    *confusion = (lp_confusion){.data = data, .prediction = prediction};
    LP_TRY(lp_truth_new(ctx, arena, data, classes, &confusion->truth));
    const size_t class_count = confusion->truth.classes.names.count;
    LP_NEW(ctx, arena, confusion->counts, class_count);
    for (size_t row = 0; row < data->values.rows; row++) {
        const int32_t truth = confusion->truth.of_row[row], said = prediction.classes[row];
        if (truth == LP_NO_CLASS || said == LP_UNJUDGED)
            continue;
        confusion->counts[truth].actual++;
        confusion->counts[truth].right += truth == said;
        if (said != LP_NO_CLASS)
            confusion->counts[said].predicted++;
    }
    confusion->accuracy = summarise(confusion->counts, class_count);
    return LP_OK;
}

lp_status lp_tally_labels(lp_context *ctx, const lp_data *data, const lp_classes *classes,
                          const int32_t *predicted, lp_tally *tally) {
    LP_SCRATCH(scratch);
    const lp_prediction prediction = {.classes = (int32_t *)predicted};
    lp_confusion confusion;
    LP_TRY(lp_confusion_count(ctx, &scratch, data, classes, prediction, &confusion));
    *tally = confusion.accuracy.tally;
    return LP_OK;
}
