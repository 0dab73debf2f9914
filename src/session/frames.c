/* The rest of the public frame.h: rows for a model, and a data set's values for the caller. */
#include "dataset/columns.h"
#include "io/frame.h"
#include "model/model.h"

lp_status lp_model_read_frame(lp_context *ctx, const lp_model *model, const lp_frame *frame,
                              const lp_read_options *options, lp_data **data) {
    return lp_frame_read_like(ctx, frame, options, &model->form, data);
}

size_t lp_data_columns(const lp_data *data) {
    return data->values.columns;
}

lp_shape lp_data_shape(const lp_data *data) {
    return data->shape;
}

void lp_data_copy_values(const lp_data *data, double *values) {
    for (size_t row = 0; row < data->values.rows; row++)
        for (size_t j = 0; j < data->values.columns; j++)
            *values++ = lp_data_value(data, row, j);
}

const char *lp_data_column_name(const lp_data *data, size_t column) {
    return lp_data_feature_name(data, column);
}

const char *lp_data_label_column(const lp_data *data) {
    return data->label_column;
}
