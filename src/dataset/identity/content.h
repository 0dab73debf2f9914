/* What a row holds, as one number: the sum of a hash for each cell, which binds its value to its
 * column. So the columns' order does not count, and a gap adds nothing. Answers files hold these,
 * so the definitions are fixed. */
#pragma once

#include "dataset/data.h"

#include <math.h>
#include <string.h>

/* The key of a column that has no name, and of one that has. A key of 0 leaves the column out. */
static inline uint64_t lp_content_place(size_t place) {
    uint64_t key = (place + 1) * 0x9e3779b97f4a7c15; /* SplitMix64. */
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
    key = (key ^ key >> 27) * 0x94d049bb133111eb;
    return (key ^ key >> 31) | 1;
}
uint64_t lp_content_name(const char *name);

/* Multilinear hashing, at one product a cell: the keys are random and odd, so that a change in one
 * cell always shows, and changes in several cancel only by chance. */
static inline uint64_t lp_content_number(uint64_t key, double number) {
    uint64_t bits;
    memcpy(&bits, &(double){number + 0.0}, sizeof bits); /* -0 is 0. */
    return isnan(number) ? 0 : key * ((bits ^ bits >> 32) + 1);
}
uint64_t lp_content_text(uint64_t key, const char *text);

/* From `data->contents`, or from the values where those are all that the source held. */
uint64_t lp_data_content(const lp_data *data, size_t row);

static inline uint64_t lp_data_content_without_ids(const lp_data *data, size_t row) {
    return lp_data_content(data, row) - (data->id_contents ? data->id_contents[row] : 0);
}
