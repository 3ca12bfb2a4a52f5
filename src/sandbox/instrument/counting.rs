//! The code with which a function counts its own fuel, for a model that simulates a processor.
//!
//! The fuel and the end of the trace live in two locals, and go to the [`ledger`] around calls. Sums that are known
//! while rewriting are put off for as long as every path agrees on them, so most branches add nothing at run time.

use super::body::{BodyWriter, Spare};
use super::dependences::{self, Dependences};
use super::labels::{Arrival, Flow};
use super::{Hook, ledger};
use crate::model::error::Result;
use crate::sandbox::annotations::native_work;
use crate::sandbox::cost::{Amounts, Work};
use wasm_encoder::MemArg;
use wasmparser::{FunctionBody, Operator};

/// What has been used but is not yet in the locals.
#[derive(Clone, Copy, Default)]
pub(super) struct Uncounted {
    pub fuel_parts: i64,
    pub trace_bytes: u32,
}

struct Label {
    arrival: Arrival,
    is_loop: bool,
    /// What every path to it has left uncounted. The first path decides.
    agreed: Option<Uncounted>,
    /// For an `if` whose `else` has not come yet, what was uncounted at the condition.
    at_condition: Option<Uncounted>,
}

/// The state of the rewrite of one function.
pub(super) struct Counting<'a> {
    prices: &'static Amounts,
    flow: Flow,
    labels: Vec<Label>,
    pub dependences: Dependences,
    pub uncounted: Uncounted,
    /// The site of the last branch that was written.
    pub site: u32,
    /// In a census, the work since the last branch or label.
    untallied: Amounts,
    previous: Operator<'a>,
}

impl<'a> Counting<'a> {
    pub(super) fn new(prices: &'static Amounts, wasm: &[u8], body: &FunctionBody<'_>, parameters: u32) -> Result<Self> {
        let flow = Flow::of(wasm, body)?;
        Ok(Counting {
            prices,
            site: flow.outline,
            flow,
            labels: vec![Label { arrival: Arrival::Return, is_loop: false, agreed: None, at_condition: None }],
            dependences: dependences::analyse(body, parameters)?,
            uncounted: Uncounted::default(),
            untallied: Amounts::ZERO,
            previous: Operator::Nop,
        })
    }

    pub(super) fn add(&mut self, work: Work, times: u64) {
        self.uncounted.fuel_parts += (self.prices[work] * times) as i64;
        self.untallied[work] += times;
    }

    /// The lower half of the last operand, if it is a constant.
    fn constant_operand(&self) -> Option<u32> {
        match self.previous {
            Operator::I32Const { value } => Some(value as u32),
            Operator::I64Const { value } => Some(value as u32),
            _ => None,
        }
    }
}

impl<'a> BodyWriter<'a> {
    /// A function that calls none is checked only as it ends, where no value has to outlive the call of the host.
    pub(super) fn start_counting(&mut self, counting: &Counting<'_>) {
        self.read_back();
        if counting.flow.calls {
            self.checkpoint();
        }
    }

    /// Writes an operator with all that counts it.
    pub(super) fn counted(
        &mut self,
        counting: &mut Counting<'a>,
        operator: Operator<'a>,
        offset: usize,
        encoded: &[u8],
    ) -> Result<()> {
        use Operator::*;
        let work = Work::of(&operator, counting.constant_operand().is_some());
        match operator {
            // A pass is counted after the label.
            Loop { .. } => {}
            Call { function_index } if self.is_stand_in(function_index) => {}
            _ => work.into_iter().for_each(|work| counting.add(work, 1)),
        }
        self.before_counted(counting, &operator, offset)?;
        self.operator(operator.clone(), encoded)?;
        match operator {
            Loop { .. } => {
                self.arrive(counting.labels.last().expect("the loop has just been opened").arrival);
                self.checkpoint();
                counting.add(Work::Loop, 1);
            }
            End => self.after_end(counting),
            If { .. } | BrIf { .. } => self.trace_fall_through(counting),
            Call { .. } | CallIndirect { .. } => self.read_back(),
            MemoryCopy { .. } => self.count_bulk(counting, &[Spare::Destination, Spare::Source]),
            MemoryFill { .. } | MemoryInit { .. } => self.count_bulk(counting, &[Spare::Destination]),
            _ => {}
        }
        counting.previous = operator;
        Ok(())
    }

    fn before_counted(&mut self, counting: &mut Counting<'_>, operator: &Operator<'_>, offset: usize) -> Result<()> {
        use Operator::*;
        let arrival = || counting.flow.arrivals.get(&offset).copied().unwrap_or_default();
        let mut opened = Label { arrival: Arrival::Plain, is_loop: false, agreed: None, at_condition: None };
        match *operator {
            Block { .. } | TryTable { .. } => counting.labels.push(Label { arrival: arrival(), ..opened }),
            Loop { .. } => {
                counting.labels.push(Label { arrival: arrival().max(Arrival::Settled), is_loop: true, ..opened });
                self.prepare_branch(counting, &[0]);
            }
            If { .. } => {
                opened.arrival = arrival();
                self.trace_condition(counting);
                counting.labels.push(opened);
                // Without an `else`, a false condition goes straight to the end.
                self.prepare_branch(counting, &[0]);
                counting.labels.last_mut().expect("it was just pushed").at_condition = Some(counting.uncounted);
            }
            Else => {
                self.prepare_branch(counting, &[0]);
                counting.uncounted = counting.labels.last().and_then(|label| label.at_condition).unwrap_or_default();
            }
            End if counting.labels.last().is_some_and(|label| label.is_loop) => {}
            End => self.prepare_branch(counting, &[0]),
            Br { relative_depth } => self.prepare_branch(counting, &[relative_depth]),
            BrIf { relative_depth } => {
                self.trace_condition(counting);
                self.prepare_branch(counting, &[relative_depth]);
            }
            BrTable { ref targets } => {
                self.trace_target(counting);
                let depths = targets.targets().chain([Ok(targets.default())]).collect::<Result<Vec<_>, _>>()?;
                self.prepare_branch(counting, &depths);
            }
            Return | Throw { .. } | ThrowRef => self.hand_over(counting, true),
            CallIndirect { .. } | ReturnCallIndirect { .. } => {
                self.trace_target(counting);
                self.hand_over(counting, false);
            }
            Call { .. } | ReturnCall { .. } | MemoryGrow { .. } | Unreachable => self.hand_over(counting, false),
            TableCopy { .. } | TableFill { .. } | TableInit { .. } | TableGrow { .. } => {
                let length = self.spare(Spare::Length);
                self.emit().local_tee(length);
                self.count_times(counting, Work::TableElement, length);
                self.settle(counting, Uncounted::default());
                self.checkpoint();
            }
            I32Xor if let Some(work) = counting.constant_operand().and_then(native_work) => {
                let tag = self.spare(Spare::Source);
                let times = self.spare(Spare::Length);
                self.emit().local_set(tag).local_tee(times).local_get(tag);
                self.count_times(counting, work, times);
            }
            LocalSet { .. } | LocalTee { .. } if let Some(&cycles) = counting.dependences.waits.get(&offset) => {
                counting.add(Work::Wait, cycles.into());
            }
            _ => self.trace_access(counting, operator, offset),
        }
        Ok(())
    }

    fn after_end(&mut self, counting: &mut Counting<'_>) {
        let label = counting.labels.pop().expect("a valid function ends no more blocks than it opens");
        if !label.is_loop {
            self.arrive(label.arrival);
        }
    }

    fn arrive(&mut self, arrival: Arrival) {
        if arrival == Arrival::Caught {
            self.read_back();
        }
    }

    /// Brings the counters to the state that the labels at these depths expect. Only a table has several.
    fn prepare_branch(&mut self, counting: &mut Counting<'_>, depths: &[u32]) {
        let index = |depth: &u32| counting.labels.len() - 1 - *depth as usize;
        let strictest = depths.iter().map(index).max_by_key(|&index| counting.labels[index].arrival);
        let label = &mut counting.labels[strictest.expect("a branch has a target")];
        match label.arrival {
            Arrival::Plain => {
                let agreed = *label.agreed.get_or_insert(counting.uncounted);
                self.settle(counting, agreed);
            }
            Arrival::Settled => self.settle(counting, Uncounted::default()),
            Arrival::Caught => self.hand_over(counting, false),
            Arrival::Return => self.hand_over(counting, true),
        }
    }

    /// Adds to the locals, or takes from them, until `remaining` is what they lack.
    pub(super) fn settle(&mut self, counting: &mut Counting<'_>, remaining: Uncounted) {
        let [fuel, trace_end] = [Spare::Fuel, Spare::TraceEnd].map(|it| self.spare(it));
        let uncounted = std::mem::replace(&mut counting.uncounted, remaining);
        if uncounted.fuel_parts != remaining.fuel_parts {
            let parts = uncounted.fuel_parts - remaining.fuel_parts;
            self.emit().local_get(fuel).i64_const(parts).i64_add().local_set(fuel);
        }
        if uncounted.trace_bytes != remaining.trace_bytes {
            let bytes = uncounted.trace_bytes as i32 - remaining.trace_bytes as i32;
            self.emit().local_get(trace_end).i32_const(bytes).i32_add().local_set(trace_end);
        }
        let untallied = std::mem::replace(&mut counting.untallied, Amounts::ZERO);
        if self.metering.census {
            for &work in Work::ALL.iter().filter(|&&work| untallied[work] > 0) {
                self.tally(work, |writer| _ = writer.emit().i64_const(untallied[work] as i64));
            }
        }
    }

    /// Leaves the counters where the host or another function finds them.
    fn hand_over(&mut self, counting: &mut Counting<'_>, is_leaving: bool) {
        self.settle(counting, Uncounted::default());
        if is_leaving {
            self.checkpoint();
        }
        self.write_back();
    }

    pub(super) fn write_back(&mut self) {
        let [fuel, trace_end] = [Spare::Fuel, Spare::TraceEnd].map(|it| self.spare(it));
        let [fuel_cell, trace_end_cell] = [ledger::FUEL, ledger::TRACE_END].map(|it| self.in_ledger(it));
        self.emit().i32_const(0).local_get(fuel).i64_store(fuel_cell);
        self.emit().i32_const(0).local_get(trace_end).i32_store(trace_end_cell);
    }

    fn read_back(&mut self) {
        let [fuel, trace_end] = [Spare::Fuel, Spare::TraceEnd].map(|it| self.spare(it));
        let [fuel_cell, trace_end_cell] = [ledger::FUEL, ledger::TRACE_END].map(|it| self.in_ledger(it));
        self.emit().i32_const(0).i64_load(fuel_cell).local_set(fuel);
        self.emit().i32_const(0).i32_load(trace_end_cell).local_set(trace_end);
    }

    /// Lets the host take over the fuel and the trace, if they are due. Nothing may be uncounted.
    fn checkpoint(&mut self) {
        let [fuel, trace_end] = [Spare::Fuel, Spare::TraceEnd].map(|it| self.spare(it));
        self.emit().local_get(fuel).i64_const(ledger::CHECKPOINT_PARTS as i64).i64_gt_u();
        self.rarely(|writer| {
            writer.emit().local_get(fuel).local_get(trace_end);
            writer.call(Hook::Checkpoint);
            writer.emit().i64_const(0).local_set(fuel).i32_const(ledger::TRACE_START as i32).local_set(trace_end);
        });
    }

    /// Counts work as many times as an `i32` local says.
    pub(super) fn count_times(&mut self, counting: &Counting<'_>, work: Work, times: u32) {
        let fuel = self.spare(Spare::Fuel);
        self.emit().local_get(times).i64_extend_i32_u().i64_const(counting.prices[work] as i64).i64_mul();
        self.emit().local_get(fuel).i64_add().local_set(fuel);
        if self.metering.census {
            self.tally(work, |writer| _ = writer.emit().local_get(times).i64_extend_i32_u());
        }
    }

    /// For a function that stands in for one native operation. Its own operators are neither counted nor traced.
    pub(super) fn count_stand_in(&mut self, prices: &Amounts, work: Work) {
        self.add_in_ledger(ledger::FUEL, |writer| _ = writer.emit().i64_const(prices[work] as i64));
        if self.metering.census {
            self.tally(work, |writer| _ = writer.emit().i64_const(1));
        }
    }

    fn tally(&mut self, work: Work, push_times: impl FnOnce(&mut Self)) {
        self.add_in_ledger(ledger::CENSUS + size_of::<u64>() * work as usize, push_times);
    }

    fn add_in_ledger(&mut self, address: usize, push_amount: impl FnOnce(&mut Self)) {
        let cell = self.in_ledger(address);
        self.emit().i32_const(0).i32_const(0).i64_load(cell);
        push_amount(self);
        self.emit().i64_add().i64_store(cell);
    }

    pub(super) fn in_ledger(&self, offset: usize) -> MemArg {
        MemArg { offset: offset as u64, align: 0, memory_index: self.ledger_memory }
    }
}

#[cfg(test)]
mod tests {
    use crate::host::home::Home;
    use crate::sandbox::cost::{CostModel, PARTS_PER_FUEL, Work};
    use crate::sandbox::{RunOptions, Sandbox, Status};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    /// Nested blocks, with branches of every kind on a coin. Each `@` becomes the depth of a label.
    fn statements() -> impl Strategy<Value = String> {
        let simple = prop::sample::select(&[
            "(drop (i32.mul (i32.const 2) (i32.const 3)))",
            "(drop (i32.load (call $coin)))",
            "(br_if @ (call $coin))",
            "(br_if @ (i32.and (global.get $state) (i32.const 64)))",
            "(if (call $coin) (then (br @)))",
            "(if (call $coin) (then (br_table @ 0 (global.get $state))))",
            "(if (call $coin) (then (throw $oops)))",
            "(call $may_throw)",
        ]);
        let leaf = (simple, 0..3_u32).prop_map(|(code, depth)| code.replace('@', &depth.to_string()));
        let statement = leaf.prop_recursive(5, 60, 4, |inner| {
            let list = || prop::collection::vec(inner.clone(), 0..5).prop_map(|statements| statements.concat());
            prop_oneof![
                list().prop_map(|body| format!("(block {body})")),
                list().prop_map(|body| format!("(loop (call $count_down) {body})")),
                list().prop_map(|body| format!("(try_table (catch $oops 0) {body})")),
                (list(), list()).prop_map(|(yes, no)| format!("(if (call $coin) (then {yes}) (else {no}))")),
            ]
        });
        prop::collection::vec(statement, 1..6).prop_map(|statements| statements.concat())
    }

    proptest! {
        #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// A census counts at every branch, so it is a second opinion on the sums that are put off.
        #[test]
        fn the_fuel_is_the_price_of_the_work_on_every_path(body in statements()) {
            let text = format!(
                r#"(module (memory 1) (tag $oops) (tag $end)
                    (global $state (mut i32) (i32.const 1)) (global $passes (mut i32) (i32.const 20000))
                    (func $coin (result i32)
                        (global.set $state (i32.add (i32.mul (global.get $state) (i32.const 69069)) (i32.const 1)))
                        (i32.shr_u (global.get $state) (i32.const 31)))
                    (func $may_throw (if (i32.and (call $coin) (call $coin)) (then (throw $oops))))
                    (func $count_down
                        (global.set $passes (i32.sub (global.get $passes) (i32.const 1)))
                        (if (i32.eqz (global.get $passes)) (then (throw $end))))
                    (func $tested (block (block {body})))
                    (func (export "_start")
                        (block $done (loop $again
                            (try_table (catch $oops $again) (catch $end $done) (call $count_down) (call $tested))
                            (br $again)))))"#
            );
            let home = tempfile::tempdir().unwrap();
            let program = Sandbox::new(&Home::at(home.path()).unwrap()).unwrap().load(text).unwrap();
            let outcome = program.run(&RunOptions { census: true, ..RunOptions::default() }).unwrap();
            let prices = CostModel::V2.work_prices().unwrap();
            let parts: u64 = Work::ALL.iter().map(|&work| outcome.census.unwrap()[work] * prices[work]).sum();
            prop_assert_eq!((outcome.report.status, outcome.report.fuel.unwrap().0), (Status::Ok, parts / PARTS_PER_FUEL));
        }
    }
}
