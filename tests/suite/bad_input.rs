use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::process::Stdio;

const EMPTY: &str = r#"(module (func (export "_start")))"#;

#[test]
fn a_bad_module_gets_one_line() {
    let whole = SANDBOX.load(EMPTY).unwrap().wasm().to_vec();
    let table: [(&[u8], &str); 14] = [
        (b"", "not WebAssembly"),
        (b"\x7fELF\xff\xfe", "not WebAssembly"),
        (b"\0asm\x01", "cut short"),
        (&whole[..whole.len() - 2], "cut short"),
        (b"\0asm\x0d\0\x01\0", "component"),
        (b"(component)", "component"),
        (b"(module\n(func oops))", "at 2:7"),
        (b"(module)", "no `_start`"),
        (br#"(module (func (export "_start") (param i32)))"#, "take and return nothing"),
        (br#"(module (import "env" "a\n" (func)) (func (export "_start")))"#, "unknown import `env.a?`"),
        (br#"(module (import "fuelgauge" "settle" (func)) (func (export "_start")))"#, "unknown import"),
        (
            br#"(module (import "wasi_snapshot_preview1" "fd_close" (func)) (func (export "_start")))"#,
            "should have the type",
        ),
        (br#"(module (memory 1 1 shared) (func (export "_start")))"#, "shared memory"),
        (br#"(module (table 9999999 funcref) (func (export "_start")))"#, "tables are past the limit"),
    ];
    for (content, cause) in table {
        Desk::new().with("a.wasm", content).refuses("run a.wasm", cause);
    }
}

#[test]
fn features_that_could_vary_or_hide_memory_are_refused() {
    let relaxed = "(func (drop (i32x4.relaxed_trunc_f32x4_s (v128.const i64x2 0 0))))";
    for item in ["(memory i64 1)", "(memory 1) (memory 1)", "(type (struct))", relaxed] {
        let error = SANDBOX.load(format!(r#"(module {item} (func (export "_start")))"#)).unwrap_err();
        assert!(error.to_string().contains("not supported"), "{error}");
    }
}

#[test]
fn bad_use_gets_one_line() {
    let desk = Desk::new().with("a.wat", EMPTY).with("a.c", "int main(void) {}").with("A.cs", "class A {}");
    std::fs::File::create(desk.path("huge.wasm")).unwrap().set_len(2 << 30).unwrap();
    let table = [
        ("run missing.c", "cannot read missing.c"),
        ("run A.cs", "no source in a known language"),
        ("run huge.wasm", "larger than the limit of 128 MiB"),
        ("run a.wat --stdin huge.wasm", "longer than the limit of 1 GiB"),
        ("run a.wat --stdin missing.txt", "cannot read missing.txt"),
        ("run a.wat --file ../x=a.c", "leads out"),
        ("run a.wat --report nowhere/r.json", "cannot write nowhere/r.json"),
        ("run a.wat --stdin a.c --stdout a.c", "would be overwritten"),
        ("run a.wat --time-limit 2", "with its unit"),
        ("run a.wat --time-limit -1s", "--time-limit"),
        ("run a.wat --time-limit 1000years", "at most 86400 s"),
        ("run a.wat --fuel-limit 0", "above 0"),
        ("run a.wat --memory-limit 256", "with its unit"),
        ("run a.wat --memory-limit lots", "--memory-limit"),
        ("run a.wat --stack-limit 99999999999TiB", "stack limit"),
        ("run a.wat --cost-model v9", "the cost models are"),
        ("run a.wat --env =x", "name is not valid"),
        ("run a.c --std c++17", "not a standard of c"),
        ("run a.c --define 'A -fplugin=x'", "not a macro"),
    ];
    for (line, cause) in table {
        desk.refuses(line, cause);
    }
    assert_eq!(desk.read("a.c"), "int main(void) {}");
}

#[test]
fn a_closed_pipe_gets_one_line() {
    let desk = Desk::new().with("yes.c", "#include <stdio.h>\nint main(void) { while (1) puts(\"y\"); }");
    desk.command("build yes.c -o yes.wasm").assert().success();
    let mut command = desk.process("run yes.wasm");
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert_eq!((ended.status.code(), said.lines().count()), (Some(2), 1), "{said}");
    assert!(said.starts_with("error: cannot pass on the program's output"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_module_that_is_too_costly_to_compile_is_refused() {
    // Every local is live across every join, so the code generator's work is their product.
    let locals = 12_000;
    let sets: String =
        (1..locals).map(|n| format!("(if (local.get 0) (then (local.set {n} (i32.const {n}))))")).collect();
    let uses: String = (1..locals).map(|n| format!("(global.set 0 (local.get {n}))")).collect();
    let text = format!(
        r#"(module (global (mut i32) (i32.const 0)) (func (export "_start") (local {}) (local.set 0 (global.get 0)) {sets} {uses}))"#,
        "i32 ".repeat(locals)
    );
    let wider = text.replace("(if (local.get 0)", "(loop (br_if 0 (local.get 0))) (if (local.get 0)");
    Desk::new().with("a.wat", wider).refuses("run a.wat", "too costly to compile");
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_module_is_refused_or_gets_a_verdict(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..3)) {
        let mut wasm = c("volatile int zero; int main(void) { return 7 / zero; }").wasm().to_vec();
        for (place, byte) in changes {
            *place.get_mut(&mut wasm) = byte;
        }
        if let Ok(program) = SANDBOX.load(wasm) {
            let limited = options(|it| it.limits.time = fuelgauge::TimeLimit::Fuel(fuelgauge::Fuel(1_000_000)));
            let report = program.run(&limited).unwrap().report;
            prop_assert_ne!(report.status, fuelgauge::Status::InternalError, "{:?}", report.message);
        }
    }
}
