#include "encoder/find.h"

#include "base/files/paths.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A folder below the one that a variable of the environment names. */
typedef struct home {
    const char *variable, *below;
} home;

static LP_PRINTF(1) lp_path path_of(const char *format, ...) {
    lp_path path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
        *path.text = '\0';
    va_end(arguments);
    return path;
}

static lp_path in_first_home(const home *homes, const char *part, const char *name) {
    for (; homes->variable; homes++) {
        const char *top = getenv(homes->variable);
        if (top && *top)
            return path_of("%s%s/%s%s", top, homes->below, part, name);
    }
    return (lp_path){""};
}

lp_path lp_cache_path(const char *part, const char *name) {
    static const home homes[] = {{"LABELPROP_CACHE", ""},
                                 {"XDG_CACHE_HOME", "/labelprop"},
                                 {"HOME", "/.cache/labelprop"},
                                 {0}};
    return in_first_home(homes, path_of("%s/", part).text, name);
}

lp_path lp_fetched_folder(const char *name) {
    return lp_cache_path("encoders", lp_base_name(name));
}

static bool has_weights(const lp_path *folder) {
    return *folder->text &&
           access(path_of("%s/%s", folder->text, lp_model_file_names[LP_WEIGHTS_FILE]).text,
                  F_OK) == 0;
}

/* The main branch's snapshot if it has the weights, and otherwise any that has. */
lp_path lp_hub_folder(const char *name) {
    static const home homes[] = {{"HF_HUB_CACHE", ""},
                                 {"HF_HOME", "/hub"},
                                 {"XDG_CACHE_HOME", "/huggingface/hub"},
                                 {"HOME", "/.cache/huggingface/hub"},
                                 {0}};
    const int owner = (int)strcspn(name, "/");
    const lp_path model = in_first_home(
        homes, "models--",
        path_of("%.*s%s%s", owner, name, name[owner] ? "--" : "", name + owner + !!name[owner])
            .text);
    char revision[64] = "";
    FILE *main_branch = fopen(path_of("%s/refs/main", model.text).text, "re");
    if (main_branch) {
        if (fscanf(main_branch, "%63s", revision) != 1)
            *revision = '\0';
        fclose(main_branch);
    }
    lp_path found = {""};
    LP_AUTO(lp_close_folder) DIR *snapshots = opendir(path_of("%s/snapshots", model.text).text);
    for (const struct dirent *entry; snapshots && (entry = readdir(snapshots));) {
        const lp_path folder = path_of("%s/snapshots/%s", model.text, entry->d_name);
        if (has_weights(&folder) && (!*found.text || strcmp(entry->d_name, revision) == 0))
            found = folder;
    }
    return found;
}

static lp_path find_named(const char *name) {
    const lp_path own = lp_fetched_folder(name);
    return has_weights(&own) ? own : lp_hub_folder(name);
}

bool lp_is_fetched(const lp_published *published) {
    return *find_named(published->name).text;
}

static lp_status open_published(lp_context *ctx, const lp_published *published,
                                lp_encoder *encoder) {
    const lp_path folder = find_named(published->name);
    if (!*folder.text)
        return LP_FAIL(ctx, LP_IO_ERROR, "the encoder %s is not here; labelprop fetch %s gets it",
                       published->name, published->nickname);
    lp_status status = lp_encoder_open(ctx, folder.text, encoder);
    if (status == LP_OK && encoder->weights_sum != published->weights_sum)
        status = LP_FAIL(ctx, LP_BAD_INPUT, "%s: has the wrong checksum", encoder->tensors.name);
    if (status != LP_OK && status != LP_NO_MEMORY)
        return LP_FAIL(ctx, status, "%s; labelprop fetch %s gets a sound copy", ctx->message,
                       published->nickname);
    encoder->name = published->name;
    return status;
}

lp_status lp_encoder_find(lp_context *ctx, const char *name, lp_encoder *encoder) {
    const lp_published *published = lp_published_called(name);
    lp_path folder = path_of("%s", name);
    if (published && !has_weights(&folder))
        return open_published(ctx, published, encoder);
    const bool local = lp_is_folder(name) && realpath(name, folder.text);
    if (!local)
        folder = find_named(name);
    if (!*folder.text)
        return LP_FAIL(ctx, LP_IO_ERROR,
                       "the encoder %s is neither a folder nor a model in the Hugging Face cache",
                       name);
    LP_TRY(lp_encoder_open(ctx, local ? name : folder.text, encoder));
    return lp_copy_text(ctx, &encoder->arena, local ? folder.text : name, &encoder->name);
}

lp_status lp_encoder_for(lp_context *ctx, lp_arena *arena, const lp_data *data, lp_encoder *encoder,
                         lp_subjects *subjects) {
    const char *name = lp_encoder_wanted(data);
    if (strcmp(name, "none") == 0)
        return LP_FAIL(ctx, LP_BAD_OPTION, "this needs an encoder, so not `encoder=none`");
    const lp_medium medium = lp_medium_of(data);
    if (!lp_data_has_medium(data))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no %s for an encoder", data->source,
                       medium == LP_PICTURES ? "grey or RGB images" : "pictures and no `text`");
    const lp_published *usual = &lp_published_encoders[medium];
    LP_TRY(lp_encoder_find(ctx, strcmp(name, "auto") == 0 ? usual->name : name, encoder));
    if (encoder->config.medium != medium)
        return LP_FAIL(ctx, LP_BAD_OPTION, "the encoder %s is for %s, but %s has %s", name,
                       lp_published_encoders[encoder->config.medium].nickname, data->source,
                       usual->nickname);
    LP_TRY(lp_subjects_of(ctx, arena, data, subjects));
    subjects->side = encoder->config.side;
    return LP_OK;
}
