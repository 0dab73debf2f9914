#include "render/markup.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool starts_character(char byte) {
    return ((unsigned char)byte & 0xc0) != 0x80;
}

size_t lp_characters(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += starts_character(*text);
    return count;
}

/* By a character's first byte. From 0xe2 on come symbols and East Asian scripts. */
static double character_width(unsigned char byte) {
    if (byte >= 0xe2 || strchr("MWmw%@", byte))
        return 12;
    if (byte >= 0x80 || (byte >= 'A' && byte <= 'Z') || strchr("#&+<=>^~", byte))
        return 9.5;
    return strchr(" '(),-./:;fijlrt", byte) ? 4.8 : 7.6;
}

double lp_text_width(const char *text, size_t most) {
    double width = 0;
    for (size_t count = 0; *text && count < most; text++)
        if (starts_character(*text)) {
            width += character_width((unsigned char)*text);
            count++;
        }
    return width;
}

void lp_escape_cut(FILE *stream, const char *text, size_t most) {
    const bool cut = lp_characters(text) > most;
    for (size_t written = 0; *text; text++) {
        written += starts_character(*text);
        if (cut && written >= most)
            break;
        if (strchr("&<>\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else /* XML has no way to write a control character. */
            fputc((unsigned char)*text < ' ' && *text != '\n' ? ' ' : *text, stream);
    }
    if (cut)
        fputs("…", stream);
}

void lp_escape(FILE *stream, const char *text) {
    lp_escape_cut(stream, text, SIZE_MAX);
}
