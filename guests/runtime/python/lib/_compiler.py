"""Compiles each NAME.py that is named in the file `.names` to NAME.pyc, and reports errors as compilers do."""

import importlib.util
import marshal
import sys
import traceback
import warnings

PYC_HEADER = 16


def compile_file(name: str, shown_name: str) -> bool:
    with open(name, "rb") as file:
        source = file.read()
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            code = compile(source, shown_name, "exec", dont_inherit=True)
    except SyntaxError as error:
        print(f"{name}:{error.lineno or 1}: error: {type(error).__name__}: {error.msg}")
        print(*traceback.format_exception_only(error)[1:-1], sep="", end="")
        return False
    except (RecursionError, MemoryError, ValueError) as error:
        print(f"{name}:1: error: {error}")
        return False
    for warning in caught:
        print(f"{name}:{warning.lineno}: warning: {warning.message}")
    with open(name + "c", "wb") as file:
        file.write(importlib.util.MAGIC_NUMBER.ljust(PYC_HEADER, b"\0") + marshal.dumps(code))
    return True


def main(prefix: str) -> int:
    with open(".names") as file:
        results = [compile_file(name, prefix + name) for name in file.read().split("\0") if name]
    return 0 if all(results) else 65


sys.exit(main(sys.argv[1]))
