/* Each class that a person labels with has a slot, a number from 1 on that gives it its key and its
 * colour. The answers' lines keep it, so it outlasts a restart. The first ten slots go with the
 * digits 1 to 9 and 0, and a class that is called by a digit takes that one. */
#pragma once

#include "answers/answers.h"

#define LP_SLOT_DIGITS "1234567890"

enum { LP_DIGIT_SLOTS = 10, LP_LAST_SLOT = LP_MOST_CLASSES + LP_DIGIT_SLOTS };

/* A class that is on offer whether or not it has answers. */
typedef struct lp_offer {
    const char *name;
    uint16_t slot; /* The one that it had last, or 0. */
} lp_offer;

typedef struct lp_slots {
    lp_classes classes; /* Those on offer, and then the others as the lines first name them. */
    uint16_t *of_class;
    int32_t *class_of_line;
} lp_slots;

/* `offers` is a list of lp_offer. */
lp_status lp_slots_deal(lp_context *ctx, lp_arena *arena, const lp_data *data,
                        const lp_answers *lines, const lp_buffer *offers, lp_slots *slots);
/* Writes its class's slot on each line. */
lp_status lp_slots_mark(lp_context *ctx, const lp_data *data, const lp_buffer *offers,
                        lp_answers *lines);
