//! What users stored with a release still opens. The samples in `tests/stored` were written by that release.
//!
//! Its bundle is replayed in `bundles.rs`, and its database opened in `serving/durability.rs`.

use crate::support::*;
use fuelgauge::{Home, Language, Report, Toolchain};
use serde_json::Value;

const SOLUTION: &str = "sum/submissions/accepted/wide.c";

fn stored(name: &str) -> String {
    std::fs::read_to_string(repository("tests/stored").join(name)).unwrap()
}

#[test]
fn a_report_of_schema_1_opens_whole() {
    let text = stored("report-1.json");
    let report: Report = serde_json::from_str(&text).unwrap();
    assert_eq!(serde_json::to_value(report).unwrap(), serde_json::from_str::<Value>(&text).unwrap());
}

#[test]
fn a_baseline_of_schema_1_is_compared_under_its_own_model_with_a_warning() {
    let desk = Desk::new().with_problem("sum").with("old.json", stored("report-1.json"));
    let line = format!("run {SOLUTION} --stdin sum/1.in --baseline old.json --tolerance 100% --report new.json");
    let ended = desk.command(&line).assert().success();
    let said = String::from_utf8_lossy(&ended.get_output().stderr);
    assert!(said.contains("warning: ") && said.contains("toolchain"), "{said}");
    assert_eq!(serde_json::from_str::<Value>(&desk.read("new.json")).unwrap()["provenance"]["cost_model"], "v1");
}

#[test]
fn limits_of_schema_1_hold_under_their_own_model_with_a_warning() {
    let desk = Desk::new().with_problem("sum").with("sum.limits.toml", stored("limits-1.toml"));
    let saved: toml::Value = toml::from_str(&stored("limits-1.toml")).unwrap();
    let grade = desk.report(&format!("judge sum {SOLUTION}"), 0)["submissions"][0].take();
    assert_eq!(grade["time_limit"]["source"], "saved");
    assert_eq!(grade["time_limit"]["fuel"].as_i64(), saved["languages"]["c"]["fuel"].as_integer());
    assert_eq!(grade["cases"][0]["run"]["provenance"]["cost_model"], "v1");
    assert!(grade["warnings"][0].as_str().unwrap().contains("saved with the toolchain"), "{grade}");
    desk.refuses(&format!("judge sum {SOLUTION} --cost-model v2"), "is for the cost model \"v1\"");
}

#[test]
fn a_batch_of_schema_1_is_resumed_with_its_lines_kept() {
    let results = stored("batch-1.jsonl");
    let jobs = stored("jobs.jsonl") + "{\"id\": \"new\", \"language\": \"c\", \"source\": \"int main() {}\"}\n";
    let desk = Desk::new().with("jobs.jsonl", jobs).with("results.jsonl", &results);
    desk.command("batch jobs.jsonl -o results.jsonl --resume").assert().success();
    let resumed = desk.read("results.jsonl");
    let added: Value = serde_json::from_str(resumed.strip_prefix(&results).unwrap()).unwrap();
    assert_eq!([&added["id"], &added["verdict"]], ["new", "AC"]);
}

/// A real export is too large to keep. This one has its layout: libraries of other builds, and the compiler's wheel.
#[test]
fn an_export_of_the_first_release_still_brings_the_compiler() {
    TOOLCHAIN.install(Language::C).unwrap();
    let wheel = std::fs::read(HOME.path().join("toolchains/zig-0.17.1/compiler.whl")).unwrap();
    let listing = stored("export-members.txt");
    let content = |name: &str| if name.ends_with(".whl") { wheel.as_slice() } else { b"" };
    let desk = Desk::new().with("old.zip", zip_of(listing.lines().map(|name| (name, content(name)))));
    let toolchain = Toolchain::new(&Home::at(desk.path("home")).unwrap()).unwrap();
    assert_eq!(toolchain.import(desk.path("old.zip")).unwrap(), [Language::C, Language::Cpp]);
    assert!(desk.path("home/toolchains/zig-0.17.1/compiler.whl").exists());
}
