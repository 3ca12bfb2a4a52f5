//! Making a problem, and scoring each format as its own judge does.

mod formats;
mod generating;
mod stressing;
mod validating;

use crate::support::*;
use fuelgauge::judge::Template;
use serde_json::Value;

const ECHO: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";

/// A desk with the example `stretch` in the folder `p`.
fn stretch() -> Desk {
    let desk = Desk::new();
    desk.command("new p").assert().success();
    desk
}

fn texts(array: &Value) -> Vec<&str> {
    array.as_array().into_iter().flatten().map(|it| it.as_str().unwrap()).collect()
}

/// There must be as many lines as `parts`, and each must hold its own.
fn assert_lines(array: &Value, parts: &[&str]) {
    let lines = texts(array);
    assert!(
        lines.len() == parts.len() && lines.iter().zip(parts).all(|(line, part)| line.contains(part)),
        "{lines:#?}"
    );
}

#[test]
fn the_setters_guide_goes_from_nothing_to_a_verified_package() {
    let desk = Desk::new();
    desk.follow_guide("For a problem setter");
    let problem = desk.report("verify stretch", 0)["problems"][0].take();
    assert_eq!(grades(&problem), ["AC", "TLE", "WA"]);
    assert_eq!(problem["validated_inputs"], 9);
    assert_eq!(desk.read("stretch/data/secret/stress-1.in"), "1\n-1\n");
    assert!(desk.read("stretch.html").contains("secret/stress-2") && desk.path("stretch.limits.toml").exists());
}

#[test]
fn each_kind_is_a_problem_and_nothing_is_written_over() {
    let desk = Desk::new();
    for template in Template::ALL {
        desk.command(&format!("new {0} --kind {0}", template.kind)).assert().success();
        fuelgauge::judge::Problem::open(desk.path(template.kind)).unwrap();
    }
    desk.refuses("new pairs", "is not empty");
    assert_ne!(desk.read("contest/problem.yaml"), stretch().read("p/problem.yaml"));
}
