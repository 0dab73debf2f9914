#include "answers/cells.h"

#include "answers/slots.h"
#include "base/ascii.h"
#include "base/number.h"
#include "dataset/fields.h"
#include "io/csv/csv.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const lp_known_column_names[] = {"row",        "label",     "fingerprint",
                                             "file",       "purpose",   "content_key",
                                             "audit_pool", "annotator", "class_slot"};

static const char confirmed[] = "confirmed";

lp_known_column lp_known_column_of(const char *name) {
    lp_known_column column = 0;
    while (column < LP_KNOWN_COLUMNS && !lp_csv_is_named(name, lp_known_column_names[column]))
        column++;
    return column;
}

size_t lp_carried_columns(const lp_data *data, const lp_column *columns[LP_MOST_FIELDS]) {
    size_t count = 0;
    if (lp_data_id(data))
        columns[count++] = lp_data_id(data);
    lp_field fields[LP_MOST_FIELDS - 1];
    const size_t listed = lp_min(lp_list_fields(data, fields, LP_COUNT(fields)), LP_COUNT(fields));
    for (size_t k = 0; k < listed; k++)
        if (fields[k].column && *fields[k].column->name)
            columns[count++] = fields[k].column;
    return count;
}

/* ---- Hashes and numbers ---- */

/* These move `*text` past what they take. */
static bool take_word(const char **text, const char *word) {
    const bool there = lp_strncasecmp(*text, word, strlen(word)) == 0;
    *text += there ? strlen(word) : 0;
    return there;
}

static bool take_hash(const char **text, const char *prefix, uint64_t *hash) {
    const char *digits = *text;
    if (!take_word(&digits, prefix) || strspn(digits, "0123456789abcdefABCDEF") != 16)
        return false;
    *hash = strtoull(digits, NULL, 16);
    *text = digits + 16;
    return true;
}

static bool take_number(const char **text, const char *prefix, uint32_t *number) {
    char *end;
    if (!take_word(text, prefix) || !isdigit((uint8_t) * *text))
        return false;
    *number = (uint32_t)strtoul(*text, &end, 10);
    *text = end;
    return true;
}

static lp_status expect(lp_context *ctx, bool read, const char *cell, const char *what) {
    return read ? LP_OK : LP_FAIL(ctx, LP_BAD_INPUT, "'%.60s' is not %s", cell, what);
}

lp_status lp_read_row_number(lp_context *ctx, const char *cell, size_t *number) {
    double value;
    if (!*cell)
        return LP_OK;
    if (!lp_parse_number(cell, &value) || value < 0 || value > LP_MOST_ROWS ||
        value != floor(value))
        return expect(ctx, false, cell, "a row number");
    *number = (size_t)value;
    return LP_OK;
}

lp_status lp_read_fingerprint(lp_context *ctx, const char *cell, lp_claim *claim) {
    const char *rest = cell;
    claim->has_fingerprint = take_hash(&rest, "fp-", &claim->fingerprint);
    return expect(ctx, !*rest, cell, "a fingerprint");
}

void lp_print_fingerprint(FILE *stream, const lp_claim *claim) {
    if (claim->has_fingerprint)
        fprintf(stream, "fp-%016" PRIx64, claim->fingerprint);
}

lp_status lp_read_key(lp_context *ctx, const char *cell, lp_claim *claim) {
    const char *rest = cell;
    lp_identity *identity = &claim->identity;
    claim->was_gone = take_word(&rest, "gone");
    claim->has_identity = take_hash(&rest, claim->was_gone ? "-k2-" : "k2-", &identity->content);
    identity->likeness = identity->content;
    if (claim->has_identity) {
        take_hash(&rest, "-", &identity->likeness);
        identity->twinned = take_word(&rest, "-twin");
    }
    return expect(ctx, !*rest, cell, "a content key");
}

void lp_print_key(FILE *stream, const lp_claim *claim) {
    const lp_identity *identity = &claim->identity;
    if (claim->was_gone)
        fputs(claim->has_identity ? "gone-" : "gone", stream);
    if (!claim->has_identity)
        return;
    fprintf(stream, "k2-%016" PRIx64, identity->content);
    if (identity->likeness != identity->content)
        fprintf(stream, "-%016" PRIx64, identity->likeness);
    if (identity->twinned)
        fputs("-twin", stream);
}

lp_status lp_read_purpose(lp_context *ctx, const char *cell, lp_question *question) {
    question->confirmed = lp_csv_is_named(cell, confirmed);
    question->purpose = LP_TRAIN;
    while (*cell && !question->confirmed &&
           !lp_csv_is_named(cell, lp_purpose_names[question->purpose]))
        if (question->purpose++ == LP_MIXED)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "the purpose is '%.40s', not train, audit, mixed or confirmed", cell);
    return LP_OK;
}

const char *lp_purpose_cell(const lp_question *question) {
    return question->confirmed && lp_question_trains(question)
               ? confirmed
               : lp_purpose_names[question->purpose];
}

lp_status lp_read_slot(lp_context *ctx, const char *cell, uint16_t *slot) {
    size_t number = 0;
    const bool read = lp_read_row_number(ctx, cell, &number) == LP_OK && number <= LP_LAST_SLOT;
    *slot = read ? (uint16_t)number : 0;
    return expect(ctx, read, cell, "a class's slot");
}

lp_status lp_read_pool(lp_context *ctx, const char *cell, lp_audit_pool *pool) {
    const char *rest = cell;
    const bool read = take_number(&rest, "rows", &pool->rows) &&
                      take_number(&rest, "-seed", &pool->seed) &&
                      take_hash(&rest, "-", &pool->digest) && !*rest;
    return expect(ctx, read || !*cell, cell, "an audit's pool");
}

void lp_print_pool(FILE *stream, lp_audit_pool pool) {
    if (pool.rows)
        fprintf(stream, "rows%" PRIu32 "-seed%" PRIu32 "-%016" PRIx64, pool.rows, pool.seed,
                pool.digest);
}

/* ---- Labels ---- */

/* Whether it is a number as a spreadsheet writes it, or as 3.0, which is the class 3. */
static bool is_plain_number(const char *text) {
    enum { KEPT_DIGITS = 11 }; /* Beyond these, Excel shows and saves an exponent. */
    const char *digits = text + (*text == '-'), *point = digits + strspn(digits, "0123456789");
    if (point == digits || (*digits == '0' && point > digits + 1) || strlen(digits) > KEPT_DIGITS)
        return false;
    const size_t places = *point == '.' ? strspn(point + 1, "0123456789") : 0;
    if (!places)
        return !*point;
    return !point[1 + places] && (point[places] != '0' || strspn(point + 1, "0") == places);
}

static bool is_word_of_numbers(const char *word, size_t length) {
    static const char *const words[] = {
        "january",   "february", "march",    "april",    "may", "june", "july", "august",
        "september", "october",  "november", "december", "e",   "t",    "am",   "pm"};
    for (size_t i = 0; i < LP_COUNT(words); i++)
        if (length >= lp_min(3, strlen(words[i])) && lp_strncasecmp(words[i], word, length) == 0)
            return true;
    return false;
}

/* Digits, with nothing but marks and months between them: 007, 1.10, 1e3, 50%, 1/2, SEPT2. */
static bool is_fragile(const char *label) {
    label += strspn(label, "'");
    if (!strpbrk(label, "0123456789") || is_plain_number(label) || label[strlen(label) - 1] == '\'')
        return false;
    if (strchr("=+-@", *label) && !lp_parse_number(label, &(double){0}))
        return false; /* It is guarded as a formula. */
    for (size_t length; *label; label += lp_max(length, 1)) {
        length = strspn(label, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
        if (length && !is_word_of_numbers(label, length))
            return false;
    }
    return true;
}

void lp_print_label(FILE *stream, const char *label) {
    char guarded[LP_LONGEST_LABEL + 2];
    if (label && is_fragile(label)) {
        snprintf(guarded, sizeof guarded, "'%s", label);
        label = guarded;
    }
    lp_csv_write(stream, label ? label : "");
}

const char *lp_unguard_label(const char *cell) {
    return cell + (*cell == '\'' && is_fragile(cell));
}
