//! Arguments, environment, randomness, and the calls that have nothing to act on.

use super::ram::{Buffer, Ram};
use super::{Answer, Call};
use crate::sandbox::stop::Stop;
use rand_chacha::rand_core::Rng;
use wasmtime_wasi::p1::types::Errno;

impl Call<'_> {
    pub(super) fn args_sizes_get(&mut self, count_out: u32, size_out: u32) -> Answer {
        self.charge_items(self.system.args.len() as u64);
        put_sizes(&mut self.ram, &self.system.args, count_out, size_out)
    }

    pub(super) fn environ_sizes_get(&mut self, count_out: u32, size_out: u32) -> Answer {
        self.charge_items(self.system.env.len() as u64);
        put_sizes(&mut self.ram, &self.system.env, count_out, size_out)
    }

    pub(super) fn args_get(&mut self, pointers: u32, buffer: u32) -> Answer {
        self.charge_bytes(total_size(&self.system.args).into(), self.prices.transferred_byte);
        put_strings(&mut self.ram, &self.system.args, pointers, buffer)
    }

    pub(super) fn environ_get(&mut self, pointers: u32, buffer: u32) -> Answer {
        self.charge_bytes(total_size(&self.system.env).into(), self.prices.transferred_byte);
        put_strings(&mut self.ram, &self.system.env, pointers, buffer)
    }

    pub(super) fn random_get(&mut self, address: u32, length: u32) -> Answer {
        self.ram.fill_with(Buffer { address, length }, |room| {
            self.system.random.fill_bytes(room);
            Ok(room.len())
        })?;
        self.charge_bytes(length.into(), self.prices.random_byte);
        Ok(())
    }

    pub(super) fn proc_raise(&mut self, signal: u32) -> Answer {
        if signal == 0 { Ok(()) } else { Err(Stop::Signal(signal).into()) }
    }

    pub(super) fn sched_yield(&mut self) -> Answer {
        Ok(())
    }

    pub(super) fn sock_accept(&mut self, fd: u32, _flags: u32, _out: u32) -> Answer {
        self.not_a_socket(fd)
    }

    pub(super) fn sock_recv(&mut self, fd: u32, _: u32, _: u32, _: u32, _: u32, _: u32) -> Answer {
        self.not_a_socket(fd)
    }

    pub(super) fn sock_send(&mut self, fd: u32, _: u32, _: u32, _: u32, _: u32) -> Answer {
        self.not_a_socket(fd)
    }

    pub(super) fn sock_shutdown(&mut self, fd: u32, _how: u32) -> Answer {
        self.not_a_socket(fd)
    }

    fn not_a_socket(&mut self, fd: u32) -> Answer {
        self.check_not_folder(fd)?;
        Err(Errno::Notsock.into())
    }
}

fn total_size(strings: &[String]) -> u32 {
    strings.iter().map(|string| string.len() as u32 + 1).sum()
}

fn put_sizes(ram: &mut Ram<'_>, strings: &[String], count_out: u32, size_out: u32) -> Answer {
    ram.put(count_out, strings.len() as u32)?;
    ram.put(size_out, total_size(strings))
}

fn put_strings(ram: &mut Ram<'_>, strings: &[String], pointers: u32, mut address: u32) -> Answer {
    for (index, string) in (0..).zip(strings) {
        let length = string.len() as u32 + 1;
        ram.write(pointers, index, address)?;
        ram.fill(Buffer { address, length }, &[string.as_bytes(), b"\0"].concat())?;
        address = address.wrapping_add(length);
    }
    Ok(())
}
