#include "experiment/sweep/trial_log.h"

#include "base/number.h"
#include "io/csv/csv.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Briefly if that reads back as the same number. */
static void print_fraction(FILE *stream, double value) {
    const lp_number_text brief = lp_write_number(value, 15), full = lp_write_number(value, 17);
    double read;
    const bool exact = lp_parse_number(brief.text, &read) && read == value;
    fprintf(stream, "%s,", isnan(value) ? "" : exact ? brief.text : full.text);
}

static void print_cell(FILE *stream, const char *text) {
    lp_csv_write(stream, text);
    fputc(',', stream);
}

static void print_trial(FILE *stream, const lp_trial *trial) {
    const lp_setup *setup = trial->setup;
    for (size_t column = LP_COLUMN_OPTIONS; lp_column_name(column); column++)
        print_cell(stream, setup->cells[column]);
    for (size_t column = 0; column < LP_COLUMN_SEED; column++)
        print_cell(stream, setup->cells[column]);
    fprintf(stream, "%" PRIu32 ",%zu,", trial->seed, trial->outcome.answers);
    for (size_t score = 0; score < LP_SCORES; score++)
        print_fraction(stream, trial->outcome.scores[score]);
    print_fraction(stream, round(1e4 * trial->outcome.seconds) / 1e4);
    print_cell(stream, setup->subject->name);
    fprintf(stream, "%s,%s\n", lp_version(), setup->subject->fingerprint);
}

void lp_trials_print(FILE *stream, const lp_sweep *sweep) {
    const size_t columns = lp_column_count();
    for (size_t i = 0; i < columns; i++)
        fprintf(stream, "%s%c", lp_column_name((i + LP_COLUMN_OPTIONS) % columns),
                i + 1 < columns ? ',' : '\n');
    for (const lp_setup *s = sweep->setups; s < sweep->setups + sweep->setup_count; s++)
        for (size_t t = 0; lp_setup_is_logged(s) && t < s->trial_count; t++)
            if (s->trials[t].done)
                print_trial(stream, &s->trials[t]);
}

/* An option that the file lacks, since an earlier release wrote it, had its default. */
static bool has_setting(const lp_setup *setup, const char *const *cells,
                        const char *const *defaults) {
    for (size_t c = 0; lp_column_name(c); c++)
        if (lp_column_is_setting(c) &&
            !lp_cells_agree(cells[c] ? cells[c] : defaults[c], setup->cells[c]))
            return false;
    return true;
}

/* The caller's own methods are always run again, since nothing tells whether they have changed. */
static lp_trial *find_trial(const lp_sweep *sweep, const char *const *cells,
                            const char *const *defaults) {
    if (!cells[LP_COLUMN_DATA] || !lp_cells_agree(cells[LP_COLUMN_VERSION], lp_version()))
        return NULL;
    for (const lp_setup *s = sweep->setups; s < sweep->setups + sweep->setup_count; s++)
        if (lp_setup_is_logged(s) && !s->method->own &&
            strcmp(cells[LP_COLUMN_DATA], s->subject->fingerprint) == 0 &&
            has_setting(s, cells, defaults))
            return lp_setup_trial(s, cells[LP_COLUMN_SEED]);
    return NULL;
}

/* `*whole` says whether the sweep has taken every line. */
static lp_status take_trials(lp_context *ctx, lp_input *input, lp_sweep *sweep, bool *whole) {
    LP_SCRATCH(scratch);
    const lp_options options = lp_options_default();
    const char **defaults;
    lp_trial_file file;
    LP_TRY(lp_cells_new(ctx, &scratch, &options, (lp_protocol){0}, &defaults));
    const lp_status status = lp_trial_file_read(ctx, &scratch, input, &file);
    *whole = status == LP_OK && !file.has_other_columns;
    if (!*whole)
        return status == LP_NO_MEMORY ? status : LP_OK;
    for (size_t i = 0; i < file.count; i++) {
        lp_trial *trial = find_trial(sweep, file.rows[i], defaults);
        lp_outcome outcome;
        if (trial && !trial->done && lp_outcome_read(file.rows[i], trial->setup->subject, &outcome))
            lp_sweep_record(sweep, trial, outcome);
        else
            *whole = false;
    }
    return LP_OK;
}

static lp_status keep_copy(lp_context *ctx, lp_trial_log *log, lp_outputs *outputs,
                           const lp_input *old) {
    int number = 0;
    do
        LP_TRY(lp_format(ctx, &log->arena, &log->copy, "%s/trials-%d.csv", log->folder, ++number));
    while (access(log->copy, F_OK) == 0);
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, outputs, log->copy, &stream));
    fwrite(old->head, 1, old->head_size, stream);
    return LP_OK;
}

static lp_status read_old(lp_context *ctx, lp_trial_log *log, lp_outputs *outputs,
                          lp_sweep *sweep) {
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, log->path, &input));
    for (size_t size = 0; size != input.head_size;) {
        size = input.head_size;
        LP_TRY(lp_input_peek(ctx, &input, 2 * size));
    }
    bool whole;
    LP_TRY(take_trials(ctx, &input, sweep, &whole));
    return whole ? LP_OK : keep_copy(ctx, log, outputs, &input);
}

static lp_status cannot_write(lp_context *ctx, const lp_trial_log *log) {
    return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: %s", log->path, strerror(errno));
}

/* Opening an output creates the folder, and finds out early whether it can be written to. */
static lp_status claim_folder(lp_context *ctx, lp_trial_log *log) {
    LP_OUTPUTS(probe);
    LP_TRY(lp_outputs_open(ctx, &probe, log->path, &(FILE *){0}));
    LP_TRY(lp_format(ctx, &log->arena, &log->lock_path, "%s/.trials.lock", log->folder));
    LP_TRY(lp_lock_try(ctx, log->lock_path, &log->lock));
    return log->lock.held
               ? LP_OK
               : LP_FAIL(ctx, LP_IO_ERROR, "%s: another sweep is writing there", log->folder);
}

lp_status lp_trial_log_open(lp_context *ctx, const char *folder, lp_sweep *sweep,
                            lp_trial_log *log) {
    log->folder = folder;
    LP_TRY(lp_format(ctx, &log->arena, &log->path, "%s/trials.csv", folder));
    LP_TRY(claim_folder(ctx, log));
    LP_OUTPUTS(outputs);
    struct stat old;
    if (stat(log->path, &old) == 0 && old.st_size > 0)
        LP_TRY(read_old(ctx, log, &outputs, sweep));
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, &outputs, log->path, &stream));
    lp_trials_print(stream, sweep);
    LP_TRY(lp_sweep_spare(ctx, sweep, &outputs));
    LP_TRY(lp_outputs_commit(ctx, &outputs));
    if (log->copy)
        lp_note(ctx, "%s had lines of other data, options or versions; it is kept as %s", log->path,
                log->copy);
    log->stream = fopen(log->path, "ae");
    return log->stream ? LP_OK : cannot_write(ctx, log);
}

lp_status lp_trial_log_append(lp_context *ctx, lp_trial_log *log, const lp_trial *trial) {
    print_trial(log->stream, trial);
    return fflush(log->stream) == 0 ? LP_OK : cannot_write(ctx, log);
}

void lp_trial_log_close(lp_trial_log *log) {
    if (log->stream)
        fclose(log->stream);
    if (log->lock.held)
        unlink(log->lock_path);
    lp_lock_release(&log->lock);
    lp_arena_clear(&log->arena);
}
