"""Compiles each file NAME that is named in the file `.names` to NAMEc, and reports errors as compilers do.

A notebook comes as a JSON list of its code cells, and becomes a list of each one's source and code.
"""

import ast
import importlib.util
import json
import marshal
import re
import sys
import traceback
import warnings
from types import CodeType

# With this flag, the importer trusts bytecode without a look at its source.
PYC_HEADER = importlib.util.MAGIC_NUMBER + b"\1".ljust(12, b"\0")
REJECTED = 65
# What these IPython commands measure or hide is ordinary code.
WRAPPING_MAGIC = re.compile(r"^([ \t]*)(?:%%?time(?:it)?|%%capture.*)(?:[ \t]+-\w[ \t]*\d*)*(?:[ \t]+|$)", re.MULTILINE)
OTHER_MAGIC = re.compile(r"^([ \t]*)([%!][^\s=].*|pip install .*)$", re.MULTILINE)


def compile_text(source: str | bytes, name: str, shown_name: str, flags: int = 0) -> CodeType | None:
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            code: CodeType = compile(source, shown_name, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        print(f"{name}:{error.lineno or 1}: error: {type(error).__name__}: {error.msg}")
        print(*traceback.format_exception_only(error)[1:-1], sep="", end="")
        return None
    except (RecursionError, MemoryError, ValueError) as error:
        print(f"{name}:1: error: {error}")
        return None
    for warning in caught:
        print(f"{name}:{warning.lineno}: warning: {warning.message}")
    return code


def without_magics(cell: str, name: str) -> str:
    """Takes IPython's commands out of a cell that is not valid Python with them. Its lines keep their numbers."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(cell)
        return cell
    except (SyntaxError, RecursionError, MemoryError, ValueError):
        cell = WRAPPING_MAGIC.sub(r"\1", cell)

    def leave_out(magic: re.Match[str]) -> str:
        line = cell.count("\n", 0, magic.start()) + 1
        print(f"{name}:{line}: warning: `{magic[2]}` is for IPython or a shell, and was left out")
        return f"{magic[1]}pass"

    python = OTHER_MAGIC.sub(leave_out, cell)
    # The whole of such a cell is in another language.
    return "" if cell.lstrip().startswith("%%") else python


def compile_notebook(name: str, cells: list[str]) -> list[tuple[str, CodeType | None]] | None:
    compiled = []
    for number, cell in enumerate(cells, 1):
        place = f"{name}, cell {number}"
        compiled.append((cell, compile_text(without_magics(cell, place), place, place, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)))
    return compiled if all(code for _, code in compiled) else None


def compile_file(name: str, shown_name: str) -> bool:
    with open(name, "rb") as file:
        source = file.read()
    is_notebook = name.lower().endswith(".ipynb")
    compiled = compile_notebook(name, json.loads(source)) if is_notebook else compile_text(source, name, shown_name)
    if compiled is not None:
        with open(name + "c", "wb") as file:
            file.write(PYC_HEADER + marshal.dumps(compiled))
    return compiled is not None


def main(prefix: str) -> int:
    with open(".names") as file:
        results = [compile_file(name, prefix + name) for name in file.read().split("\0") if name]
    return 0 if all(results) else REJECTED


sys.exit(main(sys.argv[1]))
