//! For a profile: tells the host whose fuel it is, before and after each call.
//!
//! wasmtime writes its fuel back at every call anyway, so ticks in these places move no figure, not even a trap's.
//! A place is a caller's stack in its upper half and a function in its lower. Each frame keeps its own, so nothing
//! needs undoing at a throw or a `longjmp`.

use super::body::{BodyWriter, Spare};
use super::{Gauge, Hook};

const STACK_HALF: i64 = !0 << 32;

impl BodyWriter<'_> {
    pub(super) fn take_place(&mut self, function: u32) {
        let place = self.spare(Spare::Place);
        let caller = self.gauge(Gauge::Caller);
        self.emit().global_get(caller).i64_const(function.into()).i64_or().local_set(place);
        self.resume_place();
    }

    pub(super) fn resume_place(&mut self) {
        let place = self.spare(Spare::Place);
        let running = self.gauge(Gauge::Running);
        self.emit().local_get(place).global_set(running);
    }

    /// An import has no code of its own to say that it runs.
    pub(super) fn tick_before_call(&mut self, import: Option<u32>) {
        let [caller, running] = [Gauge::Caller, Gauge::Running].map(|it| self.gauge(it));
        self.tick();
        self.emit().global_set(caller);
        if let Some(import) = import {
            self.emit().global_get(caller).i64_const(import.into()).i64_or().global_set(running);
        }
    }

    pub(super) fn tick_after_call(&mut self) {
        self.tick();
        self.emit().drop();
        self.resume_place();
    }

    /// For a tail call or a throw. What runs next has this function's caller, or one further up.
    pub(super) fn tick_at_leaving(&mut self) {
        let place = self.spare(Spare::Place);
        let caller = self.gauge(Gauge::Caller);
        self.tick();
        self.emit().drop().local_get(place).i64_const(STACK_HALF).i64_and().global_set(caller);
    }

    fn tick(&mut self) {
        let [running, debt] = [Gauge::Running, Gauge::Debt].map(|it| self.gauge(it));
        self.emit().global_get(running).global_get(debt);
        self.call(Hook::Tick);
    }
}
