/* The form of a pool: what other rows must be brought to before they are compared with its own. */
#pragma once

#include "base/store.h"
#include "dataset/framing.h"

typedef struct lp_form {
    size_t columns;
    lp_shape shape;
    lp_column **features;    /* NULL, or the name, kind and style of each column. */
    bool named;              /* They go by those names. */
    const lp_column *others; /* Its columns of text are among these. */
    size_t other_count;
    bool documents;  /* Each row was a text file. */
    bool embeddings; /* It is the form of the pool's embeddings. */
    bool pictures;   /* It was read from picture files. */
    bool transposed;
    lp_framing framing; /* Of images. */
    lp_treatment treatment;
} lp_form;

/* Points into the pool. */
lp_status lp_form_of(lp_context *ctx, const lp_data *pool, lp_form *form);
lp_status lp_form_save(lp_context *ctx, const lp_data *pool, lp_store *store);
lp_status lp_form_load(lp_context *ctx, lp_arena *arena, const lp_store *store, lp_form *form);
/* Loads just the number of columns and the shape. */
lp_status lp_form_load_size(lp_context *ctx, const lp_store *store, lp_form *form);
/* Fails unless the data has as many values a row. `owner` is "the model" or the like. */
lp_status lp_form_check_size(lp_context *ctx, const lp_form *form, const char *owner,
                             const lp_data *data);

/* Fails if rows bring embeddings that the form's owner, a model, was not made from. */
lp_status lp_form_check_embeddings(lp_context *ctx, const lp_form *form, bool brought);

/* Whether rows are to be transposed. Transposed arrays say nothing of pictures, nor these of
 * those. `like` may be NULL. */
bool lp_form_transposes(const lp_form *like, const lp_read_options *options, bool pictures);
/* Where both have names, leaves the data with the form's columns, in its order. What changes is
 * copied to the arena, so `data` may be a shallow copy. */
lp_status lp_form_match_columns(lp_context *ctx, lp_arena *arena, const lp_form *form,
                                const char *owner, lp_data *data);

/* Reads rows for a model that has this form: the source's test set, if it has one. In read.c. */
lp_status lp_data_read_like(lp_context *ctx, const char *source, const lp_read_options *options,
                            const lp_form *like, lp_data **data);
