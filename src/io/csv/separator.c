#include "io/csv/separator.h"

#include <stdbool.h>
#include <string.h>

/* In order of precedence: commas may also be decimal marks. */
static const char candidates[] = {'\t', ';', '|', ','};

typedef struct tally {
    size_t in_line, in_last_line;
    size_t lines; /* That have it. */
    size_t even;  /* That have it as often as the line before. */
} tally;

static bool starts_number(char byte) {
    return byte && strchr("0123456789+-.", byte);
}

/* Whether a line starts with two numbers and spaces between them, as numpy.savetxt writes. */
static bool is_spaced(const char *line, const char *end) {
    while (line < end && *line == ' ')
        line++;
    const char *next = line;
    while (next < end && (starts_number(*next) || *next == 'e' || *next == 'E'))
        next++;
    const char *gap = next;
    while (next < end && *next == ' ')
        next++;
    return next > gap && next < end && starts_number(*line) && starts_number(*next);
}

char lp_find_separator(const char *text, size_t size) {
    tally tallies[sizeof candidates] = {0};
    size_t lines = 0, spaced = 0;
    bool quoted = false;
    for (size_t at = 0, start = 0; at <= size; at++) {
        if (at < size && (quoted || (text[at] != '\n' && text[at] != '\r'))) {
            quoted ^= text[at] == '"';
            for (size_t i = 0; i < sizeof candidates; i++)
                tallies[i].in_line += !quoted && text[at] == candidates[i];
            continue;
        }
        for (tally *t = tallies; at > start && t < tallies + sizeof candidates; t++) {
            t->lines += t->in_line > 0;
            t->even += t->in_line > 0 && t->in_line == t->in_last_line;
            t->in_last_line = t->in_line;
            t->in_line = 0;
        }
        lines += at > start;
        spaced += is_spaced(text + start, text + at);
        start = at + 1;
    }
    size_t best = sizeof candidates - 1;
    for (size_t i = best; i--;)
        if (tallies[i].lines && 3 * tallies[i].lines >= lines &&
            tallies[i].lines + tallies[i].even >= tallies[best].lines + tallies[best].even)
            best = i;
    return (char)(spaced > tallies[best].lines && 2 * spaced >= lines ? ' ' : candidates[best]);
}
