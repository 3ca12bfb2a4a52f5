//! The table that turns the site in a frame into lines of a stack trace. The runtime reads it only to print one.
//!
//! A record is three words: where the method's text begins, the line, and the site that it was inlined at, or 0. The
//! text is the class, the method and the file, with a tab between them and a line feed at the end, or only the line
//! feed for a hidden method. The first record holds where the texts begin.

use super::super::bytecode::MethodId;
use super::super::class_path::ORIGINAL;
use super::super::error::{Error, Result};
use super::super::ir::Function;
use super::super::layout::SITE_BITS;
use super::super::symbols::readable;
use super::super::world::World;
use rustc_hash::FxHashMap;

/// The sites of a program have this bit, and those of the library do not.
const OF_PROGRAM: u32 = 1 << (SITE_BITS - 1);
const RECORD_BYTES: usize = 12;

pub struct Sites {
    first: u32,
    records: Vec<[u32; 3]>,
    numbers: FxHashMap<[u32; 3], u32>,
    texts: String,
    text_of: FxHashMap<MethodId, u32>,
}

impl Sites {
    pub fn new(is_program: bool) -> Self {
        Sites {
            first: if is_program { OF_PROGRAM } else { 0 },
            records: vec![[0; 3]],
            numbers: FxHashMap::default(),
            texts: String::new(),
            text_of: FxHashMap::default(),
        }
    }

    pub fn number(&mut self, world: &World, function: &Function, site: usize) -> u32 {
        let site = function.sites[site];
        let caller = site.caller.map_or(0, |caller| self.number(world, function, caller));
        let record = [self.text(world, site.method), site.line.into(), caller];
        *self.numbers.entry(record).or_insert_with(|| {
            self.records.push(record);
            self.first + self.records.len() as u32 - 1
        })
    }

    fn text(&mut self, world: &World, method: MethodId) -> u32 {
        *self.text_of.entry(method).or_insert_with(|| {
            let start = self.texts.len() as u32;
            let class = &world[world[method].class];
            let name = &world.symbols[class.name];
            let member = &world[method].member;
            let method_name = &world.symbols[member.name];
            // A patch that wraps a method shows as that method alone.
            let original = world.symbols.find(&format!("{method_name}{ORIGINAL}")).filter(|_| !class.is_of_program);
            let is_wrapper =
                original.is_some_and(|it| world.own_method(world[method].class, it, member.descriptor).is_some());
            let shown = method_name.strip_suffix(ORIGINAL).filter(|_| !class.is_of_program).unwrap_or(method_name);
            if !world[method].is_hidden && !is_wrapper && !name.starts_with("fuelgauge/runtime/") {
                let file = class.source.map_or("", |source| &world.symbols[source]);
                self.texts += &[name, shown, file].map(|it| readable(it).replace(['\t', '\n'], " ")).join("\t");
            }
            self.texts.push('\n');
            start
        })
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        if self.records.len() >= OF_PROGRAM as usize {
            return Err(Error::Program(format!(
                "the program is past the limit of {OF_PROGRAM} lines that call or check"
            )));
        }
        self.records[0][0] = (self.records.len() * RECORD_BYTES) as u32;
        Ok(self
            .records
            .as_flattened()
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .chain(self.texts.into_bytes())
            .collect())
    }
}
