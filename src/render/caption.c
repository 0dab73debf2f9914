#include "render/caption.h"

#include <string.h>

static void append(lp_caption *caption, const char *text) {
    const size_t used = strlen(caption->text);
    size_t length = strnlen(text, sizeof caption->text - used - 1);
    while (length && (text[length] & 0xc0) == 0x80) /* Never cut a character in two. */
        length--;
    memcpy(caption->text + used, text, length);
}

lp_caption lp_row_caption(const lp_data *data, size_t row) {
    lp_caption caption = {""};
    if (lp_data_is_pictures(data))
        append(&caption, data->row_names.at[row]);
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++) {
        if (c->role != LP_ID && (c->role != LP_ASIDE || !lp_data_is_images(data)))
            continue;
        append(&caption, *caption.text ? ", " : "");
        append(&caption, c->cells[row]);
    }
    return caption;
}
