// POSIX and C11 threads, started with functions of the types that students give them.
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <threads.h>

static sem_t posted;
static pthread_key_t key;
static _Thread_local int own = 1;

static void say(void *text) { puts(text); }
static void *without_argument() { return sem_post(&posted), NULL; }
static void without_result(int *number) { *number += own++; }
static int with_c11(void *number) { return *(int *)number + 1; }

static void *leaving_early(void *result) {
    pthread_setspecific(key, "key destroyed");
    pthread_cleanup_push(say, "cleaned up");
    pthread_exit(result);
    pthread_cleanup_pop(0);
}

int main(void) {
    pthread_t thread;
    pthread_attr_t large;
    int number = 40;
    void *result;
    sem_init(&posted, 0, 0);
    pthread_key_create(&key, say);
    pthread_attr_init(&large);
    pthread_attr_setstacksize(&large, 256 << 20);

    pthread_create(&thread, &large, without_argument, NULL);
    sem_wait(&posted);
    pthread_join(thread, NULL);
    for (int round = 0; round < 2; round++) {
        pthread_create(&thread, NULL, (void *(*)(void *))without_result, &number);
        pthread_join(thread, NULL);
    }
    pthread_create(&thread, NULL, leaving_early, "result");
    pthread_join(thread, &result);

    thrd_t other;
    thrd_create(&other, with_c11, &number);
    thrd_join(other, &number);
    printf("%s %d %d\n", (char *)result, number, own);
}
