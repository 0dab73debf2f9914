/* Decides what each column of a table is for. */
#include "io/csv/layout.h"

#include "base/names.h"
#include "base/number.h"

#include <fnmatch.h>
#include <string.h>

/* Fewer rows than this may count upwards, or all differ, by chance. */
enum { TELLING_ROWS = 12, MOST_NOTES = 8 };

typedef struct planner {
    const lp_request *request;
    const lp_sample *sample;
    lp_layout *layout;
    lp_role *roles;
    size_t width;
} planner;

bool lp_names_labels(const lp_read_options *options, const char *name) {
    double number;
    if (options->label_column && !lp_parse_digits(options->label_column, &number))
        return lp_csv_is_named(name, options->label_column);
    return lp_name_fits(name, "label|labels|class|target");
}

bool lp_names_ids(const char *name) {
    return lp_name_fits(name, "id|*[ _.-]id|id[ _.-]*|uid|[ug]uid|index|idx|row|rowid|#|no.|file|"
                              "filename|file_name|filepath|path|Unnamed: *") ||
           fnmatch("*[[:lower:]]I[dD]", name, 0) == 0;
}

lp_cell_kind lp_column_kind(const lp_record *records, size_t count, size_t column) {
    enum { DECISIVE = 16 };
    size_t met[LP_CELL_KINDS] = {0};
    for (size_t i = 0; i < count && met[LP_CELL_NUMBER] < met[LP_CELL_TEXT] + DECISIVE; i++)
        met[lp_cell_classify(lp_record_cell(&records[i], column))]++;
    const size_t numbers = met[LP_CELL_NUMBER], amounts = met[LP_CELL_AMOUNT];
    return met[LP_CELL_TEXT] > numbers + amounts ? LP_CELL_TEXT
           : amounts > numbers                   ? LP_CELL_AMOUNT
           : numbers                             ? LP_CELL_NUMBER
                                                 : LP_CELL_MISSING;
}

static const char *name_of(const lp_layout *layout, size_t column) {
    return layout->names ? layout->names[column] : "";
}

lp_column_text lp_column_title(const lp_layout *layout, size_t column) {
    lp_column_text title;
    const char *name = name_of(layout, column);
    if (*name)
        snprintf(title.text, sizeof title.text, "column %zu ('%.48s')", column, name);
    else
        snprintf(title.text, sizeof title.text, "column %zu", column);
    return title;
}

lp_column_text lp_column_operand(const lp_layout *layout, size_t column) {
    lp_column_text operand;
    const char *name = name_of(layout, column);
    if (fnmatch("[[:alpha:]]*", name, 0) == 0 && fnmatch("*[![:alnum:]_.-]*", name, 0) != 0 &&
        strlen(name) < sizeof operand.text)
        snprintf(operand.text, sizeof operand.text, "%s", name);
    else
        snprintf(operand.text, sizeof operand.text, "%zu", column);
    return operand;
}

static size_t count_role(const planner *p, lp_role role) {
    size_t count = 0;
    for (size_t j = 0; j < p->width; j++)
        count += p->roles[j] == role;
    return count;
}

/* By number, or else by name; `width` if there is none. */
static size_t find_column(const planner *p, const char *text) {
    double number;
    if (lp_parse_digits(text, &number) && number < (double)p->width)
        return (size_t)number;
    size_t j = 0;
    while (j < p->width && !lp_csv_is_named(name_of(p->layout, j), text))
        j++;
    return j;
}

static lp_status no_such_column(lp_context *ctx, const planner *p, const char *option,
                                const char *text) {
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: none of its %zu columns is `%s=%s`", p->sample->name,
                   p->width, option, text);
}

static lp_status obey_list(lp_context *ctx, const planner *p, const char *option, const char *list,
                           lp_role role) {
    LP_SCRATCH(scratch);
    while (list && *list) {
        const char *item;
        const size_t length = strcspn(list, ",");
        LP_TRY(lp_format(ctx, &scratch, &item, "%.*s", (int)length, list));
        list += length + (list[length] == ',');
        const size_t column = find_column(p, item);
        if (column < p->width && !p->roles[column])
            p->roles[column] = role;
        else if (column == p->width && !p->request->like)
            return no_such_column(ctx, p, option, item);
    }
    return LP_OK;
}

/* If the table has every column that its rows will be compared by, those are its features. */
static lp_status follow_form(lp_context *ctx, const planner *p, bool *followed) {
    const lp_form *like = p->request->like;
    *followed = false;
    if (!like || !like->column_names.count || !p->layout->names || p->request->options->by_position)
        return LP_OK;
    LP_SCRATCH(scratch);
    size_t *places;
    LP_TRY(lp_match_names(ctx, &scratch, &(lp_texts){p->layout->names, p->width},
                          &like->column_names, true, &places));
    *followed = true;
    for (size_t j = 0; j < like->column_names.count; j++)
        if (places[j] != LP_UNMATCHED)
            p->roles[places[j]] = LP_FEATURE;
        else
            *followed = false;
    return LP_OK;
}

static lp_status find_named_label(lp_context *ctx, const planner *p) {
    const lp_request *request = p->request;
    const char *wanted = request->options->label_column;
    double number;
    const bool numbered = wanted && lp_parse_digits(wanted, &number);
    /* The option may be meant for another file: the pool, or the one of --labels. */
    const bool elsewhere = request->labels_only ? p->width == 1 : request->options->labels != NULL;
    const bool bare = request->like && request->like->columns == p->width;
    if (wanted && !(numbered && (elsewhere || bare))) {
        const size_t column = find_column(p, wanted);
        if (column < p->width && p->roles[column] != LP_FEATURE) {
            p->roles[column] = LP_LABEL;
            return LP_OK;
        }
        if (!elsewhere && !request->like)
            return no_such_column(ctx, p, "label_column", wanted);
    }
    for (size_t j = 0, found = p->width; j < p->width; j++) {
        if (p->roles[j] || !lp_names_labels(&(lp_read_options){0}, name_of(p->layout, j)))
            continue;
        if (found < j && !request->like)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: both '%s' and '%s' look like labels; choose with `label_column`",
                           p->sample->name, p->layout->names[found], p->layout->names[j]);
        if (found == p->width)
            p->roles[found = j] = LP_LABEL;
    }
    return LP_OK;
}

static const char *sampled(const planner *p, size_t row, size_t column) {
    return lp_record_cell(&p->sample->records[row], column);
}

/* Whether each row holds a whole number that is larger than the one above by 1 to `step`. */
static bool rises(const planner *p, size_t column, double step) {
    double above = 0, number;
    for (size_t row = 0; row < p->sample->count; row++, above = number)
        if (!lp_parse_digits(sampled(p, row, column), &number) ||
            (row && (number <= above || number > above + step)))
            return false;
    return p->sample->count >= TELLING_ROWS;
}

static bool all_differ(const planner *p, size_t column) {
    const size_t rows = lp_min(p->sample->count, 64);
    for (size_t row = 0; row < rows; row++)
        for (size_t above = 0; above < row; above++)
            if (strcmp(sampled(p, row, column), sampled(p, above, column)) == 0)
                return false;
    return true;
}

static lp_role judge(const planner *p, size_t column) {
    const char *name = name_of(p->layout, column);
    const lp_cell_kind kind = lp_column_kind(p->sample->records, p->sample->count, column);
    if (kind == LP_CELL_MISSING && (*name || column == p->width - 1))
        return *name ? LP_TEXT : LP_BLANK;
    if (lp_names_ids(name) ||
        (p->layout->names && column == 0 && !*name && kind != LP_CELL_MISSING))
        return LP_ID;
    if (lp_names_labels(&(lp_read_options){0}, name))
        return LP_IGNORED; /* Labels other than the chosen ones would give those away. */
    if (kind == LP_CELL_MISSING)
        return p->layout->names || !*sampled(p, 0, column) ? LP_BLANK : LP_FEATURE;
    return kind != LP_CELL_TEXT ? LP_FEATURE : all_differ(p, column) ? LP_ID : LP_TEXT;
}

static bool is_constant(const planner *p, size_t column) {
    for (size_t row = 1; row < p->sample->count; row++)
        if (strcmp(sampled(p, row, column), sampled(p, 0, column)) != 0)
            return false;
    return true;
}

/* One value more than an image has is its label: the first, unless that one never changes, as a
 * corner pixel does not, and the last one does. */
static void find_label_beside_image(lp_context *ctx, const planner *p) {
    const lp_form *like = p->request->like;
    const lp_shape shape = like && like->shape.height ? like->shape : p->request->options->shape;
    const size_t pixels = shape.height ? shape.height * shape.width * shape.channels : 28 * 28;
    if (count_role(p, LP_LABEL) || count_role(p, LP_FEATURE) != pixels + 1)
        return;
    size_t first = 0, last = p->width - 1;
    while (p->roles[first] != LP_FEATURE)
        first++;
    while (p->roles[last] != LP_FEATURE)
        last--;
    for (size_t j = first + 1; !shape.height && j < last; j++) {
        double value;
        if (!lp_parse_number(sampled(p, 0, j), &value) || value < 0 || value > UINT8_MAX)
            return;
    }
    const size_t column = is_constant(p, first) && !is_constant(p, last) ? last : first;
    p->roles[column] = LP_LABEL;
    lp_note(ctx, "%s: %s is taken as the label of the %zu pixels; `label_column` names another",
            p->sample->name, lp_column_title(p->layout, column).text, pixels);
}

/* In a file of labels, they are the one column that is no id. */
static lp_status find_only_label(lp_context *ctx, const planner *p) {
    const size_t blank = count_role(p, LP_BLANK), others = p->width - blank - count_role(p, LP_ID);
    if (!count_role(p, LP_LABEL)) {
        if (others > 1 || blank == p->width)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: none of its %zu columns is called label; name one with "
                           "`label_column`",
                           p->sample->name, p->width);
        size_t j = p->width - 1;
        while (p->roles[j] == LP_BLANK || (others && p->roles[j] == LP_ID))
            j--;
        p->roles[j] = LP_LABEL;
    }
    for (size_t j = 0; j < p->width; j++)
        if (p->roles[j] == LP_FEATURE)
            p->roles[j] = j == 0 && p->layout->names ? LP_TEXT : LP_UNREAD;
    return LP_OK;
}

static lp_status find_mark(lp_context *ctx, const planner *p) {
    const char *option = p->request->options->decimal;
    char *mark = &p->layout->notation.mark;
    if (option && strcmp(option, "point") != 0 && strcmp(option, "comma") != 0)
        return LP_FAIL(ctx, LP_BAD_OPTION, "`decimal` takes point or comma, not '%s'", option);
    if (option)
        *mark = *option == 'p' ? '.' : ',';
    for (size_t row = 0; !*mark && row < p->sample->count; row++)
        for (size_t j = 0; !*mark && j < p->width; j++)
            if (p->roles[j] == LP_FEATURE)
                *mark = lp_cell_mark(sampled(p, row, j));
    return LP_OK;
}

static bool note_column(const lp_context *ctx, const planner *p, size_t j) {
    const char *file = p->sample->name, *cell = sampled(p, 0, j);
    const lp_column_text title = lp_column_title(p->layout, j);
    const lp_column_text operand = lp_column_operand(p->layout, j);
    const lp_role role = p->roles[j];
    if (role == LP_TEXT || (role == LP_ID && lp_cell_classify(cell) == LP_CELL_TEXT))
        lp_note(ctx,
                "%s: line %zu: %s holds '%.40s', not a number, so the column is left out%s%s%s",
                file, p->layout->first_line, title.text, cell,
                count_role(p, LP_LABEL) ? "" : "; if it is the label, say `label_column=",
                count_role(p, LP_LABEL) ? "" : operand.text, count_role(p, LP_LABEL) ? "" : "`");
    else if (role == LP_ID || role == LP_IGNORED)
        lp_note(ctx, "%s: %s is left out as %s; `keep=%s` makes it a feature", file, title.text,
                role == LP_ID ? "an id" : "another label", operand.text);
    else if (role == LP_FEATURE && rises(p, j, LP_LARGEST_VALUE))
        lp_note(ctx,
                "%s: %s only rises, as an id would, and is a feature; `ignore=%s` leaves it out",
                file, title.text, operand.text);
    else
        return false;
    return true;
}

/* Gives a role to each column that no option or form has given one. */
static lp_status judge_rest(lp_context *ctx, const planner *p, bool followed) {
    const lp_form *like = p->request->like;
    LP_SCRATCH(scratch);
    bool *judged;
    LP_NEW(ctx, &scratch, judged, p->width);
    for (size_t j = 0; j < p->width; j++) {
        judged[j] = !p->roles[j];
        if (judged[j])
            p->roles[j] = judge(p, j);
        if (judged[j] && followed && p->roles[j] == LP_FEATURE)
            p->roles[j] = j == 0 && rises(p, 0, 1) ? LP_ID : LP_IGNORED;
    }
    /* Beside a single other column, a count is more likely an axis. */
    const size_t needed = p->request->labels_only ? 0 : like ? like->columns : 2;
    if (judged[0] && p->roles[0] == LP_FEATURE && count_role(p, LP_FEATURE) > needed &&
        rises(p, 0, 1)) {
        p->roles[0] = LP_ID;
        p->layout->counted = true;
    }
    find_label_beside_image(ctx, p);
    if (p->request->labels_only)
        return find_only_label(ctx, p);
    for (size_t j = 0, notes = 0; !like && j < p->width && notes < MOST_NOTES; j++)
        notes += judged[j] && note_column(ctx, p, j);
    return LP_OK;
}

lp_status lp_layout_columns(lp_context *ctx, lp_arena *arena, const lp_request *request,
                            const lp_sample *sample, lp_layout *layout) {
    LP_NEW(ctx, arena, layout->roles, layout->width);
    const planner p = {request, sample, layout, layout->roles, layout->width};
    bool followed;
    LP_TRY(follow_form(ctx, &p, &followed));
    if (!request->labels_only) {
        LP_TRY(obey_list(ctx, &p, "ignore", request->options->ignore, LP_IGNORED));
        LP_TRY(obey_list(ctx, &p, "keep", request->options->keep, LP_FEATURE));
    }
    LP_TRY(find_named_label(ctx, &p));
    LP_TRY(judge_rest(ctx, &p, followed));
    if (!request->labels_only && !count_role(&p, LP_FEATURE))
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: line %zu: no column but ids and labels holds numbers; a file of labels "
                       "goes after `labels`",
                       sample->name, layout->first_line);
    return find_mark(ctx, &p);
}
