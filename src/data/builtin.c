/* The data sets that are compiled in; datasets/README.md credits them. */
#include "data/formats.h"

#include "base/random.h"

#include <string.h>

extern const char lp_digits_csv[], lp_iris_csv[];

static const struct builtin {
    const char *name, *csv;
    lp_shape shape;
    size_t test_rows;
} builtins[] = {
    {"digits", lp_digits_csv, {8, 8, 1}, 450},
    {"iris", lp_iris_csv, {0, 0, 0}, 0},
};

static lp_status read_one(lp_context *ctx, const struct builtin *builtin, lp_data **data) {
    LP_AUTO(lp_data_release) lp_data *whole = NULL;
    LP_TRY(lp_data_new(ctx, builtin->name, &whole));
    lp_input input = lp_input_memory(builtin->name, builtin->csv, strlen(builtin->csv));
    LP_TRY(lp_read_table(ctx, &input, &(lp_read_options){0}, whole));
    whole->shape = builtin->shape;
    if (builtin->test_rows)
        return lp_data_split(ctx, whole, builtin->test_rows, LP_DATA_SEED, data);
    *data = LP_TAKE(whole);
    return LP_OK;
}

lp_status lp_read_builtin(lp_context *ctx, const char *name, lp_data **data) {
    *data = NULL;
    for (size_t i = 0; i < LP_COUNT(builtins); i++)
        if (strcmp(name, builtins[i].name) == 0)
            return read_one(ctx, &builtins[i], data);
    return LP_OK;
}
