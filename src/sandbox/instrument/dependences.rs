//! Works out which of a function's accesses the simulated cache must hear of, and what each pass of a loop must wait
//! for from the pass before.
//!
//! It reads the code once from top to bottom, so that its time is linear in the size of any module.

use super::nan::NoContext;
use crate::model::error::Result;
use crate::sandbox::access::memory_access;
use crate::sandbox::cost::latency;
use rustc_hash::FxHashMap;
use wasmparser::{FunctionBody, Operator};

const LINE: u64 = 64;
/// How many of the latest lookups an access is compared with.
const REMEMBERED_LOOKUPS: usize = 8;
/// The base of a constant.
const NO_BASE: u32 = 0;
const SLOTS: usize = u64::BITS as usize;
/// Deeper operands are forgotten, so that no module makes this take much memory.
const MOST_OPERANDS: usize = 256;

/// What the cache is told of an access.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lookup {
    /// A processor can go on while it waits for this one.
    Overlapped,
    /// Its address comes from a load in the pass before, as in a walk along a list.
    Chained,
}

/// What is known of a value: it is some unknown `base` plus `offset`.
#[derive(Clone, Copy)]
struct Value {
    base: u32,
    offset: u32,
    /// For each local that it depends on, the cycles from the top of the loop, plus one. Locals share these slots.
    delays: [u8; SLOTS],
    /// A bit for each slot on which it depends by way of a load's address.
    loaded_sources: u64,
}

impl Value {
    fn independent(base: u32, offset: u32) -> Self {
        Value { base, offset, delays: [0; SLOTS], loaded_sources: 0 }
    }

    fn depend_on(&mut self, operand: &Value, cycles: u8) {
        for (own, &other) in self.delays.iter_mut().zip(&operand.delays).filter(|(_, other)| **other > 0) {
            *own = other.saturating_add(cycles).max(*own);
        }
        self.loaded_sources |= operand.loaded_sources;
    }

    /// A bit for each slot that it depends on.
    fn sources(&self) -> u64 {
        self.delays.iter().enumerate().map(|(slot, &delay)| u64::from(delay > 0) << slot).sum()
    }
}

/// What was found, by the offsets of operators in the module.
#[derive(Default)]
pub(super) struct Dependences {
    /// The other accesses have a constant address, or one within a line's length of one that has been looked up.
    pub lookups: FxHashMap<usize, Lookup>,
    /// The cycles by which an assignment lengthens the longest chain from one pass of its loop to the next.
    pub waits: FxHashMap<usize, u8>,
}

struct Block {
    /// How many lookups had been made before it.
    lookups_before: usize,
    /// For a loop, what [`Analysis::loop_pass`] was outside it.
    outer_pass: Option<LoopPass>,
}

/// One pass through the innermost loop.
#[derive(Default)]
struct LoopPass {
    /// It is 0 outside all loops.
    start: usize,
    /// The longest chain so far from a local to its own next value, in cycles.
    longest_wait: u8,
    /// The slots whose next value is loaded from an address that depends on their last.
    chains: u64,
    /// The offset of each load that is looked up, and the sources of its address.
    loads: Vec<(usize, u64)>,
}

#[derive(Default)]
struct Analysis {
    operands: Vec<Value>,
    /// The last value of each local, and the offset at which it was set.
    locals: FxHashMap<u32, (Value, usize)>,
    assignments: FxHashMap<u32, u32>,
    /// The offset of the last place where paths met. A local that was set before may have another value since.
    last_join: usize,
    bases: u32,
    blocks: Vec<Block>,
    loop_pass: LoopPass,
    /// The base and offset of each lookup that every path to this place has made.
    lookups: Vec<(u32, u32)>,
    follows_constant: bool,
    found: Dependences,
}

pub(super) fn analyse(body: &FunctionBody<'_>, parameters: u32) -> Result<Dependences> {
    let mut analysis = Analysis::default();
    for operator in body.get_operators_reader()? {
        if let Operator::LocalSet { local_index } | Operator::LocalTee { local_index } = operator? {
            *analysis.assignments.entry(local_index).or_insert(u32::from(local_index < parameters)) += 1;
        }
    }
    for operator in body.get_operators_reader()?.into_iter_with_offsets() {
        let (operator, offset) = operator?;
        analysis.step(&operator, offset);
        analysis.follows_constant = matches!(operator, Operator::I32Const { .. } | Operator::I64Const { .. });
        if analysis.operands.len() > MOST_OPERANDS {
            analysis.operands.clear();
        }
    }
    Ok(analysis.found)
}

impl Analysis {
    fn step(&mut self, operator: &Operator<'_>, offset: usize) {
        use Operator::*;
        match *operator {
            I32Const { value } => self.push_constant(value as u32),
            I64Const { value } => self.push_constant(value as u32),
            // Only the lower half of a value is ever an address.
            I32WrapI64 | I64ExtendI32U | I64ExtendI32S => {}
            LocalGet { local_index } => self.get(local_index, offset),
            LocalSet { local_index } => _ = self.set(local_index, offset),
            LocalTee { local_index } => {
                let value = self.set(local_index, offset);
                self.operands.push(value);
            }
            I32Add | I64Add => self.add(latency(operator, false)),
            BrIf { .. } => _ = self.pop(),
            Block { .. } | If { .. } | TryTable { .. } => self.open(None),
            Loop { .. } => {
                let outer = std::mem::replace(&mut self.loop_pass, LoopPass { start: offset, ..LoopPass::default() });
                self.open(Some(outer));
                self.last_join = offset;
            }
            Else => {
                self.close(offset);
                self.open(None);
            }
            End => self.close(offset),
            _ => self.compute(operator, offset),
        }
    }

    fn compute(&mut self, operator: &Operator<'_>, offset: usize) {
        let Some((taken, given)) = operator.operator_arity(&NoContext) else { return self.operands.clear() };
        let mut result = self.unknown();
        let mut first = result;
        let cycles = latency(operator, self.follows_constant);
        for _ in 0..taken {
            first = self.pop();
            result.depend_on(&first, cycles);
        }
        if let Some(access) = memory_access(operator) {
            result.loaded_sources = result.sources();
            if self.needs_lookup(first.base, first.offset.wrapping_add(access.memarg.offset as u32)) {
                self.found.lookups.insert(offset, Lookup::Overlapped);
                self.loop_pass.loads.extend((!access.is_store).then_some((offset, first.sources())));
            }
        }
        for _ in 0..given {
            let base = self.unknown().base;
            self.operands.push(Value { base, ..result });
        }
    }

    fn needs_lookup(&mut self, base: u32, offset: u32) -> bool {
        let is_near = |&(known_base, known_offset): &(u32, u32)| {
            known_base == base && u64::from((offset.wrapping_sub(known_offset) as i32).unsigned_abs()) < LINE
        };
        let is_needed = base != NO_BASE && !self.lookups.iter().rev().take(REMEMBERED_LOOKUPS).any(is_near);
        self.lookups.extend(is_needed.then_some((base, offset)));
        is_needed
    }

    fn add(&mut self, cycles: u8) {
        let right = self.pop();
        let left = self.pop();
        let base = match (left.base, right.base) {
            (base, NO_BASE) | (NO_BASE, base) => base,
            _ => self.unknown().base,
        };
        let mut sum = Value::independent(base, left.offset.wrapping_add(right.offset));
        sum.depend_on(&left, cycles);
        sum.depend_on(&right, cycles);
        self.operands.push(sum);
    }

    fn get(&mut self, local: u32, offset: usize) {
        let unknown = self.unknown();
        let never_changes = self.assignments.get(&local).is_none_or(|&count| count == 1);
        let (value, set_at) = self.locals.entry(local).or_insert((unknown, 0));
        if *set_at <= self.loop_pass.start {
            *value = Value::independent(value.base, value.offset);
            value.delays[slot(local)] = u8::from(self.loop_pass.start > 0);
        }
        if *set_at <= self.last_join && !never_changes {
            value.base = unknown.base;
            *set_at = offset;
        }
        self.operands.push(*value);
    }

    fn set(&mut self, local: u32, offset: usize) -> Value {
        let value = self.pop();
        self.loop_pass.chains |= value.loaded_sources & 1 << slot(local);
        let wait = value.delays[slot(local)].saturating_sub(1);
        if wait > self.loop_pass.longest_wait {
            self.found.waits.insert(offset, wait - std::mem::replace(&mut self.loop_pass.longest_wait, wait));
        }
        self.locals.insert(local, (value, offset));
        value
    }

    fn open(&mut self, outer_pass: Option<LoopPass>) {
        self.operands.clear();
        self.blocks.push(Block { lookups_before: self.lookups.len(), outer_pass });
    }

    fn close(&mut self, offset: usize) {
        let Some(block) = self.blocks.pop() else { return };
        self.operands.clear();
        self.lookups.truncate(block.lookups_before);
        self.last_join = offset;
        if let Some(outer) = block.outer_pass {
            let LoopPass { chains, loads, .. } = std::mem::replace(&mut self.loop_pass, outer);
            let chained = loads.into_iter().filter(|(_, sources)| sources & chains != 0);
            self.found.lookups.extend(chained.map(|(offset, _)| (offset, Lookup::Chained)));
        }
    }

    fn push_constant(&mut self, value: u32) {
        self.operands.push(Value::independent(NO_BASE, value));
    }

    fn pop(&mut self) -> Value {
        self.operands.pop().unwrap_or_else(|| self.unknown())
    }

    fn unknown(&mut self) -> Value {
        self.bases += 1;
        Value::independent(self.bases, 0)
    }
}

fn slot(local: u32) -> usize {
    local as usize % SLOTS
}
