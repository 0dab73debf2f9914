/* The readers, one a format. Each fills an empty data set from an input. */
#pragma once

#include "base/files/input.h"
#include "dataset/form.h"

typedef struct lp_request {
    const lp_read_options *options;
    const lp_form *like; /* NULL, or what the rows will be compared with. */
    bool labels_only; /* Fill the labels and id columns, and set `values.rows` to their number. */
    size_t rows;      /* How many labels are expected; 0 if that is not known. */
} lp_request;

typedef lp_status lp_reader(lp_context *ctx, lp_input *input, const lp_request *request,
                            lp_data *data);

lp_reader lp_read_idx, lp_read_npy, lp_read_table, lp_read_prose, lp_read_picture;
lp_reader lp_read_npz; /* May add a test set. */
lp_reader lp_read_any; /* Goes by the content. */

bool lp_is_idx(const lp_input *input);
/* Whether an input in UTF-8 is plain text, and not a table. */
bool lp_is_prose(const lp_input *input, const lp_request *request);

bool lp_is_builtin(const char *name);
/* NULL in `*data` if no built-in data set has that name. */
lp_status lp_read_builtin(lp_context *ctx, const char *name, const lp_request *request,
                          lp_data **data);

/* Reads a file of labels, and gives them to the data's rows in place of their own. */
lp_status lp_attach_labels(lp_context *ctx, lp_input *input, const lp_read_options *options,
                           lp_data *data);
/* The same for a file of edges. */
lp_status lp_attach_edges(lp_context *ctx, lp_input *input, const lp_read_options *options,
                          lp_data *data);
