"""The command's `scale`."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ._command import PROGRAM_FAILED, Error, Process, flags
from ._options import ScaleOptions, Source
from ._results import Scaling
from ._sources import as_file

if TYPE_CHECKING:
    from typing_extensions import Unpack


def scale(
    source: Source,
    sizes: str | Iterable[int],
    *,
    generator: Source | None = None,
    args: Sequence[str] = (),
    **options: Unpack[ScaleOptions],
) -> Scaling:
    """Measures a program at each size, and names the growth of its time and space.

    `sizes` are numbers, or a range such as `"1000..64000"`, which doubles. The input is the size, or what `generator`
    prints when it is given the size and the seed as arguments. A generator is text when it has `generator_language`.
    """
    with tempfile.TemporaryDirectory() as folder:
        program = as_file(source, options.get("language"), Path(folder, "main"))
        chosen = {**options, "sizes": sizes if isinstance(sizes, str) else ",".join(str(size) for size in sizes)}
        if generator is not None:
            chosen["generator"] = as_file(generator, options.get("generator_language"), Path(folder, "generator"))
        with Process(["scale", "--report=-", *flags(chosen), program, "--", *args]) as process:
            try:
                return Scaling.from_json(process.report())
            except Error:
                if process.wait() != PROGRAM_FAILED:
                    raise
                return Scaling(time=None, space=None, points=[], warnings=[], compile_error=process.messages())
