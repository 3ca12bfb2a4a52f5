//! `run --profile`, `--timeline` and `--baseline`

use crate::support::*;
use fuelgauge::{Bytes, Fuel, Profile, Program, RunOptions, Status, TimeLimit};

/// The profile of a run, which must add up to its fuel and change nothing in its report.
fn profile(program: &Program, change: impl Fn(&mut RunOptions), status: Status) -> Profile {
    let mut options = options(change);
    let plain = without_host(program.run(&options).unwrap().report);
    options.profile = true;
    let outcome = program.run(&options).unwrap();
    assert_eq!((without_host(outcome.report), plain.status), (plain.clone(), status));
    let profile = outcome.profile.unwrap();
    let by_stack = profile.folded().lines().map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum();
    let by_function = profile.functions().iter().map(|function| function.own.0).sum();
    assert_eq!([Some(Fuel(by_stack)), Some(Fuel(by_function))], [plain.fuel; 2]);
    let end = profile.timeline().last().unwrap();
    assert_eq!((Some(end.fuel), Some(end.memory_bytes)), (plain.fuel, plain.memory_bytes));
    profile
}

#[test]
fn each_function_gets_exactly_its_own_fuel() {
    let module = r#"(module
        (func $leaf (drop (i32.add (i32.const 1) (i32.const 2))))
        (func $twice (call $leaf) (call $leaf))
        (func $start (export "_start") (call $twice) (call $leaf)))"#;
    let folded =
        profile(&SANDBOX.load(module).unwrap(), |it| it.cost_model = fuelgauge::CostModel::Unit, Status::Ok).folded();
    assert_eq!(folded, "start 3\nstart;leaf 4\nstart;twice 3\nstart;twice;leaf 8\n");
}

#[test]
fn deep_recursion_sums_to_its_fuel_even_when_it_overflows() {
    let program = cpp(r#"
        volatile int sink;
        int odd(int);
        [[gnu::noinline]] int even(int n) { if (n) sink = odd(n - 1); return n; }
        [[gnu::noinline]] int odd(int n) { sink = even(n - 1); return n; }
        int main() { even(1000000); }"#);
    let folded = profile(&program, |_| {}, Status::Ok).folded();
    assert!(folded.contains(";even(int);odd(int) ") && folded.len() < 5000, "{folded}");
    profile(&program, |options| options.limits.stack = Some(Bytes::mib(1)), Status::MemoryLimit);
}

#[test]
fn work_after_a_throw_goes_to_the_function_that_caught_it() {
    let program = cpp(r#"
        #include <stdexcept>
        volatile int sink;
        [[gnu::noinline]] void thrower(int n) { if (n == 0) throw std::runtime_error("x"); thrower(n - 1); sink = n; }
        [[gnu::noinline]] void catcher() { try { thrower(20); } catch (...) { for (int i = 0; i < 100000; i++) sink = i; } }
        int main(int argc, char **) { for (int i = 0; i < 10; i++) catcher(); if (argc > 1) thrower(3); }"#);
    let caught = profile(&program, |_| {}, Status::Ok);
    assert_eq!(caught.functions()[0].name, "catcher()");
    assert!(caught.folded().contains(";std::runtime_error::") && !caught.folded().contains("__1::"));
    profile(&program, |options| options.args = vec!["uncaught".into()], Status::RuntimeError);
}

#[test]
fn a_run_at_its_time_limit_shows_where_it_spun() {
    let program =
        c("volatile int sink; __attribute__((noinline)) void spin(void) { for (;;) sink++; } int main() { spin(); }");
    let profile =
        profile(&program, |options| options.limits.time = TimeLimit::Fuel(Fuel(3_000_001)), Status::TimeLimit);
    assert_eq!(profile.functions()[0].name, "spin");
}

#[test]
fn a_program_of_many_parts_and_faults_sums_to_its_fuel() {
    let mixed = guest("mixed.cpp");
    for (argument, status) in
        [("deadline", Status::Ok), ("late-trap", Status::RuntimeError), ("flood", Status::OutputLimit)]
    {
        let change =
            |options: &mut RunOptions| (options.args, options.limits.output) = (vec![argument.into()], Bytes::kib(64));
        profile(&mixed, change, status);
    }
    let divides = c("volatile int zero; int main() { for (int i = 0; i < 999; i++) zero = 0; return 7 / zero; }");
    profile(&divides, |_| {}, Status::RuntimeError);
}

#[test]
fn names_stay_text_in_the_pictures() {
    let module =
        r#"(module (memory 1) (func $"<script>a;b</script>" (export "_start") (drop (memory.grow (i32.const 9)))))"#;
    let desk = Desk::new().with("a.wat", module);
    desk.report("run a.wat --profile flames.svg --folded stacks.txt --timeline memory.svg", 0);
    assert!(desk.read("flames.svg").contains("&lt;script&gt;a,b") && !desk.read("flames.svg").contains("<script>a"));
    assert!(desk.read("stacks.txt").starts_with("<script>a,b</script> "));
    assert!(desk.read("memory.svg").contains("virtual time"));
    desk.refuses("run a.wat --profile nowhere/flames.svg", "no such folder");
}

#[test]
fn a_baseline_fails_a_rise_past_the_tolerance() {
    let source = "#include <stdlib.h>\nchar *volatile kept; int main() { for (volatile int i = 0; i < N; i++); kept = malloc(M); }";
    let desk = Desk::new().with("a.c", source);
    desk.command("run a.c -DN=1000000 -DM=1 --report old.json").assert().code(0);
    for (flags, status) in [
        ("-DN=1000000 -DM=1", 0),
        ("-DN=500000 -DM=1", 0),
        ("-DN=1000001 -DM=1", 1),
        ("-DN=1005000 -DM=1 --tolerance 1%", 0),
        ("-DN=1020000 -DM=1 --tolerance 1%", 1),
        ("-DN=1 -DM=200000 --tolerance 1%", 1),
    ] {
        desk.command(&format!("run a.c {flags} --baseline old.json")).assert().code(status);
    }
    desk.refuses("run a.c --baseline old.json --tolerance 1", "such as 1%");
    desk.refuses("run a.c --baseline old.json --cost-model unit", "needs --cost-model v2");
    desk.refuses("run a.c --baseline old.json --report old.json", "would be overwritten");
    desk.refuses("run a.c --baseline a.c", "is not the report of a run");
}
