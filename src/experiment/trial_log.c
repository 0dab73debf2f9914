#include "experiment/trial_log.h"

#include "base/number.h"
#include "io/csv/csv.h"
#include "session/options.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* The columns after the options. The data's comes last, so that a line cut short never matches. */
enum { SEED, ANSWERS, POOL, TEST, SECONDS, VERSION, DATA, OWN_COLUMNS };
static const char *const own_names[OWN_COLUMNS] = {
    "seed", "answers", "pool_accuracy", "test_accuracy", "seconds", "version", "data"};

/* Briefly if that reads back as the same number. */
static void print_fraction(FILE *stream, double value) {
    const lp_number_text brief = lp_write_number(value, 15), full = lp_write_number(value, 17);
    double read;
    const bool exact = lp_parse_number(brief.text, &read) && read == value;
    fprintf(stream, "%s,", isnan(value) ? "" : exact ? brief.text : full.text);
}

static void print_trial(FILE *stream, const lp_sweep *sweep, const lp_trial *trial) {
    for (size_t i = 0; i < sweep->option_count; i++)
        fprintf(stream, "%s,", trial->setup->values[i]);
    fprintf(stream, "%" PRIu32 ",%zu,", trial->seed, trial->outcome.answers);
    print_fraction(stream, trial->outcome.pool_accuracy);
    print_fraction(stream, trial->outcome.test_accuracy);
    /* The x keeps a spreadsheet from taking the digest for a number. */
    fprintf(stream, "%.4f,%s,x%016" PRIx64 "\n", trial->outcome.seconds, lp_version(),
            sweep->data_digest);
}

static const char *column_name(const lp_sweep *sweep, size_t column) {
    return column < sweep->option_count ? lp_option_settings[column].name
                                        : own_names[column - sweep->option_count];
}

void lp_trials_print(FILE *stream, const lp_sweep *sweep) {
    const size_t columns = sweep->option_count + OWN_COLUMNS;
    for (size_t column = 0; column < columns; column++)
        fprintf(stream, "%s%c", column_name(sweep, column), column + 1 < columns ? ',' : '\n');
    for (size_t i = 0; i < sweep->trial_count; i++)
        if (sweep->trials[i].done)
            print_trial(stream, sweep, &sweep->trials[i]);
}

typedef struct reader {
    lp_arena *arena;
    lp_sweep *sweep;
    char digest[24];
    size_t width;       /* Of the file; 0 before its header. */
    size_t *column_of;  /* Ours, for each of the file's. */
    const char **cells; /* A line's, in our order. An option that the file lacks has its default. */
    bool has_others;    /* Lines that are not this sweep's. */
} reader;

static bool same_value(const char *cell, const char *value) {
    double a, b;
    return strcmp(cell, value) == 0 ||
           (lp_parse_number(cell, &a) && lp_parse_number(value, &b) && a == b);
}

static lp_trial *find_trial(const reader *r, const char *const *cells) {
    const lp_sweep *sweep = r->sweep;
    const char *const *own = cells + sweep->option_count;
    double seed;
    if (strcmp(own[VERSION], lp_version()) != 0 || strcmp(own[DATA], r->digest) != 0 ||
        !lp_parse_number(own[SEED], &seed))
        return NULL;
    const double repeat = seed - sweep->trials[0].seed;
    if (repeat < 0 || repeat >= (double)sweep->repeats || repeat != floor(repeat))
        return NULL;
    for (size_t s = 0; s < sweep->setup_count; s++) {
        size_t same = 0;
        while (same < sweep->option_count && same_value(cells[same], sweep->setups[s].values[same]))
            same++;
        if (same == sweep->option_count)
            return &sweep->trials[s * sweep->repeats + (size_t)repeat];
    }
    return NULL;
}

static bool read_figure(const char *cell, double most, double *value) {
    return lp_parse_number(cell, value) && *value >= 0 && *value <= most;
}

static bool take_trial(const reader *r, const lp_record *record) {
    if (record->count != r->width)
        return false;
    for (size_t at = 0; at < r->width; at++)
        r->cells[r->column_of[at]] = record->cells[at];
    lp_trial *trial = find_trial(r, r->cells);
    const char *const *own = r->cells + r->sweep->option_count;
    lp_outcome outcome = {.test_accuracy = NAN};
    double answers;
    if (!trial || trial->done || !read_figure(own[ANSWERS], LP_MOST_ROWS, &answers) ||
        !read_figure(own[POOL], 1, &outcome.pool_accuracy) ||
        !read_figure(own[SECONDS], INFINITY, &outcome.seconds) ||
        (r->sweep->has_test && !read_figure(own[TEST], 1, &outcome.test_accuracy)))
        return false;
    outcome.answers = (size_t)answers;
    lp_sweep_record(r->sweep, trial, outcome);
    return true;
}

/* Columns go by their names, since an earlier release had fewer options. */
static lp_status read_header(lp_context *ctx, reader *r, const lp_record *record) {
    const size_t options = r->sweep->option_count, columns = options + OWN_COLUMNS;
    const lp_options defaults = lp_options_default();
    r->width = record->count;
    LP_NEW(ctx, r->arena, r->column_of, r->width);
    LP_NEW(ctx, r->arena, r->cells, columns);
    for (size_t column = 0; column < columns; column++) {
        r->cells[column] = "";
        if (column < options)
            LP_TRY(lp_setting_text(ctx, r->arena, &lp_option_settings[column], &defaults,
                                   &r->cells[column]));
    }
    for (size_t at = 0; at < r->width; at++) {
        size_t *column = &r->column_of[at];
        while (strcmp(record->cells[at], column_name(r->sweep, *column)) != 0)
            if (++*column == columns)
                return LP_FAIL(ctx, LP_BAD_INPUT, "a column is not ours");
    }
    return LP_OK;
}

static lp_status visit_record(lp_context *ctx, void *user, const lp_record *record) {
    reader *r = user;
    if (!r->width)
        return read_header(ctx, r, record);
    r->has_others |= !take_trial(r, record);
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
    LP_SCRATCH(scratch);
    reader r = {.arena = &scratch, .sweep = sweep};
    snprintf(r.digest, sizeof r.digest, "x%016" PRIx64, sweep->data_digest);
    if (lp_csv_read(ctx, &input, visit_record, &r) != LP_OK || r.has_others)
        return keep_copy(ctx, log, outputs, &input);
    return LP_OK;
}

static lp_status cannot_write(lp_context *ctx, const lp_trial_log *log) {
    return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: %s", log->path, strerror(errno));
}

/* Opening an output creates the folder, and finds out early whether it can be written to. */
static lp_status claim_folder(lp_context *ctx, lp_trial_log *log) {
    LP_OUTPUTS(probe);
    LP_TRY(lp_outputs_open(ctx, &probe, log->path, &(FILE *){0}));
    log->lock = open(log->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) + 1;
    /* Some shared file systems have no locks, and must still serve. */
    if (flock(log->lock - 1, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: another sweep is writing there", log->folder);
    return LP_OK;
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
    LP_TRY(lp_data_commit(ctx, sweep->data, &outputs));
    if (log->copy)
        lp_note(ctx, "%s had lines of other data, options or versions; it is kept as %s", log->path,
                log->copy);
    log->stream = fopen(log->path, "ae");
    return log->stream ? LP_OK : cannot_write(ctx, log);
}

lp_status lp_trial_log_append(lp_context *ctx, lp_trial_log *log, const lp_sweep *sweep,
                              const lp_trial *trial) {
    print_trial(log->stream, sweep, trial);
    return fflush(log->stream) == 0 ? LP_OK : cannot_write(ctx, log);
}

void lp_trial_log_close(lp_trial_log *log) {
    if (log->stream)
        fclose(log->stream);
    if (log->lock)
        close(log->lock - 1);
    lp_arena_clear(&log->arena);
}
