#include "select/audit.h"

#include "base/random.h"

/* Keeps the draw apart from those of the selections, which start from the same seed. */
static const uint32_t stream = 0x9e3779b9;

lp_status lp_select_audit(lp_context *ctx, const lp_data *data, size_t count, lp_answers *answers) {
    const size_t rows = data->values.rows, before = answers->count;
    LP_SCRATCH(scratch);
    bool *asked;
    int32_t *order;
    lp_random random = lp_random_seeded(ctx->seed ^ stream);
    LP_TRY(lp_answers_mark(ctx, &scratch, answers, rows, &asked));
    LP_TRY(lp_random_order(ctx, &scratch, &random, rows, &order));
    for (size_t i = 0; i < rows && answers->count - before < count; i++)
        if (!asked[order[i]])
            LP_TRY(lp_answers_add(ctx, answers, (lp_question){(size_t)order[i], NULL, LP_AUDIT}));
    if (answers->count - before < count)
        lp_note(ctx, "%s: has only %zu rows left to audit, not %zu", data->source,
                answers->count - before, count);
    return LP_OK;
}
