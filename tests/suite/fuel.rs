//! What things cost under the `draft` model. Each figure is worked out from the price table.

use crate::support::*;
use fuelgauge::{Bytes, Fuel, RunOptions, Status, TimeLimit};
use std::time::Duration;

fn module(body: &str) -> String {
    format!(
        r#"(module
            (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
            (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
            (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
            (memory 3) (data (i32.const 0) "\10\00\00\00\64\00\00\00") (data $passive "0123456789abcdef")
            (table 4 funcref) (elem (i32.const 0) $empty)
            (tag $oops)
            (func $empty)
            (func $thrower (throw $oops))
            (func (export "_start") (local $n i32) {body}))"#
    )
}

/// 1000 rounds of a subtraction and a branch.
const LOOP: &str = "(local.set $n (i32.const 1000))
    (loop (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))";

#[test]
fn golden_figures_hold_under_every_tuning() {
    // Entering a function costs 1, so each figure starts with that of `_start`.
    let table = [
        ("", 1),
        ("nop nop (drop (i32.const 1))", 1),
        ("(drop (i32.mul (i32.add (local.get $n) (i32.const 1)) (i32.const 3)))", 1 + 1 + 2),
        ("(drop (i64.div_u (i64.const 9) (i64.const 3)))", 1 + 20),
        ("(i32.store (i32.const 64) (i32.load (i32.const 0)))", 1 + 2),
        (LOOP, 1 + 1000 * (1 + 3)),
        ("(call $empty)", 1 + 8 + 1),
        ("(return_call $empty)", 1 + 8 + 1),
        ("(call_indirect (i32.const 0))", 1 + 14 + 1),
        ("(memory.fill (i32.const 0) (i32.const 7) (i32.const 160000))", 1 + 20 + 160_000 * 6 / 16),
        ("(memory.copy (i32.const 64) (i32.const 0) (i32.const 16))", 1 + 20 + 6),
        ("(memory.init $passive (i32.const 64) (i32.const 0) (i32.const 16))", 1 + 20 + 6),
        ("(table.fill (i32.const 1) (ref.null func) (i32.const 3))", 1 + 1 + 20 + 3),
        ("(drop (memory.grow (i32.const 2)))", 1 + 250 + 2 * 4096),
        ("(drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))", 1 + 8 + 1000 + 50 + 100),
        ("(drop (call $random (i32.const 0) (i32.const 100)))", 1 + 8 + 1000 + 400),
        ("(block (try_table (catch $oops 0) (call $thrower)))", 1 + 8 + 1 + 1 + 2000),
        ("(call $thrower)", 1 + 8 + 1 + 1 + 2000),
        (&format!("{LOOP} (call $exit (i32.const 3))"), 1 + 4000 + 8),
        (&format!("{LOOP} unreachable"), 1 + 4000),
    ];
    for (body, fuel) in table {
        let report = wat(&module(body), &RunOptions::default());
        assert_eq!((report.fuel, report.time_ns), (Some(Fuel(fuel)), Some(fuel / 5)), "{body}");
    }
}

#[test]
fn a_start_function_is_metered_and_data_is_not() {
    let data = "x".repeat(100_000);
    let text =
        format!(r#"(module (memory 2) (data (i32.const 0) "{data}") (func $f) (start $f) (func (export "_start")))"#);
    assert_eq!(wat(&text, &RunOptions::default()).fuel, Some(Fuel(2)));
}

#[test]
fn a_run_may_use_exactly_its_limit() {
    let with_limit = |limit| wat(&module(LOOP), &options(|it| it.limits.time = TimeLimit::Fuel(Fuel(limit))));
    assert_eq!(with_limit(4001).status, Status::Ok);
    let over = with_limit(4000);
    assert_eq!((over.status, over.fuel), (Status::TimeLimit, Some(Fuel(4000))));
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
        let report = wat(&module(&format!("{long_loop} {trap}")), &RunOptions::default());
        assert_eq!(report.status, Status::RuntimeError);
        let lost = 1 + 1_234_567 * 4 - report.fuel.unwrap().0;
        assert!(lost <= 100_000, "{lost}");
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
        "(block (try_table (catch $oops 0) (call $thrower)))",
    ];
    for body in bodies {
        let report = wat(&module(&format!("(loop {body} (br 0))")), &limited);
        assert_eq!(report.message.unwrap(), "time limit: used more than 5 ms (25,000,000 fuel)", "{body}");
    }
}

#[test]
fn caught_exceptions_do_not_pile_up() {
    let body = "(local.set $n (i32.const 3000000))
        (loop (block (try_table (catch $oops 0) (call $thrower)))
              (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))";
    let report = run(&SANDBOX.load(module(body)).unwrap()).report;
    assert_eq!((report.status, report.fuel), (Status::Ok, Some(Fuel(1 + 3_000_000 * (2010 + 4)))));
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
