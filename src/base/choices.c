#include "base/choices.h"

#include <string.h>

const void *lp_choose(lp_context *ctx, const lp_choices *choices, const char *name) {
    for (size_t i = 0; name && i < choices->count; i++)
        if (strcmp(lp_choice_at(choices, i)->name, name) == 0)
            return lp_choice_at(choices, i);
    lp_explain(ctx, "unknown %s '%s'; choose from", choices->kind, name ? name : "");
    for (size_t i = 0; i < choices->count; i++)
        lp_explain(ctx, "%s%s %s", ctx->message, i ? "," : "", lp_choice_at(choices, i)->name);
    return NULL;
}
