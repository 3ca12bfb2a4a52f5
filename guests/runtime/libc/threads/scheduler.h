// What the locks need of the scheduler.
#pragma once

#include <pthread.h>
#include <stdint.h>

// Deadlines are nanoseconds on the monotonic clock.
#define NO_DEADLINE UINT64_MAX

uint64_t __deadline_at(clockid_t clock, const struct timespec *time);

// Gives other threads their turn while `*word` is `value`. Returns false if the deadline passed first.
bool __wait_while_equal(const volatile int *word, int value, uint64_t deadline);

// A number for the running thread that no other has had, and never 0.
int __thread_number(void);

// How many mutexes and read-write locks all threads hold together.
extern int __locks_held;

// Runs the destructors of the ending thread's keys.
void __destroy_thread_keys(void);
