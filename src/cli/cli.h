/* What the commands share. A command is a file that defines a cli_command, and a row in
 * commands.c; parsing and help read its tables of settings. */
#pragma once

#include "answers/answers.h"
#include "base/variants.h"
#include "metrics/tally.h"
#include "report/json.h"

enum { CLI_MOST_TABLES = 6 };

#define CLI_SUMMARY "turns a few answers into labels for a whole data set, and a classifier"

typedef struct cli cli;

typedef struct cli_command {
    lp_choice choice;
    const char *operands; /* As help shows them. */
    size_t least, most;   /* Operands. */
    lp_status (*run)(cli *app);
    const lp_setting *tables[CLI_MOST_TABLES]; /* Besides the common one; NULL after the last. */
} cli_command;

extern const lp_choices cli_commands;

static inline const cli_command *cli_command_at(size_t index) {
    return (const cli_command *)lp_choice_at(&cli_commands, index);
}

typedef struct cli_common {
    size_t seed, threads;
    bool quiet, json, help;
} cli_common;

extern const lp_setting cli_common_settings[];

struct cli {
    lp_context ctx;
    lp_arena arena;
    const cli_command *command;
    char **argv; /* All of it, NULL after the last. */
    const char **operands;
    size_t operand_count;
    /* A setting comes once, with the last text that it was given; only --answers may come again. */
    lp_given *given;
    size_t given_count;
    cli_common common;
    double started, last_drawn;
    bool bar_shown;
};

/* ---- arguments.c ---- */

/* Splits the command's arguments into operands and options, and applies the common ones. */
lp_status cli_parse(cli *app, int argc);
/* The text of an option, or NULL if it was not given. */
const char *cli_text(const cli *app, const char *name);
/* Sets the fields of `target` whose settings in `table` were given. */
lp_status cli_apply(cli *app, const lp_setting *table, void *target);

static inline lp_givens cli_givens(const cli *app) {
    return (lp_givens){.at = app->given, .count = app->given_count};
}

/* ---- help.c ---- */

void cli_print_overview(FILE *stream);
void cli_print_help(const cli_command *command);

/* ---- messages.c ---- */

/* A line of standard error, on which the options that the library names are spelled as flags. */
void cli_print_message(const char *prefix, const char *text);

/* ---- terminal.c ---- */

/* Sends the context's notes and progress to standard error. */
void cli_attach_terminal(cli *app);
/* Clears the progress bar, before anything else is printed. */
void cli_clear_bar(cli *app);
/* A line of the result's table, unless JSON was asked for. */
void cli_row(cli *app, const char *title, const char *format, ...) LP_PRINTF(3);
/* The line for an accuracy, if any rows were counted. `remark` follows the counts. */
void cli_accuracy_row(cli *app, const char *title, lp_tally tally, const char *remark);
/* The result's JSON, if that was asked for. */
lp_status cli_json(cli *app, const json_t *result);

/* ---- threads.c ---- */

/* Call it after lp_context_default, which would start the pool again. */
void cli_tune_process(void);

/* ---- inputs.c ---- */

extern const lp_setting cli_data_settings[]; /* Describes lp_read_options. */

/* Reads the DATA at this operand, or the built-in digits if there are fewer operands. */
lp_status cli_read_data(cli *app, size_t operand, lp_data **data);

/* ---- out.c ---- */

/* Keeps an interruption from ending the program in the middle of a commit. */
void cli_guard_commits(void);
/* Fails before the work if the command's results could not go to its --out folder. */
lp_status cli_check_out(cli *app);
/* Commits outputs in that folder, in place of all that an earlier run left there. `data`, whose
 * files are spared, may be NULL. */
lp_status cli_commit_results(cli *app, const lp_data *data, lp_outputs *outputs);

/* ---- job.c ---- */

extern const lp_setting cli_answers_settings[], cli_out_settings[]; /* Read with cli_text. */

/* The recipe's options, overridden by those that were given. */
lp_status cli_options(cli *app, lp_options *options);
/* The path of --answers; a usage error unless there is just one. */
lp_status cli_answers_path(cli *app, const char **path);
/* The lines of every --answers; NULL if there is none. Of several files, each signs its unsigned
 * lines with its name. A note counts the rows that are disputed. */
lp_status cli_read_answers(cli *app, const lp_data *data, lp_answers **answers);
/* Fails if the outputs would replace one of those files. */
lp_status cli_spare_answers(cli *app, const lp_outputs *outputs);
/* Writes the answers file, and beside it a contact sheet of its open questions. */
lp_status cli_write_questions(cli *app, const char *path, const lp_data *data,
                              const lp_answers *answers);
