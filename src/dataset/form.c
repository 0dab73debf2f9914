#include "dataset/form.h"

#include "base/names.h"

#include <string.h>

enum { PICTURES, TRANSPOSED, FLAGS, FRAMING_FLOATS = sizeof(lp_framing) / sizeof(float) };

lp_status lp_form_of(lp_context *ctx, const lp_data *pool, lp_form *form) {
    *form = (lp_form){pool->values.columns, pool->shape, pool->column_names,
                      lp_data_is_pictures(pool), pool->transposed};
    return lp_data_is_images(pool) ? lp_framing_learn(ctx, pool, &form->framing) : LP_OK;
}

lp_status lp_form_save(lp_context *ctx, const lp_data *pool, lp_store *store) {
    lp_form form;
    LP_TRY(lp_form_of(ctx, pool, &form));
    if (form.column_names.count)
        LP_TRY(lp_store_put_texts(ctx, store, "columns", form.column_names.at, form.columns));
    if (!form.shape.height)
        return LP_OK;
    int32_t flags[FLAGS] = {[PICTURES] = form.pictures, [TRANSPOSED] = form.transposed};
    LP_TRY(lp_store_put(ctx, store, "reading", &(lp_matrix){LP_INT, 1, FLAGS, flags}));
    return lp_store_put(ctx, store, "framing",
                        &(lp_matrix){LP_FLOAT, 1, FRAMING_FLOATS, &form.framing});
}

lp_status lp_form_load(lp_context *ctx, lp_arena *arena, const lp_store *store, lp_form *form) {
    if (lp_store_find(store, "columns")) {
        LP_TRY(lp_store_get_texts(ctx, arena, store, "columns", &form->column_names));
        if (form->column_names.count != form->columns)
            return lp_store_damaged(ctx, "columns");
    }
    form->framing = (lp_framing){.high = UINT8_MAX, .ground = -1};
    if (!lp_store_find(store, "framing"))
        return LP_OK;
    lp_matrix flags;
    const float *framing;
    LP_TRY(lp_store_get(ctx, store, "reading", LP_INT, 1, FLAGS, &flags));
    LP_TRY(lp_store_get_floats(ctx, store, "framing", FRAMING_FLOATS, &framing));
    form->pictures = ((const int32_t *)flags.values)[PICTURES];
    form->transposed = ((const int32_t *)flags.values)[TRANSPOSED];
    memcpy(&form->framing, framing, sizeof form->framing);
    return lp_framing_is_valid(&form->framing) ? LP_OK : lp_store_damaged(ctx, "framing");
}

bool lp_form_transposes(const lp_form *like, const lp_read_options *options, bool pictures) {
    return like && like->transposed ? like->pictures == pictures : options->transpose;
}

static lp_status gather(lp_context *ctx, lp_arena *arena, const size_t *places, size_t columns,
                        lp_data *data) {
    const lp_matrix old = data->values;
    const size_t size = lp_type_size(old.type);
    LP_TRY(lp_matrix_new(ctx, arena, old.type, old.rows, columns, &data->values));
    for (size_t row = 0; row < old.rows; row++)
        for (size_t j = 0; j < columns; j++)
            memcpy((char *)lp_row(&data->values, row) + j * size,
                   (const char *)lp_row(&old, row) + places[j] * size, size);
    const lp_texts names = data->column_names;
    data->column_names = (lp_texts){0};
    for (size_t j = 0; j < columns; j++)
        LP_TRY(lp_texts_add(ctx, arena, &data->column_names, names.at[places[j]]));
    const double *origin = data->origin;
    if (origin)
        LP_NEW(ctx, arena, data->origin, columns);
    for (size_t j = 0; origin && j < columns; j++)
        data->origin[j] = origin[places[j]];
    return LP_OK;
}

lp_status lp_form_match_columns(lp_context *ctx, lp_arena *arena, const lp_form *form,
                                const char *owner, lp_data *data) {
    if (!form->column_names.count || !data->column_names.count)
        return LP_OK;
    LP_SCRATCH(scratch);
    size_t *places;
    LP_TRY(lp_match_names(ctx, &scratch, &data->column_names, &form->column_names, true, &places));
    const bool as_many = data->values.columns == form->columns;
    bool in_place = as_many;
    for (size_t j = 0; j < form->columns; j++) {
        /* Pixels go by many names, but always in one order. */
        if (places[j] == LP_UNMATCHED && form->shape.height)
            return LP_OK;
        if (places[j] == LP_UNMATCHED)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no numbers in a column '%s', as %s has%s",
                           data->source, form->column_names.at[j], owner,
                           as_many ? "; `by_position` goes by the columns' order instead" : "");
        in_place &= places[j] == j;
    }
    return in_place ? LP_OK : gather(ctx, arena, places, form->columns, data);
}
