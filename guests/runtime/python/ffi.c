#include "ffi.h"

#define DEFINE(name, Type, kind) ffi_type ffi_type_##name = {sizeof(Type), alignof(Type), FFI_TYPE_##kind};

DEFINE(void, char, VOID)
DEFINE(float, float, FLOAT)
DEFINE(double, double, DOUBLE)
DEFINE(longdouble, long double, LONGDOUBLE)
DEFINE(pointer, void *, POINTER)
DEFINE(schar, char, SINT8)
DEFINE(uchar, char, UINT8)
DEFINE(sshort, short, SINT16)
DEFINE(ushort, short, UINT16)
DEFINE(sint, int, SINT32)
DEFINE(uint, int, UINT32)
DEFINE(slong, long, SINT64)
DEFINE(ulong, long, UINT64)
DEFINE(sint64, long, SINT64)
DEFINE(uint64, long, UINT64)

// The helpers all return a pointer. `cast` and `memmove` take three words, `memset` has an `int` as the second, and
// `string_at` takes a word and an `int`.
ffi_status ffi_prep_cif(ffi_cif *call, ffi_abi, unsigned count, ffi_type *result, ffi_type **parameters) {
    *call = (ffi_cif){count, parameters};
    return result->type == FFI_TYPE_POINTER && (count == 2 || count == 3) ? FFI_OK : FFI_BAD_TYPEDEF;
}

#define ARGUMENT(Type, index) (*(Type *)arguments[index])

void ffi_call(ffi_cif *call, void *function, void *result, void **arguments) {
    long first = ARGUMENT(long, 0);
    if (call->count == 2)
        *(long *)result = ((long (*)(long, int))function)(first, ARGUMENT(int, 1));
    else if (call->parameters[1]->size == sizeof(int))
        *(long *)result = ((long (*)(long, int, long))function)(first, ARGUMENT(int, 1), ARGUMENT(long, 2));
    else
        *(long *)result = ((long (*)(long, long, long))function)(first, ARGUMENT(long, 1), ARGUMENT(long, 2));
}
