//! Clocks that read fuel, and sleep that burns it.

use super::{Answer, Call, decode};
use crate::model::units::{Fuel, nanos};
use std::time::Duration;
use wasmtime_wasi::p1::types::{
    Clockid, Errno, Event, EventFdReadwrite, Eventrwflags, Eventtype, Subclockflags, Subscription, SubscriptionU,
};

/// Every run starts at 2020-01-01T00:00:00Z, in nanoseconds since 1970.
pub(super) const START_OF_RUN: u64 = 1_577_836_800 * 1_000_000_000;
const MAX_SUBSCRIPTIONS: u32 = 4096;

impl Call<'_> {
    pub(super) fn clock_res_get(&mut self, clock: i32, out: u32) -> Answer {
        decode::<Clockid, _>(clock)?;
        self.ram.put(out, 1u64)
    }

    pub(super) fn clock_time_get(&mut self, clock: i32, _precision: u64, out: u32) -> Answer {
        let now = self.now(decode(clock)?);
        self.ram.put(out, now)
    }

    /// Files and streams are always ready, so a poll sleeps only when it has nothing but clocks to wait for.
    pub(super) fn poll_oneoff(&mut self, subscriptions: u32, events: u32, count: u32, out: u32) -> Answer {
        if !(1..=MAX_SUBSCRIPTIONS).contains(&count) {
            return Err(Errno::Inval.into());
        }
        self.charge_items(count.into());
        let mut pending = Vec::new();
        for index in 0..count {
            let subscription = self.ram.read(subscriptions, index)?;
            pending.push(self.wait_for(subscription));
        }
        let wait = pending.iter().map(|(wait, _)| *wait).min().unwrap_or(0);
        self.charge(self.system.cost_model.fuel(Duration::from_nanos(wait)).0);
        let mut ready = 0u32;
        for (_, event) in pending.into_iter().filter(|(own_wait, _)| *own_wait == wait) {
            self.ram.write(events, ready, event)?;
            ready += 1;
        }
        self.ram.put(out, ready)
    }

    pub(super) fn now(&self, clock: Clockid) -> u64 {
        let elapsed = nanos(self.system.cost_model.time(Fuel(self.before.0 + self.price)));
        elapsed + if clock == Clockid::Realtime { START_OF_RUN } else { 0 }
    }

    /// The nanoseconds until a subscription's event, and the event.
    fn wait_for(&mut self, subscription: Subscription) -> (u64, Event) {
        let (type_, wait, available) = match subscription.u {
            SubscriptionU::Clock(clock) => {
                let is_absolute = clock.flags.contains(Subclockflags::SUBSCRIPTION_CLOCK_ABSTIME);
                let wait = clock.timeout.saturating_sub(if is_absolute { self.now(clock.id) } else { 0 });
                (Eventtype::Clock, wait, Ok(0))
            }
            SubscriptionU::FdRead(it) => (Eventtype::FdRead, 0, self.available(it.file_descriptor.into())),
            SubscriptionU::FdWrite(it) => {
                (Eventtype::FdWrite, 0, self.system.descriptors.get(it.file_descriptor.into()).map(|_| 1))
            }
        };
        let fd_readwrite = EventFdReadwrite { nbytes: available.unwrap_or(0), flags: Eventrwflags::empty() };
        let error = available.err().unwrap_or(Errno::Success);
        (wait, Event { userdata: subscription.userdata, error, type_, fd_readwrite })
    }
}
