// Linux has these errors besides WASI's. Nothing in the sandbox gives them, but programs use them for their own.
#include_next <errno.h>

#ifndef ENODATA
#define ENODATA 201
#define ETIME 202
#define ENOSTR 203
#define ENOSR 204
#define EBADFD 205
#define ENOTBLK 206
#define ENOKEY 207
#endif
