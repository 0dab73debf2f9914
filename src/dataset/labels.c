#include "dataset/labels.h"

#include "base/files/names.h"
#include "base/number.h"
#include "dataset/gaps.h"

#include <string.h>

lp_status lp_labels_from_cells(lp_context *ctx, const lp_read_options *options,
                               const lp_dictionary *cells, lp_data *data, size_t *failed_row) {
    const lp_texts *spellings = &cells->spellings;
    const size_t rows = lp_dictionary_rows(cells);
    LP_SCRATCH(scratch);
    lp_texts merged = {0};
    int32_t *classes;
    LP_NEW(ctx, &scratch, classes, spellings->count);
    LP_NEW(ctx, &data->arena, data->labels, rows);
    data->classes.exact |= options->exact_labels;
    for (size_t i = 0; i < spellings->count; i++) {
        const char *spelling = spellings->at[i], *pair;
        const lp_status status =
            lp_classes_add(ctx, &data->arena, &data->classes, spelling, &classes[i]);
        if (status != LP_OK) {
            *failed_row = lp_dictionary_find_row(cells, i);
            return status;
        }
        if (classes[i] == LP_NO_CLASS || strcmp(spelling, data->classes.names.at[classes[i]]) == 0)
            continue;
        LP_TRY(lp_format(ctx, &scratch, &pair, "'%.48s' as '%.48s'", spelling,
                         data->classes.names.at[classes[i]]));
        LP_TRY(lp_texts_add(ctx, &scratch, &merged, pair));
    }
    for (size_t row = 0; row < rows; row++)
        data->labels[row] = classes[lp_dictionary_code(cells, row)];
    if (merged.count)
        lp_note(ctx, "%s: labels are merged: %s; `exact_labels` keeps them apart", data->source,
                lp_list_names(&merged).text);
    return LP_OK;
}

static bool are_numbers(const lp_classes *classes) {
    size_t numbers = 0;
    double number;
    for (size_t i = 0; i < classes->keys.count; i++)
        if (lp_parse_number(classes->keys.at[i], &number))
            numbers++;
        else if (!lp_is_gap(classes->names.at[i], true))
            return false;
    return numbers > 0;
}

lp_status lp_labels_drop_gaps(lp_context *ctx, const lp_read_options *options, bool pool,
                              lp_data *data) {
    data->classes.exact |= options->exact_labels;
    if (!data->labels || options->exact_labels)
        return LP_OK;
    const lp_texts names = data->classes.names;
    const bool numbers = are_numbers(&data->classes);
    LP_SCRATCH(scratch);
    lp_texts dropped = {0};
    bool *drops;
    LP_NEW(ctx, &scratch, drops, names.count);
    for (size_t i = 0; i < names.count; i++)
        if ((drops[i] = lp_is_gap(names.at[i], numbers)))
            LP_TRY(lp_texts_add(ctx, &scratch, &dropped, names.at[i]));
    /* scikit-learn's convention. With a single other class, -1 and 1 are the two classes. */
    const int32_t marker = lp_classes_find(&data->classes, "-1");
    if (pool && marker != LP_NO_CLASS && names.count - dropped.count >= 3) {
        drops[marker] = true;
        LP_TRY(lp_texts_add(ctx, &scratch, &dropped, names.at[marker]));
    }
    if (!dropped.count)
        return LP_OK;
    size_t count = 0;
    for (int32_t *label = data->labels; label < data->labels + data->values.rows; label++)
        if (*label != LP_NO_CLASS && drops[*label]) {
            *label = LP_NO_CLASS;
            count++;
        }
    lp_note(ctx,
            "%s: the %zu rows labelled %s are taken as unlabelled; `exact_labels` makes that a "
            "class",
            data->source, count, lp_list_names(&dropped).text);
    return lp_data_rename_classes(ctx, data, &names);
}
