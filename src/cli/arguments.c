#include "cli/cli.h"

#include <getopt.h>
#include <string.h>

enum { MOST_SETTINGS = 96, FIRST_CODE = 256 };

const lp_setting cli_common_settings[] = {
    {"seed", "N", "seeds every random choice (0)", LP_FIELD(COUNT, cli_common, seed), 0,
     UINT32_MAX},
    {"threads", "N", "threads to use (one a core); results do not depend on it",
     LP_FIELD(COUNT, cli_common, threads), 1, 1024},
    {"json", NULL, "print one JSON object in place of the table", LP_FIELD(FLAG, cli_common, json)},
    {"quiet", NULL, "no progress and no notes", LP_FIELD(FLAG, cli_common, quiet)},
    {"help", NULL, "print this help", LP_FIELD(FLAG, cli_common, help)},
    {0},
};

typedef struct known_options {
    const lp_setting *settings[MOST_SETTINGS];
    struct option options[MOST_SETTINGS + 1];
    int count;
} known_options;

static void learn_table(known_options *known, const lp_setting *table) {
    for (; table && table->name && known->count < MOST_SETTINGS; table++, known->count++) {
        known->settings[known->count] = table;
        known->options[known->count] = (struct option){table->name, table->type != LP_SETTING_FLAG,
                                                       NULL, FIRST_CODE + known->count};
    }
}

static lp_given *find_given(const cli *app, const char *name) {
    for (size_t i = 0; i < app->given_count; i++)
        if (strcmp(app->given[i].setting->name, name) == 0)
            return &app->given[i];
    return NULL;
}

static lp_status split(cli *app, const known_options *known, int argc, char **argv) {
    opterr = 0;
    /* The leading dash hands operands over in place, as code 1. */
    for (int code; (code = getopt_long(argc, argv, "-:h", known->options, NULL)) != -1;) {
        if (code == '?' || code == ':')
            return LP_FAIL(&app->ctx, LP_BAD_OPTION,
                           code == ':' ? "%s needs a value" : "unknown option %s",
                           argv[optind - 1]);
        app->common.help |= code == 'h';
        if (code == 1)
            app->operands[app->operand_count++] = optarg;
        if (code >= FIRST_CODE) {
            const lp_setting *setting = known->settings[code - FIRST_CODE];
            if (optarg && !*optarg)
                return LP_FAIL(&app->ctx, LP_BAD_OPTION, "--%s needs a value", setting->name);
            lp_given *earlier =
                setting == cli_answers_settings ? NULL : find_given(app, setting->name);
            *(earlier ? earlier : &app->given[app->given_count++]) =
                (lp_given){setting, optarg ? optarg : ""};
        }
    }
    while (optind < argc)
        app->operands[app->operand_count++] = argv[optind++];
    return LP_OK;
}

lp_status cli_parse(cli *app, int argc) {
    const cli_command *command = app->command;
    known_options known = {0};
    learn_table(&known, cli_common_settings);
    for (size_t i = 0; i < CLI_MOST_TABLES; i++)
        learn_table(&known, command->tables[i]);
    LP_NEW(&app->ctx, &app->arena, app->operands, (size_t)argc);
    LP_NEW(&app->ctx, &app->arena, app->given, (size_t)argc);
    LP_TRY(split(app, &known, argc - 1, app->argv + 1));

    app->common.threads = (size_t)app->ctx.threads;
    LP_TRY(cli_apply(app, cli_common_settings, &app->common));
    app->ctx.seed = (uint32_t)app->common.seed;
    app->ctx.threads = (int)app->common.threads;
    if (!app->common.help &&
        (app->operand_count < command->least || app->operand_count > command->most))
        return LP_FAIL(&app->ctx, LP_BAD_OPTION, "usage: labelprop %s %s", command->choice.name,
                       command->operands);
    return LP_OK;
}

const char *cli_text(const cli *app, const char *name) {
    const lp_given *given = find_given(app, name);
    return given ? given->text : NULL;
}

lp_status cli_apply(cli *app, const lp_setting *table, void *target) {
    return lp_givens_apply(&app->ctx, cli_givens(app), table, target);
}
