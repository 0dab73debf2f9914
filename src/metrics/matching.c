/* Optimal assignment by shortest augmenting paths (Jonker and Volgenant, 1987), on the cells that
 * are not zero. A cell costs minus its count, and a cluster may stay without a class for nothing.
 */
#include "metrics/matching.h"

#include "base/groups.h"

enum { NONE = -1 };

size_t lp_count_groups(const int32_t *numbers, size_t count) {
    int32_t most = NONE;
    for (size_t i = 0; i < count; i++)
        most = numbers[i] > most ? numbers[i] : most;
    return (size_t)((int64_t)most + 1);
}

lp_status lp_contingency_count(lp_context *ctx, lp_arena *arena, const int32_t *truth,
                               const int32_t *found, size_t rows, lp_contingency *table) {
    lp_contingency t = {.classes = lp_count_groups(truth, rows),
                        .clusters = lp_count_groups(found, rows)};
    LP_SCRATCH(scratch);
    int32_t *group_of, *counts;
    lp_groups groups;
    LP_NEW(ctx, &scratch, group_of, rows);
    LP_NEW(ctx, &scratch, counts, t.classes);
    LP_NEW(ctx, arena, t.starts, t.clusters + 2);
    LP_NEW(ctx, arena, t.cells, lp_min(rows, (t.clusters + 1) * t.classes) + 1);
    for (size_t row = 0; row < rows; row++)
        group_of[row] = truth[row] < 0 ? NONE : found[row] < 0 ? (int32_t)t.clusters : found[row];
    LP_TRY(lp_groups_build(ctx, &scratch, group_of, rows, t.clusters + 1, &groups));
    for (size_t c = 0, end = 0; c <= t.clusters; t.starts[++c] = end) {
        for (size_t at = groups.starts[c]; at < groups.starts[c + 1]; at++) {
            t.cells[end].class_number = truth[groups.members[at]];
            end += counts[t.cells[end].class_number]++ == 0;
        }
        for (struct lp_cell *cell = t.cells + t.starts[c]; cell < t.cells + end; cell++) {
            cell->count = counts[cell->class_number];
            counts[cell->class_number] = 0;
        }
    }
    t.rows = groups.starts[groups.count];
    *table = t;
    return LP_OK;
}

typedef struct class_state {
    int32_t holder, count; /* The cluster that has it, and their cell. */
    int64_t price;
    /* In the current search, if `search` names it. */
    size_t search;
    int64_t distance;
    int32_t via, via_count;
} class_state;

typedef struct matcher {
    const lp_contingency *table;
    class_state *classes;
    int32_t *class_of;
    int32_t *reached; /* The classes of the current search; those that are done come first. */
    size_t reached_count, search;
} matcher;

static void reach_from(matcher *m, int32_t cluster, int64_t distance) {
    const lp_contingency *t = m->table;
    for (size_t at = t->starts[cluster]; at < t->starts[cluster + 1]; at++) {
        const struct lp_cell cell = t->cells[at];
        class_state *c = &m->classes[cell.class_number];
        const int64_t through = distance - cell.count + c->price;
        if (c->search != m->search)
            m->reached[m->reached_count++] = cell.class_number;
        else if (through >= c->distance)
            continue;
        *c = (class_state){.holder = c->holder,
                           .count = c->count,
                           .price = c->price,
                           .search = m->search,
                           .distance = through,
                           .via = cluster,
                           .via_count = cell.count};
    }
}

/* Moves the nearest open class to position `done`. Among equals, a free one ends the
 * search. */
static class_state *take_nearest(matcher *m, size_t done) {
    size_t best = done;
    for (size_t i = done + 1; i < m->reached_count; i++) {
        const class_state *c = &m->classes[m->reached[i]], *rival = &m->classes[m->reached[best]];
        if (2 * c->distance + (c->holder != NONE) < 2 * rival->distance + (rival->holder != NONE))
            best = i;
    }
    const int32_t nearest = m->reached[best];
    m->reached[best] = m->reached[done];
    m->reached[done] = nearest;
    return &m->classes[nearest];
}

/* The path ends in a free class, or in a cluster that gives up its own. */
static void add_cluster(matcher *m, int32_t cluster) {
    m->search++;
    m->reached_count = 0;
    reach_from(m, cluster, 0);
    int64_t shortest = 0;
    int32_t last = NONE;
    size_t done = 0;
    for (; done < m->reached_count; done++) {
        const class_state *c = take_nearest(m, done);
        if (c->distance >= shortest)
            break;
        const int64_t onward = c->distance + (c->holder == NONE ? 0 : c->count - c->price);
        last = onward < shortest ? m->reached[done] : last;
        shortest = onward < shortest ? onward : shortest;
        if (c->holder != NONE)
            reach_from(m, c->holder, onward);
    }
    for (size_t i = 0; i < done; i++)
        m->classes[m->reached[i]].price += shortest - m->classes[m->reached[i]].distance;
    if (last != NONE && m->classes[last].holder != NONE)
        m->class_of[m->classes[last].holder] = NONE;
    while (last != NONE) {
        class_state *c = &m->classes[last];
        const int32_t freed = m->class_of[c->via];
        m->class_of[c->via] = last;
        c->holder = c->via;
        c->count = c->via_count;
        last = freed;
    }
}

lp_status lp_match(lp_context *ctx, lp_arena *arena, const lp_contingency *table,
                   int32_t **class_of, size_t *right) {
    LP_SCRATCH(scratch);
    matcher m = {.table = table};
    LP_NEW(ctx, &scratch, m.classes, table->classes);
    LP_NEW(ctx, &scratch, m.reached, table->classes);
    LP_NEW(ctx, arena, m.class_of, table->clusters);
    for (size_t c = 0; c < table->classes; c++)
        m.classes[c].holder = NONE;
    for (size_t cluster = 0; cluster < table->clusters; cluster++) {
        m.class_of[cluster] = NONE;
        add_cluster(&m, (int32_t)cluster);
    }
    *class_of = m.class_of;
    *right = 0;
    for (size_t c = 0; c < table->classes; c++)
        *right += (size_t)m.classes[c].count;
    return LP_OK;
}
