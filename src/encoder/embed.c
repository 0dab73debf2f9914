#include "encoder/embed.h"

#include "base/number.h"
#include "encoder/cache.h"
#include "encoder/tokens.h"

#include <omp.h>
#include <string.h>

/* Raise it whenever the same row and encoder would get another vector. */
enum { ARITHMETIC_VERSION = 1 };

/* Seconds between two additions to the cache, at least; and before a note, where no bar is drawn.
 */
static const double round_time = 0.4, first_note = 5, later_notes = 60;

typedef struct job {
    const lp_encoder *encoder;
    const lp_subjects *subjects;
    const lp_rows *rows;
    lp_matrix vectors;
    uint64_t *keys;
    lp_vector_cache cache;
    bool unkept; /* The cache has failed. */
    lp_network network;
    lp_batch *batches; /* One for each thread. */
} job;

static lp_status add_row(lp_context *ctx, const job *j, lp_batch *batch, size_t position) {
    LP_SCRATCH(scratch);
    const size_t row = lp_rows_at(j->rows, position);
    float *vector = lp_float_row(&j->vectors, position);
    if (j->subjects->medium == LP_SENTENCES) {
        const char *text;
        LP_TRY(lp_subject_text(ctx, &scratch, j->subjects, row, &text));
        return lp_batch_add_text(ctx, batch, &j->encoder->wordpiece, text, vector);
    }
    lp_image image; /* With pixels to spare, so that the decoder's own shrinking does not show. */
    LP_TRY(lp_subject_picture(ctx, &scratch, j->subjects, row, 2 * lp_scaled_side(&j->network),
                              &image));
    return lp_batch_add_picture(ctx, batch, &image, vector);
}

static lp_status compute(lp_context *ctx, const job *j, int threads, const lp_rows *positions) {
    lp_status status = LP_OK;
#pragma omp parallel num_threads(threads)
    {
        lp_context inner = {.threads = 1};
        lp_batch *batch = &j->batches[omp_get_thread_num()];
        lp_status own = LP_OK;
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < positions->count; i++)
            if (own == LP_OK)
                own = add_row(&inner, j, batch, lp_rows_at(positions, i));
        lp_batch_run(batch);
        if (own != LP_OK) {
#pragma omp critical(lp_embed_failure)
            status = lp_context_adopt(ctx, &inner, own);
        }
    }
    for (size_t i = 0; status == LP_OK && i < positions->count; i++)
        if (!isfinite(*lp_float_row(&j->vectors, lp_rows_at(positions, i))))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: damaged: its weights give no finite vector",
                           j->encoder->tensors.name);
    return status;
}

static lp_status keep(lp_context *ctx, job *j, const lp_rows *positions) {
    const lp_status status =
        j->unkept ? LP_OK : lp_vector_cache_add(ctx, &j->cache, j->keys, positions);
    if (status != LP_IO_ERROR)
        return status;
    lp_note(ctx, "%s, so the vectors are not kept for next time", ctx->message);
    j->unkept = true;
    return LP_OK;
}

/* In rounds that grow until they are long enough to keep all threads busy. */
static lp_status compute_all(lp_context *ctx, lp_arena *scratch, job *j, const lp_rows *missing) {
    const lp_encoder *e = j->encoder;
    const bool pictures = j->subjects->medium == LP_PICTURES;
    const size_t threads = lp_min((size_t)ctx->threads, missing->count);
    LP_TRY(lp_network_load(ctx, scratch, &e->config, &e->tensors,
                           j->subjects->side * e->config.patch, &j->network));
    LP_NEW(ctx, scratch, j->batches, threads);
    for (size_t t = 0; t < threads; t++)
        LP_TRY(lp_batch_new(ctx, scratch, &j->network, &j->batches[t]));
    const char *things = pictures ? "pictures" : "texts";
    char stage[96];
    snprintf(stage, sizeof stage, "encoding %zu %s", missing->count, things);
    const double started = lp_clock();
    double mark = started, next_note = started + first_note;
    for (size_t done = 0, size = threads * (pictures ? 8 : 128); done < missing->count;) {
        LP_TRY(lp_progress(ctx, stage, (double)done / (double)missing->count));
        if (!ctx->progress && mark > next_note) {
            lp_note(ctx, "%s", stage);
            next_note = mark + later_notes;
        }
        const lp_rows round = lp_rows_slice(missing, done, lp_min(size, missing->count - done));
        LP_TRY(compute(ctx, j, (int)threads, &round));
        LP_TRY(keep(ctx, j, &round));
        done += round.count;
        size *= lp_lap(&mark) < round_time ? 2 : 1;
        const double left = (mark - started) * (double)(missing->count - done) / (double)done;
        snprintf(stage, sizeof stage, "encoding %zu %s, about %s left", missing->count, things,
                 lp_write_duration(left).text);
    }
    return LP_OK;
}

lp_status lp_embed(lp_context *ctx, lp_arena *arena, const lp_encoder *encoder,
                   const lp_subjects *subjects, const lp_rows *rows, lp_embedded *embedded) {
    LP_SCRATCH(scratch);
    job j = {.encoder = encoder, .subjects = subjects, .rows = rows};
    lp_lookup lookup;
    bool *found;
    int32_t *missing;
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count, encoder->config.width, &j.vectors));
    LP_NEW(ctx, &scratch, j.keys, rows->count);
    LP_NEW(ctx, &scratch, found, rows->count);
    LP_NEW(ctx, &scratch, missing, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        j.keys[i] = lp_subject_key(subjects, lp_rows_at(rows, i));
    LP_TRY(lp_lookup_new(ctx, &scratch, j.keys, rows->count, &lookup));
    const uint64_t settings = lp_key_of_pair(ARITHMETIC_VERSION, subjects->side);
    LP_TRY(lp_vector_cache_open(ctx, &scratch, lp_key_of_pair(encoder->sum, settings), &j.cache));
    lp_vector_cache_read(&j.cache, &lookup, &j.vectors, found);
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (!found[i] && lp_lookup_first(&lookup, j.keys[i]) == (int32_t)i)
            missing[count++] = (int32_t)i;
    if (count)
        LP_TRY(compute_all(ctx, &scratch, &j, &(lp_rows){j.vectors, missing, count}));
    for (size_t i = 0; i < rows->count; i++)
        if (lookup.next[i] != LP_NO_ITEM)
            memcpy(lp_row(&j.vectors, (size_t)lookup.next[i]), lp_row(&j.vectors, i),
                   lp_row_size(&j.vectors));
    *embedded = (lp_embedded){.vectors = j.vectors, .computed = count};
    return LP_OK;
}
