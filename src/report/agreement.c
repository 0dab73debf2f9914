#include "report/agreement.h"

lp_status lp_agreement_json(lp_context *ctx, const lp_data *data, const lp_answers *lines,
                            json_t **json) {
    LP_SCRATCH(scratch);
    lp_consensus agreement;
    int32_t *disputed;
    json_t **votes_of;
    LP_NEW(ctx, &scratch, disputed, lines->count);
    LP_TRY(lp_answers_agreement(ctx, data, lines, disputed, &agreement));
    LP_NEW(ctx, &scratch, votes_of, agreement.disputed ? data->values.rows : 0);
    json_t *rows = json_array(), *votes = json_array();
    for (size_t i = 0; i < agreement.disputed; i++) {
        lp_json_push(&rows, json_integer(disputed[i]));
        lp_json_push(&votes, votes_of[disputed[i]] = json_array());
    }
    for (size_t i = 0; votes && agreement.disputed && i < lines->count; i++) {
        const lp_question *line = &lines->at[i];
        if (line->label && votes_of[line->row] &&
            json_array_append_new(
                votes_of[line->row],
                json_pack("{s:s?, s:s}", "annotator", line->annotator, "label", line->label)))
            json_decref(LP_TAKE(votes));
    }
    *json = json_pack("{s:o, s:o, s:o, s:o}", "kappa", lp_json_number(agreement.kappa), "shared",
                      lp_json_count(agreement.shared), "disputed", rows, "votes", votes);
    return *json ? LP_OK : LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
}
