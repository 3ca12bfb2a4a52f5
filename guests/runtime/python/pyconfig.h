// What CPython's `configure` would find for our target. Stating it spares users a shell, make and minutes of probing.
#pragma once

#define _GNU_SOURCE 1
#define PLATFORM "wasi"
#define ABIFLAGS ""
#define _PYTHONFRAMEWORK ""
#define PLATLIBDIR "lib"
#define PYTHON_PLATFORM_TRIPLET "wasm64-wasi"

#define ALIGNOF_LONG 8
#define ALIGNOF_MAX_ALIGN_T 16
#define ALIGNOF_SIZE_T 8
#define SIZEOF__BOOL 1
#define SIZEOF_DOUBLE 8
#define SIZEOF_FLOAT 4
#define SIZEOF_FPOS_T 16
#define SIZEOF_INT 4
#define SIZEOF_LONG 8
#define SIZEOF_LONG_DOUBLE 16
#define SIZEOF_LONG_LONG 8
#define SIZEOF_OFF_T 8
#define SIZEOF_PID_T 4
#define SIZEOF_PTHREAD_KEY_T 4
#define SIZEOF_PTHREAD_T 8
#define SIZEOF_SHORT 2
#define SIZEOF_SIZE_T 8
#define SIZEOF_TIME_T 8
#define SIZEOF_UINTPTR_T 8
#define SIZEOF_VOID_P 8
#define SIZEOF_WCHAR_T 4
#define DOUBLE_IS_LITTLE_ENDIAN_IEEE754 1
#define RETSIGTYPE void

#define WITH_DOC_STRINGS 1
#define WITH_FREELISTS 1
#define WITH_PYMALLOC 1
// The tree is for a sparse address space, and would take time and memory for nothing.
#define WITH_PYMALLOC_RADIX_TREE 0
#define WITH_DECIMAL_CONTEXTVAR 1
#define USE_COMPUTED_GOTOS 0
#define PY_BUILTIN_HASHLIB_HASHES "md5,sha1,sha2,sha3,blake2"

#define HAVE_ALLOCA_H 1
#define HAVE_DIRENT_H 1
#define HAVE_DLFCN_H 1
#define HAVE_ENDIAN_H 1
#define HAVE_ERRNO_H 1
#define HAVE_FCNTL_H 1
#define HAVE_LANGINFO_H 1
#define HAVE_POLL_H 1
#define HAVE_SIGNAL_H 1
#define HAVE_SYS_SELECT_H 1
#define HAVE_SYS_STAT_H 1
#define HAVE_SYS_TIME_H 1
#define HAVE_SYS_TIMES_H 1
#define HAVE_SYS_TYPES_H 1
#define HAVE_SYS_UTSNAME_H 1
#define HAVE_UNISTD_H 1
#define HAVE_WCHAR_H 1

#define HAVE_ACCESS 1
#define HAVE_BUILTIN_ATOMIC 1
#define HAVE_CLOCK 1
#define HAVE_CLOCK_GETRES 1
#define HAVE_CLOCK_GETTIME 1
#define HAVE_CLOCK_T 1
#define HAVE_DIRENT_D_TYPE 1
#define HAVE_DUP 1
#define HAVE_FSYNC 1
#define HAVE_FTRUNCATE 1
#define HAVE_GCC_UINT128_T 1
#define HAVE_GETENTROPY 1
#define HAVE_GETPID 1
#define HAVE_LINK 1
#define HAVE_LOG2 1
#define HAVE_LSTAT 1
#define HAVE_MBRTOWC 1
#define HAVE_MEMRCHR 1
#define HAVE_MKTIME 1
#define HAVE_NANOSLEEP 1
#define HAVE_POLL 1
#define HAVE_PREAD 1
#define HAVE_PTHREAD_STUBS 1
#define HAVE_PWRITE 1
#define HAVE_READLINK 1
#define HAVE_ROUND 1
#define HAVE_SETLOCALE 1
#define HAVE_SSIZE_T 1
#define HAVE_STAT_TV_NSEC 1
#define HAVE_STRFTIME 1
#define HAVE_STRUCT_TM_TM_ZONE 1
#define HAVE_SYMLINK 1
#define HAVE_SYSCONF 1
#define HAVE_TIMEGM 1
#define HAVE_TIMES 1
#define HAVE_TRUNCATE 1
#define HAVE_UNAME 1
#define HAVE_UTIMENSAT 1
#define HAVE_WCSCOLL 1
#define HAVE_WCSFTIME 1
#define HAVE_WCSXFRM 1
#define HAVE_WMEMCMP 1

// For the copies of libmpdec and Expat that come with CPython.
#define CONFIG_64 1
#define ANSI 1
#define HAVE_UINT128_T 1
#define XML_POOR_ENTROPY 1

// For the libraries of `libraries.toml`, and for `ffi.h`.
#define HAVE_ZLIB_COPY 1
#define USE_ZLIB_CRC32 1
#define PY_SQLITE_HAVE_SERIALIZE 1
#define HAVE_DECL_RTLD_LOCAL 1
#define HAVE_DECL_RTLD_GLOBAL 1
#define HAVE_FFI_CLOSURE_ALLOC 1

// How much deeper deallocations may nest before the rest is put off. See `interpreter.toml`.
extern int _Py_trash_room;
