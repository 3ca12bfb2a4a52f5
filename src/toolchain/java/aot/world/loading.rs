//! Adds a class to the world: its supertypes, the places of its fields, and the slots of its methods.

use super::super::bytecode::{ClassFile, ClassId, FieldId, Member, MethodId, Nesting, flag};
use super::super::class_path::ClassPath;
use super::super::error::{Error, Result};
use super::super::layout::{self, HEADER};
use super::super::symbols::{Symbol, readable};
use super::super::types::{Kind, OBJECT, Primitive, Signature, Storage, class_of, is_field_descriptor, kind_of};
use super::{BARE_CLASSES, Class, Field, Method, World};
use std::cmp::Reverse;

const MAX_CLASSES: usize = 30_000;
const MAX_ANCESTORS: u32 = 256;
const MAX_INTERFACES: usize = 256;
/// Each class holds a copy of its parent's slots, so a few classes could otherwise ask for any amount of memory.
const MAX_STATIC_DATA: usize = 64 << 20;

impl World {
    /// `None` if there is no such class, or none that is offered.
    pub fn load(&mut self, name: Symbol, class_path: &mut ClassPath) -> Result<Option<ClassId>> {
        let text = self.symbols.shared(name);
        let known = self.by_name.get(&name).copied();
        if let Some(Some(class)) = known {
            return Ok(Some(class));
        }
        // A class that is among its own ancestors then finds itself missing.
        self.by_name.insert(name, None);
        let (file, is_of_program) = match class_path.take_from_program(&text, &mut self.symbols)? {
            Some(file) => (Some(file), true),
            None if known.is_some() => (None, false),
            None if text.starts_with('[') => return self.load_array(name, class_path),
            None if Primitive::named(&text).is_some() => (Some(without_members(name, None, Vec::new())), false),
            None => (class_path.find_in_library(&text, &mut self.symbols)?, false),
        };
        file.map_or(Ok(None), |file| self.define(file, is_of_program, None, class_path))
    }

    pub fn load_named(&mut self, name: &str, class_path: &mut ClassPath) -> Result<Option<ClassId>> {
        let name = self.symbols.intern(name);
        self.load(name, class_path)
    }

    fn load_array(&mut self, name: Symbol, class_path: &mut ClassPath) -> Result<Option<ClassId>> {
        let text = self.symbols.shared(name);
        let element = Some(class_of(&text[1..])).filter(|_| is_field_descriptor(&text));
        let Some(component) = element.map(|it| self.load_named(it, class_path)).transpose()?.flatten() else {
            // A program may yet bring the class of the elements.
            self.by_name.remove(&name);
            return Ok(None);
        };
        let interfaces = ["java/lang/Cloneable", "java/io/Serializable"].map(|it| self.symbols.intern(it));
        let file = without_members(name, Some(self.symbols.intern(OBJECT)), interfaces.into());
        self.define(file, self[component].is_of_program, Some(component), class_path)
    }

    pub fn define(
        &mut self,
        file: ClassFile,
        is_of_program: bool,
        component: Option<ClassId>,
        class_path: &mut ClassPath,
    ) -> Result<Option<ClassId>> {
        let name = self.symbols.shared(file.name);
        let refusal = |cause: &str| Error::Program(format!("the class {} {cause}", readable(&name)));
        let parent = match file.parent {
            Some(parent) => match self.load(parent, class_path)? {
                Some(parent) => Some(parent),
                None if is_of_program => {
                    return Err(refusal(&format!("extends {}, which is not offered", readable(&self.symbols[parent]))));
                }
                None => return Ok(None),
            },
            None if is_of_program => return Err(refusal("has no superclass")),
            None => None,
        };
        let mut direct_interfaces = Vec::new();
        for &interface in &file.interfaces {
            // Code that names a missing interface ends the program, so the class can do without it.
            direct_interfaces.extend(self.load(interface, class_path)?);
        }
        let mut interfaces = parent.map_or(Vec::new(), |parent| self[parent].interfaces.clone());
        for &interface in direct_interfaces.iter().flat_map(|direct| self[*direct].interfaces.iter().chain([direct])) {
            interfaces.extend((!interfaces.contains(&interface)).then_some(interface));
        }
        let is_closed = |parent: ClassId| self[parent].is_interface() || self[parent].has(flag::FINAL);
        if parent.is_some_and(is_closed) || direct_interfaces.iter().any(|&it| !self[it].is_interface()) {
            return Err(refusal("has a supertype that it cannot have"));
        }
        let depth = parent.map_or(0, |parent| self[parent].depth + 1);
        if depth > MAX_ANCESTORS || interfaces.len() > MAX_INTERFACES {
            return Err(refusal(&format!("has more than {MAX_ANCESTORS} ancestors or {MAX_INTERFACES} interfaces")));
        }
        if self.classes.len() >= MAX_CLASSES || self.image.bytes.len() > MAX_STATIC_DATA {
            return Err(Error::Program("the program has too many classes".into()));
        }
        let id = ClassId(self.classes.len() as u32);
        self.classes.push(Class {
            name: file.name,
            flags: file.flags,
            nesting: file.nesting,
            source: file.source,
            annotations: file.annotations,
            is_of_program,
            is_bare: !is_of_program && BARE_CLASSES.contains(&&*name),
            parent,
            depth,
            direct_interfaces,
            interfaces,
            component,
            fields: Vec::new(),
            methods: Vec::new(),
            slots: Vec::new(),
            interface_methods: Vec::new(),
            address: 0,
            size: parent.map_or(HEADER, |parent| self[parent].size),
            references: parent.map_or(Vec::new(), |parent| self[parent].references.clone()),
            has_initializer: false,
            is_initializer_reached: false,
            receivers: Vec::new(),
            selectors: Vec::new(),
            are_fields_described: false,
        });
        self.by_name.insert(file.name, Some(id));
        self.assign_slots(id, file.methods);
        let slots = if self[id].can_have_instances() { self[id].slots.len() as u32 } else { 0 };
        self[id].address = self.image.allocate(layout::class::METHODS + 4 * slots);
        self.place_fields(id, file.fields);
        self[id].has_initializer = self.has_initializer(id);
        self.write_class(id);
        Ok(Some(id))
    }

    pub fn add_method(&mut self, class: ClassId, member: Member, is_hidden: bool) -> MethodId {
        let signature = Signature::of(&self.symbols[member.descriptor]);
        let receiver = (!member.has(flag::STATIC)).then_some(Kind::Reference);
        let parameters = receiver.into_iter().chain(signature.parameters.into_iter().filter_map(kind_of)).collect();
        let result = kind_of(signature.result);
        self.methods.push(Method {
            class,
            member,
            parameters,
            result,
            slot: None,
            is_hidden,
            is_reached: false,
            is_in_library: false,
            table_index: 0,
        });
        MethodId(self.methods.len() as u32 - 1)
    }

    fn assign_slots(&mut self, class: ClassId, members: Vec<Member>) {
        let is_interface = self[class].is_interface();
        let parent = self[class].parent.filter(|_| !is_interface);
        let mut slots = parent.map_or(Vec::new(), |parent| self[parent].slots.clone());
        let inherited = slots.len();
        for member in members {
            let method = self.add_method(class, member, self[class].nesting == Nesting::Hidden);
            self[class].methods.push(method);
            let member = &self[method].member;
            if member.has(flag::STATIC | flag::PRIVATE) || self.symbols[member.name].starts_with('<') {
                continue;
            }
            let mut own_slot = None;
            for (slot, occupant) in (0..).zip(&mut slots[..inherited]) {
                if self.overrides(method, *occupant) {
                    *occupant = method;
                    own_slot = Some(slot);
                }
            }
            if own_slot.is_none() && !member.has(flag::FINAL) && !self[class].has(flag::FINAL) {
                own_slot = Some(slots.len() as u32);
                slots.push(method);
            }
            self[method].slot = own_slot;
        }
        self[class].slots = slots;
    }

    fn overrides(&self, lower: MethodId, upper: MethodId) -> bool {
        let package =
            |method: MethodId| self.class_name(self[method].class).rsplit_once('/').map(|(package, _)| package);
        let member = &self[upper].member;
        self[lower].member.is(member.name, member.descriptor)
            && (member.has(flag::PUBLIC | flag::PROTECTED) || package(lower) == package(upper))
    }

    fn place_fields(&mut self, class: ClassId, members: Vec<Member>) {
        for member in members {
            let storage = Storage::of(&self.symbols[member.descriptor]).unwrap_or(Storage::Reference);
            let field = FieldId(self.fields.len() as u32);
            self.fields.push(Field { class, member, storage, offset: 0 });
            self[class].fields.push(field);
        }
        // The library's constants are compiled into the code that reads them.
        let needs_place = |field: &FieldId| self[class].is_of_program || self[*field].member.value.is_none();
        let fields = self[class].fields.iter().copied().filter(needs_place);
        let (statics, mut waiting): (Vec<_>, Vec<_>) = fields.partition(|&it| self[it].member.has(flag::STATIC));
        waiting.sort_by_key(|&field| Reverse(self[field].storage.shift()));
        let mut size = self[class].size;
        while !waiting.is_empty() {
            // The largest field that needs no padding goes next.
            let fits = waiting.iter().position(|&field| size.is_multiple_of(1 << self[field].storage.shift()));
            let field = waiting.remove(fits.unwrap_or(waiting.len() - 1));
            let storage = self[field].storage;
            let offset = size.next_multiple_of(1 << storage.shift());
            self[field].offset = offset;
            self[class].references.extend((storage == Storage::Reference).then_some(offset));
            size = offset + (1 << storage.shift());
        }
        self[class].size = size;
        self.place_statics(class, statics);
    }

    fn place_statics(&mut self, class: ClassId, fields: Vec<FieldId>) {
        let (references, numbers): (Vec<_>, _) =
            fields.into_iter().partition(|&it| self[it].storage == Storage::Reference);
        if !references.is_empty() {
            let area = self.image.allocate(4 + 4 * references.len() as u32);
            self.image.set_word(area, references.len() as u32);
            self.image.set_word(self[class].address + layout::class::STATIC_REFERENCES, area);
            (1..).zip(references).for_each(|(index, field)| self[field].offset = area + 4 * index);
        }
        for field in numbers {
            self[field].offset = self.image.allocate(8);
        }
    }

    pub fn own_initializer(&self, class: ClassId) -> Option<MethodId> {
        let initializer = self.own_method(class, self.symbols.find("<clinit>")?, self.symbols.find("()V")?);
        initializer.filter(|&method| self[method].member.has(flag::STATIC))
    }

    pub fn has_default_methods(&self, class: ClassId) -> bool {
        let has_body = |&method: &MethodId| !self[method].member.has(flag::ABSTRACT | flag::STATIC);
        self[class].is_interface() && self[class].methods.iter().any(has_body)
    }

    /// The supertypes that are initialized before it.
    pub fn initialized_first(&self, class: ClassId) -> Vec<ClassId> {
        let interfaces = self[class].interfaces.iter().copied().filter(|&it| self.has_default_methods(it));
        self[class].parent.into_iter().chain(interfaces).filter(|_| !self[class].is_interface()).collect()
    }

    fn has_initializer(&self, class: ClassId) -> bool {
        self.own_initializer(class).is_some()
            || self.initialized_first(class).iter().any(|&it| self[it].has_initializer)
    }
}

/// An array's class or a primitive's.
fn without_members(name: Symbol, parent: Option<Symbol>, interfaces: Vec<Symbol>) -> ClassFile {
    ClassFile {
        name,
        flags: flag::PUBLIC | flag::FINAL | flag::ABSTRACT,
        parent,
        interfaces,
        fields: Vec::new(),
        methods: Vec::new(),
        source: None,
        nesting: Nesting::TopLevel,
        annotations: Vec::new(),
    }
}
