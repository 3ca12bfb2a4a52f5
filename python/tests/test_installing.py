import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import fuelgauge
import pytest

PREBUILT = ["c", "cpp", "python", "javascript", "typescript", "numpy", "pytest"]


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def states(*command):
    rows = output_of(*command, "setup", "--list").split("\n\n")[0].splitlines()[1:]
    return {row.split()[0]: row.split()[1] for row in rows}


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("FUELGAUGE_HOME", str(tmp_path / "home"))


def test_a_new_home_has_what_the_wheels_bring(empty_home):
    listed = states(sys.executable, "-m", "fuelgauge")
    assert [name for name, state in listed.items() if state == "prebuilt"] == PREBUILT


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", '#include <stdio.h>\nint main() { puts("42"); }'),
        ("typescript", "const answer: number = 42; console.log(answer)"),
        ("python", "import numpy; print(numpy.arange(3).sum() * 14)"),
    ],
)
def test_each_language_runs_with_no_network_and_no_other_tool(language, source):
    assert fuelgauge.run(source, language=language).stdout == "42\n"


def test_the_first_use_of_an_interpreter_compiles_it_once_and_says_so(empty_home, capsys):
    for source in ["console.log(1)", "console.log(2)"]:
        fuelgauge.run(source, language="javascript")
    assert capsys.readouterr().err.count("setting up: compiling the runtime for this processor") == 1


def test_unit_tests_and_the_memory_check_need_nothing_more(repository):
    for problem in (repository / "guests/problems" / name for name in ["stats", "queue"]):
        (solution,) = (problem / "submissions/accepted").iterdir()
        assert fuelgauge.judge(problem, solution).verdict == "AC"


def test_the_packs_come_with_licences_and_the_way_to_their_sources():
    licenses = Path(fuelgauge.__file__).parents[1] / "fuelgauge_packs/licenses-of-toolchains"
    assert "GCC RUNTIME LIBRARY EXCEPTION" in (licenses / "libstdc++/COPYING.RUNTIME").read_text()
    sources = (licenses / "SOURCES.txt").read_text()
    works = {folder.name for folder in licenses.iterdir() if folder.is_dir()} - {"fuelgauge"}
    assert {"libc", "cpython", "quickjs", "zlib", "pytest"} < works
    assert all(f"\n{name}\n" in sources for name in works)


def test_a_tool_that_uv_installs_finds_its_wheels_even_as_a_copy(release, empty_home, tmp_path, monkeypatch):
    monkeypatch.setenv("UV_TOOL_DIR", str(tmp_path / "tools"))
    monkeypatch.setenv("UV_TOOL_BIN_DIR", str(tmp_path / "linked"))
    (wheel,) = release.glob("fuelgauge_sandbox-*.whl")
    output_of("uv", "tool", "install", "--no-cache", "--python", sys.executable, "--find-links", release, wheel)
    linked = tmp_path / "linked" / fuelgauge.executable().name
    (tmp_path / "copied").mkdir()
    for command in [linked, shutil.copy(linked, tmp_path / "copied")]:
        assert states(command)["cpp"] == "prebuilt"


def test_the_archive_brings_its_pack(release, empty_home, tmp_path):
    (archive,) = release.glob("fuelgauge-[0-9]*.zip")
    shutil.unpack_archive(archive, tmp_path)
    command = tmp_path / archive.stem / fuelgauge.executable().name
    command.chmod(0o755)
    listed = states(command)
    assert (listed["python"], listed["javascript"], listed["numpy"]) == ("prebuilt", "prebuilt", "missing")


@pytest.mark.skipif(
    sys.platform == "darwin" or platform.machine() not in ("x86_64", "AMD64"), reason="Go is not pinned for this host"
)
def test_a_conda_package_comes_without_conda(monkeypatch):
    monkeypatch.delenv("PIP_NO_INDEX")
    monkeypatch.setenv("PIP_REQUIRE_VIRTUALENV", "1")
    assert fuelgauge.run("package main\nfunc main() { println(42) }", language="go").stderr == "42\n"
    assert list(Path(os.environ["FUELGAUGE_HOME"]).glob("toolchains/py-rattler-*/rattler"))
