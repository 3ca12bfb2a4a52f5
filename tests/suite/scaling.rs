//! `scale`

use crate::support::*;
use fuelgauge::Submission;
use fuelgauge::experiment::{Class, Growth, Scale, Scaling};
use serde_json::json;

/// The file, the sizes, and the classes of time and of space.
const TEXTBOOK: [(&str, &str, &str, &str); 17] = [
    ("gauss_sum.cpp", "1000..1e6", "1", "1"),
    ("fast_power.cpp", "1000..1e15x10", "log n", "1"),
    ("fast_doubling.cpp", "1000..1e15x10", "log n", "log n"),
    ("trial_division.cpp", "1e4..1e11x10", "sqrt n", "1"),
    ("baby_step_giant_step.cpp", "1e7..1e11x4", "sqrt n", "sqrt n"),
    ("kadane.cpp", "2000..128000", "n", "1"),
    ("counting_sort.cpp", "8000..256000", "n", "n"),
    ("breadth_first_search.cpp", "4000..256000", "n", "n"),
    ("merge_sort.cpp", "4000..256000", "n log n", "n"),
    ("heap_sort.cpp", "4000..256000", "n log n", "n"),
    ("sparse_table.cpp", "4000..512000", "n log n", "n log n"),
    ("insertion_sort.cpp", "2000..64000", "n^2", "n"),
    ("common_subsequence.cpp", "125..2000", "n^2", "n^2"),
    ("floyd_warshall.cpp", "25..800", "n^3", "n^2"),
    ("lattice_paths.cpp", "10..160", "n^3", "n^3"),
    ("hanoi.cpp", "10..22+2", "2^n", "n"),
    ("subset_sums.cpp", "14..22+1", "2^n", "2^n"),
];

const IN_PYTHON: [(&str, &str, &str, &str); 4] = [
    ("trial_division.py", "1e5..1e11x10", "sqrt n", "1"),
    ("prefix_sums.py", "16000..1024000", "n", "n"),
    ("merge_sort.py", "4000..512000", "n log n", "n"),
    ("pascal_triangle.py", "100..1600x1.6", "n^2", "n^2"),
];

fn measure(name: &str, sizes: &str) -> Scaling {
    let path = |name| repository("guests/examples/growth").join(name);
    let load = |name| program(&Submission::from_path(path(name), None).unwrap());
    let mut scale = Scale::new(sizes.parse().unwrap());
    scale.generator = std::fs::read_to_string(path(name)).unwrap().contains("numbers.c").then(|| load("numbers.c"));
    scale.run(&[(name.into(), load(name))], || {}).unwrap()
}

fn assert_named(algorithms: &[(&str, &str, &str, &str)]) {
    let class = |growth: Option<Growth>| growth.unwrap().best_fit.to_string();
    for (name, sizes, time, space) in algorithms {
        let scaling = measure(name, sizes);
        let found = [scaling.first.time.clone(), scaling.first.space.clone()].map(class);
        assert_eq!(found, [*time, *space], "{scaling}");
    }
}

#[test]
fn textbook_algorithms_get_their_classes() {
    assert_named(&TEXTBOOK);
}

#[test]
#[ignore = "installs Python"]
fn textbook_algorithms_in_python_get_their_classes() {
    assert_named(&IN_PYTHON);
}

#[test]
fn a_narrow_range_is_never_confidently_wrong() {
    for (name, _, time, space) in TEXTBOOK {
        let ranges =
            if time == "2^n" { ["10..12+1", "4..8+1", "12..16+1"] } else { ["100..140+10", "40..160+20", "20..160"] };
        for scaling in ranges.map(|sizes| measure(name, sizes)) {
            for (growth, class) in [(&scaling.first.time, time), (&scaling.first.space, space)] {
                assert!(
                    growth.as_ref().is_some_and(|it| !it.confident || it.best_fit.to_string() == class),
                    "{scaling}"
                );
            }
        }
    }
}

#[test]
fn data_that_grows_under_a_flat_peak_is_not_called_constant() {
    let in_one_page = measure("baby_step_giant_step.cpp", "1e4..7e5").first.space.unwrap();
    assert!(in_one_page.possible.starts_with(&[Class::Constant, Class::Logarithmic, Class::SquareRoot]));
    let source = r#"#include <stdio.h>
        volatile int cells[1 << 22];
        int main() { int n; scanf("%d", &n); while (n--) cells[CELL] = 1; }"#;
    let desk = Desk::new().with("array.c", source);
    desk.command("scale array.c -D CELL=n --sizes 4000..4096000 --expect-space 1").assert().code(2);
    desk.command("scale array.c -D CELL=n%2 --sizes 4000..4096000 --expect-space 1").assert().code(0);
}

const PAIRS: &str = r#"#include <stdio.h>
int main() { int n; scanf("%d", &n); volatile int sum = 0; for (int a = 0; a < n; a++) for (int b = 0; b < a; b++) sum += b; }"#;
const STEPS: &str = r#"#include <stdio.h>
int main() { int n; scanf("%d", &n); volatile int sum = 0; for (int a = 0; a < 500 * n; a++) sum += a; }"#;

fn desk() -> Desk {
    Desk::new().with("pairs.c", PAIRS).with("=steps.c", STEPS)
}

#[test]
fn an_expectation_is_met_failed_or_undecided() {
    let desk = desk();
    for (sizes, class, status) in [("250..4000", "n^2", 0), ("250..4000", "'n log n'", 1), ("1000,1100,1200", "n^2", 2)]
    {
        desk.command(&format!("scale pairs.c --sizes {sizes} --expect {class}")).assert().code(status);
    }
    desk.command("scale pairs.c --sizes 100,1e5,2e5 --time-limit 100ms --expect n").assert().code(1);
}

#[test]
fn a_point_at_a_limit_is_left_out_and_the_largest_size_holds() {
    let desk = desk();
    let limit = "--time-limit 20ms";
    let report = desk.report(&format!("scale pairs.c --sizes 100..1600,1e5 {limit}"), 0);
    assert_eq!(column(&report["points"], "status"), ["ok", "ok", "ok", "ok", "ok", "time_limit"]);
    assert_eq!((&report["time"]["best_fit"], &report["time"]["confident"]), (&json!("n^2"), &json!(true)));
    let largest = report["time"]["largest_size"].as_u64().unwrap();
    let around =
        desk.report(&format!("scale pairs.c --sizes {},{} {limit}", largest * 97 / 100, largest * 103 / 100), 0);
    assert_eq!(column(&around["points"], "status"), ["ok", "time_limit"]);
}

#[test]
fn two_programs_share_the_exports_and_cross_where_they_are_predicted_to() {
    let desk = desk();
    let measured = desk.report("scale pairs.c =steps.c --sizes 100..6400 --csv out.csv --plot out.svg", 0);
    let predicted = desk.report("scale pairs.c =steps.c --sizes 20..320 --jobs 1", 0);
    let [measured, predicted] = [&measured, &predicted].map(|report| &report["crossovers"][0]);
    assert_eq!((&measured["faster_above"], &measured["predicted"]), (&json!("=steps.c"), &json!(false)));
    assert_eq!((&predicted["faster_above"], &predicted["predicted"]), (&json!("=steps.c"), &json!(true)));
    let ratio = measured["size"].as_f64().unwrap() / predicted["size"].as_f64().unwrap();
    assert!((0.9..1.1).contains(&ratio), "{measured} {predicted}");
    assert!(desk.read("out.csv").contains("\n'=steps.c,6400,ok,"));
    assert!(["pairs.c: n^2", "=steps.c: n", "crossover at"].iter().all(|text| desk.read("out.svg").contains(text)));
}

#[test]
fn a_generators_failure_is_not_the_programs() {
    let desk = desk().with("broken.c", "int main() { return 3; }");
    desk.refuses("scale pairs.c --sizes 5,10 --generator broken.c", "the generator failed at the size 5");
    desk.refuses("scale pairs.c --sizes 1,000", "is not a size");
    assert_eq!(desk.report("scale broken.c --sizes 1..16", 1).get("time"), None);
}
