/* The man page, from the tables that parse the options. */
#include "cli/cli.h"

/* Text, kept from being taken for roff's requests and escapes. */
static void print_text(const char *before, const char *text, const char *after) {
    printf("%s\\&", before);
    for (; *text; text++)
        printf(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "%c", *text);
    fputs(after, stdout);
}

static void print_table(const lp_setting *table) {
    for (; table->name; table++) {
        print_text(".TP\n\\fB\\-\\-", table->name, "\\fR");
        print_text(" \\fI", table->value ? table->value : "", "\\fR\n");
        print_text("", table->help, "\n");
        for (size_t i = 0; table->choices && i < table->choices->count; i++) {
            if (lp_choice_at(table->choices, i)->hidden)
                continue;
            print_text(".br\n\\fB", lp_choice_at(table->choices, i)->name, "\\fR: ");
            print_text("", lp_choice_at(table->choices, i)->summary, "\n");
        }
    }
}

static lp_status print_manual(cli *app) {
    LP_UNUSED(app);
    printf(".TH LABELPROP 1 \"\" \"labelprop %s\"\n.SH NAME\n", lp_version());
    print_text("labelprop \\- ", CLI_SUMMARY, "\n.SH SYNOPSIS\n.B labelprop\n.I COMMAND\n");
    puts("[\\fIOPTIONS\\fR]\n.SH OPTIONS OF EVERY COMMAND");
    print_table(cli_common_settings);
    puts(".SH COMMANDS");
    for (size_t i = 0; i < cli_commands.count; i++) {
        const cli_command *command = cli_command_at(i);
        print_text(".SS labelprop ", command->choice.name, "");
        print_text(" ", command->operands, "\n");
        print_text("", command->choice.summary, "\n");
        for (size_t t = 0; t < CLI_MOST_TABLES && command->tables[t]; t++)
            print_table(command->tables[t]);
    }
    puts(
        ".SH ENVIRONMENT\n.TP\n.B LABELPROP_KERNELS\nplain, avx2, avx2-vnni or avx512: the highest "
        "instruction set to use\n.SH EXIT STATUS\n0 done, 1 failed, 2 wrong usage");
    return LP_OK;
}

const cli_command cli_manual = {{"manual", "print the man page"}, "", 0, 0, print_manual};
