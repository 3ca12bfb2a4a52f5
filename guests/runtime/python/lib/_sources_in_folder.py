"""pytest looks for tests in the current folder, and a program's sources are not there until this has run."""

import importlib
import os
import shutil
import sys

BYTECODE = "/dev/module/bytecode"
SOURCE = "/dev/module/source"


def copy() -> None:
    # pytest rewrites the assertions of a test, so it must import the copy and not the bytecode.
    sys.path[:] = [folder.removeprefix(BYTECODE) or "/" for folder in sys.path]
    for folder, _, names in os.walk(SOURCE):
        destination = "/" + os.path.relpath(folder, SOURCE)
        os.makedirs(destination, exist_ok=True)
        for name in names:
            if not os.path.exists(f"{destination}/{name}"):
                shutil.copyfile(f"{folder}/{name}", f"{destination}/{name}")
    importlib.invalidate_caches()
