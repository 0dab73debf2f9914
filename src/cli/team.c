#include "cli/team.h"

#include "cli/cli.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* From a worker to rank 0, which answers WANT with a batch's number. */
typedef struct message {
    enum { WANT, OUTCOME, GOODBYE } kind;
    uint64_t plan_digest;
    size_t number; /* The end of the wanted batches, or the trial. */
    lp_outcome outcome;
} message;

/* Open MPI's mpirun sets the first, and Slurm's srun one of the others. */
static bool is_launched(void) {
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

static lp_status load_link(lp_context *ctx, const cli_mpi_link **link) {
    static const char *const folders[] = {LP_MODULE_FOLDERS};
    char program[PATH_MAX], path[2 * PATH_MAX];
    const char *home = realpath("/proc/self/exe", program) ? dirname(program) : NULL;
    for (size_t i = 0; home && i < LP_COUNT(folders); i++) {
        snprintf(path, sizeof path, "%s/%s/labelprop-mpi.so", home, folders[i]);
        if (access(path, F_OK) != 0)
            continue;
        void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL); /* MPI's own plug-ins need global. */
        *link = module ? dlsym(module, "cli_mpi") : NULL;
        return *link ? LP_OK : LP_FAIL(ctx, LP_IO_ERROR, "cannot load MPI: %s", dlerror());
    }
    return LP_FAIL(ctx, LP_IO_ERROR,
                   "this labelprop was built without MPI, so it cannot run under mpirun or srun");
}

/* Without PMI, each of srun's tasks takes itself for the only one. A batch script has no step. */
static lp_status check_tasks(lp_context *ctx, const cli_team *team) {
    const char *setting = getenv("SLURM_STEP_NUM_TASKS");
    const long tasks = setting ? strtol(setting, NULL, 10) : 1;
    if (tasks > 1 && team->place.size == 1 && !getenv("OMPI_COMM_WORLD_SIZE"))
        return LP_FAIL(ctx, LP_BAD_OPTION,
                       "srun started %ld tasks without PMI, so they cannot share the work; use "
                       "srun --mpi=pmix, or mpirun",
                       tasks);
    return LP_OK;
}

lp_status cli_team_join(lp_context *ctx, cli_team *team) {
    *team = (cli_team){.place = {.rank = 0, .size = 1, .neighbours = 1}};
    if (is_launched()) {
        LP_TRY(load_link(ctx, &team->link));
        if (!team->link->join(&team->place))
            return LP_FAIL(ctx, LP_IO_ERROR, "this MPI library does not support threads");
    }
    return check_tasks(ctx, team);
}

int cli_team_threads(const lp_context *ctx, const cli_team *team) {
    const int share = (int)sysconf(_SC_NPROCESSORS_ONLN) / team->place.neighbours;
    if (getenv("OMPI_MCA_orte_bound_at_launch") && !getenv("OMP_NUM_THREADS") &&
        ctx->threads < share)
        lp_note(ctx,
                "mpirun has bound this process to %d of the %d cores that could be its share; "
                "mpirun --bind-to none frees the rest",
                ctx->threads, share);
    return (int)lp_min((size_t)ctx->threads, lp_max((size_t)share, 1));
}

lp_status cli_team_leave(const lp_context *ctx, const cli_team *team, lp_status status) {
    if (team->link && status == LP_OK)
        team->link->leave();
    if (team->link && status != LP_OK) {
        char prefix[32];
        snprintf(prefix, sizeof prefix, "labelprop: rank %d", team->place.rank);
        cli_print_message(prefix, ctx->message);
        team->link->abort();
    }
    return status;
}

static void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
}

static lp_status other_task(lp_context *ctx, int rank) {
    return LP_FAIL(ctx, LP_BAD_INPUT, "rank %d has other data, options or another version", rank);
}

/* Some rows of a rank's share. Every rank sends a last one, which may have none. */
typedef struct parcel {
    uint64_t digest;
    size_t first, rows, count;
    bool last;
    char values[1 << 16];
} parcel;

static void place_share(const lp_matrix *all, size_t ranks, size_t rank, size_t first, size_t rows,
                        const char *values) {
    const size_t size = lp_row_size(all);
    for (size_t i = 0; i < rows; i++)
        memcpy(lp_row(all, (first + i) * ranks + rank), values + i * size, size);
}

lp_status cli_team_gather(lp_context *ctx, const cli_team *team, uint64_t digest,
                          const lp_matrix *share, const lp_matrix *all, size_t *count) {
    const size_t ranks = (size_t)team->place.size;
    parcel p = {.digest = digest, .count = *count};
    for (; team->place.rank > 0 && !p.last; p.first += p.rows) {
        p.rows = lp_min(sizeof p.values / lp_row_size(share), share->rows - p.first);
        p.last = p.first + p.rows == share->rows;
        memcpy(p.values, lp_row(share, p.first), p.rows * lp_row_size(share));
        team->link->send(0, &p, sizeof p);
    }
    if (team->place.rank > 0)
        return LP_OK;
    place_share(all, ranks, 0, 0, share->rows, share->values);
    for (size_t waiting = ranks - 1; waiting; waiting -= p.last) {
        int rank;
        while ((rank = team->link->receive(&p, sizeof p)) < 0)
            nap();
        if (p.digest != digest)
            return other_task(ctx, rank);
        place_share(all, ranks, (size_t)rank, p.first, p.rows, p.values);
        *count += p.last ? p.count : 0;
    }
    return LP_OK;
}

/* ---- A sweep's other ranks ---- */

typedef struct worker {
    const cli_mpi_link *link;
    uint64_t plan_digest;
} worker;

static void tell(const worker *w, message said) {
    said.plan_digest = w->plan_digest;
    w->link->send(0, &said, sizeof said);
}

static size_t ask_for_batch(void *user, size_t end) {
    const worker *w = user;
    size_t batch;
    tell(w, (message){.kind = WANT, .number = end});
    while (w->link->receive(&batch, sizeof batch) < 0)
        nap();
    return batch;
}

static lp_status send_outcome(lp_context *ctx, void *user, size_t trial, lp_outcome outcome) {
    LP_UNUSED(ctx);
    tell(user, (message){.kind = OUTCOME, .number = trial, .outcome = outcome});
    return LP_OK;
}

/* ---- Rank 0, where a thread serves the others while the rest run trials ---- */

typedef struct server {
    const cli_team *team;
    const lp_dealer *dealer;
    uint64_t plan_digest;
    pthread_mutex_t lock; /* Of the dealer. */
    atomic_bool stop;
} server;

static size_t deal_locked(void *user, size_t end) {
    server *s = user;
    pthread_mutex_lock(&s->lock);
    const size_t batch = s->dealer->deal(s->dealer->user, end);
    pthread_mutex_unlock(&s->lock);
    return batch;
}

static lp_status collect_locked(lp_context *ctx, void *user, size_t trial, lp_outcome outcome) {
    server *s = user;
    pthread_mutex_lock(&s->lock);
    const lp_status status = s->dealer->collect(ctx, s->dealer->user, trial, outcome);
    pthread_mutex_unlock(&s->lock);
    return status;
}

static lp_status answer(lp_context *ctx, server *s, int rank, const message *heard) {
    if (heard->plan_digest != s->plan_digest)
        return other_task(ctx, rank);
    if (heard->kind == WANT)
        s->team->link->send(rank, &(size_t){deal_locked(s, heard->number)}, sizeof(size_t));
    return heard->kind == OUTCOME ? collect_locked(ctx, s, heard->number, heard->outcome) : LP_OK;
}

static void *serve(void *user) {
    server *s = user;
    lp_context ctx = {.threads = 1};
    for (int workers = s->team->place.size - 1; workers && !s->stop;) {
        message heard;
        const int rank = s->team->link->receive(&heard, sizeof heard);
        if (rank < 0)
            nap();
        else if (answer(&ctx, s, rank, &heard) != LP_OK)
            cli_team_leave(&ctx, s->team, LP_IO_ERROR);
        else
            workers -= heard.kind == GOODBYE;
    }
    return NULL;
}

lp_status cli_team_run(lp_context *ctx, const cli_team *team, const lp_sweep *sweep,
                       const lp_dealer *dealer) {
    if (team->place.size == 1)
        return lp_trials_run(ctx, sweep, dealer);
    if (team->place.rank > 0) {
        worker w = {team->link, sweep->plan_digest};
        LP_TRY(lp_trials_run(
            ctx, sweep, &(lp_dealer){.deal = ask_for_batch, .collect = send_outcome, .user = &w}));
        tell(&w, (message){.kind = GOODBYE});
        return LP_OK;
    }
    server s = {.team = team,
                .dealer = dealer,
                .plan_digest = sweep->plan_digest,
                .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, &s) != 0)
        return LP_FAIL(ctx, LP_NO_MEMORY, "cannot start a thread");
    const lp_status status = lp_trials_run(
        ctx, sweep, &(lp_dealer){.deal = deal_locked, .collect = collect_locked, .user = &s});
    s.stop = status != LP_OK;
    pthread_join(thread, NULL);
    return status;
}
