#include "io/csv/survey.h"

#include "base/number.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

lp_cell_kind lp_column_kind(const lp_record *records, size_t count, size_t column) {
    enum { DECISIVE = 16 };
    size_t met[LP_CELL_KINDS] = {0};
    for (size_t i = 0; i < count && met[LP_CELL_NUMBER] < met[LP_CELL_TEXT] + DECISIVE &&
                       met[LP_CELL_TEXT] < met[LP_CELL_NUMBER] + 2 * DECISIVE;
         i++)
        met[lp_cell_classify(lp_record_cell(&records[i], column))]++;
    const size_t numbers = met[LP_CELL_NUMBER], amounts = met[LP_CELL_AMOUNT];
    return met[LP_CELL_TEXT] > numbers + amounts ? LP_CELL_TEXT
           : amounts > numbers                   ? LP_CELL_AMOUNT
           : numbers                             ? LP_CELL_NUMBER
                                                 : LP_CELL_MISSING;
}

bool lp_column_rises(const lp_sample *sample, size_t column, double step) {
    double above = 0, number;
    for (size_t row = 0; row < sample->count; row++, above = number)
        if (!lp_parse_digits(lp_sampled(sample, row, column), &number) ||
            (row && (number <= above || number > above + step)))
            return false;
    return true;
}

bool lp_column_is_whole(const lp_sample *sample, size_t column) {
    for (size_t row = 0; row < sample->count; row++)
        if (!lp_cell_is_whole(lp_sampled(sample, row, column)))
            return false;
    return true;
}

bool lp_column_is_constant(const lp_sample *sample, size_t column) {
    for (size_t row = 1; row < sample->count; row++)
        if (strcmp(lp_sampled(sample, row, column), lp_sampled(sample, 0, column)) != 0)
            return false;
    return true;
}

bool lp_column_differs(const lp_sample *sample, size_t column) {
    const size_t rows = lp_min(sample->count, 64);
    for (size_t row = 0; row < rows; row++)
        for (size_t above = 0; above < row; above++)
            if (strcmp(lp_sampled(sample, row, column), lp_sampled(sample, above, column)) == 0)
                return false;
    return true;
}

bool lp_columns_relate(const lp_sample *sample, size_t first, size_t second) {
    static const double errors = 4; /* Standard ones, of Fisher's z. */
    double x[LP_MOST_SAMPLE], y[LP_MOST_SAMPLE];
    size_t count = 0;
    for (size_t row = 0; row < sample->count; row++)
        count += lp_cell_number(lp_sampled(sample, row, first), 0, &x[count]) &&
                 lp_cell_number(lp_sampled(sample, row, second), 0, &y[count]);
    return count > 3 &&
           fabs(gsl_stats_correlation(x, 1, y, 1, count)) > tanh(errors / sqrt((double)count - 3));
}
