/* Decides what each column of a table is for, as far as options, names and the first records say.
 */
#include "io/csv/layout.h"

#include "base/ascii.h"
#include "base/files/names.h"
#include "base/number.h"
#include "dataset/columns.h"
#include "io/csv/headings.h"
#include "io/csv/survey.h"

#include <math.h>
#include <string.h>

typedef struct planner {
    const lp_request *request;
    const lp_sample *sample;
    lp_layout *layout;
    lp_column *columns;
    lp_plan *plans;
    size_t width;
} planner;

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
    static const char plain[] = "0123456789_.-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (*name >= 'A' && !name[strspn(name, plain)] && strlen(name) < sizeof operand.text)
        snprintf(operand.text, sizeof operand.text, "%s", name);
    else
        snprintf(operand.text, sizeof operand.text, "%zu", column);
    return operand;
}

bool lp_layout_judges_labels(const lp_layout *layout, size_t column) {
    return layout->width > 3 && column + 2 >= layout->width &&
           lp_name_fits(name_of(layout, layout->width - 2), "confidence|label_confidence") &&
           lp_name_fits(name_of(layout, layout->width - 1), "source|label_source");
}

static size_t count_role(const planner *p, lp_role role) {
    size_t count = 0;
    for (size_t j = 0; j < p->width; j++)
        count += p->columns[j].role == role;
    return count;
}

/* By number, or else by name; `width` if there is none. */
static size_t find_column(const planner *p, const char *text) {
    double number;
    if (lp_parse_digits(text, &number) && number < (double)p->width)
        return (size_t)number;
    size_t j = 0;
    while (j < p->width && lp_strcasecmp(name_of(p->layout, j), text) != 0)
        j++;
    return j;
}

static lp_status no_such_column(lp_context *ctx, const planner *p, const char *option,
                                const char *text) {
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: none of its %zu columns is `%s=%s`", p->sample->name,
                   p->width, option, text);
}

/* Settles a column for good. */
static void give(const planner *p, size_t j, lp_role role, const lp_column *type) {
    p->columns[j].role = role;
    p->plans[j].given = (lp_given){.role = true, .kind = type};
    if (type) {
        p->columns[j].kind = type->kind;
        p->columns[j].style = type->style;
    }
}

static lp_status obey_list(lp_context *ctx, const planner *p, const char *option, const char *list,
                           lp_role role, const lp_column *type) {
    LP_SCRATCH(scratch);
    while (list && *list) {
        const char *item;
        const size_t length = strcspn(list, ",");
        LP_TRY(lp_format(ctx, &scratch, &item, "%.*s", (int)length, list));
        list += length + (list[length] == ',');
        const size_t column = find_column(p, item);
        if (column < p->width && !p->columns[column].role)
            give(p, column, role, type);
        else if (column == p->width && !p->request->like)
            return no_such_column(ctx, p, option, item);
    }
    return LP_OK;
}

static lp_status obey_options(lp_context *ctx, const planner *p) {
    static const lp_column category = {.kind = LP_CATEGORY}, text = {.kind = LP_TEXT};
    const lp_read_options *options = p->request->options;
    LP_TRY(obey_list(ctx, p, "ignore", options->ignore, LP_IGNORED, NULL));
    LP_TRY(obey_list(ctx, p, "text", options->text, LP_ASIDE, &text));
    LP_TRY(obey_list(ctx, p, "categories", options->categories, LP_FEATURE, &category));
    return obey_list(ctx, p, "keep", options->keep, LP_FEATURE, NULL);
}

/* Makes text of the columns that are named as the form's texts are. True if all are there. */
static bool follow_texts(const planner *p) {
    const lp_form *like = p->request->like;
    bool found = true;
    for (size_t k = 0; k < like->other_count; k++) {
        const lp_column *text = &like->others[k];
        if (!lp_column_is_text(text))
            continue;
        const size_t j = *text->name ? find_column(p, text->name) : p->width;
        if (j < p->width)
            give(p, j, LP_ASIDE, text);
        else
            found = false;
    }
    return found;
}

/* If the table has every column that its rows will be compared by, those are its features. */
static lp_status follow_names(lp_context *ctx, const planner *p, bool *followed) {
    const lp_form *like = p->request->like;
    *followed = like && follow_texts(p) && !like->columns;
    if (!like || !like->named || !p->layout->names || p->request->options->by_position)
        return LP_OK;
    LP_SCRATCH(scratch);
    lp_texts wanted;
    size_t *places;
    LP_TRY(lp_column_names(ctx, &scratch, like->features, like->columns, &wanted));
    LP_TRY(lp_match_names(ctx, &scratch, &(lp_texts){.at = p->layout->names, .count = p->width},
                          &wanted, true, &places));
    *followed = true;
    for (size_t j = 0; j < like->columns; j++)
        if (places[j] != LP_UNMATCHED)
            give(p, places[j], LP_FEATURE, like->features[j]);
        else
            *followed = false;
    return LP_OK;
}

/* Otherwise its features are the form's in their order, once the columns are left out that the
 * pool would have left out too. */
static void follow_order(const planner *p) {
    static const lp_column number = {.kind = LP_NUMBER};
    const lp_form *like = p->request->like;
    bool typed = false;
    for (size_t k = 0; like->features && k < like->columns; k++)
        typed |= like->features[k]->kind != LP_NUMBER || like->features[k]->style >= LP_AMOUNT;
    const bool too_many = count_role(p, LP_FEATURE) > like->columns;
    for (size_t j = 0; too_many && j < p->width; j++)
        if (p->columns[j].role == LP_FEATURE && !p->plans[j].given.role && !p->plans[j].numbers &&
            (!typed || lp_column_differs(p->sample, j) ||
             lp_column_kind(p->sample->records, p->sample->count, j) == LP_CELL_MISSING))
            p->columns[j].role = LP_ASIDE;
    if (count_role(p, LP_FEATURE) != like->columns)
        return;
    for (size_t j = 0, k = 0; j < p->width; j++) {
        p->plans[j].maybe_id = false;
        if (p->columns[j].role != LP_FEATURE)
            continue;
        if (!p->plans[j].given.kind)
            give(p, j, LP_FEATURE, like->features ? like->features[k] : &number);
        k++;
    }
}

static bool is_telling(const planner *p) {
    return p->sample->count >= LP_TELLING_ROWS;
}

/* Of several columns with a label's name, one whose cells all differ is an id. */
static lp_status find_usual_label(lp_context *ctx, const planner *p) {
    size_t found = p->width;
    bool found_differs = false;
    for (size_t j = 0; j < p->width; j++) {
        if (p->columns[j].role || !lp_names_labels(NULL, p->columns[j].name))
            continue;
        const bool differs = is_telling(p) && lp_column_differs(p->sample, j);
        if (found < j && differs == found_differs && !p->request->like)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: both '%s' and '%s' look like labels; choose with `label_column`",
                           p->sample->name, p->layout->names[found], p->layout->names[j]);
        if (found == p->width || (found_differs && !differs)) {
            found = j;
            found_differs = differs;
        }
    }
    if (found < p->width)
        p->columns[found].role = LP_LABEL;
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
        if (column < p->width && p->columns[column].role != LP_FEATURE) {
            give(p, column, LP_LABEL, NULL);
            return LP_OK;
        }
        if (!elsewhere && !request->like)
            return no_such_column(ctx, p, "label_column", wanted);
    }
    return find_usual_label(ctx, p);
}

static bool looks_like_id(const planner *p, size_t j) {
    return lp_column_kind(p->sample->records, p->sample->count, j) == LP_CELL_TEXT &&
           lp_column_differs(p->sample, j);
}

static lp_role judge(const planner *p, size_t j) {
    const char *name = p->columns[j].name;
    if (lp_names_ids(name) || (p->layout->names && j == 0 && !*name && !p->plans[j].blank))
        return LP_ID;
    if (lp_names_labels(NULL, name) && is_telling(p) && lp_column_differs(p->sample, j))
        return LP_ID;
    /* Labels other than the chosen ones would give those away. */
    if (lp_names_labels(NULL, name) || lp_layout_judges_labels(p->layout, j))
        return LP_IGNORED;
    return LP_FEATURE;
}

static bool is_numeric_feature(const planner *p, size_t j) {
    return p->columns[j].role == LP_FEATURE && p->plans[j].numbers;
}

/* Takes whole numbers for an id until all of them are known. */
static void suspect_ids(const planner *p) {
    const lp_form *like = p->request->like;
    /* Beside a single other column, a count is more likely an axis. */
    const size_t needed = p->request->labels_only ? 0 : like ? like->columns : 2;
    size_t features = count_role(p, LP_FEATURE);
    for (size_t j = 0; is_telling(p) && j < p->width && features > needed; j++) {
        lp_plan *plan = &p->plans[j];
        const char *name = p->columns[j].name;
        if (!is_numeric_feature(p, j) || plan->given.role)
            continue;
        const bool leads = j == 0 && lp_column_differs(p->sample, 0) &&
                           (plan->counts || !lp_name_fits(name, "*time*|*date*|*year*"));
        if (p->request->labels_only
                ? j > 0 || !plan->counts
                : !(leads || (*name && lp_names_things(name))) || !lp_column_is_whole(p->sample, j))
            continue;
        p->columns[j].role = LP_ID;
        plan->maybe_id = !p->request->labels_only;
        features--;
        for (size_t other = 1; j == 0 && !plan->counts && !plan->related && other < p->width;
             other++)
            plan->related = is_numeric_feature(p, other) && lp_columns_relate(p->sample, 0, other);
    }
}

/* Whether the numbers from `first` to `last` could be pixels but for one end, which has labels. */
static bool look_like_images(const planner *p, size_t first, size_t last, size_t label) {
    double value;
    for (size_t j = first + 1; j < last; j++)
        if (!lp_parse_number(lp_sampled(p->sample, 0, j), &value) || value < 0 || value > UINT8_MAX)
            return false;
    for (size_t row = 0; row < p->sample->count; row++)
        if (lp_cell_number(lp_sampled(p->sample, row, label), 0, &value) && value != floor(value))
            return false;
    return true;
}

/* One value more than an image has is its label: the first, unless that one never changes, as a
 * corner pixel does not, and the last one does. */
static void find_label_beside_image(lp_context *ctx, const planner *p) {
    const lp_form *like = p->request->like;
    const lp_shape shape = like ? like->shape : p->request->options->shape;
    const size_t pixels = shape.height ? shape.height * shape.width * shape.channels : 28 * 28;
    if (count_role(p, LP_LABEL) || (!shape.height && (like || shape.channels)))
        return;
    size_t first = p->width, last = 0, count = 0;
    for (size_t j = 0; j < p->width; j++)
        if (p->columns[j].role == LP_FEATURE && !p->plans[j].blank &&
            (p->plans[j].numbers || !lp_column_differs(p->sample, j))) {
            first = lp_min(first, j);
            last = j;
            count++;
        }
    if (count != pixels + 1)
        return;
    const bool ends = !p->plans[last].numbers || (lp_column_is_constant(p->sample, first) &&
                                                  !lp_column_is_constant(p->sample, last));
    const size_t column = ends ? last : first;
    if (p->plans[column].given.role || (!shape.height && !look_like_images(p, first, last, column)))
        return;
    give(p, column, LP_LABEL, NULL);
    lp_note(ctx, "%s: %s is taken as the label of the %zu pixels; `label_column` names another",
            p->sample->name, lp_column_title(p->layout, column).text, pixels);
}

/* In a file of labels, they are the one column that is no id. */
static lp_status find_only_label(lp_context *ctx, const planner *p) {
    size_t others = 0, other = 0, last = p->width;
    for (size_t j = 0; j < p->width; j++) {
        lp_column *column = &p->columns[j];
        if (column->role == LP_FEATURE)
            column->role = looks_like_id(p, j) ? LP_ID : LP_ASIDE;
        if (p->plans[j].blank)
            continue;
        last = j;
        if (column->role != LP_ID) {
            other = j;
            others++;
        }
    }
    if (count_role(p, LP_LABEL))
        return LP_OK;
    if (others > 1 || last == p->width)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: none of its %zu columns is called label; name one with `label_column`",
                       p->sample->name, p->width);
    p->columns[others ? other : last].role = LP_LABEL;
    return LP_OK;
}

static void survey(const planner *p, size_t j) {
    lp_plan *plan = &p->plans[j];
    const lp_cell_kind kind = lp_column_kind(p->sample->records, p->sample->count, j);
    p->columns[j].name = name_of(p->layout, j);
    plan->numbers = kind == LP_CELL_NUMBER;
    plan->blank = kind == LP_CELL_MISSING && !*p->columns[j].name && !*lp_sampled(p->sample, 0, j);
    plan->rises = is_telling(p) && lp_column_rises(p->sample, j, LP_LARGEST_VALUE);
    plan->counts = plan->rises && lp_column_rises(p->sample, j, 1);
}

lp_status lp_layout_roles(lp_context *ctx, lp_arena *arena, const lp_request *request,
                          const lp_sample *sample, lp_layout *layout) {
    LP_NEW(ctx, arena, layout->columns, layout->width);
    LP_NEW(ctx, arena, layout->plans, layout->width);
    const planner p = {request, sample, layout, layout->columns, layout->plans, layout->width};
    for (size_t j = 0; j < p.width; j++)
        survey(&p, j);
    bool followed;
    LP_TRY(follow_names(ctx, &p, &followed));
    if (!request->labels_only)
        LP_TRY(obey_options(ctx, &p));
    LP_TRY(find_named_label(ctx, &p));
    for (size_t j = 0; j < p.width; j++)
        if (!p.columns[j].role)
            p.columns[j].role = judge(&p, j);
    suspect_ids(&p);
    find_label_beside_image(ctx, &p);
    if (request->labels_only)
        return find_only_label(ctx, &p);
    if (request->like && !followed)
        follow_order(&p);
    /* Of the columns that the form has no use for, only ids matter. */
    for (size_t j = 0; followed && j < p.width; j++) {
        p.plans[j].maybe_id = false;
        if (p.columns[j].role == LP_FEATURE && !p.plans[j].given.role)
            p.columns[j].role = looks_like_id(&p, j) ? LP_ID : LP_IGNORED;
    }
    return LP_OK;
}
