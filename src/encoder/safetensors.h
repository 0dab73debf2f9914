/* A safetensors file: a length, that many bytes of JSON that list the tensors, and their values. */
#pragma once

#include "base/memory.h"

#include <jansson.h>

/* All zero is closed. */
typedef struct lp_tensors {
    const char *name; /* For messages. */
    json_t *list;
    const uint8_t *values;
    size_t size;
} lp_tensors;

/* Its first dimensions make the rows. */
typedef struct lp_tensor {
    enum { LP_F32, LP_F16, LP_BF16 } type;
    size_t columns;
    const uint8_t *values;
} lp_tensor;

/* The name and the bytes must outlive the result, which is to be closed even after a failure. */
lp_status lp_tensors_open(lp_context *ctx, const char *name, const uint8_t *bytes, size_t size,
                          lp_tensors *tensors);
void lp_tensors_close(lp_tensors *tensors);

bool lp_tensors_have(const lp_tensors *tensors, const char *name);
/* Fails unless there is such a tensor, of floats and of this size. */
lp_status lp_tensors_get(lp_context *ctx, const lp_tensors *tensors, const char *name, size_t rows,
                         size_t columns, lp_tensor *tensor);
void lp_tensor_rows(const lp_tensor *tensor, size_t first, size_t count, float *values);
