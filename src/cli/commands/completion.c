/* Completion for bash, from the tables that parse the options. zsh reads it after `bashcompinit`.
 */
#include "cli/cli.h"

static void print_names(const lp_choices *choices) {
    fputs("words='", stdout);
    for (size_t i = 0; i < choices->count; i++)
        if (!lp_choice_at(choices, i)->hidden)
            printf(" %s", lp_choice_at(choices, i)->name);
    puts("' ;;");
}

/* Each case matches "COMMAND:PREVIOUS WORD:WORD SO FAR". */
static void print_cases(const cli_command *command) {
    for (size_t t = 0; t < CLI_MOST_TABLES && command->tables[t]; t++)
        for (const lp_setting *setting = command->tables[t]; setting->name; setting++)
            if (setting->choices) {
                printf("    %s:--%s:*) ", command->choice.name, setting->name);
                print_names(setting->choices);
            }
    printf("    %s:*:-*) words='", command->choice.name);
    for (size_t t = 0; t <= CLI_MOST_TABLES; t++)
        for (const lp_setting *setting = t ? command->tables[t - 1] : cli_common_settings;
             setting && setting->name; setting++)
            printf(" --%s", setting->name);
    puts("' ;;");
}

static lp_status print_completion(cli *app) {
    LP_UNUSED(app);
    fputs("_labelprop() {\n"
          "    local words= command=${COMP_WORDS[1]}\n"
          "    [ \"$COMP_CWORD\" != 1 ] || command=\n"
          "    case $command:$3:$2 in\n"
          "    :*) ",
          stdout);
    print_names(&cli_commands);
    for (size_t i = 0; i < cli_commands.count; i++)
        print_cases(cli_command_at(i));
    puts("    esac\n"
         "    COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n"
         "}\n"
         "complete -o default -F _labelprop labelprop");
    return LP_OK;
}

const cli_command cli_completion = {
    {"completion", "print the completion script for bash"}, "", 0, 0, print_completion};
