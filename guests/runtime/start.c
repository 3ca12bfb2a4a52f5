// The entry point. It is built once as C and once as C++.

#include <stdlib.h>

#ifdef __cplusplus
namespace std {
[[noreturn]] void terminate() noexcept;
}

extern "C" {
#endif

void __wasm_call_ctors(void);
int __main_void(void);

__attribute__((export_name("_start"))) void _start(void) {
#ifdef __cplusplus
    // WebAssembly would hand an uncaught exception to the host, which cannot read its type or text.
    try {
        __wasm_call_ctors();
        exit(__main_void());
    } catch (...) {
        std::terminate();
    }
#else
    __wasm_call_ctors();
    exit(__main_void());
#endif
}

#ifdef __cplusplus
}
#endif
