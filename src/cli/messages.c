/* The library names an option as `label_column` or `decimal=comma`. Here it becomes a flag. */
#include "cli/cli.h"

#include <string.h>

static bool spells(const char *flag, const char *field, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (flag[i] != (field[i] == '_' ? '-' : field[i]))
            return false;
    return !flag[length];
}

/* Any command's flag for that field, or NULL: users' own text may have backquotes too. */
static const char *find_flag(const char *field, size_t length) {
    for (size_t i = 0; i < cli_commands.count; i++)
        for (size_t t = 0; t <= CLI_MOST_TABLES; t++) {
            const lp_setting *setting = t ? cli_command_at(i)->tables[t - 1] : cli_common_settings;
            for (; setting && setting->name; setting++)
                if (spells(setting->name, field, length))
                    return setting->name;
        }
    return NULL;
}

void cli_print_message(const char *prefix, const char *text) {
    fprintf(stderr, "%s: ", prefix);
    for (const char *open, *close; (open = strchr(text, '`')) && (close = strchr(open + 1, '`'));) {
        const char *field = open + 1, *value = field + strcspn(field, "=`");
        const char *flag = find_flag(field, (size_t)(value - field));
        fprintf(stderr, "%.*s", (int)((flag ? open : field) - text), text);
        if (flag)
            fprintf(stderr, "--%s", flag);
        if (flag && value < close)
            fprintf(stderr, " %.*s", (int)(close - value - 1), value + 1);
        text = flag ? close + 1 : field;
    }
    fprintf(stderr, "%s\n", text);
}
