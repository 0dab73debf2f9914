#include "features/table/outliers.h"

#include "dataset/columns.h"

#include <math.h>

/* So many rows at most are outliers, in a pool of at least so many. */
enum { FEW = 3, LEAST_ROWS = 30 };

/* They lie so many times as far beyond the rest as the rest spans. */
static const float far = 30;

/* A column's largest values, descending; or its smallest, negated. */
typedef struct tail {
    float values[FEW + 1];
    size_t rows[FEW + 1];
} tail;

static void offer(tail *t, float value, size_t row) {
    for (size_t at = FEW + 1; at && value > t->values[at - 1]; at--) {
        if (at <= FEW) {
            t->values[at] = t->values[at - 1];
            t->rows[at] = t->rows[at - 1];
        }
        t->values[at - 1] = value;
        t->rows[at - 1] = row;
    }
}

lp_status lp_note_outliers(lp_context *ctx, const lp_data *pool) {
    const lp_matrix *x = &pool->values;
    if (!ctx->note || x->rows < LEAST_ROWS || x->type != LP_FLOAT)
        return LP_OK;
    LP_SCRATCH(scratch);
    tail(*tails)[2];
    LP_NEW(ctx, &scratch, tails, x->columns);
    for (size_t j = 0; j < x->columns; j++)
        for (size_t k = 0; k <= FEW; k++)
            tails[j][0].values[k] = tails[j][1].values[k] = -INFINITY;
    for (size_t row = 0; row < x->rows; row++)
        for (size_t j = 0; j < x->columns; j++) {
            offer(&tails[j][0], lp_float_row(x, row)[j], row);
            offer(&tails[j][1], -lp_float_row(x, row)[j], row);
        }

    float worst = far;
    size_t row = 0, column = 0, columns = 0;
    for (size_t j = 0; j < x->columns; j++) {
        const float span = tails[j][0].values[FEW] + tails[j][1].values[FEW];
        const bool is_number = !pool->features || pool->features[j]->kind == LP_NUMBER;
        const tail *longer = tails[j] + (tails[j][1].values[0] - tails[j][1].values[FEW] >
                                         tails[j][0].values[0] - tails[j][0].values[FEW]);
        const float beyond =
            is_number && span > 0 ? (longer->values[0] - longer->values[FEW]) / span : 0;
        columns += beyond > far;
        if (beyond > worst) {
            worst = beyond;
            row = longer->rows[0];
            column = j;
        }
    }
    if (!columns)
        return LP_OK;
    const char *name = lp_data_feature_name(pool, column);
    if (!name)
        LP_TRY(lp_format(ctx, &scratch, &name, "column %zu", column));
    lp_note(ctx,
            "%s: row %zu has %s for '%.48s', far from all other rows%s; such values count as "
            "merely large",
            pool->source, row, lp_data_value_text(pool, row, column).text, name,
            columns > 1 ? ", and other columns have outliers too" : "");
    return LP_OK;
}
