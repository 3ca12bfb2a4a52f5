// Mutexes, conditions and their kin. A thread loses its turn only when it waits, so none of this needs to be atomic.
// musl's own functions make and destroy most of these objects, and put their settings where the macros here say.

#include "scheduler.h"
#include <errno.h>
#include <semaphore.h>

#define KIND(mutex) ((mutex)->__u.__i[0] & 3)
#define OWNER(mutex) ((mutex)->__u.__i[1])
#define EXTRA_HOLDS(mutex) ((mutex)->__u.__i[2])
#define CLOCK(condition) ((condition)->__u.__i[4] ? CLOCK_MONOTONIC : CLOCK_REALTIME)
#define SIGNAL_COUNT(condition) ((condition)->__u.__i[5])
// The number of readers, or -1 for a writer.
#define HOLDERS(lock) ((lock)->__u.__i[0])

int pthread_mutex_trylock(pthread_mutex_t *mutex) {
    if (!OWNER(mutex)) {
        OWNER(mutex) = __thread_number();
        __locks_held++;
        return 0;
    }
    if (OWNER(mutex) != __thread_number() || KIND(mutex) != PTHREAD_MUTEX_RECURSIVE) return EBUSY;
    EXTRA_HOLDS(mutex)++;
    return 0;
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *until) {
    while (pthread_mutex_trylock(mutex)) {
        if (OWNER(mutex) == __thread_number() && KIND(mutex) == PTHREAD_MUTEX_ERRORCHECK) return EDEADLK;
        if (!__wait_while_equal(&OWNER(mutex), OWNER(mutex), __deadline_at(CLOCK_REALTIME, until))) return ETIMEDOUT;
    }
    return 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex) { return pthread_mutex_timedlock(mutex, NULL); }

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    if (KIND(mutex) != PTHREAD_MUTEX_NORMAL && OWNER(mutex) != __thread_number()) return EPERM;
    if (EXTRA_HOLDS(mutex)) {
        EXTRA_HOLDS(mutex)--;
    } else if (OWNER(mutex)) {
        OWNER(mutex) = 0;
        __locks_held--;
    }
    return 0;
}

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
    *condition = (pthread_cond_t){.__u.__i[4] = attributes && attributes->__attr << 1 == 2};
    return 0;
}

int pthread_cond_destroy(pthread_cond_t *) { return 0; }

// This wakes every waiter, which the standard allows.
int pthread_cond_signal(pthread_cond_t *condition) {
    SIGNAL_COUNT(condition) = SIGNAL_COUNT(condition) + 1u;
    return 0;
}

int pthread_cond_broadcast(pthread_cond_t *condition) { return pthread_cond_signal(condition); }

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until) {
    pthread_mutex_unlock(mutex);
    uint64_t deadline = __deadline_at(CLOCK(condition), until);
    bool is_signalled = __wait_while_equal(&SIGNAL_COUNT(condition), SIGNAL_COUNT(condition), deadline);
    pthread_mutex_lock(mutex);
    return is_signalled ? 0 : ETIMEDOUT;
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) { return pthread_cond_timedwait(condition, mutex, NULL); }

int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) {
    if (HOLDERS(lock) < 0) return EBUSY;
    HOLDERS(lock)++;
    __locks_held++;
    return 0;
}

int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) {
    if (HOLDERS(lock)) return EBUSY;
    HOLDERS(lock) = -1;
    __locks_held++;
    return 0;
}

static int acquire(pthread_rwlock_t *lock, int attempt(pthread_rwlock_t *), const struct timespec *until) {
    while (attempt(lock))
        if (!__wait_while_equal(&HOLDERS(lock), HOLDERS(lock), __deadline_at(CLOCK_REALTIME, until))) return ETIMEDOUT;
    return 0;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) { return acquire(lock, pthread_rwlock_tryrdlock, NULL); }
int pthread_rwlock_wrlock(pthread_rwlock_t *lock) { return acquire(lock, pthread_rwlock_trywrlock, NULL); }
int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *until) { return acquire(lock, pthread_rwlock_tryrdlock, until); }
int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *until) { return acquire(lock, pthread_rwlock_trywrlock, until); }

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
    HOLDERS(lock) = HOLDERS(lock) < 0 ? 0 : HOLDERS(lock) - 1;
    __locks_held--;
    return 0;
}

int pthread_spin_init(pthread_spinlock_t *lock, int) { return *lock = 0; }
int pthread_spin_destroy(pthread_spinlock_t *) { return 0; }
int pthread_spin_unlock(pthread_spinlock_t *lock) { return *lock = 0; }

int pthread_spin_trylock(pthread_spinlock_t *lock) {
    if (*lock) return EBUSY;
    *lock = 1;
    return 0;
}

int pthread_spin_lock(pthread_spinlock_t *lock) {
    __wait_while_equal(lock, 1, NO_DEADLINE);
    return pthread_spin_trylock(lock);
}

// If `initialize` throws, the next caller tries again, as `std::call_once` requires.
int pthread_once(pthread_once_t *is_done, void (*initialize)(void)) {
    if (*is_done) return 0;
    initialize();
    *is_done = 1;
    return 0;
}

enum { BARRIER_SIZE, BARRIER_ARRIVALS, BARRIER_ROUND };

int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *, unsigned size) {
    *barrier = (pthread_barrier_t){.__u.__i[BARRIER_SIZE] = size};
    return size ? 0 : EINVAL;
}

int pthread_barrier_destroy(pthread_barrier_t *) { return 0; }

int pthread_barrier_wait(pthread_barrier_t *barrier) {
    int *state = barrier->__u.__i;
    if (++state[BARRIER_ARRIVALS] < state[BARRIER_SIZE]) return !__wait_while_equal(&state[BARRIER_ROUND], state[BARRIER_ROUND], NO_DEADLINE);
    state[BARRIER_ARRIVALS] = 0;
    state[BARRIER_ROUND]++;
    return PTHREAD_BARRIER_SERIAL_THREAD;
}

static int failure(int cause) {
    errno = cause;
    return -1;
}

int sem_init(sem_t *semaphore, int, unsigned count) {
    semaphore->__val[0] = count;
    return 0;
}

int sem_destroy(sem_t *) { return 0; }

int sem_getvalue(sem_t *semaphore, int *count) {
    *count = semaphore->__val[0];
    return 0;
}

int sem_post(sem_t *semaphore) {
    semaphore->__val[0]++;
    return 0;
}

int sem_timedwait(sem_t *semaphore, const struct timespec *until) {
    if (!__wait_while_equal(semaphore->__val, 0, __deadline_at(CLOCK_REALTIME, until))) return failure(ETIMEDOUT);
    semaphore->__val[0]--;
    return 0;
}

int sem_wait(sem_t *semaphore) { return sem_timedwait(semaphore, NULL); }
int sem_trywait(sem_t *semaphore) { return semaphore->__val[0] ? sem_wait(semaphore) : failure(EAGAIN); }
