"""What the functions take. The names are those of a job's keys and of the command's flags."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

Path = str | os.PathLike[str]
Source = str | os.PathLike[str]
"""The path of a file or a folder, or with `language`, a `str` of text."""
Content = str | bytes | os.PathLike[str]
"""A `str` is always the content itself. A `pathlib.Path` is read."""


class _Program(TypedDict, total=False):
    language: str
    entry: str
    std: str
    opt: int | str
    define: Sequence[str]
    python_packages: Sequence[str]
    time_limit: float | str
    """Seconds, or text such as `"500ms"`."""
    fuel_limit: int
    memory_limit: int | str
    """Bytes, or text such as `"64MiB"`."""
    stack_limit: int | str
    output_limit: int | str
    seed: int
    cost_model: str


class _Checking(TypedDict, total=False):
    all: bool
    compare: str
    case_sensitive: bool
    tolerance: float
    ignore_prompts: bool
    check_memory: bool
    run_disabled_tests: bool


class Case(TypedDict, total=False):
    """An input with its answer, or for a job with `function`, arguments with the value to return."""

    name: str
    input: Content
    answer: Content
    args: Sequence[str]
    arguments: Sequence[Any]
    returns: Any


class RunOptions(_Program, _Checking, total=False):
    """The keys of a job besides its source."""

    id: Any
    files: Mapping[str, Content]
    link: Sequence[str]
    stdin: Content
    args: Sequence[str]
    env: Mapping[str, str]
    answer: Content
    merge_stderr: bool
    profile: bool
    cases: Sequence[Case]
    function: str
    tests: Mapping[str, Content]
    problem: Path
    samples: bool


class Job(RunOptions, total=False):
    """A job as the command's `batch` takes it. Here `source` is always the program's text."""

    source: Content
    path: Path
    module: Content
    verify: bool


class JudgeOptions(_Program, _Checking, total=False):
    """The flags of the command's `judge`."""

    jobs: int
    checker: Path
    interactor: Path
    protocol: str
    input_file: str
    output_file: str
    before: Path
    after: Path
    points: float
    leak_penalty: float
    verbatim: bool
    python_path: Sequence[Path]
    record: Path


class ScaleOptions(_Program, total=False):
    """The flags of the command's `scale`."""

    jobs: int
    generator_language: str
    python_path: Sequence[Path]
    plot: Path
