//! Makes a class for each lambda or method reference.

use super::super::bytecode::{Access, Argument, CallSite, ClassId, Constant, Invocation, Member, Op, TypeOp};
use super::super::error::Result;
use super::super::symbols::Symbol;
use super::super::types::{Kind, OBJECT, OBJECT_TYPE, Signature, class_of, descriptor_of};
use super::assembler::{Assembler, slots};
use super::{HiddenClass, Reach};

/// The flags of `altMetafactory`.
const SERIALIZABLE: i64 = 1;
const HAS_MARKERS: i64 = 2;

struct Lambda<'a> {
    class: &'a str,
    captured: &'a [&'a str],
    target: &'a Argument,
    /// The interface's method, with its type variables filled in.
    instantiated: Signature<'a>,
}

impl Reach<'_> {
    /// The operation that takes the captured values and gives the object. `None` for a call site that makes no sense.
    pub(super) fn expand_lambda(&mut self, site: &CallSite, owner: ClassId) -> Result<Option<Op>> {
        let [Argument::MethodType(erased), target, Argument::MethodType(instantiated), rest @ ..] = &site.arguments[..]
        else {
            return Ok(None);
        };
        let [name, descriptor, instantiated] =
            [site.name, site.descriptor, *instantiated].map(|symbol| self.world.symbols.shared(symbol));
        let factory = Signature::of(&descriptor);
        let class = self.hidden_name(owner, "Lambda");
        let lambda =
            Lambda { class: &class, captured: &factory.parameters, target, instantiated: Signature::of(&instantiated) };
        let mut code = self.assembler();
        let mut parts =
            HiddenClass { interfaces: vec![code.symbols.intern(class_of(factory.result))], ..Default::default() };
        let mut descriptors = vec![*erased];
        let flags =
            if let Some(Argument::Constant(Constant::Bits(Kind::Int, flags))) = rest.first() { *flags } else { 0 };
        if flags & SERIALIZABLE != 0 {
            parts.interfaces.push(code.symbols.intern("java/io/Serializable"));
        }
        for argument in rest {
            match argument {
                Argument::Constant(Constant::Class(marker)) if flags & HAS_MARKERS != 0 => {
                    parts.interfaces.push(*marker)
                }
                Argument::MethodType(bridge) => descriptors.push(*bridge),
                _ => {}
            }
        }
        for descriptor in descriptors {
            let Some(method) = lambda.method(&mut code, &name, descriptor) else { return Ok(None) };
            parts.methods.push(method);
        }
        code.typed(TypeOp::New, &class);
        for (index, (captured, slot)) in factory.parameters.iter().zip(slots(&factory.parameters, 0)).enumerate() {
            parts.fields.push(code.declare(&index.to_string(), captured));
            code.duplicate().load(captured, slot).field(Access::Put, [&class, &index.to_string(), captured]);
        }
        let creation = code.finish("lambda$new", &descriptor);
        let class = self.define_hidden(owner, &class, OBJECT, parts)?;
        if !factory.parameters.is_empty() || self.world[class].has_initializer {
            return Ok(Some(Op::LinkedInvoke(Invocation::Static, self.add_hidden(owner, creation))));
        }
        self.created_by_program.extend(self.world[owner].is_of_program.then_some(class));
        self.only_instance(class).map(Some)
    }
}

impl Lambda<'_> {
    fn method(&self, code: &mut Assembler<'_>, name: &str, descriptor: Symbol) -> Option<Member> {
        let descriptor = code.symbols.shared(descriptor);
        let own = Signature::of(&descriptor);
        let (invocation, target) = match self.target {
            Argument::Method(invocation, target) => (*invocation, *target),
            Argument::Constructor(target) => (Invocation::Special, *target),
            _ => return None,
        };
        let target_descriptor = code.symbols.shared(target.descriptor);
        let receiver = descriptor_of(&code.symbols[target.class]);
        let mut wanted = Signature::of(&target_descriptor);
        if let Argument::Constructor(_) = self.target {
            code.op(Op::Typed(TypeOp::New, target.class)).duplicate();
            wanted.result = &receiver;
        } else if invocation != Invocation::Static {
            wanted.parameters.insert(0, &receiver);
        }
        let wanted_parameters = wanted.parameters.get(self.captured.len()..)?;
        if wanted_parameters.len() != own.parameters.len() || own.parameters.len() != self.instantiated.parameters.len()
        {
            return None;
        }
        for (index, captured) in self.captured.iter().enumerate() {
            code.load(OBJECT_TYPE, 0).field(Access::Get, [self.class, &index.to_string(), captured]);
        }
        for (index, slot) in slots(&own.parameters, 1).into_iter().enumerate() {
            let instantiated = self.instantiated.parameters[index];
            code.load(own.parameters[index], slot).convert(own.parameters[index], instantiated);
            code.convert(instantiated, wanted_parameters[index]);
        }
        code.op(Op::Invoke(invocation, target)).convert(wanted.result, own.result);
        Some(code.finish(name, &descriptor))
    }
}
