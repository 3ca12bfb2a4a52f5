use crate::support::*;
use fuelgauge::{Bytes, Home, Program, RunOptions, Sandbox, Status, TimeLimit};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Programs that end in every way, with the status that each must have.
fn mixed_runs() -> Vec<(Program, RunOptions, Status)> {
    let (faults, mixed) = (guest("faults.cpp"), guest("mixed.cpp"));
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
            (it.limits.memory, it.limits.output) = (Bytes::mib(4), Bytes::kib(20));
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
