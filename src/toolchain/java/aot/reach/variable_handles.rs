//! A `VarHandle`'s methods take any types. Each call becomes one of a few plain methods of the runtime's class.

use super::super::bytecode::{ClassId, Invocation, MemberName, Op};
use super::super::types::{Kind, OBJECT_TYPE, Signature, Storage, kind_of};
use super::Reach;
use super::assembler::slots;

const HANDLE: &str = "java/lang/invoke/VarHandle";
const HANDLES: &str = "java/lang/invoke/MethodHandles";
const LOOKUP_TYPE: &str = "Ljava/lang/invoke/MethodHandles$Lookup;";
/// Threads take turns, so every order of memory is the same.
const ORDERS: [&str; 5] = ["Volatile", "Acquire", "Release", "Opaque", "Plain"];

impl Reach<'_> {
    /// `MethodHandles.lookup()` must know its caller. `None` for a call of anything else.
    pub(super) fn expand_lookup(&mut self, method: MemberName, owner: ClassId) -> Option<Op> {
        let called = [method.class, method.name, method.descriptor].map(|symbol| &self.world.symbols[symbol]);
        if called != [HANDLES, "lookup", &format!("(){LOOKUP_TYPE}")] {
            return None;
        }
        self.describe_fields(owner);
        let caller = self.world.symbols.shared(self.world[owner].name);
        let mut code = self.assembler();
        code.class(&caller).call([HANDLES, "lookup", &format!("(Ljava/lang/Class;){LOOKUP_TYPE}")]);
        let member = code.finish("lookup", &format!("(){LOOKUP_TYPE}"));
        Some(Op::LinkedInvoke(Invocation::Static, self.add_hidden(owner, member)))
    }

    /// `None` for a call of anything else.
    pub(super) fn expand_variable_handle(&mut self, method: MemberName, owner: ClassId) -> Option<Op> {
        if &self.world.symbols[method.class] != HANDLE {
            return None;
        }
        let [name, descriptor] = [method.name, method.descriptor].map(|symbol| self.world.symbols.shared(symbol));
        let (mode, count) = match ORDERS.iter().find_map(|order| name.strip_suffix(order)).unwrap_or(&name) {
            "get" => ("get", 0),
            "compareAndSet" | "weakCompareAndSet" => ("compareAndSet", 2),
            "compareAndExchange" => ("compareAndExchange", 2),
            "set" | "getAndSet" => ("getAndSet", 1),
            mode @ ("getAndAdd" | "getAndBitwiseOr" | "getAndBitwiseAnd" | "getAndBitwiseXor") => (mode, 1),
            _ => return None,
        };
        let signature = Signature::of(&descriptor);
        let parameters: Vec<_> = signature.parameters.iter().copied().zip(slots(&signature.parameters, 1)).collect();
        let (coordinates, values) = parameters.split_at(parameters.len().checked_sub(count)?);
        let is_reference = kind_of(values.first().map_or(signature.result, |(kind, _)| kind)) == Some(Kind::Reference);
        let carrier = if is_reference { OBJECT_TYPE } else { "J" };
        let mut code = self.assembler();
        code.load(OBJECT_TYPE, 0);
        match coordinates.first() {
            Some((_, slot)) => code.load(OBJECT_TYPE, *slot),
            None => code.null(),
        };
        match coordinates.get(1) {
            Some((index, slot)) => code.load(index, *slot).convert(index, "I"),
            None => code.int(0),
        };
        for &(value, slot) in values {
            code.load(value, slot);
            match value {
                "F" => code.call(["java/lang/Float", "floatToRawIntBits", "(F)I"]).convert("I", carrier),
                "D" => code.call(["java/lang/Double", "doubleToRawLongBits", "(D)J"]),
                _ => code.convert(value, carrier),
            };
        }
        let result = if mode == "compareAndSet" { "Z" } else { carrier };
        let plain = format!("{mode}{}", if is_reference { "Reference" } else { "Bits" });
        code.invoke(
            Invocation::Virtual,
            [HANDLE, &plain, &format!("({OBJECT_TYPE}I{}){result}", carrier.repeat(count))],
        );
        match (result, signature.result) {
            ("J", "F") => {
                code.op(Op::Convert(Kind::Long, Storage::Int)).call(["java/lang/Float", "intBitsToFloat", "(I)F"])
            }
            ("J", "D") => code.call(["java/lang/Double", "longBitsToDouble", "(J)D"]),
            ("J", "Z" | "B" | "C" | "S") => code.op(Op::Convert(Kind::Long, Storage::Int)),
            _ => code.convert(result, signature.result),
        };
        let descriptor = format!("(L{HANDLE};{}", &descriptor[1..]);
        Signature::parse(&descriptor)?;
        let member = code.finish(&format!("{name}$handle"), &descriptor);
        Some(Op::LinkedInvoke(Invocation::Static, self.add_hidden(owner, member)))
    }
}
