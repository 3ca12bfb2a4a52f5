//! What interpreted languages share: runs in the sandbox for set-up and compiling, and the snapshot.

use super::confine::REJECTED;
use super::install::Store;
use super::lowering::{RESERVED_STACK, memory_of};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::limits::{Limits, TimeLimit};
use crate::model::units::Bytes;
use crate::sandbox::{CostModel, ModuleBytes, Origin, Outcome, Program, RunOptions, Status};
use std::time::Duration;
use wasm_encoder::{ConstExpr, DataCountSection, DataSection, Module, RawSection};
use wasmparser::{Parser, Payload};

/// The file in an interpreter's part.
pub(super) const SNAPSHOT: &str = "snapshot.wasm";
/// A snapshot holds what its clocks read, so it must not change with the default model.
pub(super) const SET_UP_MODEL: CostModel = CostModel::V1;
const PAGE: usize = 1 << 16;

/// Runs an interpreter as a tool. The sandbox is what confines it.
pub(super) fn run(store: &Store, module: impl Into<ModuleBytes>, args: Vec<String>, files: Files) -> Result<Outcome> {
    run_loaded(&load(store, module)?, args, files)
}

/// Runs an interpreter as a compiler, whose work does not depend on its clocks. It does so under the model that the
/// program will most likely run under, since each model needs native code of its own, and that is slow to make.
pub(super) fn compile(store: &Store, module: ModuleBytes, args: Vec<String>, files: Files) -> Result<Outcome> {
    run_under(CostModel::default(), &load(store, module)?, args, files)
}

pub(super) fn load(store: &Store, module: impl Into<ModuleBytes>) -> Result<Program> {
    store.show_waits_of(&store.sandbox);
    store.sandbox.load_built(module.into().marked_as_toolchain(), Origin::default())
}

pub(super) fn run_loaded(program: &Program, args: Vec<String>, files: Files) -> Result<Outcome> {
    run_under(SET_UP_MODEL, program, args, files)
}

fn run_under(cost_model: CostModel, program: &Program, args: Vec<String>, files: Files) -> Result<Outcome> {
    let time = TimeLimit::Time(Duration::from_secs(300));
    let limits = Limits { time, memory: Bytes::gib(1), stack: Some(Bytes::mib(256)), output: Bytes::mib(256) };
    let options = RunOptions { args, files, limits, cost_model, ..RunOptions::default() };
    let outcome = program.run(&options)?;
    if outcome.report.status != Status::Ok && outcome.report.exit_code != Some(REJECTED as u32) {
        let said = String::from_utf8_lossy(&outcome.stderr);
        let cause = outcome.report.message.unwrap_or_default();
        let said = said.lines().last().unwrap_or_default();
        return Err(Error::Host(format!("the interpreter could not compile: {cause} {said}")));
    }
    Ok(outcome)
}

/// Runs `wasm` with `attached` files until it writes its memory, and gives a module that starts with that memory.
pub(super) fn snapshot(store: &Store, wasm: &[u8], attached: &[u8]) -> Result<Vec<u8>> {
    let memory = run(store, [wasm, attached].concat(), Vec::new(), Files::new())?.stdout;
    let start = RESERVED_STACK.0 as usize;
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::MemorySection(_) => _ = module.section(&memory_of(((start + memory.len()) / PAGE) as u64)),
            Payload::DataCountSection { .. } => _ = module.section(&DataCountSection { count: 1 }),
            Payload::DataSection(_) => {
                let used = &memory[..memory.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
                module.section(DataSection::new().active(0, &ConstExpr::i32_const(start as i32), used.iter().copied()));
            }
            other => {
                if let Some((id, range)) = other.as_section() {
                    module.section(&RawSection { id, data: &wasm[range] });
                }
            }
        }
    }
    Ok(module.finish())
}
