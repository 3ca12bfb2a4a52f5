"""What `sysconfig` knows of the build."""

build_time_vars: dict[str, str | int] = {"ABIFLAGS": "", "EXT_SUFFIX": ".so", "SIZEOF_VOID_P": 4, "TZPATH": ""}
