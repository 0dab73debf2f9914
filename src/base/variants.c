#include "base/variants.h"

#include <string.h>

enum { MOST_VARIANTS = 100000 };

const char *lp_given_text(lp_givens givens, const char *name) {
    for (size_t i = givens.count; i--;)
        if (strcmp(givens.at[i].setting->name, name) == 0)
            return givens.at[i].text;
    return NULL;
}

lp_status lp_givens_apply(lp_context *ctx, lp_givens givens, const lp_setting *table,
                          void *target) {
    for (; table->name; table++) {
        const char *text = lp_given_text(givens, table->name);
        if (text)
            LP_TRY(lp_setting_parse(ctx, table, text, target));
    }
    return LP_OK;
}

static size_t count_items(const char *list) {
    size_t count = 1;
    for (; list && *list; list++)
        count += *list == ',';
    return count;
}

lp_status lp_variants_count(lp_context *ctx, lp_givens givens, const lp_setting *table,
                            size_t *count) {
    for (*count = 1; table->name; table++) {
        *count *= count_items(lp_given_text(givens, table->name));
        if (*count > MOST_VARIANTS)
            return LP_FAIL(ctx, LP_BAD_OPTION, "the lists make more than %d settings",
                           MOST_VARIANTS);
    }
    return LP_OK;
}

/* The table's first list varies slowest. */
lp_status lp_variant_apply(lp_context *ctx, lp_arena *arena, lp_givens givens,
                           const lp_setting *table, size_t variant, void *target) {
    size_t total;
    LP_TRY(lp_variants_count(ctx, givens, table, &total));
    for (; table->name; table++) {
        const char *item = lp_given_text(givens, table->name);
        if (!item)
            continue;
        /* `variant / total` is a fraction, whose next digit in this list's base picks the item. */
        for (variant *= count_items(item); variant >= total; variant -= total)
            item = strchr(item, ',') + 1;
        LP_TRY(lp_format(ctx, arena, &item, "%.*s", (int)strcspn(item, ","), item));
        LP_TRY(lp_setting_parse(ctx, table, item, target));
    }
    return LP_OK;
}
