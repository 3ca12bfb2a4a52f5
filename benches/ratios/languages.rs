//! What each language costs at start-up, and how it runs against its native form.

use crate::support::*;
use criterion::Criterion;
use fuelgauge::{RunOptions, Status, Submission};
use std::process::Command;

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
    print_ratio("the same from the command line", median_time(criterion, "python line, command", spawn), host, "none");
}
