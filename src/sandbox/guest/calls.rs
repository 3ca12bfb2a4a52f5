//! What every call of the guest's into the system goes through.

use super::{Context, Guest, hosted, meter, space};
use crate::sandbox::cost::Prices;
use crate::sandbox::stop::Stop;
use crate::sandbox::wasi::{Answer, Call, Failure, Host, Ram, System};
use wasmtime::Caller;

impl Host for Guest {
    fn system(&mut self) -> &mut System {
        &mut self.system
    }

    fn prices(&self) -> &'static Prices {
        self.prices
    }

    fn serve(
        caller: Caller<'_, Self>,
        price: u64,
        body: impl FnOnce(&mut Call<'_>) -> Answer,
    ) -> wasmtime::Result<i32> {
        hosted(caller, |context| serve(context, price, body))
    }

    fn stop(caller: Caller<'_, Self>, stop: Stop) -> wasmtime::Result<()> {
        hosted(caller, |_| Err(stop))
    }
}

/// A guest that is out of fuel has no more effects, and every call is paid for, whatever its answer.
fn serve(context: &mut Context<'_>, price: u64, body: impl FnOnce(&mut Call<'_>) -> Answer) -> Result<i32, Stop> {
    let before = meter::check(context)?;
    let (bytes, guest) = match context.data().memory {
        Some(memory) => memory.data_and_store_mut(&mut *context),
        None => (&mut [][..], context.data_mut()),
    };
    let ram = Ram::new(bytes, guest.space.floor, guest.touched_map.is_some());
    let mut call =
        Call { system: &mut guest.system, ram, prices: guest.prices, heap: guest.space.heap(), before, price };
    let answer = body(&mut call);
    let (price, written) = call.finish();
    space::touch(context, &written);
    let paid = meter::charge(context, price);
    match answer {
        Ok(()) => paid.map(|()| 0),
        Err(Failure::Errno(errno)) => paid.map(|()| errno as i32),
        Err(Failure::Stop(stop)) => Err(stop),
    }
}
