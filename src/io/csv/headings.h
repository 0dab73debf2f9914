/* What a column's name says of it. */
#pragma once

#include "base/context.h"

/* Whether it is `label_column`, or by default one of the usual names. `options` may be NULL. */
bool lp_names_labels(const lp_read_options *options, const char *name);
bool lp_names_ids(const char *name);
/* An id that a program has added, and that says nothing of the row. */
bool lp_names_index(const char *name);
/* Names and codes: ids, if their cells mostly differ. */
bool lp_names_things(const char *name);
/* What pandas and `export` call a column that had no name, such as 3, x3 or pixel3. */
bool lp_names_place(const char *name, size_t place);
