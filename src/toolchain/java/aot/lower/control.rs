//! Branches, switches, returns and exceptions.

use super::super::bytecode::{Arithmetic, Catches, Condition, Op};
use super::super::ir::{Block, BlockId, Exit, Flow, Operation, Place, Value};
use super::super::types::{Kind, Storage};
use super::{Fault, Lowering};

/// Fewer cases than this are quicker to compare one by one than to look up.
const LEAST_TABLE: usize = 4;
const MOST_ENTRIES_PER_CASE: i64 = 8;

impl Lowering<'_> {
    /// Ends the block if `op` does, and says whether it did.
    pub(super) fn lower_exit(&mut self, op: &Op, index: u32) -> Result<bool, Fault> {
        match *op {
            Op::If { condition, kind, with_zero, target } => {
                let right = if with_zero { self.function.constant(kind, 0) } else { self.pop(kind)? };
                let left = self.pop(kind)?;
                let targets = [self.block_at(target)?, self.block_at(index + 1)?];
                self.end_block(Exit::new(Flow::Branch(condition), vec![left, right], targets));
            }
            Op::Goto(target) => self.goto(target)?,
            Op::Switch(ref switch) => {
                let value = self.pop(Kind::Int)?;
                let cases = switch.cases.iter().filter(|(_, target)| *target != switch.default);
                let cases = cases.map(|&(case, target)| Ok((case.into(), self.block_at(target)?)));
                let cases = cases.collect::<Result<Vec<_>, Fault>>()?;
                let default = self.block_at(switch.default)?;
                let from = self.block;
                let search = self.search(value, &cases, default);
                self.block = from;
                self.end_block(Exit::goto(search));
            }
            Op::Return(kind) => {
                if kind != self.context.world[self.function.method].result {
                    return Err("it returns the wrong type");
                }
                let result = self.pop_all(kind.as_slice())?;
                self.function.blocks[self.block].exit = Exit::new(Flow::Return, result, []);
            }
            Op::Throw => {
                let exception = self.pop(Kind::Reference)?;
                self.abandon(self.context.helpers.raise, exception);
            }
            Op::NotOffered(name) => {
                let name = self.function.constant(Kind::Reference, name.into());
                self.abandon(self.context.helpers.not_offered, name);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A block that goes to the case for `value`: by a table where the cases are dense, and else by halving them.
    fn search(&mut self, value: Value, cases: &[(i64, BlockId)], default: BlockId) -> BlockId {
        let (Some(&(low, first)), Some(&(high, _))) = (cases.first(), cases.last()) else { return default };
        let block = self.function.add_block(Block::default());
        let exit = if cases.len() < LEAST_TABLE {
            let targets = [first, self.search(value, &cases[1..], default)];
            Exit::new(Flow::Branch(Condition::Equal), vec![value, self.function.constant(Kind::Int, low)], targets)
        } else if high - low < MOST_ENTRIES_PER_CASE * cases.len() as i64 {
            let mut targets: Vec<_> = cases.iter().map(|(_, target)| *target).collect();
            targets.sort_unstable();
            targets.dedup();
            let mut table = vec![targets.len() as u32; (high - low + 1) as usize];
            for (case, target) in cases {
                table[(case - low) as usize] = targets.partition_point(|other| other < target) as u32;
            }
            self.block = block;
            let low = self.function.constant(Kind::Int, low);
            let entry = self.compute(Operation::Binary(Arithmetic::Subtract), vec![value, low], Kind::Int);
            Exit::new(Flow::Switch(table), vec![entry], targets.into_iter().chain([default]))
        } else {
            let (lower, upper) = cases.split_at(cases.len() / 2);
            let targets = [self.search(value, lower, default), self.search(value, upper, default)];
            Exit::new(
                Flow::Branch(Condition::Less),
                vec![value, self.function.constant(Kind::Int, upper[0].0)],
                targets,
            )
        };
        self.function.blocks[block].exit = exit;
        block
    }

    /// Where an exception in the operation at `index` leads, if this method has a handler for any.
    pub(super) fn landing_for(&mut self, index: u32) -> Result<Option<BlockId>, Fault> {
        let handlers = self.handlers_at(index);
        if handlers.is_empty() || self.landings.contains_key(&handlers) {
            return Ok(self.landings.get(&handlers).copied());
        }
        let cold = || Block { is_cold: true, ..Block::default() };
        let landing = self.function.add_block(cold());
        self.block = landing;
        let place = self.function.constant(Kind::Int, self.context.thrown.into());
        let exception = self.compute(Operation::Load(Place::raw(Storage::Reference, 0)), vec![place], Kind::Reference);
        self.stack = vec![exception];
        for handler in handlers.iter().map(|&number| &self.code.handlers[number]) {
            let target = self.block_at(handler.target)?;
            let next = self.function.add_block(cold());
            let exit = match handler.catches {
                Catches::Linked(class) => {
                    let fits = self.compute(Operation::InstanceOf(class), vec![exception], Kind::Int);
                    let arguments = vec![fits, self.function.constant(Kind::Int, 0)];
                    Exit::new(Flow::Branch(Condition::NotEqual), arguments, [target, next])
                }
                _ => Exit::goto(target),
            };
            self.end_block(exit);
            self.block = next;
        }
        self.abandon(self.context.helpers.raise, exception);
        self.landings.insert(handlers, landing);
        Ok(Some(landing))
    }
}
