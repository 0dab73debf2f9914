#include "report/json.h"

lp_status lp_json_print(lp_context *ctx, FILE *stream, const json_t *value) {
    /* A write error stays on the stream, for whoever closes it. */
    if (!value || (json_dumpf(value, stream, JSON_REAL_PRECISION(15)) != 0 && !ferror(stream)))
        return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
    fputc('\n', stream);
    return LP_OK;
}
