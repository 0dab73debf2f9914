#include "io/recode.h"

#include <errno.h>
#include <iconv.h>

static bool is_open(iconv_t converter) {
    return (intptr_t)converter != -1;
}

static void close_converter(iconv_t *converter) {
    if (is_open(*converter))
        iconv_close(*converter);
}

lp_status lp_input_recode(lp_context *ctx, lp_input *input, const char *encoding) {
    enum { LONGEST_CHARACTER = 16 };
    LP_AUTO(close_converter) iconv_t converter = iconv_open("UTF-8", encoding);
    if (!is_open(converter))
        return LP_FAIL(ctx, LP_BAD_OPTION,
                       "`encoding` takes a name such as windows-1252 or utf-16, not '%s'",
                       encoding);
    LP_TRY(lp_input_peek(ctx, input, SIZE_MAX));
    lp_buffer text = {0};
    char *from = (char *)input->head;
    for (size_t left = input->head_size; left;) {
        size_t room = left + LONGEST_CHARACTER;
        LP_TRY(lp_buffer_reserve(ctx, &input->arena, &text, room));
        char *to = (char *)text.data + text.size;
        if (iconv(converter, &from, &left, &to, &room) == SIZE_MAX && errno != E2BIG)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: byte %zu is not %s text", input->name,
                           input->head_size - left, encoding);
        text.size = (size_t)(to - (char *)text.data);
    }
    input->head = text.data;
    input->head_size = input->most = text.size;
    input->seekable = false;
    return LP_OK;
}
