// Many programs include this and use nothing of it, or only these. x86's vector types cannot be offered.
#pragma once

#include <time.h>

#define _mm_popcnt_u32 __builtin_popcount
#define _mm_popcnt_u64 __builtin_popcountll
#define _popcnt32 __builtin_popcount
#define _popcnt64 __builtin_popcountll
#define _lzcnt_u32(x) __builtin_clzg((unsigned)(x), 32)
#define _lzcnt_u64(x) __builtin_clzg((unsigned long long)(x), 64)
#define _tzcnt_u32(x) __builtin_ctzg((unsigned)(x), 32)
#define _tzcnt_u64(x) __builtin_ctzg((unsigned long long)(x), 64)
#define __rdtsc() ((unsigned long long)clock())
