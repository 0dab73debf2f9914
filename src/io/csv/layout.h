/* How a table is laid out, judged by its first records: where the data starts, what each column is
 * for as far as names and options say, and how it is best read. */
#pragma once

#include "io/csv/csv.h"
#include "io/csv/kinds.h"
#include "io/formats.h"

/* Fewer rows than this may count upwards, or all differ, by chance. */
enum { LP_TELLING_ROWS = 12 };

/* What becomes of a column's cells while the file is read. */
typedef enum lp_handling {
    LP_KEPT,   /* As text, to be judged at the end. */
    LP_PARSED, /* As numbers, by the threads. Only cells that are none are kept. */
    LP_SKIPPED
} lp_handling;

typedef struct lp_plan {
    lp_handling handling;
    lp_given given;
    bool blank;       /* Has neither a name nor content, so far. */
    bool numbers;     /* Holds mostly numbers, so far. */
    bool maybe_id;    /* Whole numbers, which are an id if they go on to differ. */
    bool varies;      /* Numbers that are features, and so far all differ. */
    bool related;     /* They vary with another column, as a measurement does and an id does not. */
    bool rises;       /* Whole numbers, each larger than the one above. */
    bool counts;      /* Each by one. */
    uint64_t content; /* Its key in the rows' contents; 0 if it is no part of them. */
} lp_plan;

typedef struct lp_layout {
    size_t header_line; /* 0 if there is none. */
    size_t first_line;  /* Of the data. */
    size_t width;
    const char **names; /* NULL without a header. */
    lp_column *columns; /* LP_FEATURE stands for any that may yet become one. */
    lp_plan *plans;
    lp_notation notation;
} lp_layout;

/* Fills all but the columns and the plans, and moves the sample on to the data. In header.c. */
lp_status lp_layout_header(lp_context *ctx, lp_arena *arena, const lp_request *request,
                           lp_sample *sample, lp_layout *layout);
/* Gives the columns their roles. In roles.c. */
lp_status lp_layout_roles(lp_context *ctx, lp_arena *arena, const lp_request *request,
                          const lp_sample *sample, lp_layout *layout);
/* Fills the rest. In plan.c. */
lp_status lp_layout_plan(lp_context *ctx, const lp_request *request, const lp_sample *sample,
                         lp_layout *layout);

/* Whether it is one of the columns confidence and source that `export` puts beside the labels. */
bool lp_layout_judges_labels(const lp_layout *layout, size_t column);

typedef struct lp_column_text {
    char text[96];
} lp_column_text;

/* A column as messages name it: "column 2 ('age')". */
lp_column_text lp_column_title(const lp_layout *layout, size_t column);
/* A column as an option would name it. */
lp_column_text lp_column_operand(const lp_layout *layout, size_t column);
