#include "cli/cli.h"

static void print_choices(FILE *stream, const lp_choices *choices, int indent) {
    for (size_t i = 0; i < choices->count; i++)
        if (!lp_choice_at(choices, i)->hidden)
            fprintf(stream, "%*s%-14s%s\n", indent, "", lp_choice_at(choices, i)->name,
                    lp_choice_at(choices, i)->summary);
}

void cli_print_overview(FILE *stream) {
    fputs("labelprop " CLI_SUMMARY ".\n\n"
          "Usage: labelprop COMMAND [OPTIONS]\n\n",
          stream);
    print_choices(stream, &cli_commands, 2);
    fputs("\n`labelprop COMMAND --help` lists a command's options.\n", stream);
}

static void print_table(const lp_setting *table) {
    enum { COLUMN = 26 };
    for (; table->name; table++) {
        const int used = printf("  --%s %s", table->name, table->value ? table->value : "");
        printf("%*s%s\n", used < COLUMN ? COLUMN - used : 1, "", table->help);
        if (table->choices)
            print_choices(stdout, table->choices, COLUMN + 2);
    }
}

void cli_print_help(const cli_command *command) {
    printf("Usage: labelprop %s %s [OPTIONS]\n  %s\n\nOptions:\n", command->choice.name,
           command->operands, command->choice.summary);
    for (size_t i = 0; i < CLI_MOST_TABLES && command->tables[i]; i++)
        print_table(command->tables[i]);
    print_table(cli_common_settings);
}
