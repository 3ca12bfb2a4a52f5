"""Imports a submission's files under the names that the tests use, and without running them as programs."""

import importlib
import marshal
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

BYTECODE = "/dev/module/bytecode"
PYC_HEADER = 16
# A submission's file of one of these names could make every test pass.
FRAMEWORKS = ("unittest", "pytest", "_pytest")


class Finder:
    """Finds the modules that the manifest has a file for."""

    def __init__(self, files: dict[str, str], makes_packages: bool) -> None:
        self.files = files
        self.makes_packages = makes_packages

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in self.files:
            return ModuleSpec(name, Loader(self.files[name]), origin=self.files[name])  # type: ignore[arg-type]
        if self.makes_packages and any(module.startswith(name + ".") for module in self.files):
            return ModuleSpec(name, None, is_package=True)
        return None


class Loader:
    def __init__(self, file: str) -> None:
        self.file = file

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def get_code(self, name: str) -> Any:
        """With this, a test can run the file as a program through `runpy`."""
        return code_of(self.file)

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self.file
        try:
            run_file(self.file, module)
        except (EOFError, SystemExit):
            # The file has started its own program, which asked for input or ended. What it defined before that stays.
            pass


def code_of(file: str) -> Any:
    with open(f"{BYTECODE}/{file}c", "rb") as bytecode:
        return marshal.loads(bytecode.read()[PYC_HEADER:])


def run_file(file: str, module: ModuleType) -> None:
    code = code_of(file)
    if isinstance(code, CodeType):
        exec(code, vars(module))
    else:
        importlib.import_module("_notebook").run(code, vars(module))


def install(manifest: dict[str, Any]) -> None:
    files = {name: file for name, file in manifest["modules"].items() if name.partition(".")[0] not in FRAMEWORKS}
    # The snapshot has imported much of the library, and natively a file beside the tests would be found first.
    for name in files:
        sys.modules.pop(name, None)
    sys.meta_path.insert(0, Finder(files, makes_packages=False))
    sys.meta_path.append(Finder(manifest["stand_ins"], makes_packages=True))
    sys.path[:0] = [f"{BYTECODE}/{folder}" for folder in manifest["folders"]]


def import_file(file: str) -> ModuleType:
    module = sys.modules["submission"] = ModuleType("submission")
    Loader(file).exec_module(module)
    return module


def import_tests(file: str) -> ModuleType:
    name = file.removesuffix(".py").replace("/", ".")
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    module.__package__ = name.rpartition(".")[0]
    run_file(file, module)
    return module
