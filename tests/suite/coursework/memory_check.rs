//! `--check-memory`

use super::*;

const C_HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
const CPP_HEADERS: &str = "#include <algorithm>\n#include <stdexcept>\n#include <vector>\n";

fn assert_faults_are_found(extension: &str, headers: &str) {
    let programs =
        listing(include_str!("../../guests/memory_faults.txt")).filter(|(name, _)| name.ends_with(extension));
    for (name, source) in programs {
        let desk = Desk::new().with(name, format!("{headers}#line 1\n{source}")).with("input", "10 abcdefghijklmnop\n");
        let marks = (1..).zip(source.lines()).filter_map(|(line, text)| Some((text.split_once("// ")?.1, line)));
        let (allocated, expected): (Vec<_>, Vec<_>) = marks.partition(|(mark, _)| *mark == "allocated");
        let fails = expected.iter().any(|(kind, _)| *kind != "leak");
        let report = desk.report(&format!("run {name} --check-memory --stdin input"), fails.into());
        let faults = report["memory_faults"].as_array().cloned().unwrap_or_default();
        let found: Vec<_> =
            faults.iter().map(|it| (it["kind"].as_str().unwrap(), it["line"].as_u64().unwrap())).collect();
        assert_eq!(found, expected, "{name}");
        assert!(faults.iter().all(|fault| fault["file"] == name) && report["warnings"].is_null(), "{report}");
        allocated.iter().for_each(|(_, line)| assert_eq!(faults[0]["allocated"]["line"], *line, "{name}"));
    }
}

#[test]
fn each_fault_in_c_has_its_kind_and_its_lines() {
    assert_faults_are_found(".c", C_HEADERS);
}

#[test]
fn each_fault_in_cpp_has_its_kind_and_its_lines() {
    assert_faults_are_found(".cpp", &format!("{C_HEADERS}{CPP_HEADERS}"));
}

#[test]
fn the_figures_are_those_of_the_plain_run() {
    let desk = Desk::new().with("a.c", "int a[4];\nint main(int n, char **v) { return a[n + 3]; }").with("none", "");
    let plain = desk.report("run a.c --stdin none", 0);
    let checked = desk.report("run a.c --stdin none --check-memory", 1);
    assert!(["fuel", "memory", "provenance"].iter().all(|key| plain[key] == checked[key]));
    assert_eq!(checked["status"], "runtime_error");
    let words = "memory fault: a.c:2: reads past the end of the global variable `a`, declared at a.c:1: \
        the index is 4, and the valid ones are 0 to 3";
    assert_eq!(checked["message"], words);
}

#[test]
fn a_leak_costs_what_the_problem_says() {
    let desk = Desk::new().with_problem("queue").with("queue/fuelgauge.toml", "");
    let score = |flags: &str, status| {
        let grade = grade(&desk, &format!("queue queue/submissions/partially_accepted/leaking.c {flags}"), status);
        (
            format!("{} {}", grade["verdict"], grade["score"]),
            grade["cases"][1]["run"]["memory_faults"][0]["line"].as_u64(),
        )
    };
    assert_eq!(score("", 0), (r#""AC" 2.0"#.into(), None));
    assert_eq!(score("--check-memory", 0), (r#""AC" 2.0"#.into(), Some(12)));
    assert_eq!(score("--leak-penalty 0.25", 1), (r#""AC" 1.75"#.into(), Some(12)));
    assert_eq!(score("--leak-penalty 1", 1), (r#""RTE" 1.0"#.into(), Some(12)));
    desk.refuses("judge queue queue/queue.h --leak-penalty 50", "from 0 to 1");
}

#[test]
fn an_interactive_run_is_checked_too() {
    let halves = include_str!("../../../guests/problems/guess/submissions/accepted/halves.c");
    let faulty = halves.replace("int main(void) {", "int main(void) { volatile char a[2]; int i = 2; (void)a[i];");
    let desk = Desk::new().with_problem("guess").with("a.c", halves).with("b.c", faulty);
    assert_eq!(grades(&desk.report("judge guess a.c b.c --check-memory", 1)), ["AC", "RTE"]);
}
