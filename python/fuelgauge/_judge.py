"""The command's `judge`."""

from __future__ import annotations

import dataclasses
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, overload

from ._command import Error, Process, flags
from ._options import JudgeOptions, Source
from ._results import Grade
from ._sources import as_file

if TYPE_CHECKING:
    from typing_extensions import Unpack


# A `str` is an iterable of `str` too, and the first form that fits is the one that holds.
@overload
def judge(  # type: ignore[overload-overlap]
    problem: str | os.PathLike[str], source: Source, **options: Unpack[JudgeOptions]
) -> Grade: ...


@overload
def judge(
    problem: str | os.PathLike[str], source: Iterable[Source] | Mapping[str, Source], **options: Unpack[JudgeOptions]
) -> list[Grade]: ...


def judge(
    problem: str | os.PathLike[str],
    source: Source | Iterable[Source] | Mapping[str, Source],
    **options: Unpack[JudgeOptions],
) -> Grade | list[Grade]:
    """Grades a submission against a problem's folder or zip. Several give a list, and a mapping's keys name them."""
    if isinstance(source, str | os.PathLike):
        return _grade(problem, [source], options)[0]
    if isinstance(source, Mapping):
        grades = _grade(problem, list(source.values()), options)
        return [dataclasses.replace(grade, id=name) for name, grade in zip(source, grades, strict=True)]
    return _grade(problem, list(source), options)


def _grade(problem: str | os.PathLike[str], sources: list[Source], options: JudgeOptions) -> list[Grade]:
    if not sources:
        return []
    with tempfile.TemporaryDirectory() as folder:
        spares = (Path(folder, str(number), "submission") for number in range(len(sources)))
        files = [as_file(source, options.get("language"), spare) for source, spare in zip(sources, spares, strict=True)]
        with Process(["judge", "--report=-", *flags(options), os.path.abspath(problem), *files]) as process:
            report = process.report()
    for grade in report["submissions"]:
        if grade["verdict"] == "JE":
            raise Error(f"{grade['id']}: {grade.get('message', 'the judge failed')}")
    return [Grade.from_json(grade) for grade in report["submissions"]]
