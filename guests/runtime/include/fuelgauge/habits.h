// Names from Visual C++ and old C. This is included only in a program that fails for lack of one of them.
#pragma once

#include <conio.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#ifdef __cplusplus
extern "C"
#endif
char *gets(char *);

#define __int64 long long
#define _int64 long long
#define __builtin_ia32_rdtsc() ((unsigned long long)clock())
#define printf_s printf
#define fprintf_s fprintf
#define scanf_s(...) __scan_s(stdin, NULL, __VA_ARGS__)
#define fscanf_s(file, ...) __scan_s(file, NULL, __VA_ARGS__)
#define sscanf_s(text, ...) __scan_s(NULL, text, __VA_ARGS__)
#define fopen_s(file, path, mode) (!(*(file) = fopen(path, mode)))
#define freopen_s(file, path, mode, old) (!(*(file) = freopen(path, mode, old)))
#define strtok_s strtok_r
#define _stricmp strcasecmp
#define stricmp strcasecmp
#define _itoa itoa
#define _strrev strrev
#define _strlwr strlwr
#define _strupr strupr

// Each %c, %s and %[ is followed by a size, which `scanf` does not take.
static __inline int __scan_s(FILE *__file, const char *__text, const char *__format, ...) {
    void *__places[64];
    int __count = 0;
    const char *__next = __format;
    va_list __given;
    va_start(__given, __format);
    while (__count < 64 && (__next = strchr(__next, '%'))) {
        int __is_skipped = __next[1] == '*' || __next[1] == '%';
        __next += 1 + strspn(__next + 1, "*0123456789hlLjzt");
        if (!__is_skipped) __places[__count++] = va_arg(__given, void *);
        if (!__is_skipped && strchr("cs[", *__next)) (void)va_arg(__given, unsigned);
        __next += *__next != 0;
    }
    va_end(__given);
    // In WebAssembly a `va_list` points at its values.
    return __file ? vfscanf(__file, __format, (va_list)__places) : vsscanf(__text, __format, (va_list)__places);
}

static __inline char *__gets_s(char *__line, size_t __size) {
    if (!fgets(__line, __size, stdin)) return NULL;
    __line[strcspn(__line, "\n")] = 0;
    return __line;
}

static __inline int __strcpy_s(char *__to, size_t __size, const char *__from) { return strlcpy(__to, __from, __size) >= __size; }
static __inline int __strcat_s(char *__to, size_t __size, const char *__from) { return strlcat(__to, __from, __size) >= __size; }

#ifdef __cplusplus
inline char *gets_s(char *__line, size_t __size) { return __gets_s(__line, __size); }
inline int strcpy_s(char *__to, size_t __size, const char *__from) { return __strcpy_s(__to, __size, __from); }
inline int strcat_s(char *__to, size_t __size, const char *__from) { return __strcat_s(__to, __size, __from); }
template <size_t _Size> char *gets_s(char (&__line)[_Size]) { return __gets_s(__line, _Size); }
template <size_t _Size> int strcpy_s(char (&__to)[_Size], const char *__from) { return __strcpy_s(__to, _Size, __from); }
template <size_t _Size> int strcat_s(char (&__to)[_Size], const char *__from) { return __strcat_s(__to, _Size, __from); }
template <class... _Values> int sprintf_s(char *__to, size_t __size, const char *__format, _Values... __values) {
    return snprintf(__to, __size, __format, __values...);
}
template <size_t _Size, class... _Values> int sprintf_s(char (&__to)[_Size], const char *__format, _Values... __values) {
    return snprintf(__to, _Size, __format, __values...);
}
#else
#define gets_s __gets_s
#define strcpy_s __strcpy_s
#define strcat_s __strcat_s
#define sprintf_s snprintf
#endif

static __inline char *strrev(char *__text) {
    char *__left = __text, *__right = __text + strlen(__text), __held;
    while (__left + 1 < __right) __held = *__left, *__left++ = *--__right, *__right = __held;
    return __text;
}

static __inline char *__mapped(char *__text, int __change(int)) {
    char *__next = __text;
    for (; *__next; __next++) *__next = __change((unsigned char)*__next);
    return __text;
}

static __inline char *strlwr(char *__text) { return __mapped(__text, tolower); }
static __inline char *strupr(char *__text) { return __mapped(__text, toupper); }

static __inline char *itoa(int __value, char *__text, int __base) {
    int __is_negative = __value < 0 && __base == 10;
    unsigned __rest = __is_negative ? -(unsigned)__value : __value;
    char *__next = __text;
    do *__next++ = "0123456789abcdefghijklmnopqrstuvwxyz"[__rest % __base];
    while (__rest /= __base);
    strcpy(__next, __is_negative ? "-" : "");
    return strrev(__text);
}
