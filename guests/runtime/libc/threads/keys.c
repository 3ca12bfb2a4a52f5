// Values that each thread has for itself under a key. Rust keeps every thread-local variable so.

#include "scheduler.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A key is never used again, so a thread cannot find an old value under a new one.
static void (**destructors)(void *);
static unsigned keys_made;

static thread_local void **values;
static thread_local unsigned value_count;

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    void *grown = realloc(destructors, (keys_made + 1) * sizeof *destructors);
    if (!grown) return ENOMEM;
    destructors = grown;
    destructors[keys_made] = destructor;
    *key = keys_made++;
    return 0;
}

int pthread_key_delete(pthread_key_t key) {
    destructors[key] = NULL;
    return 0;
}

void *pthread_getspecific(pthread_key_t key) { return key < value_count ? values[key] : NULL; }

int pthread_setspecific(pthread_key_t key, const void *value) {
    if (key >= keys_made) return EINVAL;
    if (key >= value_count) {
        void **grown = realloc(values, keys_made * sizeof *values);
        if (!grown) return ENOMEM;
        memset(grown + value_count, 0, (keys_made - value_count) * sizeof *values);
        values = grown;
        value_count = keys_made;
    }
    values[key] = (void *)value;
    return 0;
}

// A destructor may set values again, so there are several rounds.
void __destroy_thread_keys(void) {
    enum { ROUNDS = 4 };
    for (int round = 0; round < ROUNDS; round++)
        for (unsigned key = 0; key < value_count; key++) {
            void *value = values[key];
            if (!value || !destructors[key]) continue;
            values[key] = NULL;
            destructors[key](value);
        }
    free(values);
}
