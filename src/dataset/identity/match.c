#include "dataset/identity/match.h"

#include "base/ascii.h"
#include "base/lookup.h"
#include "dataset/columns.h"
#include "dataset/identity/content.h"
#include "dataset/identity/match_names.h"

#include <math.h>
#include <string.h>

typedef struct matcher {
    const lp_data *data;
    lp_claims *claims;
    lp_arena arena;
    size_t rows;
    bool *taken;
    size_t *original;    /* For each claim, the first that says the same. */
    int32_t *named;      /* For each claim, the first row that has its name, or LP_NO_ITEM. */
    uint64_t *contents;  /* Of the rows; NULL until they are needed, */
    uint64_t *bare;      /* and so are those without the ids. */
    uint64_t *keys;      /* The present step's: of the rows, */
    uint64_t *wanted;    /* and of the claims, with 0 for those that take no part. */
    bool returning;      /* It is the turn of the claims that were gone. */
    bool ids_are_reused; /* An id has been seen to pass to another row. */
} matcher;

static void matcher_clear(matcher *m) {
    lp_arena_clear(&m->arena);
}

static bool is_waiting(const matcher *m, size_t i) {
    const lp_claim *claim = &m->claims->at[i];
    return claim->row == LP_UNMATCHED && m->original[i] == i && claim->was_gone == m->returning;
}

static bool is_bare(const lp_claim *claim) {
    return !claim->has_fingerprint && !claim->has_identity;
}

static void place(matcher *m, lp_claim *claim, size_t row, lp_outcome outcome) {
    claim->row = row;
    claim->outcome = outcome;
    m->taken[row] = true;
}

/* Whether at least half of the claims with an identity have their row. */
static bool mostly_found(const matcher *m) {
    size_t found = 0, all = 0;
    for (size_t i = 0; i < m->claims->count; i++)
        if (m->claims->at[i].has_identity && !m->claims->at[i].was_gone && m->original[i] == i) {
            found += m->claims->at[i].row != LP_UNMATCHED;
            all++;
        }
    return 2 * found >= all;
}

/* ---- Fields ---- */

bool lp_field_agrees(const lp_data *data, size_t row, const lp_column *column, const char *cell) {
    lp_number_text room;
    const char *own = lp_data_cell(data, row, column, &room);
    double a, b;
    if (lp_parse_number(own, &a) && lp_parse_number(cell, &b))
        return fabs(a - b) <= 1e-14 * fabs(a);
    return lp_strncasecmp(own, cell, LP_LONGEST_FIELD - 4) == 0;
}

static uint32_t agreeing_fields(const matcher *m, const lp_claim *claim, size_t row) {
    uint32_t mask = 0;
    for (size_t k = 0; k < m->claims->column_count; k++)
        mask |= (uint32_t)lp_field_agrees(m->data, row, m->claims->columns[k], claim->fields[k])
                << k;
    return mask;
}

static bool are_half(const matcher *m, uint32_t fields) {
    return fields && 2 * (size_t)__builtin_popcount(fields) >= m->claims->column_count;
}

static bool all_fields_agree(const matcher *m, const lp_claim *claim, size_t row) {
    return agreeing_fields(m, claim, row) == (1U << m->claims->column_count) - 1;
}

/* ---- One step ---- */

/* Gives each claim that wants a key a free row that has it: its own by number, or else the first.
 */
static lp_status pair(lp_context *ctx, matcher *m) {
    LP_SCRATCH(scratch);
    lp_claim *claims = m->claims->at;
    size_t left = 0;
    for (size_t i = 0; i < m->claims->count; i++) {
        const size_t row = claims[i].number;
        if (m->wanted[i] && row < m->rows && m->keys[row] == m->wanted[i] && !m->taken[row])
            place(m, &claims[i], row, LP_IN_PLACE);
        else
            left += m->wanted[i] != 0;
    }
    if (!left)
        return LP_OK;
    lp_lookup rows;
    LP_TRY(lp_lookup_new(ctx, &scratch, m->keys, m->rows, &rows));
    for (size_t i = 0; i < m->claims->count; i++) {
        const int32_t first = lp_lookup_first(&rows, m->wanted[i]);
        if (claims[i].row != LP_UNMATCHED || first == LP_NO_ITEM)
            continue;
        int32_t row = first;
        while (m->taken[row] && rows.next[first] != LP_NO_ITEM) {
            row = rows.next[first];
            rows.next[first] = rows.next[row]; /* So that no row is passed twice. */
        }
        if (!m->taken[row])
            place(m, &claims[i], (size_t)row, LP_MOVED);
    }
    return LP_OK;
}

/* ---- By content ---- */

typedef enum name_part { WHOLE_NAME, LAST_PART, NO_NAME } name_part;

static uint64_t key_with_name(uint64_t hash, const char *name, name_part part) {
    return lp_key_of_pair(hash,
                          part == NO_NAME || !name
                              ? 0
                              : lp_key_of_text(part == LAST_PART ? lp_last_part(name) : name));
}

/* The name of a claim as the data spells it, if it has that name. */
static const char *own_name(const matcher *m, size_t i) {
    return m->named[i] != LP_NO_ITEM ? m->claims->names[m->named[i]] : m->claims->at[i].name;
}

static void key_rows(matcher *m, const uint64_t *hashes, name_part part) {
    for (size_t row = 0; row < m->rows; row++)
        m->keys[row] =
            key_with_name(hashes[row], m->claims->names ? m->claims->names[row] : NULL, part);
}

static bool any_waits_with_identity(const matcher *m) {
    for (size_t i = 0; i < m->claims->count; i++)
        if (is_waiting(m, i) && m->claims->at[i].has_identity)
            return true;
    return false;
}

static lp_status need_bare(lp_context *ctx, matcher *m) {
    return m->bare ? LP_OK : lp_row_contents(ctx, &m->arena, m->data, false, &m->bare);
}

/* A fingerprint leaves out nothing of an image. */
static bool describes(const matcher *m, const lp_claim *claim, size_t row) {
    if (claim->has_identity)
        return lp_data_content(m->data, row) == claim->identity.content;
    return claim->has_fingerprint && lp_data_is_images(m->data) &&
           lp_row_fingerprint(m->data, row, false) == claim->fingerprint;
}

/* The usual case needs no look at any other row. */
static void confirm_in_place(matcher *m) {
    for (size_t i = 0; i < m->claims->count; i++) {
        lp_claim *claim = &m->claims->at[i];
        const size_t row = claim->number;
        if (is_waiting(m, i) && row < m->rows && !m->taken[row] &&
            (!claim->name || strcmp(own_name(m, i), m->claims->names[row]) == 0) &&
            describes(m, claim, row))
            place(m, claim, row, LP_IN_PLACE);
    }
}

/* Among equal pictures, the name tells which. A table's content includes its ids. */
static lp_status follow_content(lp_context *ctx, matcher *m) {
    for (name_part part = lp_data_is_pictures(m->data) ? WHOLE_NAME : NO_NAME;
         part <= NO_NAME && any_waits_with_identity(m); part++) {
        if (!m->contents)
            LP_TRY(lp_row_contents(ctx, &m->arena, m->data, true, &m->contents));
        key_rows(m, m->contents, part);
        for (size_t i = 0; i < m->claims->count; i++)
            m->wanted[i] =
                is_waiting(m, i) && m->claims->at[i].has_identity
                    ? key_with_name(m->claims->at[i].identity.content, own_name(m, i), part)
                    : 0;
        LP_TRY(pair(ctx, m));
    }
    return LP_OK;
}

static bool has_counter(const matcher *m) {
    return m->claims->names && lp_is_counter(m->claims->names, m->rows);
}

/* A table row whose id has changed. If it had a twin, that is more likely what is left, unless the
 * ids only count the rows. */
static lp_status follow_without_ids(lp_context *ctx, matcher *m) {
    if (lp_data_is_pictures(m->data) || !any_waits_with_identity(m))
        return LP_OK;
    LP_TRY(need_bare(ctx, m));
    key_rows(m, m->bare, NO_NAME);
    const bool counter = has_counter(m);
    for (size_t i = 0; i < m->claims->count; i++) {
        const lp_claim *claim = &m->claims->at[i];
        const bool follows = is_waiting(m, i) && claim->has_identity &&
                             (!claim->identity.twinned || (counter && !m->returning));
        m->wanted[i] = follows ? key_with_name(claim->identity.likeness, NULL, NO_NAME) : 0;
    }
    LP_TRY(pair(ctx, m));
    for (size_t i = 0; i < m->claims->count; i++) {
        const lp_claim *claim = &m->claims->at[i];
        m->ids_are_reused |= m->wanted[i] && claim->row != LP_UNMATCHED &&
                             !claim->identity.twinned && m->named[i] != LP_NO_ITEM &&
                             strcmp(own_name(m, i), m->claims->names[claim->row]) != 0;
    }
    return LP_OK;
}

/* ---- By fingerprint ---- */

/* A fingerprint sees only numbers, and those as floats, so different rows may share one. */
static lp_status mark_shared(lp_context *ctx, matcher *m, const lp_lookup *rows, bool *shared) {
    for (size_t row = 0; row < m->rows; row++) {
        const int32_t first = lp_lookup_first(rows, m->keys[row]);
        if (first == (int32_t)row || lp_data_is_images(m->data))
            continue;
        LP_TRY(need_bare(ctx, m));
        shared[first] |= m->bare[first] != m->bare[row];
    }
    return LP_OK;
}

/* Where a fingerprint is shared, only the number can tell, and only while no row has moved. */
static lp_status pair_fingerprints(lp_context *ctx, matcher *m) {
    LP_SCRATCH(scratch);
    lp_lookup rows;
    bool *shared, moved = false;
    LP_TRY(lp_lookup_new(ctx, &scratch, m->keys, m->rows, &rows));
    LP_NEW(ctx, &scratch, shared, m->rows);
    LP_TRY(mark_shared(ctx, m, &rows, shared));
    for (size_t i = 0; i < m->claims->count; i++) {
        const size_t row = m->claims->at[i].number;
        moved |= lp_lookup_first(&rows, m->wanted[i]) != LP_NO_ITEM &&
                 (row >= m->rows || m->keys[row] != m->wanted[i]);
    }
    for (size_t i = 0; i < m->claims->count; i++) {
        lp_claim *claim = &m->claims->at[i];
        const int32_t first = lp_lookup_first(&rows, m->wanted[i]);
        if (first == LP_NO_ITEM)
            continue;
        const size_t row = shared[first] ? claim->number : (size_t)first;
        const bool unsure = shared[first] && (moved || m->returning || m->taken[row]);
        const bool denied = !unsure && claim->has_identity && !all_fields_agree(m, claim, row);
        if (unsure)
            claim->outcome = LP_AMBIGUOUS;
        else if (shared[first] && !denied)
            place(m, claim, row, LP_ASSUMED);
        if (shared[first] || denied)
            m->wanted[i] = 0;
    }
    return pair(ctx, m);
}

static bool goes_by_fingerprint(const matcher *m, size_t i, bool all) {
    const lp_claim *claim = &m->claims->at[i];
    return is_waiting(m, i) && claim->has_fingerprint && (all || !claim->has_identity);
}

/* For lines of version 1 and, with `all`, for data that was saved in another form. */
static lp_status follow_fingerprints(lp_context *ctx, matcher *m, bool all, bool with_ignored) {
    bool needed = false;
    for (size_t i = 0; i < m->claims->count; i++)
        needed |= goes_by_fingerprint(m, i, all);
    if (!needed)
        return LP_OK;
    LP_SCRATCH(scratch);
    uint64_t *fingerprints;
    LP_NEW(ctx, &scratch, fingerprints, m->rows);
#pragma omp parallel for num_threads(ctx->threads)
    for (size_t row = 0; row < m->rows; row++)
        fingerprints[row] = lp_row_fingerprint(m->data, row, with_ignored);
    for (name_part part = m->claims->names ? WHOLE_NAME : NO_NAME; part <= NO_NAME; part++) {
        key_rows(m, fingerprints, part);
        for (size_t i = 0; i < m->claims->count; i++)
            m->wanted[i] = goes_by_fingerprint(m, i, all)
                               ? key_with_name(m->claims->at[i].fingerprint, own_name(m, i), part)
                               : 0;
        LP_TRY(pair_fingerprints(ctx, m));
    }
    return LP_OK;
}

/* ---- By name and by number ---- */

/* Whether a row with other content under the claim's name is still the claim's row. If most lines
 * were found by their content, ids have shown their worth; if not, the fields must bear them out.
 * Any two tables share their counters, so those always need the fields. */
static bool is_edited(const matcher *m, const lp_claim *claim, size_t row, bool trusted) {
    if (lp_data_is_pictures(m->data))
        return lp_looks_like(m->data, row, claim->identity.likeness) ||
               lp_row_fingerprint(m->data, row, false) == claim->fingerprint;
    return !m->ids_are_reused && (trusted || are_half(m, agreeing_fields(m, claim, row)));
}

static bool has_name(const matcher *m, size_t i) {
    return is_waiting(m, i) && m->named[i] != LP_NO_ITEM;
}

/* Whether the lines differ from the rows of their names in the same few columns. */
static bool fields_vouch(const matcher *m) {
    uint32_t common = UINT32_MAX;
    for (size_t i = 0; i < m->claims->count; i++)
        if (has_name(m, i) && m->claims->at[i].has_identity)
            common &= agreeing_fields(m, &m->claims->at[i], (size_t)m->named[i]);
    return are_half(m, common);
}

/* Claims by a name alone that several rows have are dealt out to those in order. */
static void deal_out(matcher *m, const lp_lookup *names, int32_t *last_dealt, size_t i) {
    lp_claim *claim = &m->claims->at[i];
    const int32_t first = m->named[i];
    int32_t row = last_dealt[first] ? last_dealt[first] : first;
    while (m->taken[row] && names->next[row] != LP_NO_ITEM)
        row = names->next[row];
    last_dealt[first] = row;
    place(m, claim, (size_t)row, LP_ASSUMED);
}

static lp_status follow_names(lp_context *ctx, matcher *m) {
    bool needed = false;
    for (size_t i = 0; i < m->claims->count; i++)
        needed |= has_name(m, i);
    if (!needed)
        return LP_OK;
    LP_SCRATCH(scratch);
    lp_lookup names;
    int32_t *last_dealt;
    for (size_t row = 0; row < m->rows; row++)
        m->keys[row] = lp_key_of_text(m->claims->names[row]);
    LP_TRY(lp_lookup_new(ctx, &scratch, m->keys, m->rows, &names));
    LP_NEW(ctx, &scratch, last_dealt, m->rows);
    const bool found = mostly_found(m), counter = has_counter(m);
    const bool other_table = counter && !found && !fields_vouch(m);
    for (size_t i = 0; i < m->claims->count; i++) {
        if (!has_name(m, i))
            continue;
        lp_claim *claim = &m->claims->at[i];
        const size_t first = (size_t)m->named[i], number = claim->number;
        const bool only = names.next[first] == LP_NO_ITEM;
        const bool numbered = number < m->rows && m->keys[number] == m->keys[first];
        const size_t row = numbered ? number : first;
        if (is_bare(claim) && (only || numbered))
            place(m, claim, row, LP_IN_PLACE);
        else if (is_bare(claim))
            deal_out(m, &names, last_dealt, i);
        else if (!only && !(numbered && claim->has_identity))
            claim->outcome = LP_AMBIGUOUS;
        else if (m->taken[row] || m->returning || other_table ||
                 (claim->has_identity && !is_edited(m, claim, row, found && only && !counter)))
            claim->outcome = LP_REPLACED;
        else
            place(m, claim, row, LP_CHANGED);
    }
    return LP_OK;
}

/* When a table has gained a column, all contents differ, but the fields still tell. */
static void follow_numbers(matcher *m) {
    const bool by_fields = m->claims->column_count && !mostly_found(m);
    for (size_t i = 0; i < m->claims->count; i++) {
        lp_claim *claim = &m->claims->at[i];
        const size_t row = claim->number;
        if (!is_waiting(m, i) || claim->name || claim->was_gone || row >= m->rows)
            continue;
        if (is_bare(claim))
            place(m, claim, row, LP_IN_PLACE);
        else if (by_fields && claim->has_identity && !m->taken[row] &&
                 all_fields_agree(m, claim, row))
            place(m, claim, row, LP_CHANGED);
    }
}

/* ---- All steps ---- */

static lp_status find_originals(lp_context *ctx, matcher *m) {
    LP_SCRATCH(scratch);
    const lp_claim *claims = m->claims->at;
    for (size_t i = 0; i < m->claims->count; i++) {
        const lp_claim *c = &claims[i];
        const uint64_t hashes = lp_key_of_pair(c->fingerprint, c->identity.content);
        m->wanted[i] = c->number == LP_UNMATCHED || c->was_gone
                           ? 0
                           : key_with_name(lp_key_of_pair(c->number, hashes), c->name, WHOLE_NAME);
    }
    lp_lookup equal;
    LP_TRY(lp_lookup_new(ctx, &scratch, m->wanted, m->claims->count, &equal));
    for (size_t i = 0; i < m->claims->count; i++)
        m->original[i] = m->wanted[i] ? (size_t)lp_lookup_first(&equal, m->wanted[i]) : i;
    return LP_OK;
}

static lp_status find_names(lp_context *ctx, matcher *m) {
    lp_texts given = {.count = m->claims->count};
    LP_NEW(ctx, &m->arena, given.at, given.count);
    for (size_t i = 0; i < given.count; i++)
        given.at[i] = m->claims->at[i].name;
    const lp_texts own = {.at = (const char **)m->claims->names,
                          .count = m->claims->names ? m->rows : 0};
    return lp_match_row_names(ctx, &m->arena, &own, &given, &m->named);
}

static lp_status follow_all(lp_context *ctx, matcher *m) {
    confirm_in_place(m);
    LP_TRY(follow_content(ctx, m));
    LP_TRY(follow_without_ids(ctx, m));
    const bool reshaped = !m->returning && !mostly_found(m);
    LP_TRY(follow_fingerprints(ctx, m, reshaped, false));
    if (m->data->column_count)
        LP_TRY(follow_fingerprints(ctx, m, reshaped, true));
    LP_TRY(follow_names(ctx, m));
    follow_numbers(m);
    return LP_OK;
}

lp_status lp_match_rows(lp_context *ctx, const lp_data *data, lp_claims *claims) {
    LP_AUTO(matcher_clear) matcher m = {.data = data, .claims = claims, .rows = data->values.rows};
    LP_NEW(ctx, &m.arena, m.taken, m.rows);
    LP_NEW(ctx, &m.arena, m.keys, m.rows);
    LP_NEW(ctx, &m.arena, m.wanted, claims->count);
    LP_NEW(ctx, &m.arena, m.original, claims->count);
    for (size_t i = 0; i < claims->count; i++) {
        claims->at[i].row = LP_UNMATCHED;
        claims->at[i].outcome = LP_GONE;
    }
    LP_TRY(find_originals(ctx, &m));
    LP_TRY(find_names(ctx, &m));
    LP_TRY(follow_all(ctx, &m));
    m.returning = true;
    LP_TRY(follow_all(ctx, &m));
    for (size_t i = 0; i < claims->count; i++) {
        lp_claim *claim = &claims->at[i];
        claim->row = claims->at[m.original[i]].row;
        claim->outcome = claims->at[m.original[i]].outcome;
        if (claim->outcome != LP_IN_PLACE || !claim->name)
            continue;
        if (strcmp(is_bare(claim) ? claim->name : own_name(&m, i), claims->names[claim->row]) != 0)
            claim->outcome = is_bare(claim) ? LP_RESPELLED : LP_MOVED;
    }
    return LP_OK;
}
