/* What a model's JSON files say of it. */
#pragma once

#include "base/files/input.h"

/* DINOv2 takes pictures and has its norms first. BERT takes text and has them last. */
typedef enum lp_medium { LP_PICTURES, LP_SENTENCES } lp_medium;

/* The files of a model's folder that are read. */
typedef enum lp_model_file {
    LP_CONFIG_FILE,
    LP_PREPROCESSOR_FILE,
    LP_TOKENIZER_FILE,
    LP_SENTENCE_FILE,
    LP_POOLING_FILE,
    LP_VOCABULARY_FILE, /* The first that holds no settings. */
    LP_PIECES_FILE,     /* Read only in place of that. */
    LP_WEIGHTS_FILE,
    LP_MODEL_FILES
} lp_model_file;

extern const char *const lp_model_file_names[LP_MODEL_FILES];

enum { LP_MOST_PATCHES = 64 }; /* To a side. */

typedef struct lp_spelling_rules {
    bool lower_case, strip_accents, split_chinese;
} lp_spelling_rules;

typedef struct lp_encoder_config {
    lp_medium medium;
    size_t layers, width, heads, hidden;
    double epsilon;
    bool first_token; /* Stands for the whole; otherwise the mean of all does. */

    size_t patch, grid; /* A patch's side, and the patches to a side that it has positions for. */
    size_t side;        /* Of the pictures that it is usually shown, in patches. */
    double crop;        /* The share of a picture's shorter side that is kept. */
    double mean[3], deviation[3];

    size_t words, positions, token_types;
    size_t longest; /* In tokens; the rest of a text is dropped. */
    lp_spelling_rules rules;
} lp_encoder_config;

/* Each file's bytes are in its head, which is NULL for one that is missing. */
lp_status lp_encoder_config_parse(lp_context *ctx, const lp_input files[LP_MODEL_FILES],
                                  lp_encoder_config *config);
