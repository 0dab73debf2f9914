/* The data sets that are compiled in; datasets/README.md credits them. */
#include "io/formats.h"

#include "base/random.h"
#include "dataset/values.h"

#include <string.h>
#include <unistd.h>

extern const char lp_digits_csv[], lp_iris_csv[];

static const struct builtin {
    const char *name, *csv;
    lp_shape shape;
    size_t test_rows;
} builtins[] = {
    {"digits", lp_digits_csv, {8, 8, 1}, 450},
    {"iris", lp_iris_csv, {0, 0, 0}, 0},
};

static const struct builtin *find(const char *name) {
    for (size_t i = 0; i < LP_COUNT(builtins); i++)
        if (strcmp(name, builtins[i].name) == 0)
            return &builtins[i];
    return NULL;
}

bool lp_is_builtin(const char *name) {
    return find(name);
}

lp_status lp_read_builtin(lp_context *ctx, const char *name, const lp_request *request,
                          lp_data **data) {
    const struct builtin *builtin = find(name);
    *data = NULL;
    if (!builtin)
        return LP_OK;
    if (access(name, F_OK) == 0)
        lp_note(ctx, "%s is the built-in data set; your own of that name is ./%s", name, name);
    LP_AUTO(lp_data_release) lp_data *whole = NULL;
    LP_TRY(lp_data_new(ctx, name, &whole));
    LP_INPUT(input);
    input = lp_input_memory(name, builtin->csv, strlen(builtin->csv));
    LP_TRY(lp_read_table(ctx, &input, &(lp_request){request->options, request->like}, whole));
    LP_TRY(lp_data_set_shape(ctx, whole, builtin->shape));
    whole->format = "built in";
    if (builtin->test_rows)
        return lp_data_split(ctx, whole,
                             (lp_holdout){.test_rows = builtin->test_rows, .seed = LP_DATA_SEED},
                             data, NULL);
    *data = LP_TAKE(whole);
    return LP_OK;
}
