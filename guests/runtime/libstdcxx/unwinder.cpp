// What GCC's exception runtime needs of an unwinder. WebAssembly unwinds the stack by itself, and at each `catch` the
// compiled code asks which clause fits. Its tables number the call sites, as those for `setjmp` unwinding do.

#include <stdint.h>
#include <unwind.h>

extern "C" {

// Compiled code fills in the first two, and reads the third.
struct _Unwind_Context {
    uint32_t landing_pad;
    void *table;
    int32_t selector;
};

thread_local _Unwind_Context __wasm_lpad_context;

_Unwind_Reason_Code __gxx_personality_sj0(int, _Unwind_Action, uint64_t, _Unwind_Exception *, _Unwind_Context *);

_Unwind_Reason_Code _Unwind_CallPersonality(_Unwind_Exception *exception) {
    auto ask = [&](int phase) {
        return __gxx_personality_sj0(1, _Unwind_Action(phase), exception->exception_class, exception, &__wasm_lpad_context);
    };
    __wasm_lpad_context.selector = 0;
    _Unwind_Reason_Code found = ask(_UA_SEARCH_PHASE);
    return found == _URC_HANDLER_FOUND ? ask(_UA_CLEANUP_PHASE | _UA_HANDLER_FRAME) : found;
}

_Unwind_Reason_Code _Unwind_SjLj_RaiseException(_Unwind_Exception *exception) { __builtin_wasm_throw(0, exception); }
_Unwind_Reason_Code _Unwind_SjLj_Resume_or_Rethrow(_Unwind_Exception *exception) { __builtin_wasm_throw(0, exception); }

void _Unwind_DeleteException(_Unwind_Exception *exception) {
    if (exception->exception_cleanup) exception->exception_cleanup(_URC_FOREIGN_EXCEPTION_CAUGHT, exception);
}

void _Unwind_SetGR(_Unwind_Context *context, int index, _Unwind_Word value) {
    if (index == 1) context->selector = value;
}

// The personality routine takes one from this, and counts call sites from one.
_Unwind_Word _Unwind_GetIP(_Unwind_Context *context) { return context->landing_pad + 2; }
void *_Unwind_GetLanguageSpecificData(_Unwind_Context *context) { return context->table; }

// The tables hold no code addresses, and all others in them are absolute.
void _Unwind_SetIP(_Unwind_Context *, _Unwind_Word) {}
_Unwind_Ptr _Unwind_GetRegionStart(_Unwind_Context *) { return 0; }
_Unwind_Ptr _Unwind_GetDataRelBase(_Unwind_Context *) { return 0; }
_Unwind_Ptr _Unwind_GetTextRelBase(_Unwind_Context *) { return 0; }
}
