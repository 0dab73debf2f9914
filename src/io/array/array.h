/* The elements of an IDX or NPY file, once its header has said what they are. */
#pragma once

#include "io/formats.h"

enum { LP_MOST_DIMENSIONS = 4 };

/* NumPy's letters. */
typedef enum lp_element {
    LP_UNSIGNED = 'u',
    LP_SIGNED = 'i',
    LP_REAL = 'f',
    LP_CODE_POINTS = 'U',
    LP_CHARACTERS = 'S'
} lp_element;

typedef struct lp_array {
    lp_element element;
    size_t element_size;
    bool big_endian;
    bool fortran_order;  /* The first index varies fastest. */
    bool class_is_first; /* As labels, a row may be a record that starts with the class. */
    size_t dimensions, sizes[LP_MOST_DIMENSIONS];
} lp_array;

/* Reads the rest of the input, as values or as labels. */
lp_status lp_array_read(lp_context *ctx, lp_input *input, const lp_array *array,
                        const lp_request *request, lp_data *data);

/* Reads the header of an NPY file, up to its elements. In npy.c. */
lp_status lp_npy_header(lp_context *ctx, lp_input *input, lp_array *array);
/* Reads the rest of the input as a plain list of numbers, which may be empty. */
lp_status lp_array_read_list(lp_context *ctx, lp_arena *arena, lp_input *input,
                             const lp_array *array, lp_matrix *list);
