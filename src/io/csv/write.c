#include "io/export.h"

#include "base/number.h"
#include "io/csv/csv.h"

#include <float.h>

/* With the fewest digits that are read back as the same value. */
static void print_value(FILE *stream, const lp_data *data, size_t row, size_t column) {
    const float stored = lp_value(&data->values, row, column);
    if (data->values.type == LP_BYTE) {
        const int byte = (int)stored;
        for (int place = byte >= 100 ? 100 : byte >= 10 ? 10 : 1; place; place /= 10)
            putc_unlocked('0' + byte / place % 10, stream);
        return;
    }
    const double origin = data->origin ? data->origin[column] : 0;
    lp_number_text number;
    double read = 0;
    int digits = FLT_DIG;
    do
        number = lp_write_number(origin + stored, digits);
    while (digits++ < DBL_DECIMAL_DIG &&
           !(lp_parse_number(number.text, &read) && (float)(read - origin) == stored));
    /* A whole number is no shorter with an exponent. */
    if (read == (double)(int64_t)read)
        number = lp_write_number(read, DBL_DECIMAL_DIG);
    fputs(number.text, stream);
}

static void print_cell(FILE *stream, const char *text) {
    lp_csv_write(stream, text);
    fputc(',', stream);
}

static void print_header(FILE *stream, const lp_data *data) {
    if (lp_data_is_pictures(data))
        print_cell(stream, "file");
    for (size_t k = 0; k < data->aside.names.count; k++)
        print_cell(stream, data->aside.names.at[k]);
    for (size_t j = 0; j < data->values.columns; j++) {
        if (j)
            fputc(',', stream);
        if (data->column_names.count)
            lp_csv_write(stream, data->column_names.at[j]);
        else
            fprintf(stream, "%s%zu", lp_data_is_images(data) ? "pixel" : "x", j);
    }
    double number;
    const bool named = data->label_column && !lp_parse_digits(data->label_column, &number);
    if (data->labels) {
        fputc(',', stream);
        lp_csv_write(stream, named ? data->label_column : "label");
    }
    fputc('\n', stream);
}

lp_status lp_export_csv(lp_context *ctx, FILE *stream, const lp_data *part) {
    enum { ROWS_PER_REPORT = 256 };
    const size_t rows = part->values.rows;
    print_header(stream, part);
    for (size_t row = 0; row < rows && !ferror(stream); row++) {
        if (row % ROWS_PER_REPORT == 0)
            LP_TRY(lp_progress(ctx, "writing", (double)row / (double)rows));
        if (lp_data_is_pictures(part))
            print_cell(stream, part->row_names.at[row]);
        for (size_t k = 0; k < part->aside.names.count; k++)
            print_cell(stream, lp_data_aside(part, row, k));
        for (size_t j = 0; j < part->values.columns; j++) {
            if (j)
                putc_unlocked(',', stream);
            print_value(stream, part, row, j);
        }
        if (part->labels)
            fputc(',', stream);
        if (lp_data_label(part, row))
            lp_csv_write(stream, lp_data_label(part, row));
        fputc('\n', stream);
    }
    return LP_OK;
}
