#include "io/array/sparse.h"

#include "base/groups.h"
#include "dataset/values.h"

#include <math.h>
#include <string.h>

static double at(const lp_matrix *list, size_t index) {
    return ((const double *)list->values)[index];
}

static bool is_below(double index, double end) {
    return index >= 0 && index < end && index == floor(index);
}

/* Fills in where each entry lies along the outer axis, which has `size` places. */
static bool find_outer(const lp_sparse *s, double size, int32_t *places) {
    const size_t count = s->entries.columns;
    if (s->format == LP_COO) {
        size_t i = 0;
        for (; i < lp_min(count, s->outer.columns) && is_below(at(&s->outer, i), size); i++)
            places[i] = (int32_t)at(&s->outer, i);
        return i == count;
    }
    if ((double)s->outer.columns != size + 1)
        return false;
    size_t i = 0;
    for (size_t place = 0; place + 1 < s->outer.columns; place++) {
        if (at(&s->outer, place) != (double)i ||
            !is_below(at(&s->outer, place + 1), (double)count + 1))
            return false;
        while ((double)i < at(&s->outer, place + 1))
            places[i++] = (int32_t)place;
    }
    return i == count;
}

static bool find_inner(const lp_sparse *s, double size, int32_t *places) {
    size_t i = 0;
    for (; i < lp_min(s->entries.columns, s->inner.columns) && is_below(at(&s->inner, i), size);
         i++)
        places[i] = (int32_t)at(&s->inner, i);
    return i == s->entries.columns;
}

static lp_status damaged(lp_context *ctx, const lp_data *data) {
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the arrays of its sparse matrix do not fit together",
                   data->source);
}

lp_status lp_sparse_to_values(lp_context *ctx, const lp_sparse *sparse, lp_data *data) {
    const size_t count = sparse->entries.columns;
    if (sparse->shape.columns != 2 || !is_below(at(&sparse->shape, 0), INFINITY) ||
        !is_below(at(&sparse->shape, 1), INFINITY) || count > INT32_MAX)
        return damaged(ctx, data);
    const double rows = at(&sparse->shape, 0), columns = at(&sparse->shape, 1);
    LP_TRY(lp_values_check_size(ctx, data->source, rows, columns));
    LP_SCRATCH(scratch);
    int32_t *row_of, *column_of;
    LP_NEW(ctx, &scratch, row_of, count);
    LP_NEW(ctx, &scratch, column_of, count);
    if (sparse->format == LP_CSC
            ? !find_outer(sparse, columns, column_of) || !find_inner(sparse, rows, row_of)
            : !find_outer(sparse, rows, row_of) || !find_inner(sparse, columns, column_of))
        return damaged(ctx, data);
    const lp_frame entries = {.rows = (size_t)rows,
                              .columns = (size_t)columns,
                              .values = sparse->entries.values,
                              .entries = count,
                              .row_of = row_of,
                              .column_of = column_of};
    return lp_entries_to_values(ctx, &entries, data);
}

lp_status lp_entries_to_values(lp_context *ctx, const lp_frame *frame, lp_data *data) {
    LP_SCRATCH(scratch);
    lp_values_builder values = {.columns = frame->columns};
    if (lp_buffer_reserve(ctx, &data->arena, &values.buffer, frame->rows * frame->columns) != LP_OK)
        return LP_FAIL(ctx, LP_NO_MEMORY, "%s: as a dense matrix: %s", data->source, ctx->message);
    lp_groups entries;
    double *dense;
    LP_TRY(lp_groups_build(ctx, &scratch, frame->row_of, frame->entries, frame->rows, &entries));
    LP_NEW(ctx, &scratch, dense, values.columns);
    for (size_t row = 0; row < entries.count; row++) {
        memset(dense, 0, values.columns * sizeof *dense);
        for (size_t k = 0; k < lp_group_size(&entries, row); k++) {
            const size_t entry = (size_t)lp_group_members(&entries, row)[k];
            dense[frame->column_of[entry]] += ((const double *)frame->values)[entry];
        }
        LP_TRY(lp_values_add(ctx, &data->arena, &values, dense));
    }
    return lp_values_finish(ctx, data, &values);
}
