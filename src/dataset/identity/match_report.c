/* What a person is told of a matching. */
#include "dataset/identity/match.h"

#include <string.h>

enum { MOST_NAMED = 5 };

typedef struct tally {
    size_t count;
    char names[MOST_NAMED * 90 + 32];
} tally;

static void add(tally *t, const lp_claim *claim) {
    char *end = strchr(t->names, '\0');
    const char *comma = t->count ? ", " : "";
    if (++t->count == MOST_NAMED + 1)
        memcpy(end, ", ...", sizeof ", ...");
    if (t->count > MOST_NAMED)
        return;
    if (claim->name)
        sprintf(end, "%s'%.80s'", comma, claim->name);
    else if (claim->number != LP_UNMATCHED)
        sprintf(end, "%srow %zu", comma, claim->number);
    else
        sprintf(end, "%sone without a number", comma);
}

static lp_status refuse(lp_context *ctx, const lp_data *data, const lp_claims *claims,
                        const tally *tallies, size_t found) {
    lp_outcome worst = LP_GONE;
    for (lp_outcome outcome = LP_REPLACED; outcome < LP_IN_PLACE; outcome++)
        worst = tallies[outcome].count > tallies[worst].count ? outcome : worst;
    static const char *const causes[] = {
        [LP_GONE] = "it was made for other data, which had",
        [LP_REPLACED] = "it was made for other data; to go by the names all the same, delete its "
                        "fingerprint column. Other content has the names",
        [LP_AMBIGUOUS] = "rows have moved, and it cannot tell them apart; open it once with the "
                         "data as it was, by `labelprop select`. Several rows fit"};
    const bool rounded = worst == LP_GONE && strstr(tallies[worst].names, "E+");
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: only %zu of its %zu lines fit a row of %s: %s %s",
                   claims->source, found, claims->count, data->source,
                   rounded ? "a spreadsheet has rounded its ids to" : causes[worst],
                   tallies[worst].names);
}

lp_status lp_match_report(lp_context *ctx, const lp_data *data, const lp_claims *claims,
                          const char *fate) {
    tally tallies[LP_OUTCOMES] = {{0}};
    size_t found = 0, expected = 0;
    for (const lp_claim *claim = claims->at; claim < claims->at + claims->count; claim++) {
        add(&tallies[claim->outcome], claim);
        found += claim->row != LP_UNMATCHED;
        expected += claim->row != LP_UNMATCHED || !claim->was_gone;
    }
    if (2 * found < lp_min(expected, data->values.rows))
        return refuse(ctx, data, claims, tallies, found);
    static const char *const findings[] = {
        [LP_GONE] = "no longer there",
        [LP_REPLACED] = "replaced by other content",
        [LP_AMBIGUOUS] = "not to be told from others",
        [LP_RESPELLED] = "found under another spelling or path",
        [LP_MOVED] = "moved or renamed, and found again",
        [LP_CHANGED] = "changed or read differently, and taken to be the same",
        [LP_ASSUMED] = "told from others only by their order"};
    for (lp_outcome outcome = 0; outcome < LP_OUTCOMES; outcome++) {
        const tally *t = &tallies[outcome];
        const bool lost = outcome < LP_IN_PLACE;
        if (t->count && findings[outcome])
            lp_note(ctx, "%s: %zu of its rows in %s %s %s: %s%s%s", claims->source, t->count,
                    data->source, t->count == 1 ? "is" : "are", findings[outcome], t->names,
                    lost ? "; " : "", lost ? fate : "");
    }
    return LP_OK;
}
