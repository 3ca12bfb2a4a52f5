//! What is particular to Python.

use crate::support::*;
use fuelgauge::{Status, Submission};
use serde_json::json;

fn failure(text: &str) -> String {
    run(&source("a.py", text)).report.message.unwrap()
}

fn notebook(cells: &[&str]) -> String {
    let code =
        cells.iter().map(|cell| json!({"cell_type": "code", "source": Vec::from_iter(cell.split_inclusive('\n'))}));
    let title = json!({"cell_type": "markdown", "source": "# A title"});
    json!({"nbformat": 4, "cells": Vec::from_iter([title].into_iter().chain(code))}).to_string()
}

#[test]
#[ignore = "builds CPython"]
fn python_has_its_library_and_recurses_through_c() {
    let text = "import dataclasses, decimal, fractions, hashlib, json, queue, statistics, sys, unicodedata
from functools import cache
sys.setrecursionlimit(10**6)
depth = cache(lambda n: n and 1 + depth(n - 1))
print(depth(int(input())), decimal.Decimal(1) / 8, fractions.Fraction(2, 4), hashlib.md5(b'').hexdigest()[:4], 2**70)";
    assert_eq!(answer(&source("a.py", text), "50000"), "50000 0.125 1/2 d41d 1180591620717411303424\n");
    assert_eq!(run(&source("a.py", "x = [0] * 10**10")).report.status, Status::MemoryLimit);
}

#[test]
#[ignore = "builds CPython"]
fn python_libraries_are_added_and_a_missing_one_is_named() {
    let desk =
        Desk::new().with("a.py", "import shapes\nprint(shapes.SIDES)").with("lib/shapes/__init__.py", "SIDES = 4");
    desk.command("run a.py --python-path lib").assert().success().stdout("4\n");
    assert!(desk.report("run a.py", 1)["message"].as_str().unwrap().contains("No module named 'shapes' at a.py:1"));
}

#[test]
#[ignore = "builds CPython"]
fn a_checker_may_be_in_python_and_a_language_has_its_own_limit() {
    let checker = "import sys\nsys.exit(42 if int(input()) % int(open(sys.argv[1]).read()) == 0 else 43)";
    let desk = Desk::new().with("p/1.in", "7").with("p/1.ans", "7").with("p/check.py", checker);
    let desk = desk.with("p/fuelgauge.toml", "checker = 'check.py'\n[languages.python]\ntime_limit = '20ms'");
    let desk =
        desk.with("right.py", "print(14)").with("wrong.py", "print(15)").with("slow.py", "print(7, sum(range(10**7)))");
    assert_eq!(grades(&desk.report("judge p right.py wrong.py slow.py", 1)), ["AC 1", "WA 0", "TLE 0"]);
}

#[test]
#[ignore = "builds CPython"]
fn an_included_script_is_a_library_unless_it_drives_the_submission() {
    let desk = Desk::new().with("p/1.in", "").with("p/1.ans", "7").with("p/seven.py", "VALUE = 7");
    let desk = desk.with("p/fuelgauge.toml", "[languages.python]\ninclude = ['seven.py']");
    let desk = desk.with("uses.py", "import seven\nprint(seven.VALUE)").with("alone.py", "print(7)");
    assert_eq!(grades(&desk.report("judge p uses.py alone.py", 0)), ["AC 1", "AC 1"]);
    let desk = desk.with("p/seven.py", "import part\nprint(part.VALUE)").with("part.py", "VALUE = 7");
    assert_eq!(grades(&desk.report("judge p part.py", 0)), ["AC 1"]);
}

#[test]
#[ignore = "builds CPython, and needs python3"]
fn sizes_hashes_and_the_order_of_sets_are_native() {
    assert_same_as_interpreter("python3", "as_cpython/sizes.py");
}

#[test]
#[ignore = "builds CPython"]
fn a_program_that_imports_pathlib_ends_well() {
    assert_eq!(answer(&source("a.py", "from pathlib import Path\nprint(Path('a/b').name)"), ""), "b\n");
}

#[test]
#[ignore = "builds CPython, and needs python3"]
fn the_modules_with_libraries_behind_them_work() {
    assert_same_as_interpreter("python3", "as_cpython/library.py");
}

#[test]
#[ignore = "builds CPython, and needs python3"]
fn threads_and_tasks_wait_for_each_other() {
    assert_same_as_interpreter("python3", "as_cpython/concurrency.py");
}

#[test]
#[ignore = "builds CPython"]
fn every_standard_module_imports_but_those_for_a_terminal_a_window_or_another_system() {
    let text = "import sys
for name in sorted(sys.stdlib_module_names - {'this'}):
    try:
        name.startswith('_') or __import__(name)
    except ImportError:
        print(name, end=' ')";
    let missing = "antigravity curses fcntl grp idlelib msvcrt nt pty pwd readline syslog termios tkinter tty turtle \
        turtledemo winreg winsound ";
    assert_eq!(answer(&source("a.py", text), ""), missing);
}

#[test]
#[ignore = "builds CPython"]
fn a_socket_a_process_and_a_deadlock_are_explained() {
    assert!(failure("import socket\nsocket.socket()").contains("no network"));
    for start in ["subprocess.run(['ls'])", "os.system('ls')", "multiprocessing.Pool()"] {
        assert!(
            failure(&format!("import multiprocessing, os, subprocess\n{start}")).contains("one process"),
            "{start}"
        );
    }
    assert!(failure("import queue\nqueue.Queue().get()").contains("wait"));
}

#[test]
#[ignore = "builds CPython"]
fn pytest_and_sortedcontainers_need_no_flag() {
    let text = "import sys, pytest
from sortedcontainers import SortedList
def test_right(tmp_path, capsys): assert SortedList([2, 1])[0] == 1
def test_wrong(): assert [1, 2] == [1, 3]
if __name__ == '__main__': sys.exit(pytest.main(['-q']))";
    let outcome = run(&source("test_lists.py", text));
    let printed = String::from_utf8(outcome.stdout).unwrap();
    assert!(printed.contains("At index 1 diff: 2 != 3") && printed.contains("1 failed, 1 passed"), "{printed}");
}

#[test]
#[ignore = "builds CPython, and fetches a package"]
fn a_pinned_package_is_fetched_and_is_part_of_the_toolchains_id() {
    let desk =
        Desk::new().with("a.py", "import six\nprint(six.__version__)").with("p/1.in", "").with("p/1.ans", "1.16.0");
    let id = |flags: &str, status| desk.report(&format!("run a.py {flags}"), status)["provenance"]["toolchain"].clone();
    assert_ne!(id("--python-package six==1.16.0", 0), id("", 1));
    desk.refuses("run a.py --python-package six", "is not pinned");
    let desk = desk.with("p/fuelgauge.toml", "[languages.python]\npython_packages = ['six==1.16.0']");
    assert_eq!(grades(&desk.report("judge p a.py", 0)), ["AC 1"]);
}

#[test]
#[ignore = "builds CPython"]
fn a_notebook_runs_its_code_cells_in_order() {
    let cells = ["%matplotlib inline\nimport asyncio\nx = int(input())", "", "await asyncio.sleep(1)\nprint(x + 2)"];
    assert_eq!(answer(&source("a.ipynb", &notebook(&cells)), "40"), "42\n");
}

#[test]
#[ignore = "builds CPython"]
fn a_notebooks_messages_name_the_cell_and_the_line() {
    let message = run(&source("a.ipynb", &notebook(&["x = 0", "y = 1\ny / x"]))).report.message.unwrap();
    assert!(message.contains("ZeroDivisionError") && message.contains("a.ipynb, cell 2:2"), "{message}");
    let rejection = |text: &str| {
        TOOLCHAIN.build(&Submission::from_source("a.ipynb", text, None).unwrap()).unwrap().unwrap_err().to_string()
    };
    assert!(rejection(&notebook(&["x = 0", "\n\nx = = 1"])).contains("a.ipynb, cell 2:3"));
    assert!(rejection("print(1)").contains("not a notebook"));
}

#[test]
#[ignore = "builds NumPy"]
fn numpy_works_and_its_import_is_free() {
    let text = "import numpy as np
print(np.linalg.solve([[2, 0], [0, 4]], [1, 1]), np.fft.fft([1, 1, 1, 1]).real, np.arange(3).dtype)
print(np.random.default_rng(42).integers(0, 100, 4), np.random.RandomState(0).rand())";
    let expected = "[0.5  0.25] [4. 0. 0. 0.] int64\n[ 8 77 65 43] 0.5488135039273248\n";
    assert_eq!(answer(&source("a.py", text), ""), expected);
    assert_eq!(answer(&source("a.py", "from numpy import *\nimport copy\nprint(copy.copy(float32(2)))"), ""), "2.0\n");
    let fuel = |text| run(&source("a.py", text)).report.fuel.unwrap().0;
    assert!(fuel("import numpy") < 2 * fuel("import math"));
}
