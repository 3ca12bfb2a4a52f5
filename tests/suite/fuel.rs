//! What things cost under `v1` and `unit`, and what holds under every model.
//!
//! Each figure is worked out from the price table, and may never move.

use crate::support::*;
use fuelgauge::{Bytes, CostModel, Fuel, RunOptions, Status, TimeLimit};
use std::time::Duration;

fn module(body: &str) -> String {
    format!(
        r#"(module
            (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
            (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
            (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
            (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
            (memory 3) (data (i32.const 0) "\10\00\00\00\64\00\00\00") (data $passive "0123456789abcdef")
            (table 4 funcref) (elem (i32.const 0) $empty)
            (tag $oops)
            (func $empty)
            (func $thrower (throw $oops))
            (func (export "_start") (local $n i32) {body}))"#
    )
}

fn under_v1(change: impl FnOnce(&mut RunOptions)) -> RunOptions {
    let mut options = options(change);
    options.cost_model = CostModel::V1;
    options
}

/// 1000 rounds of a subtraction and a branch.
const LOOP: &str = "(local.set $n (i32.const 1000))
    (loop (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))";
const LOOP_FUEL: u64 = 1000 * (1 + 15);
const THROW: &str = "(block (try_table (catch $oops 0) (call $thrower)))";

/// Code that makes no host call, with its fuel under `v1` and under `unit`.
const PURE: &[(&str, u64, u64)] = &[
    ("", 0, 0),
    ("nop nop (drop (i32.const 1))", 0, 1),
    ("(drop (i32.mul (i32.add (local.get $n) (i32.const 1)) (i32.const 3)))", 1 + 5, 5),
    ("(drop (i64.div_u (i64.const 9) (i64.const 3)))", 21, 3),
    ("(drop (i32.rem_s (i32.const 9) (local.tee $n (i32.const 3))))", 55, 4),
    ("(drop (drop (i64.mul_wide_u (i64.const 9) (i64.const 3))))", 6, 3),
    ("(drop (f64.sqrt (f64.add (f64.const 1) (f64.const 2))))", 4 + 136, 4),
    ("(drop (select (i32.const 1) (i32.const 2) (local.get $n)))", 3, 4),
    ("(i32.store (i32.const 64) (i32.load8_u (i32.const 0)))", 2 + 6, 4),
    ("(v128.store (i32.const 64) (i32x4.neg (v128.load (i32.const 0))))", 2 + 5 + 6, 5),
    ("(block (br 0)) (if (local.get $n) (then))", 4 + 15, 3),
    ("(block (br_table 0 0 (local.get $n)))", 42, 2),
    (LOOP, LOOP_FUEL, 2 + 1000 * 5),
    ("(call $empty)", 57 + 1, 2),
    ("(return_call $empty)", 57 + 1, 2),
    ("(call_indirect (i32.const 0))", 140 + 1, 3),
    ("(memory.fill (i32.const 0) (i32.const 7) (i32.const 160000))", 143 + 160_000, 4 + 160_000),
    ("(memory.copy (i32.const 64) (i32.const 0) (i32.const 16))", 143 + 16, 4 + 16),
    ("(memory.init $passive (i32.const 64) (i32.const 0) (i32.const 16))", 143 + 16, 4 + 16),
    ("(table.fill (i32.const 1) (ref.null func) (i32.const 3))", 1 + 143 + 3, 4 + 3),
    ("(drop (memory.grow (i32.const 2)))", 143 + 2 * 920_000, 2),
];

#[test]
fn golden_figures_hold_under_every_tuning() {
    let hosted = [
        (
            "(drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))",
            57 + 34_000 + 200 + 100 * 200,
            5,
        ),
        ("(drop (call $random (i32.const 0) (i32.const 100)))", 57 + 34_000 + 100 * 16, 3),
        ("(drop (call $clock (i32.const 1) (i64.const 0) (i32.const 64)))", 57 + 1000, 4),
        (THROW, 57 + 1 + 1 + 40_000, 4),
        ("(call $thrower)", 57 + 1 + 1 + 40_000, 3),
        (&format!("{LOOP} (call $exit (i32.const 3))"), LOOP_FUEL + 57, 5004),
        (&format!("{LOOP} unreachable"), LOOP_FUEL, 5002),
    ];
    for &(body, v1, unit) in PURE.iter().chain(&hosted) {
        // Entering a function costs 1, so each figure gains that of `_start`.
        for (model, fuel, per_nanosecond) in [(CostModel::V1, 1 + v1, 20), (CostModel::Unit, 1 + unit, 7)] {
            let report = wat(&module(body), &options(|it| it.cost_model = model));
            let expected = (Some(Fuel(fuel)), Some(fuel / per_nanosecond));
            assert_eq!((report.fuel, report.time_ns), expected, "{model:?}: {body}");
        }
    }
}

#[test]
fn unit_is_what_wasmtime_itself_counts() {
    use wasmtime::{Config, Engine, Linker, Module, Store};
    let engine =
        Engine::new(Config::new().consume_fuel(true).wasm_exceptions(true).wasm_wide_arithmetic(true)).unwrap();
    for &(body, _, unit) in PURE {
        let module = Module::new(&engine, wat::parse_str(module(body)).unwrap()).unwrap();
        let mut linker = Linker::new(&engine);
        let mut store = Store::new(&engine, ());
        linker.define_unknown_imports_as_traps(&module).unwrap();
        store.set_fuel(u64::MAX).unwrap();
        let instance = linker.instantiate(&mut store, &module).unwrap();
        let before = store.get_fuel().unwrap();
        instance.get_typed_func::<(), ()>(&mut store, "_start").unwrap().call(&mut store, ()).unwrap();
        assert_eq!(before - store.get_fuel().unwrap(), 1 + unit, "{body}");
    }
}

#[test]
fn long_double_is_named_as_a_cause_when_the_time_runs_out() {
    let is_told = |source: &str, fuel| {
        let report = c(source).run(&options(|it| it.limits.time = TimeLimit::Fuel(Fuel(fuel)))).unwrap().report;
        report.warnings.iter().any(|it| it.contains("`long double`"))
    };
    let series = "int main(void) { volatile TYPE sum = 0; for (int i = 1; i < 100000; i++) sum += 1 / (TYPE)i; }";
    assert!(is_told(&series.replace("TYPE", "long double"), 1_000_000));
    assert!(!is_told(&series.replace("TYPE", "long double"), 1_000_000_000));
    assert!(!is_told(&series.replace("TYPE", "double"), 1_000_000));
}

#[test]
fn a_start_function_is_metered_and_data_is_not() {
    let data = "x".repeat(100_000);
    let text =
        format!(r#"(module (memory 2) (data (i32.const 0) "{data}") (func $f) (start $f) (func (export "_start")))"#);
    assert_eq!(wat(&text, &under_v1(|_| {})).fuel, Some(Fuel(2)));
}

#[test]
fn a_run_may_use_exactly_its_limit() {
    let with_limit = |limit| wat(&module(LOOP), &under_v1(|it| it.limits.time = TimeLimit::Fuel(Fuel(limit))));
    assert_eq!(with_limit(1 + LOOP_FUEL).status, Status::Ok);
    let over = with_limit(LOOP_FUEL);
    assert_eq!((over.status, over.fuel), (Status::TimeLimit, Some(Fuel(LOOP_FUEL))));
}

#[test]
fn straight_code_past_the_limit_does_not_end_well_or_write() {
    let work = "(local.set $n (i32.div_u (local.get $n) (i32.const 3)))".repeat(100);
    let limited = options(|it| it.limits.time = TimeLimit::Fuel(Fuel(100)));
    for end in [
        "",
        "(call $exit (i32.const 0))",
        "(drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))",
    ] {
        let report = wat(&module(&format!("{work} {end}")), &limited);
        assert_eq!((report.status, report.output_bytes), (Status::TimeLimit, Some(Bytes(0))));
    }
}

#[test]
fn a_trap_loses_at_most_one_checkpoint_of_fuel() {
    let long_loop = LOOP.replace("1000", "1234567");
    for trap in ["(drop (i32.div_u (i32.const 1) (local.get $n)))", "(drop (i32.load (i32.const -1)))"] {
        let report = wat(&module(&format!("{long_loop} {trap}")), &under_v1(|_| {}));
        assert_eq!(report.status, Status::RuntimeError);
        let lost = 1 + 1_234_567 * 16 - report.fuel.unwrap().0;
        assert!(lost <= 400_000, "{lost}");
    }
}

#[test]
fn a_wild_length_is_a_fault_and_not_a_charge() {
    let report = wat(
        &module("(memory.fill (i32.const 0) (i32.const 0) (i32.const -1))"),
        &options(|it| {
            it.limits.time = TimeLimit::Fuel(Fuel(1000));
        }),
    );
    assert_eq!(report.status, Status::RuntimeError);
}

#[test]
fn endless_work_of_every_kind_reaches_the_time_limit() {
    let limited = options(|it| it.limits.time = TimeLimit::Time(Duration::from_millis(5)));
    let bodies = [
        "",
        "(memory.fill (i32.const 0) (i32.const 0) (i32.const 196608))",
        "(drop (call $random (i32.const 0) (i32.const 0)))",
        "(drop (memory.grow (i32.const 60000)))",
        THROW,
    ];
    for body in bodies {
        let report = wat(&module(&format!("(loop {body} (br 0))")), &limited);
        assert_eq!(report.message.unwrap(), "time limit: used more than 5 ms (100,000,000 fuel)", "{body}");
    }
}

#[test]
fn caught_exceptions_do_not_pile_up() {
    let body = "(local.set $n (i32.const 3000000))
        (loop (block (try_table (catch $oops 0) (call $thrower)))
              (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))";
    let report = SANDBOX.load(module(body)).unwrap().run(&under_v1(|_| {})).unwrap().report;
    assert_eq!((report.status, report.fuel), (Status::Ok, Some(Fuel(1 + 3_000_000 * (40_059 + 16)))));
}

#[test]
fn the_watchdog_is_the_tools_failure() {
    let impatient = options(|it| {
        (it.watchdog, it.limits.time) = (Some(Duration::from_millis(1)), TimeLimit::Time(Duration::from_secs(3600)))
    });
    for body in ["", "(drop (call $random (i32.const 0) (i32.const 0)))"] {
        let report = wat(&module(&format!("(loop {body} (br 0))")), &impatient);
        assert_eq!((report.status, report.fuel), (Status::InternalError, None));
        assert!(report.message.unwrap().contains("watchdog"));
    }
}
