//! Unit tests as a kind of problem.

use super::*;

/// Each test in these folders says in its name how it must end: `passes`, `fails`, `crashes` or `hangs`.
fn assert_named_verdicts(files: &str, count: usize) -> Value {
    let grade = grade(&Desk::new().with_listing(files), "problem student --time-limit 1s", 1);
    let verdicts = [("passes", "AC"), ("fails", "WA"), ("crashes", "RTE"), ("hangs", "TLE")];
    for case in grade["cases"].as_array().unwrap() {
        let expected = verdicts.iter().find(|(word, _)| case["name"].as_str().unwrap().contains(word)).unwrap().1;
        assert_eq!(case["verdict"], expected, "{case}");
    }
    assert_eq!(grade["cases"].as_array().unwrap().len(), count, "{} {}", grade["message"], grade["compile_output"]);
    grade
}

fn message<'a>(grade: &'a Value, name: &str) -> &'a str {
    let case = grade["cases"].as_array().unwrap().iter().find(|case| case["name"].as_str().unwrap().ends_with(name));
    case.unwrap()["message"].as_str().unwrap()
}

#[test]
fn unity_runs_each_test_alone() {
    let grade = assert_named_verdicts(include_str!("../../guests/unit_tests/unity.txt"), 11);
    let expected = "expected 5, got 4\ntest_a.c:14: void test_fails_sum(void) { TEST_ASSERT_EQUAL_INT(5, twice(2)); }\n\
        src/Numbers (1).c:4: int twice(int n) { puts(\"PASS\"); return 2 * n; }";
    assert_eq!(message(&grade, "fails_sum"), expected);
    assert_eq!(message(&grade, "crashes_by_exit"), "the program ended before the test did");
}

#[test]
fn catch_doctest_and_google_test_run_each_test_alone() {
    let grade = assert_named_verdicts(include_str!("../../guests/unit_tests/cpp.txt"), 14);
    assert!(
        message(&grade, "fails in the last section").starts_with("expected {1, 2}, got {2}\nin the section \"last\"")
    );
    assert!(message(&grade, "fails_with_text").starts_with("expected \"a\", got \"b\"\nround 3\n"));
    assert!(message(&grade, "crashes").contains("at stack.h:6"), "{}", message(&grade, "crashes"));
}

#[test]
#[ignore = "builds CPython"]
fn unittest_and_pytest_run_each_test_alone() {
    let grade = assert_named_verdicts(include_str!("../../guests/unit_tests/python.txt"), 22);
    let expected = "ZeroDivisionError: division by zero\ntests/test_plain.py:13: stats.mean([])\nStats (1).py:5: return sum(values) / len(values)";
    assert_eq!(message(&grade, "crashes_on_nothing"), expected);
    assert!(message(&grade, "fails_with_expected_first").starts_with("expected 9, got 1.0\n"));
    assert!(message(&grade, "fails_in_a_session").starts_with("expected 2, got 1.0\n"));
}

#[test]
#[ignore = "installs a JDK"]
fn junit_runs_each_test_alone() {
    let grade = assert_named_verdicts(include_str!("../../guests/unit_tests/java.txt"), 17);
    assert!(
        message(&grade, "crashesOnZero").ends_with("Counter.java:7: int share(int n) { return count / n; }"),
        "{}",
        message(&grade, "crashesOnZero")
    );
    assert!(message(&grade, "failsOnList").starts_with("expected [1, 2], got [1]\n"));
}

const SMALL: &str = r#"
=== p/test_f.c
#include "unity.h"
int f(void);
void test_on(void) { TEST_ASSERT_EQUAL(1, f()); }
void test_off(void) { TEST_IGNORE(); TEST_ASSERT_EQUAL(2, f()); }
#ifdef MORE
void test_more(void) {}
#endif
=== p/f.c
int f(void) { return 1; }
=== right.c
int f(void) { return 1; }
=== empty.c
int main(void) {}"#;

#[test]
fn what_is_left_out_of_the_tests_is_named() {
    let desk = Desk::new().with_listing(SMALL);
    let report = desk.report("judge p right.c empty.c", 1);
    assert_eq!(grades(&report), ["AC 1", "CE 0"]);
    let notes = report["notes"].to_string();
    assert!(
        notes.contains("f.c was taken for a solution") && notes.contains("1 of the unit tests are disabled"),
        "{notes}"
    );
    assert!(notes.contains("an #if leaves 1 of the tests in test_f.c out"), "{notes}");
    assert_eq!(grades(&desk.report("judge p right.c --run-disabled-tests --define MORE", 1)), ["WA 2"]);
    desk.with("p/g_test.cpp", "#include <gtest/gtest.h>\nTYPED_TEST(A, b) {}")
        .refuses("judge p right.c", "uses TYPED_TEST");
}

#[test]
fn tests_beside_pairs_are_graded_only_if_that_is_asked_for() {
    let desk = Desk::new()
        .with_listing(SMALL)
        .with("p/1.in", "")
        .with("p/1.out", "")
        .with("a.c", "int f(void) { return 1; } int main(void) {}");
    let report = desk.report("judge p a.c", 0);
    assert!(grades(&report) == ["AC 1"] && report["notes"][0].as_str().unwrap().contains("unit_tests = true"));
    let desk = desk.with("p/fuelgauge.toml", "unit_tests = true\n[cases.test_on]\npoints = 5");
    assert_eq!(grades(&desk.report("judge p a.c", 0)), ["AC 6"]);
}

#[test]
fn a_hidden_test_stays_out_of_the_feedback_even_when_it_does_not_compile() {
    let hidden = "#include \"unity.h\"\nvoid test_x(void) { struct s x = {424242}; }";
    let desk = Desk::new().with_listing(SMALL).with("p/hidden/test_g.c", hidden);
    desk.command("judge p right.c --gradescope g.json --html teacher.html").assert().code(1);
    assert!(desk.read("teacher.html").contains("424242"));
    assert!(!desk.read("g.json").contains("424242") && desk.read("g.json").contains("check the names and types"));
}
