"""Runs one test as its framework would. A failure comes out as the exception that caused it.

Starting a pytest session takes a hundred times as long as a usual test. So a test that needs no more than parameters
and plain fixtures is called directly, with pytest's own assertions, and any other is given to a real session.
"""

import contextlib
import inspect
import io
import itertools
import pathlib
import sys
import traceback
import unittest
from collections import namedtuple
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import pytest
from _pytest.assertion import util
from _pytest.fixtures import FixtureFunctionDefinition
from _pytest.mark.structures import ParameterSet, get_unpacked_marks

# With any of these, only a session knows what to do.
SESSION_MARKS = {"xfail", "skipif", "usefixtures", "filterwarnings"}
SESSION_HOOKS = {
    "pytest_generate_tests",
    "pytest_plugins",
    "setup_module",
    "setup_function",
    "setup_class",
    "setup_method",
}
SESSION_HOOKS |= {name.replace("setup", "teardown") for name in SESSION_HOOKS}
SKIPPED = "the test was skipped, which earns nothing: "
LONGEST_VALUE = 2000

Captured = namedtuple("Captured", ["out", "err"])
# The two sides of the last `==` that has failed in an `assert`.
last_comparison: list[object] = []


class NeedsSession(Exception):
    pass


def names_in(module: ModuleType, file: str) -> Iterator[str]:
    """The tests that the frameworks would find, apart from those that the submission has brought in."""
    for name, member in vars(module).items():
        if isinstance(member, type) and member.__module__ == module.__name__:
            if issubclass(member, unittest.TestCase) or name.startswith("Test"):
                yield from (
                    f"{name}.{it}"
                    for it in dir(member)
                    if it.startswith("test") and inspect.isfunction(getattr(member, it))
                )
        elif name.startswith("test") and inspect.isfunction(member) and member.__code__.co_filename == file:
            yield name


def run(module: ModuleType, file: str, name: str, share: slice, has_conftest: bool) -> None:
    """`share` picks from the test's sets of parameters."""
    class_name, _, function_name = name.rpartition(".")
    owner: Any = getattr(module, class_name) if class_name else module
    try:
        if has_conftest:
            raise NeedsSession
        if isinstance(owner, type) and issubclass(owner, unittest.TestCase):
            check_plain(module, owner, getattr(owner, function_name))
            run_unittest(owner, function_name)
        else:
            run_directly(module, owner, function_name, share)
    except NeedsSession:
        sys.modules.pop(module.__name__)
        run_session(f"{file}::{name.replace('.', '::')}", share)


def marks_of(module: ModuleType, owner: Any, function: Any) -> list[Any]:
    return [mark for it in dict.fromkeys([function, owner, module]) for mark in get_unpacked_marks(it)]


def check_plain(module: ModuleType, owner: Any, function: Any) -> None:
    members = [*vars(module).items(), *(vars(owner).items() if owner is not module else [])]
    fixtures = [it._fixture_function_marker for _, it in members if isinstance(it, FixtureFunctionDefinition)]
    has_hook = any(hasattr(it, name) for it in {module, owner} for name in SESSION_HOOKS)
    has_mark = any(
        mark.name in SESSION_MARKS or mark.kwargs.get("indirect") for mark in marks_of(module, owner, function)
    )
    if has_hook or has_mark or any(it.autouse or it.params or it.name for it in fixtures):
        raise NeedsSession


class FirstFailure(unittest.TestResult):
    """Keeps the exception itself, where unittest's own result would spend time on its text."""

    cause: BaseException | None = None

    def addError(self, test: Any, err: Any) -> None:
        self.cause = self.cause or err[1]

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.cause = self.cause or AssertionError(SKIPPED + reason)

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.cause = self.cause or AssertionError("the test was expected to fail")


def enable(owner: Any, name: str) -> None:
    """A test that is always skipped has a case only if the problem wants it run."""
    setattr(owner, "__unittest_skip__", False)
    method = getattr(owner, name)
    if getattr(method, "__unittest_skip__", False):
        setattr(owner, name, method.__wrapped__)


def run_unittest(owner: type[unittest.TestCase], name: str) -> None:
    enable(owner, name)
    result = FirstFailure()
    unittest.TestSuite([owner(name)]).run(result)
    if result.cause:
        raise result.cause


def parameter_sets(marks: list[Any]) -> list[dict[str, Any]]:
    choices = []
    for mark in marks:
        if mark.name != "parametrize":
            continue
        given = dict(zip(("argnames", "argvalues"), mark.args)) | dict(mark.kwargs)
        names = given["argnames"]
        is_single = isinstance(names, str) and "," not in names
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        sets = [ParameterSet.extract_from(values, force_tuple=is_single) for values in given["argvalues"]]
        if any(it.marks or len(it.values) != len(names) for it in sets) or not sets:
            raise NeedsSession
        choices.append([dict(zip(names, it.values)) for it in sets])
    return [{name: value for part in parts for name, value in part.items()} for parts in itertools.product(*choices)]


def parameters_of(function: Any) -> list[str]:
    if hasattr(function, "__wrapped__") or inspect.iscoroutinefunction(function):
        raise NeedsSession
    code = function.__code__
    return list(code.co_varnames[inspect.ismethod(function) : code.co_argcount - len(function.__defaults__ or ())])


class Capture:
    """pytest's `capsys`."""

    def __init__(self, clean_up: contextlib.ExitStack) -> None:
        self.streams = [
            clean_up.enter_context(it(io.StringIO())) for it in (contextlib.redirect_stdout, contextlib.redirect_stderr)
        ]

    def readouterr(self) -> Captured:
        texts = Captured(*(stream.getvalue() for stream in self.streams))
        for stream in self.streams:
            stream.seek(0)
            stream.truncate()
        return texts


def fixture_function(module: ModuleType, name: str) -> Any:
    fixture = getattr(module, name, None)
    return fixture._get_wrapped_function() if isinstance(fixture, FixtureFunctionDefinition) else None


def check_fixtures(module: ModuleType, function: Any, given: set[str]) -> None:
    for name in set(parameters_of(function)) - given:
        if fixture := fixture_function(module, name):
            check_fixtures(module, fixture, given | {name})
        elif name not in ("capsys", "monkeypatch", "tmp_path"):
            raise NeedsSession


def call_with_fixtures(
    module: ModuleType, function: Any, values: dict[str, Any], clean_up: contextlib.ExitStack
) -> Any:
    for name in parameters_of(function):
        if name in values:
            continue
        if fixture := fixture_function(module, name):
            values[name] = call_with_fixtures(module, fixture, values, clean_up)
            if inspect.isgeneratorfunction(fixture):
                clean_up.callback(next, values[name], None)
                values[name] = next(values[name])
        elif name == "capsys":
            values[name] = Capture(clean_up)
        elif name == "monkeypatch":
            values[name] = clean_up.enter_context(pytest.MonkeyPatch.context())
        else:
            values[name] = pathlib.Path(clean_up.enter_context(__import__("tempfile").TemporaryDirectory()))
    return function(**{name: values[name] for name in parameters_of(function)})


def keep_comparison(operator: str, left: object, right: object) -> None:
    last_comparison[:] = [left, right] if operator == "==" else []


def run_directly(module: ModuleType, owner: Any, name: str, share: slice) -> None:
    check_plain(module, owner, getattr(owner, name))
    util._reprcompare = keep_comparison
    for values in parameter_sets(marks_of(module, owner, getattr(owner, name)))[share]:
        function = getattr(owner if owner is module else owner(), name)
        check_fixtures(module, function, set(values))
        with contextlib.ExitStack() as clean_up:
            call_with_fixtures(module, function, values, clean_up)


class OneTest:
    """A plug-in that leaves a session one test, and keeps its failure."""

    def __init__(self, share: slice) -> None:
        self.share = share
        self.cause: BaseException | None = None
        self.unfinished = 0

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items[:] = items[self.share]
        self.unfinished = len(items)
        for item in items:
            if item.cls and issubclass(item.cls, unittest.TestCase):
                enable(item.cls, item.name)
            for node in item.listchain():
                node.own_markers = [mark for mark in node.own_markers if mark.name != "skip"]

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        keep_comparison(op, left, right)

    def pytest_exception_interact(self, call: Any) -> None:
        self.cause = self.cause or call.excinfo.value

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.unfinished -= report.when == "teardown"
        # A submission could call `pytest.xfail` itself, which gives a reason of this form.
        if report.skipped and getattr(report, "wasxfail", "reason: ").startswith("reason: "):
            self.cause = self.cause or AssertionError(SKIPPED + report.longreprtext)


def run_session(node: str, share: slice) -> None:
    plug_in = OneTest(share)
    status = pytest.main(["-q", "--tb=no", "--disable-warnings", "-p", "no:cacheprovider", node], plugins=[plug_in])
    if plug_in.cause or plug_in.unfinished or status:
        raise plug_in.cause or RuntimeError("pytest did not finish the test")


def is_failure(error: BaseException) -> bool:
    return isinstance(error, (AssertionError, pytest.fail.Exception))


def compared_values(error: BaseException) -> list[str]:
    """The two sides of the equality that failed, in the order in which the test has them."""
    sides = last_comparison
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if "__unittest" in frame.f_globals and frame.f_code.co_name.startswith("assert"):
            name = frame.f_code.co_name
            is_equality = (
                name.endswith("Equal") and not any(it in name for it in ("Not", "Less", "Greater", "Count"))
            ) or name == "assertIs"
            sides = [frame.f_locals[it] for it in frame.f_code.co_varnames[1:3]] if is_equality else []
            break
    return [repr(side)[:LONGEST_VALUE] for side in sides]
