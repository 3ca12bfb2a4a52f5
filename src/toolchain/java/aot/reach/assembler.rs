//! Writes the code of methods that the compiler makes.

use super::super::bytecode::{Access, Code, Condition, Constant, Invocation, Member, MemberName, Op, TypeOp, flag};
use super::super::symbols::Symbols;
use super::super::types::{Kind, OBJECT_TYPE, PRIMITIVES, Primitive, Signature, Storage, class_of, kind_of};

pub struct Assembler<'a> {
    pub symbols: &'a mut Symbols,
    ops: Vec<Op>,
}

/// A jump whose target has not been written yet.
pub struct Jump(usize);

/// The local variable of each parameter, when the first is in `first`.
pub fn slots(parameters: &[&str], first: u16) -> Vec<u16> {
    let sizes = parameters.iter().map(|parameter| kind_of(parameter).map_or(0, Kind::slots));
    sizes.scan(first, |next, size| Some(std::mem::replace(next, *next + size))).collect()
}

impl<'a> Assembler<'a> {
    pub fn new(symbols: &'a mut Symbols) -> Self {
        Assembler { symbols, ops: Vec::new() }
    }

    pub fn op(&mut self, op: Op) -> &mut Self {
        self.ops.push(op);
        self
    }

    pub fn int(&mut self, value: i32) -> &mut Self {
        self.op(Op::Push(Constant::Bits(Kind::Int, value.into())))
    }

    pub fn null(&mut self) -> &mut Self {
        self.op(Op::Push(Constant::Bits(Kind::Reference, 0)))
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        let text = self.symbols.intern(text);
        self.op(Op::Push(Constant::Text(text)))
    }

    pub fn class(&mut self, name: &str) -> &mut Self {
        let name = self.symbols.intern(name);
        self.op(Op::Push(Constant::Class(name)))
    }

    pub fn duplicate(&mut self) -> &mut Self {
        self.op(Op::Duplicate { slots: 1, under: 0 })
    }

    pub fn load(&mut self, descriptor: &str, slot: u16) -> &mut Self {
        self.op(Op::Load(kind_of(descriptor).unwrap_or(Kind::Reference), slot))
    }

    pub fn typed(&mut self, action: TypeOp, class: &str) -> &mut Self {
        let class = self.symbols.intern(class);
        self.op(Op::Typed(action, class))
    }

    fn member(&mut self, [class, name, descriptor]: [&str; 3]) -> MemberName {
        let [class, name, descriptor] = [class, name, descriptor].map(|text| self.symbols.intern(text));
        MemberName { class, name, descriptor }
    }

    pub fn field(&mut self, access: Access, field: [&str; 3]) -> &mut Self {
        let field = self.member(field);
        self.op(Op::Field(access, field))
    }

    pub fn invoke(&mut self, invocation: Invocation, method: [&str; 3]) -> &mut Self {
        let method = self.member(method);
        self.op(Op::Invoke(invocation, method))
    }

    pub fn call(&mut self, method: [&str; 3]) -> &mut Self {
        self.invoke(Invocation::Static, method)
    }

    /// Pushes an array, each of whose `length` elements `push` writes the code for.
    pub fn array(&mut self, element: &str, length: usize, mut push: impl FnMut(&mut Self, usize)) -> &mut Self {
        self.int(length as i32).typed(TypeOp::NewArray(1), &format!("[{element}"));
        for index in 0..length {
            push(self.duplicate().int(index as i32), index);
            self.op(Op::StoreElement(Storage::of(element).unwrap_or(Storage::Reference)));
        }
        self
    }

    /// Jumps if the value on the stack stands in this relation to zero or null.
    pub fn jump_if(&mut self, condition: Condition, kind: Kind) -> Jump {
        self.op(Op::If { condition, kind, with_zero: true, target: 0 });
        Jump(self.ops.len() - 1)
    }

    pub fn land(&mut self, jump: Jump) -> &mut Self {
        let here = self.ops.len() as u32;
        if let Op::If { target, .. } = &mut self.ops[jump.0] {
            *target = here;
        }
        self
    }

    /// Converts the value on the stack as a method handle would: by widening, boxing, unboxing or a cast.
    pub fn convert(&mut self, from: &str, to: &str) -> &mut Self {
        match (Primitive::spelled(from), Primitive::spelled(to)) {
            _ if from == to => self,
            _ if to == "V" => self.op(Op::Pop(kind_of(from).map_or(0, Kind::slots) as u8)),
            _ if from == "V" => self.null(),
            (Some(_), Some(_)) => match kind_of(from).zip(Storage::of(to)) {
                Some((from, to)) if from != to.kind() => self.op(Op::Convert(from, to)),
                _ => self,
            },
            (Some(primitive), None) => {
                self.call([primitive.wrapper, "valueOf", &format!("({from})L{};", primitive.wrapper)])
            }
            (None, Some(wanted)) => {
                let own = PRIMITIVES.iter().find(|it| it.wrapper == class_of(from)).unwrap_or(wanted);
                let unboxing = [own.wrapper, &format!("{}Value", own.name), &format!("(){}", own.descriptor)];
                self.typed(TypeOp::Cast, own.wrapper).invoke(Invocation::Virtual, unboxing).convert(own.descriptor, to)
            }
            (None, None) if to == OBJECT_TYPE => self,
            (None, None) => self.typed(TypeOp::Cast, class_of(to)),
        }
    }

    /// Ends the code with a return, and makes a public method of it.
    pub fn finish(&mut self, name: &str, descriptor: &str) -> Member {
        self.op(Op::Return(kind_of(Signature::of(descriptor).result)));
        let code = Code { ops: std::mem::take(&mut self.ops), ..Code::default() };
        Member { code: Some(code), ..self.declare(name, descriptor) }
    }

    pub fn declare(&mut self, name: &str, descriptor: &str) -> Member {
        let [name, descriptor] = [name, descriptor].map(|text| self.symbols.intern(text));
        Member { name, descriptor, flags: flag::PUBLIC, code: None, value: None, annotations: Vec::new() }
    }
}
