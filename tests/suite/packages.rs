//! Kattis and Polygon packages.

use crate::support::*;

const ECHO: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";

/// A package whose cases, by name, are those that [`ECHO`] gets right or wrong.
fn package(manifest: &str, cases: &[(&str, bool)]) -> Desk {
    let desk = Desk::new().with("p/problem.yaml", manifest).with("echo.c", ECHO);
    cases.iter().fold(desk, |desk, (name, is_right)| {
        desk.with(&format!("p/data/{name}.in"), "1\n")
            .with(&format!("p/data/{name}.ans"), if *is_right { "1\n" } else { "2\n" })
    })
}

#[test]
fn judging_stops_at_the_first_failure_unless_all_are_wanted() {
    let desk = package("", &[("sample/1", true), ("secret/10", false), ("secret/2", true)]);
    let names =
        |flags: &str| column(&desk.report(&format!("judge p echo.c {flags}"), 1)["submissions"][0]["cases"], "name");
    assert_eq!(names("--jobs 3"), ["sample/1", "secret/10"]);
    assert_eq!(names("--all"), ["sample/1", "secret/10", "secret/2"]);
    assert_eq!(grades(&desk.report("judge p echo.c", 1)), ["WA"]);
}

#[test]
fn the_default_grader_follows_its_flags() {
    let table = [
        ("", "WA 0"),
        ("reject_score: 0.5", "WA 0.5"),
        ("grader_flags: always_accept", "AC 1"),
        ("grader_flags: always_accept\non_reject: continue\naccept_score: 3", "AC 6"),
        ("grader_flags: accept_if_any_accepted avg\non_reject: continue\naccept_score: '3'", "AC 2"),
        ("grader_flags: always_accept min\non_reject: continue", "AC 0"),
        ("grader_flags: always_accept max\non_reject: continue", "AC 1"),
        ("grader_flags: always_accept\non_reject: continue\nrange: 0 1", "JE"),
        ("output_validator_flags: float_tolerance 1", "AC 3"),
    ];
    for (settings, expected) in table {
        let desk = package("type: scoring", &[("secret/1", true), ("secret/2", false), ("secret/3", true)]);
        let ended = desk.with("p/data/testdata.yaml", settings).command("judge p echo.c --report -").output().unwrap();
        assert_eq!(grades(&serde_json::from_slice(&ended.stdout).unwrap()), [expected], "{settings}");
    }
}

#[test]
fn a_packages_own_grader_gets_the_marks_of_its_group() {
    let grader = "#include <stdio.h>\nint main(void) { char v[9]; double s; int n = 0; while (scanf(\"%s %lf\", v, &s) == 2) n = 10 * n + (*v == 'A' ? 1 : 2); printf(\"AC %d\", n); }";
    let desk = package("type: scoring", &[("secret/1", true), ("secret/2", false)]).with("p/graders/g.c", grader);
    let desk = desk.with("p/data/secret/testdata.yaml", "grading: custom\non_reject: continue");
    assert_eq!(grades(&desk.report("judge p echo.c", 0)), ["AC 12"]);
}

#[test]
fn a_checkers_scores_follow_the_rules_of_2025_09() {
    let table = [
        ("score_multiplier.txt", "0.5", 42, "AC 50"),
        ("score.txt", "10", 42, "AC 20"),
        ("score.txt", "51", 42, "JE"),
        ("score_multiplier.txt", "1.5", 42, "JE"),
        ("score.txt", "nan", 42, "JE"),
        ("score.txt", "1", 43, "JE"),
        ("nextpass.in", "1", 42, "JE"),
    ];
    let checker = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(int n, char **v) { chdir(v[3]); fputs(v[5], fopen(v[4], \"w\")); return atoi(v[6]); }";
    for (file, content, code, expected) in table {
        let desk = package("problem_format_version: 2025-09\ntype: scoring", &[("secret/1", true), ("secret/2", true)]);
        let settings = format!("output_validator_args: [{file}, '{content}', {code}]");
        let desk = desk.with("p/output_validator/v.c", checker).with("p/data/secret/test_group.yaml", settings);
        assert_eq!(grades(&desk.report("judge p echo.c", if expected == "JE" { 2 } else { 1 })), [expected], "{file}");
    }
}

#[test]
fn a_group_is_not_run_unless_those_it_requires_pass() {
    let desk = package(
        "problem_format_version: 2025-09\ntype: scoring",
        &[("secret/a/1", false), ("secret/b/1", true), ("secret/c/1", true)],
    );
    let desk = desk
        .with("p/data/secret/a/test_group.yaml", "max_score: 20")
        .with("p/data/secret/c/test_group.yaml", "max_score: 50");
    let desk = desk.with("p/data/secret/b/test_group.yaml", "max_score: 30\nrequire_pass: secret/a");
    let report = desk.report("judge p echo.c", 1);
    assert_eq!(column(&report["submissions"][0]["cases"], "name"), ["secret/a/1", "secret/c/1"]);
    assert_eq!([grades(&report), grades(&desk.report("judge p echo.c --all", 1))], [["WA 50"], ["WA 50"]]);
}

#[test]
fn included_files_drive_a_submission_and_overrule_its_own() {
    let driver = "#include <cstdio>\nint answer();\nint main() { std::printf(\"%d\", answer()); }";
    let desk = package("", &[("secret/1", true)]).with("p/include/cpp/main.cpp", driver);
    let desk = desk.with("a/f.cpp", "int answer() { return 1; }").with("a/main.cpp", "int main() {}");
    assert_eq!(grades(&desk.report("judge p a echo.c", 0)), ["AC", "AC"]);
}

#[test]
fn limits_come_from_wherever_a_package_states_them() {
    let table = [
        ("problem.yaml", "limits:\n  time_limit: 1.5\n  memory: 7"),
        (".timelimit", "1.5\r\n"),
        ("domjudge-problem.ini", "name = 'P'\ntimelimit='1.5'"),
    ];
    for (file, content) in table {
        let desk = package("limits: {memory: 7}", &[("secret/1", true)]).with(&format!("p/{file}"), content);
        let grade = desk.report("judge p echo.c", 0)["submissions"][0].take();
        assert_eq!(grade["time_limit"]["source"], "package");
        let limits = &grade["cases"][0]["run"]["limits"];
        assert_eq!([&limits["time_ns"], &limits["memory_bytes"]], [1_500_000_000, 7 << 20], "{file}");
    }
}

#[test]
fn what_a_package_gets_wrong_is_named() {
    let table = [
        ("problem.yaml", "validaton: custom", "is it validation?"),
        ("problem.yaml", "limits: {memmory: 1}", "is it memory?"),
        ("problem.yaml", "validator_flags: float_tolerence 1", "no flag \"float_tolerence\""),
        ("problem.yaml", "validation: custom", "asks for an output validator"),
        ("problem.yaml", "problem_format_version: 2031-01", "2031-01"),
        ("problem.yaml", "limits: [", "problem.yaml"),
        ("data/secret/testdata.yaml", "on_reject: stop", "break, continue"),
        ("data/secret/2.in", "", "secret/2 has an input, but no answer"),
    ];
    for (file, content, cause) in table {
        package("", &[("secret/1", true)]).with(&format!("p/{file}"), content).refuses("judge p echo.c", cause);
    }
    package("", &[]).refuses("judge p echo.c", "no test data");
    let report = package("difficulty: 3", &[("secret/1", true)]).report("judge p echo.c", 0);
    assert!(report["notes"][0].as_str().unwrap().contains("difficulty"));
}

#[test]
fn a_polygon_package_has_named_files_groups_and_points() {
    let desk = Desk::new().with("split.zip", zip_of(problem_files("split"))).with_problem("split").with("echo.c", ECHO);
    let report = desk.report("judge split.zip split/solutions/one.c split/solutions/halves.c echo.c", 1);
    assert_eq!(grades(&report), ["AC 100", "WA 20", "WA 0"]);
    assert_eq!(
        column(&report["submissions"], "message")[1..],
        ["tests/02: 2 and 2 do not make 5", "tests/01: no file split.out was written"]
    );
    std::fs::remove_file(desk.path("split/tests/03")).unwrap();
    desk.refuses("judge split echo.c", "neither the file nor its generator");
}
