//! What `setup` can be asked for, how far each is from being ready, and what stands in its way.

use super::Language;
use super::clang::zig;
use super::compiler::Addition;
use super::install::Store;
use super::install::download::Download;
use super::install::pack::Pack;
use crate::model::error::{Error, Result};
use std::collections::BTreeSet;

/// A language, or one of its large libraries.
#[derive(Clone, Copy)]
pub(crate) struct Installable {
    pub language: Language,
    pub(super) library: Option<&'static Addition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Readiness {
    Installed,
    /// It only has to be unpacked, which needs no network.
    Prebuilt,
    Missing,
}

impl From<Language> for Installable {
    fn from(language: Language) -> Self {
        Installable { language, library: None }
    }
}

impl std::str::FromStr for Installable {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Installable::library(name).or_else(|_| name.parse::<Language>().map(Installable::from))
    }
}

impl Installable {
    pub(crate) fn libraries() -> impl Iterator<Item = Installable> {
        Language::additions().map(|(language, library)| Installable { language, library: Some(library) })
    }

    pub(super) fn library(name: &str) -> Result<Self> {
        let found = Self::libraries().find(|library| library.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::Input(format!("there is no library {name:?} to install")))
    }

    pub(crate) fn name(self) -> &'static str {
        self.library.map_or(self.language.name(), |library| library.name)
    }

    pub(super) fn install(self, store: &Store) -> Result<()> {
        match self.library {
            Some(library) => (library.install)(store),
            None => self.language.compiler().install(store),
        }
    }

    pub(super) fn pack(self, pack: &mut Pack<'_>) -> Result<()> {
        match self.library {
            Some(library) => (library.pack)(pack),
            None => self.language.compiler().pack(pack),
        }
    }

    /// An error says why this host cannot have it.
    pub(super) fn readiness(self, store: &Store) -> Result<Readiness> {
        let parts = match self.library {
            Some(library) => vec![(library.part)()],
            None => self.language.compiler().parts()?,
        };
        parts.iter().try_fold(Readiness::Installed, |worst, part| Ok(worst.max(readiness_of_part(store, part)?)))
    }

    /// Why it cannot be installed now, if a reason can be seen without the network.
    pub(super) fn obstacles(self, store: &Store) -> Vec<Error> {
        let missing_clients = || {
            let mut downloads = self.language.compiler().downloads()?;
            downloads.extend(self.library.into_iter().flat_map(|library| (library.downloads)()));
            let mut clients = BTreeSet::new();
            for Download { part, client } in downloads {
                clients.extend((readiness_of_part(store, &part)? == Readiness::Missing).then_some(client));
            }
            let work = store.home.scratch()?;
            Ok(clients.into_iter().filter_map(|client| client.check(work.path()).err()).collect())
        };
        self.readiness(store).and_then(|_| missing_clients()).unwrap_or_else(|error| vec![error])
    }
}

fn readiness_of_part(store: &Store, part: &str) -> Result<Readiness> {
    if store.has(part) {
        return Ok(Readiness::Installed);
    }
    let is_at_hand = if part == zig::NAME { zig::installed_package().is_some() } else { store.has_prebuilt(part)? };
    Ok(if is_at_hand { Readiness::Prebuilt } else { Readiness::Missing })
}
