//! Programs that run the same operators in a kind and in a harsh order: does virtual time part them as native time
//! does?

use crate::support::*;
use criterion::Criterion;
use fuelgauge::{Input, RunOptions, Submission};
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Instant;

/// The name of each in `guests/examples/pairs`, and its input but for the last number.
const PAIRS: [(&str, &str); 3] = [("reads", "24 8"), ("matrix", "3000 16"), ("branches", "1000000 100")];

pub fn against_native(criterion: &mut Criterion) {
    if !is_chosen(criterion, "pairs") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let executable = folder.path().join("native");
    let input = folder.path().join("input");
    for (name, sizes) in PAIRS {
        let submission = Submission::from_path(repository(&format!("guests/examples/pairs/{name}.c")), None).unwrap();
        let program = program(&submission);
        TOOLCHAIN.build_native(&submission, &executable).unwrap().unwrap();
        let [kind, harsh] = [0, 1].map(|order| {
            std::fs::write(&input, format!("{sizes} {order}\n")).unwrap();
            let mut options = RunOptions::default();
            options.stdin = Input::from_file(&input).unwrap();
            let run_natively = |_| {
                let mut command = Command::new(&executable);
                let started = Instant::now();
                assert!(command.stdin(File::open(&input).unwrap()).stdout(Stdio::null()).status().unwrap().success());
                started.elapsed()
            };
            let virtual_ns = program.run(&options).unwrap().report.time_ns.unwrap();
            (virtual_ns as f64, (0..7).map(run_natively).min().unwrap())
        });
        let virtual_ratio = harsh.0 / kind.0;
        let native_ratio = harsh.1.div_duration_f64(kind.1);
        let ratio = virtual_ratio / native_ratio;
        println!(
            "ratio: {name}: virtual {virtual_ratio:.1} / native {native_ratio:.1} = {ratio:.2} (target: 0.5 to 2)"
        );
    }
}
