#include "base/groups.h"

lp_status lp_groups_build(lp_context *ctx, lp_arena *arena, const int32_t *group_of, size_t items,
                          size_t count, lp_groups *groups) {
    groups->count = count;
    LP_NEW(ctx, arena, groups->starts, count + 2);
    LP_NEW(ctx, arena, groups->members, items);
    /* A counting sort, with the starts kept one place late so that filling puts them right. */
    size_t *next = groups->starts + 1;
    for (size_t i = 0; i < items; i++)
        if (group_of[i] >= 0)
            next[group_of[i] + 1]++;
    for (size_t group = 1; group < count; group++)
        next[group] += next[group - 1];
    for (size_t i = 0; i < items; i++)
        if (group_of[i] >= 0)
            groups->members[next[group_of[i]]++] = (int32_t)i;
    return LP_OK;
}
