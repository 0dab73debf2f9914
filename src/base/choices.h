/* Tables of named alternatives: methods, recipes, commands. Look-up, errors and help text read
 * every such table through this one view. */
#pragma once

#include "base/context.h"

/* The first member of each row. */
typedef struct lp_choice {
    const char *name, *summary;
    bool hidden; /* The library picks it; users cannot, and help leaves it out. */
} lp_choice;

typedef struct lp_choices {
    const char *kind; /* What a row is, for messages. */
    const void *rows;
    size_t count;
    size_t row_size; /* 0 if `rows` holds pointers to the rows. */
} lp_choices;

#define LP_CHOICES(kind, rows)                                                                     \
    { kind, rows, LP_COUNT(rows), sizeof *(rows) }
/* For a table whose rows are defined in the files of their methods. */
#define LP_CHOICE_POINTERS(kind, rows)                                                             \
    { kind, rows, LP_COUNT(rows), 0 }

static inline const lp_choice *lp_choice_at(const lp_choices *choices, size_t index) {
    if (!choices->row_size)
        return ((const lp_choice *const *)choices->rows)[index];
    return (const lp_choice *)((const char *)choices->rows + index * choices->row_size);
}

/* The row called `name`, or NULL with a message that lists the names. */
const void *lp_choose(lp_context *ctx, const lp_choices *choices, const char *name);

/* The same, hidden rows included: for a name that a model gives. */
const void *lp_choose_any(lp_context *ctx, const lp_choices *choices, const char *name);

/* Points `row` at the row called `name`, or returns from the calling function. */
#define LP_CHOOSE(ctx, choices, name, row)                                                         \
    do {                                                                                           \
        (row) = lp_choose(ctx, choices, name);                                                     \
        if (!(row))                                                                                \
            return LP_BAD_OPTION;                                                                  \
    } while (0)
