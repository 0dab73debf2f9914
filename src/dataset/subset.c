/* Data sets that are made of some rows of another. */
#include "dataset/data.h"

#include "base/groups.h"
#include "base/random.h"

#include <string.h>

/* Copies the texts of the chosen rows, if there are any. */
static lp_status copy_cells(lp_context *ctx, lp_arena *arena, const char *const *from,
                            const lp_rows *rows, const char ***to) {
    lp_texts cells = {0};
    for (size_t i = 0; from && i < rows->count; i++) {
        const char *cell = from[rows->index[i]];
        LP_TRY(lp_texts_add(ctx, arena, &cells, cell ? cell : ""));
    }
    *to = cells.at;
    return LP_OK;
}

static lp_status copy_columns(lp_context *ctx, const lp_data *data, const lp_rows *rows,
                              lp_data *part) {
    lp_arena *arena = &part->arena;
    part->named = data->named;
    part->separator = data->separator;
    part->decimal_mark = data->decimal_mark;
    part->column_count = data->column_count;
    LP_NEW(ctx, arena, part->columns, data->column_count);
    if (data->features)
        LP_NEW(ctx, arena, part->features, data->values.columns);
    for (size_t k = 0; k < data->column_count; k++) {
        const lp_column *from = &data->columns[k];
        lp_column *to = &part->columns[k];
        *to = *from;
        to->levels = (lp_classes){.exact = from->levels.exact};
        LP_TRY(lp_copy_text(ctx, arena, from->name, &to->name));
        for (size_t i = 0; i < from->levels.names.count; i++)
            LP_TRY(
                lp_classes_add(ctx, arena, &to->levels, from->levels.names.at[i], &(int32_t){0}));
        LP_TRY(copy_cells(ctx, arena, from->cells, rows, &to->cells));
        if (to->role == LP_FEATURE)
            part->features[to->place] = to;
    }
    return LP_OK;
}

/* Everything that does not depend on which rows there are. */
static lp_status copy_description(lp_context *ctx, const lp_data *data, lp_data *part) {
    lp_arena *arena = &part->arena;
    part->format = data->format;
    part->shape = data->shape;
    part->has_gaps = data->has_gaps;
    part->transposed = data->transposed;
    part->resized = data->resized;
    part->classes.exact = data->classes.exact;
    if (data->folder)
        LP_TRY(lp_copy_text(ctx, arena, data->folder, &part->folder));
    if (data->label_column)
        LP_TRY(lp_copy_text(ctx, arena, data->label_column, &part->label_column));
    LP_TRY(lp_buffer_append(ctx, arena, &part->files, data->files.data, data->files.size));
    LP_TRY(lp_data_set_encoder(ctx, part, data->encoder));
    if (data->origin) {
        LP_NEW(ctx, arena, part->origin, data->values.columns);
        memcpy(part->origin, data->origin, data->values.columns * sizeof *part->origin);
    }
    return LP_OK;
}

lp_status lp_data_subset(lp_context *ctx, const lp_data *data, const int32_t *rows, size_t count,
                         lp_data **subset) {
    LP_AUTO(lp_data_release) lp_data *part = NULL;
    LP_TRY(lp_data_new(ctx, data->source, &part));
    lp_arena *arena = &part->arena;
    const lp_rows chosen = {.matrix = data->values, .index = rows, .count = count};
    LP_TRY(copy_description(ctx, data, part));
    LP_TRY(lp_album_subset(ctx, &part->arena, &data->album, rows, count, &part->album));
    LP_TRY(copy_columns(ctx, data, &chosen, part));
    LP_TRY(copy_cells(ctx, arena, data->confidences, &chosen, &part->confidences));
    LP_TRY(copy_cells(ctx, arena, data->label_sources, &chosen, &part->label_sources));
    LP_TRY(lp_rows_copy(ctx, arena, &chosen, &part->values));
    if (data->embeddings)
        LP_TRY(lp_data_subset(ctx, data->embeddings, rows, count, &part->embeddings));
    LP_TRY(lp_edges_subset(ctx, arena, &data->edges, &chosen, &part->edges));
    if (data->labels)
        LP_NEW(ctx, arena, part->labels, count);
    if (data->contents)
        LP_NEW(ctx, arena, part->contents, count);
    if (data->id_contents)
        LP_NEW(ctx, arena, part->id_contents, count);
    for (size_t i = 0; i < count; i++) {
        const size_t row = (size_t)rows[i];
        if (data->id_contents)
            part->id_contents[i] = data->id_contents[row];
        if (data->contents)
            part->contents[i] = data->contents[row];
        if (data->labels)
            part->labels[i] = data->labels[row];
        if (data->row_names.count)
            LP_TRY(lp_texts_add(ctx, arena, &part->row_names, data->row_names.at[row]));
    }
    if (data->labels)
        LP_TRY(lp_data_rename_classes(ctx, part, &data->classes.names));
    *subset = LP_TAKE(part);
    return LP_OK;
}

/* The pool's rows, and then the test set's. */
static lp_status draw_rows(lp_context *ctx, lp_arena *arena, size_t rows, lp_holdout holdout,
                           int32_t **row_of) {
    LP_SCRATCH(scratch);
    lp_random random = lp_random_seeded(holdout.seed);
    int32_t *order, *is_test;
    LP_TRY(lp_random_order(ctx, &scratch, &random, rows, &order));
    if (!holdout.in_order) {
        LP_NEW(ctx, arena, *row_of, rows);
        for (size_t i = 0; i < rows; i++)
            (*row_of)[i] = order[(i + holdout.test_rows) % rows];
        return LP_OK;
    }
    LP_NEW(ctx, &scratch, is_test, rows);
    for (size_t i = 0; i < holdout.test_rows; i++)
        is_test[order[i]] = 1;
    lp_groups parts;
    LP_TRY(lp_groups_build(ctx, arena, is_test, rows, 2, &parts));
    *row_of = parts.members;
    return LP_OK;
}

lp_status lp_data_split(lp_context *ctx, const lp_data *data, lp_holdout holdout, lp_data **split,
                        int32_t **row_of) {
    const size_t kept = data->values.rows - holdout.test_rows;
    LP_SCRATCH(scratch);
    int32_t *rows;
    LP_TRY(draw_rows(ctx, &scratch, data->values.rows, holdout, &rows));
    LP_AUTO(lp_data_release) lp_data *pool = NULL;
    LP_TRY(lp_data_subset(ctx, data, rows, kept, &pool));
    LP_TRY(lp_data_subset(ctx, data, rows + kept, holdout.test_rows, &pool->test));
    if (row_of) {
        lp_arena_adopt(&pool->arena, &scratch);
        *row_of = rows;
    }
    *split = LP_TAKE(pool);
    return LP_OK;
}
