//! The state of writing one function, and its frame.

use super::super::bytecode::MethodId;
use super::super::context::Context;
use super::super::error::{Error, Result};
use super::super::ir::{BlockId, ENTRY, Function, Value};
use super::super::layout::{
    FRAME_HEADER, MASKED_SLOTS, MAX_FRAME, SITE_BITS, STACK_MARGIN, STACK_SEGMENT, UNCHECKED_FRAME,
};
use super::super::types::Kind;
use super::indices::Indices;
use super::sites::Sites;
use super::storage::{REGISTER_KINDS, Storage, register_kind};
use wasm_encoder::{BlockType, BranchHint, Encode, Ieee32, Ieee64, InstructionSink, MemArg, ValType};

/// The local variable that holds the caller's frame.
pub const CALLER_FRAME: u32 = 0;
const MAX_LOCALS: u32 = 20_000;

/// What a branch to an open block of WebAssembly means.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Other,
    /// The block of the graph that follows it.
    Before(BlockId),
    Loop(BlockId),
    /// The call of this helper, which all of a function's failed checks of one kind share.
    Failure(MethodId),
    /// The loop that goes to any block by its number.
    Dispatch,
}

pub struct Writer<'a> {
    pub context: &'a Context<'a>,
    pub function: &'a Function,
    pub indices: &'a mut Indices,
    sites: &'a mut Sites,
    storage: Storage,
    pub code: Vec<u8>,
    pub hints: Vec<BranchHint>,
    labels: Vec<Label>,
    first_register: [u32; REGISTER_KINDS],
    pub frame: u32,
    /// Three `i32`s for the code of a single instruction.
    pub spare: [u32; 3],
    /// 0 for a method that passes on its caller's frame.
    frame_bytes: u32,
}

pub fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, memory_index: 0 }
}

impl<'a> Writer<'a> {
    /// Writes the declarations of the locals and the code that makes the frame.
    pub fn begin(
        context: &'a Context<'a>,
        function: &'a Function,
        indices: &'a mut Indices,
        sites: &'a mut Sites,
    ) -> Result<Self> {
        let world = context.world;
        let storage = Storage::of(function);
        let frame = 1 + function.blocks[ENTRY].parameters.len() as u32;
        let mut counts = storage.register_counts;
        let mut first_register = [frame + 4; REGISTER_KINDS];
        (1..REGISTER_KINDS).for_each(|kind| first_register[kind] = first_register[kind - 1] + counts[kind - 1]);
        counts[0] += 4;
        let is_bare = world[world[function.method].class].is_bare;
        let frame_bytes = if is_bare { 0 } else { (FRAME_HEADER + 4 * storage.slot_count).next_multiple_of(8) };
        if frame_bytes > MAX_FRAME || counts.iter().sum::<u32>() > MAX_LOCALS {
            return Err(Error::Program(format!("{} holds too many values at once", world.full_name(function.method))));
        }
        let mut code = Vec::new();
        REGISTER_KINDS.encode(&mut code);
        for (count, kind) in counts.into_iter().zip([ValType::I32, ValType::I64, ValType::F32, ValType::F64]) {
            count.encode(&mut code);
            kind.encode(&mut code);
        }
        let spare = [frame + 1, frame + 2, frame + 3];
        let mut writer = Writer {
            context,
            function,
            indices,
            sites,
            storage,
            code,
            hints: Vec::new(),
            labels: Vec::new(),
            first_register,
            frame,
            spare,
            frame_bytes,
        };
        writer.make_frame();
        for (local, &parameter) in (1..).zip(&function.blocks[ENTRY].parameters) {
            writer.emit().local_get(local);
            writer.set(parameter);
        }
        Ok(writer)
    }

    fn make_frame(&mut self) {
        let Writer { frame, frame_bytes, .. } = *self;
        let calls = self.function.instructions().any(|instruction| instruction.operation.is_call());
        if frame_bytes > UNCHECKED_FRAME || frame_bytes > 0 && calls {
            let needed = frame_bytes + STACK_MARGIN;
            self.emit()
                .local_get(CALLER_FRAME)
                .i32_const(STACK_SEGMENT as i32 - 1)
                .i32_and()
                .i32_const(needed as i32)
                .i32_lt_u();
            self.rarely(|writer| {
                writer.emit().local_get(CALLER_FRAME);
                writer.call(writer.context.helpers.next_segment);
                writer.emit().local_set(CALLER_FRAME);
            });
        }
        self.emit().local_get(CALLER_FRAME).i32_const(frame_bytes as i32).i32_sub().local_set(frame);
        for slot in (MASKED_SLOTS..self.storage.slot_count).filter(|_| frame_bytes > 0) {
            self.emit().local_get(frame).i32_const(0).i32_store(at(FRAME_HEADER + 4 * slot));
        }
    }

    pub fn emit(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    pub fn local(&self, value: Value) -> u32 {
        self.first_register[register_kind(self.function.kind(value))] + self.storage.registers[value]
    }

    pub fn constant(&self, value: Value) -> Option<i64> {
        self.function.values[value].constant
    }

    pub fn get(&mut self, value: Value) -> InstructionSink<'_> {
        let local = self.local(value);
        match (self.constant(value), self.function.kind(value)) {
            (None, _) => self.emit().local_get(local),
            (Some(bits), Kind::Int | Kind::Reference) => self.emit().i32_const(bits as i32),
            (Some(bits), Kind::Long) => self.emit().i64_const(bits),
            (Some(bits), Kind::Float) => self.emit().f32_const(Ieee32::new(bits as u32)),
            (Some(bits), Kind::Double) => self.emit().f64_const(Ieee64::new(bits as u64)),
        };
        self.emit()
    }

    pub fn get_all(&mut self, values: &[Value]) -> InstructionSink<'_> {
        values.iter().for_each(|&value| _ = self.get(value));
        self.emit()
    }

    pub fn set(&mut self, value: Value) {
        let local = self.local(value);
        self.emit().local_set(local);
    }

    /// Comes right after a value has been set.
    pub fn note_definition(&mut self, value: Value) {
        if self.storage.is_stored_at_definition[value] && self.frame_bytes > 0 {
            self.store_in_slot(value);
        }
    }

    fn store_in_slot(&mut self, value: Value) {
        let frame = self.frame;
        let offset = FRAME_HEADER + 4 * self.storage.slots[value];
        self.emit().local_get(frame);
        self.get(value).i32_store(at(offset));
    }

    /// The second word of the frame, while it is at this site.
    pub fn site_word(&mut self, site: usize) -> u32 {
        (self.frame_bytes / 4) << SITE_BITS | self.sites.number(self.context.world, self.function, site)
    }

    /// Makes the frame whole for a call from an instruction, and pushes it as the callee's first argument.
    pub fn publish_frame(&mut self, block: BlockId, index: usize) {
        let frame = self.frame;
        if self.frame_bytes > 0 {
            let mut mask = 0;
            for root in self.storage.roots.get(&(block, index)).cloned().unwrap_or_default() {
                if !self.storage.is_stored_at_definition[root] {
                    self.store_in_slot(root);
                }
                mask |= 1u32.checked_shl(self.storage.slots[root]).unwrap_or(0);
            }
            let site = self.site_word(self.function.blocks[block].instructions[index].site);
            self.emit().local_get(frame).i64_const(i64::from(site) << 32 | i64::from(mask)).i64_store(at(0));
        }
        self.emit().local_get(frame);
    }

    pub fn call(&mut self, method: MethodId) {
        let index = self.indices.functions[&method];
        self.emit().call(index);
    }

    /// Says how likely the branch that is written next is.
    pub fn hint(&mut self, is_likely: bool) {
        self.hints.push(BranchHint { branch_func_offset: self.code.len() as u32, branch_hint_value: is_likely.into() });
    }

    /// Follows the instruction that opens a block.
    pub fn open(&mut self, label: Label) {
        self.labels.push(label);
    }

    pub fn close(&mut self) {
        self.labels.pop();
        self.emit().end();
    }

    pub fn depth_of(&self, label: Label) -> Option<u32> {
        self.labels.iter().rev().position(|&open| open == label).map(|depth| depth as u32)
    }

    pub fn when(&mut self, then: impl FnOnce(&mut Self)) {
        self.emit().if_(BlockType::Empty);
        self.open(Label::Other);
        then(self);
        self.close();
    }

    pub fn rarely(&mut self, then: impl FnOnce(&mut Self)) {
        self.hint(false);
        self.when(then);
    }
}
