//! Where classes are found, and how our runtime's patches are merged into those of the library.
//!
//! A patch of the class `Thread` is the class `ThreadPatch` of the same package. Its members are added to the class, or
//! take the place of those with the same name and type. A `native` method in it only names one of the class's own, and
//! an empty constructor is the one that javac adds, so both are passed over. A patch that is marked
//! `@Replacement` keeps nothing of the class but its supertypes and the methods that it names so. A method whose name
//! javac would not allow, such as `getClass`, has `Patch` after its name too. A patch can call a method that it
//! replaces by naming it with `Original` after its name.

use super::bytecode::{ClassFile, Member, flag};
use super::error::{Error, Result};
use super::read::{Naming, read_class};
use super::symbols::{Symbols, readable};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use zip::ZipArchive;
use zip::result::ZipError;

pub const ORIGINAL: &str = "Original";
const REPLACEMENT: &str = "Lfuelgauge/runtime/Replacement;";

/// The largest class that javac can write is far smaller.
const MAX_CLASS: u64 = 16 << 20;

struct Jar {
    archive: ZipArchive<BufReader<File>>,
    name: String,
    naming: Naming,
}

impl Jar {
    fn open(path: &Path, naming: Naming) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = File::open(path).map_err(|error| Error::Library(format!("cannot read {name}: {error}")))?;
        match ZipArchive::new(BufReader::new(file)) {
            Ok(archive) => Ok(Jar { archive, name, naming }),
            Err(error) => Err(naming.fault(format!("{name} is not a valid jar: {error}"))),
        }
    }

    fn class(&mut self, name: &str, symbols: &mut Symbols) -> Result<Option<ClassFile>> {
        let Jar { archive, name: jar, naming } = self;
        let damaged = |cause: String| naming.fault(format!("{name}.class in {jar} is not a valid class file: {cause}"));
        let mut bytes = Vec::new();
        match archive.by_name(&format!("{name}.class")) {
            Ok(file) => file.take(MAX_CLASS).read_to_end(&mut bytes).map_err(|error| damaged(error.to_string()))?,
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(error) => return Err(damaged(error.to_string())),
        };
        let class = read_class(&bytes, *naming, symbols).map_err(damaged)?;
        if *naming == Naming::Program && &symbols[class.name] != name {
            return Err(damaged(format!("it holds the class {}", readable(&symbols[class.name]))));
        }
        Ok(Some(class))
    }
}

impl Naming {
    fn fault(self, message: String) -> Error {
        if self == Naming::Program { Error::Program(message) } else { Error::Library(message) }
    }
}

pub struct ClassPath {
    runtime: Jar,
    libraries: Vec<Jar>,
    /// The program's classes that have not been asked for yet.
    program: BTreeMap<String, ClassFile>,
    program_jars: Vec<Jar>,
}

impl ClassPath {
    pub fn open(runtime: &Path, libraries: &[&Path]) -> Result<Self> {
        let libraries = libraries.iter().map(|path| Jar::open(path, Naming::Library)).collect::<Result<_>>()?;
        let runtime = Jar::open(runtime, Naming::Runtime)?;
        Ok(ClassPath { runtime, libraries, program: BTreeMap::new(), program_jars: Vec::new() })
    }

    /// Of two classes with one name, the first counts.
    pub fn add_to_program(&mut self, class: ClassFile, symbols: &Symbols) {
        self.program.entry(symbols[class.name].to_owned()).or_insert(class);
    }

    pub fn add_jar_to_program(&mut self, path: &Path) -> Result<()> {
        Jar::open(path, Naming::Program).map(|jar| self.program_jars.push(jar))
    }

    pub fn take_from_program(&mut self, name: &str, symbols: &mut Symbols) -> Result<Option<ClassFile>> {
        if let Some(class) = self.program.remove(name) {
            return Ok(Some(class));
        }
        self.program_jars.iter_mut().find_map(|jar| jar.class(name, symbols).transpose()).transpose()
    }

    pub fn find_in_library(&mut self, name: &str, symbols: &mut Symbols) -> Result<Option<ClassFile>> {
        for jar in &mut self.libraries {
            if let Some(mut class) = jar.class(name, symbols)? {
                class.annotations.clear();
                if let Some(patch) = self.runtime.class(&format!("{name}Patch"), symbols)? {
                    merge(&mut class, patch, symbols);
                }
                return Ok(Some(class));
            }
        }
        self.runtime.class(name, symbols)
    }
}

fn merge(class: &mut ClassFile, mut patch: ClassFile, symbols: &Symbols) {
    if patch.annotations.iter().any(|annotation| &symbols[annotation.descriptor] == REPLACEMENT) {
        class.methods.retain(|own| patch.methods.iter().any(|method| method.is(own.name, own.descriptor)));
        class.fields.clear();
        class.flags = class.flags & !flag::ABSTRACT | patch.flags & flag::ABSTRACT;
    } else {
        let only_calls_parent = |method: &Member| method.code.as_ref().is_some_and(|code| code.ops.len() == 3);
        patch.methods.retain(|method| &symbols[method.name] != "<init>" || !only_calls_parent(method));
    }
    for named in &patch.methods {
        let name = symbols[named.name].strip_suffix(ORIGINAL).and_then(|name| symbols.find(name));
        let original = class.methods.iter().find(|own| name.is_some_and(|name| own.is(name, named.descriptor)));
        class.methods.extend(original.cloned().map(|it| Member { name: named.name, flags: flag::PRIVATE, ..it }));
    }
    patch.methods.retain(|method| !method.has(flag::NATIVE));
    for method in &mut patch.methods {
        // Its lines are of another file than the one that a stack trace names.
        method.code.iter_mut().for_each(|code| code.lines.clear());
    }
    replace_members(&mut class.methods, patch.methods, flag::PUBLIC | flag::PROTECTED | flag::PRIVATE);
    replace_members(&mut class.fields, patch.fields, 0);
}

fn replace_members(members: &mut Vec<Member>, patches: Vec<Member>, kept_flags: u16) {
    for patch in patches {
        match members.iter_mut().find(|member| member.is(patch.name, patch.descriptor)) {
            Some(member) => *member = Member { flags: patch.flags & !kept_flags | member.flags & kept_flags, ..patch },
            None => members.push(patch),
        }
    }
}
