// Calls a `main` that is not `int main(void)`. WebAssembly checks the type of every call, so this is built once
// for each form that native compilers accept, and the one that fits is linked.

#include <stdlib.h>
#include <wasi/api.h>
#include <wasi/libc-environ.h>

#if defined(FORM_ARGUMENTS)
int user_main(int, char **) __asm__("__main_argc_argv");
#define CALL user_main(count, arguments)
#elif defined(FORM_ENVIRONMENT)
int user_main(int, char **, char **) __asm__("main");
#define CALL user_main(count, arguments, __wasilibc_get_environ())
#elif defined(FORM_COUNT)
int user_main(int) __asm__("main");
#define CALL user_main(count)
#elif defined(FORM_VOID)
void user_main(void) __asm__("main");
#define CALL (user_main(), 0)
#elif defined(FORM_VOID_ARGUMENTS)
void user_main(int, char **) __asm__("__main_argc_argv");
#define CALL (user_main(count, arguments), 0)
#endif

int __main_void(void) {
    __wasi_size_t count, size;
    if (__wasi_args_sizes_get(&count, &size)) abort();
    char **arguments = calloc(count + 1, sizeof *arguments);
    uint8_t *text = malloc(size);
    if (!arguments || !text || __wasi_args_get((uint8_t **)arguments, text)) abort();
    return CALL;
}
