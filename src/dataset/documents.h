/* Texts as a data set: a table with a column `text`, after a column `file` if they have names. */
#pragma once

#include "dataset/data.h"

/* Both lists must lie in the data's arena, and be UTF-8. `names` may be NULL. */
lp_status lp_data_set_documents(lp_context *ctx, lp_data *data, const lp_texts *texts,
                                const lp_texts *names);
