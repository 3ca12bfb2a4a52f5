// Starts threads. This is a file of its own, so that only a program that has threads gets its constructor.

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

extern char __start_thread_locals[], __stop_thread_locals[];
char *__fresh_thread_locals;

int __start_thread(pthread_t *started, bool is_detached, void *function(void *), void *argument);

// It runs before any other constructor can change them.
[[gnu::constructor(1)]] static void keep_initial_values(void) {
    size_t size = __stop_thread_locals - __start_thread_locals;
    if (!(__fresh_thread_locals = malloc(size))) abort();
    memcpy(__fresh_thread_locals, __start_thread_locals, size);
}

// The size of its stack is ignored, since all threads share one that may take the whole memory limit.
[[gnu::noinline]] int pthread_create(pthread_t *started, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
    int state = PTHREAD_CREATE_JOINABLE;
    if (attributes) pthread_attr_getdetachstate(attributes, &state);
    return __start_thread(started, state == PTHREAD_CREATE_DETACHED, function, argument);
}

typedef struct {
    thrd_start_t function;
    void *argument;
} C11Start;

// WebAssembly checks the type of every call, and C11's functions return an `int`.
static void *call_c11_function(void *allocated) {
    C11Start start = *(C11Start *)allocated;
    free(allocated);
    return (void *)(long)start.function(start.argument);
}

[[gnu::weak]] int thrd_create(thrd_t *started, thrd_start_t function, void *argument) {
    C11Start *start = malloc(sizeof *start);
    if (!start) return thrd_nomem;
    *start = (C11Start){function, argument};
    return pthread_create(started, NULL, call_c11_function, start) ? thrd_nomem : thrd_success;
}
