"""What `sysconfig` knows of the build."""

build_time_vars: dict[str, str | int] = {
    "ABIFLAGS": "",
    "EXT_SUFFIX": ".so",
    "Py_DEBUG": 0,
    "Py_GIL_DISABLED": 0,
    "SIZEOF_VOID_P": 8,
    "TZPATH": "",
    "WITH_DOC_STRINGS": 1,
    "WITH_PYMALLOC": 1,
}
