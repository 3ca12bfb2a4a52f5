use crate::support::*;
use fuelgauge::{Bytes, Home, Program, RunOptions, Sandbox, Status, TimeLimit};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Programs that end in every way, with the status that each must have.
fn mixed_runs() -> Vec<(Program, RunOptions, Status)> {
    let faults = guest("faults.cpp");
    let mixed = guest("mixed.cpp");
    let table = [
        (&faults, "divide", Status::RuntimeError),
        (&faults, "read", Status::RuntimeError),
        (&faults, "throw", Status::RuntimeError),
        (&mixed, "deadline", Status::Ok),
        (&mixed, "addresses", Status::Ok),
        (&mixed, "late-trap", Status::RuntimeError),
        (&mixed, "spin", Status::TimeLimit),
        (&mixed, "recurse", Status::MemoryLimit),
        (&mixed, "hog", Status::MemoryLimit),
        (&mixed, "flood", Status::OutputLimit),
    ];
    let limited = |how: &str| {
        options(|it| {
            it.args = vec![how.into()];
            it.limits.time = TimeLimit::Time(Duration::from_millis(5));
            it.limits.memory = Bytes::mib(4);
            it.limits.output = Bytes::kib(20);
        })
    };
    table.map(|(program, how, status)| (program.clone(), limited(how), status)).into()
}

/// Keeps every core busy until it is dropped.
pub struct Load<'a>(&'a AtomicBool);

impl Drop for Load<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub fn under_load<T>(work: impl FnOnce() -> T) -> T {
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let _load = Load(&done);
        work()
    })
}

#[test]
fn a_thousand_runs_differ_only_in_host() {
    let runs = mixed_runs();
    let observe = |program: &Program, options| {
        let outcome = program.run(options).unwrap();
        (without_host(outcome.report), outcome.stdout, outcome.stderr)
    };
    let load_all = |sandbox: &Sandbox| runs.iter().map(|run| sandbox.load(run.0.wasm()).unwrap()).collect::<Vec<_>>();
    let first: Vec<_> = load_all(&SANDBOX).iter().zip(&runs).map(|(program, run)| observe(program, &run.1)).collect();
    assert!(first.iter().map(|(report, ..)| report.status).eq(runs.iter().map(|run| run.2)), "{first:#?}");
    let repeat = |sandbox: &Sandbox, rounds| {
        for ((program, run), expected) in load_all(sandbox).iter().zip(&runs).zip(&first) {
            (0..rounds).for_each(|_| assert_eq!(observe(program, &run.1), *expected));
        }
    };
    let cold_then_warm = || {
        let desk = Desk::new();
        (0..2).for_each(|_| repeat(&Sandbox::new(&Home::at(desk.path("home")).unwrap()).unwrap(), 25));
    };
    cold_then_warm();
    under_load(cold_then_warm);
    EVERY_TUNING.iter().for_each(|sandbox| repeat(sandbox, 1));
}

#[test]
fn a_nan_is_canonical_wherever_its_bits_can_be_seen() {
    let odd = "(f64.const -nan:0x4000000000123)";
    let sum = format!("(f64.add {odd} (f64.const 1))");
    let ways_to_its_bits = [
        "(i64.reinterpret_f64 (f64.div (f64.const 0) (f64.const 0)))".into(),
        format!("(i64.reinterpret_f64 (f64.mul {sum} (f64.const 2)))"),
        format!("(i64.reinterpret_f64 (f64.copysign (f64.abs {sum}) (f64.sqrt (f64.const -1))))"),
        format!("(i64.reinterpret_f64 (f64.promote_f32 (f32.demote_f64 {sum})))"),
        format!("(i64.reinterpret_f64 (block (result f64) (br 0 {sum})))"),
        format!("(i64.reinterpret_f64 (select {sum} (f64.const 0) (i32.const 1)))"),
        format!("(f64.store (i32.const 0) {sum}) (i64.load (i32.const 0))"),
        format!("(i64x2.extract_lane 1 (f64x2.min (f64x2.splat {odd}) (v128.const f64x2 1 1)))"),
    ];
    for bits in ways_to_its_bits {
        let check = format!("{bits} (if (i64.ne (i64.const 0x7ff8000000000000)) (then unreachable))");
        let text = format!(r#"(module (memory 1) (func (export "_start") {check}))"#);
        assert_eq!(wat(&text, &fuelgauge::RunOptions::default()).message, None, "{bits}");
    }
}
