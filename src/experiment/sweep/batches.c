#include "experiment/sweep/batches.h"

#include "model/prepared.h"

#include <stdlib.h>
#include <string.h>

/* Trials are sorted by these. A shift agrees in the first three, and a batch in all but the last.
 */
enum { SUBJECT, SPLIT, FEATURES, FALLING_STEP, SELECTION, SEED, STEP, KEYS };

typedef struct entry {
    lp_trial *trial;
    size_t keys[KEYS];
} entry;

static size_t first_with_features(const lp_sweep *sweep, const lp_method *method) {
    size_t m = 0;
    while (!lp_options_share_features(&sweep->methods[m].options, &method->options))
        m++;
    return m;
}

static bool share_selection(const lp_method *a, const lp_method *b) {
    return lp_options_share_features(&a->options, &b->options) &&
           a->options.smoothing == b->options.smoothing &&
           strcmp(a->options.select, b->options.select) == 0;
}

static size_t first_with_selection(const lp_sweep *sweep, const lp_method *method) {
    size_t m = 0;
    while (&sweep->methods[m] != method &&
           (sweep->design.curve || !share_selection(&sweep->methods[m], method)))
        m++;
    return m;
}

static void list_trials(const lp_sweep *sweep, const lp_setup *setup, entry *entries) {
    const lp_design *design = &sweep->design;
    entry e = {.keys = {[SUBJECT] = (size_t)(setup->subject - sweep->subjects),
                        [FEATURES] = first_with_features(sweep, setup->method),
                        [FALLING_STEP] = design->curve ? 0 : design->step_count - setup->step,
                        [SELECTION] = first_with_selection(sweep, setup->method),
                        [STEP] = setup->step}};
    if (setup->every_label) {
        e.keys[FALLING_STEP] = SIZE_MAX;
        e.keys[SELECTION] = setup->method->ceiling;
    }
    for (size_t t = 0; t < setup->trial_count; t++) {
        e.trial = &setup->trials[t];
        e.keys[SEED] = t;
        e.keys[SPLIT] = design->test_fraction > 0 ? t : 0;
        entries[t] = e;
    }
}

static size_t first_difference(const entry *a, const entry *b) {
    size_t key = 0;
    while (key < KEYS && a->keys[key] == b->keys[key])
        key++;
    return key;
}

static int compare_entries(const void *left, const void *right) {
    const entry *a = left, *b = right;
    const size_t key = first_difference(a, b);
    if (key < KEYS)
        return a->keys[key] < b->keys[key] ? -1 : 1;
    return (a->trial > b->trial) - (a->trial < b->trial);
}

lp_status lp_batches_make(lp_context *ctx, lp_arena *arena, lp_sweep *sweep) {
    const size_t setups = sweep->setup_count + sweep->subject_count * sweep->ceiling_count;
    LP_SCRATCH(scratch);
    entry *entries;
    size_t count = 0;
    LP_NEW_GRID(ctx, &scratch, entries, setups, sweep->design.repeats);
    for (const lp_setup *setup = sweep->setups; setup < sweep->setups + setups; setup++)
        if (!setup->method->foreign) {
            list_trials(sweep, setup, entries + count);
            count += setup->trial_count;
        }
    qsort(entries, count, sizeof *entries, compare_entries);

    lp_trial **order;
    LP_NEW(ctx, arena, order, count);
    LP_NEW(ctx, arena, sweep->batches, count);
    for (size_t i = 0, shift = 0; i < count; i++) {
        const size_t key = i ? first_difference(&entries[i - 1], &entries[i]) : 0;
        order[i] = entries[i].trial;
        shift += key <= FEATURES;
        if (key < STEP)
            sweep->batches[sweep->batch_count++] = (lp_batch){.trials = &order[i], .shift = shift};
        sweep->batches[sweep->batch_count - 1].count++;
    }
    return LP_OK;
}
