#include "dataset/form.h"

#include "base/files/names.h"
#include "dataset/columns.h"

#include <string.h>

enum { PICTURES, TRANSPOSED, FLAGS, FRAMING_FLOATS = sizeof(lp_framing) / sizeof(float) };
enum { COLUMNS, HEIGHT, WIDTH, CHANNELS, SIZES };
enum { KIND, STYLE, TYPE_FIELDS };

lp_status lp_form_of(lp_context *ctx, const lp_data *pool, lp_form *form) {
    const bool embeddings = pool->embeddings;
    pool = lp_data_computed(pool);
    *form = (lp_form){.columns = pool->values.columns,
                      .shape = pool->shape,
                      .features = pool->features,
                      .named = pool->named,
                      .others = pool->columns,
                      .other_count = pool->column_count,
                      .documents = pool->folder && !lp_data_is_pictures(pool),
                      .embeddings = embeddings,
                      .pictures = lp_data_is_pictures(pool),
                      .transposed = pool->transposed,
                      .treatment = pool->album.treatment};
    return lp_data_is_images(pool) ? lp_framing_learn(ctx, pool, &form->framing) : LP_OK;
}

static lp_status save_columns(lp_context *ctx, const lp_form *form, lp_store *store) {
    LP_SCRATCH(scratch);
    if (form->named) {
        lp_texts names;
        LP_TRY(lp_column_names(ctx, &scratch, form->features, form->columns, &names));
        LP_TRY(lp_store_put_texts(ctx, store, "columns", names.at, names.count));
    }
    int32_t(*types)[TYPE_FIELDS];
    bool bare = true;
    LP_NEW(ctx, &scratch, types, form->columns);
    for (size_t j = 0; form->features && j < form->columns; j++) {
        types[j][KIND] = form->features[j]->kind;
        types[j][STYLE] = form->features[j]->style;
        bare &= types[j][KIND] == LP_NUMBER && types[j][STYLE] <= LP_TRUTH;
    }
    return bare ? LP_OK
                : lp_store_put(ctx, store, "columns.types",
                               &(lp_matrix){LP_INT, form->columns, TYPE_FIELDS, types});
}

static lp_status save_marks(lp_context *ctx, const lp_form *form, lp_store *store) {
    const lp_matrix mark = {LP_INT, 1, 1, &(int32_t){1}};
    if (form->documents)
        LP_TRY(lp_store_put(ctx, store, "documents", &mark));
    return form->embeddings ? lp_store_put(ctx, store, "embeddings", &mark) : LP_OK;
}

static lp_status save_texts(lp_context *ctx, const lp_form *form, lp_store *store) {
    LP_SCRATCH(scratch);
    lp_texts names = {0};
    for (size_t k = 0; k < form->other_count; k++)
        if (lp_column_is_text(&form->others[k]))
            LP_TRY(lp_texts_add(ctx, &scratch, &names, form->others[k].name));
    return names.count ? lp_store_put_texts(ctx, store, "texts", names.at, names.count) : LP_OK;
}

lp_status lp_form_save(lp_context *ctx, const lp_data *pool, lp_store *store) {
    lp_form form;
    LP_TRY(lp_form_of(ctx, pool, &form));
    int32_t sizes[SIZES] = {(int32_t)form.columns, (int32_t)form.shape.height,
                            (int32_t)form.shape.width, (int32_t)form.shape.channels};
    LP_TRY(lp_store_put(ctx, store, "input", &(lp_matrix){LP_INT, 1, SIZES, sizes}));
    LP_TRY(save_columns(ctx, &form, store));
    LP_TRY(save_texts(ctx, &form, store));
    LP_TRY(save_marks(ctx, &form, store));
    if (!form.shape.height)
        return LP_OK;
    int32_t flags[FLAGS] = {[PICTURES] = form.pictures, [TRANSPOSED] = form.transposed};
    LP_TRY(lp_store_put(ctx, store, "reading", &(lp_matrix){LP_INT, 1, FLAGS, flags}));
    LP_TRY(lp_treatment_save(ctx, &form.treatment, store));
    return lp_store_put(ctx, store, "framing",
                        &(lp_matrix){LP_FLOAT, 1, FRAMING_FLOATS, &form.framing});
}

lp_status lp_form_load_size(lp_context *ctx, const lp_store *store, lp_form *form) {
    lp_matrix input;
    LP_TRY(lp_store_get(ctx, store, "input", LP_INT, 1, SIZES, &input));
    const uint32_t *sizes = input.values;
    const lp_shape shape = {sizes[HEIGHT], sizes[WIDTH], sizes[CHANNELS]};
    *form = (lp_form){.columns = sizes[COLUMNS], .shape = shape};
    const double size = (double)shape.height * (double)shape.width * (double)shape.channels;
    if (form->columns > LP_MOST_COLUMNS ||
        ((shape.height || shape.width || shape.channels) && size != (double)form->columns))
        return lp_store_damaged(ctx, "input");
    return LP_OK;
}

lp_status lp_form_check_size(lp_context *ctx, const lp_form *form, const char *owner,
                             const lp_data *data) {
    if (data->values.columns == form->columns)
        return LP_OK;
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has %zu values a row, but %s has %zu", data->source,
                   data->values.columns, owner, form->columns);
}

lp_status lp_form_check_embeddings(lp_context *ctx, const lp_form *form, bool brought) {
    return brought && !form->embeddings
               ? LP_FAIL(ctx, LP_BAD_INPUT,
                         "the model was made without `embeddings`, and takes none")
               : LP_OK;
}

static lp_status load_texts(lp_context *ctx, lp_arena *arena, const lp_store *store,
                            lp_form *form) {
    if (!lp_store_find(store, "texts"))
        return LP_OK;
    lp_texts names;
    lp_column *columns;
    LP_TRY(lp_store_get_texts(ctx, arena, store, "texts", &names));
    LP_NEW(ctx, arena, columns, names.count);
    for (size_t k = 0; k < names.count; k++)
        columns[k] = (lp_column){.name = names.at[k], .role = LP_ASIDE, .kind = LP_TEXT};
    form->others = columns;
    form->other_count = names.count;
    return LP_OK;
}

static lp_status load_columns(lp_context *ctx, lp_arena *arena, const lp_store *store,
                              lp_form *form) {
    lp_texts names = {0};
    lp_matrix types = {0};
    form->named = lp_store_find(store, "columns");
    if (form->named)
        LP_TRY(lp_store_get_texts(ctx, arena, store, "columns", &names));
    if (form->named && names.count != form->columns)
        return lp_store_damaged(ctx, "columns");
    if (lp_store_find(store, "columns.types"))
        LP_TRY(
            lp_store_get(ctx, store, "columns.types", LP_INT, form->columns, TYPE_FIELDS, &types));
    if (!form->named && !types.values)
        return LP_OK;
    lp_column *columns;
    LP_NEW(ctx, arena, columns, form->columns);
    LP_NEW(ctx, arena, form->features, form->columns);
    for (size_t j = 0; j < form->columns; j++) {
        static const uint32_t bare[TYPE_FIELDS] = {LP_NUMBER, LP_DECIMAL};
        const uint32_t *type = types.values ? lp_row(&types, j) : bare;
        if (type[KIND] > LP_CATEGORY || type[STYLE] >= LP_STYLES)
            return lp_store_damaged(ctx, "columns.types");
        columns[j] = (lp_column){.name = form->named ? names.at[j] : "",
                                 .role = LP_FEATURE,
                                 .kind = type[KIND],
                                 .style = type[STYLE]};
        form->features[j] = &columns[j];
    }
    return LP_OK;
}

lp_status lp_form_load(lp_context *ctx, lp_arena *arena, const lp_store *store, lp_form *form) {
    LP_TRY(lp_form_load_size(ctx, store, form));
    LP_TRY(load_columns(ctx, arena, store, form));
    LP_TRY(load_texts(ctx, arena, store, form));
    form->documents = lp_store_find(store, "documents");
    form->embeddings = lp_store_find(store, "embeddings");
    form->framing = (lp_framing){.high = UINT8_MAX, .ground = -1};
    LP_TRY(lp_treatment_load(ctx, store, &form->treatment));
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
    const double *origin = data->origin;
    if (origin)
        LP_NEW(ctx, arena, data->origin, columns);
    for (size_t j = 0; origin && j < columns; j++)
        data->origin[j] = origin[places[j]];
    return LP_OK;
}

/* Makes the features at these places the only ones, in that order. */
static lp_status choose_features(lp_context *ctx, lp_arena *arena, const size_t *places,
                                 size_t count, lp_data *data) {
    const lp_column *old = data->columns;
    lp_column *const *features = data->features;
    LP_NEW(ctx, arena, data->columns, data->column_count);
    LP_NEW(ctx, arena, data->features, count);
    for (size_t k = 0; k < data->column_count; k++) {
        data->columns[k] = old[k];
        if (old[k].role == LP_FEATURE)
            data->columns[k].role = LP_IGNORED;
    }
    for (size_t j = 0; j < count; j++) {
        lp_column *column = data->features[j] = data->columns + (features[places[j]] - old);
        column->role = LP_FEATURE;
        column->place = j;
    }
    return gather(ctx, arena, places, count, data);
}

lp_status lp_form_match_columns(lp_context *ctx, lp_arena *arena, const lp_form *form,
                                const char *owner, lp_data *data) {
    if (!form->named || !data->named)
        return LP_OK;
    LP_SCRATCH(scratch);
    size_t *places;
    lp_texts have, want;
    LP_TRY(lp_column_names(ctx, &scratch, data->features, data->values.columns, &have));
    LP_TRY(lp_column_names(ctx, &scratch, form->features, form->columns, &want));
    LP_TRY(lp_match_names(ctx, &scratch, &have, &want, true, &places));
    const bool as_many = data->values.columns == form->columns;
    bool in_place = as_many;
    for (size_t j = 0; j < form->columns; j++) {
        /* Pixels go by many names, but always in one order. */
        if (places[j] == LP_UNMATCHED && form->shape.height)
            return LP_OK;
        if (places[j] == LP_UNMATCHED)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no feature '%s', as %s has%s", data->source,
                           want.at[j], owner,
                           as_many ? "; `by_position` goes by the columns' order instead" : "");
        in_place &= places[j] == j;
    }
    return in_place ? LP_OK : choose_features(ctx, arena, places, form->columns, data);
}
