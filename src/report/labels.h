/* Labels as CSV. */
#pragma once

#include "model/model.h"

/* A line for each row: `row,label,confidence`, its source if there are `sources`, and its file name
 * or ids if the data has them. */
void lp_labels_print(FILE *stream, const lp_data *data, const lp_model *model,
                     lp_prediction prediction, const lp_source *sources);
