#include "io/csv/cells.h"

#include "base/ascii.h"
#include "base/number.h"
#include "dataset/data.h"
#include "dataset/gaps.h"

#include <math.h>
#include <string.h>

/* A whole number of more digits is a code: no double holds it. */
enum { MOST_DIGITS = 15 };

static const char digits[] = "0123456789";

/* The length of the one that `text` starts with, or 0. The list ends with NULL. */
static size_t prefix_among(const char *text, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (*text == **prefixes && strncmp(text, *prefixes, strlen(*prefixes)) == 0)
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

bool lp_cell_is_whole(const char *cell) {
    return *cell && !cell[strspn(cell, digits)];
}

bool lp_cell_is_truth(const char *cell) {
    return ((*cell | ' ') == 't' && lp_strcasecmp(cell, "true") == 0) ||
           ((*cell | ' ') == 'f' && lp_strcasecmp(cell, "false") == 0);
}

/* Rewrites the cell without grouping, with a point and a hyphen, and parses that. */
static bool parse(const char *cell, char mark, double *value) {
    if (lp_cell_is_truth(cell)) {
        *value = strlen(cell) == strlen("true");
        return true;
    }
    if (*cell >= 'A' || (lp_cell_is_whole(cell) && strlen(cell) > MOST_DIGITS))
        return false;
    if (mark == '.' && lp_parse_number(cell, value))
        return true;
    char plain[LP_LONGEST_NUMBER + 1], *end = plain;
    if (strlen(cell) > LP_LONGEST_NUMBER || !strpbrk(cell, digits))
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

bool lp_cell_number(const char *cell, char mark, double *value) {
    return lp_parse_digits(cell, value) || parse(cell, mark == ',' ? ',' : '.', value) ||
           (strpbrk(cell, ".,") && parse(cell, mark == ',' ? '.' : ',', value));
}

static size_t currency_length(const char *text) {
    static const char *const signs[] = {"$",      "\u20ac", "\u00a3", "\u00a5", "\u20b9", "\u20a9",
                                        "\u20bd", "\u20ba", "US$",    "R$",     "A$",     "C$",
                                        "USD",    "EUR",    "GBP",    "CHF",    "JPY",    NULL};
    return prefix_among(text, signs);
}

/* Moves past one of the prefixes and any spaces, if it is there. */
static bool skip_one_of(const char **text, const char *const *prefixes) {
    const size_t length = prefix_among(*text, prefixes);
    *text = skip_spaces(*text + length);
    return length;
}

bool lp_cell_split(const char *cell, lp_amount *amount) {
    static const char *const bounds[] = {"<=", ">=", "<", ">", "\u2264", "\u2265", NULL};
    static const char *const minus[] = {"-", "\u2212", NULL};
    size_t length = strnlen(cell, LP_LONGEST_NUMBER + 1);
    double value;
    amount->is_money = amount->is_bound = false;
    *amount->unit = '\0';
    if (length > LP_LONGEST_NUMBER)
        return false;
    if (lp_cell_number(cell, 0, &value)) {
        memcpy(amount->number, cell, length + 1);
        return true;
    }
    if (!strpbrk(cell, digits))
        return false;
    /* Accountants put what is negative in brackets, or the minus behind it. */
    const char *next = skip_spaces(cell), *end = cell + length;
    bool negative = *next == '(' && end[-1] == ')';
    next += negative;
    negative |= end[-1] == '-';
    end -= negative;
    amount->is_bound = skip_one_of(&next, bounds);
    negative |= skip_one_of(&next, minus);
    length = currency_length(next);
    char *unit = mempcpy(amount->unit, next, length);
    next = skip_spaces(next + length);

    const char *last = end;
    while (last > next && !strchr(digits, last[-1]))
        last--;
    const char *suffix = skip_spaces(last);
    if (end - suffix > LP_LONGEST_UNIT || *suffix == '.')
        return false;
    *(char *)mempcpy(unit, suffix, (size_t)(end - suffix)) = '\0';
    amount->is_money = currency_length(amount->unit);
    amount->number[0] = '-';
    *(char *)mempcpy(amount->number + negative, next, (size_t)(last - next)) = '\0';
    return lp_cell_number(amount->number, 0, &value);
}

lp_cell_kind lp_cell_classify(const char *cell) {
    double value;
    lp_amount amount;
    return lp_cell_number(cell, 0, &value) ? LP_CELL_NUMBER
           : lp_is_gap(cell, true)         ? LP_CELL_MISSING
           : lp_cell_split(cell, &amount)  ? LP_CELL_AMOUNT
                                           : LP_CELL_TEXT;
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
    if (lp_cell_number(cell, notation->mark, value))
        return LP_FAIL(ctx, LP_BAD_INPUT, "holds '%.40s', but the file has decimal %ss", cell,
                       notation->mark == ',' ? "comma" : "point");
    *value = NAN;
    return LP_OK;
}

lp_status lp_cell_read_amount(lp_context *ctx, lp_notation *notation, const char *cell,
                              double *value) {
    lp_amount amount;
    *value = NAN;
    if (!lp_cell_split(cell, &amount))
        return LP_OK;
    /* Money has two decimals, so the sign in $1,234 sets off thousands. */
    const char *sign = strpbrk(amount.number, ".,");
    lp_notation own = {.mark = sign && *sign == ',' ? '.' : ','};
    const bool grouped = amount.is_money && !notation->mark && !lp_cell_mark(amount.number);
    LP_TRY(lp_cell_read(ctx, grouped ? &own : notation, amount.number, value));
    if (strcmp(amount.unit, "%") == 0)
        *value /= 100;
    return LP_OK;
}
