import subprocess

import pytest

TEST = """
import pytest

@pytest.mark.parametrize("name", ["a/b", "A/b"])
def test_it(gauge, name):
    gauge("work.c", allowed_rise={allowed_rise})
"""
WORK = "char kept[{size}]; int main() {{ for (volatile int i = 0; i < {steps}; i++) ((volatile char *)kept)[0]; }}"


@pytest.fixture
def outcome(pytester):
    def run_tests(*flags, steps=100_000, size=1, allowed_rise=0):
        pytester.makepyfile(test_work=TEST.format(allowed_rise=allowed_rise))
        pytester.makefile(".c", work=WORK.format(steps=steps, size=size))
        ended = pytester.runpytest("-p", "no:cacheprovider", *flags)
        return "passed" if ended.ret == 0 else ended.stdout.str()

    return run_tests


def test_a_rise_of_fuel_or_memory_fails_and_a_fall_does_not(outcome):
    assert "there is no baseline" in outcome()
    assert outcome("--fuelgauge-update") == "passed"
    assert outcome() == "passed"
    assert outcome(steps=90_000) == "passed"
    assert "fuel rose from" in outcome(steps=100_001)
    assert outcome(steps=100_001, allowed_rise=0.01) == "passed"
    assert "memory rose from" in outcome(steps=90_000, size=1_000_000)


def test_a_program_that_fails_is_no_baseline(outcome, pytester):
    assert "CE: " in outcome("--fuelgauge-update", steps="?")
    assert not (pytester.path / "fuelgauge-baselines").exists()


def test_each_test_has_a_baseline_that_the_command_reads(outcome, pytester):
    outcome("--fuelgauge-update")
    first, second = (pytester.path / "fuelgauge-baselines/test_work").iterdir()
    assert first.name.lower() != second.name.lower()
    subprocess.run(["fuelgauge", "run", "work.c", "--baseline", first], input=b"", check=True)
    first.write_text("<<<<<<< HEAD")
    assert "is not the report of a run" in outcome()
