#include "dataset/identity/content.h"

#include <xxhash.h>

uint64_t lp_content_name(const char *name) {
    return XXH3_64bits(name, strlen(name)) | 1;
}

uint64_t lp_content_text(uint64_t key, const char *text) {
    return key * XXH3_64bits(text, strlen(text));
}

uint64_t lp_data_content(const lp_data *data, size_t row) {
    if (data->contents)
        return data->contents[row];
    uint64_t sum = 0;
    for (size_t j = 0; j < data->values.columns; j++)
        sum += lp_content_number(lp_content_place(j),
                                 lp_data_value(data, row, lp_data_column_now(data, j)));
    return sum;
}
