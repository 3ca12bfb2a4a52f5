// The C library is not checked, so the linker sends calls of its commonest functions on memory here first.
// `printf` and `puts` measure their strings with `strnlen` and `strlen`, and so need no entry of their own.

#include "shadow.h"
#include <stdarg.h>
#include <stdio.h>

#define WRAP(result, name, parameters)                                                                                 \
    result __real_##name parameters;                                                                                   \
    result __wrap_##name parameters

static void reads(const void *start, size_t size) { __fuelgauge_check_range(start, size, false); }
static void writes(void *start, size_t size) { __fuelgauge_check_range(start, size, true); }

void *__asan_memmove(void *to, const void *from, size_t size) {
    reads(from, size);
    writes(to, size);
    return __builtin_memmove(to, from, size);
}

void *__asan_memcpy(void *to, const void *from, size_t size) { return __asan_memmove(to, from, size); }

void *__asan_memset(void *to, int value, size_t size) {
    writes(to, size);
    return __builtin_memset(to, value, size);
}

WRAP(size_t, strlen, (const char *text)) {
    size_t length = __real_strlen(text);
    reads(text, length + 1);
    return length;
}

WRAP(size_t, strnlen, (const char *text, size_t most)) {
    size_t length = __real_strnlen(text, most);
    reads(text, length + (length < most));
    return length;
}

WRAP(char *, strcpy, (char *to, const char *from)) { return __asan_memmove(to, from, __wrap_strlen(from) + 1); }

WRAP(char *, stpcpy, (char *to, const char *from)) { return __wrap_strcpy(to, from) + __real_strlen(to); }

WRAP(char *, strncpy, (char *to, const char *from, size_t size)) {
    __wrap_strnlen(from, size);
    writes(to, size);
    return __real_strncpy(to, from, size);
}

WRAP(char *, strncat, (char *to, const char *from, size_t most)) {
    writes(to + __wrap_strlen(to), __wrap_strnlen(from, most) + 1);
    return __real_strncat(to, from, most);
}

WRAP(char *, strcat, (char *to, const char *from)) {
    __wrap_strcpy(to + __wrap_strlen(to), from);
    return to;
}

WRAP(int, strncmp, (const char *left, const char *right, size_t most)) {
    size_t same = 0;
    while (same < most && left[same] && left[same] == right[same]) same++;
    reads(left, same + (same < most));
    reads(right, same + (same < most));
    return same < most ? (unsigned char)left[same] - (unsigned char)right[same] : 0;
}

WRAP(int, strcmp, (const char *left, const char *right)) { return __wrap_strncmp(left, right, SIZE_MAX); }

WRAP(int, memcmp, (const void *left, const void *right, size_t size)) {
    reads(left, size);
    reads(right, size);
    return __real_memcmp(left, right, size);
}

WRAP(char *, strchr, (const char *text, int letter)) {
    char *found = __real_strchr(text, letter);
    reads(text, (found ? (size_t)(found - text) : __real_strlen(text)) + 1);
    return found;
}

WRAP(void, qsort, (void *items, size_t count, size_t each, int compare(const void *, const void *))) {
    writes(items, count * each);
    __real_qsort(items, count, each, compare);
}

WRAP(size_t, fwrite, (const void *from, size_t each, size_t count, FILE *file)) {
    reads(from, each * count);
    return __real_fwrite(from, each, count, file);
}

// How much the following functions write is known only afterwards.

WRAP(size_t, fread, (void *to, size_t each, size_t count, FILE *file)) {
    size_t taken = __real_fread(to, each, count, file);
    writes(to, each * taken);
    return taken;
}

static char *filled(char *text) {
    if (text) writes(text, __real_strlen(text) + 1);
    return text;
}

WRAP(char *, fgets, (char *to, int size, FILE *file)) { return filled(__real_fgets(to, size, file)); }
WRAP(char *, gets, (char *to)) { return filled(__real_gets(to)); }

WRAP(int, vsnprintf, (char *to, size_t size, const char *format, va_list arguments)) {
    int length = __real_vsnprintf(to, size, format, arguments);
    if (length >= 0) writes(to, (size_t)length < size ? (size_t)length + 1 : size);
    return length;
}

typedef struct {
    char letter;
    bool is_stored;
    // The bytes that it stores, unless it is a string.
    size_t size;
} Conversion;

// Reads one of `scanf`'s conversions, from the letter after its `%`.
static Conversion next_conversion(const char **format) {
    const char *text = *format;
    bool is_stored = *text != '*';
    size_t width = 0;
    int longer = 0;
    for (text += !is_stored; *text >= '0' && *text <= '9'; text++) width = width * 10 + *text - '0';
    for (; *text && __real_strchr("hlLzjt", *text); text++) longer += *text == 'h' ? -1 : *text == 'L' ? 2 : 1;
    Conversion conversion = {*text, is_stored && *text != '%', longer > 0 ? sizeof(long) : sizeof(int) >> -longer};
    if (*text == 'c') conversion.size = width ? width : 1;
    if (*text && __real_strchr("aAeEfFgG", *text) && longer > 1) conversion.size = 10;
    if (*text == '[') {
        text += text[1] == '^' ? 2 : 1;
        if (*text) text++;
        while (*text && *text != ']') text++;
    }
    *format = text + (*text != 0);
    return conversion;
}

WRAP(int, vfscanf, (FILE * file, const char *format, va_list arguments)) {
    va_list targets;
    va_copy(targets, arguments);
    int stored = __real_vfscanf(file, format, arguments);
    for (int left = stored; left > 0 && (format = __real_strchr(format, '%'));) {
        format++;
        Conversion conversion = next_conversion(&format);
        // These say where their argument is, or allocate it.
        if (conversion.letter == '$' || conversion.letter == 'm') break;
        if (!conversion.is_stored) continue;
        void *target = va_arg(targets, void *);
        if (conversion.letter == 's' || conversion.letter == '[') filled(target);
        else writes(target, conversion.size);
        left -= conversion.letter != 'n';
    }
    va_end(targets);
    return stored;
}
