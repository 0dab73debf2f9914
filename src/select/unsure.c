#include "select/unsure.h"

#include <gsl/gsl_sort_float.h>
#include <math.h>

lp_status lp_take_least_sure(lp_context *ctx, const lp_query *query, lp_sureness *sureness,
                             lp_selection *selection) {
    const size_t rows = query->data->values.rows, classes = query->fit->classes.names.count;
    LP_SCRATCH(scratch);
    float *values;
    size_t *least;
    LP_NEW(ctx, &scratch, values, rows);
    LP_NEW(ctx, &scratch, least, query->wanted);
    for (size_t row = 0; row < rows; row++)
        values[row] = query->is_asked[row]
                          ? INFINITY
                          : sureness(query->fit->result.probabilities + row * classes, classes);
    gsl_sort_float_smallest_index(least, query->wanted, values, 1, rows);
    for (size_t i = 0; i < query->wanted; i++)
        selection->rows[selection->count++] = (int32_t)least[i];
    return LP_OK;
}
