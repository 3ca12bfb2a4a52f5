//! The second stage: finds what a program can call and create, links that code, and fills in the tables of methods.
//!
//! A virtual call reaches a method only once its class is instantiated somewhere. What the library's module already
//! holds stays reached, so a program's module gets only what the library lacks.

mod assembler;
mod call_sites;
mod lambdas;
mod launch;
mod reflection;
mod variable_handles;

pub use launch::LAUNCHER;

use super::bytecode::{Access, Catches, ClassFile, ClassId, Code, Constant, Element, Invocation, Member, MemberName};
use super::bytecode::{MethodId, Nesting, Op, TypeOp, flag};
use super::class_path::ClassPath;
use super::error::{Error, Result};
use super::intrinsics::{Helpers, intrinsic};
use super::layout::{class, state};
use super::symbols::{Symbol, readable};
use super::types::{Kind, OBJECT, STRING};
use super::world::World;
use assembler::Assembler;
use std::collections::{BTreeSet, VecDeque};

/// With this many operations a module takes about as long to compile to native code as the sandbox allows.
const MAX_OPS: usize = 2_000_000;
const SHARED_SECRETS: &str = "jdk/internal/access/SharedSecrets";

pub struct Reach<'a> {
    world: &'a mut World,
    class_path: &'a mut ClassPath,
    waiting: VecDeque<MethodId>,
    linked_ops: usize,
    /// The addresses of the literals that the program's own code has.
    pub program_literals: BTreeSet<u32>,
    /// The classes that the program's own code creates.
    pub created_by_program: BTreeSet<ClassId>,
    pub program_reflects: bool,
}

impl<'a> Reach<'a> {
    pub fn new(world: &'a mut World, class_path: &'a mut ClassPath) -> Self {
        Reach {
            world,
            class_path,
            waiting: VecDeque::new(),
            linked_ops: 0,
            program_literals: BTreeSet::new(),
            created_by_program: BTreeSet::new(),
            program_reflects: false,
        }
    }

    /// Reaches what compiled code needs without naming it, and all that `roots` of the runtime calls.
    pub fn add_runtime(&mut self, roots: &str) -> Result<()> {
        for name in [OBJECT, STRING, "java/lang/Class", "[B", "[I", "[Ljava/lang/Object;"] {
            let class = self.known(name)?;
            self.instantiate(class)?;
        }
        self.known("void")?;
        // The runtime makes the classes of further arrays by copying that of `Object[]`, so its slots must be full.
        for method in self.world[self.world.known_class(OBJECT)?].slots.clone() {
            self.select(method);
        }
        for [class, name] in Helpers::NAMES.iter().copied().chain([[roots, "all"]]) {
            let owner = self.known(class)?;
            self.initialize(owner);
            self.reach(self.world.known_method(class, name)?);
        }
        Ok(())
    }

    /// Links all that waits, and all that this reaches in turn.
    pub fn run(&mut self) -> Result<()> {
        while let Some(method) = self.waiting.pop_front() {
            let mut code = match self.world[method].member.code.take() {
                Some(code) => code,
                None => self.body_of_native(method),
            };
            self.linked_ops += code.ops.len();
            if self.linked_ops > MAX_OPS {
                return Err(Error::Program(format!("the program is past the limit of {MAX_OPS} instructions")));
            }
            for op in &mut code.ops {
                *op = self.link(std::mem::replace(op, Op::Nothing), method)?;
            }
            for handler in &mut code.handlers {
                if let Catches::Named(name) = handler.catches {
                    handler.catches = self.load(name)?.map_or(handler.catches, Catches::Linked);
                }
            }
            code.handlers.retain(|handler| !matches!(handler.catches, Catches::Named(_)));
            self.world[method].member.code = Some(code);
        }
        Ok(())
    }

    fn body_of_native(&mut self, method: MethodId) -> Code {
        // These two only tell HotSpot's own native code of a class.
        let is_idle = ["registerNatives", "initIDs"].contains(&self.world.method_name(method));
        let op = if is_idle { Op::Return(None) } else { self.not_offered(&self.world.full_name(method)) };
        Code { ops: vec![op], ..Code::default() }
    }

    fn load(&mut self, name: Symbol) -> Result<Option<ClassId>> {
        self.world.load(name, self.class_path)
    }

    fn known(&mut self, name: &str) -> Result<ClassId> {
        self.world.load_named(name, self.class_path)?;
        self.world.known_class(name)
    }

    fn reach(&mut self, method: MethodId) {
        if !std::mem::replace(&mut self.world[method].is_reached, true) {
            self.waiting.push_back(method);
        }
    }

    fn table_index(&mut self, method: MethodId) -> u32 {
        if self.world[method].table_index == 0 {
            self.world.table.push(method);
            self.world[method].table_index = self.world.table.len() as u32;
            self.reach(method);
        }
        self.world[method].table_index
    }

    /// Stores a method's place in the table in one of a class's words.
    fn set_function(&mut self, class: ClassId, word: u32, method: MethodId) {
        let index = self.table_index(method);
        self.world.image.set_word(self.world[class].address + word, index);
    }

    fn initialize(&mut self, id: ClassId) {
        if std::mem::replace(&mut self.world[id].is_initializer_reached, true) || !self.world[id].has_initializer {
            return;
        }
        self.world.image.set_word(self.world[id].address + class::STATE, state::WAITING);
        self.world.initialized_first(id).into_iter().for_each(|supertype| self.initialize(supertype));
        if let Some(initializer) = self.world.own_initializer(id) {
            self.set_function(id, class::INITIALIZER, initializer);
        }
        if let Some(values) = self.values_of_enum(id) {
            self.set_function(id, class::ENUM_VALUES, values);
        }
    }

    fn values_of_enum(&self, id: ClassId) -> Option<MethodId> {
        let descriptor = format!("()[L{};", self.world.class_name(id));
        let symbols = &self.world.symbols;
        let values = self.world.own_method(id, symbols.find("values")?, symbols.find(&descriptor)?)?;
        (self.world[id].has(flag::ENUM) && self.world[values].member.has(flag::STATIC)).then_some(values)
    }

    fn instantiate(&mut self, class: ClassId) -> Result<()> {
        if self.world[class].receivers.contains(&class) {
            return Ok(());
        }
        self.initialize(class);
        let supertypes: Vec<_> =
            self.world.lineage(class).chain(self.world[class].interfaces.iter().copied()).collect();
        for supertype in supertypes {
            self.world[supertype].receivers.push(class);
            self.world[supertype].selectors.clone().into_iter().for_each(|selector| self.fill_slot(class, selector));
        }
        Ok(())
    }

    fn select(&mut self, selector: MethodId) {
        let owner = self.world[selector].class;
        if !self.world[owner].selectors.contains(&selector) {
            self.world[owner].selectors.push(selector);
            self.world[owner].receivers.clone().into_iter().for_each(|class| self.fill_slot(class, selector));
        }
    }

    fn fill_slot(&mut self, receiver: ClassId, selector: MethodId) {
        let Some(slot) = self.world[selector].slot else { return };
        let method = self.world.select(receiver, selector).unwrap_or_else(|| {
            // A method without code ends the program with its name.
            self.world.add_method(receiver, Member { code: None, ..self.world[selector].member.clone() }, true)
        });
        let receiver = &self.world[receiver];
        let interface = receiver.interfaces.iter().position(|&interface| interface == self.world[selector].class);
        let slots = interface.map_or(receiver.address + class::METHODS, |index| receiver.interface_methods[index]);
        let index = self.table_index(method);
        self.world.image.set_word(slots + 4 * slot, index);
    }

    fn not_offered(&mut self, what: &str) -> Op {
        Op::NotOffered(self.world.literal(&what.replace('/', ".")))
    }

    fn missing_class(&mut self, name: Symbol) -> Op {
        self.not_offered(&self.world.symbols.shared(name))
    }

    fn missing_member(&mut self, member: MemberName) -> Op {
        self.not_offered(&format!("{}.{}", &self.world.symbols[member.class], &self.world.symbols[member.name]))
    }

    fn link(&mut self, op: Op, user: MethodId) -> Result<Op> {
        let is_programs = self.world[self.world[user].class].is_of_program;
        let address = |address: u32| Op::Push(Constant::Bits(Kind::Reference, address.into()));
        Ok(match op {
            Op::Push(Constant::Text(text)) => {
                self.note_text_literal(text, user)?;
                let literal = self.world.image.literal(text);
                self.program_literals.extend(is_programs.then_some(literal));
                address(literal)
            }
            Op::Push(Constant::Class(name)) => {
                let Some(class) = self.load(name)? else { return Ok(self.missing_class(name)) };
                self.note_class_literal(class, user)?;
                address(self.world[class].address)
            }
            Op::TableIndex(method) => Op::Push(Constant::Bits(Kind::Int, self.table_index(method).into())),
            Op::Field(access, name) => self.link_field(access, name, user)?,
            Op::Invoke(invocation, name) => {
                self.program_reflects |= is_programs && reflection::is_reflective(&self.world.symbols, name);
                self.link_call(invocation, name, user)?
            }
            Op::LinkedInvoke(_, method) => {
                self.reach(method);
                op
            }
            Op::InvokeDynamic(site) => {
                let op = self.expand_call_site(&site, user)?;
                self.link(op, user)?
            }
            Op::Typed(action, name) => match (action, self.load(name)?) {
                (TypeOp::InstanceOf, None) => Op::NeverInstance,
                // Only null could pass the cast, and whatever uses the value names the class again.
                (TypeOp::Cast, None) => Op::Nothing,
                (_, None) => self.missing_class(name),
                (_, Some(class)) => {
                    self.note_creation(action, class)?;
                    self.created_by_program.extend((is_programs && action == TypeOp::New).then_some(class));
                    Op::LinkedTyped(action, class)
                }
            },
            other => other,
        })
    }

    fn note_creation(&mut self, action: TypeOp, class: ClassId) -> Result<()> {
        let levels = match action {
            TypeOp::New => 1,
            TypeOp::NewArray(dimensions) => dimensions.max(1),
            TypeOp::Cast | TypeOp::InstanceOf => 0,
        };
        let mut level = Some(class);
        for _ in 0..levels {
            let is_right = |&it: &ClassId| {
                self.world[it].can_have_instances() && self.world[it].component.is_none() == (action == TypeOp::New)
            };
            let refusal = || Error::Program(format!("{} cannot be created", readable(self.world.class_name(class))));
            let created = level.filter(is_right).ok_or_else(refusal)?;
            self.instantiate(created)?;
            level = self.world[created].component;
        }
        Ok(())
    }

    /// The library's parts find each other by initializing a class, which some of them name in a string.
    fn note_text_literal(&mut self, text: Symbol, user: MethodId) -> Result<()> {
        if self.world.class_name(self.world[user].class) == SHARED_SECRETS {
            let name = self.world.symbols[text].replace('.', "/");
            self.world.load_named(&name, self.class_path)?.into_iter().for_each(|class| self.initialize(class));
        }
        Ok(())
    }

    /// Prepares for what the library does with a `Class` that it is given.
    fn note_class_literal(&mut self, class: ClassId, user: MethodId) -> Result<()> {
        let mut level = class;
        while let Some(component) = self.world[level].component {
            self.instantiate(level)?;
            level = component;
        }
        let owner = self.world[user].class;
        if self.world[class].has(flag::ENUM) || self.world.class_name(owner) == SHARED_SECRETS {
            self.initialize(class);
        }
        // An initializer may look for the offset of a field.
        if self.world.method_name(user) == "<clinit>" {
            self.describe_fields(class);
        }
        Ok(())
    }

    fn link_field(&mut self, access: Access, name: MemberName, user: MethodId) -> Result<Op> {
        let Some(class) = self.load(name.class)? else { return Ok(self.missing_class(name.class)) };
        let field = self.world.resolve_field(class, name.name, name.descriptor);
        let Some(field) = field.filter(|&it| self.world[it].member.has(flag::STATIC) == access.is_static()) else {
            return Ok(self.missing_member(name));
        };
        match (access, &self.world[field].member.value) {
            (Access::GetStatic, &Some(Element::Constant(constant))) => return self.link(Op::Push(constant), user),
            (Access::PutStatic, Some(_)) => return Ok(Op::Pop(self.world[field].storage.kind().slots() as u8)),
            (Access::GetStatic, None) if &self.world.symbols[name.name] == "$assertionsDisabled" => {
                return Ok(Op::Push(Constant::Bits(Kind::Int, 1)));
            }
            (Access::GetStatic | Access::PutStatic, _) => self.initialize(self.world[field].class),
            _ => {}
        }
        Ok(Op::LinkedField(access, field))
    }

    fn link_call(&mut self, invocation: Invocation, name: MemberName, user: MethodId) -> Result<Op> {
        let owner = self.world[user].class;
        if let Some(op) = self.expand_variable_handle(name, owner) {
            return self.link(op, user);
        }
        if let Some(op) = self.expand_lookup(name, owner) {
            return self.link(op, user);
        }
        let Some(class) = self.load(name.class)? else { return Ok(self.missing_class(name.class)) };
        let method = match &self.world.symbols[name.name] {
            "<init>" => self.world.own_method(class, name.name, name.descriptor),
            _ => self.world.resolve_method(class, name.name, name.descriptor),
        };
        let is_static = invocation == Invocation::Static;
        let Some(method) = method.filter(|&it| self.world[it].member.has(flag::STATIC) == is_static) else {
            return Ok(self.missing_member(name));
        };
        if intrinsic(self.world, method).is_some() {
            return Ok(Op::LinkedInvoke(invocation, method));
        }
        if is_static {
            self.initialize(self.world[method].class);
        }
        if invocation != Invocation::Virtual || self.world[method].slot.is_none() {
            self.reach(method);
            return Ok(Op::LinkedInvoke(if is_static { invocation } else { Invocation::Special }, method));
        }
        let is_final = self.world[method].member.has(flag::FINAL) || self.world[class].has(flag::FINAL);
        if let Some(only) = is_final.then(|| self.world.select(class, method)).flatten() {
            self.reach(only);
            return Ok(Op::LinkedInvoke(Invocation::Special, only));
        }
        self.select(method);
        Ok(Op::LinkedInvoke(Invocation::Virtual, method))
    }

    fn assembler(&mut self) -> Assembler<'_> {
        Assembler::new(&mut self.world.symbols)
    }

    /// Adds a static method to `owner`. No name leads to it, and calling it does not initialize the class.
    fn add_hidden(&mut self, owner: ClassId, member: Member) -> MethodId {
        self.world.add_method(owner, Member { flags: flag::STATIC | flag::SYNTHETIC, ..member }, true)
    }

    /// A name for a new class that no other has.
    fn hidden_name(&self, owner: ClassId, purpose: &str) -> String {
        format!("{}$${purpose}${}", self.world.class_name(owner), self.world.classes.len())
    }

    fn define_hidden(&mut self, owner: ClassId, name: &str, parent: &str, parts: HiddenClass) -> Result<ClassId> {
        let file = ClassFile {
            name: self.world.symbols.intern(name),
            flags: flag::FINAL | flag::SYNTHETIC,
            parent: Some(self.world.symbols.intern(parent)),
            interfaces: parts.interfaces,
            fields: parts.fields,
            methods: parts.methods,
            source: None,
            nesting: Nesting::Hidden,
            annotations: Vec::new(),
        };
        let class = self.world.define(file, self.world[owner].is_of_program, None, self.class_path)?;
        class.ok_or_else(|| Error::Library(format!("the class {} is missing", readable(parent))))
    }

    /// Pushes the only instance of a class without fields.
    fn only_instance(&mut self, class: ClassId) -> Result<Op> {
        self.instantiate(class)?;
        let instance = self.world.image.allocate(self.world[class].size);
        self.world.image.set_word(instance, self.world[class].address);
        Ok(Op::Push(Constant::Bits(Kind::Reference, instance.into())))
    }
}

#[derive(Default)]
struct HiddenClass {
    interfaces: Vec<Symbol>,
    fields: Vec<Member>,
    methods: Vec<Member>,
}
