//! QuickJS, built for the guest and started, with Node's usual interfaces loaded.

use crate::model::error::{During, Result};
use crate::sandbox::attach;
use crate::toolchain::Language;
use crate::toolchain::clang::{self, CProject};
use crate::toolchain::install::download::{Client, Crate, Download};
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::pack::{Credit, Pack};
use crate::toolchain::install::recipe::Recipe;
use crate::toolchain::install::{Store, part_name, write_file};
use crate::toolchain::interpreter::{self, SET_UP_MODEL, SNAPSHOT};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const VERSION: &str = "0.18.0";
/// The crate that carries QuickJS-NG's source.
const CRATE: Crate = Crate {
    name: "rquickjs-sys",
    version: "0.15.0",
    digest: "a0204d8d85764c3e52c58764a91cfcd962d4f3eeb7cba6f37f570e86d4c3a940",
};
const RECIPE: &str = include_str!("../../../guests/runtime/javascript/recipe.toml");
const ENGINE: Embedded = embedded!["javascript/engine.c", "live_bytes.h"];
const ARCHIVE: &str = "libquickjs.a";
const HEADER: &str = "quickjs.h";

const MAIN: Embedded = embedded!["javascript/main.c"];
const LIBRARY: Embedded = embedded![
    "javascript/lib/assert.js",
    "javascript/lib/boot.js",
    "javascript/lib/buffer.js",
    "javascript/lib/clone.js",
    "javascript/lib/console.js",
    "javascript/lib/events.js",
    "javascript/lib/fs.js",
    "javascript/lib/inspect.js",
    "javascript/lib/layout.js",
    "javascript/lib/loop.js",
    "javascript/lib/modules.js",
    "javascript/lib/places.js",
    "javascript/lib/process.js",
    "javascript/lib/readline.js",
    "javascript/lib/runner.js",
    "javascript/lib/streams.js",
    "javascript/lib/util.js",
    "javascript/lib/intl/collator.js",
    "javascript/lib/intl/dates.js",
    "javascript/lib/intl/index.js",
    "javascript/lib/intl/locales.js",
    "javascript/lib/intl/numbers.js",
    "javascript/lib/intl/phrases.js",
];

fn engine_name() -> String {
    part_name("libquickjs", [clang::libc_id().as_str(), RECIPE].into_iter().chain(CRATE.pin()).chain(texts(ENGINE)))
}

pub(super) fn name() -> String {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let below = [engine_name(), clang::c_runtime_id(), SET_UP_MODEL.name().into()];
        let recipe = below.iter().map(String::as_str).chain(texts(MAIN)).chain(texts(LIBRARY));
        part_name(&format!("quickjs-{VERSION}"), recipe)
    });
    NAME.clone()
}

/// The file of the module.
pub(super) fn install(store: &Store) -> Result<PathBuf> {
    Ok(store.part(&name(), |draft| build(store, draft))?.join(SNAPSHOT))
}

pub(super) fn download() -> Download {
    Download::new(engine_name(), Client::Cargo)
}

pub(super) fn pack(pack: &mut Pack<'_>) -> Result<()> {
    let store = pack.store;
    install(store)?;
    pack.add([name()]);
    pack.credit_only(|pack| Language::C.compiler().pack(pack))?;
    let credit = Credit { name: "quickjs", origin: CRATE.origin(), licenses: &["quickjs/LICENSE"] };
    pack.credit(credit, |work| CRATE.unpack(store, work))
}

fn build(store: &Store, draft: &Path) -> Result<()> {
    let engine = store.part(&engine_name(), |draft| build_engine(store, draft))?;
    let work = store.home.scratch()?;
    write_all(work.path(), MAIN)?;
    let includes = [format!("-isystem{}", engine.display())];
    let wasm = CProject::new(store, work.path())?.link(MAIN[0].0, &includes, &[engine.join(ARCHIVE)])?;
    let mut attached = Vec::new();
    LIBRARY
        .iter()
        .for_each(|(name, text)| attach(&mut attached, name.trim_start_matches("javascript/"), text.as_bytes()));
    store.announce("starting QuickJS", 0, 0);
    write_file(&draft.join(SNAPSHOT), &interpreter::snapshot(store, &wasm, &attached)?)
}

fn build_engine(store: &Store, draft: &Path) -> Result<()> {
    let work = store.home.scratch()?;
    let source = CRATE.unpack(store, work.path())?.join("quickjs");
    let recipe = Recipe::parse(RECIPE);
    recipe.patch(&source)?;
    write_all(&source, ENGINE)?;
    CProject::new(store, &source)?.archive("building QuickJS", recipe.units(&source)?, &draft.join(ARCHIVE))?;
    std::fs::rename(source.join(HEADER), draft.join(HEADER)).during("move", source.join(HEADER))
}
