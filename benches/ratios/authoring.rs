use crate::support::*;
use criterion::Criterion;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const TRIALS: usize = 5000;
const PROGRAM: &str = "p/submissions/time_limit_exceeded/quadratic.c";
const REFERENCE: &str = "p/submissions/accepted/linear.c";
const GENERATOR: &str = "p/generators/profits.c";

fn time(command: &mut Command, folder: &Path) -> Option<Duration> {
    let started = Instant::now();
    assert!(command.current_dir(folder).output().unwrap().status.success());
    Some(started.elapsed())
}

/// The shell loop is the usual one, which takes one trial at a time. Neither side's compiling is counted.
pub fn stress(criterion: &mut Criterion) {
    if !is_chosen(criterion, "stress") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    time(fuelgauge().args(["new", "p"]), folder);
    for (source, name) in [(PROGRAM, "program"), (REFERENCE, "reference"), (GENERATOR, "generator")] {
        time(Command::new("cc").args(["-O2", source, "-o", name]), folder);
    }
    let trial = "./generator $i 10 -9 9 > in; ./program < in > a; ./reference < in > b; cmp a b || exit 1";
    let shell = time(Command::new("sh").args(["-c", &format!("for i in $(seq {TRIALS}); do {trial}; done")]), folder);
    let stress = |trials: usize, flags: &[&str]| {
        let mut command = fuelgauge();
        command.args(["stress", PROGRAM, REFERENCE, "--generator", GENERATOR, "--args", "{seed} 10 -9 9"]);
        time(command.args(["--trials", &trials.to_string()]).args(flags), folder)
    };
    stress(1, &[]);
    print_ratio("a shell loop against stress", shell, stress(TRIALS, &[]), "at least 5");
    print_ratio("a shell loop against stress on one job", shell, stress(TRIALS, &["--jobs", "1"]), "none");
}

/// The programs are compiled beforehand, so this is the least that keeping results can gain.
pub fn verify_again(criterion: &mut Criterion) {
    if !is_chosen(criterion, "verify again") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| time(fuelgauge().args(arguments), folder.path());
    run(&["new", "p"]);
    run(&["verify", "p"]);
    let first = run(&["verify", "p", "--fresh"]);
    print_ratio("verify again against the first time", run(&["verify", "p"]), first, "at most 0.05");
}
