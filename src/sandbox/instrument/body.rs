//! Writes what every cost model adds to a function: the call-stack count, and checks on the stack pointer and bulk
//! memory.

use super::{Gauge, Hook, Indices, Metering};
use crate::model::error::Result;
use crate::sandbox::access::{MemoryAccess, memory_access};
use crate::sandbox::cost::{CHECKPOINT_INTERVAL, CodePrices, PARTS_PER_FUEL, Prices};
use crate::sandbox::shape::{PAGE, ReservedStack, Shape};
use wasm_encoder::reencode::Reencode;
use wasm_encoder::{BlockType, BranchHint, Encode, InstructionSink, MemArg, ValType};
use wasmparser::{FunctionBody, Operator};

/// The locals that each function gains.
#[derive(Clone, Copy)]
pub(super) enum Spare {
    /// The call stack's depth, this frame included.
    Depth,
    /// Where this frame stands in a profile.
    Place,
    /// Parts of fuel since the last checkpoint, where the code counts for itself.
    Fuel,
    /// The address of the last entry of its trace.
    TraceEnd,
    Destination,
    Source,
    Length,
    I64,
    F32,
    F64,
    V128,
}

impl Spare {
    /// The local that can hold the operand above an address.
    pub(super) fn for_operand(kind: wasmparser::ValType) -> Self {
        match kind {
            wasmparser::ValType::I64 => Spare::I64,
            wasmparser::ValType::F32 => Spare::F32,
            wasmparser::ValType::F64 => Spare::F64,
            wasmparser::ValType::V128 => Spare::V128,
            _ => Spare::Source,
        }
    }
}

const SPARE_LOCALS: [(u32, ValType); 6] =
    [(3, ValType::I64), (4, ValType::I32), (1, ValType::I64), (1, ValType::F32), (1, ValType::F64), (1, ValType::V128)];

pub(super) struct BodyWriter<'a> {
    pub code: Vec<u8>,
    pub hints: Vec<BranchHint>,
    /// Where the last operator that was rewritten stands in the original module.
    pub last_offset: usize,
    indices: Indices<'a>,
    prices: &'static Prices,
    pub metering: Metering,
    pub ledger_memory: u32,
    /// In a profile, whether any label may be where a throw lands.
    pub catches: bool,
    /// Whether the module says that the branch which is being rewritten is likely.
    pub own_hint: Option<bool>,
    first_spare: u32,
    frame_cost: i64,
}

impl<'a> BodyWriter<'a> {
    /// Writes the locals and what runs on entry.
    pub(super) fn begin(
        wasm: &[u8],
        shape: &'a Shape,
        metering: Metering,
        function: u32,
        body: &FunctionBody<'_>,
    ) -> Result<Self> {
        let own = shape.own_function(function).expect("an import has no body");
        let mut writer = BodyWriter {
            code: Vec::with_capacity(own.body.len() * 2),
            hints: Vec::new(),
            last_offset: own.body.start,
            indices: Indices(shape),
            prices: metering.cost_model.prices(),
            metering,
            ledger_memory: metering.ledger_memory(shape),
            catches: false,
            own_hint: None,
            first_spare: own.locals,
            frame_cost: own.frame_cost as i64,
        };
        let locals = body.get_locals_reader()?;
        (locals.get_count() + SPARE_LOCALS.len() as u32).encode(&mut writer.code);
        writer.code.extend(&wasm[locals.original_position()..body.get_operators_reader()?.original_position()]);
        for (count, kind) in SPARE_LOCALS {
            count.encode(&mut writer.code);
            kind.encode(&mut writer.code);
        }
        writer.enter_frame(own.label);
        if metering.profile {
            writer.take_place(shape.first_in_profile() + function);
            writer.catches =
                body.get_operators_reader()?.into_iter().flatten().any(|it| matches!(it, Operator::TryTable { .. }));
        }
        Ok(writer)
    }

    pub(super) fn operator(&mut self, operator: Operator<'_>, encoded: &[u8]) -> Result<()> {
        let stack = self.indices.0.stack;
        let is_profiled = self.metering.profile;
        let access = memory_access(&operator);
        if let Some(access) = access.as_ref().filter(|_| self.metering.checks_floor && stack.is_some()) {
            self.check_floor(access.memarg.offset, access.operand.map(Spare::for_operand));
        }
        match operator {
            Operator::Nop => {}
            Operator::If { .. } | Operator::BrIf { .. } if let Some(is_likely) = self.own_hint => {
                self.hint(is_likely);
                self.code.extend(encoded);
            }
            Operator::Call { .. } | Operator::CallIndirect { .. } if is_profiled => {
                self.hand_down_depth(0);
                self.tick_before_call(match operator {
                    Operator::Call { function_index: callee } if callee < self.indices.0.imported_functions => {
                        Some(self.indices.0.first_in_profile() + callee)
                    }
                    _ => None,
                });
                self.renumbered(operator)?;
                self.tick_after_call();
            }
            Operator::Call { .. } | Operator::CallIndirect { .. } => {
                self.hand_down_depth(0);
                self.renumbered(operator)?;
            }
            Operator::ReturnCall { .. } | Operator::ReturnCallIndirect { .. } => {
                self.hand_down_depth(self.frame_cost);
                self.leave();
                self.renumbered(operator)?;
            }
            Operator::RefFunc { .. } => self.renumbered(operator)?,
            Operator::MemoryGrow { .. } => self.call(Hook::Grow),
            Operator::MemoryCopy { .. } | Operator::MemoryFill { .. } | Operator::MemoryInit { .. } => {
                self.bulk_memory(&operator, encoded);
            }
            Operator::Throw { .. } => {
                self.call(Hook::Throw);
                self.leave();
                self.code.extend(encoded);
            }
            Operator::ThrowRef => {
                let price = self.prices.throw * PARTS_PER_FUEL;
                self.emit().i64_const(price as i64);
                self.owe();
                self.leave();
                self.code.extend(encoded);
            }
            Operator::GlobalSet { global_index } => {
                self.code.extend(encoded);
                if let Some(stack) = stack.filter(|stack| stack.pointer == global_index) {
                    self.watch_stack_pointer(stack);
                }
            }
            _ => match access.filter(|_| self.metering.touched) {
                Some(MemoryAccess { memarg, operand: Some(value), is_store: true }) => {
                    self.marked_store(encoded, memarg, Spare::for_operand(value));
                }
                _ => self.code.extend(encoded),
            },
        }
        Ok(())
    }

    /// Whether a call of this function is natively one instruction, and no call at all.
    pub(super) fn is_stand_in(&self, function: u32) -> bool {
        self.indices.0.own_function(function).is_some_and(|own| own.stands_for.is_some())
    }

    fn leave(&mut self) {
        if self.metering.profile {
            self.tick_at_leaving();
        }
    }

    fn enter_frame(&mut self, label: u32) {
        let depth = self.spare(Spare::Depth);
        let cost = self.frame_cost;
        let [above, peak, allowed] = [Gauge::Depth, Gauge::DepthPeak, Gauge::DepthAllowed].map(|it| self.gauge(it));
        self.emit().global_get(above).i64_const(cost).i64_add().local_tee(depth).global_get(peak).i64_gt_u();
        self.rarely(|writer| {
            writer.emit().local_get(depth).global_get(allowed).i64_gt_u();
            writer.rarely(|writer| {
                writer.emit().local_get(depth).i32_const(label as i32);
                writer.call(Hook::Overflow);
                writer.emit().unreachable();
            });
            writer.emit().local_get(depth).global_set(peak);
        });
    }

    /// Callers state the depth before each call, so nothing needs undoing at a return, a throw or a `longjmp`.
    fn hand_down_depth(&mut self, released: i64) {
        let depth = self.spare(Spare::Depth);
        let gauge = self.gauge(Gauge::Depth);
        self.emit().local_get(depth);
        if released != 0 {
            self.emit().i64_const(released).i64_sub();
        }
        self.emit().global_set(gauge);
    }

    fn watch_stack_pointer(&mut self, stack: ReservedStack) {
        let granted = self.gauge(Gauge::StackGranted);
        self.emit().i32_const(stack.top as i32).global_get(stack.pointer).i32_sub().i64_extend_i32_u();
        self.emit().global_get(granted).i64_gt_u();
        self.rarely(|writer| {
            writer.emit().global_get(stack.pointer);
            writer.call(Hook::Deepen);
        });
    }

    /// Bulk operators run as host code, where touching a closed page would kill the process. So a closed
    /// address is first read by the guest, which traps. The charge comes last, so a wild length is a trap too.
    fn bulk_memory(&mut self, operator: &Operator<'_>, encoded: &[u8]) {
        let is_copy = matches!(operator, Operator::MemoryCopy { .. });
        let addresses: &[Spare] = if is_copy { &[Spare::Destination, Spare::Source] } else { &[Spare::Destination] };
        let [destination, source, length] = [Spare::Destination, Spare::Source, Spare::Length].map(|it| self.spare(it));
        self.emit().local_set(length).local_set(source).local_set(destination);
        for &address in addresses.iter().filter(|_| self.indices.0.stack.is_some()) {
            let address = self.spare(address);
            let floor = self.gauge(Gauge::Floor);
            self.emit().local_get(address).i64_extend_i32_u().global_get(floor).i64_lt_u();
            self.rarely(|writer| {
                let byte = MemArg { offset: 0, align: 0, memory_index: 0 };
                writer.emit().local_get(length).if_(BlockType::Empty);
                if writer.metering.checks_floor {
                    writer.fault_at(address, 0);
                }
                writer.emit().local_get(address).i32_load8_u(byte).drop().unreachable().end();
            });
        }
        let operate = |writer: &mut Self| {
            writer.emit().local_get(destination).local_get(source).local_get(length);
            writer.code.extend(encoded);
        };
        if let CodePrices::ByOperator { .. } = self.prices.code {
            // wasmtime looks at the fuel at a loop, and at a bulk operator only if it cannot see its length. An empty
            // loop makes this a checkpoint always, so that marking pages cannot move the figure of a later trap.
            self.emit().loop_(BlockType::Empty).end();
            operate(self);
        } else if !matches!(operator, Operator::MemoryInit { .. }) {
            // To fill no bytes of a page that was never touched can take a processor as long as to fill thousands.
            // So that is skipped, unless an address may be out of bounds.
            self.emit().local_get(length);
            for &address in addresses {
                let address = self.spare(address);
                self.emit()
                    .local_get(address)
                    .i32_const(PAGE.ilog2() as i32)
                    .i32_shr_u()
                    .memory_size(0)
                    .i32_ge_u()
                    .i32_or();
            }
            self.emit().if_(BlockType::Empty);
            operate(self);
            self.emit().end();
        } else {
            operate(self);
        }
        if self.metering.touched {
            self.mark_range();
        }
        if let CodePrices::ByOperator { bulk_memory_byte, .. } = self.prices.code {
            self.emit().local_get(length).i64_extend_i32_u().i64_const(bulk_memory_byte as i64).i64_mul();
            self.owe();
        }
    }

    /// Adds the parts of fuel on top of the operand stack to the debt.
    fn owe(&mut self) {
        let debt = self.gauge(Gauge::Debt);
        self.emit().global_get(debt).i64_add().global_set(debt);
        self.emit().global_get(debt).i64_const((CHECKPOINT_INTERVAL * PARTS_PER_FUEL) as i64).i64_gt_u();
        self.rarely(|writer| writer.call(Hook::Settle));
    }

    /// Says how likely the branch that is written next is.
    fn hint(&mut self, is_likely: bool) {
        self.hints.push(BranchHint { branch_func_offset: self.code.len() as u32, branch_hint_value: is_likely.into() });
    }

    /// An `if` that Cranelift is told to keep out of the hot path.
    pub(super) fn rarely(&mut self, then: impl FnOnce(&mut Self)) {
        self.hint(false);
        self.emit().if_(BlockType::Empty);
        then(self);
        self.emit().end();
    }

    fn renumbered(&mut self, operator: Operator<'_>) -> Result<()> {
        self.indices.instruction(operator)?.encode(&mut self.code);
        Ok(())
    }

    pub(super) fn call(&mut self, hook: Hook) {
        let index = self.indices.hook(hook);
        self.emit().call(index);
    }

    pub(super) fn emit(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    pub(super) fn spare(&self, local: Spare) -> u32 {
        self.first_spare + local as u32
    }

    pub(super) fn gauge(&self, gauge: Gauge) -> u32 {
        self.indices.gauge(gauge)
    }
}
