//! The programs of `guests/bench`: how fast they run here, and how well fuel tells their native time.

use crate::support::*;
use criterion::Criterion;
use fuelgauge::{Bytes, Input, RunOptions, Status, Submission, TimeLimit, native};
use std::fs::File;
use std::path::Path;
use std::time::Duration;

const LARGE_HEAP: Bytes = Bytes::mib(16);

/// Writes the programs' input to `input` too.
fn options(input: &Path) -> RunOptions {
    let numbers = (0..2_000_000_u64).map(|index| format!("{}\n", index * index % 999_999_937));
    std::fs::write(input, numbers.collect::<String>()).unwrap();
    let mut options = RunOptions::default();
    options.stdin = Input::from_file(input).unwrap();
    options.limits.time = TimeLimit::Time(Duration::from_secs(60));
    options
}

fn submissions() -> impl Iterator<Item = Submission> {
    let entries = walkdir::WalkDir::new(repository("guests/bench")).min_depth(1).sort_by_file_name();
    entries.into_iter().map(|entry| Submission::from_path(entry.unwrap().path(), None).unwrap())
}

/// The least of three runs each, by the host's clock.
pub fn profiling(criterion: &mut Criterion) {
    if !is_chosen(criterion, "profiling") {
        return;
    }
    let mut options = options(&tempfile::tempdir().unwrap().path().join("input"));
    let slowdown = |submission: Submission| {
        let program = program(&submission);
        let [plain, profiled] = [false, true].map(|profile| {
            options.profile = profile;
            (0..3).map(|_| program.run(&options).unwrap().report.host.unwrap().wall_ns).min().unwrap() as f64
        });
        println!("ratio: {}: profiled {:.2}", submission.id, profiled / plain);
        profiled / plain
    };
    let mean = geometric_mean(&submissions().map(slowdown).collect::<Vec<_>>());
    println!("ratio: profiled against plain, geometric mean: {mean:.2} (target: at most 3)");
}

pub fn speed_and_fairness(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let (executable, input, output) = ["native", "input", "output"].map(|name| folder.path().join(name)).into();
    let options = options(&input);
    let mut command = native::Command::new(&executable, [""; 0]);
    command.stdin = native::Stream::File(input.clone());
    command.stdout = native::Stream::File(output.clone());

    let mut metered_ratios = Vec::new();
    let mut plain_ratios = Vec::new();
    let mut virtual_ratios = Vec::new();
    for submission in submissions() {
        let name = &submission.id;
        let program = std::cell::LazyCell::new(|| program(&submission));
        let mut outcome = None;
        let metered =
            median_time(criterion, &format!("program {name}, metered"), || outcome = program.run(&options).ok());
        let (Some(metered), Some(outcome)) = (metered, outcome) else { continue };
        assert_eq!(outcome.report.status, Status::Ok, "{name}");

        TOOLCHAIN.build_native(&submission, &executable).unwrap().unwrap();
        let resident = command.start().unwrap().wait().unwrap().peak_rss_bytes;
        // The supervisor that measures the resident set takes time of its own.
        let run_natively = || {
            let mut plain = std::process::Command::new(&executable);
            plain.stdin(File::open(&input).unwrap()).stdout(File::create(&output).unwrap());
            assert!(plain.status().unwrap().success());
        };
        let Some(native) = median_time(criterion, &format!("program {name}, native"), run_natively) else { continue };
        assert!(std::fs::read(&output).unwrap() == outcome.stdout, "{name} prints something else natively");
        let plain = median_time(criterion, &format!("program {name}, unmetered"), unmetered(program.wasm(), &input));

        let virtual_time = Duration::from_nanos(outcome.report.time_ns.unwrap());
        let [metered, plain, virtual_time] =
            [metered, plain.unwrap_or_default(), virtual_time].map(|time| time.div_duration_f64(native));
        println!(
            "ratio: {name}: of {native:.0?} native, metered {metered:.2}, unmetered {plain:.2}, virtual {virtual_time:.2}"
        );
        let heap = outcome.report.memory.unwrap().heap_bytes;
        if heap > LARGE_HEAP {
            let ratio = heap.0 as f64 / resident.0 as f64;
            println!("ratio: {name}: heap {heap} / resident {resident} = {ratio:.2} (target: 0.8 to 1.25)");
        }
        metered_ratios.push(metered);
        plain_ratios.push(plain);
        virtual_ratios.push(virtual_time);
    }
    if !metered_ratios.is_empty() {
        let [metered, plain, scale] = [&metered_ratios, &plain_ratios, &virtual_ratios].map(|it| geometric_mean(it));
        let near = virtual_ratios.iter().filter(|&&ratio| (0.5..=2.0).contains(&(ratio / scale))).count();
        println!(
            "ratio: geometric means against native: metered {metered:.2}, unmetered {plain:.2}, virtual {scale:.2}"
        );
        println!("ratio: virtual time within 2x of native after that scale: {near} of {}", virtual_ratios.len());
    }
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// The same module on wasmtime as it comes.
fn unmetered(wasm: &[u8], input: &Path) -> impl FnMut() {
    use wasmtime::{Config, Engine, Linker, Module, Store};
    use wasmtime_wasi::p2::pipe::MemoryInputPipe;
    let mut config = Config::new();
    config.wasm_exceptions(true).wasm_wide_arithmetic(true).async_stack_size(8 << 20).max_wasm_stack(6 << 20);
    let engine = Engine::new(&config).unwrap();
    let mut linker = Linker::new(&engine);
    wasmtime_wasi::p1::add_to_linker_sync(&mut linker, |system| system).unwrap();
    let linked = linker.instantiate_pre(&Module::from_binary(&engine, wasm).unwrap()).unwrap();
    let input: &'static [u8] = std::fs::read(input).unwrap().leak();
    move || {
        let mut store =
            Store::new(&engine, wasmtime_wasi::WasiCtx::builder().stdin(MemoryInputPipe::new(input)).build_p1());
        let start = linked.instantiate(&mut store).unwrap().get_typed_func::<(), ()>(&mut store, "_start").unwrap();
        let ending = start.call(&mut store, ()).err();
        assert!(ending.is_none_or(|exit| exit.is::<wasmtime_wasi::I32Exit>()));
    }
}

/// A source that no cache has seen, from its text to its result.
pub fn new_source(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let text = std::fs::read_to_string(repository("guests/bench/words.cpp")).unwrap();
    let fresh = |command: &mut std::process::Command| {
        let unique = format!(
            "#include <bits/stdc++.h>\n{text}\nconst bool said = puts(\"{:?}\");",
            std::time::SystemTime::now()
        );
        std::fs::write(folder.path().join("new.cpp"), unique).unwrap();
        assert!(command.current_dir(&folder).output().unwrap().status.success());
    };
    let ours = median_time(criterion, "new source, run", || fresh(fuelgauge().args(["run", "new.cpp"])));
    let gcc = median_time(criterion, "new source, g++", || {
        fresh(std::process::Command::new("g++").args(["-O2", "-std=gnu++20", "new.cpp"]))
    });
    print_ratio("a new source to its result, against g++ compiling it", ours, gcc, "at most a third");
}
