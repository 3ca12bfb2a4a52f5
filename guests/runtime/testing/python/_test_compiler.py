"""Compiles each of a problem's files that the arguments name to NAMEc, with its assertions as pytest rewrites them."""

import ast
import importlib.util
import marshal
import sys

from _pytest.assertion.rewrite import rewrite_asserts

# With this flag, the importer trusts bytecode without a look at its source.
PYC_HEADER = importlib.util.MAGIC_NUMBER + b"\1".ljust(12, b"\0")
REJECTED = 65


def main() -> None:
    for name in sys.argv[1:]:
        with open(name, "rb") as file:
            source = file.read()
        try:
            tree = ast.parse(source, name)
            rewrite_asserts(tree, source, name)
            code = compile(tree, name, "exec", dont_inherit=True)
        except SyntaxError as error:
            print(f"{name}:{error.lineno}: {error.msg}")
            sys.exit(REJECTED)
        with open(name + "c", "wb") as file:
            file.write(PYC_HEADER + marshal.dumps(code))
