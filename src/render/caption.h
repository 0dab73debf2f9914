/* What a person knows a row by. */
#pragma once

#include "dataset/data.h"

typedef struct lp_caption {
    char text[512];
} lp_caption;

/* A picture's file name, or a table row's ids; may be empty, and is cut if it is long. */
lp_caption lp_row_caption(const lp_data *data, size_t row);
