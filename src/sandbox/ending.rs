//! Why a run ended, as a status and in the user's words.

use super::guest::Guest;
use super::instrument::Metering;
use super::location::Trace;
use super::program::Program;
use super::report::{AppliedLimits, Status};
use super::shape::PAGE;
use super::stop::{Bound, Shortfall, Stop};
use crate::model::units::{Bytes, Fuel, Span};
use wasmtime::{ThrownException, Trap, WasmBacktrace};

pub(super) struct Ending {
    pub status: Status,
    pub message: Option<String>,
    pub exit_code: Option<u32>,
    pub shortfall: Option<Shortfall>,
    /// What a native process would have died of.
    pub signal: Option<u32>,
}

const SIGABRT: u32 = 6;
const SIGFPE: u32 = 8;
const SIGSEGV: u32 = 11;

/// What a guest did wrong, and whether a failed allocation commonly ends that way.
struct Fault {
    what: String,
    follows_failed_allocation: bool,
}

impl Ending {
    pub(super) fn of(
        error: &wasmtime::Error,
        guest: &Guest,
        program: &Program,
        metering: Metering,
        limits: &AppliedLimits,
        fuel: Fuel,
    ) -> Ending {
        let time = |fuel| Span(metering.cost_model.time(fuel));
        let out_of_memory = |cause: &str, shortfall: Shortfall| Ending {
            shortfall: Some(shortfall),
            ..Ending::new(Status::MemoryLimit, format!("{cause}: {}, after {}", shortfall_text(shortfall), time(fuel)))
        };
        let stop = error.downcast_ref::<Stop>();
        let last_words = || guest.system.last_words.cause(program.0.last_words, program.0.origin.renamed.as_ref());
        let fault = match (stop, error.downcast_ref::<Trap>()) {
            (Some(Stop::Host(message)), _) => return Ending::new(Status::InternalError, message.clone()),
            (_, Some(Trap::StackOverflow)) => {
                return Ending::new(Status::InternalError, "the host's own stack ran out before the limit".into());
            }
            (None, None) if !error.is::<ThrownException>() => {
                return Ending::new(Status::InternalError, format!("the runtime failed: {}", error.root_cause()));
            }
            _ if fuel > limits.fuel => {
                let message = format!("time limit: used more than {} ({} fuel)", time(limits.fuel), limits.fuel);
                return Ending::new(Status::TimeLimit, message);
            }
            (Some(Stop::Exit(0)), _) => {
                return Ending { status: Status::Ok, message: None, exit_code: Some(0), shortfall: None, signal: None };
            }
            (Some(Stop::Memory(shortfall)), _) => return out_of_memory("memory limit", *shortfall),
            (Some(Stop::Stack { shortfall, function }), _) => {
                let name = function.and_then(|function| program.function_name(function));
                let place = name.map(|name| format!(" in {name}")).unwrap_or_default();
                let ending = out_of_memory(&format!("memory limit: stack overflow{place}"), *shortfall);
                return Ending { signal: Some(SIGSEGV), ..ending };
            }
            (Some(Stop::Output { needed }), _) => {
                let sizes = needed_of(*needed, limits.output_bytes);
                return Ending::new(Status::OutputLimit, format!("output limit: {sizes}, after {}", time(fuel)));
            }
            (Some(Stop::TooManyFiles { limit }), _) => {
                return Ending::new(Status::OutputLimit, format!("output limit: made more than {limit} files"));
            }
            (Some(Stop::Deadlock), _) => return Ending::new(Status::TimeLimit, DEADLOCK.into()),
            (Some(Stop::Dismissed), _) => Fault::new("stopped, since the interactor had ended", false),
            (Some(Stop::Exit(_)), _) | (_, Some(Trap::UnreachableCodeReached)) if let Some(cause) = last_words() => {
                Fault::new(cause, true)
            }
            (Some(Stop::Exit(code)), _) => Fault::new(format!("exited with code {code}"), true),
            _ => locate_fault(error, guest, |backtrace| program.trace(backtrace, metering)),
        };
        let mut ending = match guest.space.refused.filter(|_| fault.follows_failed_allocation) {
            Some(shortfall) => {
                let mut ending = out_of_memory("memory limit", shortfall);
                ending.message = ending.message.map(|message| format!("{message}; then: {}", fault.what));
                ending
            }
            None => Ending::new(Status::RuntimeError, format!("runtime error: {}", fault.what)),
        };
        match stop {
            Some(Stop::Exit(code)) => ending.exit_code = Some(*code),
            _ if ending.status == Status::RuntimeError => ending.signal = signal(stop, error.downcast_ref::<Trap>()),
            _ => {}
        }
        ending
    }

    fn new(status: Status, message: String) -> Self {
        Ending { status, message: Some(message), exit_code: None, shortfall: None, signal: None }
    }
}

impl Fault {
    fn new(what: impl Into<String>, follows_failed_allocation: bool) -> Self {
        Fault { what: what.into(), follows_failed_allocation }
    }
}

fn signal(stop: Option<&Stop>, trap: Option<&Trap>) -> Option<u32> {
    Some(match (stop, trap) {
        (Some(Stop::Signal(number)), _) => *number,
        (Some(Stop::Dismissed), _) => return None,
        (None, None | Some(Trap::UnreachableCodeReached)) => SIGABRT,
        (_, Some(Trap::IntegerDivisionByZero | Trap::IntegerOverflow | Trap::BadConversionToInteger)) => SIGFPE,
        _ => SIGSEGV,
    })
}

fn locate_fault(error: &wasmtime::Error, guest: &Guest, trace: impl Fn(Option<&WasmBacktrace>) -> Trace) -> Fault {
    let mut frames = trace(error.downcast_ref::<WasmBacktrace>());
    let fault = match (error.downcast_ref::<Stop>(), error.downcast_ref::<Trap>()) {
        (Some(Stop::BadPointer(address)), _) => bad_access(address.map(u64::from)),
        (Some(Stop::Signal(number)), _) => Fault::new(format!("raised signal {number}"), false),
        (_, Some(Trap::MemoryOutOfBounds)) => bad_access(guest.fault_address.or_else(|| fault_address(error))),
        (_, Some(Trap::UnreachableCodeReached)) if frames.has("__assert_fail") => Fault::new("assertion failed", true),
        (_, Some(Trap::UnreachableCodeReached)) if frames.has("__fuelgauge_deadlock") => Fault::new(LONE_WAIT, false),
        (_, Some(Trap::UnreachableCodeReached)) if frames.has("__fuelgauge_mutual_wait") => {
            Fault::new(MUTUAL_WAIT, false)
        }
        (_, Some(Trap::UnreachableCodeReached)) if !frames.has("std::terminate()") || guest.throws == 0 => {
            Fault::new(if frames.has("abort") { "aborted" } else { UNREACHABLE }, true)
        }
        (_, Some(Trap::UnreachableCodeReached) | None) => {
            frames = trace(guest.last_throw.as_ref());
            Fault::new("uncaught exception", true)
        }
        (_, Some(trap)) => Fault::new(trap_text(*trap), false),
    };
    Fault { what: format!("{}{}", fault.what, frames.place()), ..fault }
}

const DEADLOCK: &str = "time limit: the program and the interactor both wait for input; was the output flushed?";
const LONE_WAIT: &str = "deadlock: no other thread is left that could end the wait";
const MUTUAL_WAIT: &str =
    "threads wait for each other, which cannot work here, since each runs to its end once it has begun; the wait is";
const UNREACHABLE: &str = "reached code marked unreachable (a panic, or undefined behaviour such as a missing return)";

fn trap_text(trap: Trap) -> String {
    match trap {
        Trap::IntegerDivisionByZero => "integer division by zero".into(),
        Trap::IntegerOverflow => "integer overflow in a division or a conversion".into(),
        Trap::BadConversionToInteger => "conversion of NaN to an integer".into(),
        Trap::IndirectCallToNull => "call through a null function pointer".into(),
        Trap::TableOutOfBounds => "call through an invalid function pointer, or a table index out of bounds".into(),
        Trap::BadSignature => "call through a function pointer of the wrong type".into(),
        other => other.to_string().replace("wasm trap: ", ""),
    }
}

/// The address itself is left out: hosts differ in which byte of an access they report.
fn bad_access(address: Option<u64>) -> Fault {
    let is_null = address.is_some_and(|address| address < PAGE);
    Fault::new(if is_null { "null pointer dereference" } else { "memory access out of bounds" }, true)
}

/// wasmtime gives the address only as text.
fn fault_address(error: &wasmtime::Error) -> Option<u64> {
    error.chain().find_map(|cause| {
        let text = cause.to_string();
        u64::from_str_radix(text.strip_prefix("memory fault at wasm address 0x")?.split(' ').next()?, 16).ok()
    })
}

fn shortfall_text(Shortfall { needed, bound, limit }: Shortfall) -> String {
    let mib = |bytes: u64| bytes as f64 / Bytes::mib(1).0 as f64;
    let parts =
        format!("heap {:.1}, static {:.1}, stack {:.1}", mib(needed.heap), mib(needed.fixed), mib(needed.stack()));
    match bound {
        Bound::Memory => format!("{} ({parts})", needed_of(Bytes(needed.total()), limit)),
        Bound::Stack => format!("{} of stack", needed_of(Bytes(needed.stack()), limit)),
        Bound::ReservedStack => format!("needed more than the {limit} of stack that the module reserves"),
        Bound::AddressSpace => format!("needed more than the {limit} that 32-bit addresses reach ({parts})"),
    }
}

fn needed_of(needed: Bytes, limit: Bytes) -> String {
    if needed.to_string() == limit.to_string() {
        return format!("needed more than {limit}");
    }
    format!("needed {needed} of {limit}")
}
