/* One note for all that was assumed of a table's columns. */
#include "io/csv/records.h"

enum { MOST_NAMED = 3 };

typedef bool column_test(const lp_records *r, size_t j);

static bool became(const lp_records *r, size_t j, lp_role role) {
    return r->layout.columns[j].role == role && !r->layout.plans[j].given.role;
}

static bool is_id(const lp_records *r, size_t j) {
    return became(r, j, LP_ID);
}

static bool is_other_label(const lp_records *r, size_t j) {
    return became(r, j, LP_IGNORED);
}

static bool is_text(const lp_records *r, size_t j) {
    return became(r, j, LP_ASIDE) && r->layout.columns[j].kind == LP_TEXT;
}

static bool is_empty(const lp_records *r, size_t j) {
    return became(r, j, LP_ASIDE) && !is_text(r, j) && !r->layout.plans[j].blank;
}

static bool is_category(const lp_records *r, size_t j) {
    return became(r, j, LP_FEATURE) && r->layout.columns[j].kind == LP_CATEGORY;
}

static bool has_gaps(const lp_records *r, size_t j) {
    return r->layout.columns[j].role == LP_FEATURE && r->layout.columns[j].gaps;
}

static bool has_gap_word(const lp_records *r, size_t j) {
    return r->verdicts[j].gap_word;
}

static bool has_open_dates(const lp_records *r, size_t j) {
    return r->verdicts[j].guessed_order;
}

static bool only_rises(const lp_records *r, size_t j) {
    return became(r, j, LP_FEATURE) && r->layout.plans[j].rises;
}

static const struct assumption {
    column_test *holds;
    const char *says;
    const char *option, *effect; /* What overrules it. */
    bool of_new_rows;            /* It is also said of rows for a pool or a model. */
} assumptions[] = {
    {is_id, "left out as ids", "keep", "makes it a feature"},
    {is_other_label, "left out as telling of the labels", "keep", "makes it a feature"},
    {is_text, "free text"},
    {is_empty, "left out as empty"},
    {is_category, "categories", "label_column", "if it is the label"},
    {has_gaps, "with gaps", .of_new_rows = true},
    {has_gap_word, "with words that are taken for gaps", .of_new_rows = true},
    {has_open_dates, "dates taken as month/day/year"},
    {only_rises, "features that only rise, as an id would", "ignore", "leaves it out"},
};

/* Adds the assumption to the note, if it holds of any column. */
static lp_status add(lp_context *ctx, const lp_records *r, const struct assumption *a,
                     const char **note) {
    size_t count = 0, last = 0;
    for (size_t j = 0; j < r->layout.width; j++) {
        if (!a->holds(r, j))
            continue;
        const char *name = r->layout.columns[j].name;
        if (count == 0)
            LP_TRY(lp_format(ctx, r->scratch, note, "%s%s%s:", *note, **note ? "; " : "", a->says));
        if (count < MOST_NAMED)
            LP_TRY(lp_format(ctx, r->scratch, note, "%s%s %.32s", *note, count ? "," : "",
                             *name ? name : lp_column_title(&r->layout, j).text));
        if (count < MOST_NAMED && a->holds == has_gap_word)
            LP_TRY(
                lp_format(ctx, r->scratch, note, "%s ('%.24s')", *note, r->verdicts[j].gap_word));
        count++;
        last = j;
    }
    if (count > MOST_NAMED)
        LP_TRY(lp_format(ctx, r->scratch, note, "%s and %zu more", *note, count - MOST_NAMED));
    if (!count || !a->option || (a->holds == is_category && r->data->label_column))
        return LP_OK;
    return lp_format(ctx, r->scratch, note, "%s (`%s=%s` %s)", *note, a->option,
                     lp_column_operand(&r->layout, last).text, a->effect);
}

lp_status lp_records_note(lp_context *ctx, const lp_records *records) {
    const char *note = "";
    for (size_t i = 0; i < LP_COUNT(assumptions); i++)
        if (!records->request->like || assumptions[i].of_new_rows)
            LP_TRY(add(ctx, records, &assumptions[i], &note));
    if (*note)
        lp_note(ctx, "%s: %s", records->data->source, note);
    return LP_OK;
}
