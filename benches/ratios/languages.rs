//! What each language costs at start-up, and how it runs against its native form.

use crate::support::*;
use criterion::Criterion;
use fuelgauge::experiment::{Compare, Method};
use fuelgauge::{RunOptions, Sandbox, Status, Submission};
use std::process::Command;
use std::time::Duration;

/// Each language's extension, and a program that prints one line.
const ONE_LINE: [(&str, &str); 7] = [
    ("cpp", "#include <bits/stdc++.h>\nint main() { std::cout << 42 << '\\n'; }"),
    ("py", "print(42)"),
    ("rs", "fn main() { println!(\"42\") }"),
    ("go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(42) }"),
    ("js", "console.log(42)"),
    ("java", "void main() { IO.println(42); }"),
    ("kt", "fun main() = println(42)"),
];

pub fn against_native(criterion: &mut Criterion) {
    let options = RunOptions::default();
    let mut compare = Compare::default();
    compare.load = 0;
    for (extension, line) in ONE_LINE {
        let name = format!("medley.{extension}");
        let medley = [Submission::from_path(repository("guests/examples/medley").join(&name), None).unwrap()];
        let built = std::cell::LazyCell::new(|| program(&medley[0]));
        let run = || assert_eq!(built.run(&options).unwrap().report.status, Status::Ok);
        let Some(metered) = median_time(criterion, &format!("language {extension}"), run) else { continue };
        let comparison = compare.run(&TOOLCHAIN, &Sandbox::new(&HOME).unwrap(), &medley, |_, _| {}).unwrap();
        let compared = &comparison.programs[0];
        assert_eq!(compared.outputs_agree, Some(true), "{name}");
        let [native, virtual_time] = [Method::ProcessTimes, Method::Fuel].map(|method| {
            let figures = compared.methods.iter().find(|figures| figures.method == method).unwrap();
            Duration::from_nanos(figures.idle.mean as u64)
        });
        let [metered, virtual_time] = [metered, virtual_time].map(|time| time.div_duration_f64(native));
        println!("ratio: {name}: of {native:.0?} native, metered {metered:.2}, virtual {virtual_time:.2}");
        let start = program(&Submission::from_source(&name, line, None).unwrap()).run(&options).unwrap().report;
        println!("one line of {extension}: {} fuel, {}", start.fuel.unwrap(), start.memory_bytes.unwrap());
    }
}

pub fn one_line_of_python(criterion: &mut Criterion) {
    const LINE: &str = "print(6 * 7)";
    let program = std::cell::LazyCell::new(|| program(&Submission::from_source("line.py", LINE, None).unwrap()));
    let run = || assert_eq!(program.run(&RunOptions::default()).unwrap().report.status, Status::Ok);
    let ours = median_time(criterion, "python line, sandbox", run);
    // `python3` may be a version manager's script, which takes longer than Python itself.
    let python = Command::new("python3").args(["-c", "import sys; print(end=sys.executable)"]).output().unwrap().stdout;
    let python = String::from_utf8(python).unwrap();
    let spawn = || assert!(Command::new(&python).args(["-c", LINE]).output().unwrap().status.success());
    let host = median_time(criterion, "python line, host", spawn);
    print_ratio("a warm one-line Python run against the host's python3", ours, host, "at most 1");

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("line.py"), LINE).unwrap();
    let spawn =
        || assert!(fuelgauge().args(["run", "line.py"]).current_dir(&folder).output().unwrap().status.success());
    print_ratio(
        "the same from the command line",
        median_time(criterion, "python line, command", spawn),
        host,
        "at most 1",
    );
}
