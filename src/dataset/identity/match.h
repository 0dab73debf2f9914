/* Finds the rows that the lines of another file are about, in data that may have changed since.
 *
 * Evidence counts in this order: the content, the name, the row number. A line that has one kind is
 * never placed by a weaker kind alone. So two pictures that swap names keep their answers, and a
 * name that has passed to other content does not take the answer along. Each step is one pass over
 * a hash table. */
#pragma once

#include "base/files/names.h"
#include "dataset/identity/identity.h"

enum { LP_MOST_FIELDS = 31 }; /* A mask of 32 bits has one for each. */

typedef enum lp_outcome {
    LP_GONE,      /* These three have no row. */
    LP_REPLACED,  /* Its name now belongs to other content. */
    LP_AMBIGUOUS, /* Several different rows fit. */
    LP_IN_PLACE,
    LP_RESPELLED, /* Has only its name to go by, and that is not quite the same. */
    LP_MOVED,     /* Has another number or name. */
    LP_CHANGED,   /* Has the name, but other content. */
    LP_ASSUMED,   /* One of several different rows that fit, by its number or in order. */
    LP_OUTCOMES
} lp_outcome;

/* What a line says of its row. */
typedef struct lp_claim {
    size_t number;    /* LP_UNMATCHED if it has none. */
    const char *name; /* Or NULL. */
    bool has_fingerprint, has_identity;
    bool was_gone; /* When the file was last written. It then comes back only unchanged. */
    uint64_t fingerprint;
    lp_identity identity;
    const char *const *fields; /* A cell for each of the claims' columns. */

    size_t row; /* The result; LP_UNMATCHED if there is none. */
    lp_outcome outcome;
} lp_claim;

typedef struct lp_claims {
    const char *source; /* The file, for messages. */
    lp_claim *at;
    size_t count;
    const char *const *names; /* NULL, or each row's, to compare the claims' names with. */
    const lp_column *columns[LP_MOST_FIELDS];
    size_t column_count;
} lp_claims;

/* Fills each claim's result. Only claims by name or number alone, or equal ones, share a row. */
lp_status lp_match_rows(lp_context *ctx, const lp_data *data, lp_claims *claims);

/* Fails if the file mostly belongs to other data. Otherwise says in notes what was not plain, and
 * that the lines without a row have this `fate`. */
lp_status lp_match_report(lp_context *ctx, const lp_data *data, const lp_claims *claims,
                          const char *fate);

/* Whether a line's cell is the row's, as far as a spreadsheet or a cut leaves it. */
bool lp_field_agrees(const lp_data *data, size_t row, const lp_column *column, const char *cell);
/* Bytes of a field that are worth keeping in a line. */
enum { LP_LONGEST_FIELD = 2000 };
