#include "report/labels.h"

#include "data/csv.h"
#include "pipeline/fit.h"

#include <math.h>

void lp_labels_print(FILE *stream, const lp_data *data, const lp_model *model,
                     lp_prediction prediction, const lp_source *sources) {
    fprintf(stream, "row,label,confidence%s%s\n", sources ? ",source" : "",
            data->row_names.count ? ",file" : "");
    for (size_t row = 0; row < data->values.rows; row++) {
        fprintf(stream, "%zu,", row);
        lp_csv_write(stream, lp_model_class(model, (size_t)prediction.classes[row]));
        /* In integers, so that no locale turns the point into a comma. */
        const long parts = lroundf(prediction.confidence[row] * 10000);
        fprintf(stream, ",%ld.%04ld", parts / 10000, parts % 10000);
        if (sources)
            fprintf(stream, ",%s", lp_source_names[sources[row]]);
        if (data->row_names.count) {
            fputc(',', stream);
            lp_csv_write(stream, data->row_names.at[row]);
        }
        fputc('\n', stream);
    }
}
