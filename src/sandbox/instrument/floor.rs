//! Checks each access against the floor. An interpreter needs this, since a closed page would kill its process.

use super::Gauge;
use super::body::{BodyWriter, Spare};
use super::touched::as_store;
use wasm_encoder::MemArg;
use wasmparser::Operator;

/// What a load or store reaches, and the spare local that can hold the operand above its address.
pub(super) fn as_access(operator: &Operator<'_>) -> Option<(wasmparser::MemArg, Option<Spare>)> {
    macro_rules! any_of {
        ($($name:ident)*) => {
            match *operator { $(Operator::$name { memarg, .. })|* => Some(memarg), _ => None }
        };
    }
    let load = any_of!(
        I32Load I32Load8S I32Load8U I32Load16S I32Load16U F32Load F64Load
        I64Load I64Load8S I64Load8U I64Load16S I64Load16U I64Load32S I64Load32U
        V128Load V128Load8x8S V128Load8x8U V128Load16x4S V128Load16x4U V128Load32x2S V128Load32x2U
        V128Load8Splat V128Load16Splat V128Load32Splat V128Load64Splat V128Load32Zero V128Load64Zero
    );
    let lane = any_of!(V128Load8Lane V128Load16Lane V128Load32Lane V128Load64Lane);
    let with_operand = lane.map(|memarg| (memarg, Spare::V128)).or(as_store(operator));
    load.map(|memarg| (memarg, None)).or(with_operand.map(|(memarg, operand)| (memarg, Some(operand))))
}

impl BodyWriter<'_> {
    pub(super) fn check_floor(&mut self, offset: u64, operand: Option<Spare>) {
        let (address, floor) = (self.spare(Spare::Destination), self.gauge(Gauge::Floor));
        let operand = operand.map(|operand| self.spare(operand));
        operand.inspect(|&operand| _ = self.emit().local_set(operand));
        self.emit()
            .local_tee(address)
            .i64_extend_i32_u()
            .i64_const(offset as i64)
            .i64_add()
            .global_get(floor)
            .i64_lt_u();
        self.rarely(|writer| writer.fault_at(address, offset));
        self.emit().local_get(address);
        operand.inspect(|&operand| _ = self.emit().local_get(operand));
    }

    /// Traps as a closed page does. `unreachable` would write the fuel back, and so give another figure.
    pub(super) fn fault_at(&mut self, address: u32, offset: u64) {
        let fault = self.gauge(Gauge::FaultEnd);
        self.emit().local_get(address).i64_extend_i32_u().i64_const(offset as i64 + 1).i64_add().global_set(fault);
        self.emit().i32_const(-1).i32_load(MemArg { offset: 0, align: 0, memory_index: 0 }).drop();
    }
}
