#include "cli/cli.h"

#include "base/files/paths.h"
#include "cli/download.h"
#include "encoder/find.h"

#include <stdlib.h>
#include <string.h>

typedef struct options {
    const char *from, *out;
} options;

static const lp_setting settings[] = {
    {"from", "URL|DIR", "a mirror or a folder that has the files", LP_FIELD(TEXT, options, from)},
    {"out", "DIR", "where they go (an encoder to the cache, a data set to a folder of its name)",
     LP_FIELD(TEXT, options, out)},
    {0}};

static const char *const idx_files[] = {"train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz",
                                        "t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"};

static const struct data_set {
    const char *name, *address, *sha256[LP_COUNT(idx_files)];
} data_sets[] = {
    {"mnist",
     "https://ossci-datasets.s3.amazonaws.com/mnist",
     {
         "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
         "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
         "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
         "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
     }},
    {"fashion-mnist",
     "https://github.com/zalandoresearch/fashion-mnist/raw/master/data/fashion",
     {
         "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
         "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
         "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
         "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
     }},
};

static int without_slash(const char *path) {
    const size_t length = strlen(path);
    return (int)(length - (length && path[length - 1] == '/'));
}

/* Takes a file from the folder `nearby` if that has a sound copy. */
static lp_status fetch_file(cli *app, const options *places, const char *nearby, const char *name,
                            const char *sha256) {
    lp_context *ctx = &app->ctx;
    cli_download download = {.sha256 = sha256};
    LP_TRY(lp_format(ctx, &app->arena, &download.path, "%s/%s", places->out, name));
    LP_TRY(lp_format(ctx, &app->arena, &download.source, "%s/%s", nearby, name));
    if (!*nearby || !cli_has_sum(download.source, sha256))
        LP_TRY(lp_format(ctx, &app->arena, &download.source, "%.*s/%s", without_slash(places->from),
                         places->from, name));
    return cli_download_file(ctx, &download);
}

/* The weights come last, so that an encoder is found only once it is whole. */
static lp_status fetch_revision(cli *app, const lp_published *published, const char *revision,
                                options places) {
    const char *endpoint = getenv("HF_ENDPOINT");
    if (!endpoint || !*endpoint)
        endpoint = "https://huggingface.co";
    if (!places.from)
        LP_TRY(lp_format(&app->ctx, &app->arena, &places.from, "%.*s/%s/resolve/%s",
                         without_slash(endpoint), endpoint, published->name, revision));
    const lp_path hub = lp_hub_folder(published->name);
    for (size_t i = 0; i < LP_MODEL_FILES; i++)
        if (published->sha256[i])
            LP_TRY(
                fetch_file(app, &places, hub.text, lp_model_file_names[i], published->sha256[i]));
    return LP_OK;
}

/* From the main branch while that has the right files, since some mirrors keep no other. */
static lp_status fetch_encoder(cli *app, const lp_published *published, options *places) {
    lp_context *ctx = &app->ctx;
    if (!places->out)
        LP_TRY(
            lp_copy_text(ctx, &app->arena, lp_fetched_folder(published->name).text, &places->out));
    if (!*places->out)
        return LP_FAIL(ctx, LP_IO_ERROR, "neither HOME nor LABELPROP_CACHE is set");
    const lp_status status = fetch_revision(app, published, "main", *places);
    const lp_context first = *ctx;
    if (status != LP_OK && (status != LP_BAD_INPUT || places->from ||
                            fetch_revision(app, published, published->revision, *places) != LP_OK))
        return lp_context_adopt(ctx, &first, status);
    cli_row(app, "Encoder", "%s, under the %s licence", published->name, published->licence);
    return LP_OK;
}

static lp_status fetch_data_set(cli *app, const char *name, options *places) {
    const struct data_set *set = data_sets;
    while (strcmp(name, set->name) != 0)
        if (++set == data_sets + LP_COUNT(data_sets))
            return LP_FAIL(&app->ctx, LP_BAD_OPTION,
                           "cannot fetch '%s'; there are pictures, text, mnist and fashion-mnist",
                           name);
    places->from = places->from ? places->from : set->address;
    places->out = places->out ? places->out : set->name;
    for (size_t i = 0; i < LP_COUNT(idx_files); i++)
        LP_TRY(fetch_file(app, places, "", idx_files[i], set->sha256[i]));
    return LP_OK;
}

static lp_status fetch(cli *app) {
    options places = {0};
    LP_TRY(cli_apply(app, settings, &places));
    if (places.out && !*places.out)
        return LP_FAIL(&app->ctx, LP_BAD_OPTION, "--out needs a folder's name");
    const char *name = app->operands[0], *folder;
    const lp_published *published = lp_published_called(name);
    LP_TRY(published ? fetch_encoder(app, published, &places) : fetch_data_set(app, name, &places));
    cli_row(app, "Folder", "%s", places.out);
    LP_TRY(lp_spell_name(&app->ctx, &app->arena, places.out, &folder));
    json_auto_t *result =
        json_pack("{s:s, s:s}", "name", published ? published->name : name, "folder", folder);
    return cli_json(app, result);
}

const cli_command cli_fetch = {
    .choice = {"fetch", "download an encoder for pictures or text, or a data set"},
    .operands = "pictures|text|mnist|fashion-mnist",
    .least = 1,
    .most = 1,
    .run = fetch,
    .tables = {settings}};
