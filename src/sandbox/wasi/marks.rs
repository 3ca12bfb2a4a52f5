//! The device `/dev/fuelgauge`, where a guest marks regions.
//!
//! Each buffer that is written is one mark: `+` to begin or `-` to end, the bytes of heap handed out so far, a
//! space, and the name. Without the number, the growth of linear memory stands for it.

use crate::regions::{MAX_REGIONS, Region};
use crate::sandbox::cost::CostModel;
use crate::units::{Bytes, Fuel, nanos};
use wasmtime_wasi::p1::types::Errno;

const MAX_NAME: usize = 63;

#[derive(Default)]
pub(super) struct Marks {
    regions: Vec<Marked>,
    heap: u64,
    pub overflowed: bool,
}

#[derive(Default)]
struct Marked {
    name: Vec<u8>,
    calls: u64,
    depth: u64,
    fuel: u64,
    heap: u64,
    fuel_at_begin: u64,
    heap_at_begin: u64,
}

impl Marked {
    fn close(&mut self, fuel: u64, heap: u64) {
        self.fuel += fuel.saturating_sub(self.fuel_at_begin);
        self.heap = self.heap.saturating_add(heap.saturating_sub(self.heap_at_begin));
    }
}

impl Marks {
    /// A region begins after its mark's call and ends before it, so that the calls' price is not in it.
    pub(super) fn note(&mut self, mark: &[u8], grown: u64, before_call: Fuel, after_call: Fuel) -> Result<(), Errno> {
        let (sign, rest) = mark.split_first().filter(|(sign, _)| b"+-".contains(sign)).ok_or(Errno::Inval)?;
        let (heap, name) = rest.split_at(rest.iter().position(|&byte| byte == b' ').ok_or(Errno::Inval)?);
        let stated = || str::from_utf8(heap).ok().and_then(|heap| heap.parse().ok()).ok_or(Errno::Inval);
        self.heap = if heap.is_empty() { grown } else { stated()? };
        let name = &name[1..name.len().min(1 + MAX_NAME)];
        let index = self.regions.iter().position(|region| region.name == name).unwrap_or(self.regions.len());
        if index == self.regions.len() && *sign == b'+' {
            self.overflowed |= index == MAX_REGIONS;
            self.regions.extend((!self.overflowed).then(|| Marked { name: name.to_vec(), ..Marked::default() }));
        }
        let Some(region) = self.regions.get_mut(index) else { return Ok(()) };
        match (sign, region.depth) {
            (b'+', 0) => (region.fuel_at_begin, region.heap_at_begin) = (after_call.0, self.heap),
            (b'-', 1) => region.close(before_call.0, self.heap),
            _ => {}
        }
        region.calls += u64::from(*sign == b'+');
        region.depth = if *sign == b'+' { region.depth + 1 } else { region.depth.saturating_sub(1) };
        Ok(())
    }

    /// A region that is still open ends with the run. Its heap is as of the last mark.
    pub(super) fn finish(&mut self, fuel: Fuel, model: CostModel) -> Vec<Region> {
        let finish = |mut region: Marked| {
            if region.depth > 0 {
                region.close(fuel.0, self.heap);
            }
            let (name, fuel) = (String::from_utf8_lossy(&region.name).into_owned(), Fuel(region.fuel));
            Region {
                name,
                calls: region.calls,
                fuel: Some(fuel),
                time_ns: nanos(model.time(fuel)),
                heap_bytes: Bytes(region.heap),
            }
        };
        std::mem::take(&mut self.regions).into_iter().map(finish).collect()
    }
}
