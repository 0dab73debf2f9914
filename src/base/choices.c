#include "base/choices.h"

#include <string.h>

static const lp_choice *find(lp_context *ctx, const lp_choices *choices, const char *name,
                             bool any) {
    for (size_t i = 0; name && i < choices->count; i++) {
        const lp_choice *choice = lp_choice_at(choices, i);
        if (strcmp(choice->name, name) == 0 && (any || !choice->hidden))
            return choice;
    }
    lp_explain(ctx, "unknown %s '%s'; choose from", choices->kind, name ? name : "");
    for (size_t i = 0; i < choices->count; i++)
        if (!lp_choice_at(choices, i)->hidden)
            lp_explain(ctx, "%s%s %s", ctx->message, i ? "," : "", lp_choice_at(choices, i)->name);
    return NULL;
}

const void *lp_choose(lp_context *ctx, const lp_choices *choices, const char *name) {
    return find(ctx, choices, name, false);
}

const void *lp_choose_any(lp_context *ctx, const lp_choices *choices, const char *name) {
    return find(ctx, choices, name, true);
}
