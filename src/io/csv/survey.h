/* What a column of a table's first records looks like. */
#pragma once

#include "io/csv/cells.h"
#include "io/csv/csv.h"

static inline const char *lp_sampled(const lp_sample *sample, size_t row, size_t column) {
    return lp_record_cell(&sample->records[row], column);
}

/* What most of its filled cells hold. */
lp_cell_kind lp_column_kind(const lp_record *records, size_t count, size_t column);
/* Whether each row holds a whole number that is larger than the one above by 1 to `step`. */
bool lp_column_rises(const lp_sample *sample, size_t column, double step);
bool lp_column_is_whole(const lp_sample *sample, size_t column);
bool lp_column_is_constant(const lp_sample *sample, size_t column);
bool lp_column_differs(const lp_sample *sample, size_t column);
/* Whether two columns of numbers are correlated beyond chance. */
bool lp_columns_relate(const lp_sample *sample, size_t first, size_t second);
