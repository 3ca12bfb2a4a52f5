import csv
import itertools
import json
import pickle
import sqlite3
import subprocess
from pathlib import Path

import fuelgauge
import pytest

ECHO = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) != EOF;) putchar(c); }"


def test_text_and_a_path_give_the_figures_of_the_command():
    Path("echo.c").write_text(ECHO)
    line = ["fuelgauge", "run", "echo.c", "--report", "-"]
    report = json.loads(subprocess.run(line, input=b"", capture_output=True, check=True).stdout)
    for result in [fuelgauge.run(ECHO, language="c"), fuelgauge.run("echo.c"), fuelgauge.run(Path("echo.c"))]:
        assert (result.verdict, result.fuel, result.memory_bytes) == ("AC", report["fuel"], report["memory_bytes"])


def test_input_is_text_bytes_or_a_file():
    Path("input").write_bytes(b"\xff\r\n")
    for given, printed in [("é input", "é input".encode()), (b"\0\xff", b"\0\xff"), (Path("input"), b"\xff\r\n")]:
        assert fuelgauge.run(ECHO, language="c", stdin=given).stdout_bytes == printed


@pytest.mark.parametrize(
    ("source", "options", "verdict"),
    [
        ("int main(", {}, "CE"),
        ("int main() { return 3; }", {}, "RTE"),
        ("int main() { for (;;); }", {"time_limit": 0.001}, "TLE"),
        (ECHO, {"stdin": "1", "answer": "2"}, "WA"),
    ],
)
def test_a_verdict_is_no_exception(source, options, verdict):
    assert fuelgauge.run(source, language="c", **options).verdict == verdict


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("missing.c", {}, "missing.c"),
        (ECHO, {"language": "cobol"}, "the languages are"),
        (ECHO, {"language": "c", "time_limt": 1}, "time_limt"),
        (ECHO, {"language": "c", "stdin": Path("absent")}, "cannot read absent"),
    ],
)
def test_a_misuse_is_an_exception(source, options, cause):
    with pytest.raises(fuelgauge.Error, match=cause):
        fuelgauge.run(source, **options)


def test_a_fault_of_the_host_is_an_exception(monkeypatch):
    Path("home").write_text("")
    monkeypatch.setenv("FUELGAUGE_HOME", "home")
    with pytest.raises(fuelgauge.Error, match="cannot create home"):
        fuelgauge.run(ECHO, language="c", stdin="x" * 1_000_000)
    monkeypatch.setenv("FUELGAUGE_COMMAND", "absent")
    with pytest.raises(fuelgauge.Error, match="cannot start absent"):
        fuelgauge.run(ECHO, language="c")


def test_text_that_names_a_file_stays_text():
    Path("secret.c").write_text("int main() {}")
    with pytest.warns(UserWarning, match="taken as a program's text"):
        assert fuelgauge.run("secret.c", language="c").verdict == "CE"
    with pytest.raises(TypeError, match="needs its language"):
        fuelgauge.run(ECHO)


def test_a_batch_is_one_process_in_order_with_pipes_that_fill(monkeypatch):
    started = []
    start = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *given, **named: started.append(given) or start(*given, **named))
    jobs = [{"id": number, "source": ECHO, "stdin": str(number) * 5000} for number in range(400)]
    results = fuelgauge.batch(jobs, language="c")
    assert [(result.id, result.stdout) for result in results] == [(job["id"], job["stdin"]) for job in jobs]
    assert len(started) == 1


def test_a_stream_takes_jobs_as_it_needs_them_in_the_callers_thread():
    rows = sqlite3.connect(":memory:").execute("WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n")
    results = fuelgauge.stream(({"source": ECHO, "stdin": str(number)} for (number,) in rows), language="c", threads=1)
    assert [result.stdout for result in itertools.islice(results, 3)] == ["0", "1", "2"]
    results.close()
    assert next(rows)[0] < 100


def test_a_job_that_fails_loses_no_other():
    jobs = [ECHO, {"source": ECHO, "stdin": Path("absent")}, {"source": ECHO, "seeed": 1}, "int main("]
    with pytest.raises(fuelgauge.BatchError, match=r"job 2: cannot read absent.*\(and 1 more\)") as raised:
        fuelgauge.batch(jobs, language="c")
    failure = pickle.loads(pickle.dumps(raised.value))
    assert list(failure.failures) == [2, 3]
    assert [(result.raw["line"], result.verdict) for result in failure.results] == [(1, "AC"), (4, "CE")]


def test_a_batch_shows_progress_unless_it_is_told_not_to(monkeypatch, capsys):
    monkeypatch.setattr("fuelgauge._batch.SECONDS_BEFORE_PROGRESS", 0)
    fuelgauge.batch([ECHO] * 3, language="c")
    assert "0/3" in capsys.readouterr().err
    fuelgauge.batch([ECHO] * 3, language="c", progress=False)
    assert capsys.readouterr().err == ""


def test_the_table_has_the_figures_of_the_commands_csv():
    jobs = [
        {"id": "plain", "language": "c", "source": ECHO},
        {"id": "broken", "language": "c", "source": "int main("},
        {"id": "graded", "language": "c", "source": ECHO, "cases": [{"input": "1", "answer": "1"}, {"input": "22"}]},
    ]
    lines = "\n".join(map(json.dumps, jobs))
    command = ["fuelgauge", "batch", "-", "--csv", "-"]
    written = subprocess.run(command, input=lines, capture_output=True, text=True, check=False)
    table = fuelgauge.batch(jobs).to_pandas()
    ours = table.drop(columns="stdout").to_csv(index=False, float_format="%g", lineterminator="\n")
    assert list(csv.reader(ours.splitlines())) == list(csv.reader(written.stdout.splitlines()))
    assert table.fuel.dtype == "Int64"
    assert list(fuelgauge.batch([]).to_pandas().columns) == list(table.columns)


def test_judge_takes_a_path_text_and_a_class(repository):
    problem = repository / "guests/problems/sum"
    right = problem / "submissions/accepted/wide.c"
    wrong = problem / "submissions/wrong_answer/narrow.c"
    grade = fuelgauge.judge(problem, wrong, points=2, time_limit=0.5, memory_limit=64 << 20, define=["A", "B=1"])
    assert (grade.id, grade.verdict, grade.score, grade.max_score) == ("narrow.c", "WA", 4, 6)
    assert [case.verdict for case in grade.cases] == ["AC", "AC", "WA"]
    assert grade.cases[0].report.raw["limits"]["time_ns"] == 500_000_000
    handed_in = {"--all": right.read_text(), "../b": wrong, "c": "int main("}
    grades = fuelgauge.judge(problem, handed_in, language="c")
    assert [(grade.id, grade.verdict) for grade in grades] == [("--all", "AC"), ("../b", "WA"), ("c", "CE")]
    with pytest.raises(fuelgauge.Error, match="absent"):
        fuelgauge.judge("absent", right)
    with pytest.raises(fuelgauge.Error, match="--pionts"):
        fuelgauge.judge(problem, right, pionts=1)


def test_scale_names_the_growth():
    pairs = "n = len(input()); print(sum(1 for a in range(n) for b in range(n)))"
    letters = "import sys; print('x' * int(sys.argv[1]))"
    sizes = [50, 100, 200, 400, 800]
    scaling = fuelgauge.scale(pairs, sizes, language="python", generator=letters, generator_language="python")
    assert (scaling.time.best_fit, scaling.compile_error) == ("n^2", None)
    assert list(scaling.to_pandas()["size"]) == sizes
    assert "error" in fuelgauge.scale("int main(", "1..8", language="c").compile_error
    with pytest.raises(fuelgauge.Error, match="sizes"):
        fuelgauge.scale(ECHO, "many", language="c")
