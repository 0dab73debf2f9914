/* The folder of --out, which holds the files of one run. */
#include "cli/cli.h"

#include "base/files/lock.h"
#include "base/files/names.h"
#include "base/files/paths.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the commands write there, but for a sweep's trials.csv, which is never removed. */
static const char *const results[] = {
    "result.json",     "report.html", "model.lp",     "labels.csv",
    "clusters.csv",    "accuracy.md", "accuracy.tex", "differences.md",
    "differences.tex", "cost.md",     "cost.tex",     "cost.svg",
    "error.svg",       "ranks.md",    "ranks.tex",    "ranks.svg"};

/* A commit blocks signals in its thread, the main one; any other thread would still take them. */
/* NOLINTBEGIN(bugprone-signal-handler): these are bare system calls. */
static void end_in_main_thread(int number) {
    if (gettid() == getpid())
        signal(number, SIG_DFL);
    tgkill(getpid(), getpid(), number);
}

/* NOLINTEND(bugprone-signal-handler) */

void cli_guard_commits(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < LP_COUNT(signals); i++)
        if (signal(signals[i], end_in_main_thread) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* A quota is then an error like a full disk. */
}

static lp_status path_of(cli *app, const char *name, const char **path) {
    return lp_format(&app->ctx, &app->arena, path, "%s/%s", cli_text(app, "out"), name);
}

static lp_status check_no_sweep(cli *app) {
    const char *path;
    LP_TRY(path_of(app, "trials.csv", &path));
    if (strcmp(app->command->choice.name, "sweep") == 0 || access(path, F_OK) != 0)
        return LP_OK;
    return LP_FAIL(&app->ctx, LP_IO_ERROR, "%s: holds a sweep's trials.csv; name another folder",
                   cli_text(app, "out"));
}

lp_status cli_check_out(cli *app) {
    bool has_folder = false;
    for (size_t i = 0; i < CLI_MOST_TABLES; i++)
        has_folder |= app->command->tables[i] == cli_out_settings;
    const char *folder = cli_text(app, "out"), *path;
    if (!has_folder || !folder)
        return LP_OK;
    if (!*folder)
        return LP_FAIL(&app->ctx, LP_BAD_OPTION, "--out needs a folder's name");
    for (size_t i = 0; i < LP_COUNT(results); i++) {
        LP_TRY(path_of(app, results[i], &path));
        if (i == 0 || access(path, F_OK) == 0)
            LP_TRY(lp_output_check(&app->ctx, path, false));
    }
    return check_no_sweep(app);
}

/* The drafts of a run that was killed are called NAME.PROCESS-TIME.part. */
static void remove_leftovers(const char *path) {
    LP_AUTO(lp_close_folder) DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        for (size_t i = 0; i < LP_COUNT(results); i++) {
            const char *name = entry->d_name;
            const size_t length = strlen(results[i]);
            if (strncmp(name, results[i], length) == 0 &&
                lp_name_fits(name + length, ".[0-9]*-[0-9]*.part") &&
                kill((pid_t)strtol(name + length + 1, NULL, 10), 0) != 0 && errno == ESRCH)
                unlinkat(dirfd(folder), name, 0);
        }
}

/* Old files go before any new one comes, so that not even a kill leaves some of each. One that is
 * not replaced goes only if it has the time of the old result.json: it was committed together with
 * that, and nobody has changed it since. */
static lp_status remove_earlier(cli *app, const lp_data *data, lp_outputs *outputs) {
    struct stat earlier = {0}, about;
    for (size_t i = 0; i < LP_COUNT(results); i++) {
        const char *path;
        LP_TRY(path_of(app, results[i], &path));
        if (lstat(path, &about) != 0 || !S_ISREG(about.st_mode))
            continue;
        if (i == 0)
            earlier = about;
        const bool stale = about.st_mtim.tv_sec == earlier.st_mtim.tv_sec &&
                           about.st_mtim.tv_nsec == earlier.st_mtim.tv_nsec &&
                           !lp_data_has_input(data, path);
        if (stale || lp_outputs_replace(outputs, path))
            LP_TRY(lp_outputs_remove(&app->ctx, outputs, path));
        else
            lp_note(&app->ctx, "%s is not of this run, and is left as it is", path);
    }
    return LP_OK;
}

static lp_status commit_alone(cli *app, const lp_data *data, lp_outputs *outputs) {
    LP_TRY(check_no_sweep(app));
    LP_TRY(remove_earlier(app, data, outputs));
    remove_leftovers(cli_text(app, "out"));
    return lp_data_commit(&app->ctx, data, outputs);
}

lp_status cli_commit_results(cli *app, const lp_data *data, lp_outputs *outputs) {
    const char *path;
    LP_TRY(path_of(app, ".labelprop.lock", &path));
    LP_TRY(lp_outputs_flush(&app->ctx, outputs));
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before); /* Or the lock's file would stay. */
    LP_LOCK(lock);
    lp_status status = lp_lock_take(&app->ctx, path, &lock);
    if (status == LP_OK) {
        status = commit_alone(app, data, outputs);
        unlink(path);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}
