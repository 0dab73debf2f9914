#include "experiment/sweep/desk.h"

#include "base/number.h"
#include "select/select.h"

enum { NOTE_SECONDS = 30 }; /* Between two reports of progress where no bar can be drawn. */

/* False if the caller cancels. */
static bool show_progress(lp_desk *desk) {
    const lp_sweep *sweep = desk->sweep;
    const lp_context *ctx = desk->ctx;
    const double now = lp_clock(), spent = sweep->spent - desk->spent_before;
    const double left = lp_sweep_seconds_left(sweep);
    char text[80];
    snprintf(text, sizeof text, "%zu of %zu trials, about %s left", sweep->finished,
             sweep->trial_count, lp_write_duration(left * (now - desk->started) / spent).text);
    if (ctx->progress)
        return ctx->progress(ctx->user, text, sweep->spent / (sweep->spent + left));
    if (now - desk->noted > NOTE_SECONDS) {
        desk->noted = now;
        lp_note(ctx, "%s", text);
    }
    return true;
}

static size_t deal(void *user, size_t end) {
    return lp_sweep_deal(((lp_desk *)user)->sweep, end);
}

static lp_status collect(lp_context *ctx, void *user, size_t number, lp_outcome outcome) {
    lp_desk *desk = user;
    lp_trial *trial = &desk->sweep->trials[number];
    if (trial->done) /* Its batch was cut short by an interruption, and has been run again. */
        return LP_OK;
    lp_sweep_record(desk->sweep, trial, outcome);
    if (!lp_setup_is_logged(trial->setup))
        return LP_OK;
    if (desk->log.stream)
        LP_TRY(lp_trial_log_append(ctx, &desk->log, trial));
    if (pthread_equal(pthread_self(), desk->owner) && !show_progress(desk))
        return LP_FAIL(ctx, LP_CANCELLED, "cancelled");
    return LP_OK;
}

/* In a single round, a selection that needs a fit never gets one. */
static void note_cold_starts(lp_context *ctx, const lp_sweep *sweep) {
    for (size_t m = 0; !sweep->design.curve && m < sweep->method_count; m++) {
        const lp_method *method = &sweep->methods[m];
        const lp_selector *selector = lp_choose(ctx, &lp_selectors, method->options.select);
        if (selector->needs_fit && method->options.rounds == 1 && !method->own && !method->foreign)
            lp_note(ctx, "`select=%s` starts with random rows, so it needs `rounds` or `curve`",
                    method->options.select);
    }
}

lp_status lp_desk_open(lp_context *ctx, lp_sweep *sweep, const char *folder, lp_desk *desk) {
    *desk = (lp_desk){.dealer = {.deal = deal, .collect = collect, .user = desk},
                      .ctx = ctx,
                      .owner = pthread_self(),
                      .sweep = sweep,
                      .started = lp_clock(),
                      .noted = lp_clock()};
    if (folder)
        LP_TRY(lp_trial_log_open(ctx, folder, sweep, &desk->log));
    desk->spent_before = sweep->spent;
    if (sweep->finished)
        lp_note(ctx, "resuming: %s has %zu of the %zu trials", desk->log.path, sweep->finished,
                sweep->trial_count);
    for (size_t d = 0; d < sweep->subject_count; d++)
        if (!sweep->subjects[d].test_rows)
            lp_note(ctx,
                    "%s has no labelled test set, so trials are judged by the pool; "
                    "`test_fraction` holds rows out",
                    sweep->subjects[d].data->source);
    note_cold_starts(ctx, sweep);
    return LP_OK;
}

void lp_desk_close(lp_desk *desk) {
    lp_trial_log_close(&desk->log);
}
