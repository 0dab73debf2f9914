#include "base/files/names.h"

#include "base/ascii.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct list {
    const char *const *names;
    int (*compare)(const char *a, const char *b);
} list;

static int by_name(const void *a, const void *b, void *user) {
    const list *l = user;
    const size_t i = *(const size_t *)a, j = *(const size_t *)b;
    const int side = l->compare(l->names[i], l->names[j]);
    return side ? side : (i > j) - (i < j);
}

static lp_status sort(lp_context *ctx, lp_arena *arena, list l, size_t count, size_t **order) {
    LP_NEW(ctx, arena, *order, count);
    for (size_t i = 0; i < count; i++)
        (*order)[i] = i;
    qsort_r(*order, count, sizeof **order, by_name, &l);
    return LP_OK;
}

lp_status lp_match_names(lp_context *ctx, lp_arena *arena, const lp_texts *have,
                         const lp_texts *want, bool any_case, size_t **places) {
    int (*compare)(const char *, const char *) = any_case ? lp_strcasecmp : strcmp;
    LP_SCRATCH(scratch);
    size_t *had, *wanted;
    LP_TRY(sort(ctx, &scratch, (list){have->at, compare}, have->count, &had));
    LP_TRY(sort(ctx, &scratch, (list){want->at, compare}, want->count, &wanted));
    LP_NEW(ctx, arena, *places, want->count);
    for (size_t i = 0, j = 0; j < want->count; j++) {
        const char *name = want->at[wanted[j]];
        while (i < have->count && compare(have->at[had[i]], name) < 0)
            i++;
        const bool found = i < have->count && compare(have->at[had[i]], name) == 0;
        (*places)[wanted[j]] = found ? had[i++] : LP_UNMATCHED;
    }
    return LP_OK;
}

static const char *copy_lower(char *copy, size_t room, const char *text, size_t length) {
    length = lp_min(length, room - 1);
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)lp_ascii_lower(text[i]);
    copy[length] = '\0';
    return copy;
}

/* fnmatch has alternatives of its own, but allocates for them, which may fail; and it folds case by
 * the locale. */
bool lp_name_fits(const char *name, const char *patterns) {
    char lower[PATH_MAX], pattern[64];
    copy_lower(lower, sizeof lower, name, strlen(name));
    for (;; patterns++) {
        const size_t length = strcspn(patterns, "|");
        if (fnmatch(copy_lower(pattern, sizeof pattern, patterns, length), lower, 0) == 0)
            return true;
        patterns += length;
        if (!*patterns)
            return false;
    }
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void lp_sort_texts(lp_texts *texts) {
    if (texts->count)
        qsort(texts->at, texts->count, sizeof *texts->at, by_bytes);
}

lp_name_list lp_list_names(const lp_texts *names) {
    enum { ROOM = 300 };
    lp_name_list listed = {""};
    size_t count = 0, length = 0;
    for (; count < names->count && length + strlen(names->at[count]) < ROOM; count++)
        length +=
            (size_t)sprintf(listed.text + length, "%s%s", count ? ", " : "", names->at[count]);
    if (count < names->count)
        sprintf(listed.text + length, " and %zu more", names->count - count);
    return listed;
}
