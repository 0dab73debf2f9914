#include "io/csv/cells.h"

#include "base/number.h"
#include "dataset/data.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 128, LONGEST_UNIT = 8 };

static const char digits[] = "0123456789";

/* The length of the one that `text` starts with, or 0. The list ends with NULL. */
static size_t prefix_among(const char *text, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (strncmp(text, *prefixes, strlen(*prefixes)) == 0)
            return strlen(*prefixes);
    return 0;
}

static const char *skip_spaces(const char *text) {
    static const char *const spaces[] = {" ", "\t", "\u00a0", "\u202f", "\u2009", NULL};
    for (size_t length; (length = prefix_among(text, spaces));)
        text += length;
    return text;
}

/* Past whatever sets off a group of three digits at `text`, if it does. */
static const char *skip_grouping(const char *text, char mark) {
    const char *const signs[] = {mark == '.' ? "," : ".", "'", "\u2019", NULL};
    const size_t length = prefix_among(text, signs);
    const char *group = length ? text + length : skip_spaces(text);
    return strspn(group, digits) == 3 ? group : text;
}

/* Rewrites the cell without grouping, with a point and a hyphen, and parses that. */
static bool parse(const char *cell, char mark, double *value) {
    if (mark == '.' && lp_parse_number(cell, value))
        return true;
    if (strcasecmp(cell, "true") == 0 || strcasecmp(cell, "false") == 0) {
        *value = strlen(cell) == strlen("true");
        return true;
    }
    char plain[LONGEST_NUMBER + 1], *end = plain;
    if (strlen(cell) > LONGEST_NUMBER)
        return false;
    const char *next = skip_spaces(cell);
    const size_t sign = prefix_among(next, (const char *const[]){"-", "+", "\u2212", NULL});
    if (sign)
        *end++ = *next == '+' ? '+' : '-';
    next += sign;
    const bool groups = *next >= '1' && *next <= '9' && strspn(next, digits) <= 3;
    for (size_t length; (length = strspn(next, digits));) {
        end = mempcpy(end, next, length);
        next = groups ? skip_grouping(next + length, mark) : next + length;
    }
    if (*next == mark) {
        *end++ = '.';
        next++;
    }
    const size_t length = strspn(next, "0123456789eE+-");
    *(char *)mempcpy(end, next, length) = '\0';
    return !*skip_spaces(next + length) && lp_parse_number(plain, value);
}

static bool is_missing(const char *cell) {
    static const char *const spellings[] = {"",  "NA", "N/A",  "#N/A", "<NA>", "NaN", "null",
                                            "?", "-",  "None", ".",    "inf",  "-inf"};
    cell = skip_spaces(cell);
    for (size_t i = 0; i < LP_COUNT(spellings); i++)
        if (strcasecmp(cell, spellings[i]) == 0)
            return true;
    return false;
}

static bool is_amount(const char *cell) {
    static const char *const signs[] = {"$", "\u20ac", "\u00a3", "\u00a5", "\u20b9", "(", "<",
                                        ">", "-",      "+",      "'",      " ",      NULL};
    for (size_t length; (length = prefix_among(cell, signs));)
        cell += length;
    const char *unit = cell + strspn(cell, "0123456789., ");
    return strspn(cell, digits) && strlen(unit) <= LONGEST_UNIT && !strpbrk(unit, digits) &&
           (*unit ? unit[-1] != '.'
                  : !strchr(cell, '.') || strchr(cell, '.') == strrchr(cell, '.'));
}

lp_cell_kind lp_cell_classify(const char *cell) {
    double value;
    if (lp_parse_digits(cell, &value) || parse(cell, '.', &value) || parse(cell, ',', &value))
        return LP_CELL_NUMBER;
    return is_missing(cell) ? LP_CELL_MISSING : is_amount(cell) ? LP_CELL_AMOUNT : LP_CELL_TEXT;
}

char lp_cell_mark(const char *cell) {
    double value;
    if (lp_parse_digits(cell, &value))
        return 0;
    const bool point = parse(cell, '.', &value), comma = parse(cell, ',', &value);
    return (char)(point == comma ? 0 : point ? '.' : ',');
}

/* Semicolons separate the cells in countries where a comma comes before the decimals. */
static lp_status learn_mark(lp_context *ctx, lp_notation *notation, const char *cell) {
    const char *sign = strpbrk(cell, ".,");
    if (!sign || lp_cell_classify(cell) != LP_CELL_NUMBER)
        return LP_OK;
    notation->mark = lp_cell_mark(cell);
    if (!notation->mark && (*sign == ',') == (notation->separator == ';'))
        notation->mark = *sign;
    if (!notation->mark)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "holds '%s', which may have decimals or thousands; say `decimal=point` or "
                       "`decimal=comma`",
                       cell);
    return LP_OK;
}

lp_status lp_cell_read(lp_context *ctx, lp_notation *notation, const char *cell, double *value) {
    if (!notation->mark)
        LP_TRY(learn_mark(ctx, notation, cell));
    if (parse(cell, notation->mark == ',' ? ',' : '.', value))
        return fabs(*value) <= LP_LARGEST_VALUE
                   ? LP_OK
                   : LP_FAIL(ctx, LP_BAD_INPUT, "holds %.40s, past the limit of %g", cell,
                             LP_LARGEST_VALUE);
    if (!*cell)
        return LP_FAIL(ctx, LP_BAD_INPUT, "is empty");
    if (lp_cell_classify(cell) == LP_CELL_NUMBER)
        return LP_FAIL(ctx, LP_BAD_INPUT, "holds '%.40s', but the file has decimal %ss", cell,
                       notation->mark == ',' ? "comma" : "point");
    return LP_FAIL(ctx, LP_BAD_INPUT, "holds '%.40s', not a number", cell);
}
