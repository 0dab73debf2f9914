/* A report: one HTML file that needs nothing else, and prints well. Plots and tables are written
 * straight to its stream, by lp_page_plot and lp_table_write. All text is escaped here. */
#pragma once

#include "render/picture.h"
#include "render/plot.h"
#include "render/table.h"

#include <limits.h>

/* What it takes to make a report again. */
typedef struct lp_origin {
    char *const *argv; /* NULL after the last. */
    uint32_t seed;
    const lp_data *data; /* May be NULL. */
} lp_origin;

/* Pages are passed around, so they name a file or folder without the path to it. */
typedef struct lp_name_text {
    char text[NAME_MAX + 1];
} lp_name_text;

lp_name_text lp_page_name(const lp_data *data);

void lp_page_begin(FILE *stream, const char *title, const char *subtitle);
/* Closes the page with the command, seed, version and data fingerprint. A full path in the command
 * is cut to its last name. */
void lp_page_end(const lp_context *ctx, FILE *stream, const lp_origin *origin);

void lp_page_heading(FILE *stream, const char *heading);
void lp_page_text(FILE *stream, const char *format, ...) LP_PRINTF(2);

/* What is written between these two stands side by side, in lines. */
void lp_page_grid_begin(FILE *stream);
void lp_page_grid_end(FILE *stream);
/* Plots of these widths fill a line alone, in twos and in threes. */
enum { LP_FULL_WIDTH = 890, LP_HALF_WIDTH = 440, LP_THIRD_WIDTH = 290 };

/* One that is too wide for a phone is drawn a second time, to be shown there instead. */
lp_status lp_page_plot(lp_context *ctx, FILE *stream, const lp_plot *plot);

/* A headline figure, for a grid. */
void lp_page_figure(FILE *stream, const char *title, const char *format, ...) LP_PRINTF(3);
/* A row's picture or fields, with a caption and a lesser one that may be NULL. `flagged` marks a
 * mistake. */
lp_status lp_page_row(lp_context *ctx, FILE *stream, const lp_painter *painter, size_t row,
                      const char *caption, const char *remark, bool flagged);
