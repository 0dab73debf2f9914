#include "io/writers.h"

#include "dataset/columns.h"

#include <math.h>

size_t lp_export_sizes(const lp_data *part, size_t sizes[4]) {
    const lp_shape shape = part->shape;
    sizes[0] = part->values.rows;
    sizes[1] = shape.height ? shape.height : part->values.columns;
    sizes[2] = shape.width;
    sizes[3] = shape.channels;
    return !shape.height ? 2 : shape.channels == 1 ? 3 : 4;
}

bool lp_classes_are_numbers(const lp_classes *classes) {
    double number;
    for (size_t i = 0; i < classes->names.count; i++) {
        const char *name = classes->names.at[i];
        if (!lp_parse_digits(name, &number) || (name[0] == '0' && name[1]))
            return false;
    }
    return true;
}

/* Adds a column of the result for each level that any part has, or one for a number. */
static lp_status name_columns(lp_context *ctx, lp_arena *arena, const lp_data *data, size_t place,
                              lp_classes *levels, lp_texts *names) {
    const char *name = lp_data_feature_name(data, place), *title;
    if (!name)
        LP_TRY(lp_format(ctx, arena, &name, "x%zu", place));
    if (data->features[place]->kind != LP_CATEGORY)
        return lp_texts_add(ctx, arena, names, name);
    for (const lp_data *part = data; part; part = part->test)
        if (part->features)
            LP_TRY(lp_classes_add_sorted(ctx, arena, levels, &part->features[place]->levels));
    for (size_t i = 0; i < levels->names.count; i++) {
        LP_TRY(lp_format(ctx, arena, &title, "%s=%s", name, levels->names.at[i]));
        LP_TRY(lp_texts_add(ctx, arena, names, title));
    }
    return LP_OK;
}

static lp_status spread_part(lp_context *ctx, lp_arena *arena, const lp_data *pool,
                             const lp_classes *levels, size_t width, const lp_data *from,
                             lp_data *to) {
    const size_t rows = from->values.rows;
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows, width, &to->values));
    if (from->origin)
        LP_NEW(ctx, arena, to->origin, width);
    for (size_t j = 0, first = 0; j < from->values.columns; j++) {
        const bool category = pool->features[j]->kind == LP_CATEGORY;
        if (!category && from->origin)
            to->origin[first] = from->origin[j];
        for (size_t row = 0; row < rows; row++) {
            const float value = lp_value(&from->values, row, j);
            float *out = lp_float_row(&to->values, row) + first;
            if (!category)
                *out = value;
            else if (!isnan(value))
                out[lp_classes_find(&levels[j],
                                    from->features[j]->levels.names.at[(size_t)value])] = 1;
        }
        first += category ? levels[j].names.count : 1;
    }
    return LP_OK;
}

lp_status lp_export_spread(lp_context *ctx, lp_arena *arena, const lp_data **data,
                           lp_texts *names) {
    const lp_data *pool = *data, *test = pool->test;
    if (!lp_data_has_categories(pool))
        return LP_OK;
    lp_classes *levels;
    LP_NEW(ctx, arena, levels, pool->values.columns);
    for (size_t j = 0; j < pool->values.columns; j++) {
        if (test &&
            pool->features[j]->kind != (test->features ? test->features[j]->kind : LP_NUMBER))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has numbers where the pool has categories",
                           test->source);
        LP_TRY(name_columns(ctx, arena, pool, j, &levels[j], names));
    }
    lp_data *copy;
    LP_NEW(ctx, arena, copy, 2);
    *data = copy;
    for (const lp_data *part = pool; part; part = part->test, copy++) {
        *copy = *part;
        copy->features = NULL;
        copy->named = false;
        copy->test = part->test ? copy + 1 : NULL;
        LP_TRY(spread_part(ctx, arena, pool, levels, names->count, part, copy));
    }
    lp_note(ctx, "arrays hold only numbers, so each level of a category gets a column of 0 and 1");
    return LP_OK;
}
