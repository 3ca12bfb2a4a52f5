"""Judge0's own client against the server at FUELGAUGE_URL. The Rust suite starts that server."""

import os

import judge0
import pytest

DOUBLERS = [
    (judge0.CPP, "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n << '\\n'; }"),
    (judge0.PYTHON, "print(2 * int(input()))"),
]


@pytest.fixture(scope="module")
def client():
    return judge0.Client(os.environ["FUELGAUGE_URL"], {"X-Auth-Token": "user"})


@pytest.mark.parametrize(("language", "source"), DOUBLERS)
def test_a_single_submission_has_the_same_figures_each_time(client, language, source):
    first, second = (judge0.run(client=client, source_code=source, language=language, stdin="21") for _ in range(2))
    assert (first.status, first.stdout) == (judge0.Status.ACCEPTED, "42\n")
    assert first.time > 0
    assert (first.time, first.memory) == (second.time, second.memory)


def test_a_batch_keeps_its_order(client):
    submissions = [
        judge0.Submission(source_code=source, language=language, stdin=str(n))
        for n, (language, source) in enumerate(DOUBLERS * 12)
    ]
    results = judge0.run(client=client, submissions=submissions)
    assert [result.stdout for result in results] == [f"{2 * n}\n" for n in range(24)]


@pytest.mark.parametrize(("language", "source"), DOUBLERS)
def test_cases_are_judged(client, language, source):
    results = judge0.run(client=client, source_code=source, language=language, test_cases=[("1", "2"), ("2", "5")])
    assert [result.status for result in results] == [judge0.Status.ACCEPTED, judge0.Status.WRONG_ANSWER]


def test_additional_files_reach_the_program(client):
    files = judge0.Filesystem(content=[judge0.File(name="data/in.txt", content="é")])
    source = "print(open('data/in.txt').read())"
    assert judge0.run(client=client, source_code=source, language=judge0.PYTHON, additional_files=files).stdout == "é\n"


def test_a_compile_error_has_its_diagnostics(client):
    result = judge0.run(client=client, source_code="int main() { oops; }", language=judge0.CPP)
    assert result.status == judge0.Status.COMPILATION_ERROR
    assert "oops" in result.compile_output
