// C11's names for threads and locks. musl gives its types the layout of POSIX's.

#include <errno.h>
#include <pthread.h>
#include <threads.h>

static int outcome(int error) {
    return !error ? thrd_success : error == EBUSY ? thrd_busy : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

thrd_t thrd_current(void) { return pthread_self(); }
int thrd_detach(thrd_t thread) { return outcome(pthread_detach(thread)); }
void thrd_yield(void) { sched_yield(); }
_Noreturn void thrd_exit(int result) { pthread_exit((void *)(long)result); }

int thrd_join(thrd_t thread, int *result) {
    void *value = 0;
    int error = pthread_join(thread, &value);
    if (result) *result = (long)value;
    return outcome(error);
}

int mtx_init(mtx_t *mutex, int kind) {
    pthread_mutexattr_t attributes = {kind & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL};
    return outcome(pthread_mutex_init((void *)mutex, &attributes));
}

void mtx_destroy(mtx_t *) {}
int mtx_lock(mtx_t *mutex) { return outcome(pthread_mutex_lock((void *)mutex)); }
int mtx_trylock(mtx_t *mutex) { return outcome(pthread_mutex_trylock((void *)mutex)); }
int mtx_timedlock(mtx_t *mutex, const struct timespec *until) { return outcome(pthread_mutex_timedlock((void *)mutex, until)); }
int mtx_unlock(mtx_t *mutex) { return outcome(pthread_mutex_unlock((void *)mutex)); }

int cnd_init(cnd_t *condition) { return outcome(pthread_cond_init((void *)condition, 0)); }
void cnd_destroy(cnd_t *) {}
int cnd_signal(cnd_t *condition) { return outcome(pthread_cond_signal((void *)condition)); }
int cnd_broadcast(cnd_t *condition) { return cnd_signal(condition); }
int cnd_wait(cnd_t *condition, mtx_t *mutex) { return cnd_timedwait(condition, mutex, 0); }

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *until) {
    return outcome(pthread_cond_timedwait((void *)condition, (void *)mutex, until));
}

void call_once(once_flag *is_done, void (*initialize)(void)) { pthread_once(is_done, initialize); }

int tss_create(tss_t *key, tss_dtor_t destructor) { return outcome(pthread_key_create(key, destructor)); }
void tss_delete(tss_t key) { pthread_key_delete(key); }
void *tss_get(tss_t key) { return pthread_getspecific(key); }
int tss_set(tss_t key, void *value) { return outcome(pthread_setspecific(key, value)); }
