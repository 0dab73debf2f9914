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

static bool starts_cell(const char *text, size_t at, const char *separators) {
    while (at && (text[at - 1] == ' ' || text[at - 1] == '\t') && !strchr(separators, text[at - 1]))
        at--;
    return !at || text[at - 1] == '\n' || text[at - 1] == '\r' || strchr(separators, text[at - 1]);
}

size_t lp_find_quoted(const char *text, size_t size, size_t start, const char *separators) {
    for (const char *mark; (mark = memchr(text + start, '"', size - start));) {
        start = (size_t)(mark - text);
        if (starts_cell(text, start, separators))
            return start;
        start++;
    }
    return size;
}

size_t lp_skip_quoted(const char *text, size_t size, size_t open) {
    for (size_t at = open + 1; at < size; at++)
        if (text[at] == '"' && (++at == size || text[at] != '"'))
            return at;
    return size;
}

char lp_find_separator(const char *text, size_t size) {
    tally tallies[sizeof candidates] = {0};
    size_t lines = 0, spaced = 0;
    for (size_t at = 0, start = 0; at <= size; at++) {
        if (at < size && text[at] == '"' && starts_cell(text, at, "\t;|,"))
            at = lp_skip_quoted(text, size, at);
        if (at < size && text[at] != '\n' && text[at] != '\r') {
            for (size_t i = 0; i < sizeof candidates; i++)
                tallies[i].in_line += text[at] == candidates[i];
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
