// Threads, run one at a time in an order that depends only on the program.
//
// WebAssembly cannot switch stacks, so a thread cannot be paused. A new one is put off until another has to wait, and
// is then called from inside that wait and runs to its end. This serves threads that are started and joined, and a
// consumer that waits for a producer. It fails when a thread waits for one that lies below it on the stack.

#include "scheduler.h"
#include <errno.h>
#include <sched.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <wasi/api.h>

struct __pthread {
    void *(*function)(void *);
    // The function's argument, and then its result.
    void *value;
    // Its neighbours among the threads that have not begun, or null once it has.
    pthread_t earlier, later;
    jmp_buf *way_out;
    // The latest of the handlers that `pthread_exit` must call.
    struct __ptcb *cleanup;
    int number, has_ended;
    bool is_detached;
};

int __locks_held;

static struct __pthread main_thread = {.number = 1};
static pthread_t running = &main_thread;
static struct __pthread queue = {.earlier = &queue, .later = &queue};
// Set by `pthread_create`, so that a program without threads is linked with none of the code to run one.
static void (*run)(pthread_t);

pthread_t pthread_self(void) { return running; }
int __thread_number(void) { return running->number; }

static bool run_next(void) {
    if (queue.later == &queue) return false;
    run(queue.later);
    return true;
}

static uint64_t now(__wasi_clockid_t clock) {
    __wasi_timestamp_t time = 0;
    (void)__wasi_clock_time_get(clock, 1, &time);
    return time;
}

uint64_t __deadline_at(clockid_t clock, const struct timespec *time) {
    if (!time || time->tv_sec >= INT64_MAX / 1'000'000'000) return NO_DEADLINE;
    int64_t nanoseconds = time->tv_sec < 0 ? 0 : time->tv_sec * 1'000'000'000 + time->tv_nsec;
    if (clock == CLOCK_REALTIME) nanoseconds -= now(__WASI_CLOCKID_REALTIME) - now(__WASI_CLOCKID_MONOTONIC);
    return nanoseconds < 0 ? 0 : nanoseconds;
}

// The sandbox knows these by name, and makes the report's message from the one that trapped.
[[gnu::noinline]] _Noreturn void __fuelgauge_deadlock(void) { __builtin_trap(); }
[[gnu::noinline]] _Noreturn void __fuelgauge_mutual_wait(void) { __builtin_trap(); }

bool __wait_while_equal(const volatile int *word, int value, uint64_t deadline) {
    while (*word == value) {
        if (run_next()) continue;
        if (deadline == NO_DEADLINE) running == &main_thread ? __fuelgauge_deadlock() : __fuelgauge_mutual_wait();
        __wasi_subscription_t alarm = {.u.u.clock = {__WASI_CLOCKID_MONOTONIC, deadline, 0, TIMER_ABSTIME}};
        (void)__wasi_poll_oneoff(&alarm, &(__wasi_event_t){}, 1, &(size_t){});
        return false;
    }
    return true;
}

// Rust's locks wait by this. A negative time is no limit.
bool __wait_while_equal_for(const volatile int *word, int value, int64_t nanoseconds) {
    return __wait_while_equal(word, value, nanoseconds < 0 ? NO_DEADLINE : now(__WASI_CLOCKID_MONOTONIC) + nanoseconds);
}

// While a lock is held, a thread that got a turn might need it, and could not give the turn back.
int sched_yield(void) {
    if (!__locks_held) run_next();
    return 0;
}

// The other threads run during a sleep of the main one, and their time counts towards it. If their own sleeps gave
// turns too, the last to be started would be the first to end.
void __run_threads_during(__wasi_subscription_clock_t *sleep) {
    if (running != &main_thread || __locks_held || queue.later == &queue) return;
    if (!(sleep->flags & TIMER_ABSTIME) && __builtin_add_overflow(sleep->timeout, now(sleep->id), &sleep->timeout))
        sleep->timeout = UINT64_MAX;
    sleep->flags |= TIMER_ABSTIME;
    while (run_next()) {}
}

// The toolchain gathers all thread-local variables between these.
extern char __start_thread_locals[], __stop_thread_locals[];
// A copy of them from before the program began. See `create.c`.
extern char *__fresh_thread_locals;

static void call_function(pthread_t thread) {
    jmp_buf way_out;
    thread->way_out = &way_out;
    if (!setjmp(way_out)) thread->value = thread->function(thread->value);
    __destroy_thread_keys();
}

static void run_to_end(pthread_t thread) {
    thread->earlier->later = thread->later;
    thread->later->earlier = thread->earlier;
    thread->earlier = thread->later = NULL;

    size_t size = __stop_thread_locals - __start_thread_locals;
    char waiters_locals[size];
    pthread_t waiter = running;
    memcpy(waiters_locals, __start_thread_locals, size);
    memcpy(__start_thread_locals, __fresh_thread_locals, size);
    running = thread;
    call_function(thread);
    running = waiter;
    memcpy(__start_thread_locals, waiters_locals, size);

    thread->has_ended = true;
    if (thread->is_detached) free(thread);
}

int __start_thread(pthread_t *started, bool is_detached, void *function(void *), void *argument) {
    static int last_number = 1;
    pthread_t thread = malloc(sizeof *thread);
    if (!thread) return EAGAIN;
    *thread = (struct __pthread){function, argument, queue.earlier, &queue, .number = ++last_number, .is_detached = is_detached};
    queue.earlier->later = thread;
    queue.earlier = thread;
    run = run_to_end;
    *started = thread;
    return 0;
}

// The awaited thread goes first. An older one may be waiting for what the caller does after the join.
int pthread_join(pthread_t thread, void **result) {
    if (thread == running) return EDEADLK;
    if (thread->later) run(thread);
    __wait_while_equal(&thread->has_ended, false, NO_DEADLINE);
    if (result) *result = thread->value;
    free(thread);
    return 0;
}

int pthread_detach(pthread_t thread) {
    if (thread->has_ended) free(thread);
    else thread->is_detached = true;
    return 0;
}

void __do_cleanup_push(struct __ptcb *handler) {
    handler->__next = running->cleanup;
    running->cleanup = handler;
}

void __do_cleanup_pop(struct __ptcb *handler) { running->cleanup = handler->__next; }

_Noreturn void pthread_exit(void *result) {
    while (running->cleanup) _pthread_cleanup_pop(running->cleanup, true);
    if (running != &main_thread) {
        running->value = result;
        longjmp(*running->way_out, 1);
    }
    while (run_next()) {}
    exit(0);
}
