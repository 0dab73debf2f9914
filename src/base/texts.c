#include "base/texts.h"

#include <string.h>
#include <unistr.h>

lp_status lp_texts_add(lp_context *ctx, lp_arena *arena, lp_texts *texts, const char *text) {
    const size_t size = strlen(text) + 1;
    if (size > texts->room_left) {
        const size_t room = size + lp_min(256 + 16 * texts->count, 1 << 16);
        char *fresh;
        LP_NEW(ctx, arena, fresh, room);
        texts->room = fresh;
        texts->room_left = room;
    }
    const char *copy = memcpy(texts->room, text, size);
    texts->room += size;
    texts->room_left -= size;
    LP_TRY(lp_buffer_append(ctx, arena, &texts->list, &copy, sizeof copy));
    texts->at = texts->list.data;
    texts->count++;
    return LP_OK;
}

bool lp_is_utf8(const char *text) {
    return !u8_check((const uint8_t *)text, strlen(text));
}
