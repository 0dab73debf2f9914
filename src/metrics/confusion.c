#include "metrics/confusion.h"

lp_status lp_confusion_count(lp_context *ctx, lp_arena *arena, const lp_data *data,
                             const lp_classes *classes, const int32_t *predicted,
                             lp_confusion *confusion) {
    *confusion = (lp_confusion){0};
    for (size_t c = 0; c < classes->names.count; c++)
        LP_TRY(
            lp_classes_add(ctx, arena, &confusion->classes, classes->names.at[c], &(int32_t){0}));
    LP_TRY(lp_classes_add_sorted(ctx, arena, &confusion->classes, &data->classes));
    int32_t *renumbered;
    LP_NEW(ctx, arena, renumbered, data->classes.names.count);
    for (size_t c = 0; c < data->classes.names.count; c++)
        renumbered[c] = lp_classes_find(&confusion->classes, data->classes.names.at[c]);
    LP_NEW(ctx, arena, confusion->counts, confusion->classes.names.count);
    LP_NEW(ctx, arena, confusion->truth, data->values.rows);
    for (size_t row = 0; row < data->values.rows; row++) {
        const int32_t truth = confusion->truth[row] =
            lp_data_label(data, row) ? renumbered[data->labels[row]] : LP_NO_CLASS;
        if (truth == LP_NO_CLASS)
            continue;
        confusion->counts[truth].actual++;
        confusion->counts[truth].right += truth == predicted[row];
        confusion->counts[predicted[row]].predicted++;
    }
    return LP_OK;
}
