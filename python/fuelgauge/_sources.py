"""Tells the text of a program from its path."""

import os
import warnings
from pathlib import Path
from typing import TypeGuard

from ._options import Source


def is_text(source: Source, language: str | None) -> TypeGuard[str]:
    """The content never decides, or a student could hand in the name of a file and have that file run."""
    if not isinstance(source, str):
        return False
    if language is None and "\n" in source:
        raise TypeError("a source that is given as text needs its language, such as language='python'")
    if language is not None and "\n" not in source and os.path.isfile(source):
        warnings.warn(f"{source!r} is taken as a program's text; give a pathlib.Path to run the file", stacklevel=3)
    return language is not None


def as_file(source: Source, language: str | None, spare: Path) -> str:
    """A path for the command line, which cannot look like a flag. Text is written to `spare`."""
    if is_text(source, language):
        spare.parent.mkdir(exist_ok=True)
        spare.write_bytes(source.encode(errors="surrogateescape"))
        return os.path.abspath(spare)
    return os.path.abspath(source)
