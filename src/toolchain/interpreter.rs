//! What interpreted languages share: runs in the sandbox for set-up and compiling, and the snapshot.

use super::install::Store;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::sandbox::{CostModel, Limits, Outcome, RunOptions, Status, TimeLimit};
use crate::units::Bytes;
use std::time::Duration;
use wasm_encoder::{ConstExpr, DataCountSection, DataSection, MemorySection, MemoryType, Module, RawSection};
use wasmparser::{Parser, Payload};

/// The file in an interpreter's part.
pub(super) const SNAPSHOT: &str = "snapshot.wasm";
/// A snapshot holds what its clocks read, so it must not change with the default model.
pub(super) const SET_UP_MODEL: CostModel = CostModel::V1;
/// An interpreter's exit code for a source that is at fault.
const REJECTED: u32 = 65;
const PAGE: usize = 1 << 16;

/// Runs an interpreter as a tool. The sandbox is what confines it.
pub(super) fn run(store: &Store, module: Vec<u8>, args: Vec<String>, files: Files) -> Result<Outcome> {
    let time = TimeLimit::Time(Duration::from_secs(300));
    let limits = Limits { time, memory: Bytes::gib(1), stack: Some(Bytes::mib(256)), output: Bytes::mib(256) };
    let options = RunOptions { args, files, limits, cost_model: SET_UP_MODEL, ..RunOptions::default() };
    let outcome = store.sandbox.load(module)?.run(&options)?;
    if outcome.report.status != Status::Ok && outcome.report.exit_code != Some(REJECTED) {
        let said = String::from_utf8_lossy(&outcome.stderr);
        let (cause, said) = (outcome.report.message.unwrap_or_default(), said.lines().last().unwrap_or_default());
        return Err(Error::Host(format!("the interpreter could not compile: {cause} {said}")));
    }
    Ok(outcome)
}

/// Runs `wasm` with `attached` files until it writes its memory, and gives a module that starts with that memory.
pub(super) fn snapshot(store: &Store, wasm: &[u8], attached: &[u8]) -> Result<Vec<u8>> {
    let memory = run(store, [wasm, attached].concat(), Vec::new(), Files::new())?.stdout;
    let start = super::clang::RESERVED_STACK;
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::MemorySection(_) => {
                let minimum = ((start + memory.len()) / PAGE) as u64;
                let kind = MemoryType { minimum, maximum: None, memory64: false, shared: false, page_size_log2: None };
                module.section(MemorySection::new().memory(kind));
            }
            Payload::DataCountSection { .. } => _ = module.section(&DataCountSection { count: 1 }),
            Payload::DataSection(_) => {
                let used = &memory[..memory.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
                module.section(DataSection::new().active(0, &ConstExpr::i32_const(start as i32), used.iter().copied()));
            }
            Payload::CustomSection(section) if section.name().starts_with(".debug") => {}
            other => {
                if let Some((id, range)) = other.as_section() {
                    module.section(&RawSection { id, data: &wasm[range] });
                }
            }
        }
    }
    Ok(module.finish())
}
