//! Reading, writing and seeking.
//!
//! Only a read from another guest or of one line can be short, so none depends on the host's buffers.

use super::descriptors::{Descriptor, Target};
use super::ram::Buffer;
use super::{Answer, Call, decode};
use crate::model::units::Fuel;
use crate::sandbox::stop::Stop;
use std::io::Read;
use std::sync::Arc;
use wasmtime_wasi::p1::types::{Errno, Fdflags, Rights, Whence};

/// Where a transfer starts.
#[derive(Clone, Copy)]
enum At {
    Position,
    Offset(u64),
}

impl Call<'_> {
    pub(super) fn fd_read(&mut self, fd: u32, vectors: u32, count: u32, out: u32) -> Answer {
        self.transfer(fd, Rights::FD_READ, At::Position, (vectors, count), out)
    }

    pub(super) fn fd_pread(&mut self, fd: u32, vectors: u32, count: u32, offset: u64, out: u32) -> Answer {
        self.transfer(fd, Rights::FD_READ, At::Offset(offset), (vectors, count), out)
    }

    pub(super) fn fd_write(&mut self, fd: u32, vectors: u32, count: u32, out: u32) -> Answer {
        self.transfer(fd, Rights::FD_WRITE, At::Position, (vectors, count), out)
    }

    pub(super) fn fd_pwrite(&mut self, fd: u32, vectors: u32, count: u32, offset: u64, out: u32) -> Answer {
        self.transfer(fd, Rights::FD_WRITE, At::Offset(offset), (vectors, count), out)
    }

    pub(super) fn fd_seek(&mut self, fd: u32, offset: i64, whence: i32, out: u32) -> Answer {
        let Descriptor { target, position, .. } = *self.system.descriptors.get(fd)?;
        let base = match (target, decode(whence)?) {
            (Target::Folder(_), _) => return Err(Errno::Badf.into()),
            _ if self.is_stream(target) => return Err(Errno::Spipe.into()),
            (_, Whence::Set) => 0,
            (_, Whence::Cur) => position,
            (_, Whence::End) => self.stat(target).size,
        };
        let position = base.checked_add_signed(offset).filter(|&it| it <= i64::MAX as u64).ok_or(Errno::Inval)?;
        self.system.descriptors.get(fd)?.position = position;
        self.ram.put(out, position)
    }

    pub(super) fn fd_tell(&mut self, fd: u32, out: u32) -> Answer {
        self.fd_seek(fd, 0, Whence::Cur as i32, out)
    }

    /// The bytes between a descriptor's position and its end.
    pub(super) fn available(&mut self, fd: u32) -> Result<u64, Errno> {
        let Descriptor { target, position, .. } = *self.system.descriptors.get(fd)?;
        Ok(self.stat(target).size.saturating_sub(position))
    }

    fn is_stream(&self, target: Target) -> bool {
        let is_piped_input = target == Target::Stdin && self.system.streams.stdin.size().is_none();
        is_piped_input || matches!(target, Target::Stdout | Target::Stderr)
    }

    fn transfer(&mut self, fd: u32, direction: Rights, at: At, (vectors, count): (u32, u32), out: u32) -> Answer {
        let Descriptor { target, position, flags, rights, .. } = *self.system.descriptors.get(fd)?;
        let is_write = direction == Rights::FD_WRITE;
        let start = match (target, at) {
            _ if !rights.contains(direction) => return Err(Errno::Badf.into()),
            (Target::Folder(_), _) => return Err(Errno::Badf.into()),
            (_, At::Offset(_)) if self.is_stream(target) => return Err(Errno::Spipe.into()),
            (_, At::Offset(offset)) if offset > i64::MAX as u64 => return Err(Errno::Inval.into()),
            (_, At::Offset(offset)) => offset,
            _ if is_write && flags.contains(Fdflags::APPEND) => self.stat(target).size,
            _ => position,
        };
        let buffers = self.ram.buffers(vectors, count)?;
        self.charge_items(count.into());
        if target == Target::Stdin && !is_write {
            self.system.streams.begin_read();
        }
        let mut moved = 0;
        for buffer in buffers.into_iter().filter(|buffer| buffer.length > 0) {
            let offset = start.saturating_add(moved);
            moved += if is_write { self.write(target, offset, buffer)? } else { self.read(target, offset, buffer)? };
        }
        self.charge_bytes(moved, self.prices.transferred_byte);
        if let At::Position = at {
            self.system.descriptors.get(fd)?.position = start.saturating_add(moved);
        }
        self.ram.put(out, moved as u32)
    }

    fn read(&mut self, target: Target, offset: u64, buffer: Buffer) -> Answer<u64> {
        if target == Target::Random {
            return self.random_get(buffer.address, buffer.length).map(|()| buffer.length.into());
        }
        let count = self.ram.fill_with(buffer, |room| {
            let count = match target {
                Target::Stdin => self.system.streams.stdin.read_at(offset, room),
                Target::File(inode) => {
                    let content = self.system.tree.content(inode)?;
                    (&content[offset.min(content.len() as u64) as usize..]).read(room)
                }
                Target::Attached(index) => {
                    let content = self.system.attached_content(index)?;
                    (&content[offset.min(content.len() as u64) as usize..]).read(room)
                }
                _ => Ok(0),
            };
            Ok(count.map_err(|error| Stop::Host(format!("cannot read the input: {error}")))?)
        });
        count.map(u64::from)
    }

    fn write(&mut self, target: Target, offset: u64, buffer: Buffer) -> Answer<u64> {
        let length = u64::from(buffer.length);
        self.ram.bytes(buffer)?;
        match target {
            Target::Stdout | Target::Stderr => {
                if let Some(pipe) = self.system.streams.stdout.pipe() {
                    self.system.output.streamed -= pipe.state().take_delivered();
                }
                // What fits is delivered, so that the output shows how far the program got.
                let within_limit = self.system.check_output(length);
                let fitting = length.min(self.system.output.limit - self.system.output_used());
                let streams = &mut self.system.streams;
                let sink = if target == Target::Stdout { &mut streams.stdout } else { &mut streams.stderr };
                sink.write(&self.ram.bytes(buffer)?[..fitting as usize])?;
                if target == Target::Stderr {
                    self.system.last_words.append(self.ram.bytes(buffer)?);
                }
                self.system.output.streamed += fitting;
                self.system.note_output();
                within_limit?;
            }
            Target::File(inode) => {
                let end = offset.saturating_add(length);
                if end > self.system.tree.stat(inode).size {
                    self.resize(inode, end)?;
                }
                let content = Arc::make_mut(self.system.tree.content(inode)?);
                content[offset as usize..end as usize].copy_from_slice(self.ram.bytes(buffer)?);
            }
            Target::Marks => {
                self.system.note_live_bytes(&mut self.ram);
                self.system.marks.note(
                    self.ram.bytes(buffer)?,
                    self.heap,
                    self.before,
                    Fuel(self.before.0 + self.price),
                )?;
            }
            _ => {}
        }
        Ok(length)
    }
}
