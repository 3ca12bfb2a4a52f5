//! From what the checked run has recorded to faults in a beginner's words.

use crate::model::files::Files;
use crate::model::memory_faults::{MemoryFault, MemoryFaultKind as Kind, SourceLine};
use crate::model::pattern::pattern;
use crate::model::text::{decode, printable};
use crate::sandbox::Outcome;
use crate::toolchain::sources::is_code;
use regex::Regex;
use std::sync::LazyLock;

const FILE: &str = ".fuelgauge-memory";
const MOST_FAULTS: usize = 20;

/// The sandbox itself stops an access that is far from any object.
static TRAP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^runtime error: (null pointer dereference|memory access out of bounds)(?:.* at (.+:\d+)$)?")
});

/// One record of `guests/runtime/memory_check/faults.c`.
#[derive(Default)]
struct Record {
    /// Such as `read` or `delete[]`.
    action: String,
    site: Option<SourceLine>,
    allocated: Option<SourceLine>,
    freed: Option<SourceLine>,
    /// That of the variable, or of the function that allocated the block.
    name: String,
    /// The bytes of an access, or the blocks of a leak.
    count: u64,
    /// From the start of the object, if one was found.
    offset: Option<i64>,
    size: i64,
}

/// `renamed` is the name that the compiler knew a lone source by, and the user's own.
pub(super) fn read(checked: &Outcome, sources: &Files, renamed: Option<&(String, String)>) -> Vec<MemoryFault> {
    let place = |text: &str| {
        let (file, line) = text.rsplit_once(':')?;
        let file = renamed.filter(|(fixed, _)| fixed == file).map_or(file, |(_, own)| own);
        Some(SourceLine { file: printable(file), line: line.parse().ok()? })
    };
    let text = String::from_utf8_lossy(checked.files.get(FILE).unwrap_or_default());
    let fields: Vec<_> = text.split('\0').collect();
    let recorded = fields.as_chunks().0.iter().take(MOST_FAULTS).filter_map(|fields: &[&str; 10]| {
        let [kind, action, site, allocated, freed, name, count, address, start, size] = *fields;
        let [address, start, size] = [address, start, size].map(|it| it.parse::<u32>().map_or(0, i64::from));
        let mut record = Record {
            action: printable(action),
            site: place(site),
            allocated: place(allocated),
            freed: place(freed),
            name: printable(name),
            count: count.parse().ok()?,
            offset: (start != 0).then_some(address - start),
            size,
        };
        record.find_variable(sources);
        Some(record.into_fault(serde_json::from_value(kind.into()).ok()?))
    });
    let trapped = checked.report.message.as_deref().and_then(|message| TRAP.captures(message)).map(|parts| {
        let record = Record { site: parts.get(2).and_then(|site| place(site.as_str())), ..Record::default() };
        record.into_fault(if parts[1].starts_with("null") { Kind::NullPointer } else { Kind::WildPointer })
    });
    recorded.chain(trapped).collect()
}

impl Record {
    /// The compiler keeps a variable's name, and a local one's line, but not its file. So the sources are searched.
    fn find_variable(&mut self, sources: &Files) {
        if self.allocated.is_some() || self.name.is_empty() {
            return;
        }
        let (name, line) = match self.name.rsplit_once(':').and_then(|(name, line)| Some((name, line.parse().ok()?))) {
            Some((name, line)) => (name, Some::<u32>(line)),
            None => (self.name.as_str(), None),
        };
        // The optimizer adds to the name of an inlined variable, and C puts its function's name before a static one.
        let mut parts =
            name.split(['.', ':']).filter(|part| part.len() > 1 || line.is_none() || name.starts_with(*part));
        let name = if line.is_some() { parts.next() } else { parts.next_back() }.unwrap_or_default().to_owned();
        let word =
            pattern(&format!(r"\b{}\b\s*{}", regex::escape(&name), if line.is_some() { "" } else { r"[\[=;,{]" }));
        let mut files: Vec<_> = sources.iter().filter(|(file, _)| is_code(file)).collect();
        files.sort_by_key(|(file, _)| self.site.as_ref().is_none_or(|site| site.file != *file));
        self.allocated = files.into_iter().find_map(|(file, text)| {
            let text = decode(text);
            // A directive before the text may have set its lines' numbers.
            let text = text.split_once("#line 1\n").map_or(&*text, |(_, numbered)| numbered);
            let mut lines = (1..).zip(text.lines()).filter(|(number, _)| line.is_none_or(|line| line == *number));
            Some(SourceLine { file: printable(file), line: lines.find(|(_, text)| word.is_match(text))?.0 })
        });
        self.name = if self.allocated.is_some() && !name.is_empty() { name } else { String::new() };
    }

    fn into_fault(self, kind: Kind) -> MemoryFault {
        let place = self.site.as_ref().map(|site| format!("{site}: ")).unwrap_or_default();
        let message = format!("{place}{}", self.explanation(kind));
        let (file, line) = self.site.map(|site| (site.file, site.line)).unzip();
        MemoryFault { kind, file, line, allocated: self.allocated, freed: self.freed, message }
    }

    fn explanation(&self, kind: Kind) -> String {
        let at = |words: &str, place: &Option<SourceLine>| {
            place.as_ref().map(|it| format!("{words} at {it}")).unwrap_or_default()
        };
        let access = if self.action == "write" { "writes to" } else { "reads" };
        let Record { action, name, size, .. } = self;
        let block =
            format!("a block of {}{}", counted(*size as u64, "byte"), at(" that was allocated", &self.allocated));
        let variable = |kind: &str| match name.is_empty() {
            true => format!("a {kind} array or variable"),
            false => format!("the {kind} variable `{name}`{}", at(", declared", &self.allocated)),
        };
        match kind {
            Kind::HeapOverflow => self.overrun(&block),
            Kind::StackOverflow => self.overrun(&variable("local")),
            Kind::GlobalOverflow => self.overrun(&variable("global")),
            Kind::UseAfterFree => {
                format!("{access} memory that is no longer yours: {block} had been freed{}", at("", &self.freed))
            }
            Kind::UseAfterScope => format!("{access} {}, which ended with the braces around it", variable("local")),
            Kind::UseAfterReturn => format!("{access} {}, which ended when its function returned", variable("local")),
            Kind::DoubleFree => {
                format!("frees the same memory twice: {block} had already been freed{}", at("", &self.freed))
            }
            Kind::BadFree if self.offset.is_some() => {
                format!("gives `{action}` a pointer into the middle of {block}; it needs the start")
            }
            Kind::BadFree => format!("gives `{action}` a pointer that did not come from `malloc` or `new`"),
            Kind::MismatchedFree if name.is_empty() => {
                format!("deletes {block} as a smaller type; its base class needs a virtual destructor")
            }
            Kind::MismatchedFree => format!(
                "uses `{action}` on memory from `{name}`{}; `free` goes with `malloc`, `delete` with `new`, and `delete[]` with `new[]`",
                at("", &self.allocated)
            ),
            Kind::NullPointer => "uses a pointer that is NULL".into(),
            Kind::WildPointer => "uses a pointer that was never set, or an index far outside its array".into(),
            Kind::Leak => format!(
                "memory that is allocated here is never freed: {} in {}",
                counted(*size as u64, "byte"),
                counted(self.count, "block")
            ),
        }
    }

    fn overrun(&self, object: &str) -> String {
        let verb = if self.action == "write" { "writes" } else { "reads" };
        let Some(offset) = self.offset else { return format!("{verb} outside {object}") };
        let side = if offset < 0 { "before the start" } else { "past the end" };
        let each = self.count.clamp(1, 1 << 32) as i64;
        // An access of one element's size is taken for indexing.
        let indices = (each <= 8 && offset % each == 0 && self.size % each == 0 && self.size > each)
            .then(|| format!(": the index is {}, and the valid ones are 0 to {}", offset / each, self.size / each - 1));
        format!("{verb} {side} of {object}{}", indices.unwrap_or_default())
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
