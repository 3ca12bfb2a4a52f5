//! A second module that a module may carry, and that is linked to it for each run.
//!
//! A language's library can so be compiled to native code once, and each program brings only its own code. The
//! extension imports WASI, and from `base` what the carrying module exports. Its `_start` takes the place of the
//! base's.

use super::guest::Guest;
use super::shape::{BASE, Shape};
use crate::model::error::{Error, Result};
use crate::model::text::printable;
use std::sync::Arc;
use wasmtime::{Extern, ExternType, Instance, Linker, Module, ModuleExport, Ref, Store};

pub(super) fn check_base(base: &Shape) -> Result<()> {
    // The extension's code would not know which pages of such a stack are closed.
    if base.stack.is_some() || base.memory.is_none_or(|memory| memory.maximum_pages.is_some()) {
        let needs = "a memory without a maximum, and no `__stack_pointer`";
        return Err(Error::Module(format!("a module that carries an extension needs {needs}")));
    }
    Ok(())
}

/// A metered extension, ready to be instantiated beside its base.
pub(super) struct LinkedExtension {
    module: Module,
    linker: Arc<Linker<Guest>>,
    /// For each of its imports, the base's export. The host's functions have none.
    exports: Vec<Option<ModuleExport>>,
}

impl LinkedExtension {
    pub(super) fn new(module: Module, base: &Module, linker: Arc<Linker<Guest>>) -> Result<Self> {
        let mut exports = Vec::new();
        for import in module.imports() {
            if import.module() != BASE {
                exports.push(None);
                continue;
            }
            if !base.get_export(import.name()).is_some_and(|offered| can_serve(&offered, &import.ty())) {
                let name = printable(import.name().rsplit(' ').next().unwrap_or_default());
                return Err(Error::Module(format!("the extension imports `{name}`, which its base lacks")));
            }
            exports.push(base.get_export_index(import.name()));
        }
        Ok(LinkedExtension { module, linker, exports })
    }

    /// The base's memory and table first grow to the sizes that the extension asks for, since it adds to both.
    pub(super) async fn instantiate(&self, store: &mut Store<Guest>, base: Instance) -> wasmtime::Result<Instance> {
        let mut imports = Vec::new();
        for (import, export) in self.module.imports().zip(&self.exports) {
            let given = match export {
                Some(export) => base.get_module_export(&mut *store, export).expect("the export is the base's own"),
                None => self.linker.get(&mut *store, import.module(), import.name())?,
            };
            match &given {
                Extern::Memory(memory) => {
                    let lacking = import.ty().unwrap_memory().minimum().saturating_sub(memory.size(&*store));
                    memory.grow(&mut *store, lacking)?;
                }
                Extern::Table(table) => {
                    let lacking = import.ty().unwrap_table().minimum().saturating_sub(table.size(&*store));
                    table.grow(&mut *store, lacking, Ref::Func(None))?;
                }
                _ => {}
            }
            imports.push(given);
        }
        Instance::new_async(store, &self.module, &imports).await
    }
}

fn can_serve(offered: &ExternType, wanted: &ExternType) -> bool {
    match (offered, wanted) {
        (ExternType::Func(offered), ExternType::Func(wanted)) => offered.matches(wanted),
        (ExternType::Tag(offered), ExternType::Tag(wanted)) => offered.ty().matches(wanted.ty()),
        (ExternType::Table(offered), ExternType::Table(_)) => {
            offered.maximum().is_none() && offered.element().heap_type().is_func()
        }
        (ExternType::Memory(_), ExternType::Memory(_)) | (ExternType::Global(_), ExternType::Global(_)) => true,
        _ => false,
    }
}
