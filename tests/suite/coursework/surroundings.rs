//! `before` and `after`

use super::*;

#[test]
fn code_goes_around_the_file_that_defines_what_it_calls() {
    let desk = Desk::new().with_listing(
        r#"
=== p/1.in
=== p/1.out
42
=== after.c
#include <stdio.h>
int main(void) { printf("%d\n", answer()); }
=== work/helper.c
int half(void) { return 21; }
=== work/solution.c
int half(void);
static int answer(void) { return 2 * half(); }"#,
    );
    let grade = grade(&desk, "p work --after after.c", 0);
    assert_eq!(grade["warnings"][0], "the problem's code was put around solution.c; `entry` chooses another file");
}

#[test]
fn code_in_another_language_is_not_added() {
    let desk = Desk::new().with_problem("sum").with("after.py", "print(1)");
    let grade = grade(&desk, "sum sum/submissions/accepted/wide.c --after after.py", 1);
    assert_eq!(grade["message"], "the problem adds code in python, and so does not allow c");
}

#[test]
#[ignore = "builds CPython"]
fn python_keeps_its_line_numbers_and_its_future_imports() {
    let desk = Desk::new().with_listing(
        r#"
=== p/1.in
=== p/1.out
=== before.py
import math
TWO = 2
=== after.py
print(f(0))
=== divides.py
"""A docstring."""
from __future__ import annotations
def f(x: Unknown):
    return TWO / x
=== unfinished.py
def f(x):
    return (x"#,
    );
    let report = desk.report("judge p divides.py unfinished.py --before before.py --after after.py", 1);
    let case = &report["submissions"][0]["cases"][0];
    assert!(case["message"].as_str().unwrap().ends_with("in f at divides.py:4"), "{case}");
    let traceback = case["stderr"].as_str().unwrap();
    assert!(
        traceback.contains("\"(after the submission)\", line 1") && traceback.contains("\", line 4, in f"),
        "{traceback}"
    );
    assert!(report["submissions"][1]["message"].as_str().unwrap().starts_with("compile error: unfinished.py:2:"));
}
