//! Writes the methods that tell the runtime's `Members` of a class's fields, methods and annotations.
//!
//! They reach everything that they describe, so a program gets them only if its own code uses reflection.

use super::super::bytecode::{Access, Annotation, ClassId, Constant, Element, Invocation, Member, MemberName};
use super::super::bytecode::{MethodId, Nesting, Op, TypeOp, flag};
use super::super::error::Result;
use super::super::layout::class;
use super::super::symbols::{Symbol, Symbols};
use super::super::types::{Kind, OBJECT, OBJECT_TYPE, STRING_TYPE, Signature, Storage, class_of, descriptor_of};
use super::super::world::Class;
use super::assembler::Assembler;
use super::{HiddenClass, Reach};

const MEMBERS: &str = "fuelgauge/runtime/Members";
const DESCRIBER: &str = "(Ljava/lang/Object;)V";
const CLASS_TYPE: &str = "Ljava/lang/Class;";
const INVOKER: &str = "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
/// A default value may hold an annotation of its own type.
const MAX_NESTED_ANNOTATIONS: usize = 8;

pub fn is_reflective(symbols: &Symbols, method: MemberName) -> bool {
    let name = &symbols[method.name];
    let words = ["Declared", "Method", "Field", "Constructor", "Annotation", "Component", "forName", "newInstance"];
    &symbols[method.class] == "java/lang/Class"
        && name != "getComponentType"
        && words.iter().any(|it| name.contains(it))
}

impl Reach<'_> {
    /// Describes the program's classes that have these names or are already loaded, and what they inherit.
    pub fn add_reflection(&mut self, names: &[Symbol]) -> Result<()> {
        let mut classes = std::collections::BTreeSet::new();
        names.iter().try_for_each(|&name| self.load(name).map(drop))?;
        let is_described =
            |class: &Class| class.is_of_program && class.component.is_none() && class.nesting != Nesting::Hidden;
        for class in (0..).map(ClassId).zip(&self.world.classes).filter(|(_, it)| is_described(it)).map(|(id, _)| id) {
            classes.extend(self.world.lineage(class).chain(self.world[class].interfaces.iter().copied()));
        }
        for class in classes {
            self.initialize(class);
            if self.world[class].is_of_program {
                self.describe_program_fields(class)?;
            }
            self.describe_methods(class)?;
        }
        Ok(())
    }

    /// Describes the instance fields, as far as it takes to find their offsets.
    pub(super) fn describe_fields(&mut self, class: ClassId) {
        let fields = self.world[class].fields.iter().map(|&field| &self.world[field]);
        let fields: Vec<_> = fields.filter(|field| !field.member.has(flag::STATIC)).cloned().collect();
        if fields.is_empty() || std::mem::replace(&mut self.world[class].are_fields_described, true) {
            return;
        }
        let mut code = self.assembler();
        for field in fields {
            let descriptor = code.symbols.shared(field.member.descriptor);
            let kind = if field.storage == Storage::Reference { OBJECT } else { class_of(&descriptor) };
            describe_field(&mut code, &field.member, kind, field.offset);
        }
        let describer = code.finish("describe$fields", DESCRIBER);
        let describer = self.add_hidden(class, describer);
        self.set_function(class, class::DESCRIBE_FIELDS, describer);
    }

    fn describe_program_fields(&mut self, class: ClassId) -> Result<()> {
        self.world[class].are_fields_described = true;
        let mut fields = Vec::new();
        for field in self.world[class].fields.clone() {
            let field = self.world[field].clone();
            let annotations = self.annotation_objects(class, &field.member.annotations)?;
            fields.push((self.offered_class(&self.world.symbols.shared(field.member.descriptor))?, annotations, field));
        }
        let mut code = self.assembler();
        for (kind, annotations, field) in fields {
            describe_field(&mut code, &field.member, &kind, field.offset);
            annotate(&mut code, annotations);
        }
        let describer = code.finish("describe$fields", DESCRIBER);
        let describer = self.add_hidden(class, describer);
        self.set_function(class, class::DESCRIBE_FIELDS, describer);
        Ok(())
    }

    /// The class of a type, or `Object` in place of one that is not offered.
    fn offered_class(&mut self, descriptor: &str) -> Result<String> {
        let is_offered = self.world.load_named(class_of(descriptor), self.class_path)?.is_some();
        Ok(if is_offered { class_of(descriptor) } else { OBJECT }.to_owned())
    }

    fn describe_methods(&mut self, class: ClassId) -> Result<()> {
        let own_annotations = self.annotation_objects(class, &self.world[class].annotations.clone())?;
        let mut methods = Vec::new();
        for method in self.world[class].methods.clone() {
            let member = Member { code: None, ..self.world[method].member.clone() };
            let is_visible = self.world[class].is_of_program || member.has(flag::PUBLIC);
            if !is_visible || self.world.method_name(method) == "<clinit>" {
                continue;
            }
            let descriptor = self.world.symbols.shared(member.descriptor);
            let signature = Signature::of(&descriptor);
            let types = [signature.result].into_iter().chain(signature.parameters).map(|it| self.offered_class(it));
            let types = types.collect::<Result<Vec<_>>>()?;
            let annotations = self.annotation_objects(class, &member.annotations)?;
            methods.push((member, types, self.invoker(method), annotations));
        }
        let mut code = self.assembler();
        annotate(&mut code, own_annotations);
        for (member, types, invoker, annotations) in methods {
            code.load(OBJECT_TYPE, 0).op(Op::Push(Constant::Text(member.name))).class(&types[0]);
            code.array(CLASS_TYPE, types.len() - 1, |code, index| _ = code.class(&types[index + 1]));
            code.int(member.flags.into()).op(Op::TableIndex(invoker));
            code.invoke(
                Invocation::Virtual,
                [MEMBERS, "addMethod", &format!("({STRING_TYPE}{CLASS_TYPE}[{CLASS_TYPE}II)V")],
            );
            annotate(&mut code, annotations);
        }
        let describer = code.finish("describe$methods", DESCRIBER);
        let describer = self.add_hidden(class, describer);
        self.set_function(class, class::DESCRIBE_METHODS, describer);
        Ok(())
    }

    /// A method that calls `method` with a receiver and an array of boxed arguments.
    fn invoker(&mut self, method: MethodId) -> MethodId {
        let class = self.world[method].class;
        let member = &self.world[method].member;
        let target = MemberName { class: self.world[class].name, name: member.name, descriptor: member.descriptor };
        let descriptor = self.world.symbols.shared(member.descriptor);
        let mut signature = Signature::of(&descriptor);
        let is_static = member.has(flag::STATIC);
        let is_constructor = self.world.method_name(method) == "<init>";
        let can_be_created = self.world[class].can_have_instances();
        let mut code = self.assembler();
        let invocation = match (is_static, is_constructor) {
            (true, _) => Invocation::Static,
            (_, true) => {
                // The runtime refuses to create an abstract class before it comes here.
                if can_be_created { code.op(Op::Typed(TypeOp::New, target.class)) } else { code.null() }.duplicate();
                signature.result = OBJECT_TYPE;
                Invocation::Special
            }
            _ => {
                code.load(OBJECT_TYPE, 0);
                Invocation::Virtual
            }
        };
        for (index, parameter) in (0..).zip(signature.parameters) {
            code.load(OBJECT_TYPE, 1)
                .int(index)
                .op(Op::LoadElement(Storage::Reference))
                .convert(OBJECT_TYPE, parameter);
        }
        let invoker =
            code.op(Op::Invoke(invocation, target)).convert(signature.result, OBJECT_TYPE).finish("invoke", INVOKER);
        self.add_hidden(class, invoker)
    }

    fn annotation_objects(&mut self, owner: ClassId, annotations: &[Annotation]) -> Result<Vec<Op>> {
        annotations.iter().filter_map(|annotation| self.annotation_object(owner, annotation, 0).transpose()).collect()
    }

    /// Pushes the instance of a class that is made for this one annotation. `None` if its type is missing.
    fn annotation_object(&mut self, owner: ClassId, annotation: &Annotation, depth: usize) -> Result<Option<Op>> {
        let descriptor = self.world.symbols.shared(annotation.descriptor);
        let interface = self.world.load_named(class_of(&descriptor), self.class_path)?;
        let Some(interface) = interface.filter(|_| depth < MAX_NESTED_ANNOTATIONS) else { return Ok(None) };
        let mut parts = HiddenClass { interfaces: vec![self.world[interface].name], ..Default::default() };
        for element in self.world[interface].slots.clone() {
            let member = self.world[element].member.clone();
            let given = annotation.elements.iter().find(|(name, _)| *name == member.name).map(|(_, value)| value);
            let Some(value) = given.or(member.value.as_ref()) else { continue };
            let [name, descriptor] = [member.name, member.descriptor].map(|it| self.world.symbols.shared(it));
            let result = Signature::of(&descriptor).result;
            let values =
                if let Element::Array(values) = value { values.as_slice() } else { std::slice::from_ref(value) };
            let pushes = values.iter().map(|it| self.element_value(owner, it, depth)).collect::<Result<Vec<_>>>()?;
            let mut code = self.assembler();
            match result.strip_prefix('[') {
                Some(element) => code.array(element, pushes.len(), |code, index| _ = code.op(pushes[index].clone())),
                None => code.op(pushes.first().cloned().unwrap_or(Op::Nothing)),
            };
            parts.methods.push(code.finish(&name, &descriptor));
        }
        let annotation_type = format!("(){CLASS_TYPE}");
        parts.methods.push(self.assembler().class(class_of(&descriptor)).finish("annotationType", &annotation_type));
        let name = self.hidden_name(owner, "Annotation");
        let class = self.define_hidden(owner, &name, "fuelgauge/runtime/AnnotationObject", parts)?;
        self.only_instance(class).map(Some)
    }

    fn element_value(&mut self, owner: ClassId, value: &Element, depth: usize) -> Result<Op> {
        let null = Op::Push(Constant::Bits(Kind::Reference, 0));
        Ok(match value {
            Element::Constant(constant) => Op::Push(*constant),
            Element::Enum { descriptor, name } => {
                let class = class_of(&self.world.symbols[*descriptor]).to_owned();
                let descriptor = self.world.symbols.intern(&descriptor_of(&class));
                let class = self.world.symbols.intern(&class);
                Op::Field(Access::GetStatic, MemberName { class, name: *name, descriptor })
            }
            Element::Annotation(inner) => self.annotation_object(owner, inner, depth + 1)?.unwrap_or(null),
            Element::Array(_) => null,
        })
    }
}

fn describe_field(code: &mut Assembler<'_>, field: &Member, kind: &str, offset: u32) {
    code.load(OBJECT_TYPE, 0).op(Op::Push(Constant::Text(field.name))).class(kind);
    code.int(field.flags.into()).int(offset as i32);
    code.invoke(Invocation::Virtual, [MEMBERS, "addField", &format!("({STRING_TYPE}{CLASS_TYPE}II)V")]);
}

/// The annotations belong to the member that was described last, or else to the class.
fn annotate(code: &mut Assembler<'_>, annotations: Vec<Op>) {
    for annotation in annotations {
        code.load(OBJECT_TYPE, 0).op(annotation);
        code.invoke(Invocation::Virtual, [MEMBERS, "annotate", "(Ljava/lang/annotation/Annotation;)V"]);
    }
}
