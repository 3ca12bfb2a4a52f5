//! The methods that the compiler turns into instructions, and those of the runtime that its own code calls.

use super::bytecode::{Arithmetic, MethodId};
use super::error::Result;
use super::ir::{Dispatch, Machine, Operation, Place, Unary};
use super::types::{Signature, Storage};
use super::world::World;

/// The one operation that a call of `method` stands for.
pub fn intrinsic(world: &World, method: MethodId) -> Option<Operation> {
    let name = world.method_name(method);
    Some(match (world.class_name(world[method].class), name) {
        ("fuelgauge/runtime/Wasi", _) => Operation::Call(Dispatch::Import, method),
        ("fuelgauge/runtime/Memory", _) => return of_memory(world, method),
        ("java/lang/Math" | "java/lang/StrictMath", _) => match name {
            "sqrt" => Operation::Unary(Unary::SquareRoot),
            "floor" => Operation::Unary(Unary::Floor),
            "ceil" => Operation::Unary(Unary::Ceiling),
            "rint" => Operation::Unary(Unary::Nearest),
            "abs" => Operation::Unary(Unary::Absolute),
            "min" => Operation::Binary(Arithmetic::Minimum),
            "max" => Operation::Binary(Arithmetic::Maximum),
            _ => return None,
        },
        ("java/lang/Integer" | "java/lang/Long", _) => match name {
            "numberOfLeadingZeros" => Operation::Unary(Unary::LeadingZeros),
            "numberOfTrailingZeros" => Operation::Unary(Unary::TrailingZeros),
            "bitCount" => Operation::Unary(Unary::CountOnes),
            "rotateLeft" => Operation::Binary(Arithmetic::RotateLeft),
            _ => return None,
        },
        ("java/lang/Float", "floatToRawIntBits" | "intBitsToFloat")
        | ("java/lang/Double", "doubleToRawLongBits" | "longBitsToDouble") => Operation::Reinterpret,
        _ => return None,
    })
}

fn of_memory(world: &World, method: MethodId) -> Option<Operation> {
    let signature = Signature::of(&world.symbols[world[method].member.descriptor]);
    Some(match world.method_name(method) {
        "address" | "object" | "asClass" => Operation::Reinterpret,
        "classOf" => Operation::Load(Place::CLASS),
        "copy" => Operation::Machine(Machine::Copy),
        "fill" => Operation::Machine(Machine::Fill),
        "grow" => Operation::Machine(Machine::Grow),
        "pages" => Operation::Machine(Machine::Pages),
        "frame" => Operation::Machine(Machine::Frame),
        "unwind" => Operation::Machine(Machine::Unwind),
        "call" | "callForObject" => Operation::Call(Dispatch::Table, method),
        name if name.starts_with("get") => Operation::Load(Place::raw(Storage::of(signature.result)?, 0)),
        name if name.starts_with("put") => Operation::Store(Place::raw(Storage::of(signature.parameters.get(1)?)?, 0)),
        _ => return None,
    })
}

macro_rules! helpers {
    ($($field:ident: $class:literal $name:literal,)*) => {
        /// The methods of the runtime that compiled code calls.
        pub struct Helpers {
            $(pub $field: MethodId,)*
        }

        impl Helpers {
            /// The class and the name of each.
            pub const NAMES: &[[&str; 2]] = &[$([concat!("fuelgauge/runtime/", $class), $name]),*];

            pub fn find(world: &World) -> Result<Self> {
                Ok(Helpers { $($field: world.known_method(concat!("fuelgauge/runtime/", $class), $name)?,)* })
            }

            pub fn all(&self) -> Vec<MethodId> {
                vec![$(self.$field),*]
            }
        }
    };
}

helpers! {
    raise: "Faults" "raise",
    null_pointer: "Faults" "nullPointer",
    bad_index: "Faults" "badIndex",
    division_by_zero: "Faults" "divisionByZero",
    bad_cast: "Faults" "badCast",
    not_offered: "Faults" "notOffered",
    check_store: "Faults" "checkStore",
    allocate: "Heap" "allocateSlowly",
    next_segment: "Stack" "nextSegment",
    is_instance: "Subtypes" "isInstance",
    initialize: "Types" "initialize",
    new_array: "ArrayOperations" "allocate",
    new_nested_arrays: "ArrayOperations" "allocateNested",
    float_remainder: "Numbers" "floatRemainder",
    double_remainder: "Numbers" "doubleRemainder",
    prepare: "Launcher" "prepare",
    launch: "Launcher" "launch",
}
