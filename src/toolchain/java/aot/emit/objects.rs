//! The code of each instruction: memory, checks, allocation and calls.

use super::super::bytecode::{Arithmetic, ClassId, MethodId};
use super::super::ir::{BlockId, Dispatch, Instruction, Machine, Operation, Place, Region, Value};
use super::super::layout::{ALIGNMENT, class};
use super::super::types::{Kind, Storage};
use super::indices::TAG;
use super::writer::{CALLER_FRAME, Label, Writer, at};
use wasm_encoder::BlockType;

/// An argument of a helper.
#[derive(Clone, Copy)]
enum Operand {
    Value(Value),
    Class(ClassId),
}

/// Where an instruction stands, and whether a handler of this function waits for its exceptions.
#[derive(Clone, Copy)]
struct Position {
    block: BlockId,
    index: usize,
    is_guarded: bool,
}

impl Writer<'_> {
    /// The helper that throws when this check fails.
    pub fn failure_helper(&self, operation: Operation) -> Option<MethodId> {
        let helpers = &self.context.helpers;
        Some(match operation {
            Operation::CheckNull => helpers.null_pointer,
            Operation::CheckIndex => helpers.bad_index,
            Operation::CheckDivisor => helpers.division_by_zero,
            Operation::CheckCast(_) => helpers.bad_cast,
            _ => return None,
        })
    }

    pub fn write_instruction(&mut self, block: BlockId, index: usize, is_guarded: bool) {
        let Instruction { operation, ref arguments, result, .. } = self.function.blocks[block].instructions[index];
        let position = Position { block, index, is_guarded };
        let helpers = &self.context.helpers;
        match operation {
            Operation::Copy | Operation::Reinterpret => {
                self.write_reinterpretation(arguments[0], result.map_or(Kind::Int, |it| self.function.kind(it)));
            }
            Operation::Unary(unary) => self.write_unary(unary, arguments[0]),
            Operation::Binary(arithmetic) => self.write_binary(arithmetic, arguments[0], arguments[1]),
            Operation::AddInRange => self.write_binary(Arithmetic::Add, arguments[0], arguments[1]),
            Operation::Compare(unordered) => self.write_comparison(unordered, arguments[0], arguments[1]),
            Operation::Load(place) => self.write_load(place, arguments),
            Operation::Store(place) => self.write_store(place, arguments),
            Operation::CheckNull | Operation::CheckDivisor => self.write_check(position, &[], |writer| {
                let is_long = writer.function.kind(arguments[0]) == Kind::Long;
                let mut code = writer.get(arguments[0]);
                if is_long {
                    code.i64_eqz()
                } else {
                    code.i32_eqz()
                };
            }),
            Operation::CheckIndex => {
                let operands = [Operand::Value(arguments[0]), Operand::Value(arguments[2])];
                self.write_check(position, &operands, |writer| _ = writer.get_all(&arguments[1..]).i32_le_u());
            }
            Operation::CheckCast(class) => self.write_cast(position, arguments[0], class),
            Operation::CheckStore => self.write_store_check(position, arguments[0], arguments[1]),
            Operation::InstanceOf(class) => self.write_instance_test(arguments[0], class),
            Operation::Initialize(id) => {
                let state = self.context.world[id].address + class::STATE;
                self.emit().i32_const(0).i32_load(at(state));
                self.rarely(|writer| writer.call_helper(position, helpers.initialize, &[Operand::Class(id)]));
            }
            Operation::New(class) => self.write_new(position, class),
            Operation::NewArray(class) => {
                self.call_helper(position, helpers.new_array, &[Operand::Class(class), Operand::Value(arguments[0])]);
            }
            Operation::Call(dispatch, method) => self.write_call(position, dispatch, method, arguments),
            Operation::Machine(machine) => {
                let mut code = self.get_all(arguments);
                match machine {
                    Machine::Copy => code.memory_copy(0, 0),
                    Machine::Fill => code.memory_fill(0),
                    Machine::Grow => code.memory_grow(0),
                    Machine::Pages => code.memory_size(0),
                    Machine::Frame => code.local_get(CALLER_FRAME),
                    Machine::Unwind => code.throw(TAG),
                };
            }
        }
        if let Some(result) = result {
            self.set(result);
            self.note_definition(result);
        }
    }

    /// Pushes the base of an access, and gives its offset.
    fn write_address(&mut self, place: Place, arguments: &[Value]) -> u32 {
        self.get(arguments[0]);
        if place.region != Region::Element {
            return place.offset;
        }
        let shift = place.storage.shift();
        if let Some(index) = self.constant(arguments[1]).and_then(|index| u16::try_from(index).ok()) {
            return place.offset + (u32::from(index) << shift);
        }
        self.get(arguments[1]);
        if shift != 0 {
            self.emit().i32_const(shift as i32).i32_shl();
        }
        self.emit().i32_add();
        place.offset
    }

    fn write_load(&mut self, place: Place, arguments: &[Value]) {
        let offset = at(self.write_address(place, arguments));
        let mut code = self.emit();
        match place.storage {
            Storage::Byte => code.i32_load8_s(offset),
            Storage::Char => code.i32_load16_u(offset),
            Storage::Short => code.i32_load16_s(offset),
            Storage::Int | Storage::Reference => code.i32_load(offset),
            Storage::Long => code.i64_load(offset),
            Storage::Float => code.f32_load(offset),
            Storage::Double => code.f64_load(offset),
        };
    }

    fn write_store(&mut self, place: Place, arguments: &[Value]) {
        let offset = at(self.write_address(place, arguments));
        let mut code = self.get(arguments[arguments.len() - 1]);
        match place.storage {
            Storage::Byte => code.i32_store8(offset),
            Storage::Char | Storage::Short => code.i32_store16(offset),
            Storage::Int | Storage::Reference => code.i32_store(offset),
            Storage::Long => code.i64_store(offset),
            Storage::Float => code.f32_store(offset),
            Storage::Double => code.f64_store(offset),
        };
    }

    fn push_operands(&mut self, operands: &[Operand]) {
        for operand in operands {
            match *operand {
                Operand::Value(value) => _ = self.get(value),
                Operand::Class(class) => self.push_class(class),
            }
        }
    }

    fn push_class(&mut self, class: ClassId) {
        let address = self.context.world[class].address;
        self.emit().i32_const(address as i32);
    }

    fn call_helper(&mut self, position: Position, helper: MethodId, operands: &[Operand]) {
        self.publish_frame(position.block, position.index);
        self.push_operands(operands);
        self.call(helper);
    }

    fn write_check(&mut self, position: Position, operands: &[Operand], has_failed: impl FnOnce(&mut Self)) {
        let instruction = &self.function.blocks[position.block].instructions[position.index];
        let helper = self.failure_helper(instruction.operation).expect("a check has a helper");
        let Some(depth) = self.depth_of(Label::Failure(helper)).filter(|_| !position.is_guarded) else {
            has_failed(self);
            return self.rarely(|writer| {
                writer.call_helper(position, helper, operands);
                writer.emit().unreachable();
            });
        };
        let site = self.site_word(instruction.site);
        self.emit().i32_const(site as i32);
        self.push_operands(operands);
        has_failed(self);
        self.hint(false);
        self.emit().br_if(depth);
        (0..=operands.len()).for_each(|_| _ = self.emit().drop());
    }

    /// A comparison with the likely classes comes first, since it is quicker than any other test.
    fn write_cast(&mut self, position: Position, object: Value, class: ClassId) {
        let likely = self.context.likely_classes(class);
        for &guess in &likely {
            self.get(object).i32_load(at(0));
            self.push_class(guess);
            self.emit().i32_ne();
            if Some(&guess) == likely.last() {
                self.hint(false);
            }
            self.emit().if_(BlockType::Empty);
            self.open(Label::Other);
        }
        self.write_instance_test(object, class);
        self.emit().i32_eqz();
        let operands = [Operand::Value(object), Operand::Class(class)];
        self.rarely(|writer| writer.write_check(position, &operands, |writer| _ = writer.get(object)));
        likely.iter().for_each(|_| self.close());
    }

    /// The helper allocates only in order to throw, so the frame needs no roots unless a handler waits.
    fn write_store_check(&mut self, position: Position, array: Value, value: Value) {
        let object_array = self.indices.object_array as i32;
        self.get(array).i32_load(at(0)).i32_const(object_array).i32_ne();
        self.when(|writer| {
            writer.get(array).i32_load(at(0)).i32_load(at(class::COMPONENT));
            writer.get(value).i32_load(at(0)).i32_ne();
            let operands = [Operand::Value(array), Operand::Value(value)];
            writer.rarely(|writer| writer.call_helper(position, writer.context.helpers.check_store, &operands));
        });
    }

    /// Gives 0 for null, since all that is read through it is 0.
    fn write_instance_test(&mut self, object: Value, id: ClassId) {
        let world = self.context.world;
        let wanted = &world[id];
        if let Some(only) = self.context.only_class_below(id).or(world.is_leaf(id).then_some(id)) {
            self.get(object).i32_load(at(0));
            self.push_class(only);
            self.emit().i32_eq();
            return;
        } else if wanted.is_interface() {
            self.find_interface(object, id);
            self.emit().i32_load(at(0));
        } else if wanted.component.is_none() && (1..=class::LISTED_ANCESTORS).contains(&wanted.depth) {
            self.get(object).i32_load(at(0)).i32_load(at(class::ANCESTORS + 4 * (wanted.depth - 1)));
        } else {
            self.emit().local_get(CALLER_FRAME);
            self.push_operands(&[Operand::Value(object), Operand::Class(id)]);
            return self.call(self.context.helpers.is_instance);
        }
        self.push_class(id);
        self.emit().i32_eq();
    }

    /// Pushes the entry for an interface in the table of an object's class. It is another's if the class lacks this
    /// one.
    fn find_interface(&mut self, object: Value, interface: ClassId) {
        let [own, seed, _] = self.spare;
        self.get(object).i32_load(at(0)).local_tee(own).i32_load(at(class::INTERFACE_SEED)).local_tee(seed);
        self.push_class(interface);
        self.emit().i32_mul().local_get(seed).i32_shr_u().i32_const(2).i32_shl();
        self.emit().local_get(own).i32_load(at(class::INTERFACE_TABLE)).i32_add().i32_load(at(0));
    }

    /// The buffer is zeroed when it is taken, so only the header needs writing.
    fn write_new(&mut self, position: Position, class: ClassId) {
        let size = self.context.world[class].size.next_multiple_of(ALIGNMENT) as i32;
        let [object, next, _] = self.spare;
        let [cursor, limit] = [self.indices.cursor, self.indices.limit].map(at);
        self.emit()
            .i32_const(0)
            .i32_const(0)
            .i32_load(cursor)
            .local_tee(object)
            .i32_const(size)
            .i32_add()
            .local_tee(next)
            .i32_store(cursor);
        self.emit().local_get(next).i32_const(0).i32_load(limit).i32_gt_u();
        self.rarely(|writer| {
            writer.publish_frame(position.block, position.index);
            writer.emit().local_get(object).i32_const(size);
            writer.call(writer.context.helpers.allocate);
            writer.emit().local_set(object);
        });
        self.emit().local_get(object);
        self.push_class(class);
        self.emit().i32_store(at(0)).local_get(object);
    }

    fn write_call(&mut self, position: Position, dispatch: Dispatch, id: MethodId, arguments: &[Value]) {
        let world = self.context.world;
        let method = &world[id];
        if dispatch != Dispatch::Import {
            self.publish_frame(position.block, position.index);
        }
        let skipped = usize::from(dispatch == Dispatch::Table);
        self.get_all(&arguments[skipped..]);
        let slot = 4 * method.slot.unwrap_or(0);
        match dispatch {
            Dispatch::Direct | Dispatch::Import => return self.call(id),
            Dispatch::Table => _ = self.get(arguments[0]),
            Dispatch::Virtual if world[method.class].is_interface() => {
                self.find_interface(arguments[0], method.class);
                self.emit().i32_load(at(4 + slot));
            }
            Dispatch::Virtual => _ = self.get(arguments[0]).i32_load(at(0)).i32_load(at(class::METHODS + slot)),
        }
        let kind = self.indices.type_of_method(&method.parameters[skipped..], method.result);
        self.emit().call_indirect(0, kind);
    }
}
