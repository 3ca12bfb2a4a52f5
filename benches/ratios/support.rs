use criterion::Criterion;
use fuelgauge::{Bytes, Home, Program, Sandbox, Submission, Toolchain};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The tests' home, so that the toolchain is installed once.
pub static HOME: LazyLock<Home> =
    LazyLock::new(|| Home::at(Path::new(env!("CARGO_TARGET_TMPDIR")).join("home")).unwrap());

pub static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| Toolchain::new(&HOME).unwrap());

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn fuelgauge() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fuelgauge"));
    command.env("FUELGAUGE_HOME", HOME.path());
    command
}

pub fn program(submission: &Submission) -> Program {
    TOOLCHAIN.build(submission).unwrap().unwrap().load(&Sandbox::new(&HOME).unwrap()).unwrap()
}

pub fn sandboxed(source: &str) -> Program {
    program(&Submission::from_source("bench.c", source, None).unwrap())
}

pub fn native(source: &str, folder: &Path) -> PathBuf {
    std::fs::write(folder.join("native.c"), source).unwrap();
    assert!(
        Command::new("cc").args(["-O2", "native.c", "-o", "native"]).current_dir(folder).status().unwrap().success()
    );
    folder.join("native")
}

/// Has criterion measure `work`, and gives the median time of its samples. `None` if a filter left it out.
pub fn median_time(criterion: &mut Criterion, name: &str, mut work: impl FnMut()) -> Option<Duration> {
    let mut samples = Vec::new();
    let mut group = criterion.benchmark_group("time");
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat).measurement_time(Duration::from_secs(1));
    group.warm_up_time(Duration::from_millis(100)).bench_function(name, |bencher| {
        bencher.iter_custom(|rounds| {
            let started = Instant::now();
            (0..rounds).for_each(|_| work());
            samples.push(started.elapsed().div_f64(rounds as f64));
            started.elapsed()
        });
    });
    samples.sort();
    samples.get(samples.len() / 2).copied()
}

pub fn print_ratio(what: &str, figure: Option<Duration>, reference: Option<Duration>, target: &str) {
    if let (Some(figure), Some(reference)) = (figure, reference) {
        println!(
            "ratio: {what}: {figure:.1?} / {reference:.1?} = {:.2} (target: {target})",
            figure.div_duration_f64(reference)
        );
    }
}

pub fn print_sizes(what: &str, figure: Bytes, reference: Bytes, target: &str) {
    let ratio = figure.0 as f64 / reference.0 as f64;
    println!("ratio: memory, {what}: {figure} / {reference} = {ratio:.2} (target: {target})");
}

/// Whether the filter picks `name`, for a measurement that is too long for criterion to repeat.
pub fn is_chosen(criterion: &mut Criterion, name: &str) -> bool {
    median_time(criterion, name, || std::thread::sleep(Duration::from_millis(1))).is_some()
}

/// The peak resident set of a command that must succeed.
pub fn peak_memory(folder: &Path, arguments: &str) -> Bytes {
    let mut command = fuelgauge();
    command.args(["native", "--report", "host.json", "--", env!("CARGO_BIN_EXE_fuelgauge")]);
    assert!(command.args(arguments.split(' ')).current_dir(folder).output().unwrap().status.success());
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(folder.join("host.json")).unwrap()).unwrap();
    Bytes(report["peak_rss_bytes"].as_u64().unwrap())
}
