use crate::support::*;
use criterion::Criterion;
use fuelgauge::{Bytes, RunOptions, Status};
use std::process::Command;

pub fn empty_run(criterion: &mut Criterion) {
    const EMPTY: &str = "int main(void) {}";
    let folder = tempfile::tempdir().unwrap();
    let program = sandboxed(EMPTY);
    let binary = native(EMPTY, folder.path());
    let options = RunOptions::default();
    let run =
        median_time(criterion, "empty run", || assert_eq!(program.run(&options).unwrap().report.status, Status::Ok));
    let spawn = median_time(criterion, "empty spawn", || assert!(Command::new(&binary).status().unwrap().success()));
    print_ratio("warm empty run against a native spawn", run, spawn, "under 0.25");
}

/// The peak resident set of `fuelgauge run`, against twice the guest's figure plus 100 MiB.
pub fn host_memory(_: &mut Criterion) {
    let programs = [
        ("empty", "int main(void) {}"),
        (
            "heap",
            "char *volatile p; int main(void) { p = __builtin_malloc(200 << 20); __builtin_memset(p, 1, 200 << 20); }",
        ),
        ("overflow", "volatile int v; void f(void) { f(); v = 1; } int main(void) { f(); }"),
        ("deep trap", "volatile int v; void f(int n) { v = 9 / n; f(n - 1); v = 1; } int main(void) { f(3000000); }"),
        ("flood", "int puts(const char *); int main(void) { for (;;) puts(\"y\"); }"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in programs {
        std::fs::write(folder.path().join("guest.wasm"), sandboxed(source).wasm()).unwrap();
        let mut command = fuelgauge();
        command.args(["native", "--report", "host.json", "--", env!("CARGO_BIN_EXE_fuelgauge")]);
        command.args(["run", "guest.wasm", "--stdout", "out.txt", "--report", "guest.json"]);
        command.current_dir(&folder).output().unwrap();
        let figure = |file: &str, key: &str| {
            let report: serde_json::Value =
                serde_json::from_slice(&std::fs::read(folder.path().join(file)).unwrap()).unwrap();
            Bytes(report[key].as_u64().unwrap())
        };
        let host = figure("host.json", "peak_rss_bytes");
        let guest = figure("guest.json", "memory_bytes");
        let ratio = host.0 as f64 / (2 * guest.0 + Bytes::mib(100).0) as f64;
        println!("ratio: host memory, {name}: {host} / (2 x {guest} + 100 MiB) = {ratio:.2} (target: under 1)");
    }
}

pub fn cached_command(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let executable = native("#include <stdio.h>\nint main(void) { puts(\"hello\"); }", folder.path());
    let run = |command: &mut Command| assert!(command.current_dir(&folder).output().unwrap().status.success());
    let whole = median_time(criterion, "cached command", || run(fuelgauge().args(["run", "native.c"])));
    let spawn = median_time(criterion, "cached command's native build", || run(&mut Command::new(&executable)));
    print_ratio("`fuelgauge run` of a cached C source against its native build", whole, spawn, "as low as can be");
}
