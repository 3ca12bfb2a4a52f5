//! The table of WASI's functions.

use super::{Answer, Call, System};
use crate::sandbox::cost::Prices;
use crate::sandbox::stop::Stop;
use std::task::Poll;
use wasmparser::{FuncType, ValType};
use wasmtime::{Caller, Linker};

const MODULE: &str = "wasi_snapshot_preview1";

/// The data of a store whose guest may call the system.
pub(in crate::sandbox) trait Host: Send + Sized + 'static {
    fn system(&mut self) -> &mut System;

    fn prices(&self) -> &'static Prices;

    /// Runs the body of a call whose base price is `price`, and gives the error number for the guest.
    fn serve(caller: Caller<'_, Self>, price: u64, body: impl FnOnce(&mut Call<'_>) -> Answer)
    -> wasmtime::Result<i32>;

    /// Ends the guest.
    fn stop(caller: Caller<'_, Self>, stop: Stop) -> wasmtime::Result<()>;
}

trait Parameter {
    const TYPE: ValType;
}

macro_rules! parameters {
    ($($rust:ty => $wasm:ident),*) => { $(impl Parameter for $rust { const TYPE: ValType = ValType::$wasm; })* };
}

parameters!(u32 => I32, i32 => I32, u64 => I64, i64 => I64);

/// Each line is a base price, then a method of [`Call`] under the name that WASI gives it.
macro_rules! functions {
    ($($price:ident $name:ident($($parameter:ident: $kind:ty),*);)*) => {
        pub(in crate::sandbox) fn add_to<H: Host>(linker: &mut Linker<H>) -> wasmtime::Result<()> {
            $(linker.func_wrap(MODULE, stringify!($name), |caller: Caller<'_, H>, $($parameter: $kind),*| {
                let price = caller.data().prices().$price;
                H::serve(caller, price, |call| call.$name($($parameter),*))
            })?;)*
            linker.func_wrap(MODULE, "proc_exit", |caller: Caller<'_, H>, code: u32| {
                H::stop(caller, Stop::Exit(code))
            })?;
            add_waiting_calls(linker)
        }

        pub(in crate::sandbox) fn signature(module: &str, name: &str) -> Option<FuncType> {
            match (module, name) {
                $((MODULE, stringify!($name)) => Some(FuncType::new([$(<$kind>::TYPE),*], [ValType::I32])),)*
                (MODULE, "proc_exit") => Some(FuncType::new([ValType::I32], [])),
                _ => None,
            }
        }
    };
}

functions! {
    light_call args_get(pointers: u32, buffer: u32);
    light_call args_sizes_get(count_out: u32, size_out: u32);
    light_call environ_get(pointers: u32, buffer: u32);
    light_call environ_sizes_get(count_out: u32, size_out: u32);
    light_call clock_res_get(clock: i32, out: u32);
    light_call clock_time_get(clock: i32, precision: u64, out: u32);
    system_call poll_oneoff(subscriptions: u32, events: u32, count: u32, out: u32);
    system_call proc_raise(signal: u32);
    system_call sched_yield();
    system_call random_get(buffer: u32, length: u32);
    system_call fd_advise(fd: u32, offset: u64, length: u64, advice: i32);
    system_call fd_allocate(fd: u32, offset: u64, length: u64);
    system_call fd_close(fd: u32);
    system_call fd_datasync(fd: u32);
    system_call fd_fdstat_get(fd: u32, out: u32);
    system_call fd_fdstat_set_flags(fd: u32, flags: i32);
    system_call fd_fdstat_set_rights(fd: u32, base: u64, inheriting: u64);
    system_call fd_filestat_get(fd: u32, out: u32);
    system_call fd_filestat_set_size(fd: u32, size: u64);
    system_call fd_filestat_set_times(fd: u32, accessed: u64, modified: u64, flags: i32);
    system_call fd_pread(fd: u32, vectors: u32, count: u32, offset: u64, out: u32);
    system_call fd_prestat_get(fd: u32, out: u32);
    system_call fd_prestat_dir_name(fd: u32, buffer: u32, length: u32);
    system_call fd_pwrite(fd: u32, vectors: u32, count: u32, offset: u64, out: u32);
    system_call fd_read(fd: u32, vectors: u32, count: u32, out: u32);
    system_call fd_readdir(fd: u32, buffer: u32, length: u32, cookie: u64, out: u32);
    system_call fd_renumber(from: u32, to: u32);
    system_call fd_seek(fd: u32, offset: i64, whence: i32, out: u32);
    system_call fd_sync(fd: u32);
    system_call fd_tell(fd: u32, out: u32);
    system_call fd_write(fd: u32, vectors: u32, count: u32, out: u32);
    system_call path_create_directory(fd: u32, path: u32, length: u32);
    system_call path_filestat_get(fd: u32, lookup: i32, path: u32, length: u32, out: u32);
    system_call path_filestat_set_times(fd: u32, lookup: i32, path: u32, length: u32, at: u64, mt: u64, flags: i32);
    system_call path_link(fd: u32, lookup: i32, path: u32, length: u32, to_fd: u32, to: u32, to_length: u32);
    system_call path_open(fd: u32, lookup: i32, path: u32, length: u32, how: i32, rights: u64, inherited: u64, flags: i32, out: u32);
    system_call path_readlink(fd: u32, path: u32, length: u32, buffer: u32, size: u32, out: u32);
    system_call path_remove_directory(fd: u32, path: u32, length: u32);
    system_call path_rename(fd: u32, path: u32, length: u32, to_fd: u32, to: u32, to_length: u32);
    system_call path_symlink(target: u32, target_length: u32, fd: u32, path: u32, length: u32);
    system_call path_unlink_file(fd: u32, path: u32, length: u32);
    system_call sock_accept(fd: u32, flags: u32, out: u32);
    system_call sock_recv(fd: u32, vectors: u32, count: u32, flags: u32, out: u32, flags_out: u32);
    system_call sock_send(fd: u32, vectors: u32, count: u32, flags: u32, out: u32);
    system_call sock_shutdown(fd: u32, how: u32);
}

/// Replaces the two calls at which a guest may give its turn to another. Waiting costs no fuel.
fn add_waiting_calls<H: Host>(linker: &mut Linker<H>) -> wasmtime::Result<()> {
    type Transfer = (u32, u32, u32, u32);
    linker.allow_shadowing(true);
    linker.func_wrap_async(MODULE, "fd_read", |mut caller: Caller<'_, H>, (fd, vectors, count, out): Transfer| {
        Box::new(async move {
            while caller.data_mut().system().must_wait_to_read(fd) {
                pass_turn().await;
            }
            let price = caller.data().prices().system_call;
            H::serve(caller, price, |call| call.fd_read(fd, vectors, count, out))
        })
    })?;
    linker.func_wrap_async(MODULE, "fd_write", |mut caller: Caller<'_, H>, (fd, vectors, count, out): Transfer| {
        Box::new(async move {
            if caller.data_mut().system().streams.stdout.pipe().is_some_and(|pipe| pipe.state().has_long_backlog()) {
                pass_turn().await;
            }
            let price = caller.data().prices().system_call;
            H::serve(caller, price, |call| call.fd_write(fd, vectors, count, out))
        })
    })?;
    Ok(())
}

/// Whoever runs guests polls them in a loop, so nothing needs waking.
pub(in crate::sandbox) async fn pass_turn() {
    let mut has_passed = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut has_passed, true) { Poll::Ready(()) } else { Poll::Pending })
        .await
}
