/* The form of a pool: what other rows must be brought to before they are compared with its own. */
#pragma once

#include "base/store.h"
#include "dataset/framing.h"

typedef struct lp_form {
    size_t columns;
    lp_shape shape;
    lp_texts column_names; /* Empty, or one for each. */
    bool pictures;         /* It was read from PNG or JPEG files. */
    bool transposed;
    lp_framing framing; /* Of images. */
} lp_form;

/* Points into the pool. */
lp_status lp_form_of(lp_context *ctx, const lp_data *pool, lp_form *form);
/* Adds all but the columns and the shape, which the features keep. */
lp_status lp_form_save(lp_context *ctx, const lp_data *pool, lp_store *store);
/* Completes a form that has those two. */
lp_status lp_form_load(lp_context *ctx, lp_arena *arena, const lp_store *store, lp_form *form);

/* Whether rows are to be transposed. Transposed arrays say nothing of pictures, nor these of
 * those. `like` may be NULL. */
bool lp_form_transposes(const lp_form *like, const lp_read_options *options, bool pictures);
/* Where both have names, leaves the data with the form's columns, in its order. What changes is
 * copied to the arena, so `data` may be a shallow copy. `owner` is "the model" or the like. */
lp_status lp_form_match_columns(lp_context *ctx, lp_arena *arena, const lp_form *form,
                                const char *owner, lp_data *data);

/* Reads rows for a model that has this form: the source's test set, if it has one. In read.c. */
lp_status lp_data_read_like(lp_context *ctx, const char *source, const lp_read_options *options,
                            const lp_form *like, lp_data **data);
