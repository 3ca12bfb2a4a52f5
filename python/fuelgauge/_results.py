"""What the functions give. Each result keeps all of the command's JSON in `raw`."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import pandas

Json = dict[str, Any]
Verdict = Literal["AC", "WA", "TLE", "MLE", "OLE", "RTE", "CE"]


@dataclass(frozen=True)
class Region:
    """A part of a program that it has marked itself."""

    name: str
    calls: int
    fuel: int
    time_ns: int
    heap_bytes: int

    @staticmethod
    def from_json(raw: Json) -> Region:
        return Region(raw["name"], raw["calls"], raw["fuel"], raw["time_ns"], raw["heap_bytes"])


@dataclass(frozen=True)
class Report:
    """The figures of one run. A program that did not compile has none."""

    status: str
    exit_code: int | None
    fuel: int | None
    time_ns: int | None
    memory_bytes: int | None
    regions: list[Region]
    warnings: list[str]
    compile_output: str | None
    raw: Json = field(repr=False, compare=False)

    @staticmethod
    def from_json(raw: Json) -> Report:
        return Report(
            status=raw["status"],
            exit_code=raw.get("exit_code"),
            fuel=raw.get("fuel"),
            time_ns=raw.get("time_ns"),
            memory_bytes=raw.get("memory_bytes"),
            regions=[Region.from_json(region) for region in raw.get("regions", ())],
            warnings=raw.get("warnings", []),
            compile_output=raw.get("compile_output"),
            raw=raw,
        )


@dataclass(frozen=True)
class CaseResult:
    """One case of a grade. If it is a call of a function, its fuel and time are those of the call alone."""

    name: str
    verdict: Verdict
    score: float | None
    max_score: float | None
    message: str | None
    fuel: int | None
    time_ns: int | None
    memory_bytes: int | None
    returned: Any
    report: Report = field(repr=False)
    raw: Json = field(repr=False, compare=False)

    @staticmethod
    def from_json(raw: Json) -> CaseResult:
        measured = raw.get("call") or raw["run"]
        return CaseResult(
            name=raw["name"],
            verdict=raw["verdict"],
            score=raw.get("score"),
            max_score=raw.get("max_score"),
            message=raw.get("message"),
            fuel=measured.get("fuel"),
            time_ns=measured.get("time_ns"),
            memory_bytes=raw["run"].get("memory_bytes"),
            returned=measured.get("returned"),
            report=Report.from_json(raw["run"]),
            raw=raw,
        )


@dataclass(frozen=True)
class Grade:
    """A submission against a problem. Its figures are those of its slowest and of its largest case."""

    id: str
    verdict: Verdict
    score: float | None
    max_score: float | None
    message: str | None
    fuel: int | None
    time_ns: int | None
    memory_bytes: int | None
    warnings: list[str]
    compile_output: str | None = field(repr=False)
    cases: list[CaseResult] = field(repr=False)
    raw: Json = field(repr=False, compare=False)

    @staticmethod
    def from_json(raw: Json) -> Grade:
        cases = [CaseResult.from_json(case) for case in raw["cases"]]
        return Grade(
            id=raw["id"],
            verdict=raw["verdict"],
            score=raw.get("score"),
            max_score=raw.get("max_score"),
            message=raw.get("message"),
            fuel=_largest([case.fuel for case in cases]),
            time_ns=_largest([case.time_ns for case in cases]),
            memory_bytes=_largest([case.memory_bytes for case in cases]),
            warnings=raw.get("warnings", []),
            compile_output=raw.get("compile_output"),
            cases=cases,
            raw=raw,
        )


def _largest(figures: list[int | None]) -> int | None:
    return max((figure for figure in figures if figure is not None), default=None)


@dataclass(frozen=True)
class Result:
    """What became of a job. A plain run has a `report`, and one with cases or a problem has a `grade`."""

    id: Any
    verdict: Verdict
    message: str | None
    fuel: int | None
    time_ns: int | None
    memory_bytes: int | None
    stdout_bytes: bytes
    stderr_bytes: bytes
    report: Report | None = field(repr=False)
    grade: Grade | None = field(repr=False)
    raw: Json = field(repr=False, compare=False)

    @property
    def stdout(self) -> str:
        """The output as UTF-8, with U+FFFD for bytes that are not."""
        return self.stdout_bytes.decode(errors="replace")

    @property
    def stderr(self) -> str:
        """Standard error, read as `stdout` is."""
        return self.stderr_bytes.decode(errors="replace")

    @staticmethod
    def from_json(raw: Json) -> Result:
        report = Report.from_json(raw["run"]) if "run" in raw else None
        grade = Grade.from_json(raw["grade"]) if "grade" in raw else None
        measured = report or grade
        return Result(
            id=raw.get("id"),
            verdict=raw["verdict"],
            message=raw.get("message"),
            fuel=measured.fuel if measured else None,
            time_ns=measured.time_ns if measured else None,
            memory_bytes=measured.memory_bytes if measured else None,
            stdout_bytes=_content(raw.get("stdout", "")),
            stderr_bytes=_content(raw.get("stderr", "")),
            report=report,
            grade=grade,
            raw=raw,
        )


def _content(written: str | Json) -> bytes:
    return written.encode() if isinstance(written, str) else base64.b64decode(written["base64"])


@dataclass(frozen=True)
class Point:
    """The run at one size of input."""

    size: int
    status: str
    fuel: int
    time_ns: int
    memory_bytes: int

    @staticmethod
    def from_json(raw: Json) -> Point:
        return Point(raw["size"], raw["status"], raw["fuel"], raw["time_ns"], raw["memory_bytes"])


@dataclass(frozen=True)
class Growth:
    """A class of growth, such as `n log n`. Unless it is `confident`, any of the `possible` ones may be right."""

    best_fit: str
    confident: bool
    possible: list[str]
    exponent: float | None

    @staticmethod
    def from_json(raw: Json) -> Growth:
        return Growth(raw["best_fit"], raw["confident"], raw["possible"], raw.get("exponent"))


@dataclass(frozen=True)
class Scaling:
    """How a program's time and space grow. They are `None` if too few sizes ended well."""

    time: Growth | None
    space: Growth | None
    points: list[Point]
    warnings: list[str]
    compile_error: str | None = None
    """The compiler's messages, if it rejected the program. There are then no points."""
    raw: Json = field(default_factory=dict, repr=False, compare=False)

    @staticmethod
    def from_json(raw: Json) -> Scaling:
        return Scaling(
            time=Growth.from_json(raw["time"]) if "time" in raw else None,
            space=Growth.from_json(raw["space"]) if "space" in raw else None,
            points=[Point.from_json(point) for point in raw["points"]],
            warnings=raw.get("warnings", []),
            raw=raw,
        )

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each size. This needs pandas."""
        import pandas

        return pandas.DataFrame(self.points)
