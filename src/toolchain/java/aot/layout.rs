//! Where things lie in the guest's memory. `Types.java` and `Stack.java` of the runtime hold the same numbers.
//!
//! The first bytes of memory are zero for good. So the class and the length of null read as 0, and one test serves
//! for a null array and a bad index, or for a null receiver and an unexpected class.

/// An object begins with the address of its class. An array goes on with its length.
pub const HEADER: u32 = 4;
pub const LENGTH: u32 = 4;
pub const ELEMENTS: u32 = 8;
pub const ALIGNMENT: u32 = 8;

/// The stack of frames is a chain of segments of this size, each at a multiple of it.
///
/// A frame is the mask of its slots that hold a live reference, a word with its size and its site, and the slots.
/// Each function is given its caller's frame as its first argument.
pub const STACK_SEGMENT: u32 = 1 << 14;
/// A function with a small frame, which calls only the runtime's helpers, may use this room without asking.
pub const STACK_MARGIN: u32 = 256;
pub const UNCHECKED_FRAME: u32 = 64;
pub const FRAME_HEADER: u32 = 8;
pub const MAX_FRAME: u32 = STACK_SEGMENT / 2;
/// Slots past these have no bit in the mask, so they start as null and always count.
pub const MASKED_SLOTS: u32 = 32;
pub const SITE_BITS: u32 = 20;
/// The first segment is the second of memory. It ends in a frame of zeros, which ends the chain.
pub const FIRST_FRAME: u32 = 2 * STACK_SEGMENT - 16;
pub const STATIC_DATA: u32 = 2 * STACK_SEGMENT;

/// The words of a class. It is also the `java.lang.Class` object, whose only field is the word at 4.
pub mod class {
    pub const STATE: u32 = 8;
    /// Like every function here, this is a place in the table, or 0.
    pub const INITIALIZER: u32 = 12;
    pub const NAME: u32 = 16;
    pub const PARENT: u32 = 20;
    /// The bytes of an instance. For an array, the complement of the logarithm of an element's bytes.
    pub const SIZE: u32 = 24;
    /// The offsets of an instance's references, ended by 0. For an array, whether its elements are references.
    pub const REFERENCES: u32 = 28;
    pub const COMPONENT: u32 = 32;
    pub const ARRAY: u32 = 36;
    pub const FLAGS: u32 = 40;
    /// An interface's entry in the table is at `address * seed >>> seed`.
    pub const INTERFACE_SEED: u32 = 44;
    /// Each entry leads to the interface's address, which the class's methods for it follow.
    pub const INTERFACE_TABLE: u32 = 48;
    pub const DIRECT_INTERFACES: u32 = 52;
    /// The number of its static references, and then those.
    pub const STATIC_REFERENCES: u32 = 56;
    pub const NEXT: u32 = 60;
    pub const ENUM_VALUES: u32 = 64;
    pub const DESCRIBE_FIELDS: u32 = 68;
    pub const DESCRIBE_METHODS: u32 = 72;
    /// Its ancestors below `Object`, from the top, and itself.
    pub const ANCESTORS: u32 = 76;
    pub const LISTED_ANCESTORS: u32 = 6;
    pub const METHODS: u32 = ANCESTORS + 4 * LISTED_ANCESTORS;
}

/// The values of a class's state.
pub mod state {
    /// Also while its initializer runs.
    pub const READY: u32 = 0;
    pub const WAITING: u32 = 1;
    /// Nothing that was compiled can start its initializer.
    pub const UNREACHED: u32 = 3;
}

/// The bits of a class's flags above its modifiers.
pub mod traits {
    pub const PRIMITIVE: u32 = 1 << 16;
    pub const OF_PROGRAM: u32 = 1 << 17;
    pub const HAS_DEFAULT_METHODS: u32 = 1 << 18;
    pub const NESTING_SHIFT: u32 = 20;
}
