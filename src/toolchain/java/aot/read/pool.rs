//! A class file's constant pool, read into symbols.

use super::super::bytecode::{Argument, CallSite, Constant, Invocation, MemberName};
use super::super::symbols::{Symbol, Symbols, from_utf16};
use super::super::types::{Kind, Signature, is_field_descriptor};
use ristretto_classfile as raw;
use ristretto_classfile::ReferenceKind;
use ristretto_classfile::attributes::{Attribute, BootstrapMethod};

/// A computed constant may be among its own arguments.
const MAX_COMPUTED_PER_SITE: usize = 4096;

/// Where a class comes from, as far as that decides how it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Program,
    Library,
    /// A class of our runtime, in which `ThreadPatch` stands for `Thread`.
    Runtime,
}

pub struct Fault(pub String);

impl From<raw::Error> for Fault {
    fn from(error: raw::Error) -> Self {
        Fault(error.to_string())
    }
}

pub struct Pool<'a> {
    pub symbols: &'a mut Symbols,
    constants: &'a raw::ConstantPool<'a>,
    bootstraps: &'a [BootstrapMethod],
    naming: Naming,
    computed: usize,
}

impl<'a> Pool<'a> {
    pub fn new(file: &'a raw::ClassFile<'a>, naming: Naming, symbols: &'a mut Symbols) -> Self {
        let bootstraps = file.attributes.iter().find_map(|attribute| match attribute {
            Attribute::BootstrapMethods { methods, .. } => Some(methods.as_slice()),
            _ => None,
        });
        Pool {
            symbols,
            constants: &file.constant_pool,
            bootstraps: bootstraps.unwrap_or_default(),
            naming,
            computed: 0,
        }
    }

    pub fn keeps_annotations(&self) -> bool {
        self.naming == Naming::Program
    }

    /// A text exactly as it is written.
    pub fn text(&mut self, index: u16) -> Result<Symbol, Fault> {
        let text = self.constants.try_get_utf8(index)?;
        Ok(match text.as_str().filter(|text| text.is_ascii()) {
            Some(plain) => self.symbols.intern(plain),
            None => self.symbols.intern(&from_utf16(text.to_utf16()?)),
        })
    }

    /// A name or a descriptor.
    pub fn name(&mut self, index: u16) -> Result<Symbol, Fault> {
        let symbol = self.text(index)?;
        if self.naming != Naming::Runtime {
            return Ok(symbol);
        }
        // A patch's lambdas must not take the place of those of the class that it is merged into.
        let name = self.symbols[symbol].replace("Patch;", ";").replace("lambda$", "lambda$patch$");
        Ok(self.symbols.intern(name.strip_suffix("Patch").unwrap_or(&name)))
    }

    pub fn class(&mut self, index: u16) -> Result<Symbol, Fault> {
        let raw::Constant::Class(name) = self.constants.try_get(index)? else { return Err(wrong("class", index)) };
        let name = self.name(*name)?;
        let text = &self.symbols[name];
        if text.starts_with('[') && !is_field_descriptor(text) || !text.starts_with('[') && text.contains(';') {
            return Err(wrong("class", index));
        }
        Ok(name)
    }

    pub fn field_descriptor(&mut self, index: u16) -> Result<Symbol, Fault> {
        let symbol = self.name(index)?;
        is_field_descriptor(&self.symbols[symbol]).then_some(symbol).ok_or_else(|| wrong("type", index))
    }

    pub fn method_descriptor(&mut self, index: u16) -> Result<Symbol, Fault> {
        let symbol = self.name(index)?;
        Signature::parse(&self.symbols[symbol]).map(|_| symbol).ok_or_else(|| wrong("method's type", index))
    }

    pub fn field(&mut self, index: u16) -> Result<MemberName, Fault> {
        let (&class, &pair) = self.constants.try_get_field_ref(index)?;
        let (&name, &descriptor) = self.constants.try_get_name_and_type(pair)?;
        Ok(MemberName {
            class: self.class(class)?,
            name: self.name(name)?,
            descriptor: self.field_descriptor(descriptor)?,
        })
    }

    pub fn method(&mut self, index: u16) -> Result<MemberName, Fault> {
        let of_class = self.constants.try_get_method_ref(index);
        let (&class, &pair) = of_class.or_else(|_| self.constants.try_get_interface_method_ref(index))?;
        let (&name, &descriptor) = self.constants.try_get_name_and_type(pair)?;
        Ok(MemberName {
            class: self.class(class)?,
            name: self.name(name)?,
            descriptor: self.method_descriptor(descriptor)?,
        })
    }

    pub fn constant(&mut self, index: u16) -> Result<Constant, Fault> {
        Ok(match *self.constants.try_get(index)? {
            raw::Constant::Integer(value) => Constant::Bits(Kind::Int, value.into()),
            raw::Constant::Long(value) => Constant::Bits(Kind::Long, value),
            raw::Constant::Float(value) => Constant::Bits(Kind::Float, (value.to_bits() as i32).into()),
            raw::Constant::Double(value) => Constant::Bits(Kind::Double, value.to_bits() as i64),
            raw::Constant::String(text) => Constant::Text(self.text(text)?),
            raw::Constant::Class(_) => Constant::Class(self.class(index)?),
            // No such class is offered, so the program ends with its name if it gets here.
            raw::Constant::MethodHandle { .. } | raw::Constant::MethodType(_) | raw::Constant::Dynamic { .. } => {
                Constant::Class(self.symbols.intern("java/lang/invoke/MethodHandle"))
            }
            _ => return Err(wrong("value", index)),
        })
    }

    pub fn call_site(&mut self, index: u16) -> Result<CallSite, Fault> {
        let (&bootstrap, &pair) = self.constants.try_get_invoke_dynamic(index)?;
        let (&name, &descriptor) = self.constants.try_get_name_and_type(pair)?;
        let bootstrap = self.bootstrap(bootstrap)?;
        let (_, &method) = self.constants.try_get_method_handle(bootstrap.bootstrap_method_ref)?;
        self.computed = 0;
        Ok(CallSite {
            bootstrap: self.method(method)?,
            name: self.name(name)?,
            descriptor: self.method_descriptor(descriptor)?,
            arguments: self.arguments(bootstrap)?,
        })
    }

    fn bootstrap(&self, index: u16) -> Result<&'a BootstrapMethod, Fault> {
        self.bootstraps.get(usize::from(index)).ok_or_else(|| Fault(format!("there is no bootstrap method {index}")))
    }

    fn arguments(&mut self, bootstrap: &BootstrapMethod) -> Result<Vec<Argument>, Fault> {
        bootstrap.arguments.iter().map(|&index| self.argument(index)).collect()
    }

    fn argument(&mut self, index: u16) -> Result<Argument, Fault> {
        Ok(match self.constants.try_get(index)? {
            raw::Constant::MethodType(descriptor) => Argument::MethodType(self.method_descriptor(*descriptor)?),
            raw::Constant::MethodHandle { reference_kind, reference_index: member } => match reference_kind {
                ReferenceKind::InvokeStatic => Argument::Method(Invocation::Static, self.method(*member)?),
                ReferenceKind::InvokeSpecial => Argument::Method(Invocation::Special, self.method(*member)?),
                ReferenceKind::InvokeVirtual | ReferenceKind::InvokeInterface => {
                    Argument::Method(Invocation::Virtual, self.method(*member)?)
                }
                ReferenceKind::NewInvokeSpecial => Argument::Constructor(self.method(*member)?),
                _ => Argument::Field(self.field(*member)?),
            },
            raw::Constant::Dynamic { bootstrap_method_attr_index, .. } => {
                let bootstrap = self.bootstrap(*bootstrap_method_attr_index)?;
                self.computed += 1 + bootstrap.arguments.len();
                if self.computed > MAX_COMPUTED_PER_SITE {
                    return Err(wrong("finite value", index));
                }
                Argument::Computed(self.arguments(bootstrap)?)
            }
            _ => Argument::Constant(self.constant(index)?),
        })
    }
}

fn wrong(expected: &str, index: u16) -> Fault {
    Fault(format!("constant {index} is not a {expected}"))
}
