#include "io/csv/kinds.h"

#include "base/number.h"
#include "dataset/gaps.h"
#include "io/csv/dates.h"
#include "io/csv/headings.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FEW_NUMBERS = 20,   /* Beside words, up to this many are levels, as in 2, 4, more. */
    MOST_GAP_WORDS = 3, /* In one column. */
    STRAY_SHARE = 10,   /* Numbers with fewer than one other cell in this many have slips. */
    SENTENCE = 3,       /* Words. */
    MOST_PHRASES = 500  /* That are levels, and not free text. */
};

/* How a spelling fits a column of numbers. */
typedef enum fit {
    GAP,
    FITS,
    BOUND, /* As <0.5. */
    WORD,  /* That recurs and has no digit. */
    STRAY,
    FIT_COUNT
} fit;

typedef struct judge {
    lp_arena *arena;
    lp_notation *notation;
    const char *const *spellings;
    size_t count, all_rows;
    size_t *rows; /* Of each spelling. */
    fit *fits;
    size_t rows_that[FIT_COUNT], spellings_that[FIT_COUNT];
    lp_given given;
    lp_column *column;
    lp_verdict *verdict;
} judge;

/* ---- Numbers ---- */

/* Boyer and Moore's vote for the unit of most rows. */
static lp_amount usual_amount(const judge *j) {
    lp_amount leader = {0}, amount;
    size_t lead = 0;
    for (size_t i = 0; i < j->count; i++) {
        if (!lp_cell_split(j->spellings[i], &amount))
            continue;
        if (strcmp(amount.unit, leader.unit) == 0) {
            lead += j->rows[i];
        } else if (j->rows[i] > lead) {
            leader = amount;
            lead = j->rows[i] - lead;
        } else {
            lead -= j->rows[i];
        }
    }
    return leader;
}

static fit fit_of(const judge *j, size_t i, const lp_amount *usual) {
    const char *cell = j->spellings[i];
    lp_amount amount;
    if (j->column->style >= LP_DATE) {
        if (lp_parse_date(cell, j->column->style, &j->verdict->values[i]))
            return FITS;
    } else if (lp_cell_split(cell, &amount)) {
        const bool needs_none = !*amount.unit && (usual->is_money || !cell[strspn(cell, "0.,")]);
        if (!needs_none && strcmp(amount.unit, usual->unit) != 0)
            return STRAY;
        return amount.is_bound ? BOUND : FITS;
    }
    if (lp_is_gap(cell, true))
        return GAP;
    return !strpbrk(cell, "0123456789") && (j->rows[i] > 1 || j->given.kind) ? WORD : STRAY;
}

static void tally(judge *j, lp_style style, const lp_amount *usual) {
    j->column->style = style;
    memset(j->rows_that, 0, sizeof j->rows_that);
    memset(j->spellings_that, 0, sizeof j->spellings_that);
    for (size_t i = 0; i < j->count; i++) {
        j->fits[i] = fit_of(j, i, usual);
        j->rows_that[j->fits[i]] += j->rows[i];
        j->spellings_that[j->fits[i]]++;
    }
}

/* By the first cells that are no gaps. Dates have the order that more of them allow. */
static lp_style guess_style(const judge *j, const lp_amount *usual) {
    enum { LOOKED_AT = 3 };
    bool dated = false;
    double early, late;
    for (size_t i = 0, met = 0; i < j->count && met < LOOKED_AT; i++) {
        const char *cell = j->spellings[i];
        if (lp_parse_date(cell, LP_TIME, &early))
            return LP_TIME;
        dated |= lp_parse_date(cell, LP_DATE, &early) || lp_parse_date(cell, LP_DAY_FIRST, &late);
        met += !lp_is_gap(cell, true);
    }
    if (!dated)
        return *usual->unit ? LP_AMOUNT : LP_DECIMAL;
    size_t month_first = 0, day_first = 0;
    bool matters = false;
    for (size_t i = 0; i < j->count; i++) {
        if (strspn(j->spellings[i], "0123456789") > 2) /* The year comes first. */
            continue;
        const bool as_month = lp_parse_date(j->spellings[i], LP_DATE, &early);
        const bool as_day = lp_parse_date(j->spellings[i], LP_DAY_FIRST, &late);
        month_first += as_month;
        day_first += as_day;
        matters |= as_month && as_day && early != late;
    }
    j->verdict->guessed_order = matters && month_first == day_first;
    return day_first > month_first ? LP_DAY_FIRST : LP_DATE;
}

static void tally_best(judge *j) {
    const lp_amount usual = usual_amount(j);
    tally(j, j->given.kind ? j->column->style : guess_style(j, &usual), &usual);
}

static bool holds_numbers(const judge *j) {
    const size_t *rows = j->rows_that, *spellings = j->spellings_that;
    const size_t others = rows[BOUND] + rows[WORD] + rows[STRAY];
    if (!others)
        return true;
    const bool repeat = j->column->style < LP_DATE && 2 * spellings[FITS] <= rows[FITS];
    if (spellings[FITS] <= FEW_NUMBERS && (repeat || rows[FITS] <= others))
        return false;
    const size_t misfits = rows[STRAY] + (spellings[WORD] > MOST_GAP_WORDS ? rows[WORD] : 0);
    return misfits <= 1 || STRAY_SHARE * misfits < rows[FITS];
}

static lp_status read_numbers(lp_context *ctx, const judge *j) {
    lp_column *column = j->column;
    lp_verdict *verdict = j->verdict;
    for (size_t i = 0; i < j->count; i++) {
        const char *cell = j->spellings[i];
        const fit fits = j->fits[i];
        verdict->spelling = i;
        if (fits == STRAY || (fits == WORD && !j->rows_that[FITS]))
            return LP_FAIL(ctx, LP_BAD_INPUT, "holds '%.40s', not a %s", cell,
                           column->style == LP_TIME     ? "time"
                           : column->style >= LP_DATE   ? "date like the others"
                           : column->style == LP_AMOUNT ? "number in the others' unit"
                                                        : "number");
        if (fits == WORD)
            verdict->gap_word = cell;
        if (fits == GAP || fits == WORD)
            verdict->values[i] = NAN;
        else if (column->style < LP_DATE)
            LP_TRY(lp_cell_read_amount(ctx, j->notation, cell, &verdict->values[i]));
    }
    column->kind = LP_NUMBER;
    column->gaps = j->rows_that[GAP] + j->rows_that[WORD];
    column->plain = column->style < LP_AMOUNT && j->rows_that[FITS];
    if (!j->rows_that[FITS] && !j->given.role)
        column->role = LP_ASIDE;
    return LP_OK;
}

/* ---- Words ---- */

static size_t count_words(const char *text) {
    size_t words = 0;
    /* Scripts of three bytes a character may have no spaces; two characters are about a word. */
    size_t wide = 0;
    for (const char *at = text; *at; at++) {
        words += *at != ' ' && (at == text || at[-1] == ' ');
        wide += (unsigned char)*at >= 0xe3;
    }
    return lp_max(words, wide / 2);
}

/* Cells that mostly recur are a category. Others are free text, or else they name their rows. */
static void judge_words(const judge *j) {
    lp_column *column = j->column;
    size_t words = 0, longest = 0, filled = 0;
    for (size_t i = 0; i < j->count; i++) {
        longest = lp_max(longest, strlen(j->spellings[i]));
        if (lp_is_gap(j->spellings[i], false))
            continue;
        words += count_words(j->spellings[i]) * j->rows[i];
        filled += j->rows[i];
    }
    const bool sentences = words >= SENTENCE * filled || longest > LP_LONGEST_LABEL;
    const bool recur = j->count == 1 || 2 * j->count <= j->all_rows + 1;
    const bool fits = longest <= LP_LONGEST_LABEL && j->count <= LP_MOST_CLASSES;
    const bool prose = sentences && (j->count > MOST_PHRASES || 2 * j->count > filled + 1);
    column->kind = j->given.role || (recur && fits && !prose) ? LP_CATEGORY : LP_TEXT;
    if (column->kind == LP_TEXT)
        column->role = sentences && !lp_names_things(column->name) ? LP_ASIDE : LP_ID;
}

static lp_status read_levels(lp_context *ctx, const judge *j) {
    enum { CODE = 2 };
    lp_column *column = j->column;
    /* Short codes such as AA, Aa and aa may differ by case alone. */
    column->levels.exact = true;
    for (size_t i = 0; i < j->count; i++)
        column->levels.exact &=
            strlen(j->spellings[i]) <= CODE || lp_is_gap(j->spellings[i], false);
    for (size_t i = 0; i < j->count; i++) {
        const char *cell = j->spellings[i];
        double number;
        const bool numeric = lp_cell_number(cell, j->notation->mark, &number);
        const lp_number_text text =
            numeric ? lp_write_number(number, DBL_DIG) : (lp_number_text){0};
        int32_t level = LP_NO_CLASS;
        j->verdict->spelling = i;
        if (strlen(cell) > LP_LONGEST_LABEL || column->levels.names.count == LP_MOST_CLASSES)
            return LP_FAIL(ctx, LP_BAD_INPUT, "is past a category's limit of %d levels of %d bytes",
                           LP_MOST_CLASSES, LP_LONGEST_LABEL);
        if (!lp_is_gap(cell, false))
            LP_TRY(
                lp_classes_add(ctx, j->arena, &column->levels, numeric ? text.text : cell, &level));
        j->verdict->values[i] = level == LP_NO_CLASS ? NAN : (double)level;
        column->gaps += level == LP_NO_CLASS ? j->rows[i] : 0;
    }
    return LP_OK;
}

/* Whether a column of very many spellings starts with words alone. If so, those stand for it. */
static bool is_plainly_text(judge *j) {
    if (j->given.role || j->count <= LP_MOST_CLASSES)
        return false;
    judge start = *j;
    start.count = start.all_rows = MOST_PHRASES;
    tally_best(&start);
    if (start.rows_that[FITS])
        return false;
    *j = start;
    return true;
}

/* The quick case, which needs no second look at any cell. */
static bool reads_as_decimals(const judge *j) {
    if (j->notation->mark != '.' || j->column->style != LP_DECIMAL)
        return false;
    double *values = j->verdict->values;
    for (size_t i = 0; i < j->count; i++)
        if (!lp_parse_number(j->spellings[i], &values[i]) || fabs(values[i]) >= LP_LARGEST_VALUE)
            return false;
    return true;
}

lp_status lp_kind_judge(lp_context *ctx, lp_arena *arena, lp_arena *scratch, lp_notation *notation,
                        const lp_dictionary *cells, lp_given given, lp_column *column,
                        lp_verdict *verdict) {
    LP_SCRATCH(own);
    judge j = {.arena = arena,
               .notation = notation,
               .spellings = cells->spellings.at,
               .count = cells->spellings.count,
               .all_rows = lp_dictionary_rows(cells),
               .given = given,
               .column = column,
               .verdict = verdict};
    LP_NEW(ctx, scratch, verdict->values, j.count);
    LP_NEW(ctx, &own, j.rows, j.count);
    LP_NEW(ctx, &own, j.fits, j.count);
    for (size_t row = 0; row < j.all_rows; row++)
        j.rows[lp_dictionary_code(cells, row)]++;
    if (given.kind && column->kind == LP_CATEGORY)
        return read_levels(ctx, &j);
    column->plain = reads_as_decimals(&j);
    if (column->plain)
        return LP_OK;

    if (!is_plainly_text(&j)) {
        tally_best(&j);
        if (given.kind || holds_numbers(&j))
            return read_numbers(ctx, &j);
    }
    column->style = LP_DECIMAL;
    verdict->guessed_order = false;
    judge_words(&j);
    return column->kind == LP_CATEGORY ? read_levels(ctx, &j) : LP_OK;
}
