#include "report/scatter.h"

#include "dataset/columns.h"
#include "neighbours/distance.h"

#include <gsl/gsl_statistics_double.h>

enum { MOST_FLAT_ROWS = 20000, MOST_CENTRES = 200 };

static double offset_of(const lp_scatter *s, size_t column) {
    const lp_data *data = s->prepared->data;
    return s->flat && data->origin && column < data->values.columns ? data->origin[column] : 0;
}

static double span(const double *values, size_t count) {
    double low, high;
    gsl_stats_minmax(&low, &high, values, 1, count);
    return high - low;
}

lp_status lp_scatter_new(lp_context *ctx, lp_arena *arena, const lp_prepared *prepared,
                         double width, lp_scatter *scatter) {
    const lp_matrix *values = &prepared->data->values;
    *scatter = (lp_scatter){
        prepared, .flat = values->columns <= 2 && lp_data_is_plain(prepared->data), .width = width};
    const lp_rows all = lp_all_rows(scatter->flat ? values : &prepared->features);
    LP_TRY(lp_rows_sample(ctx, arena, &all, scatter->flat ? MOST_FLAT_ROWS : LP_MAP_ROWS,
                          &scatter->rows));
    LP_TRY(lp_map_rows(ctx, arena, &scatter->rows, &scatter->map));
    for (size_t i = 0; i < scatter->rows.count; i++) {
        scatter->map.x[i] += offset_of(scatter, 0);
        scatter->map.y[i] += offset_of(scatter, 1);
    }
    const double wide = span(scatter->map.x, scatter->rows.count),
                 tall = span(scatter->map.y, scatter->rows.count);
    scatter->square = wide < 2.5 * tall && tall < 2.5 * wide;
    const lp_classes *own = &prepared->data->classes;
    LP_TRY(lp_classes_add_sorted(ctx, arena, &scatter->classes, own));
    LP_NEW(ctx, arena, scatter->colours, own->names.count);
    for (size_t c = 0; c < own->names.count; c++)
        scatter->colours[c] = lp_classes_find(&scatter->classes, own->names.at[c]);
    return LP_OK;
}

void lp_scatter_explain(FILE *stream, const lp_scatter *scatter) {
    if (scatter->rows.count < scatter->rows.matrix.rows)
        lp_page_text(stream, "%zu of the %zu rows are drawn.", scatter->rows.count,
                     scatter->rows.matrix.rows);
    if (!scatter->flat)
        lp_page_text(stream, "The rows are projected without their labels, so that similar ones "
                             "lie together; distances between islands mean little.");
}

static lp_axis describe_axis(const lp_scatter *s, size_t column) {
    if (!s->flat || column >= s->rows.matrix.columns)
        return (lp_axis){.bare = true};
    const char *name = lp_data_feature_name(s->prepared->data, column);
    return (lp_axis){name ? name : column ? "Column 1" : "Column 0"};
}

static lp_status place_centres(lp_context *ctx, const lp_scatter *s, const lp_matrix *centres,
                               double *x, double *y) {
    const bool own_place = s->flat && lp_prepared_is_raw(s->prepared);
    const lp_rows from = lp_all_rows(centres),
                  to = {s->prepared->features, s->rows.index, s->rows.count};
    int32_t nearest[MOST_CENTRES];
    LP_TRY(lp_nearest(ctx, &from, &to, nearest));
    for (size_t c = 0; c < centres->rows; c++) {
        x[c] = own_place ? lp_value(centres, c, 0) + offset_of(s, 0) : s->map.x[nearest[c]];
        y[c] = own_place && centres->columns == 2 ? lp_value(centres, c, 1) + offset_of(s, 1)
                                                  : s->map.y[nearest[c]];
    }
    return LP_OK;
}

lp_status lp_scatter_plot(lp_context *ctx, FILE *stream, const lp_scatter *scatter,
                          const char *title, const int32_t *colours, const lp_texts *names,
                          const lp_matrix *centres) {
    const lp_scatter *s = scatter;
    const size_t marked = centres && centres->rows <= MOST_CENTRES ? centres->rows : 0;
    LP_SCRATCH(scratch);
    int32_t *drawn;
    double x[MOST_CENTRES], y[MOST_CENTRES];
    LP_NEW(ctx, &scratch, drawn, s->rows.count);
    for (size_t i = 0; i < s->rows.count; i++)
        drawn[i] = colours[lp_rows_at(&s->rows, i)];
    if (marked)
        LP_TRY(place_centres(ctx, s, centres, x, y));
    const lp_series series[] = {
        {LP_MARK_POINTS, NULL, s->rows.count, s->map.x, s->map.y, .classes = drawn},
        {LP_MARK_CENTRES, marked && !s->flat ? "the row nearest to a centre" : NULL, marked, x, y}};
    return lp_plot_write(ctx, stream,
                         &(lp_plot){title, describe_axis(s, 0), describe_axis(s, 1), series,
                                    LP_COUNT(series), names ? names->at : NULL,
                                    names ? names->count : 0, .same_scale = s->square,
                                    .width = s->width, .height = 0.9 * s->width});
}

lp_status lp_scatter_truth(lp_context *ctx, FILE *stream, const lp_scatter *scatter) {
    const lp_data *data = scatter->prepared->data;
    if (!lp_data_labelled_rows(data))
        return LP_OK;
    LP_SCRATCH(scratch);
    int32_t *colours;
    LP_NEW(ctx, &scratch, colours, data->values.rows);
    for (size_t row = 0; row < data->values.rows; row++)
        colours[row] =
            data->labels[row] == LP_NO_CLASS ? LP_NOISE : scatter->colours[data->labels[row]];
    return lp_scatter_plot(ctx, stream, scatter, "True classes", colours, &scatter->classes.names,
                           NULL);
}
