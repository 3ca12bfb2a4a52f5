use super::*;

/// It accepts a number below its argument, or below 10.
const BELOW: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { int n; \
    return scanf(\"%d\", &n) == 1 && n < (count > 1 && *words[count - 1] != '.' ? atoi(words[count - 1]) : 10) ? 42 : 43; }";

fn package(files: &str) -> Desk {
    let desk = Desk::new().with("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 0.01}");
    let desk = desk.with("p/data/secret/1.in", "7\n").with("p/data/secret/1.ans", "7\n");
    desk.with("p/submissions/accepted/echo.c", ECHO).with_listing(files)
}

fn faults(desk: &Desk) -> Value {
    let ended = desk.command("verify p --report -").output().unwrap();
    let mut report: Value = serde_json::from_slice(&ended.stdout).unwrap();
    let faults = report["problems"][0]["faults"].take();
    assert_eq!(ended.status.code(), Some(i32::from(!faults.is_null())), "{report}");
    faults
}

#[test]
fn validators_check_the_data_and_are_checked_by_invalid_data() {
    let table: [(&str, &[&str]); _] = [
        ("data/invalid_input/a.in\n10", &[]),
        ("data/invalid_input/a.in\n9", &["invalid_input/a: no validator rejects"]),
        ("data/invalid_input/g/a.in\n9\n=== p/data/invalid_input/g/test_group.yaml\ninput_validator_args: ['8']", &[]),
        ("data/secret/test_group.yaml\ninput_validator_args: ['7']", &["secret/1: its input is rejected"]),
        ("data/secret/1.yaml\ninput_validator_args: {below: ['7']}", &["by input_validators/below.c"]),
        ("data/secret/1.yaml\ninput_validator_args: {other: ['7']}", &[]),
        ("data/secret/1.yaml\nanswer_validator_args: ['7']", &["secret/1: its answer is rejected"]),
        ("data/invalid_answer/a.in\n1\n=== p/data/invalid_answer/a.ans\n10", &[]),
        ("data/invalid_answer/a.in\n1\n=== p/data/invalid_answer/a.ans\n9", &["rejects its invalid answer"]),
        (
            "data/invalid_output/a.in\n1\n=== p/data/invalid_output/a.ans\nx\n=== p/data/invalid_output/a.out\nX",
            &["accepts its invalid"],
        ),
        (
            "data/sample/a.in\n1\n=== p/data/sample/a.ans\n1\n=== p/data/sample/a.out\n2",
            &["sample/a: its output is rejected"],
        ),
        ("input_validators/zero.c\nint main(void) {}", &["where 42 accepts"]),
        ("input_validators/broken.c\nint main(", &["broken.c cannot be built"]),
    ];
    for (file, expected) in table {
        let desk = package(&format!("\n=== p/{file}")).with("p/input_validators/below.c", BELOW);
        assert_lines(&faults(&desk.with("p/answer_validators/below.c", BELOW)), expected);
    }
}

#[test]
fn a_validator_that_cannot_run_here_is_named() {
    let report =
        package("\n=== p/input_validators/v.viva\n<x>;\n=== p/data/invalid_input/a.in\n").report("verify p", 0);
    assert_lines(&report["problems"][0]["notes"], &["v.viva", "invalid_input/a could not be checked"]);
}

#[test]
#[ignore = "builds CPython, and downloads testlib and checktestdata"]
fn testlib_and_checktestdata_are_fetched() {
    let validators = r#"
=== p/input_validators/v.ctd
INT(1, 8) NEWLINE
=== p/input_validators/v.cpp
#include "testlib.h"
int main(int count, char **words) { registerValidation(count, words); inf.readInt(7, 9, "n"); inf.readEoln(); inf.readEof(); }
=== p/data/invalid_input/6.in
6
=== p/data/invalid_input/8.in
8
=== p/data/invalid_input/9.in
9"#;
    assert_lines(&faults(&package(validators)), &["invalid_input/8: no validator"]);
}

/// Each case is the number of rounds that the slow submission spins for. It is wrong on 0.
fn slow_package(rounds: &[u32]) -> Desk {
    let slow = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); \
        for (volatile int i = 0; i < n; i++); printf(\"%d\", n ? n : -1); }";
    (0..).zip(rounds).fold(package("").with("p/submissions/time_limit_exceeded/slow.c", slow), |desk, (name, count)| {
        ["in", "ans"]
            .iter()
            .fold(desk, |desk, it| desk.with(&format!("p/data/secret/{name}.{it}"), format!("{count}\n")))
    })
}

#[test]
fn slow_cases_are_left_once_a_label_is_decided_but_quick_ones_still_count() {
    let slow = |desk: &Desk, flags: &str, status| {
        desk.report(&format!("verify p {flags}"), status)["problems"][0]["submissions"][1].take()
    };
    let desk = slow_package(&[5, 900_000_000, 1_000_000_000, 800_000_000]);
    let quick = slow(&desk, "--jobs 1 --html v.html", 0);
    assert_eq!(column(&quick["cases"], "name"), ["secret/0", "secret/2"]);
    assert_eq!(texts(&quick["unfinished_cases"]), ["secret/1", "secret/3"]);
    assert_eq!(quick["cases"][0]["run"]["limits"], quick["cases"][1]["run"]["limits"]);
    assert_eq!(desk.read("v.html").matches("<small>unfinished").count(), 2);
    assert_eq!(slow(&desk, "--jobs 4 --fresh", 0)["unfinished_cases"], quick["unfinished_cases"]);
    assert_eq!(column(&slow(&desk, "--all", 0)["cases"], "verdict"), ["AC", "TLE", "TLE", "TLE"]);
    let mislabelled = slow(&slow_package(&[900_000_000, 1_000_000_000, 0]), "", 1);
    assert!(mislabelled["disagreement"].as_str().unwrap().starts_with("secret/2: expected AC or TLE, got WA"));
}

#[test]
fn a_result_is_kept_until_anything_that_decides_it_changes() {
    let first_case = |desk: &Desk, flags: &str, status| {
        desk.report(&format!("verify p {flags}"), status)["problems"][0]["submissions"][0]["cases"][0].take()
    };
    let desk = package("\n=== p/data/secret/1.in\n1234\n=== p/data/secret/1.ans\n1234");
    let first = first_case(&desk, "", 0);
    assert_eq!(first_case(&desk, "", 0), first);
    assert_ne!(first_case(&desk, "--fresh", 0)["run"]["host"], first["run"]["host"]);
    assert_ne!(first_case(&desk, "--cost-model v1", 0)["run"]["fuel"], first["run"]["fuel"]);
    let desk = desk.with("p/data/secret/1.ans", "1235\n");
    assert_eq!(first_case(&desk, "", 1)["verdict"], "WA");
    assert_eq!(first_case(&desk, "--tolerance 1", 0)["verdict"], "AC");
    assert_eq!(
        first_case(&desk.with("p/output_validator/v.c", "int main(void) { return 42; }"), "", 0)["verdict"],
        "AC"
    );
}
