/* The threads behind our OpenMP pragmas: the entry points that GCC emits for them. Neither usual
 * runtime can be a guest in another's process. GNU's exits when it cannot start a thread, and its
 * idle threads spin for milliseconds, unless the environment said otherwise when it was loaded: two
 * jobs on the same cores then take forty times as long. LLVM's aborts beside another copy of itself
 * or of Intel's, and either spins likewise or slows a quiet machine's job by a quarter.
 *
 * Here a region borrows sleeping workers, makes do with those that it gets, and runs on one thread
 * if it lies within another. The child of a fork starts its own. These symbols are hidden, so a
 * host's own OpenMP is left alone, and a construct that is not here fails to link. */
#include "base/context.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Tries before a thread sleeps: some microseconds, which is about what waking it would cost. */
enum { SPINS = 300 };

typedef unsigned long long position;

typedef struct team {
    void (*body)(void *);
    void *data;
    int size;
    struct team *outermost; /* Whose lock guards the critical sections of all teams within it. */
    pthread_mutex_t critical, order;
    pthread_barrier_t barrier;
    pthread_cond_t turn_passed;
    sem_t finished;
    /* The iterations of all a region's loops are numbered on from one loop to the next. */
    _Atomic position dealt;
} team;

typedef struct loop {
    position start, end, step, chunk;
    bool guided;
    position first, count; /* In the team's numbering. */
    position held;         /* Of an ordered loop: where this thread's chunk begins. */
} loop;

typedef struct member {
    team *team;
    int number;
    bool nested; /* Whether this or an enclosing team has several threads. */
    loop loop;
} member;

typedef struct worker {
    struct worker *next;
    sem_t hired;
    member job;
} worker;

static _Thread_local member *self;
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static worker *idle;

/* ---- Workers ---- */

static void await(sem_t *signal) {
    for (int spin = 0; spin < SPINS; spin++) {
        if (sem_trywait(signal) == 0)
            return;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    while (sem_wait(signal) != 0) {
    }
}

static void *work(void *user) {
    worker *w = user;
    self = &w->job;
    for (;;) {
        await(&w->hired);
        team *t = self->team;
        t->body(t->data);
        sem_post(&t->finished);
    }
    return NULL;
}

/* Signals are left to the host's threads, but for those that a thread brings on itself. */
static worker *start_worker(void) {
    worker *w = calloc(1, sizeof *w);
    if (!w)
        return NULL;
    sem_init(&w->hired, 0, 0);
    sigset_t blocked, usual;
    sigfillset(&blocked);
    const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF};
    for (size_t i = 0; i < LP_COUNT(own); i++)
        sigdelset(&blocked, own[i]);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &usual);
    const int failure = pthread_create(&thread, NULL, work, w);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (failure) {
        free(w);
        return NULL;
    }
    pthread_detach(thread);
    return w;
}

static void lock_idle(void) {
    pthread_mutex_lock(&idle_lock);
}

static void unlock_idle(void) {
    pthread_mutex_unlock(&idle_lock);
}

static worker *take_worker(void) {
    lock_idle();
    worker *w = idle;
    if (w)
        idle = w->next;
    unlock_idle();
    return w ? w : start_worker();
}

static void return_worker(worker *w) {
    lock_idle();
    w->next = idle;
    idle = w;
    unlock_idle();
}

/* The child of a fork has none of their threads. */
static void forget_workers(void) {
    for (worker *next; idle; idle = next) {
        next = idle->next;
        free(idle);
    }
    unlock_idle();
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(lock_idle, unlock_idle, forget_workers);
}

/* ---- Regions ---- */

static void run_region(void (*body)(void *), void *data, unsigned threads, loop first_loop) {
    member *outer = self;
    const bool nested = outer && outer->nested;
    team t = {.body = body,
              .data = data,
              .size = 1,
              .outermost = nested ? outer->team->outermost : &t,
              .critical = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
              .order = PTHREAD_MUTEX_INITIALIZER,
              .turn_passed = PTHREAD_COND_INITIALIZER};
    worker *crew = NULL;
    for (worker *w; !nested && (unsigned)t.size < threads && (w = take_worker()); crew = w) {
        w->next = crew;
        w->job = (member){.team = &t, .number = t.size++, .nested = true, .loop = first_loop};
    }
    pthread_barrier_init(&t.barrier, NULL, (unsigned)t.size);
    sem_init(&t.finished, 0, 0);
    for (worker *w = crew; w; w = w->next)
        sem_post(&w->hired);
    member leader = {.team = &t, .nested = nested || crew, .loop = first_loop};
    self = &leader;
    body(data);
    self = outer;
    for (const worker *w = crew; w; w = w->next)
        await(&t.finished);
    for (worker *next; crew; crew = next) {
        next = crew->next;
        return_worker(crew);
    }
    sem_destroy(&t.finished);
    pthread_barrier_destroy(&t.barrier);
}

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
    LP_UNUSED(flags);
    run_region(body, data, threads, (loop){0});
}

int omp_get_thread_num(void) {
    return self ? self->number : 0;
}

int omp_get_num_threads(void) {
    return self ? self->team->size : 1;
}

void GOMP_barrier(void) {
    if (omp_get_num_threads() > 1)
        pthread_barrier_wait(&self->team->barrier);
}

/* One lock serves critical sections of any name, and reductions. */
void GOMP_atomic_start(void) {
    if (self)
        pthread_mutex_lock(&self->team->outermost->critical);
}

void GOMP_atomic_end(void) {
    if (self)
        pthread_mutex_unlock(&self->team->outermost->critical);
}

void GOMP_critical_name_start(void **name) {
    LP_UNUSED(name);
    GOMP_atomic_start();
}

void GOMP_critical_name_end(void **name) {
    LP_UNUSED(name);
    GOMP_atomic_end();
}

/* ---- Loops: each lies within a region. GCC deals static ones by itself. ---- */

static loop new_loop(bool upwards, position start, position end, position step, position chunk) {
    const position span = upwards ? end - start : start - end;
    const position count =
        (long long)span > 0 && step ? lp_ceil_div(span, upwards ? step : -step) : 0;
    return (loop){
        .start = start, .end = end, .step = step, .chunk = lp_max(chunk, 1), .count = count};
}

static void begin(loop next) {
    next.first = self->loop.first + self->loop.count;
    self->loop = next;
}

/* The loop variable's bounds for `count` iterations, from the team's iteration `at` on. */
static void bound(const loop *l, position at, position count, position *from, position *to) {
    *from = l->start + (at - l->first) * l->step;
    *to = at + count < l->first + l->count ? *from + count * l->step : l->end;
}

bool GOMP_loop_ull_nonmonotonic_dynamic_next(position *from, position *to) {
    const loop *l = &self->loop;
    team *t = self->team;
    const position last = l->first + l->count;
    for (position at = t->dealt; at < last;) {
        const position share = l->guided ? lp_ceil_div(last - at, (size_t)t->size) : 0;
        const position count = lp_min(lp_max(share, l->chunk), last - at);
        if (atomic_compare_exchange_weak(&t->dealt, &at, at + count)) {
            bound(l, at, count, from, to);
            return true;
        }
    }
    return false;
}

bool GOMP_loop_ull_nonmonotonic_dynamic_start(bool upwards, position start, position end,
                                              position step, position chunk, position *from,
                                              position *to) {
    begin(new_loop(upwards, start, end, step, chunk));
    return GOMP_loop_ull_nonmonotonic_dynamic_next(from, to);
}

bool GOMP_loop_ull_nonmonotonic_guided_next(position *from, position *to) {
    self->loop.guided = true;
    return GOMP_loop_ull_nonmonotonic_dynamic_next(from, to);
}

bool GOMP_loop_ull_nonmonotonic_guided_start(bool upwards, position start, position end,
                                             position step, position chunk, position *from,
                                             position *to) {
    begin(new_loop(upwards, start, end, step, chunk));
    return GOMP_loop_ull_nonmonotonic_guided_next(from, to);
}

/* GCC takes these two where the bounds are constants. */
void GOMP_parallel_loop_nonmonotonic_dynamic(void (*body)(void *), void *data, unsigned threads,
                                             position start, position end, position step,
                                             position chunk, unsigned flags) {
    LP_UNUSED(flags);
    run_region(body, data, threads, new_loop((long long)step > 0, start, end, step, chunk));
}

bool GOMP_loop_nonmonotonic_dynamic_next(position *from, position *to) {
    return GOMP_loop_ull_nonmonotonic_dynamic_next(from, to);
}

void GOMP_loop_end(void) {
    GOMP_barrier();
}

void GOMP_loop_end_nowait(void) {
}

/* ---- Ordered loops: the threads take chunks in rotation, and pass the turn on after each. ---- */

void GOMP_ordered_start(void) {
    team *t = self->team;
    pthread_mutex_lock(&t->order);
    while (t->dealt != self->loop.held)
        pthread_cond_wait(&t->turn_passed, &t->order);
    pthread_mutex_unlock(&t->order);
}

void GOMP_ordered_end(void) {
}

static bool hold(position at, position *from, position *to) {
    loop *l = &self->loop;
    l->held = at;
    bound(l, at, l->chunk, from, to);
    return at < l->first + l->count;
}

bool GOMP_loop_ull_ordered_static_start(bool upwards, position start, position end, position step,
                                        position chunk, position *from, position *to) {
    begin(new_loop(upwards, start, end, step, chunk));
    return hold(self->loop.first + (position)self->number * self->loop.chunk, from, to);
}

bool GOMP_loop_ull_ordered_static_next(position *from, position *to) {
    const loop *l = &self->loop;
    team *t = self->team;
    GOMP_ordered_start();
    pthread_mutex_lock(&t->order);
    t->dealt = lp_min(l->held + l->chunk, l->first + l->count);
    pthread_cond_broadcast(&t->turn_passed);
    pthread_mutex_unlock(&t->order);
    return hold(l->held + (position)t->size * l->chunk, from, to);
}
