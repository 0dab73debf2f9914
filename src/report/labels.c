#include "report/labels.h"

#include "dataset/columns.h"
#include "io/csv/csv.h"
#include "model/fit.h"

#include <math.h>

static void print_cell(FILE *stream, const char *text) {
    fputc(',', stream);
    lp_csv_write(stream, text);
}

/* No two columns may have one name. */
static const char *title_id(const char *name) {
    return !*name                                ? "index"
           : lp_csv_is_named(name, "row")        ? "own_row"
           : lp_csv_is_named(name, "label")      ? "own_label"
           : lp_csv_is_named(name, "confidence") ? "own_confidence"
           : lp_csv_is_named(name, "source")     ? "own_source"
                                                 : name;
}

void lp_labels_print(FILE *stream, const lp_data *data, const lp_model *model,
                     lp_prediction prediction, const lp_source *sources) {
    enum { MOST_IDS = 16 };
    const lp_column *ids[MOST_IDS];
    size_t id_count = 0;
    for (size_t k = 0; k < data->column_count && id_count < MOST_IDS; k++)
        if (data->columns[k].role == LP_ID && !lp_data_is_index(data, &data->columns[k]))
            ids[id_count++] = &data->columns[k];
    fprintf(stream, "row,label,confidence%s%s", sources ? ",source" : "",
            lp_data_is_pictures(data) ? ",file" : "");
    for (size_t k = 0; k < id_count; k++)
        print_cell(stream, title_id(ids[k]->name));
    fputc('\n', stream);
    for (size_t row = 0; row < data->values.rows && !ferror(stream); row++) {
        fprintf(stream, "%zu", row);
        print_cell(stream, lp_model_class(model, (size_t)prediction.classes[row]));
        /* In integers, so that no locale turns the point into a comma. */
        const long parts = lroundf(prediction.confidence[row] * 10000);
        fprintf(stream, ",%ld.%04ld", parts / 10000, parts % 10000);
        if (sources)
            print_cell(stream, lp_source_names[sources[row]]);
        if (lp_data_is_pictures(data))
            print_cell(stream, data->row_names.at[row]);
        for (size_t k = 0; k < id_count; k++)
            print_cell(stream, ids[k]->cells[row]);
        fputc('\n', stream);
    }
}
