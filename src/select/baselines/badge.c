/* BADGE (Ash et al., 2020): k-means++ seeding on the gradients that a linear last layer would get
 * if each row had its likeliest class. A gradient is the outer product of the row's features and
 * its residual, the probabilities less that class. It is never formed: the inner product of two is
 * that of their features times that of their residuals. As in scikit-activeml, the zero gradient
 * counts as the first centre. */
#include "select/select.h"

#include "kernels/rows.h"

#include <math.h>
#include <string.h>

typedef struct gradients {
    lp_matrix x, residuals;
    float *squared_norms;
} gradients;

static float dot(const lp_matrix *matrix, size_t first, size_t second) {
    const float *a = lp_float_row(matrix, first), *b = lp_float_row(matrix, second);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < matrix->columns; k++)
        sum += a[k] * b[k];
    return sum;
}

static float product(const gradients *g, size_t first, size_t second) {
    return dot(&g->x, first, second) * dot(&g->residuals, first, second);
}

static lp_status find_gradients(lp_context *ctx, lp_arena *arena, const lp_query *query,
                                gradients *g) {
    const lp_rows rows = lp_all_rows(&query->work->prepared->features);
    const size_t classes = query->fit->classes.names.count;
    g->x = rows.matrix;
    if (g->x.type != LP_FLOAT)
        LP_TRY(lp_rows_to_floats(ctx, arena, &rows, NULL, &g->x));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows.count, classes, &g->residuals));
    LP_NEW(ctx, arena, g->squared_norms, rows.count);
    memcpy(g->residuals.values, query->fit->result.probabilities,
           rows.count * lp_row_size(&g->residuals));
    for (size_t row = 0; row < rows.count; row++) {
        float *residual = lp_float_row(&g->residuals, row);
        residual[lp_largest(residual, classes)]--;
        g->squared_norms[row] = product(g, row, row);
    }
    return LP_OK;
}

/* In proportion to the weights, of which those of taken rows are negative; evenly if the rest are
 * 0.
 */
static size_t draw(lp_random *random, const float *weights, size_t count) {
    double total = 0, open = 0;
    for (size_t row = 0; row < count; row++) {
        total += weights[row] > 0 ? weights[row] : 0;
        open += weights[row] >= 0;
    }
    double left = lp_random_unit(random) * (total > 0 ? total : open);
    size_t drawn = 0;
    for (size_t row = 0; row < count && left >= 0; row++)
        if (weights[row] >= 0) {
            left -= total > 0 ? weights[row] : 1;
            drawn = row;
        }
    return drawn;
}

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    const size_t rows = query->data->values.rows;
    LP_SCRATCH(scratch);
    gradients g;
    float *closest;
    LP_TRY(find_gradients(ctx, &scratch, query, &g));
    LP_NEW(ctx, &scratch, closest, rows);
    for (size_t row = 0; row < rows; row++)
        closest[row] = query->is_asked[row] ? -1 : g.squared_norms[row];
    lp_random random = lp_random_seeded(ctx->seed);
    for (size_t i = 0; i < query->wanted; i++) {
        LP_TRY(lp_progress(ctx, "selecting", (double)i / (double)query->wanted));
        const size_t last = i ? draw(&random, closest, rows) : lp_largest(closest, rows);
        selection->rows[selection->count++] = (int32_t)last;
        closest[last] = -1;
#pragma omp parallel for num_threads(ctx->threads) if (rows > 4096)
        for (size_t row = 0; row < rows; row++) {
            const float squared =
                g.squared_norms[row] + g.squared_norms[last] - 2 * product(&g, row, last);
            if (closest[row] >= 0 && squared < closest[row])
                closest[row] = squared > 0 ? squared : 0;
        }
    }
    return LP_OK;
}

const lp_selector lp_selector_badge = {
    .choice = {"badge", "BADGE: k-means++ on the loss's gradients; starts at random"},
    .needs_fit = true,
    .choose = choose};
