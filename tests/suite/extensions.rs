//! A module that carries a second one, which is linked to it for each run.

use crate::support::*;
use fuelgauge::{Bytes, Error, Program, Result, Status};
use wasm_encoder::{CustomSection, Section};

const BASE: &str = r#"(module
    (memory (export "memory") 1) (table (export "table") 1 funcref)
    (func $call_back (export "call back") (param i32) (call_indirect (local.get 0)))
    (func (export "_start") unreachable))"#;

fn load(sandbox: &fuelgauge::Sandbox, base: &str, extension: &str) -> Result<Program> {
    let mut wasm = wat::parse_str(base).unwrap();
    CustomSection { name: "fuelgauge.extension".into(), data: wat::parse_str(extension).unwrap().into() }
        .append_to(&mut wasm);
    sandbox.load(wasm)
}

/// `body` is called by the base, through a place that the extension adds to the table.
fn extension(body: &str) -> String {
    format!(
        r#"(module
        (import "base" "call back" (func $call_back (param i32)))
        (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
        (import "base" "memory" (memory 3)) (import "base" "table" (table 2 funcref))
        (data (i32.const 140000) "\07") (elem (i32.const 1) $own)
        (func $own {body})
        (func $main (export "_start") (call $call_back (i32.const 1))))"#
    )
}

#[test]
fn both_modules_share_memory_meters_and_profile_under_every_tuning() {
    let body = "(i32.store (i32.const 0) (i32.const 1)) (call $exit (i32.load8_u (i32.const 140000)))";
    let options = options(|it| {
        it.profile = true;
        it.touched = true;
    });
    let outcomes = EVERY_TUNING.each_ref().map(|it| load(it, BASE, &extension(body)).unwrap().run(&options).unwrap());
    let report = without_host(outcomes[0].report.clone());
    assert_eq!(report.exit_code, Some(7));
    let memory = report.memory.as_ref().unwrap();
    assert_eq!((memory.static_bytes, memory.touched_bytes), (Bytes::kib(192), Some(Bytes::kib(4))));
    assert!(outcomes[0].profile.as_ref().unwrap().folded().contains("main;call_back;own "));
    assert!(outcomes.into_iter().all(|outcome| without_host(outcome.report) == report));
}

#[test]
fn a_fault_names_its_function_in_either_module() {
    let message = |body| run(&load(&SANDBOX, BASE, &extension(body)).unwrap()).report.message.unwrap();
    assert!(message("(drop (i32.div_u (i32.const 1) (i32.const 0)))").ends_with("division by zero in own"));
    assert!(message("(call $call_back (i32.const 0))").ends_with("null function pointer in call_back"));
    let program = load(&SANDBOX, BASE, &extension("(call $own)")).unwrap();
    let report = program.run(&options(|it| it.limits.memory = Bytes::mib(1))).unwrap().report;
    assert_eq!(report.status, Status::MemoryLimit);
    assert!(report.message.unwrap().contains("stack overflow in own"));
}

#[test]
fn an_extension_that_does_not_fit_its_base_is_refused() {
    let with = |part: &str| format!(r#"(module {part} (func (export "_start")))"#);
    let table = [
        (BASE.into(), with(r#"(import "base" "other" (func))"#), "`other`, which its base lacks"),
        (BASE.into(), with(r#"(import "base" "call back" (func))"#), "which its base lacks"),
        (BASE.into(), with(r#"(import "base" "gauge 1" (global (mut i64)))"#), "no globals"),
        (BASE.into(), with(r#"(import "fuelgauge" "settle" (func))"#), "unknown import"),
        (BASE.into(), with("(memory 1)"), "no memory of its own"),
        (BASE.into(), with(r#"(import "base" "memory" (memory 1 1))"#), "cannot grow"),
        (
            with(r#"(memory 1) (global (export "__stack_pointer") (mut i32) (i32.const 65536))"#),
            with(""),
            "__stack_pointer",
        ),
    ];
    for (base, extension, cause) in table {
        let refusal = load(&SANDBOX, &base, &extension).and_then(|it| it.run(&Default::default())).unwrap_err();
        assert!(matches!(&refusal, Error::Module(message) if message.contains(cause)), "{refusal}");
    }
}
