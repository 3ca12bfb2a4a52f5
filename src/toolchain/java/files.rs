//! Which of a submission's files are programs, and which files each needs.

use crate::model::files::Files;
use crate::model::pattern::byte_pattern;
use crate::toolchain::entry;
use regex::bytes::Regex;
use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::LazyLock;

const MAX_MANIFEST: u64 = 1 << 20;

static JAVA_MAIN: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"\bvoid\s+main\s*\("));
static KOTLIN_MAIN: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"\bfun\s+main\s*\("));
static DECLARED_TYPE: LazyLock<Regex> =
    LazyLock::new(|| byte_pattern(r"\b(?:class|interface|enum|record)\s+([\w$\x80-\xff]+)"));
static WORD: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"[\w$\x80-\xff]+"));

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Java,
    Kotlin,
    Class,
    Jar,
}

impl Kind {
    pub(super) fn of(name: &str) -> Option<Kind> {
        let extension = Path::new(name).extension()?;
        let kinds = [("java", Kind::Java), ("kt", Kind::Kotlin), ("class", Kind::Class), ("jar", Kind::Jar)];
        kinds.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, kind)| kind)
    }

    /// Build tools keep their tests and their own jars in these folders.
    pub(super) fn files(self, files: &Files) -> impl Iterator<Item = (&str, &[u8])> {
        let is_apart =
            |name: &str| ["/src/test/", "/gradle/wrapper/", "/.mvn/"].iter().any(|it| format!("/{name}").contains(it));
        files.iter().filter(move |(name, _)| Kind::of(name) == Some(self) && !is_apart(name))
    }
}

pub(super) fn stem(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}

/// A class that another program uses is taken for a part of that, although it has a `main` to try it out.
pub(super) fn java_programs(files: &Files) -> Vec<&str> {
    let all: Vec<_> = Kind::Java.files(files).filter(|(_, it)| JAVA_MAIN.is_match(it)).map(|(name, _)| name).collect();
    let sources = Source::all(files);
    let parts: Vec<_> = all.iter().flat_map(|entry| needed(&sources, files, entry).into_iter().skip(1)).collect();
    let free = entry::scripts(all.clone(), &parts);
    match () {
        _ if !free.is_empty() => free,
        _ if !all.is_empty() => entry::scripts(all, &[]),
        _ => Kind::Jar.files(files).filter(|(_, jar)| main_class_of(jar).is_some()).map(|(name, _)| name).collect(),
    }
}

pub(super) fn kotlin_programs(files: &Files) -> Vec<&str> {
    let all = Kind::Kotlin.files(files).filter(|(_, source)| KOTLIN_MAIN.is_match(source)).map(|(name, _)| name);
    let all: Vec<_> = all.collect();
    if all.is_empty() { java_programs(files) } else { entry::scripts(all, &[]) }
}

/// As with javac's source path, a file that nothing names is left out. It may be a draft or a test.
pub(super) fn java_units<'a>(files: &'a Files, entry: &'a str) -> Vec<&'a str> {
    needed(&Source::all(files), files, entry)
}

/// Any Kotlin file can add functions to its package, so only other programs are left out.
pub(super) fn kotlin_units<'a>(files: &'a Files, entry: &'a str) -> Vec<&'a str> {
    let kotlin = Kind::Kotlin.files(files).filter(|(_, source)| !KOTLIN_MAIN.is_match(source));
    let java = Kind::Java.files(files).filter(|(name, _)| stem(name) != "module-info");
    [entry].into_iter().chain(kotlin.chain(java).map(|(name, _)| name).filter(|name| *name != entry)).collect()
}

struct Source<'a> {
    name: &'a str,
    words: BTreeSet<&'a [u8]>,
    declared: BTreeSet<&'a [u8]>,
}

impl<'a> Source<'a> {
    fn new(name: &'a str, text: &'a [u8]) -> Self {
        let words = WORD.find_iter(text).map(|word| word.as_bytes()).collect();
        let declared = DECLARED_TYPE.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_bytes())).collect();
        Source { name, words, declared }
    }

    fn all(files: &'a Files) -> Vec<Self> {
        Kind::Java.files(files).map(|(name, text)| Source::new(name, text)).collect()
    }
}

/// The entry, and then the files that are named after a word in a needed one, or that declare a type which is missing.
fn needed<'a>(sources: &[Source<'a>], files: &'a Files, entry: &'a str) -> Vec<&'a str> {
    if matches!(Kind::of(entry), Some(Kind::Class | Kind::Jar)) {
        return vec![entry];
    }
    let others = sources.iter().filter(|source| source.name != entry).collect();
    [vec![entry], named_by(Source::new(entry, files.get(entry).unwrap_or_default()), others)].concat()
}

/// The files that are needed by code which is not among them.
pub(super) fn needed_by<'a>(files: &'a Files, code: &str) -> Vec<&'a str> {
    let sources = Source::all(files);
    let needed = named_by(Source::new("", code.as_bytes()), sources.iter().collect());
    sources.iter().map(|source| source.name).filter(|name| needed.contains(name)).collect()
}

fn named_by<'a>(first: Source<'a>, mut others: Vec<&Source<'a>>) -> Vec<&'a str> {
    let Source { mut words, mut declared, .. } = first;
    let own_types = declared.clone();
    let mut chosen = Vec::new();
    loop {
        let is_named = |source: &&Source<'_>| {
            let name = stem(source.name).as_bytes();
            words.contains(name) && !own_types.contains(name)
        };
        let has_missing =
            |source: &&Source<'_>| source.declared.iter().any(|it| words.contains(it) && !declared.contains(it));
        let Some(next) = others.iter().position(is_named).or_else(|| others.iter().position(has_missing)) else {
            return chosen;
        };
        let next = others.remove(next);
        words.extend(&next.words);
        declared.extend(&next.declared);
        chosen.push(next.name);
    }
}

/// What a jar's manifest names as the class to start.
pub(super) fn main_class_of(jar: &[u8]) -> Option<String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(jar)).ok()?;
    let manifest = std::io::read_to_string(archive.by_name("META-INF/MANIFEST.MF").ok()?.take(MAX_MANIFEST)).ok()?;
    // A long line goes on in the next, after a space.
    let manifest = manifest.replace("\r\n", "\n").replace("\n ", "");
    manifest.lines().find_map(|line| Some(line.strip_prefix("Main-Class:")?.trim().to_owned()))
}
