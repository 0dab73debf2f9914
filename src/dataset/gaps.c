#include "dataset/gaps.h"

#include "base/ascii.h"
#include "dataset/classes.h"

#include <string.h>

/* What R, pandas, NumPy, databases and spreadsheets write. */
static const char *const always[] = {"NA",  "N/A", "n/a",  "#N/A", "<NA>", "NaN",
                                     "nan", "NaT", "NULL", "null", "\\N",  "?"};
static const char *const beside_numbers[] = {
    "None", "nil", "missing", "unknown", "n.a.", "-",       "--",      "\u2013", "\u2014",
    ".",    "..",  "-nan",    "inf",     "-inf", "#DIV/0!", "#VALUE!", "#NUM!",  "#NULL!"};

static bool is_among(const char *text, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if ((*text | ' ') == (*words[i] | ' ') && lp_strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

bool lp_is_gap(const char *text, bool among_numbers) {
    if (lp_label_is_blank(text))
        return true;
    if (strpbrk(text, "123456789"))
        return false;
    if (among_numbers)
        return is_among(text, always, LP_COUNT(always)) ||
               is_among(text, beside_numbers, LP_COUNT(beside_numbers));
    for (size_t i = 0; i < LP_COUNT(always); i++)
        if (strcmp(text, always[i]) == 0)
            return true;
    return false;
}
