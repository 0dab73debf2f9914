/* Prints the recall of the default recipe's graph on DATA. */
#include "../unit/recall.h"

#include "model/prepared.h"

static lp_status measure(lp_context *ctx, const char *source, double *recall) {
    const lp_options options = lp_options_default();
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(lp_data_read(ctx, source, NULL, &data));
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    LP_TRY(lp_prepare(ctx, data, &options, &prepared));
    return graph_recall(ctx, &prepared->graph, &prepared->features, recall);
}

int main(int argc, char **argv) {
    lp_context ctx = lp_context_default();
    double recall;
    if (measure(&ctx, argc > 1 ? argv[1] : "digits", &recall) != LP_OK) {
        fprintf(stderr, "%s\n", ctx.message);
        return 1;
    }
    printf("%.1f", 100 * recall);
    return 0;
}
