#include "answers/slots.h"

#include <string.h>

/* The slot that most of a class's lines have, by Boyer and Moore's vote. A line whose label was
 * changed in a spreadsheet still has the slot of the old one. */
typedef struct wish {
    uint16_t slot;
    size_t lead;
} wish;

static void vote(wish *w, uint16_t slot) {
    if (!w->lead)
        w->slot = slot;
    w->lead = w->slot == slot ? w->lead + 1 : w->lead - 1;
}

/* `holders` has the class of each slot, counted from 1. */
static void grant(lp_slots *slots, size_t *holders, size_t class, size_t slot) {
    if (slot && !slots->of_class[class] && !holders[slot]) {
        slots->of_class[class] = (uint16_t)slot;
        holders[slot] = class + 1;
    }
}

static void grant_wishes(lp_slots *slots, size_t *holders, const wish *wishes) {
    for (size_t c = 0; c < slots->classes.names.count; c++) {
        const size_t rival = holders[wishes[c].slot];
        if (rival && wishes[rival - 1].lead < wishes[c].lead)
            slots->of_class[rival - 1] = (uint16_t)(holders[wishes[c].slot] = 0);
        grant(slots, holders, c, wishes[c].slot);
    }
}

/* Where classes are numbers, the digits are kept for them. */
static void grant_the_rest(lp_slots *slots, size_t *holders) {
    static const char digits[] = LP_SLOT_DIGITS;
    const lp_texts *names = &slots->classes.names;
    size_t next = 1;
    for (size_t c = 0; c < names->count; c++) {
        const char *name = names->at[c];
        if (name[strspn(name, digits)])
            continue;
        next = LP_DIGIT_SLOTS + 1;
        if (!name[1])
            grant(slots, holders, c, (size_t)(strchr(digits, *name) - digits) + 1);
    }
    for (size_t c = 0; c < names->count; c++)
        while (!slots->of_class[c])
            grant(slots, holders, c, next++);
}

lp_status lp_slots_deal(lp_context *ctx, lp_arena *arena, const lp_data *data,
                        const lp_answers *lines, const lp_buffer *offers, lp_slots *slots) {
    const lp_offer *offered = offers->data;
    const size_t offer_count = offers->size / sizeof *offered;
    *slots = (lp_slots){.classes.exact = data->classes.exact};
    for (size_t i = 0; i < offer_count; i++)
        LP_TRY(lp_classes_add(ctx, arena, &slots->classes, offered[i].name, &(int32_t){0}));
    LP_NEW(ctx, arena, slots->class_of_line, lines->count);
    for (size_t i = 0; i < lines->count; i++)
        LP_TRY(lp_classes_add(ctx, arena, &slots->classes, lines->at[i].label,
                              &slots->class_of_line[i]));

    LP_SCRATCH(scratch);
    wish *wishes;
    size_t *holders;
    LP_NEW(ctx, arena, slots->of_class, slots->classes.names.count);
    LP_NEW(ctx, &scratch, wishes, slots->classes.names.count);
    LP_NEW(ctx, &scratch, holders, LP_LAST_SLOT + 1);
    for (size_t i = 0; i < lines->count; i++)
        if (lines->at[i].label && lines->at[i].slot)
            vote(&wishes[slots->class_of_line[i]], lines->at[i].slot);
    grant_wishes(slots, holders, wishes);
    for (size_t i = 0; i < offer_count; i++)
        grant(slots, holders, (size_t)lp_classes_find(&slots->classes, offered[i].name),
              offered[i].slot);
    grant_the_rest(slots, holders);
    return LP_OK;
}

lp_status lp_slots_mark(lp_context *ctx, const lp_data *data, const lp_buffer *offers,
                        lp_answers *lines) {
    LP_SCRATCH(scratch);
    lp_slots slots;
    LP_TRY(lp_slots_deal(ctx, &scratch, data, lines, offers, &slots));
    for (size_t i = 0; i < lines->count; i++)
        lines->at[i].slot = lines->at[i].label ? slots.of_class[slots.class_of_line[i]] : 0;
    return LP_OK;
}
