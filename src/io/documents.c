#include "io/documents.h"

#include "base/files/names.h"
#include "dataset/columns.h"
#include "dataset/documents.h"
#include "io/csv/csv.h"
#include "io/formats.h"
#include "io/recode.h"

#include <string.h>
#include <unistr.h>

static size_t mark_size(const lp_input *input) {
    return lp_input_starts_with(input, "\xef\xbb\xbf") ? 3 : 0;
}

/* All of the input, without a byte order mark, and with each line ending in just a line feed. */
static lp_status read_text(lp_context *ctx, lp_arena *arena, lp_input *input, char **text) {
    LP_TRY(lp_input_peek(ctx, input, SIZE_MAX));
    const size_t size = input->head_size;
    const uint8_t *bytes = input->head;
    if (size && (memchr(bytes, 0, size) || u8_check(bytes, size)))
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: this is not UTF-8 text; save it as that, or name its `encoding`",
                       input->name);
    LP_NEW(ctx, arena, *text, size + 1);
    char *to = *text;
    for (size_t at = mark_size(input); at < size; at++)
        if (bytes[at] != '\n' || !at || bytes[at - 1] != '\r')
            *to++ = (char)(bytes[at] == '\r' ? '\n' : bytes[at]);
    return LP_OK;
}

static char *trim(char *text) {
    static const char spaces[] = " \t\n";
    for (char *end = text + strlen(text); end > text && strchr(spaces, end[-1]);)
        *--end = '\0';
    return text + strspn(text, spaces);
}

lp_status lp_documents_load(lp_context *ctx, const lp_read_options *options, lp_data *data) {
    const lp_texts names = data->row_names;
    lp_texts texts = {0};
    for (size_t row = 0; row < names.count; row++) {
        LP_SCRATCH(scratch);
        LP_INPUT(input);
        char *text;
        LP_TRY(lp_progress(ctx, "reading", (double)row / (double)names.count));
        LP_TRY(lp_input_open(ctx, data->album.pictures[row].path, &input));
        if (options->encoding)
            LP_TRY(lp_input_recode(ctx, &input, options->encoding));
        LP_TRY(read_text(ctx, &scratch, &input, &text));
        LP_TRY(lp_texts_add(ctx, &data->arena, &texts, trim(text)));
    }
    data->format = "texts";
    data->row_names = (lp_texts){0};
    data->album = (lp_album){0};
    return lp_data_set_documents(ctx, data, &texts, &names);
}

/* ---- One file ---- */

/* Whether the first line has a cell of this name. */
static bool heads(const lp_input *input, const char *name) {
    enum { LONGEST_HEADER = 4096 };
    char line[LONGEST_HEADER] = "", *rest;
    const size_t mark = mark_size(input);
    memcpy(line, input->head + mark, lp_min(input->head_size - mark, sizeof line - 1));
    char *first = strtok_r(line, "\r\n", &rest);
    for (char *cell = first ? strtok_r(first, ",;|\t\"", &rest) : NULL; cell;
         cell = strtok_r(NULL, ",;|\t\"", &rest))
        if (lp_csv_is_named(trim(cell), name))
            return true;
    return false;
}

/* Mostly words, in lines that have no tab, and not nearly all a separator. */
static bool looks_like_prose(const lp_input *input) {
    size_t letters = 0, spaces = 0, lines = 0, separators = 0, cut_lines = 0;
    for (size_t at = 0; at < input->head_size; at++) {
        const uint8_t c = input->head[at];
        if (c == '\t')
            return false;
        letters += c >= 0x80 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
        spaces += c == ' ' || c >= 0xe3;
        separators += c == ',' || c == ';' || c == '|';
        if (c == '\n' && at && input->head[at - 1] != '\n') {
            lines++;
            cut_lines += separators > 0;
            separators = 0;
        }
    }
    return 3 * letters > 2 * input->head_size && spaces >= 2 * lines && 10 * cut_lines < 9 * lines;
}

bool lp_is_prose(const lp_input *input, const lp_request *request) {
    const lp_form *like = request->like;
    const lp_read_options *options = request->options;
    if (request->labels_only || options->header || options->text || options->label_column ||
        lp_name_fits(input->name, "*.[ct]sv|*.[ct]sv.gz"))
        return false;
    if (!like)
        return lp_name_fits(input->name, "*.txt|*.txt.gz") && looks_like_prose(input);
    if (like->columns || lp_count_texts(like->others, like->other_count) != 1)
        return false;
    const lp_column *column = like->others;
    while (!lp_column_is_text(column))
        column++;
    return !heads(input, column->name);
}

lp_status lp_read_prose(lp_context *ctx, lp_input *input, const lp_request *request,
                        lp_data *data) {
    const bool whole = request->like && request->like->documents;
    LP_SCRATCH(scratch);
    lp_texts texts = {0};
    char *text, *rest;
    LP_TRY(read_text(ctx, &scratch, input, &text));
    const char *ends = whole ? "" : "\n";
    for (char *line = strtok_r(text, ends, &rest); line; line = strtok_r(NULL, ends, &rest))
        if (*trim(line))
            LP_TRY(lp_texts_add(ctx, &data->arena, &texts, trim(line)));
    data->format = "texts";
    return lp_data_set_documents(ctx, data, &texts, NULL);
}
