#include "features/table/encoding.h"

#include "dataset/columns.h"

#include <float.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <stdlib.h>

/* A row of "encoding.plan", for each column. "encoding.levels" names the levels, column after
 * column, and "encoding.medians" has what fills the gaps. */
enum {
    IS_CATEGORY,
    LEVELS,    /* That are named. */
    HAS_EXTRA, /* A column for a number's gaps, or for a category's other levels. */
    PLAN_FIELDS
};

enum {
    MOST_LEVELS = 128,
    MEDIAN_SAMPLE = 255, /* Where only new rows' gaps need it. */
    NO_SLOT = -1
};

static size_t plan_width(const int32_t *plan) {
    const size_t groups = (size_t)plan[LEVELS] + (size_t)plan[HAS_EXTRA];
    if (!plan[IS_CATEGORY])
        return plan[HAS_EXTRA] ? 2 : 1;
    return groups <= 2 ? 1 : groups;
}

/* ---- Learning ---- */

/* Returns the number of gaps. `room` has a float for each row. */
static size_t find_median(const lp_rows *rows, size_t column, float *room, float *median) {
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        room[count] = lp_value(&rows->matrix, lp_rows_at(rows, i), column);
        if (!isnan(room[count]))
            count++;
    }
    *median = count ? (float)gsl_stats_float_median(room, 1, count) : 0;
    return rows->count - count;
}

typedef struct level {
    const char *name;
    size_t rows, rank; /* By name. */
} level;

static int commonest_first(const void *a, const void *b) {
    const level *x = a, *y = b;
    if (x->rows != y->rows)
        return x->rows < y->rows ? 1 : -1;
    return (x->rank > y->rank) - (x->rank < y->rank);
}

static lp_status choose_levels(lp_context *ctx, lp_arena *arena, const lp_data *pool, size_t column,
                               int32_t *plan, lp_texts *names) {
    const lp_classes *own = &pool->features[column]->levels;
    const size_t rows = pool->values.rows, gap = own->names.count;
    LP_SCRATCH(scratch);
    level *levels;
    LP_NEW(ctx, &scratch, levels, gap + 1);
    levels[gap] = (level){.name = "", .rank = gap};
    for (size_t rank = 0; rank < gap; rank++) {
        const int32_t code = lp_classes_at(own, rank);
        levels[code] = (level){.name = own->names.at[code], .rank = rank};
    }
    for (size_t row = 0; row < rows; row++) {
        const float code = lp_value(&pool->values, row, column);
        levels[isnan(code) ? gap : (size_t)code].rows++;
    }
    qsort(levels, gap + 1, sizeof *levels, commonest_first);
    size_t count = 0, covered = 0;
    for (;
         count < lp_min(gap + 1, MOST_LEVELS) && levels[count].rows >= lp_fewest_sharing_rows(rows);
         count++) {
        LP_TRY(lp_texts_add(ctx, arena, names, levels[count].name));
        covered += levels[count].rows;
    }
    plan[IS_CATEGORY] = true;
    plan[LEVELS] = (int32_t)count;
    plan[HAS_EXTRA] = covered < rows;
    return LP_OK;
}

lp_status lp_encoding_learn(lp_context *ctx, const lp_data *pool, lp_store *store) {
    const size_t rows = pool->values.rows, columns = pool->values.columns;
    LP_SCRATCH(scratch);
    lp_rows looked_at = lp_all_rows(&pool->values);
    if (!pool->has_gaps)
        LP_TRY(lp_rows_sample(ctx, &scratch, &(lp_rows){.matrix = pool->values, .count = rows},
                              MEDIAN_SAMPLE, &looked_at));
    float *room, *medians;
    int32_t(*plans)[PLAN_FIELDS];
    lp_texts names = {0};
    LP_NEW(ctx, &scratch, room, looked_at.count);
    LP_NEW(ctx, &scratch, medians, columns);
    LP_NEW(ctx, &scratch, plans, columns);
    for (size_t j = 0; j < columns; j++) {
        if (pool->features && pool->features[j]->kind == LP_CATEGORY) {
            LP_TRY(choose_levels(ctx, &scratch, pool, j, plans[j], &names));
            continue;
        }
        const size_t gaps = find_median(&looked_at, j, room, &medians[j]);
        plans[j][HAS_EXTRA] =
            gaps < rows && gaps >= lp_max(lp_fewest_sharing_rows(rows), rows / 100);
    }
    LP_TRY(lp_store_put_floats(ctx, store, "encoding.medians", medians, columns));
    if (names.count)
        LP_TRY(lp_store_put_texts(ctx, store, "encoding.levels", names.at, names.count));
    return lp_data_is_plain(pool) ? LP_OK
                                  : lp_store_put(ctx, store, "encoding.plan",
                                                 &(lp_matrix){LP_INT, columns, PLAN_FIELDS, plans});
}

/* ---- Applying ---- */

/* Where one column of the data goes. */
typedef struct encoder {
    const int32_t *plan;
    size_t first;     /* Of its columns in the result. */
    lp_classes known; /* The named levels, but for the gap. */
    int32_t *known_slots, gap_slot, other_slot;
    int32_t *slots; /* For each of the data's own levels; NULL if it has numbers there. */
} encoder;

/* Which of a category's columns is 1 for its group of this number. */
static int32_t slot_of_group(const int32_t *plan, int32_t group) {
    return plan_width(plan) == 1 ? group - 1 : group;
}

static int32_t slot_of_name(const encoder *e, const char *name) {
    const int32_t found = lp_classes_find(&e->known, name);
    return found == LP_NO_CLASS ? e->other_slot : e->known_slots[found];
}

static lp_status match_levels(lp_context *ctx, lp_arena *arena, const char *const *names,
                              const lp_column *column, encoder *e) {
    const int32_t count = e->plan[LEVELS];
    e->gap_slot = e->other_slot = e->plan[HAS_EXTRA] ? slot_of_group(e->plan, count) : NO_SLOT;
    LP_NEW(ctx, arena, e->known_slots, (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        int32_t number;
        LP_TRY(lp_classes_add_exact(ctx, arena, &e->known, names[i], &number));
        if (number == LP_NO_CLASS)
            e->gap_slot = slot_of_group(e->plan, i);
        else
            e->known_slots[number] = slot_of_group(e->plan, i);
    }
    if (!column || column->kind != LP_CATEGORY)
        return LP_OK;
    LP_NEW(ctx, arena, e->slots, column->levels.names.count);
    for (size_t i = 0; i < column->levels.names.count; i++)
        e->slots[i] = slot_of_name(e, column->levels.names.at[i]);
    return LP_OK;
}

static lp_status load_encoders(lp_context *ctx, lp_arena *arena, const lp_store *store,
                               const lp_data *data, encoder *encoders, size_t *width) {
    const size_t columns = data->values.columns;
    lp_matrix plans = {0};
    lp_texts names = {0};
    if (lp_store_find(store, "encoding.plan"))
        LP_TRY(lp_store_get(ctx, store, "encoding.plan", LP_INT, columns, PLAN_FIELDS, &plans));
    if (lp_store_find(store, "encoding.levels"))
        LP_TRY(lp_store_get_texts(ctx, arena, store, "encoding.levels", &names));
    *width = 0;
    for (size_t j = 0, used = 0; j < columns; j++) {
        static const int32_t unchanged[PLAN_FIELDS] = {0};
        const int32_t *plan = plans.values ? lp_row(&plans, j) : unchanged;
        const lp_column *column = data->features ? data->features[j] : NULL;
        if ((size_t)plan[LEVELS] > names.count - used || (uint32_t)plan[HAS_EXTRA] > 1)
            return lp_store_damaged(ctx, "encoding.plan");
        if (!plan[IS_CATEGORY] && column && column->kind != LP_NUMBER)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: column %zu ('%.48s') holds words where the model takes numbers",
                           data->source, (size_t)(column - data->columns), column->name);
        encoders[j] = (encoder){.plan = plan, .first = *width};
        if (plan[IS_CATEGORY])
            LP_TRY(match_levels(ctx, arena, plan[LEVELS] ? names.at + used : NULL, column,
                                &encoders[j]));
        used += (size_t)plan[LEVELS];
        *width += plan_width(plan);
    }
    return LP_OK;
}

static void encode(const encoder *e, float value, float median, float *out) {
    if (!e->plan[IS_CATEGORY]) {
        out[0] = isnan(value) ? median : value;
        if (e->plan[HAS_EXTRA])
            out[1] = isnan(value) ? 1.0F : 0.0F;
        return;
    }
    const int32_t slot = isnan(value) ? e->gap_slot
                         : e->slots   ? e->slots[(size_t)value]
                                      : slot_of_name(e, lp_write_number(value, FLT_DIG + 1).text);
    if (slot != NO_SLOT)
        out[slot] = 1;
}

lp_status lp_encoding_apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                            const lp_data *data, lp_matrix *x) {
    if (!lp_store_find(store, "encoding.plan") && lp_data_is_plain(data))
        return LP_OK;
    if (!lp_store_find(store, "encoding.medians"))
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: has gaps or categories, which this model cannot take: it is for "
                       "images, or was made by labelprop 0.1.0",
                       data->source);
    LP_SCRATCH(scratch);
    const float *medians;
    encoder *encoders;
    size_t width;
    lp_matrix out;
    LP_TRY(lp_store_get_floats(ctx, store, "encoding.medians", x->columns, &medians));
    LP_NEW(ctx, &scratch, encoders, x->columns);
    LP_TRY(load_encoders(ctx, &scratch, store, data, encoders, &width));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->rows, width, &out));
    for (size_t row = 0; row < x->rows; row++)
        for (size_t j = 0; j < x->columns; j++)
            encode(&encoders[j], lp_value(x, row, j), medians[j],
                   lp_float_row(&out, row) + encoders[j].first);
    *x = out;
    return LP_OK;
}

void lp_encoding_sum(const lp_store *store, const float *encoded, size_t columns, float *sums) {
    const lp_matrix *plans = lp_store_find(store, "encoding.plan");
    for (size_t j = 0; j < columns; j++)
        for (size_t k = plans ? plan_width(lp_row(plans, j)) : 1; k; k--)
            sums[j] += *encoded++;
}
