//! Toolchain ids, which stand for everything but the source that shapes a module.

use super::flags::{ASSEMBLE, Flags, LINK};
use super::{dialect, memory_check, repair, sysroot, zig};
use crate::toolchain::install::part_name;
use crate::toolchain::{Language, lowering};

pub(super) fn toolchain_id(flags: &Flags) -> String {
    let units = [Language::C, Language::Cpp].into_iter().flat_map(|language| flags.of_unit(language));
    let libraries = sysroot::libraries(flags.language);
    let steps = [c_runtime_id(), ASSEMBLE.concat(), dialect::name(), repair::recipe()];
    let own = libraries.into_iter().chain(steps).chain(units).chain(flags.checks_memory().then(memory_check::name));
    let kind = format!("{}-{}{}", zig::NAME, flags.standard, flags.optimization.flag());
    part_name(&kind, own.chain(flags.defines.iter().cloned()))
}

/// Stands for all that a C program is linked with, and for how it is lowered.
pub(in crate::toolchain) fn c_runtime_id() -> String {
    part_name("c", [&sysroot::runtime_name(), &LINK.concat(), lowering::VERSION])
}
