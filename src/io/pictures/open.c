/* What the folders around pictures say: which are the pool and the test set, and their classes. */
#include "io/pictures/pictures.h"

#include "base/files/names.h"
#include "base/files/paths.h"
#include "io/documents.h"
#include "io/parts.h"
#include "io/pictures/list.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The listed pictures below one folder. */
typedef struct folder {
    const lp_listed *first, *end;
    size_t length; /* Of its path in their names, with the slash. */
} folder;

typedef struct folder_name {
    char text[3 * NAME_MAX + 1];
} folder_name;

/* The subfolder that starts at `first`. A picture that lies loose comes as one with no name. */
static folder child_at(folder parent, const lp_listed *first) {
    const char *slash = strchr(first->name + parent.length, '/');
    folder child = {first, first + 1, slash ? (size_t)(slash + 1 - first->name) : parent.length};
    while (slash && child.end < parent.end && !strncmp(child.end->name, first->name, child.length))
        child.end++;
    return child;
}

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (folder child = {.end = (parent).first};                                                   \
         child.end < (parent).end && (child = child_at(parent, child.end), true);)

/* Its path from `start` on. */
static folder_name name_from(folder f, size_t start) {
    folder_name name;
    snprintf(name.text, sizeof name.text, "%.*s",
             f.length > start ? (int)(f.length - start - 1) : 0, f.first->name + start);
    return name;
}

static bool is_unlabelled(folder child, folder parent) {
    return child.length == parent.length ||
           lp_name_fits(name_from(child, parent.length).text, "unlabelled*|unlabeled*");
}

/* How many of a folder's pictures lie in subfolders. */
static size_t count_nested(folder f) {
    size_t count = 0;
    for (const lp_listed *listed = f.first; listed < f.end; listed++)
        count += strchr(listed->name + f.length, '/') != NULL;
    return count;
}

/* A folder's subfolders, but for those of unlabelled pictures. */
typedef struct children {
    size_t count, others;   /* The others are named as no part. */
    folder parts[LP_PARTS]; /* One of each kind. */
    folder last;
} children;

static children find_children(folder parent) {
    children found = {0};
    FOR_EACH_CHILD(child, parent) {
        if (is_unlabelled(child, parent))
            continue;
        const lp_part part = lp_part_called(name_from(child, parent.length).text);
        found.count++;
        found.others += part == LP_NO_PART;
        found.parts[part] = found.last = child;
    }
    return found;
}

static folder test_set(const children *found) {
    return found->parts[found->parts[LP_TEST].first ? LP_TEST : LP_VALIDATION];
}

/* Beside other subfolders, and without a test set, "train" is a class. */
static bool are_parts(const children *found) {
    return found->parts[LP_POOL].first && (test_set(found).first || !found->others);
}

/* Passes through folders that only hold one more level of folders. */
static folder descend(folder f, bool stop_at_parts) {
    for (;;) {
        const children found = find_children(f);
        if (found.count != 1 || (stop_at_parts && are_parts(&found)) ||
            2 * count_nested(found.last) <= (size_t)(found.last.end - found.last.first))
            return f;
        f = found.last;
    }
}

/* ---- Rows ---- */

/* A part while it is put together. */
typedef struct builder {
    lp_data *data;
    lp_buffer pictures, labels;
} builder;

static lp_status add_row(lp_context *ctx, builder *b, const lp_listed *listed, const char *name,
                         int32_t label) {
    lp_data *data = b->data;
    LP_TRY(lp_texts_add(ctx, &data->arena, &data->row_names, name));
    LP_TRY(lp_buffer_append(ctx, &data->arena, &b->labels, &label, sizeof label));
    return lp_buffer_append(ctx, &data->arena, &b->pictures, &listed->picture, sizeof(lp_picture));
}

/* The part's folder, in the order of its names. */
static lp_status add_part(lp_context *ctx, builder *b, folder part, bool labelled) {
    lp_data *data = b->data;
    const folder level = descend(part, false);
    for (const lp_listed *listed = part.first; listed < level.first; listed++)
        LP_TRY(add_row(ctx, b, listed, listed->name + part.length, LP_NO_CLASS));
    folder merged = {0};
    FOR_EACH_CHILD(child, level) {
        int32_t label = LP_NO_CLASS;
        if (labelled && !is_unlabelled(child, level))
            LP_TRY(lp_classes_add_exact(ctx, &data->arena, &data->classes,
                                        name_from(child, level.length).text, &label));
        for (const lp_listed *listed = child.first; listed < child.end; listed++) {
            LP_TRY(add_row(ctx, b, listed, listed->name + part.length, label));
            if (label != LP_NO_CLASS && !merged.first && strchr(listed->name + child.length, '/'))
                merged = child_at(child, listed);
        }
    }
    for (const lp_listed *listed = level.end; listed < part.end; listed++)
        LP_TRY(add_row(ctx, b, listed, listed->name + part.length, LP_NO_CLASS));
    if (merged.first)
        lp_note(ctx, "%s: deeper folders, such as %s, count as the class that they lie in",
                data->source, name_from(merged, part.length).text);
    return LP_OK;
}

/* Unlabelled pictures beside the pool's folder join it, with their paths from there. */
static lp_status add_outsiders(lp_context *ctx, builder *b, const lp_listed *first,
                               const lp_listed *end, folder pool) {
    for (const lp_listed *listed = first; listed < end; listed++) {
        LP_SCRATCH(scratch);
        const char *name = listed->name;
        for (size_t i = 0; i < pool.length; i++)
            if (pool.first->name[i] == '/')
                LP_TRY(lp_format(ctx, &scratch, &name, "../%s", name));
        LP_TRY(add_row(ctx, b, listed, name, LP_NO_CLASS));
    }
    return LP_OK;
}

/* `level` has the parts; all that lies outside it is unlabelled. */
static lp_status add_the_rest(lp_context *ctx, builder *b, folder all, folder level, folder pool,
                              folder test) {
    LP_SCRATCH(scratch);
    lp_texts left_out = {0};
    const lp_data *data = b->data;
    const size_t before = data->row_names.count;
    LP_TRY(add_outsiders(ctx, b, all.first, level.first, pool));
    FOR_EACH_CHILD(child, level) {
        if (is_unlabelled(child, level))
            LP_TRY(add_outsiders(ctx, b, child.first, child.end, pool));
        else if (child.first != pool.first && child.first != test.first)
            LP_TRY(lp_texts_add(ctx, &scratch, &left_out, name_from(child, 0).text));
    }
    LP_TRY(add_outsiders(ctx, b, level.end, all.end, pool));
    if (data->row_names.count > before)
        lp_note(ctx, "%s: %zu unlabelled files beside %s join the pool", data->source,
                data->row_names.count - before, name_from(pool, 0).text);
    if (left_out.count)
        lp_note(ctx, "%s: only its pool and test set are read; left out: %s", data->source,
                lp_list_names(&left_out).text);
    return LP_OK;
}

/* The album takes a copy of the paths, which are still the listing's. */
static lp_status finish(lp_context *ctx, const builder *b, lp_archive *archive) {
    lp_data *data = b->data;
    data->format = "pictures";
    data->values.rows = data->row_names.count;
    data->labels = data->classes.names.count ? b->labels.data : NULL;
    const lp_album listed = {.pictures = b->pictures.data, .archive = archive};
    return lp_album_subset(ctx, &data->arena, &listed, NULL, data->values.rows, &data->album);
}

static lp_status add_test_set(lp_context *ctx, folder test, const lp_request *request,
                              lp_archive *archive, lp_data *pool) {
    LP_SCRATCH(scratch);
    const char *source;
    const bool slash = pool->source[strlen(pool->source) - 1] == '/';
    LP_TRY(lp_format(ctx, &scratch, &source, "%s%s%s", pool->source, slash ? "" : "/",
                     name_from(test, 0).text));
    LP_TRY(lp_data_new(ctx, source, &pool->test));
    builder b = {.data = pool->test};
    LP_TRY(add_part(ctx, &b, test, !request->options->no_labels));
    LP_TRY(finish(ctx, &b, archive));
    if (request->labels_only && !pool->test->labels)
        lp_data_free(LP_TAKE(pool->test));
    return LP_OK;
}

static lp_status arrange(lp_context *ctx, const lp_listing *listing, const lp_request *request,
                         lp_archive *archive, lp_data *data) {
    const lp_read_options *options = request->options;
    data->strays = listing->strays;
    if (data->strays)
        lp_note(ctx, "%s: %zu of its files are not %s, and are skipped", data->source, data->strays,
                listing->of_texts ? "texts" : "pictures");
    const folder all = {listing->at, listing->at + listing->count, 0}, level = descend(all, true);
    const children found = find_children(level);
    const bool parts = are_parts(&found);
    const bool labelled =
        !options->no_labels && (request->labels_only || !options->labels || request->like);
    const folder pool = parts ? found.parts[LP_POOL] : all;
    const folder test = test_set(&found);
    builder b = {.data = data};
    LP_TRY(add_part(ctx, &b, pool, labelled));
    if (parts)
        LP_TRY(add_the_rest(ctx, &b, all, level, pool, test));
    LP_TRY(finish(ctx, &b, archive));
    if (data->labels && !request->like && !request->labels_only)
        lp_note(ctx, "%s: its subfolders are taken as labels: %s", data->source,
                lp_list_names(&data->classes.names).text);
    if (!data->labels && request->labels_only)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no labels", data->source);
    return parts && test.first ? add_test_set(ctx, test, request, archive, data) : LP_OK;
}

lp_status lp_pictures_open_folder(lp_context *ctx, const char *path, const lp_request *request,
                                  lp_data *data) {
    LP_SCRATCH(scratch);
    lp_listing listing = {0};
    LP_TRY(lp_list_folder(ctx, &scratch, path, &listing));
    if (!listing.count) {
        listing = (lp_listing){.of_texts = true};
        LP_TRY(lp_list_folder(ctx, &scratch, path, &listing));
    }
    if (!listing.count)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: holds no pictures, no texts, and no file such as train.csv or "
                       "train-images-idx3-ubyte.gz",
                       path);
    LP_TRY(lp_copy_text(ctx, &data->arena, path, &data->folder));
    LP_TRY(
        lp_buffer_append(ctx, &data->arena, &data->files, listing.files.data, listing.files.size));
    LP_TRY(arrange(ctx, &listing, request, NULL, data));
    for (lp_data *part = data; listing.of_texts && part; part = part->test)
        LP_TRY(lp_documents_load(ctx, request->options, part));
    return LP_OK;
}

lp_status lp_pictures_open_archive(lp_context *ctx, lp_archive *archive, const lp_request *request,
                                   lp_data *data) {
    LP_SCRATCH(scratch);
    lp_listing listing = {0};
    LP_TRY(lp_list_archive(ctx, &scratch, archive, &listing));
    return listing.count ? arrange(ctx, &listing, request, archive, data) : LP_OK;
}

lp_status lp_read_picture(lp_context *ctx, lp_input *input, const lp_request *request,
                          lp_data *data) {
    LP_UNUSED(request);
    LP_SCRATCH(scratch);
    lp_listed listed = {.picture = {.path = input->name}};
    builder b = {.data = data};
    LP_TRY(lp_spell_name(ctx, &scratch, lp_base_name(input->name), &listed.name));
    LP_TRY(add_row(ctx, &b, &listed, listed.name, LP_NO_CLASS));
    LP_TRY(finish(ctx, &b, NULL));
    LP_TRY(lp_input_peek(ctx, input, SIZE_MAX));
    LP_TRY(lp_buffer_reserve(ctx, &data->arena, &data->album.only, input->head_size + 1));
    return lp_buffer_append(ctx, &data->arena, &data->album.only, input->head, input->head_size);
}
