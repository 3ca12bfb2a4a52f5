//! Finds a program's `main` by the rules of Java 25, and writes the method that starts it.

use super::super::bytecode::{ClassId, Invocation, MemberName, MethodId, Op, TypeOp, flag};
use super::super::error::{Error, Result};
use super::super::symbols::Symbol;
use super::super::types::OBJECT_TYPE;
use super::Reach;

/// The name of the method that starts `main`.
pub const LAUNCHER: &str = "main$launch";
const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";

impl Reach<'_> {
    /// Takes the first of `candidates` that can be started. Gives it, and the place in the table of what starts it.
    pub fn add_main(&mut self, candidates: &[Symbol]) -> Result<(ClassId, u32)> {
        for &name in candidates {
            let Some(class) = self.load(name)?.filter(|&class| self.world[class].is_of_program) else { continue };
            let Some(main) = self.main_of(class) else { continue };
            let member = self.world[main].member.clone();
            let class_name = self.world.symbols.shared(name);
            let mut code = self.assembler();
            code.class(&class_name).call(["fuelgauge/runtime/Types", "ensureInitialized", "(Ljava/lang/Class;)V"]);
            let invocation = if member.has(flag::STATIC) { Invocation::Static } else { Invocation::Virtual };
            if invocation == Invocation::Virtual {
                code.typed(TypeOp::New, &class_name)
                    .duplicate()
                    .invoke(Invocation::Special, [&class_name, "<init>", "()V"]);
            }
            if &code.symbols[member.descriptor] == WITH_ARGUMENTS {
                code.load(OBJECT_TYPE, 0);
            }
            code.op(Op::Invoke(
                invocation,
                MemberName { class: name, name: member.name, descriptor: member.descriptor },
            ));
            let start = code.finish(LAUNCHER, WITH_ARGUMENTS);
            let start = self.add_hidden(class, start);
            self.initialize(class);
            return Ok((class, self.table_index(start)));
        }
        Err(Error::Program("no class has a method `main` that can be started".into()))
    }

    fn main_of(&mut self, class: ClassId) -> Option<MethodId> {
        let name = self.world.symbols.intern("main");
        let descriptors = [WITH_ARGUMENTS, "()V"].map(|descriptor| self.world.symbols.intern(descriptor));
        let mut methods = descriptors.into_iter().filter_map(|it| self.world.resolve_method(class, name, it));
        methods.find(|&main| {
            let member = &self.world[main].member;
            !member.has(flag::PRIVATE) && (member.has(flag::STATIC) || self.world[class].can_have_instances())
        })
    }
}
