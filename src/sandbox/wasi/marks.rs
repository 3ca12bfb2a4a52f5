//! The device `/dev/fuelgauge`, where a guest marks regions.
//!
//! Each buffer that is written is one mark: `+` to begin or `-` to end, the bytes of heap handed out so far, a
//! space, and the name. Without the number, the growth of linear memory stands for it.

use super::live_bytes::Sample;
use crate::model::regions::{MAX_REGIONS, Region};
use crate::model::units::{Bytes, Fuel, nanos};
use crate::sandbox::cost::CostModel;
use wasmtime_wasi::p1::types::Errno;

const MAX_NAME: usize = 63;

#[derive(Default)]
pub(super) struct Marks {
    regions: Vec<Marked>,
    heap: u64,
    /// As of the last mark, if the guest counts them.
    live_bytes: Option<i64>,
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
    live_at_begin: i64,
    live_peak: u64,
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
            (b'+', 0) => {
                region.fuel_at_begin = after_call.0;
                region.heap_at_begin = self.heap;
                region.live_at_begin = self.live_bytes.unwrap_or(0);
            }
            (b'-', 1) => region.close(before_call.0, self.heap),
            _ => {}
        }
        region.calls += u64::from(*sign == b'+');
        region.depth = if *sign == b'+' { region.depth + 1 } else { region.depth.saturating_sub(1) };
        Ok(())
    }

    pub(super) fn note_live_bytes(&mut self, sample: Sample) {
        self.live_bytes = Some(sample.now);
        for region in self.regions.iter_mut().filter(|region| region.depth > 0) {
            let rise = sample.peak.saturating_sub(region.live_at_begin);
            region.live_peak = region.live_peak.max(rise.try_into().unwrap_or(0));
        }
    }

    /// A region that is still open ends with the run. Its heap is as of the last mark.
    pub(super) fn finish(&mut self, fuel: Fuel, model: CostModel) -> Vec<Region> {
        let finish = |mut region: Marked| {
            if region.depth > 0 {
                region.close(fuel.0, self.heap);
            }
            let name = String::from_utf8_lossy(&region.name).into_owned();
            let fuel = Fuel(region.fuel);
            Region {
                name,
                calls: region.calls,
                fuel: Some(fuel),
                time_ns: nanos(model.time(fuel)),
                heap_bytes: Bytes(region.heap),
                live_peak_bytes: self.live_bytes.map(|_| Bytes(region.live_peak)),
            }
        };
        std::mem::take(&mut self.regions).into_iter().map(finish).collect()
    }
}
