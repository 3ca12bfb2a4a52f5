//! The operations that stay within a block.

use super::super::bytecode::{Access, Arithmetic, ClassId, Constant, FieldId, Invocation, MethodId, Op, TypeOp};
use super::super::intrinsics::intrinsic;
use super::super::ir::{Dispatch, Operation, Place, Region, Unary, Value};
use super::super::types::{Kind, Storage};
use super::{Fault, Lowering, Variable};

impl Lowering<'_> {
    pub(super) fn lower_operation(&mut self, op: &Op) -> Result<(), Fault> {
        match *op {
            Op::Nothing => {}
            Op::Push(Constant::Bits(kind, bits)) => self.push_constant(kind, bits),
            Op::Load(kind, slot) => {
                let local = self.variable(Variable::Local(slot), kind);
                self.push(Operation::Copy, vec![local], kind);
            }
            Op::Store(kind, slot) => {
                let value = self.pop(kind)?;
                let local = self.variable(Variable::Local(slot), kind);
                self.assign(local, value);
            }
            Op::Increment(slot, step) => {
                let local = self.variable(Variable::Local(slot), Kind::Int);
                let step = self.function.constant(Kind::Int, step.into());
                self.add(Operation::Binary(Arithmetic::Add), vec![local, step], Some(local));
            }
            Op::Pop(slots) => _ = self.pop_slots(slots)?,
            Op::Duplicate { slots, under } => {
                let top = self.pop_slots(slots)?;
                let below = self.pop_slots(under)?;
                self.stack.extend([&top[..], &below, &top].concat());
            }
            Op::Swap => {
                let top = self.pop_slots(1)?;
                let below = self.pop_slots(1)?;
                self.stack.extend([top, below].concat());
            }
            Op::Arithmetic(arithmetic, kind) => self.arithmetic(arithmetic, kind)?,
            Op::Negate(kind) => self.apply(Operation::Unary(Unary::Negate), &[kind], kind)?,
            Op::Convert(from, to) => self.apply(Operation::Unary(Unary::Convert(to)), &[from], to.kind())?,
            Op::Compare { kind, unordered } => self.apply(Operation::Compare(unordered), &[kind, kind], Kind::Int)?,
            Op::LoadElement(storage) => {
                let operands = self.pop_element()?;
                self.push(Operation::Load(Place::element(storage)), operands, storage.kind());
            }
            Op::StoreElement(storage) => {
                let value = self.pop(storage.kind())?;
                let mut operands = self.pop_element()?;
                if storage == Storage::Reference {
                    self.add(Operation::CheckStore, vec![operands[0], value], None);
                }
                operands.push(value);
                self.add(Operation::Store(Place::element(storage)), operands, None);
            }
            Op::Length => {
                let array = self.pop_object()?;
                self.push(Operation::Load(Place::LENGTH), vec![array], Kind::Int);
            }
            // A thread gives way only when it waits, so nothing needs locking.
            Op::Monitor => _ = self.pop_object()?,
            Op::LinkedField(access, field) => self.field(access, field)?,
            Op::LinkedInvoke(invocation, method) => self.invoke(invocation, method)?,
            Op::LinkedTyped(action, class) => self.typed(action, class)?,
            Op::NeverInstance => {
                self.pop(Kind::Reference)?;
                self.push_constant(Kind::Int, 0);
            }
            _ => return Err("an operation was not linked"),
        }
        Ok(())
    }

    fn push_constant(&mut self, kind: Kind, bits: i64) {
        let constant = self.function.constant(kind, bits);
        self.stack.push(constant);
    }

    fn apply(&mut self, operation: Operation, operands: &[Kind], result: Kind) -> Result<(), Fault> {
        let operands = self.pop_all(operands)?;
        self.push(operation, operands, result);
        Ok(())
    }

    fn pop_slots(&mut self, slots: u8) -> Result<Vec<Value>, Fault> {
        let mut values = Vec::new();
        let mut left = u16::from(slots);
        while left > 0 {
            let value = self.stack.pop().ok_or("an operand is missing")?;
            left = left.checked_sub(self.function.kind(value).slots()).ok_or("it splits a wide value")?;
            values.insert(0, value);
        }
        Ok(values)
    }

    fn pop_object(&mut self) -> Result<Value, Fault> {
        let object = self.pop(Kind::Reference)?;
        self.add(Operation::CheckNull, vec![object], None);
        Ok(object)
    }

    /// Takes an array and an index, and checks them.
    fn pop_element(&mut self) -> Result<Vec<Value>, Fault> {
        let operands = self.pop_all(&[Kind::Reference, Kind::Int])?;
        let length = self.compute(Operation::Load(Place::LENGTH), vec![operands[0]], Kind::Int);
        self.add(Operation::CheckIndex, vec![operands[0], length, operands[1]], None);
        Ok(operands)
    }

    fn arithmetic(&mut self, arithmetic: Arithmetic, kind: Kind) -> Result<(), Fault> {
        let operands = self.pop_all(&[kind, if arithmetic.is_shift() { Kind::Int } else { kind }])?;
        let helpers = &self.context.helpers;
        let operation = match (arithmetic, kind) {
            (Arithmetic::Remainder, Kind::Float) => Operation::Call(Dispatch::Direct, helpers.float_remainder),
            (Arithmetic::Remainder, Kind::Double) => Operation::Call(Dispatch::Direct, helpers.double_remainder),
            _ => Operation::Binary(arithmetic),
        };
        if kind.is_integer() && matches!(arithmetic, Arithmetic::Divide | Arithmetic::Remainder) {
            self.add(Operation::CheckDivisor, vec![operands[1]], None);
        }
        self.push(operation, operands, kind);
        Ok(())
    }

    fn initialize(&mut self, class: ClassId) {
        if !self.is_bare && !self.context.is_initialized(class, self.function.method) {
            self.add(Operation::Initialize(class), Vec::new(), None);
        }
    }

    fn field(&mut self, access: Access, id: FieldId) -> Result<(), Fault> {
        let field = &self.context.world[id];
        let kind = field.storage.kind();
        if let Some(bits) = (access == Access::GetStatic).then(|| self.context.final_value(field)).flatten() {
            self.push_constant(kind, bits);
            return Ok(());
        }
        let value = matches!(access, Access::Put | Access::PutStatic).then(|| self.pop(kind)).transpose()?;
        let base = if access.is_static() {
            self.initialize(field.class);
            self.function.constant(Kind::Int, 0)
        } else {
            self.pop_object()?
        };
        // The allocator's inline code changes the heap's own fields unseen.
        let region = if self.context.world[field.class].is_bare { Region::Raw } else { Region::Field(id) };
        let place = Place { storage: field.storage, offset: field.offset, region };
        match value {
            Some(value) => self.add(Operation::Store(place), vec![base, value], None),
            None => self.push(Operation::Load(place), vec![base], kind),
        }
        Ok(())
    }

    fn invoke(&mut self, invocation: Invocation, id: MethodId) -> Result<(), Fault> {
        let method = &self.context.world[id];
        let arguments = self.pop_all(&method.parameters)?;
        let operation = match (intrinsic(self.context.world, id), invocation) {
            (Some(operation), _) => operation,
            (None, Invocation::Static) => {
                if !method.is_hidden {
                    self.initialize(method.class);
                }
                Operation::Call(Dispatch::Direct, id)
            }
            (None, _) => {
                self.add(Operation::CheckNull, vec![arguments[0]], None);
                Operation::Call(
                    if invocation == Invocation::Virtual { Dispatch::Virtual } else { Dispatch::Direct },
                    id,
                )
            }
        };
        match method.result {
            Some(kind) => self.push(operation, arguments, kind),
            None => self.add(operation, arguments, None),
        }
        Ok(())
    }

    fn typed(&mut self, action: TypeOp, class: ClassId) -> Result<(), Fault> {
        match action {
            TypeOp::New => {
                self.initialize(class);
                self.push(Operation::New(class), Vec::new(), Kind::Reference);
            }
            TypeOp::NewArray(0) => return Err("an array has no dimensions"),
            TypeOp::NewArray(1) => self.apply(Operation::NewArray(class), &[Kind::Int], Kind::Reference)?,
            TypeOp::NewArray(dimensions) => self.nested_arrays(class, dimensions.into())?,
            TypeOp::Cast => {
                let object = self.pop(Kind::Reference)?;
                self.add(Operation::CheckCast(class), vec![object], None);
                self.stack.push(object);
            }
            TypeOp::InstanceOf => self.apply(Operation::InstanceOf(class), &[Kind::Reference], Kind::Int)?,
        }
        Ok(())
    }

    fn nested_arrays(&mut self, class: ClassId, dimensions: usize) -> Result<(), Fault> {
        let world = self.context.world;
        let of_ints = world.known_class("[I").map_err(|_| "the class of its lengths is missing")?;
        let count = self.function.constant(Kind::Int, dimensions as i64);
        let lengths = self.compute(Operation::NewArray(of_ints), vec![count], Kind::Reference);
        for (index, length) in (0..).zip(self.pop_all(&vec![Kind::Int; dimensions])?) {
            let index = self.function.constant(Kind::Int, index);
            self.add(Operation::Store(Place::element(Storage::Int)), vec![lengths, index, length], None);
        }
        let class = self.function.constant(Kind::Int, world[class].address.into());
        let call = Operation::Call(Dispatch::Direct, self.context.helpers.new_nested_arrays);
        self.push(call, vec![class, lengths], Kind::Reference);
        Ok(())
    }
}
