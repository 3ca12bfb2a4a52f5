import doctest
import re
import shlex
import subprocess


def block(repository, language):
    readme = (repository / "README.md").read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", readme, re.DOTALL)[1]


def test_the_commands_print_what_the_readme_shows(repository, monkeypatch):
    monkeypatch.chdir(repository)
    examples = block(repository, "console").split("$ ")[1:]
    assert examples
    for command, _, shown in (example.partition("\n") for example in examples):
        ended = subprocess.run(shlex.split(command), capture_output=True, encoding="utf-8", check=True)
        said = [line for line in ended.stderr.splitlines() if not line.startswith(("setting up: ", "warning: "))]
        assert ended.stdout.splitlines() + said == shown.splitlines()


def test_the_python_example_gives_what_the_readme_shows(repository, monkeypatch):
    monkeypatch.chdir(repository)
    example = doctest.DocTestParser().get_doctest(block(repository, "pycon"), {}, "README.md", None, 0)
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted > 0
    assert outcome.failed == 0
