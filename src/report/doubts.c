#include "report/doubts.h"

json_t *lp_doubts_json(const lp_doubts *doubts, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const lp_doubt *d = &doubts->at[i];
        lp_json_push(&list,
                     json_pack("{s:o, s:s, s:s, s:o, s:b}", "row", lp_json_count(d->row), "label",
                               d->label, "suggested", d->suggested, "doubt",
                               lp_json_number(round(d->doubt * 1e4) / 1e4), "strong", d->strong));
    }
    return list;
}
