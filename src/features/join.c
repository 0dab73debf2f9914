#include "features/join.h"

#include "features/derived.h"

#include <math.h>
#include <stdio.h>

typedef struct array_name {
    char text[LP_NAME_SIZE];
} array_name;

static array_name name_factors(size_t view) {
    array_name name;
    snprintf(name.text, sizeof name.text, "join.%s", lp_view_name(view).text);
    return name;
}

static bool has_factors(const lp_store *store) {
    for (size_t view = 0; view < LP_MOST_VIEWS; view++)
        if (lp_store_find(store, name_factors(view).text))
            return true;
    return false;
}

lp_status lp_join_save(lp_context *ctx, const lp_views *views, const lp_relevance *relevance,
                       lp_store *store) {
    float *saved[LP_MOST_VIEWS] = {0};
    for (size_t v = 0; v < views->count; v++) {
        const lp_view *view = &views->at[v];
        const size_t seen = view->method == &lp_features_derived ? view->source : v;
        if (!relevance->factors[v])
            continue;
        if (!saved[seen]) {
            lp_matrix added;
            LP_TRY(lp_store_add(ctx, store, name_factors(seen).text, LP_FLOAT, 1,
                                views->at[seen].x.columns, &added));
            saved[seen] = added.values;
        }
        float *factors = saved[seen] + view->first;
        for (size_t j = 0; j < view->x.columns; j++)
            factors[j] = hypotf(factors[j], relevance->factors[v][j]);
    }
    return LP_OK;
}

bool lp_join_sees(const lp_store *store, size_t view) {
    if (has_factors(store))
        return lp_store_find(store, name_factors(view).text);
    return view == 0 || !lp_store_find(store, "classifier");
}

/* One column of the result. */
typedef struct source {
    const lp_matrix *x;
    size_t column;
    float factor;
} source;

lp_status lp_join(lp_context *ctx, lp_arena *arena, const lp_store *store, const lp_views *views,
                  lp_rows *rows) {
    rows->matrix = views->at[0].x;
    if (!has_factors(store))
        return LP_OK;
    LP_SCRATCH(scratch);
    lp_buffer list = {0};
    for (size_t v = 0; v < views->count; v++) {
        const lp_matrix *x = &views->at[v].x;
        const float *factors;
        if (!lp_join_sees(store, v))
            continue;
        LP_TRY(lp_store_get_floats(ctx, store, name_factors(v).text, x->columns, &factors));
        for (size_t j = 0; j < x->columns; j++)
            if (factors[j] != 0)
                LP_TRY(lp_buffer_append(ctx, &scratch, &list, &(source){x, j, factors[j]},
                                        sizeof(source)));
    }
    const source *sources = list.data;
    if (!sources)
        return lp_store_damaged(ctx, "join");
    lp_matrix joined;
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count, list.size / sizeof *sources, &joined));
#pragma omp parallel for num_threads(ctx->threads) if (joined.rows > 1024)
    for (size_t i = 0; i < joined.rows; i++)
        for (size_t k = 0; k < joined.columns; k++)
            lp_float_row(&joined, i)[k] =
                sources[k].factor * lp_value(sources[k].x, lp_rows_at(rows, i), sources[k].column);
    *rows = lp_all_rows(&joined);
    return LP_OK;
}
