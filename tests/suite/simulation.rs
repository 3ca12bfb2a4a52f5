//! The cost model `v2`: its prices, and what its simulated processor sees. No figure of a module here may ever move.

use crate::support::*;
use fuelgauge::{Bytes, CostModel, Fuel, Input, Program, Report, RunOptions, Status, Submission, TimeLimit};
use std::time::Duration;

// Prices, in sixteenths of fuel.
const SIMPLE: u64 = 6;
const SELECT: u64 = 32;
const MULTIPLY: u64 = 31;
const DIVIDE_BY_CONSTANT: u64 = 180;
const DIVIDE: u64 = 256;
const FLOAT: u64 = 26;
const FLOAT_DIVIDE: u64 = 1408;
const FLOAT_SEQUENCE: u64 = 160;
const VECTOR: u64 = 32;
const LOAD: u64 = 10;
const STORE: u64 = 43;
const LOOKUP: u64 = 32;
const LOOP: u64 = 42;
const WAIT: u64 = 35;
const BRANCH: u64 = 48;
const BRANCH_TABLE: u64 = 309;
const CALL: u64 = 576;
const INDIRECT_CALL: u64 = 640;
const BULK: u64 = 800;
const BULK_BYTE: u64 = 6;
const RUNTIME_CALL: u64 = 8000;
const TABLE_ELEMENT: u64 = 640;
const X87: u64 = 83;
const X87_DIVIDE: u64 = 512;

fn module(body: &str) -> String {
    format!(
        r#"(module
            (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
            (memory 1024) (data (i32.const 0) "\10\00\00\00\64\00\00\00")
            (table 4 funcref) (elem (i32.const 0) $empty $empty)
            (tag $oops)
            (func $empty)
            (func $thrower (throw $oops))
            (func (export "_start") (local $n i32) (local $x i32) (local $sum f64) {body}))"#
    )
}

fn repeated(times: u32, body: &str) -> String {
    format!(
        "(local.set $n (i32.const {times}))
        (loop {body} (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))"
    )
}

fn measured(body: &str) -> Report {
    wat(&module(body), &RunOptions::default())
}

fn unstalled_fuel(report: &Report) -> u64 {
    let stalls = report.stalls.unwrap();
    report.fuel.unwrap().0 - stalls.cache_fuel.0 - stalls.misprediction_fuel.0
}

#[test]
fn each_kind_of_work_has_its_price() {
    let pass = LOOP + SIMPLE + WAIT + BRANCH;
    let table = [
        ("(drop (i32.wrap_i64 (i64.extend_i32_u (local.get $x)))) (block (br 0))", 0),
        ("(drop (i32.mul (i32.add (local.get $x) (i32.const 1)) (i32.const 3)))", SIMPLE + MULTIPLY),
        ("(drop (select (i32.const 1) (i32.const 2) (local.get $x)))", SELECT),
        ("(drop (i32.div_u (i32.const 9) (i32.const 3)))", DIVIDE_BY_CONSTANT),
        ("(drop (i32.rem_s (i32.const 9) (local.get $n)))", DIVIDE),
        ("(drop (f64.sqrt (f64.add (f64.const 1) (f64.const 2))))", FLOAT + FLOAT_DIVIDE),
        ("(drop (i32.trunc_sat_f64_s (f64.const 1)))", FLOAT_SEQUENCE),
        ("(v128.store (i32.const 64) (i32x4.neg (v128.load (i32.const 0))))", LOAD + VECTOR + STORE),
        // The second access lies within a line's length of the first, and the third does not.
        (
            "(i32.store offset=60 (local.get $x) (i32.load (local.get $x))) (drop (i32.load offset=64 (local.get $x)))",
            2 * (LOAD + LOOKUP) + STORE,
        ),
        // Each sum waits three cycles for the one before, and the counter's one cycle passes meanwhile.
        ("(local.set $sum (f64.add (local.get $sum) (f64.const 1)))", FLOAT + 2 * WAIT),
        ("(if (local.get $x) (then (drop (i32.mul (i32.const 2) (i32.const 3)))))", BRANCH),
        ("(block (br_table 0 0 (local.get $x)))", BRANCH_TABLE),
        ("(drop (i32.xor (i32.const 3) (i32.const 0x66756507)))", SIMPLE + 3 * 320),
        ("(call $empty)", CALL),
        ("(call_indirect (i32.const 0))", INDIRECT_CALL),
        ("(memory.fill (i32.const 128) (i32.const 7) (i32.const 1000))", BULK + LOOKUP + 1000 * BULK_BYTE),
        ("(table.fill (i32.const 2) (ref.null func) (i32.const 2))", SIMPLE + RUNTIME_CALL + 2 * TABLE_ELEMENT),
        ("(drop (ref.func $empty))", RUNTIME_CALL),
        ("(drop (memory.grow (i32.const 1)))", RUNTIME_CALL + 16 * (15_000 + 2000)),
        ("(block (try_table (catch $oops 0) (call $thrower)))", CALL + SIMPLE + 16 * 40_000),
        (
            "(drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))",
            CALL + 16 * (15_000 + 200 + 100 * 6),
        ),
    ];
    for (body, price) in table {
        // The fuel and its two kinds of stall are each rounded down.
        let rounding = unstalled_fuel(&measured(&repeated(1600, body))).checked_sub(100 * (pass + price));
        assert!(matches!(rounding, Some(0 | 1)), "{body}: {rounding:?}");
    }
}

/// The next of a sequence of random numbers, with its best bits lowest.
const RANDOM: &str =
    "(i32.rotl (local.tee $x (i32.add (i32.mul (local.get $x) (i32.const 1664525)) (i32.const 1013904223)))
    (i32.const 26))";

#[test]
fn golden_figures_of_the_processor_hold_under_every_tuning() {
    let within = |bytes: u32| format!("(i32.and {RANDOM} (i32.const {}))", bytes - 4);
    let linked = "(i32.store (i32.shl (local.get $n) (i32.const 6))
        (i32.and (i32.mul (local.get $n) (i32.const 320)) (i32.const 0x3ffffc0)))";
    let programs = [
        repeated(3_000_000, "(drop (i32.load (i32.shl (local.get $n) (i32.const 4))))"),
        repeated(3_000_000, &format!("(drop (i32.load {}))", within(16 << 10))),
        repeated(3_000_000, &format!("(drop (i32.load {}))", within(1 << 20))),
        repeated(3_000_000, &format!("(drop (i32.load {}))", within(64 << 20))),
        repeated((1 << 20) - 1, linked)
            + "(local.set $x (i32.const 64))"
            + &repeated(200_000, "(local.set $x (i32.load (local.get $x)))"),
        repeated(3_000_000, "(if (i32.rem_u (local.get $n) (i32.const 7)) (then))"),
        repeated(3_000_000, &format!("(if (i32.and {RANDOM} (i32.const 0x2000000)) (then))")),
        repeated(
            300_000,
            &format!("(call_indirect (i32.shr_u (i32.and {RANDOM} (i32.const 0x2000000)) (i32.const 25)))"),
        ),
        repeated(3, "(memory.fill (i32.const 0) (i32.const 1) (i32.const 8000000))"),
    ];
    let figures = programs.map(|body| {
        let report = measured(&body);
        let stalls = report.stalls.unwrap();
        [report.fuel.unwrap().0, stalls.cache_misses, stalls.far_cache_misses, stalls.mispredictions]
    });
    let golden = [
        [520_567_629, 1725, 1725, 0],             // A stream.
        [61_438_823, 86, 15, 0],                  // Scattered within the near cache.
        [105_205_782, 2_468_877, 1013, 0],        // Within the far cache.
        [1_085_865_748, 2_977_169, 2_797_955, 0], // Past it.
        [1_359_584_966, 200_969, 191_285, 0],     // A chain.
        [67_639_444, 0, 0, 2066],                 // A branch with a period.
        [182_035_254, 0, 0, 755_752],             // A random one.
        [29_331_330, 0, 0, 75_040],               // Random calls.
        [109_620_501, 0, 0, 1],                   // Long fills.
    ];
    assert_eq!(figures, golden);
}

#[test]
fn the_processor_is_in_no_memory_figure_and_only_in_v2() {
    let text =
        module(&repeated(100_000, &format!("(i32.store8 (i32.and {RANDOM} (i32.const 0xffffff)) (i32.const 1))")));
    let [v1, v2] = [CostModel::V1, CostModel::V2].map(|model| {
        let mut options = options(|it| it.touched = true);
        options.cost_model = model;
        wat(&text, &options)
    });
    assert_eq!((v1.memory, v1.stalls), (v2.memory, None));
    assert_eq!(v2.fuel, wat(&text, &RunOptions::default()).fuel);
    let reaching = r#"(module (memory 1) (func (export "_start") (i32.store 1 (i32.const 0) (i32.const 0))))"#;
    assert!(SANDBOX.load(reaching).is_err());
}

#[test]
fn the_way_back_from_deep_recursion_is_traced() {
    let reads = "(drop (i32.load (i32.and (i32.mul (local.get 0) (i32.const 2654435761)) (i32.const 0x3fffffc))))";
    let text = format!(
        r#"(module (memory 1024)
            (func $down (param i32) (if (local.get 0) (then (call $down (i32.sub (local.get 0) (i32.const 1))))) {})
            (func (export "_start") (call $down (i32.const 1000000))))"#,
        reads.repeat(8)
    );
    let report = run(&SANDBOX.load(text).unwrap()).report;
    assert_eq!(report.status, Status::Ok);
    assert!((900_000..1_100_000).contains(&report.stalls.unwrap().cache_misses), "{report:?}");
}

#[test]
fn a_copy_or_fill_of_nothing_traps_only_out_of_bounds() {
    for operation in
        ["fill (i32.const @) (i32.const 0)", "copy (i32.const @) (i32.const 0)", "copy (i32.const 0) (i32.const @)"]
    {
        let status = |address: u32| {
            measured(&format!("(memory.{} (local.get $n))", operation.replace('@', &address.to_string()))).status
        };
        assert_eq!([0, 64 << 20, (64 << 20) + 1].map(status), [Status::Ok, Status::Ok, Status::RuntimeError]);
    }
}

#[test]
fn a_trap_loses_at_most_one_checkpoint() {
    let whole = measured(&repeated(1_234_567, "")).fuel.unwrap().0;
    let trapped = measured(&(repeated(1_234_567, "") + "(drop (i32.load (i32.const -1)))"));
    assert_eq!(trapped.status, Status::RuntimeError);
    assert!(whole - trapped.fuel.unwrap().0 <= 51_000);
}

#[test]
fn a_run_may_use_exactly_its_limit() {
    let text = module(&repeated(100_000, &format!("(drop (i32.load (i32.and {RANDOM} (i32.const 0xfffffc))))")));
    let needed = wat(&text, &RunOptions::default()).fuel.unwrap().0;
    let status = |limit| wat(&text, &options(|it| it.limits.time = TimeLimit::Fuel(Fuel(limit)))).status;
    assert_eq!([status(needed), status(needed - 1)], [Status::Ok, Status::TimeLimit]);
}

#[test]
fn under_the_old_models_the_watchdog_ends_what_spins_cheaply() {
    for model in [CostModel::V1, CostModel::Unit] {
        let mut impatient = options(|it| it.watchdog = Some(Duration::from_millis(1)));
        impatient.limits.time = TimeLimit::Time(Duration::from_secs(3600));
        impatient.cost_model = model;
        for body in ["(drop (ref.func $empty))", "(drop (memory.grow (i32.const 0)))"] {
            assert_eq!(wat(&module(&format!("(loop {body} (br 0))")), &impatient).status, Status::InternalError);
        }
    }
}

fn fuel(program: &Program, model: CostModel, input: &str) -> f64 {
    let mut options = options(|it| it.stdin = Input::from_bytes(input));
    options.cost_model = model;
    options.limits.memory = Bytes::gib(1);
    let report = program.run(&options).unwrap().report;
    assert_eq!(report.message, None);
    report.fuel.unwrap().0 as f64
}

#[test]
fn the_same_operators_cost_more_in_a_harsh_order() {
    for (name, sizes) in [("reads", "23 2"), ("matrix", "3000 4"), ("branches", "100000 100")] {
        let path = repository(&format!("guests/examples/pairs/{name}.c"));
        let program = program(&Submission::from_path(path, None).unwrap());
        let harsh_over_kind =
            |model| fuel(&program, model, &format!("{sizes} 1")) / fuel(&program, model, &format!("{sizes} 0"));
        let [v1, v2] = [CostModel::V1, CostModel::V2].map(harsh_over_kind);
        assert!(v1 < 1.5 && v2 > 2.0, "{name}: {v1} and {v2}");
    }
}

#[test]
fn cin_costs_more_in_step_with_stdio() {
    let program = cpp("#include <iostream>
        int main() { int in_step, value; scanf(\"%d\", &in_step); std::ios::sync_with_stdio(in_step); while (std::cin >> value); }");
    // stdio reads ahead, so a few of the numbers never reach the stream that is out of step.
    let numbers = " 123456789".repeat(200_000);
    let ratio = |model| fuel(&program, model, &format!("1{numbers}")) / fuel(&program, model, &format!("0{numbers}"));
    assert!(ratio(CostModel::V1) < 1.5 && ratio(CostModel::V2) > 3.0);
}

#[test]
#[ignore = "installs a JDK"]
fn a_scanner_costs_what_it_does_on_hotspot() {
    let program = source(
        "Main.java",
        "class Main { public static void main(String[] arguments) {
            var in = new java.util.Scanner(System.in);
            for (int left = in.nextInt(); left > 0; left--) in.nextInt();
        } }",
    );
    let numbers = " 123456".repeat(200_000);
    let nanoseconds = |count| fuel(&program, CostModel::V2, &format!("{count}{numbers}")) / 20.0;
    let per_token = |first: u32, last: u32| (nanoseconds(last) - nanoseconds(first)) / f64::from(last - first);
    assert!(
        (2300.0..2600.0).contains(&per_token(1000, 40_000)) && (350.0..600.0).contains(&per_token(60_000, 190_000))
    );
}

#[test]
fn each_long_double_operation_costs_what_one_instruction_does() {
    let program = c("#include <math.h>
        volatile long double a = 1.5, b = 2.5, c; volatile double d = 3; volatile long l = 4; volatile unsigned long u = 5;
        volatile int i;
        int main(void) {
            for (int pass = 0; pass < 1600; pass++) {
                c = a + b; c = a - b; c = a * b; c = a / b; c = sqrtl(a); i = a < b;
                c = l; c = u; l = b; i = b; c = d; d = b;
            }
        }");
    let functions = program.run(&options(|it| it.profile = true)).unwrap().profile.unwrap().functions();
    let own = functions.iter().filter(|function| function.name.starts_with("__x87_"));
    let fuels: Vec<_> = own.map(|function| function.own.0).collect();
    let prices = [[X87_DIVIDE; 2].as_slice(), &[X87; 10]].concat();
    // A profile is in whole units of fuel, so each call may gain or lose a part of one.
    let are_near = fuels.iter().zip(&prices).all(|(fuel, price)| fuel.abs_diff(100 * price) < 1600);
    assert!(fuels.len() == prices.len() && are_near, "{fuels:?}");
}

#[test]
fn a_function_gains_nothing_by_the_name_of_one_of_those() {
    let named = |name: &str| {
        let work = "(local.set 0 (i32.mul (local.get 0) (i32.const 3)))".repeat(40);
        let text = format!(r#"(module (func ${name} (local i32) {work}) (func (export "_start") (call ${name})))"#);
        wat(&text, &RunOptions::default()).fuel
    };
    assert_eq!([named("__x87_fadd"), named("other")], [Some(Fuel((CALL + 40 * MULTIPLY) / 16)); 2]);
}

#[test]
fn a_profile_gives_each_function_its_stalls() {
    let source = "#include <stdlib.h>
        volatile char cells[1 << 25]; volatile int sink;
        [[gnu::noinline]] void scatter(void) { for (unsigned i = 0; i < 2000000; i++) sink = cells[i * 2654435761u >> 7]; }
        [[gnu::noinline]] void toss(void) { for (int i = 0; i < 200000; i++) if (rand() & 256) sink = i; }
        int main(void) { scatter(); toss(); }";
    let outcome = c(source).run(&options(|it| it.profile = true)).unwrap();
    assert_eq!(without_host(outcome.report.clone()), without_host(run(&c(source)).report));
    let whole = outcome.report.stalls.unwrap();
    let functions = outcome.profile.unwrap().functions();
    let stalls = |name: &str| functions.iter().find(|function| function.name == name).unwrap().stalls.unwrap();
    assert!(stalls("scatter").far_cache_misses > whole.far_cache_misses * 99 / 100);
    assert!(stalls("toss").mispredictions > whole.mispredictions * 8 / 10);
    assert_eq!(functions.iter().map(|function| function.stalls.unwrap().cache_fuel.0).sum::<u64>(), whole.cache_fuel.0);

    let desk = Desk::new().with("a.c", source);
    let said = desk.command("run a.c --folded stacks.txt").assert().success().get_output().stderr.clone();
    let said = String::from_utf8(said).unwrap();
    assert!(said.contains(" cache misses (") && said.contains("  mispredictions  branches"), "{said}");
}
