//! WASI preview 1, with nothing of the host behind it.
//!
//! The types and their layout are wasmtime-wasi's. Its implementation is not used: that reads the host's clocks,
//! really sleeps, and shows the times, inodes and order of host folders.

mod clock;
mod descriptors;
mod imports;
mod live_bytes;
mod marks;
mod module_files;
mod paths;
mod pipe;
mod process;
mod ram;
mod streams;
mod terminal;
mod transfer;
mod tree;

pub(super) use imports::{Host, add_to, pass_turn, signature};
pub(super) use pipe::Pipe;
pub(super) use ram::Ram;
pub(super) use streams::{Sink, Source, Streams};
pub(crate) use terminal::InputRequest;

use super::attached::Attached;
use super::cost::{CostModel, PARTS_PER_FUEL, Prices};
use super::last_words::LastWords;
use super::module_bytes::ModuleBytes;
use super::options::RunOptions;
use super::stop::Stop;
use crate::model::files::Files;
use crate::model::regions::{Region, overflow_warning};
use crate::model::units::{Bytes, Fuel};
use descriptors::{Descriptors, Target};
use live_bytes::LiveBytes;
use marks::Marks;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use std::ops::Range;
use std::sync::Arc;
use tree::Tree;
use wasmtime_wasi::p1::types::Errno;

const PROGRAM_NAME: &str = "main";

pub(super) struct System {
    wasm: Arc<ModuleBytes>,
    attached: Arc<Attached>,
    pub last_words: LastWords,
    cost_model: CostModel,
    args: Vec<String>,
    env: Vec<String>,
    random: ChaCha8Rng,
    streams: Streams,
    descriptors: Descriptors,
    tree: Tree,
    marks: Marks,
    live_bytes: Option<LiveBytes>,
    output: OutputAccount,
}

/// What counts against the output limit. Files count by how much they have grown, so removing one frees its room.
struct OutputAccount {
    limit: u64,
    streamed: u64,
    given_files: u64,
    peak: u64,
}

impl System {
    pub(super) fn new(
        wasm: &Arc<ModuleBytes>,
        attached: &Arc<Attached>,
        live_bytes_address: Option<u32>,
        options: &RunOptions,
        streams: Streams,
    ) -> Self {
        let mut seed = [0; 32];
        seed[..8].copy_from_slice(&options.seed.to_le_bytes());
        let given_files = options.files.size().0;
        System {
            wasm: wasm.clone(),
            attached: attached.clone(),
            last_words: LastWords::default(),
            cost_model: options.cost_model,
            args: [PROGRAM_NAME.to_owned()].into_iter().chain(options.args.iter().cloned()).collect(),
            env: options.env.iter().map(|(name, value)| format!("{name}={value}")).collect(),
            random: ChaCha8Rng::from_seed(seed),
            streams,
            descriptors: Descriptors::standard(),
            tree: Tree::new(&options.files),
            marks: Marks::default(),
            live_bytes: live_bytes_address.map(LiveBytes::at),
            output: OutputAccount { limit: options.limits.output.0, streamed: 0, given_files, peak: 0 },
        }
    }

    pub(super) fn flush(&mut self) -> Result<(), Stop> {
        self.streams.stdout.flush().and_then(|()| self.streams.stderr.flush())
    }

    /// Brings what the guest's allocator has counted into the regions that are open, and gives the run's peak so far.
    pub(super) fn note_live_bytes(&mut self, ram: &mut Ram<'_>) -> Option<Bytes> {
        let live_bytes = self.live_bytes.as_mut()?;
        self.marks.note_live_bytes(live_bytes.sample(ram)?);
        Some(live_bytes.peak())
    }

    /// The regions as of the end of the run, and any warning about them.
    pub(super) fn regions(&mut self, fuel: Fuel) -> (Vec<Region>, Vec<String>) {
        (self.marks.finish(fuel, self.cost_model), self.marks.overflowed.then(overflow_warning).into_iter().collect())
    }

    pub(super) fn peak_output(&self) -> Bytes {
        Bytes(self.output.peak)
    }

    pub(super) fn take_input_requests(&mut self) -> Vec<InputRequest> {
        self.streams.take_requests()
    }

    /// Standard output, standard error and the files.
    pub(super) fn into_remains(self) -> (Vec<u8>, Vec<u8>, Files) {
        (self.streams.stdout.into_captured(), self.streams.stderr.into_captured(), self.tree.into_files())
    }

    /// Whether a read of `fd` has to wait for another guest.
    fn must_wait_to_read(&mut self, fd: u32) -> bool {
        let Source::Pipe(pipe) = &self.streams.stdin else { return false };
        let is_stdin = self.descriptors.get(fd).is_ok_and(|it| it.target == Target::Stdin);
        is_stdin && pipe.state().begin_read()
    }

    fn output_used(&self) -> u64 {
        self.output.streamed + self.tree.size().saturating_sub(self.output.given_files)
    }

    fn check_output(&self, more: u64) -> Result<(), Stop> {
        let needed = self.output_used().saturating_add(more);
        if needed > self.output.limit { Err(Stop::Output { needed: Bytes(needed) }) } else { Ok(()) }
    }

    fn note_output(&mut self) {
        self.output.peak = self.output.peak.max(self.output_used());
    }
}

/// One call of the guest's into the system.
pub(super) struct Call<'a> {
    pub system: &'a mut System,
    pub ram: Ram<'a>,
    pub prices: &'static Prices,
    /// What linear memory has grown by.
    pub heap: u64,
    /// The fuel used before this call.
    pub before: Fuel,
    /// What this call costs so far.
    pub price: u64,
}

impl Call<'_> {
    /// Its whole price, and the parts of memory that it wrote, if those are tracked.
    pub(super) fn finish(mut self) -> (u64, Vec<Range<usize>>) {
        let steps = self.system.tree.take_steps();
        self.charge_items(steps);
        (self.price, self.ram.written.unwrap_or_default())
    }

    fn charge(&mut self, fuel: u64) {
        self.price = self.price.saturating_add(fuel);
    }

    fn charge_bytes(&mut self, count: u64, parts_each: u64) {
        self.charge(count.saturating_mul(parts_each).div_ceil(PARTS_PER_FUEL));
    }

    fn charge_items(&mut self, count: u64) {
        self.charge(count.saturating_mul(self.prices.item));
    }
}

/// An error for the guest to handle, or its end.
pub(super) enum Failure {
    Errno(Errno),
    Stop(Stop),
}

pub(super) type Answer<T = ()> = Result<T, Failure>;

impl From<Errno> for Failure {
    fn from(errno: Errno) -> Self {
        Failure::Errno(errno)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Failure::Stop(stop)
    }
}

/// An enum or a set of flags, from the integer that a guest passed.
fn decode<T: TryFrom<Raw>, Raw>(raw: Raw) -> Result<T, Errno> {
    T::try_from(raw).map_err(|_| Errno::Inval)
}
