"""Time and memory figures for programs that are the same on any machine, under any load.

A source is a path, or it is a `str` with the program's text when `language` is given. What a program does wrong is a
verdict in the result. What goes wrong with fuelgauge or its use is an `Error`.
"""

from ._batch import BatchError, Results, batch, run, stream
from ._command import Error, executable
from ._judge import judge
from ._options import Case, Job, JudgeOptions, RunOptions, ScaleOptions, Source
from ._results import CaseResult, Grade, Growth, Point, Region, Report, Result, Scaling, Verdict
from ._scale import scale

__all__ = [
    "BatchError",
    "Case",
    "CaseResult",
    "Error",
    "Grade",
    "Growth",
    "Job",
    "JudgeOptions",
    "Point",
    "Region",
    "Report",
    "Result",
    "Results",
    "RunOptions",
    "ScaleOptions",
    "Scaling",
    "Source",
    "Verdict",
    "batch",
    "executable",
    "judge",
    "run",
    "scale",
    "stream",
]
