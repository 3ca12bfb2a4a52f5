//! Checks each access against the floor. An interpreter needs this, since a closed page would kill its process.

use super::Gauge;
use super::body::{BodyWriter, Spare};
use wasm_encoder::MemArg;

impl BodyWriter<'_> {
    pub(super) fn check_floor(&mut self, offset: u64, operand: Option<Spare>) {
        let address = self.spare(Spare::Destination);
        let floor = self.gauge(Gauge::Floor);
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
