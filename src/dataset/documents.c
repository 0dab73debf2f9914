#include "dataset/documents.h"

#include "dataset/identity/content.h"
#include "dataset/values.h"

lp_status lp_data_set_documents(lp_context *ctx, lp_data *data, const lp_texts *texts,
                                const lp_texts *names) {
    const size_t rows = texts->count;
    LP_TRY(lp_data_set_no_values(ctx, data, rows));
    LP_NEW(ctx, &data->arena, data->columns, 2);
    LP_NEW(ctx, &data->arena, data->contents, rows);
    if (names)
        data->columns[data->column_count++] = (lp_column){
            .name = "file", .role = LP_ID, .kind = LP_TEXT, .distinct = rows, .cells = names->at};
    data->columns[data->column_count++] = (lp_column){
        .name = "text", .role = LP_ASIDE, .kind = LP_TEXT, .distinct = rows, .cells = texts->at};
    const uint64_t key = lp_content_name("text");
    for (size_t row = 0; row < rows; row++)
        data->contents[row] = lp_content_text(key, texts->at[row]);
    return LP_OK;
}
