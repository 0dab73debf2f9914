/* The members of each group, given the group of each item. */
#pragma once

#include "base/memory.h"

typedef struct lp_groups {
    size_t count;
    size_t *starts;   /* Group g is members[starts[g]] up to members[starts[g + 1]]. */
    int32_t *members; /* Ascending within a group. */
} lp_groups;

/* Items of a negative group are left out. */
lp_status lp_groups_build(lp_context *ctx, lp_arena *arena, const int32_t *group_of, size_t items,
                          size_t count, lp_groups *groups);

static inline size_t lp_group_size(const lp_groups *groups, size_t group) {
    return groups->starts[group + 1] - groups->starts[group];
}

static inline int32_t *lp_group_members(const lp_groups *groups, size_t group) {
    return groups->members + groups->starts[group];
}
