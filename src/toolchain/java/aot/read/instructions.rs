//! From the two hundred instructions of the virtual machine to the compiler's few operations.

use super::super::bytecode::{Access, Arithmetic, Condition, Constant, Invocation, Op, Switch, TypeOp};
use super::super::types::{Kind, Storage, descriptor_of};
use super::pool::{Fault, Pool};
use ristretto_classfile::attributes::{ArrayType, Instruction};

/// Families of instructions have consecutive codes, with their types in these orders.
const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];
const ELEMENTS: [Storage; 8] = {
    use Storage::*;
    [Int, Long, Float, Double, Reference, Byte, Char, Short]
};

pub fn decode(pool: &mut Pool<'_>, instruction: &Instruction, index: u32) -> Result<Op, Fault> {
    use Instruction::*;
    let after = |first: Instruction| usize::from(instruction.code() - first.code());
    let int = |value: i32| Op::Push(Constant::Bits(Kind::Int, value.into()));
    let branch = |condition, kind, with_zero, target: &u16| Op::If {
        condition: Condition::ALL[condition],
        kind,
        with_zero,
        target: (*target).into(),
    };
    let switch = |cases: &mut dyn Iterator<Item = (i32, i32)>, default| {
        let mut cases: Vec<_> = cases.map(|(value, offset)| (value, index.wrapping_add_signed(offset))).collect();
        cases.sort_unstable();
        Op::Switch(Box::new(Switch { cases, default: index.wrapping_add_signed(default) }))
    };
    Ok(match instruction {
        Bipush(value) => int((*value).into()),
        Sipush(value) => int((*value).into()),
        Ldc(constant) => Op::Push(pool.constant((*constant).into())?),
        Ldc_w(constant) | Ldc2_w(constant) => Op::Push(pool.constant(*constant)?),
        Iload(slot) | Lload(slot) | Fload(slot) | Dload(slot) | Aload(slot) => {
            Op::Load(KINDS[after(Iload(0))], (*slot).into())
        }
        Istore(slot) | Lstore(slot) | Fstore(slot) | Dstore(slot) | Astore(slot) => {
            Op::Store(KINDS[after(Istore(0))], (*slot).into())
        }
        Iload_w(slot) => Op::Load(Kind::Int, *slot),
        Lload_w(slot) => Op::Load(Kind::Long, *slot),
        Fload_w(slot) => Op::Load(Kind::Float, *slot),
        Dload_w(slot) => Op::Load(Kind::Double, *slot),
        Aload_w(slot) => Op::Load(Kind::Reference, *slot),
        Istore_w(slot) => Op::Store(Kind::Int, *slot),
        Lstore_w(slot) => Op::Store(Kind::Long, *slot),
        Fstore_w(slot) => Op::Store(Kind::Float, *slot),
        Dstore_w(slot) => Op::Store(Kind::Double, *slot),
        Astore_w(slot) => Op::Store(Kind::Reference, *slot),
        Iinc(slot, step) => Op::Increment((*slot).into(), (*step).into()),
        Iinc_w(slot, step) => Op::Increment(*slot, *step),
        Ifeq(to) | Ifne(to) | Iflt(to) | Ifge(to) | Ifgt(to) | Ifle(to) => branch(after(Ifeq(0)), Kind::Int, true, to),
        If_icmpeq(to) | If_icmpne(to) | If_icmplt(to) | If_icmpge(to) | If_icmpgt(to) | If_icmple(to) => {
            branch(after(If_icmpeq(0)), Kind::Int, false, to)
        }
        If_acmpeq(to) | If_acmpne(to) => branch(after(If_acmpeq(0)), Kind::Reference, false, to),
        Ifnull(to) | Ifnonnull(to) => branch(after(Ifnull(0)), Kind::Reference, true, to),
        Goto(to) => Op::Goto((*to).into()),
        Goto_w(to) => Op::Goto(*to as u32),
        Tableswitch(table) => switch(&mut (table.low..=table.high).zip(table.offsets.iter().copied()), table.default),
        Lookupswitch(table) => switch(&mut table.pairs.iter().map(|(value, to)| (*value, *to)), table.default),
        Getstatic(field) => Op::Field(Access::GetStatic, pool.field(*field)?),
        Putstatic(field) => Op::Field(Access::PutStatic, pool.field(*field)?),
        Getfield(field) => Op::Field(Access::Get, pool.field(*field)?),
        Putfield(field) => Op::Field(Access::Put, pool.field(*field)?),
        Invokevirtual(method) | Invokeinterface(method, _) => Op::Invoke(Invocation::Virtual, pool.method(*method)?),
        Invokespecial(method) => Op::Invoke(Invocation::Special, pool.method(*method)?),
        Invokestatic(method) => Op::Invoke(Invocation::Static, pool.method(*method)?),
        Invokedynamic(site) => Op::InvokeDynamic(Box::new(pool.call_site(*site)?)),
        New(class) => Op::Typed(TypeOp::New, pool.class(*class)?),
        Newarray(element) => Op::Typed(TypeOp::NewArray(1), pool.symbols.intern(array_of(element))),
        Anewarray(element) => {
            let element = pool.class(*element)?;
            let array = format!("[{}", descriptor_of(&pool.symbols[element]));
            Op::Typed(TypeOp::NewArray(1), pool.symbols.intern(&array))
        }
        Multianewarray(class, dimensions) => Op::Typed(TypeOp::NewArray(*dimensions), pool.class(*class)?),
        Checkcast(class) => Op::Typed(TypeOp::Cast, pool.class(*class)?),
        Instanceof(class) => Op::Typed(TypeOp::InstanceOf, pool.class(*class)?),
        _ => without_operands(instruction.code().into())
            .ok_or_else(|| Fault(format!("the instruction `{instruction}` is not supported")))?,
    })
}

fn array_of(element: &ArrayType) -> &'static str {
    match element {
        ArrayType::Boolean => "[Z",
        ArrayType::Char => "[C",
        ArrayType::Float => "[F",
        ArrayType::Double => "[D",
        ArrayType::Byte => "[B",
        ArrayType::Short => "[S",
        ArrayType::Int => "[I",
        ArrayType::Long => "[J",
    }
}

/// The codes are those of chapter 7 of the virtual machine's specification.
fn without_operands(code: usize) -> Option<Op> {
    use Arithmetic::*;
    let number = |kind, bits| Op::Push(Constant::Bits(kind, bits));
    Some(match code {
        0 => Op::Nothing,
        1 => number(Kind::Reference, 0),
        2..=8 => number(Kind::Int, code as i64 - 3),
        9..=10 => number(Kind::Long, code as i64 - 9),
        11..=13 => number(Kind::Float, ((code - 11) as f32).to_bits().into()),
        14..=15 => number(Kind::Double, ((code - 14) as f64).to_bits() as i64),
        26..=45 => Op::Load(KINDS[(code - 26) / 4], (code - 26) as u16 % 4),
        46..=53 => Op::LoadElement(ELEMENTS[code - 46]),
        59..=78 => Op::Store(KINDS[(code - 59) / 4], (code - 59) as u16 % 4),
        79..=86 => Op::StoreElement(ELEMENTS[code - 79]),
        87..=88 => Op::Pop(code as u8 - 86),
        89..=94 => Op::Duplicate { slots: (code as u8 - 89) / 3 + 1, under: (code as u8 - 89) % 3 },
        95 => Op::Swap,
        96..=115 => Op::Arithmetic([Add, Subtract, Multiply, Divide, Remainder][(code - 96) / 4], KINDS[code % 4]),
        116..=119 => Op::Negate(KINDS[code % 4]),
        120..=131 => {
            Op::Arithmetic([ShiftLeft, ShiftRight, ShiftRightUnsigned, And, Or, Xor][(code - 120) / 2], KINDS[code % 2])
        }
        133..=144 => {
            let from = (code - 133) / 3;
            Op::Convert(KINDS[from], ELEMENTS[(0..4).filter(|&to| to != from).nth((code - 133) % 3)?])
        }
        145..=147 => Op::Convert(Kind::Int, [Storage::Byte, Storage::Char, Storage::Short][code - 145]),
        148 => Op::Compare { kind: Kind::Long, unordered: 0 },
        149..=152 => Op::Compare { kind: KINDS[2 + (code - 149) / 2], unordered: [1, -1][code % 2] },
        172..=177 => Op::Return(KINDS.get(code - 172).copied()),
        190 => Op::Length,
        191 => Op::Throw,
        194..=195 => Op::Monitor,
        _ => return None,
    })
}
