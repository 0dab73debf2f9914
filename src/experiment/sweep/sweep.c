#include "experiment/sweep/sweep.h"

#include "base/number.h"

#include <string.h>

double lp_trial_score(const lp_trial *trial) {
    return trial->done ? trial->outcome.scores[trial->setup->subject->score] : NAN;
}

lp_trial *lp_setup_trial(const lp_setup *setup, const char *seed) {
    double number;
    if (!seed || !lp_parse_number(seed, &number))
        return NULL;
    const double repeat = number - setup->trials[0].seed;
    if (repeat < 0 || repeat >= (double)setup->trial_count || repeat != floor(repeat))
        return NULL;
    return &setup->trials[(size_t)repeat];
}

static bool read_figure(const char *cell, double most, double *value) {
    return !cell || !*cell || (lp_parse_number(cell, value) && *value >= 0 && *value <= most);
}

bool lp_outcome_read(const char *const *cells, const lp_sweep_subject *subject,
                     lp_outcome *outcome) {
    double answers = 0;
    *outcome = (lp_outcome){0};
    if (!read_figure(cells[LP_COLUMN_ANSWERS], LP_MOST_ROWS, &answers) ||
        !read_figure(cells[LP_COLUMN_SECONDS], INFINITY, &outcome->seconds))
        return false;
    outcome->answers = (size_t)answers;
    for (size_t score = 0; score < LP_SCORES; score++) {
        outcome->scores[score] = NAN;
        if (!read_figure(cells[LP_COLUMN_SCORES + score], 1, &outcome->scores[score]))
            return false;
    }
    return !isnan(outcome->scores[subject->score]);
}

size_t lp_sweep_deal(lp_sweep *sweep, size_t end) {
    for (; sweep->dealt < end; sweep->dealt++)
        for (size_t i = 0; i < sweep->batches[sweep->dealt].count; i++)
            if (!sweep->batches[sweep->dealt].trials[i]->done)
                return sweep->dealt++;
    return end;
}

void lp_sweep_record(lp_sweep *sweep, lp_trial *trial, lp_outcome outcome) {
    trial->done = true;
    trial->outcome = outcome;
    trial->setup->finished++;
    trial->setup->seconds += outcome.seconds;
    if (!lp_setup_is_logged(trial->setup))
        return;
    sweep->finished++;
    sweep->spent += outcome.seconds;
}

/* A trial's work, in no unit: training, and clustering in proportion to the budget and to the
 * size of the features. */
static double guess_work(const lp_setup *setup) {
    const lp_options *options = &setup->options;
    const size_t columns = setup->subject->data->values.columns;
    const size_t width = strcmp(options->features, "raw") ? lp_min(columns, 128) : columns;
    const size_t clusters = strcmp(options->select, "random") ? options->budget : 0;
    return (double)(setup->subject->pool_rows * width) *
           (double)(clusters + (strcmp(options->propagate, "none") ? 40 : 4));
}

double lp_sweep_seconds_left(const lp_sweep *sweep) {
    double timed = 0, work_done = 0, work_unseen = 0;
    for (const lp_setup *s = sweep->setups; s < sweep->setups + sweep->setup_count; s++) {
        if (!lp_setup_is_logged(s))
            continue;
        const double work = guess_work(s), open = (double)(s->trial_count - s->finished);
        work_done += work * (double)s->finished;
        if (s->finished)
            timed += open * s->seconds / (double)s->finished;
        else
            work_unseen += open * work;
    }
    return timed + work_unseen * sweep->spent / work_done;
}

lp_status lp_sweep_spare(lp_context *ctx, const lp_sweep *sweep, const lp_outputs *outputs) {
    for (size_t d = 0; d < sweep->subject_count; d++)
        LP_TRY(lp_data_spare(ctx, sweep->subjects[d].data, outputs));
    return lp_outputs_spare(ctx, outputs, sweep->design.compare);
}
