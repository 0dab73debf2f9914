#include "encoder/encoder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { LONGEST_SMALL_FILE = 1 << 26 };

static uint64_t sum_up(const lp_encoder *e) {
    const lp_encoder_config *c = &e->config;
    const double settings[] = {(double)c->layers,
                               (double)c->heads,
                               (double)c->longest,
                               c->epsilon,
                               c->first_token,
                               c->crop,
                               c->mean[0],
                               c->mean[1],
                               c->mean[2],
                               c->deviation[0],
                               c->deviation[1],
                               c->deviation[2],
                               c->rules.lower_case,
                               c->rules.strip_accents,
                               c->rules.split_chinese};
    const uint64_t sum = XXH3_64bits_withSeed(settings, sizeof settings, e->weights_sum);
    return XXH3_64bits_withSeed(e->wordpiece.pieces.keys, c->words * sizeof(uint64_t), sum);
}

lp_status lp_encoder_parse(lp_context *ctx, const lp_input files[LP_MODEL_FILES],
                           lp_encoder *encoder) {
    const lp_input *weights = &files[LP_WEIGHTS_FILE];
    LP_TRY(lp_encoder_config_parse(ctx, files, &encoder->config));
    LP_TRY(
        lp_tensors_open(ctx, weights->name, weights->head, weights->head_size, &encoder->tensors));
    if (encoder->config.medium == LP_SENTENCES)
        LP_TRY(
            lp_wordpiece_parse(ctx, &encoder->arena, files, &encoder->config, &encoder->wordpiece));
    encoder->weights_sum = XXH3_64bits(weights->head, weights->head_size);
    encoder->sum = sum_up(encoder);
    return LP_OK;
}

static lp_status map_weights(lp_context *ctx, const char *path, lp_encoder *encoder) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat about = {0};
    void *mapping = MAP_FAILED;
    if (descriptor >= 0 && fstat(descriptor, &about) == 0)
        mapping = about.st_size
                      ? mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                      : NULL;
    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (mapping == MAP_FAILED)
        return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot open: %s", path, strerror(cause));
    encoder->mapping = mapping;
    encoder->mapping_size = (size_t)about.st_size;
    return LP_OK;
}

static void close_files(lp_input (*files)[LP_MODEL_FILES]) {
    for (size_t i = 0; i < LP_MODEL_FILES; i++)
        lp_input_close(&(*files)[i]);
}

lp_status lp_encoder_open(lp_context *ctx, const char *folder, lp_encoder *encoder) {
    LP_AUTO(close_files) lp_input files[LP_MODEL_FILES] = {0};
    for (size_t i = 0; i < LP_MODEL_FILES; i++) {
        const char *path;
        LP_TRY(lp_format(ctx, &encoder->arena, &path, "%s/%s", folder, lp_model_file_names[i]));
        files[i].name = path;
        if (i == LP_WEIGHTS_FILE) {
            LP_TRY(map_weights(ctx, path, encoder));
            files[i] = lp_input_memory(path, encoder->mapping, encoder->mapping_size);
        } else if (i == LP_CONFIG_FILE ||
                   (access(path, F_OK) == 0 &&
                    !(i == LP_PIECES_FILE && files[LP_VOCABULARY_FILE].head))) {
            LP_TRY(lp_input_open(ctx, path, &files[i]));
            LP_TRY(lp_input_peek(ctx, &files[i], LONGEST_SMALL_FILE));
        }
    }
    return lp_encoder_parse(ctx, files, encoder);
}

void lp_encoder_close(lp_encoder *encoder) {
    lp_tensors_close(&encoder->tensors);
    if (encoder->mapping)
        munmap(encoder->mapping, encoder->mapping_size);
    lp_arena_clear(&encoder->arena);
    *encoder = (lp_encoder){0};
}

lp_sum_text lp_encoder_sum(const lp_encoder *encoder) {
    lp_sum_text sum;
    snprintf(sum.text, sizeof sum.text, "%016" PRIx64, encoder->sum);
    return sum;
}
