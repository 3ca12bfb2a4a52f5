// As much of libffi's interface as `ctypes` needs for its types, arrays and structures.
//
// WebAssembly cannot make a call whose type is only known at run time, and there is no library to load. So only the
// helpers of `ctypes` itself can be called, and callbacks cannot be made.
#pragma once

#include <stddef.h>

enum { FFI_TYPE_VOID, FFI_TYPE_FLOAT = 2, FFI_TYPE_DOUBLE, FFI_TYPE_LONGDOUBLE, FFI_TYPE_UINT8, FFI_TYPE_SINT8 };
enum { FFI_TYPE_UINT16 = 7, FFI_TYPE_SINT16, FFI_TYPE_UINT32, FFI_TYPE_SINT32, FFI_TYPE_UINT64, FFI_TYPE_SINT64 };
enum { FFI_TYPE_STRUCT = 13, FFI_TYPE_POINTER };

typedef enum { FFI_OK, FFI_BAD_TYPEDEF } ffi_status;
typedef enum { FFI_DEFAULT_ABI } ffi_abi;
typedef unsigned long ffi_arg;
typedef char ffi_closure;

typedef struct _ffi_type {
    size_t size;
    unsigned short alignment, type;
    struct _ffi_type **elements;
} ffi_type;

typedef struct {
    unsigned count;
    ffi_type **parameters;
} ffi_cif;

extern ffi_type ffi_type_void, ffi_type_float, ffi_type_double, ffi_type_longdouble, ffi_type_pointer;
extern ffi_type ffi_type_schar, ffi_type_sshort, ffi_type_sint, ffi_type_slong, ffi_type_sint64;
extern ffi_type ffi_type_uchar, ffi_type_ushort, ffi_type_uint, ffi_type_ulong, ffi_type_uint64;

ffi_status ffi_prep_cif(ffi_cif *call, ffi_abi, unsigned count, ffi_type *result, ffi_type **parameters);
void ffi_call(ffi_cif *call, void *function, void *result, void **arguments);

#define ffi_closure_alloc(size, code) ((ffi_closure *)malloc(size))
#define ffi_closure_free free
#define ffi_prep_closure(...) FFI_BAD_TYPEDEF
