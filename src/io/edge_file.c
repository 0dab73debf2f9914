/* Reads a list of edges, whose ends are the rows' ids, their files' names, or their numbers. */
#include "io/formats.h"

#include "base/dictionary.h"
#include "base/files/names.h"
#include "base/lookup.h"
#include "base/number.h"
#include "dataset/columns.h"
#include "dataset/identity/identity.h"
#include "dataset/identity/match_names.h"
#include "io/csv/cells.h"
#include "io/csv/csv.h"
#include "io/recode.h"

#include <float.h>

enum { SOURCE, TARGET, WEIGHT, FIELDS };

static const char *const headings[FIELDS] = {"source*|src|from|u|node1|node_1|id1|id_1|citing*",
                                             "target*|dst|to|v|node2|node_2|id2|id_2|cited*",
                                             "weight*"};

typedef struct reader {
    lp_arena *scratch;
    bool started, weighed;
    size_t columns[FIELDS];
    lp_dictionary ends; /* Two for each edge. */
    lp_buffer weights;
} reader;

/* Whether it is a header that names both ends. */
static bool take_header(reader *r, const lp_record *record) {
    size_t found[FIELDS] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    for (size_t j = record->count; j--;)
        for (size_t field = 0; field < FIELDS; field++)
            if (lp_name_fits(record->cells[j], headings[field]))
                found[field] = j;
    const bool named = found[SOURCE] != SIZE_MAX && found[TARGET] != SIZE_MAX;
    for (size_t field = 0; field < FIELDS; field++)
        r->columns[field] = named ? found[field] : field;
    return named;
}

static lp_status visit(lp_context *ctx, void *user, const lp_record *record) {
    reader *r = user;
    if (lp_name_fits(record->cells[0], "#|# *"))
        return LP_OK;
    const bool first = !r->started;
    r->started = true;
    if (first && take_header(r, record))
        return LP_OK;
    if (first && record->count > FIELDS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "has %zu columns; call two of them source and target",
                       record->count);
    double weight = 1;
    const char *cell = lp_record_cell(record, r->columns[WEIGHT]);
    if (!r->weights.size)
        r->weighed = *cell;
    if (r->weighed != (*cell != 0))
        return LP_FAIL(ctx, LP_BAD_INPUT, "only some edges have a weight");
    if (*cell && !(lp_cell_number(cell, '.', &weight) && weight >= 0 && weight <= FLT_MAX))
        return LP_FAIL(ctx, LP_BAD_INPUT, "'%.40s' is not a weight, which is a number from 0 up%s",
                       cell, first ? "; a header reads source,target,weight" : "");
    for (size_t field = SOURCE; field <= TARGET; field++) {
        cell = lp_record_cell(record, r->columns[field]);
        if (!*cell)
            return LP_FAIL(ctx, LP_BAD_INPUT, "an edge needs a source and a target");
        LP_TRY(lp_dictionary_add(ctx, r->scratch, r->scratch, &r->ends, cell));
    }
    return lp_buffer_append(ctx, r->scratch, &r->weights, &(float){(float)weight}, sizeof(float));
}

/* The row of each spelling of an end, or LP_NO_ITEM. */
typedef struct reading {
    int32_t *rows;
    size_t missed;      /* Edges with an end that has no row. */
    const char *absent; /* The last such end. */
} reading;

/* An unknown header, of which neither cell is a row, does not count. */
static void count_missed(const reader *r, reading *way) {
    for (size_t at = 0; at < lp_dictionary_rows(&r->ends); at += 2) {
        const size_t a = lp_dictionary_code(&r->ends, at), b = lp_dictionary_code(&r->ends, at + 1);
        const char *const *spellings = r->ends.spellings.at;
        double number;
        const bool header = !at && way->rows[a] == LP_NO_ITEM && way->rows[b] == LP_NO_ITEM &&
                            !lp_parse_number(spellings[a], &number);
        if (!header && (way->rows[a] == LP_NO_ITEM || way->rows[b] == LP_NO_ITEM)) {
            way->missed++;
            way->absent = spellings[way->rows[a] == LP_NO_ITEM ? a : b];
        }
    }
}

static lp_status read_numbers(lp_context *ctx, const reader *r, size_t rows, reading *way) {
    const lp_texts *spellings = &r->ends.spellings;
    LP_NEW(ctx, r->scratch, way->rows, spellings->count);
    for (size_t i = 0; i < spellings->count; i++) {
        double number;
        const bool fits = lp_parse_number(spellings->at[i], &number) && number >= 0 &&
                          number < (double)rows && number == (double)(int32_t)number;
        way->rows[i] = fits ? (int32_t)number : LP_NO_ITEM;
    }
    count_missed(r, way);
    return LP_OK;
}

/* Ids count if they all fit, and otherwise row numbers if those do. Only with ids is it safe to go
 * on without the edges that lead out of the data. */
static lp_status find_rows(lp_context *ctx, const reader *r, const char *name, const lp_data *data,
                           const int32_t **rows) {
    const size_t count = r->weights.size / sizeof(float);
    const lp_texts own = {.at = (const char **)lp_row_names(data), .count = data->values.rows};
    reading numbers = {0}, ids = {0};
    LP_TRY(read_numbers(ctx, r, own.count, &numbers));
    if (own.at) {
        LP_TRY(lp_match_row_names(ctx, r->scratch, &own, &r->ends.spellings, &ids.rows));
        count_missed(r, &ids);
    }
    const bool by_ids = own.at && (!ids.missed || numbers.missed);
    *rows = by_ids ? ids.rows : numbers.rows;
    if (!by_ids && numbers.missed)
        return LP_FAIL(
            ctx, LP_BAD_INPUT,
            "%s: '%.40s' is not a row of %s, which has no ids, and numbers its rows from "
            "0 to %zu",
            name, numbers.absent, data->source, own.count - 1);
    if (by_ids && 2 * ids.missed > count)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: most of its ends, such as '%.40s', are neither ids nor rows of %s",
                       name, ids.absent, data->source);
    if (by_ids && ids.missed)
        lp_note(ctx, "%s: %zu edges are left out, since %s lacks an end of theirs, such as '%.40s'",
                name, ids.missed, data->source, ids.absent);
    if (own.at && !numbers.missed)
        lp_note(ctx, "%s: its ends are taken as %s", name, by_ids ? "ids" : "row numbers from 0");
    return LP_OK;
}

lp_status lp_attach_edges(lp_context *ctx, lp_input *input, const lp_read_options *options,
                          lp_data *data) {
    LP_SCRATCH(scratch);
    reader r = {.scratch = &scratch};
    const int32_t *rows;
    if (options->encoding)
        LP_TRY(lp_input_recode(ctx, input, options->encoding));
    LP_TRY(lp_csv_read(ctx, input, visit, &r));
    LP_TRY(find_rows(ctx, &r, input->name, data, &rows));
    const float *weights = r.weights.data;
    lp_edges edges = {0};
    LP_NEW(ctx, &data->arena, edges.at, r.weights.size / sizeof *weights);
    for (size_t i = 0; i < r.weights.size / sizeof *weights; i++) {
        const lp_edge edge = {.source = rows[lp_dictionary_code(&r.ends, 2 * i)],
                              .target = rows[lp_dictionary_code(&r.ends, 2 * i + 1)],
                              .weight = weights[i]};
        if (edge.source != LP_NO_ITEM && edge.target != LP_NO_ITEM)
            edges.at[edges.count++] = edge;
    }
    lp_edges_tidy(&edges);
    if (!edges.count)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no edge between two rows", input->name);
    data->edges = edges;
    return LP_OK;
}
