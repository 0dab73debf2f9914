#include "dataset/identity/match_names.h"

#include "base/ascii.h"
#include "base/lookup.h"
#include "base/number.h"
#include "image/image.h"

#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <uninorm.h>
#include <unistr.h>

enum { SEVERAL = -2 };

typedef char name_room[PATH_MAX];

const char *lp_last_part(const char *path) {
    while (strpbrk(path, "/\\"))
        path = strpbrk(path, "/\\") + 1;
    return path;
}

/* ---- Forms of a name. Each is made from the plain one, which it may overwrite. ---- */

static bool is_ascii(const char *text) {
    while (*text > 0)
        text++;
    return !*text;
}

/* Composes accents, and takes a byte that is not UTF-8 for Latin-1. */
static void compose(name_room name, bool lower) {
    uint8_t valid[2 * PATH_MAX];
    size_t size = 0, length = PATH_MAX - 1;
    for (const uint8_t *next = (const uint8_t *)name; *next;) {
        ucs4_t letter = *next;
        const int used = u8_strmbtouc(&letter, next);
        size += (size_t)u8_uctomb(valid + size, used > 0 ? letter : *next, 4);
        next += used > 0 ? used : 1;
    }
    uint8_t *made = lower ? u8_tolower(valid, size, NULL, UNINORM_NFC, (uint8_t *)name, &length)
                          : u8_normalize(UNINORM_NFC, valid, size, (uint8_t *)name, &length);
    if (made == (uint8_t *)name)
        name[length] = '\0';
    else
        free(made);
}

static void make_plain(const char *name, name_room plain) {
    size_t length = 0;
    for (; *name && length < PATH_MAX - 1; name++) {
        char byte = *name;
        if (byte == '%' && isxdigit((uint8_t)name[1]) && isxdigit((uint8_t)name[2])) {
            byte = (char)strtol((char[]){name[1], name[2], '\0'}, NULL, 16);
            name += 2;
        }
        plain[length++] = (char)(byte == '\\' ? '/' : byte);
        if (length == 2 && memcmp(plain, "./", 2) == 0)
            length = 0;
    }
    plain[length] = '\0';
    if (!is_ascii(plain))
        compose(plain, false);
}

static const char *as_plain(char *plain) {
    return plain;
}

static const char *as_lower(char *plain) {
    for (char *next = plain; *next; next++)
        *next = (char)lp_ascii_lower(*next);
    if (!is_ascii(plain))
        compose(plain, true);
    return plain;
}

/* As after a spreadsheet, or on a file system without letter case. */
static const char *as_retyped(char *plain) {
    double number;
    if (strlen(plain) > DBL_DIG || !lp_parse_number(plain, &number))
        return as_lower(plain);
    return memcpy(plain, lp_write_number(number, 17).text, sizeof(lp_number_text));
}

static const char *as_last_part(char *plain) {
    return lp_last_part(as_lower(plain));
}

static const char *as_stem(char *plain) {
    if (lp_image_type_of_name(lp_last_part(plain)))
        *strrchr(plain, '.') = '\0';
    return lp_last_part(as_lower(plain));
}

/* ---- Ways to compare, from the strictest ---- */

typedef struct way {
    const char *(*form)(char *plain); /* NULL for the name as it is. */
    /* NULL, or the bytes behind which a given name, or an own one, may begin anew. */
    const char *given_cuts, *own_cuts;
    enum {
        ALWAYS,
        IF_UNLIKE,  /* If no two own names have the same last part, or as a last resort. */
        LAST_RESORT /* While most names are unmatched: the file as a whole spells them so. */
    } when;
} way;

static const way ways[] = {
    {NULL},
    {as_plain},
    {as_retyped},
    {as_lower, .given_cuts = "/", .when = IF_UNLIKE},
    {as_lower, .own_cuts = "/", .when = IF_UNLIKE},
    {as_last_part, .when = IF_UNLIKE},
    {as_stem, .when = LAST_RESORT},
    {as_last_part, .given_cuts = "-_= ", .when = LAST_RESORT},
};

typedef struct matcher {
    const lp_texts *own, *given;
    int32_t *places;
    size_t matched, named;
    bool *claimed; /* Of the own names, by a stricter way. */
} matcher;

/* The own names in one form. A name may have several entries. */
typedef struct form_index {
    lp_lookup lookup;
    int32_t *place_of; /* At a key's first entry: the name that has it, or SEVERAL. */
    bool distinct;     /* There is no SEVERAL. */
} form_index;

static const char *form_of(const way *w, const char *name, name_room room) {
    if (!w->form)
        return name;
    make_plain(name, room);
    return w->form(room);
}

static const char *next_cut(const char *text, const char *cuts) {
    const char *cut = cuts ? strpbrk(text, cuts) : NULL;
    return cut ? cut + 1 : NULL;
}

static lp_status index_names(lp_context *ctx, lp_arena *arena, const lp_texts *own, const way *w,
                             form_index *index) {
    lp_buffer keys = {0}, places = {0};
    name_room room;
    for (int32_t place = 0; place < (int32_t)own->count; place++)
        for (const char *text = form_of(w, own->at[place], room); text;
             text = next_cut(text, w->own_cuts)) {
            const uint64_t key = lp_key_of_text(text);
            LP_TRY(lp_buffer_append(ctx, arena, &keys, &key, sizeof key));
            LP_TRY(lp_buffer_append(ctx, arena, &places, &place, sizeof place));
        }
    const size_t count = keys.size / sizeof(uint64_t);
    *index = (form_index){.place_of = places.data, .distinct = true};
    LP_TRY(lp_lookup_new(ctx, arena, keys.data, count, &index->lookup));
    for (size_t entry = 0; entry < count; entry++) {
        int32_t *first =
            &index->place_of[lp_lookup_first(&index->lookup, index->lookup.keys[entry])];
        if (*first != SEVERAL && strcmp(own->at[*first], own->at[index->place_of[entry]]) != 0) {
            *first = SEVERAL;
            index->distinct = false;
        }
    }
    return LP_OK;
}

/* The longest ending that is known decides. */
static int32_t look_up(const form_index *index, const way *w, const char *name) {
    name_room room;
    for (const char *text = form_of(w, name, room); text; text = next_cut(text, w->given_cuts)) {
        const int32_t entry = lp_lookup_first(&index->lookup, lp_key_of_text(text));
        if (entry != LP_NO_ITEM)
            return index->place_of[entry];
    }
    return LP_NO_ITEM;
}

static lp_status try_way(lp_context *ctx, matcher *m, const way *w) {
    LP_SCRATCH(scratch);
    form_index index;
    int32_t *found;
    const char **claimant; /* Of each own name. */
    bool *contested;
    LP_TRY(index_names(ctx, &scratch, m->own, w, &index));
    LP_NEW(ctx, &scratch, found, m->given->count);
    LP_NEW(ctx, &scratch, claimant, m->own->count);
    LP_NEW(ctx, &scratch, contested, m->own->count);
    for (size_t i = 0; i < m->given->count; i++) {
        const char *name = m->given->at[i];
        found[i] = name && m->places[i] == LP_NO_ITEM ? look_up(&index, w, name) : LP_NO_ITEM;
        if (found[i] < 0)
            continue;
        contested[found[i]] |=
            m->claimed[found[i]] || (claimant[found[i]] && strcmp(claimant[found[i]], name) != 0);
        claimant[found[i]] = name;
    }
    for (size_t i = 0; i < m->given->count; i++)
        if (found[i] >= 0 && !contested[found[i]]) {
            m->places[i] = found[i];
            m->claimed[found[i]] = true;
            m->matched++;
        }
    return LP_OK;
}

lp_status lp_match_row_names(lp_context *ctx, lp_arena *arena, const lp_texts *own,
                             const lp_texts *given, int32_t **places) {
    LP_SCRATCH(scratch);
    matcher m = {.own = own, .given = given};
    LP_NEW(ctx, arena, m.places, given->count);
    LP_NEW(ctx, &scratch, m.claimed, own->count);
    for (size_t i = 0; i < given->count; i++) {
        m.places[i] = LP_NO_ITEM;
        m.named += given->at[i] != NULL;
    }
    *places = m.places;
    const bool paths = own->count && strchr(lp_last_part(own->at[0]), '.') &&
                       !lp_parse_number(own->at[0], &(double){0});
    form_index last_parts = {0};
    for (const way *w = ways; w < ways + LP_COUNT(ways) && m.matched < m.named; w++) {
        if (w->when != ALWAYS && !paths)
            break;
        if (w->when == IF_UNLIKE && !last_parts.place_of)
            LP_TRY(index_names(ctx, &scratch, own, &(way){as_last_part}, &last_parts));
        if (w->when == ALWAYS || (w->when == IF_UNLIKE && last_parts.distinct) ||
            2 * m.matched < lp_min(m.named, own->count))
            LP_TRY(try_way(ctx, &m, w));
    }
    return LP_OK;
}
