//! A checked module, and its native code for each way in which it has been run.

use super::attached::Attached;
use super::engine::{Code, Linked, NativeStack, Sandbox};
use super::extension::{LinkedExtension, check_base};
use super::instrument::Metering;
use super::last_words::LastWordsFormats;
use super::module_bytes::{Author, ModuleBytes, Survey};
use super::origin::Origin;
use super::report::AppliedLimits;
use super::shape::Shape;
use crate::model::digest;
use crate::model::error::Result;
use crate::model::units::Bytes;
use std::sync::Arc;

/// A WASI command that can be run any number of times, from any number of threads.
///
/// Its first run compiles it to native code, or finds that in the cache. Clones share the result.
#[derive(Clone)]
pub struct Program(pub(super) Arc<Loaded>);

pub(super) struct Loaded {
    sandbox: Sandbox,
    pub wasm: Arc<ModuleBytes>,
    pub sha256: String,
    pub attached: Arc<Attached>,
    pub code: Arc<Code>,
    extension: Option<Code<LinkedExtension>>,
    pub origin: Origin,
    pub last_words: &'static LastWordsFormats,
}

impl Sandbox {
    pub(crate) fn check_module(
        &self,
        wasm: ModuleBytes,
        origin: Origin,
        last_words: &'static LastWordsFormats,
    ) -> Result<Program> {
        let survey = wasm.survey()?;
        let sha256 = survey.sha256();
        let Survey { attached, code_sha256, .. } = survey;
        let check = || {
            let shape = self.shape(wasm.get(0..attached.code_end), &code_sha256)?;
            Ok(Code::new(code_sha256.clone(), shape, wasm.author))
        };
        let code = if sha256 == code_sha256 { Arc::new(check()?) } else { self.shared_code(&code_sha256, check)? };
        let extension = attached.extension.clone().map(|range| {
            check_base(&code.shape)?;
            let extension = wasm.get(range);
            Shape::of_extension(extension).map(|shape| Code::new(digest::sha256(extension), shape, Author::Anyone))
        });
        let extension = extension.transpose()?;
        Ok(Program(Arc::new(Loaded {
            sandbox: self.clone(),
            wasm: Arc::new(wasm),
            sha256,
            attached: Arc::new(attached),
            code,
            extension,
            origin,
            last_words,
        })))
    }
}

impl Program {
    /// The module in binary form, as it was loaded.
    pub fn wasm(&self) -> &[u8] {
        self.0.wasm.whole()
    }

    /// The bytes of the module that no other program shares.
    pub(crate) fn own_size(&self) -> usize {
        self.0.wasm.own_size()
    }

    pub(crate) fn sha256(&self) -> &str {
        &self.0.sha256
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub(super) fn is_interpreted(&self) -> bool {
        self.0.sandbox.tuning().interpret
    }

    fn extension(&self) -> Option<(&[u8], &Code<LinkedExtension>)> {
        Some((self.0.wasm.get(self.0.attached.extension.clone()?), self.0.extension.as_ref()?))
    }

    /// The module, and then its extension if it has one.
    pub(super) fn modules(&self) -> impl Iterator<Item = (&[u8], &Shape)> {
        let extension = self.extension().map(|(wasm, code)| (wasm, &code.shape));
        [(self.0.wasm.code(), &self.0.code.shape)].into_iter().chain(extension)
    }

    pub(super) fn initial_memory(&self) -> Bytes {
        self.modules().map(|(_, shape)| shape.initial_memory()).max().unwrap_or_default()
    }

    pub(super) fn linked(
        &self,
        metering: Metering,
        limits: &AppliedLimits,
    ) -> Result<(Arc<Linked>, Option<Arc<LinkedExtension>>)> {
        let Loaded { sandbox, wasm, code, .. } = &*self.0;
        let stack = NativeStack::for_limit(limits.stack_bytes.min(limits.memory_bytes));
        let base = code.variant(metering, stack, || sandbox.link(wasm.code(), code, metering, stack))?;
        let extension = self.extension().map(|(wasm, code)| {
            code.variant(metering, stack, || sandbox.link_extension(wasm, code, &base, metering, stack))
        });
        Ok((base, extension.transpose()?))
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Program").field("sha256", &self.0.sha256).finish_non_exhaustive()
    }
}
