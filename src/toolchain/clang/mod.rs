//! C and C++, with clang and lld.

mod compile;
mod dialect;
mod flags;
mod libcxx;
mod project;
mod repair;
mod scan;
mod sysroot;
mod zeroed;

pub(super) use flags::{RESERVED_STACK, c_runtime_id, target_id};
pub(super) use project::CProject;
pub(crate) use scan::included_names;
pub(super) use scan::{looks_like_cpp, names_long_double};

use super::compiler::{Compiler, HostBuild, HostPlan};
use super::embedded::write_all;
use super::install::Store;
use super::language::Language;
use super::module::Product;
use super::submission::{CompileOptions, Sources};
use super::zig;
use crate::error::{Error, Result};
use crate::files::Files;
use flags::Flags;
use std::path::Path;
use std::process::Command;
use sysroot::Sysroot;

pub(super) struct Clang(pub Language);

impl Compiler for Clang {
    fn id(&self, options: &CompileOptions) -> Result<String> {
        Ok(Flags::new(self.0, options)?.id())
    }

    fn parts(&self) -> Result<Vec<String>> {
        Ok([vec![zig::NAME.to_owned()], sysroot::libraries(self.0)].concat())
    }

    fn install(&self, store: &Store) -> Result<()> {
        let sysroot = Sysroot::install(store, self.0)?;
        dialect::install(store, &sysroot.zig)?;
        if self.0 == Language::Cpp {
            sysroot.precompiled_header(store, &Flags::new(self.0, &CompileOptions::default())?)?;
        }
        Ok(())
    }

    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let units = free_sources(files);
        let mains: Vec<_> = units.iter().copied().filter(|name| has_main(files, name)).collect();
        if mains.is_empty() { units.into_iter().take(1).collect() } else { mains }
    }

    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str> {
        let mut units = free_sources(files);
        units.retain(|name| *name == entry || !has_main(files, name));
        if !units.contains(&entry) {
            units.push(entry);
        }
        units
    }

    fn compile(&self, store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product> {
        compile::compile(store, sources, &Flags::new(self.0, options)?)
    }

    fn warnings(&self, sources: &Sources) -> Vec<String> {
        scan::warnings(sources)
    }

    fn for_host(&self, _: &Store, build: &HostBuild<'_>) -> Result<HostPlan> {
        let flags = Flags::new(self.0, build.options)?;
        write_all(build.runtime, sysroot::FOR_HOST)?;
        let mut units: Vec<_> = build.sources.units.iter().map(|(name, own)| (format!("./{name}"), *own)).collect();
        units.extend(build.as_one_region.then(|| ("../runtime/whole_program.c".into(), Language::C)));
        let (mut steps, mut link) = (Vec::new(), host_compiler(build.sources.language())?);
        for (index, (name, language)) in units.iter().enumerate() {
            let (mut command, object) = (host_compiler(*language)?, format!("../{index}.o"));
            command.args(flags.for_any_compiler(*language)).args(&flags.defines);
            command.args(["-I../runtime/include", "-iquote.", if *language == Language::C { "-xc" } else { "-xc++" }]);
            command.args(["-c", name, "-o", &object]);
            steps.push(command);
            link.arg(object);
        }
        link.args(["-lm", "-o"]).arg(build.executable);
        steps.push(link);
        Ok(HostPlan { steps, command_line: vec![build.executable.into()] })
    }
}

/// The sources that no other one includes.
fn free_sources(files: &Files) -> Vec<&str> {
    let sources = files.iter().filter(|(name, text)| Language::of_file(name, text).is_some_and(Language::is_c_family));
    let (all, included): (Vec<_>, _) = (sources.map(|(name, _)| name).collect(), included_names(files));
    let is_free = |unit: &&str| !included.iter().any(|name| Path::new(unit).ends_with(name));
    let free: Vec<_> = all.iter().copied().filter(is_free).collect();
    if free.is_empty() { all } else { free }
}

fn has_main(files: &Files, name: &str) -> bool {
    files.get(name).is_some_and(scan::defines_main)
}

fn host_compiler(language: Language) -> Result<Command> {
    let (variable, usual) = if language == Language::C { ("CC", "cc") } else { ("CXX", "c++") };
    let line = std::env::var(variable).ok().filter(|line| !line.trim().is_empty()).unwrap_or_else(|| usual.into());
    let words = shlex::split(&line).unwrap_or_default();
    let (program, arguments) =
        words.split_first().ok_or_else(|| Error::Input(format!("{variable} is not a command")))?;
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}
