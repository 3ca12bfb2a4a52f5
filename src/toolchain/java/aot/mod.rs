//! A compiler from Java's bytecode to WebAssembly. It uses nothing else of fuelgauge.
//!
//! Its stages are `read`, `reach`, `lower`, `optimize` and `emit`. The common part of the class library goes through
//! them once, and becomes a module with its classes already initialized. A program becomes a small extension of that
//! module, with its own methods and any of the library's that the common part lacks. `docs/java.md` has the design.

mod bytecode;
mod class_path;
mod context;
mod emit;
mod error;
mod graph;
mod intrinsics;
mod ir;
mod layout;
mod lower;
mod optimize;
mod reach;
mod read;
mod symbols;
mod types;
mod world;

pub use emit::Emitted;
pub use error::{Error, Result};

use bytecode::ClassFile;
use class_path::ClassPath;
use context::{Context, ProgramFacts};
use emit::{Contents, emit};
use reach::Reach;
use read::{Naming, read_class};
use std::path::{Path, PathBuf};
use world::World;

/// Part of the toolchain's id. Raise it with any change here that can change a module.
pub const VERSION: &str = "1";
/// The class of the runtime whose method `all` uses what belongs to the common part of the library.
const ROOTS: &str = "fuelgauge/runtime/CommonLibrary";
/// Blocks are written by recursion, and a class file can nest them as deeply as it is long.
const COMPILER_STACK: usize = 512 << 20;

/// The jars that the library's classes are read from.
#[derive(Clone, Copy)]
pub struct Jars<'a> {
    pub runtime: &'a Path,
    pub libraries: &'a [&'a Path],
}

/// The common part of the class library.
pub struct Library {
    world: World,
}

impl Library {
    pub fn link(jars: Jars<'_>) -> Result<Self> {
        let mut world = World::default();
        let mut class_path = ClassPath::open(jars.runtime, jars.libraries)?;
        let mut reach = Reach::new(&mut world, &mut class_path);
        reach.add_runtime(ROOTS)?;
        reach.run()?;
        world.finish_image()?;
        Ok(Library { world })
    }

    /// A module that initializes the library's classes, and writes its memory to standard output.
    pub fn preparing_module(&self) -> Result<Emitted> {
        let image = &self.world.image;
        self.module(&[], image.start, &image.bytes)
    }

    /// The module that programs extend, and what [`compile`] must be given of it.
    pub fn finish(mut self, snapshot: Vec<u8>) -> Result<(Emitted, Vec<u8>)> {
        let data =
            snapshot.get(layout::STATIC_DATA as usize..).filter(|_| snapshot.len().is_multiple_of(emit::PAGE as usize));
        let module = self.module(
            &snapshot,
            layout::STATIC_DATA,
            data.ok_or(Error::Library("the snapshot is cut short".into()))?,
        )?;
        self.world.methods.iter_mut().for_each(|method| method.is_in_library = method.is_reached);
        self.world.image.restart_at(snapshot.len() as u32);
        let state = postcard::to_extend(&self.world, Vec::new()).and_then(|it| postcard::to_extend(&snapshot[..], it));
        Ok((module, state.map_err(|error| Error::Library(error.to_string()))?))
    }

    fn module(&self, snapshot: &[u8], data_start: u32, data: &[u8]) -> Result<Emitted> {
        on_large_stack(|| {
            let context = Context::new(&self.world, snapshot, None)?;
            let start = (context.helpers.prepare, vec![self.world.image.end()]);
            emit(&context, &Contents { start, library_table: 0, data_start, data })
        })
    }
}

/// A program's class files.
pub struct Program<'a> {
    /// Each with the name that a message calls it by. Of two with one class, the first counts.
    pub classes: &'a [(String, Vec<u8>)],
    /// Their classes are read only as they are needed.
    pub jars: &'a [PathBuf],
    /// The name of the source file, or of the class, that has `main`.
    pub entry: &'a str,
    /// Without inlining, a profile shows each method apart.
    pub inlines: bool,
}

/// Compiles a program to an extension of the library whose `state` is given. Also names the class that starts it.
pub fn compile(state: &[u8], jars: Jars<'_>, program: &Program<'_>) -> Result<(Emitted, String)> {
    on_large_stack(|| {
        let damaged = |error| Error::Library(format!("the library's state cannot be read: {error}"));
        let (mut world, snapshot): (World, &[u8]) = postcard::from_bytes(state).map_err(damaged)?;
        let library_table = world.table.len();
        let mut class_path = ClassPath::open(jars.runtime, jars.libraries)?;
        program.jars.iter().try_for_each(|jar| class_path.add_jar_to_program(jar))?;
        let named = symbols::from_utf16(program.entry.replace('.', "/").encode_utf16());
        let mut ranked = vec![(0, world.symbols.intern(&named))];
        for (file, bytes) in program.classes {
            let malformed = |cause| Error::Program(format!("{file} is not a valid class file: {cause}"));
            let class = read_class(bytes, Naming::Program, &mut world.symbols).map_err(malformed)?;
            ranked.push((rank_as_main(&world, &class, program.entry), class.name));
            class_path.add_to_program(class, &world.symbols);
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let names: Vec<_> = ranked.iter().map(|(_, name)| *name).collect();
        let candidates = ranked.partition_point(|(rank, _)| *rank < NOT_IN_ENTRY);

        let mut reach = Reach::new(&mut world, &mut class_path);
        let (main_class, main) = reach.add_main(&names[..candidates])?;
        reach.run()?;
        if reach.program_reflects {
            reach.add_reflection(&names)?;
            reach.run()?;
        }
        let literals: Vec<_> = reach.program_literals.into_iter().collect();
        let facts = ProgramFacts { main_class, created: reach.created_by_program, inlines: program.inlines };
        let literals = world.image.list(&literals);
        world.finish_image()?;

        let context = Context::new(&world, snapshot, Some(facts))?;
        let image = &world.image;
        let start = (context.helpers.launch, vec![image.start, image.end(), literals, main]);
        let emitted = emit(&context, &Contents { start, library_table, data_start: image.start, data: &image.bytes })?;
        Ok((emitted, symbols::readable(world.class_name(main_class))))
    })
}

const NOT_IN_ENTRY: u8 = 4;

/// Lower for a class that is more likely to be the one to start.
fn rank_as_main(world: &World, class: &ClassFile, entry: &str) -> u8 {
    let name = symbols::readable(&world.symbols[class.name]);
    let source = class.source.map(|source| symbols::readable(&world.symbols[source]));
    let simple_name = name.rsplit('.').next().unwrap_or_default();
    // javac is given a name that a class could have, so signs in a file's name may differ.
    let stem =
        |file: &str| file.rsplit_once('.').map_or(file, |(stem, _)| stem).replace(|it: char| !it.is_alphanumeric(), "");
    match () {
        _ if entry.strip_suffix(".class") == Some(simple_name) => 0,
        _ if source.as_deref().map(stem) != Some(stem(entry)) => NOT_IN_ENTRY,
        _ if stem(simple_name) == stem(entry) => 0,
        _ if class.flags & bytecode::flag::PUBLIC != 0 && class.nesting == bytecode::Nesting::TopLevel => 1,
        _ if simple_name == "Main" => 2,
        _ => 3,
    }
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(COMPILER_STACK).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Error::Library(format!("cannot start the compiler: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
