/* What the Python package needs to show rows and the page in a notebook. Only its copy of the
 * library has these, and cffi reads this header as it does the public ones. */
#pragma once

#include <labelprop/labelprop.h>

#pragma GCC visibility push(default)

/* What is shown lasts for the call. */
typedef void lp_field_viewer(const char *name, const char *cell);
typedef void lp_png_viewer(const void *bytes, size_t size);

/* Shows the fields of a table's row, in order. */
lp_status lp_notebook_fields(lp_context *ctx, const lp_data *data, size_t row,
                             lp_field_viewer *show);
/* Shows a contact sheet. */
lp_status lp_notebook_sheet(lp_context *ctx, const lp_data *data, const int32_t *rows, size_t count,
                            lp_png_viewer *show);

typedef struct lp_server lp_page;

/* Asks the first questions unless some are open, and serves the labelling page. `classes` is NULL,
 * or a comma list to offer. The session must outlive it. */
lp_status lp_page_open(lp_context *ctx, lp_session *session, const char *classes, uint16_t port,
                       lp_page **page);
const char *lp_page_address(const lp_page *page);
void lp_page_free(lp_page *page);

#pragma GCC visibility pop
