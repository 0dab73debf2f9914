/* Keys, and picking a class by typing, in a terminal. The rules are the page's. */
#include "cli/labelling.h"

#include <ctype.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { CTRL_C = 3, CTRL_D = 4, MOST_OPTIONS = 5 };

static int read_byte(void) {
    unsigned char byte;
    return read(STDIN_FILENO, &byte, 1) == 1 && byte != CTRL_C && byte != CTRL_D ? byte : CLI_END;
}

/* Arrows and the like send ESC, a bracket and more, at once; none of that may pass for an answer.
 */
int cli_read_key(FILE *screen) {
    fflush(screen);
    int key = read_byte(), waiting = 0;
    if (key != CLI_ESCAPE || ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || !waiting)
        return key == '\b' ? CLI_BACKSPACE : key;
    key = read_byte();
    if (key == '[' || key == 'O')
        do
            key = read_byte();
        while (key != CLI_END && key < '@');
    return key == CLI_END ? CLI_END : 0;
}

/* ---- Completion ---- */

static bool is_letter(char c) {
    return isalpha((uint8_t)c) || (uint8_t)c >= 0x80;
}

/* Moves `*text` to its next run of letters or of digits, and returns the length of that. */
static size_t next_word(const char **text) {
    while (**text && !is_letter(**text) && !isdigit((uint8_t) * *text))
        ++*text;
    size_t length = 0;
    while (is_letter((*text)[length]))
        length++;
    return length ? length : strspn(*text, "0123456789");
}

/* Each typed word begins one of the name's words. A number must be whole. */
static bool completes(const char *typed, const char *name) {
    bool found = false;
    for (size_t length; (length = next_word(&typed)); typed += length) {
        const char *word = name;
        found = false;
        for (size_t whole; !found && (whole = next_word(&word)); word += whole)
            found = (is_letter(*typed) ? length <= whole : length == whole) &&
                    strncasecmp(typed, word, length) == 0;
        if (!found)
            return false;
    }
    return found;
}

typedef struct options {
    const char *names[MOST_OPTIONS + 1]; /* Classes, and perhaps the typed text as a new one. */
    size_t classes, count;
    size_t lit; /* `count` if none is. */
} options;

/* The class of that very name, those that begin with it, and the others that it completes to. */
static options narrow(const lp_classes *classes, const char *typed) {
    options o = {0};
    const int32_t exact = lp_classes_find(classes, typed);
    if (exact != LP_NO_CLASS)
        o.names[o.count++] = classes->names.at[exact];
    for (int pass = 0; pass < 2; pass++)
        for (size_t at = 0; at < classes->names.count && o.count < MOST_OPTIONS; at++) {
            const int32_t class = lp_classes_at(classes, at);
            const char *name = classes->names.at[class];
            const bool begins = strncasecmp(name, typed, strlen(typed)) == 0;
            if (class != exact && begins == !pass && completes(typed, name))
                o.names[o.count++] = name;
        }
    o.classes = o.count;
    if (exact == LP_NO_CLASS && !lp_label_is_blank(typed))
        o.names[o.count++] = typed;
    o.lit = o.classes ? 0 : o.count;
    return o;
}

static void draw_options(FILE *screen, const char *prompt, const char *typed, const options *o) {
    fprintf(screen, "\r\x1b[K\x1b[?7l%s: ", prompt); /* A long line is cut, not wrapped. */
    cli_print_text(screen, typed);
    fputs("\x1b"
          "7  ",
          screen);
    for (size_t i = 0; i < o->count; i++) {
        fputs(i == o->lit ? " \x1b[7m " : " \x1b[2m ", screen);
        cli_print_text(screen, i < o->classes     ? o->names[i]
                               : i == o->lit || i ? "new class"
                                                  : "new class: Enter, twice");
        fputs(" \x1b[m", screen);
    }
    fputs("\x1b"
          "8\x1b[?7h",
          screen);
}

bool cli_pick_class(FILE *screen, const lp_classes *classes, const char *prompt, int key,
                    cli_name *picked) {
    char typed[sizeof picked->text] = "";
    size_t length = 0;
    options o = {0};
    for (key = key == '\n' ? 0 : key; key != CLI_ESCAPE && key != CLI_END;
         key = cli_read_key(screen)) {
        if (key == '\n' && (o.lit < o.count || !o.count))
            break;
        if (key == '\n' || key == '\t') {
            o.lit = o.lit + 1 < o.count ? o.lit + 1 : 0;
        } else if (key >= ' ') {
            if (key == CLI_BACKSPACE)
                while (length && (typed[--length] & 0xc0) == 0x80) {
                }
            else if (length + 1 < sizeof typed)
                typed[length++] = (char)key;
            typed[length] = '\0';
            o = narrow(classes, typed);
        }
        if (lp_is_utf8(typed)) /* A character may take several bytes to arrive. */
            draw_options(screen, prompt, typed, &o);
    }
    if (key != '\n' || !o.count)
        return false;
    snprintf(picked->text, sizeof picked->text, "%s", o.names[o.lit]);
    return true;
}
