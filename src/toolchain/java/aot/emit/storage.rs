//! Gives each value a local variable, and each reference that the collector may need to see a slot in the frame.
//!
//! The collector moves nothing, so a slot is written and never read back. A reference that lives across a call is
//! stored where it is defined. One that lives only across rare events, such as a full allocation buffer, is stored
//! there.

use super::super::ir::{Block, BlockId, Flow, Function, Operation, Value};
use super::super::types::Kind;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// `i32`, `i64`, `f32` and `f64`.
pub const REGISTER_KINDS: usize = 4;

pub struct Storage {
    /// Among those of its kind.
    pub registers: Vec<u32>,
    pub register_counts: [u32; REGISTER_KINDS],
    pub slots: Vec<u32>,
    pub slot_count: u32,
    pub is_stored_at_definition: Vec<bool>,
    /// The references that are live after each instruction at which the collector may run, by its block and index.
    pub roots: FxHashMap<(BlockId, usize), Vec<Value>>,
}

pub fn register_kind(kind: Kind) -> usize {
    if kind == Kind::Reference { Kind::Int as usize } else { kind as usize }
}

/// A check that fails leaves the function, unless a handler waits for it.
fn may_collect(block: &Block, index: usize) -> bool {
    let operation = block.instructions[index].operation;
    let is_guarded = block.exit.flow == Flow::Guard && index + 1 == block.instructions.len();
    is_guarded || operation.is_call() || matches!(operation, Operation::New(_) | Operation::Initialize(_))
}

/// Hands out the lowest free number. Values with one definition never need more numbers than are live at once.
#[derive(Default)]
struct Numbers(Vec<bool>);

impl Numbers {
    fn set(&mut self, number: u32, is_taken: bool) {
        self.0[number as usize] = is_taken;
    }

    fn take(&mut self) -> u32 {
        let free = self.0.iter().position(|is_taken| !is_taken).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(free + 1), false);
        self.0[free] = true;
        free as u32
    }
}

impl Storage {
    pub fn of(function: &Function) -> Self {
        let count = function.values.len();
        let live_at_entry = function.live_at_entry(&function.predecessors());
        let mut is_stored_at_definition = vec![false; count];
        let mut roots = FxHashMap::default();
        let mut needs_slot = vec![false; count];
        // For each block, the values that are not needed after each instruction. The first entry is for its parameters.
        let mut deaths = Vec::new();
        for (id, block) in function.blocks.iter().enumerate() {
            let is_variable = |value: &Value| function.values[*value].constant.is_none();
            let later = block.successors().flat_map(|successor| &live_at_entry[successor]).copied();
            let mut live: BTreeSet<_> = later.chain(block.exit.uses().filter(is_variable)).collect();
            let mut ends = Vec::new();
            for (index, instruction) in block.instructions.iter().enumerate().rev() {
                let unused = instruction.result.filter(|result| !live.remove(result));
                if may_collect(block, index) {
                    let references: Vec<_> =
                        live.iter().copied().filter(|&it| function.kind(it) == Kind::Reference).collect();
                    for &reference in &references {
                        needs_slot[reference] = true;
                        is_stored_at_definition[reference] |= instruction.operation.is_call() && !block.is_cold;
                    }
                    roots.insert((id, index), references);
                }
                let last_read: Vec<_> =
                    instruction.arguments.iter().copied().filter(|it| is_variable(it) && live.insert(*it)).collect();
                ends.push((last_read, unused));
            }
            ends.reverse();
            deaths.push((block.parameters.iter().copied().filter(|it| !live.contains(it)).collect(), ends));
        }
        let number =
            |class_of: &dyn Fn(Value) -> Option<usize>| number_values(function, &live_at_entry, &deaths, class_of);
        let (registers, register_counts) = number(&|value| Some(register_kind(function.kind(value))));
        let (slots, [slot_count, ..]) = number(&|value| needs_slot[value].then_some(0));
        Storage { registers, register_counts, slots, slot_count, is_stored_at_definition, roots }
    }
}

/// A block's parameters that nothing reads. Then for each instruction, the arguments that it is the last to read, and
/// its result if nothing reads that.
type Deaths = (Vec<Value>, Vec<(Vec<Value>, Option<Value>)>);

/// Numbers the values within each class so that two that are live at once differ. Also gives how many each class took.
fn number_values(
    function: &Function,
    live_at_entry: &[Vec<Value>],
    deaths: &[Deaths],
    class_of: &dyn Fn(Value) -> Option<usize>,
) -> (Vec<u32>, [u32; REGISTER_KINDS]) {
    let mut numbers = vec![0; function.values.len()];
    let mut pools: [Numbers; REGISTER_KINDS] = Default::default();
    let set = |pools: &mut [Numbers], numbers: &[u32], values: &[Value], is_taken| {
        values.iter().for_each(|&value| {
            class_of(value).into_iter().for_each(|class| pools[class].set(numbers[value], is_taken))
        });
    };
    let define = |pools: &mut [Numbers], numbers: &mut [u32], values: &[Value]| {
        values
            .iter()
            .for_each(|&value| class_of(value).into_iter().for_each(|class| numbers[value] = pools[class].take()));
    };
    for ((block, live), (unread, ends)) in function.blocks.iter().zip(live_at_entry).zip(deaths) {
        pools.iter_mut().for_each(|pool| pool.0.fill(false));
        set(&mut pools, &numbers, live, true);
        define(&mut pools, &mut numbers, &block.parameters);
        set(&mut pools, &numbers, unread, false);
        for (instruction, (last_read, unused)) in block.instructions.iter().zip(ends) {
            set(&mut pools, &numbers, last_read, false);
            define(&mut pools, &mut numbers, instruction.result.as_slice());
            set(&mut pools, &numbers, unused.as_slice(), false);
        }
    }
    (numbers, pools.map(|pool| pool.0.len() as u32))
}
