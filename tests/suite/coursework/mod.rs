//! What a teacher does: assignments of each kind, a class's export, and marks and feedback for the platform.

mod calls;
mod classes;
mod gradebooks;
mod growth;
mod memory_check;
mod prompts;
mod surroundings;
mod unit_tests;

use crate::support::*;
use serde_json::Value;

/// Each case of a grade as its name, its verdict and the first line of any message.
fn cases(grade: &Value) -> Vec<String> {
    let shown = |case: &Value| {
        let message = case["message"].as_str().and_then(|it| it.lines().next()).map(|line| format!(": {line}"));
        format!(
            "{} {}{}",
            case["name"].as_str().unwrap(),
            case["verdict"].as_str().unwrap(),
            message.unwrap_or_default()
        )
    };
    grade["cases"].as_array().unwrap_or_else(|| panic!("{grade}")).iter().map(shown).collect()
}

/// The grade of the one submission in a command of `judge`.
fn grade(desk: &Desk, arguments: &str, status: i32) -> Value {
    desk.report(&format!("judge {arguments}"), status)["submissions"][0].take()
}

fn verified(names: &[&str]) -> Vec<String> {
    let desk = names.iter().fold(Desk::new(), |desk, name| desk.with_problem(name));
    let report = desk.report(&format!("verify {}", names.join(" ")), 0);
    report["problems"].as_array().unwrap().iter().map(|problem| grades(problem).join(", ")).collect()
}

#[test]
fn our_assignments_in_c_and_cpp_agree_with_their_labels() {
    assert_eq!(verified(&["queue", "words", "distinct"]), ["AC 2, AC 1.5, RTE 1", "AC 2", "AC 3, WA 1"]);
}

#[test]
#[ignore = "builds CPython and installs a JDK"]
fn our_assignments_in_python_and_java_agree_with_their_labels() {
    assert_eq!(verified(&["stats", "bmi", "account"]), ["AC 6, WA 3", "AC 2, WA 1", "AC 2, WA 1"]);
}

#[test]
#[ignore = "builds CPython"]
fn the_teachers_guide_goes_from_an_export_to_marks() {
    let desk = Desk::new().with_folder("guests/problems").with_folder("guests/examples/course");
    desk.follow_guide("For a teacher");
    let marks: Vec<_> = desk.read("grades.csv").lines().map(|row| row.split(',').nth(3).unwrap().to_owned()).collect();
    assert_eq!(marks, ["Grade", "100", "50", ""]);
    assert_eq!(zip::ZipArchive::new(std::fs::File::open(desk.path("feedback.zip")).unwrap()).unwrap().len(), 2);
}
