//! `verify`, and the limits that it saves.

use crate::support::*;

const SPIN: &str = "#include <stdio.h>\nint main(void) { for (volatile int i = 0; i < ROUNDS; i++); puts(\"1\"); }";

fn timed(manifest: &str, too_slow_rounds: &str) -> Desk {
    let desk =
        Desk::new().with("p/problem.yaml", manifest).with("p/data/secret/1.in", "").with("p/data/secret/1.ans", "1");
    let desk = desk.with("p/submissions/accepted/a.c", SPIN.replace("ROUNDS", "10000000"));
    desk.with("p/submissions/time_limit_exceeded/b.c", SPIN.replace("ROUNDS", too_slow_rounds))
}

const FINE: &str = "problem_format_version: 2025-09\nlimits: {time_resolution: 0.001}";

#[test]
fn our_own_problems_agree_with_their_labels() {
    let names = ["sum", "mean", "divisor", "guess", "relay", "split"];
    let desk = names.iter().fold(Desk::new(), |desk, name| desk.with_problem(name));
    let report = desk.report(&format!("verify {}", names.join(" ")), 0);
    let all: Vec<_> = report["problems"].as_array().unwrap().iter().map(|problem| grades(problem).join(", ")).collect();
    assert_eq!(all, ["AC 3, WA 2", "AC 4", "AC 100, AC 30, WA 0", "AC, TLE, WA", "AC 100, WA 40", "AC 100, WA 20"]);
}

#[test]
fn the_limit_follows_the_formats_rule_and_the_margin_is_shown() {
    let problem = timed(FINE, "28000000").report("verify p", 0)["problems"][0].take();
    let figure = |key: &str| problem["margins"][0][key].as_f64().unwrap();
    let fast = figure("slowest_accepted_ns");
    let slow = figure("fastest_too_slow_ns");
    assert_eq!(problem["time_limits"]["c"]["time_ns"], (2.0 * fast / 1e6).ceil() as u64 * 1_000_000);
    assert!((slow / fast - 2.8).abs() < 0.05, "{problem}");
    assert!(problem["notes"].to_string().contains("asks for 1.5"));
    assert_eq!(timed("", "1").report("verify p", 1)["problems"][0]["time_limits"]["c"]["time_ns"], 1_000_000_000);
}

#[test]
fn a_wrong_label_is_named_and_an_unknown_language_is_counted_apart() {
    let desk = timed(FINE, "1").with("p/submissions/accepted/A.cs", "class A {}");
    let submissions = desk.report("verify p", 1)["problems"][0]["submissions"].take();
    let agreement: Vec<_> = submissions.as_array().unwrap().iter().map(|it| it["agrees"].as_bool()).collect();
    assert_eq!(agreement, [None, Some(true), Some(false)]);
    assert_eq!(submissions[2]["disagreement"], "no case got TLE");
}

#[test]
fn a_saved_limit_is_used_only_under_its_own_model() {
    let desk = timed(FINE, "90000000").with("mine.c", SPIN.replace("ROUNDS", "1"));
    let limit = |flags: &str| desk.report(&format!("judge p mine.c {flags}"), 0)["submissions"][0]["time_limit"].take();
    let derived = limit("");
    desk.report("verify p --save", 0);
    let saved = limit("");
    assert_eq!(
        [&derived["source"], &saved["source"], &limit("--time-limit 1s")["source"]],
        ["derived", "saved", "flag"]
    );
    assert_eq!(derived["fuel"], saved["fuel"]);
    let text = desk.read("p.limits.toml");
    for (old, new) in [("cost_model = \"", "cost_model = \"x"), ("=", "")] {
        std::fs::write(desk.path("p.limits.toml"), text.replace(old, new)).unwrap();
        desk.refuses("judge p mine.c", "run `fuelgauge verify --save` again");
    }
}

#[test]
fn one_broken_package_stops_no_other() {
    let report = Desk::new().with_problem("sum").with("empty/problem.yaml", "").report("verify empty sum", 2);
    assert!(report["problems"][0]["error"].as_str().unwrap().contains("no test data"));
    assert_eq!(grades(&report["problems"][1]), ["AC 3", "WA 2"]);
}
