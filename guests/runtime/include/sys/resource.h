// Programs call `setrlimit` to get a larger stack. Here the stack may already take the whole memory limit.
#pragma once

#include_next <sys/resource.h>

#define RLIM_INFINITY (~0ULL)
enum { RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_DATA, RLIMIT_STACK, RLIMIT_CORE, RLIMIT_AS = 9 };

typedef unsigned long long rlim_t;
struct rlimit {
    rlim_t rlim_cur, rlim_max;
};

static __inline int setrlimit(int __resource, const struct rlimit *__limit) { return 0; }

static __inline int getrlimit(int __resource, struct rlimit *__limit) {
    __limit->rlim_cur = __limit->rlim_max = RLIM_INFINITY;
    return 0;
}
