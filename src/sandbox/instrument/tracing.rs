//! The code that writes a function's accesses and branches to the trace, in the form of [`trace_entry`].

use super::body::{BodyWriter, Spare};
use super::counting::{Counting, Uncounted};
use super::dependences::Lookup;
use super::{Hook, ledger};
use crate::sandbox::access::memory_access;
use crate::sandbox::cost::{Work, trace_entry};
use wasmparser::Operator;

/// The host hears of a copy or a fill of more bytes than this, since it may reach pages that its first line does not.
const SWEEP_BYTES: u32 = 2048;
/// An odd number near 2^32 over the golden ratio. Its multiples lie evenly spread.
const SITE_STEP: u32 = 0x9e37_79b1;

impl BodyWriter<'_> {
    pub(super) fn trace_access(&mut self, counting: &mut Counting<'_>, operator: &Operator<'_>, offset: usize) {
        let Some(access) = memory_access(operator) else { return };
        let Some(&lookup) = counting.dependences.lookups.get(&offset) else { return };
        let address = self.spare(Spare::Destination);
        let operand = access.operand.map(|kind| self.spare(Spare::for_operand(kind)));
        operand.inspect(|&operand| _ = self.emit().local_set(operand));
        self.emit().local_tee(address);
        let flags = if lookup == Lookup::Chained { trace_entry::CHAINED } else { 0 };
        self.trace_address(counting, address, access.memarg.offset as u32, flags);
        operand.inspect(|&operand| _ = self.emit().local_get(operand));
    }

    fn trace_address(&mut self, counting: &mut Counting<'_>, address: u32, offset: u32, flags: u32) {
        counting.add(Work::Lookup, 1);
        self.append(counting, |writer| {
            writer.emit().local_get(address);
            if offset != 0 {
                writer.emit().i32_const(offset as i32).i32_add();
            }
            writer.emit().i32_const(trace_entry::ADDRESS_SHIFT as i32).i32_shr_u();
            if flags != 0 {
                writer.emit().i32_const(flags as i32).i32_or();
            }
        });
    }

    /// Comes after a copy or a fill, whose operands are still in their locals.
    pub(super) fn count_bulk(&mut self, counting: &mut Counting<'_>, addresses: &[Spare]) {
        for &address in addresses {
            self.trace_address(counting, self.spare(address), 0, 0);
        }
        let [destination, length] = [Spare::Destination, Spare::Length].map(|it| self.spare(it));
        self.count_times(counting, Work::BulkByte, length);
        self.settle(counting, Uncounted::default());
        self.emit().local_get(length).i32_const(SWEEP_BYTES as i32).i32_gt_u();
        self.rarely(|writer| {
            writer.write_back();
            writer.emit().local_get(destination).local_get(length);
            writer.call(Hook::Sweep);
        });
    }

    /// Writes down that a branch jumps. If it does not, [`Self::trace_fall_through`] corrects the entry, which is
    /// quicker than working out the entry from the condition.
    pub(super) fn trace_condition(&mut self, counting: &mut Counting<'_>) {
        let entry = next_site(counting);
        self.append(counting, |writer| _ = writer.emit().i32_const(entry as i32));
    }

    pub(super) fn trace_fall_through(&mut self, counting: &Counting<'_>) {
        let entry = branch_entry(counting.site) | 1;
        let last = counting.uncounted.trace_bytes as i32 - ledger::ENTRY_SIZE as i32;
        self.store_entry(last, |writer| _ = writer.emit().i32_const(entry as i32));
    }

    /// For a table of branches or an indirect call, whose index is on top of the operand stack.
    pub(super) fn trace_target(&mut self, counting: &mut Counting<'_>) {
        let entry = next_site(counting);
        let index = self.spare(Spare::Length);
        self.emit().local_tee(index);
        self.append(counting, |writer| {
            let outcome_mask = (1 << trace_entry::OUTCOME_BITS) - 1;
            writer.emit().local_get(index).i32_const(outcome_mask).i32_and().i32_const(entry as i32).i32_or();
        });
    }

    fn append(&mut self, counting: &mut Counting<'_>, push_entry: impl FnOnce(&mut Self)) {
        if counting.uncounted.trace_bytes >= ledger::MOST_UNCOUNTED_BYTES {
            self.settle(counting, Uncounted::default());
        }
        self.store_entry(counting.uncounted.trace_bytes as i32, push_entry);
        counting.uncounted.trace_bytes += ledger::ENTRY_SIZE as u32;
    }

    /// `distance` counts from the place after the last entry that the local knows of.
    fn store_entry(&mut self, distance: i32, push_entry: impl FnOnce(&mut Self)) {
        let trace_end = self.spare(Spare::TraceEnd);
        let cell = self.in_ledger((distance + ledger::ENTRY_SIZE as i32) as usize);
        self.emit().local_get(trace_end);
        push_entry(self);
        self.emit().i32_store(cell);
    }
}

fn next_site(counting: &mut Counting<'_>) -> u32 {
    counting.site = counting.site.wrapping_add(SITE_STEP);
    branch_entry(counting.site)
}

fn branch_entry(site: u32) -> u32 {
    trace_entry::BRANCH | (site >> 1 >> trace_entry::OUTCOME_BITS << trace_entry::OUTCOME_BITS)
}
