//! The memory that a module starts with: its classes, their static fields and its literals.

use super::super::bytecode::{ClassId, Constant, Element};
use super::super::error::Result;
use super::super::layout::{ALIGNMENT, ELEMENTS, LENGTH, STATIC_DATA, class, state, traits};
use super::super::symbols::{Symbol, to_utf16};
use super::super::types::{Primitive, STRING, Storage};
use super::World;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const STRING_SIZE: u32 = 16;
const SEEDS_TRIED: u32 = 200;

#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    pub start: u32,
    pub bytes: Vec<u8>,
    /// The words of the library's memory that a program changes.
    pub patches: BTreeMap<u32, u32>,
    literals: FxHashMap<Symbol, u32>,
    /// These wait for the classes that their headers name.
    unwritten_literals: Vec<Symbol>,
    finished_classes: usize,
}

impl Default for Image {
    fn default() -> Self {
        Image {
            start: STATIC_DATA,
            bytes: Vec::new(),
            patches: BTreeMap::new(),
            literals: FxHashMap::default(),
            unwritten_literals: Vec::new(),
            finished_classes: 0,
        }
    }
}

impl Image {
    pub fn end(&self) -> u32 {
        self.start + self.bytes.len() as u32
    }

    /// Forgets what was written, which a snapshot now holds, and goes on above that.
    pub fn restart_at(&mut self, start: u32) {
        self.start = start;
        self.bytes = Vec::new();
    }

    pub fn allocate(&mut self, size: u32) -> u32 {
        let address = self.end();
        self.bytes.resize(self.bytes.len() + size.next_multiple_of(ALIGNMENT) as usize, 0);
        address
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        self.bytes[(address - self.start) as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// `None` outside the part that is being written.
    pub fn word(&self, address: u32) -> Option<u32> {
        self.bytes.get(address.checked_sub(self.start)? as usize..)?.first_chunk().copied().map(u32::from_le_bytes)
    }

    pub fn set_word(&mut self, address: u32, value: u32) {
        if address < self.start {
            self.patches.insert(address, value);
        } else {
            self.write(address, &value.to_le_bytes());
        }
    }

    /// The address of a list that 0 ends. An empty one is at 0.
    pub fn list(&mut self, words: &[u32]) -> u32 {
        if words.is_empty() {
            return 0;
        }
        let address = self.allocate(4 * (words.len() as u32 + 1));
        (address..).step_by(4).zip(words).for_each(|(place, &word)| self.set_word(place, word));
        address
    }

    /// The address of the one `String` for this text.
    pub fn literal(&mut self, text: Symbol) -> u32 {
        self.literals.get(&text).copied().unwrap_or_else(|| {
            let address = self.allocate(STRING_SIZE);
            self.literals.insert(text, address);
            self.unwritten_literals.push(text);
            address
        })
    }
}

impl World {
    pub fn literal(&mut self, text: &str) -> u32 {
        let text = self.symbols.intern(text);
        self.image.literal(text)
    }

    pub(super) fn write_class(&mut self, id: ClassId) {
        let own = self[id].clone();
        let text = self.symbols.shared(own.name);
        let (name, size, references) = match own.component {
            Some(component) => {
                self.image.set_word(self[component].address + class::ARRAY, own.address);
                let element = self.element_of(id);
                (0, !element.shift(), u32::from(element == Storage::Reference))
            }
            None => {
                let name = self.literal(&text.replace('/', "."));
                (name, own.size.next_multiple_of(ALIGNMENT), self.image.list(&own.references))
            }
        };
        let has = |is_so: bool, bit: u32| if is_so { bit } else { 0 };
        let flags = u32::from(own.flags)
            | has(Primitive::named(&text).is_some(), traits::PRIMITIVE)
            | has(own.is_of_program, traits::OF_PROGRAM)
            | has(self.has_default_methods(id), traits::HAS_DEFAULT_METHODS)
            | (own.nesting as u32) << traits::NESTING_SHIFT;
        let address = |class: Option<ClassId>| class.map_or(0, |class| self[class].address);
        let mut words = vec![
            (class::STATE, if own.has_initializer { state::UNREACHED } else { state::READY }),
            (class::NAME, name),
            (class::PARENT, address(own.parent)),
            (class::SIZE, size),
            (class::REFERENCES, references),
            (class::COMPONENT, address(own.component)),
            (class::FLAGS, flags),
            (class::NEXT, address(id.0.checked_sub(1).map(ClassId))),
        ];
        let listed =
            self.lineage(id).map(|it| &self[it]).filter(|it| (1..=class::LISTED_ANCESTORS).contains(&it.depth));
        words.extend(listed.map(|ancestor| (class::ANCESTORS + 4 * (ancestor.depth - 1), ancestor.address)));
        let direct: Vec<_> = own.direct_interfaces.iter().map(|&interface| self[interface].address).collect();
        words.push((class::DIRECT_INTERFACES, self.image.list(&direct)));
        words.into_iter().for_each(|(offset, word)| self.image.set_word(own.address + offset, word));
        if own.can_have_instances() && !own.interfaces.is_empty() {
            self.write_interface_table(id);
        }
        for field in own.fields.into_iter().filter(|_| own.is_of_program) {
            let bits = match self[field].member.value {
                Some(Element::Constant(Constant::Bits(_, bits))) if self[field].storage != Storage::Reference => bits,
                Some(Element::Constant(Constant::Text(text))) => self.image.literal(text).into(),
                _ => continue,
            };
            self.image.write(self[field].offset, &bits.to_le_bytes()[..1 << self[field].storage.shift()]);
        }
    }

    pub fn element_of(&self, array: ClassId) -> Storage {
        Storage::of(self.class_name(array).get(1..).unwrap_or_default()).unwrap_or(Storage::Reference)
    }

    fn write_interface_table(&mut self, id: ClassId) {
        let interfaces = self[id].interfaces.clone();
        let addresses: Vec<_> = interfaces.iter().map(|&interface| self[interface].address).collect();
        let seed = perfect_seed(&addresses);
        let table = self.image.allocate(4 << (32 - seed % 32));
        self.image.set_word(self[id].address + class::INTERFACE_SEED, seed);
        self.image.set_word(self[id].address + class::INTERFACE_TABLE, table);
        for (interface, address) in interfaces.into_iter().zip(addresses) {
            let methods = self.image.allocate(4 + 4 * self[interface].slots.len() as u32);
            self.image.set_word(methods, address);
            self.image.set_word(table + 4 * entry(address, seed), methods);
            self[id].interface_methods.push(methods + 4);
        }
    }

    /// Writes what had to wait until `Class` and `String` were loaded.
    pub fn finish_image(&mut self) -> Result<()> {
        let [of_class, of_string, of_bytes] = ["java/lang/Class", STRING, "[B"].map(|name| self.known_class(name));
        let [of_class, of_string, of_bytes] = [of_class?, of_string?, of_bytes?].map(|class| self[class].address);
        let value = self.known_field(STRING, "value")?.offset;
        let coder = self.known_field(STRING, "coder")?.offset;
        let newest = self.known_field("fuelgauge/runtime/Collector", "newestClass")?.offset;
        for class in &self.classes[self.image.finished_classes..] {
            self.image.set_word(class.address, of_class);
            self.image.set_word(newest, class.address);
        }
        self.image.finished_classes = self.classes.len();
        for text in std::mem::take(&mut self.image.unwritten_literals) {
            let units = to_utf16(&self.symbols[text]);
            let width = if units.iter().all(|&unit| unit < 0x100) { 1 } else { 2 };
            let bytes: Vec<_> = units.iter().flat_map(|unit| unit.to_le_bytes().into_iter().take(width)).collect();
            let image = &mut self.image;
            let string = image.literals[&text];
            let array = image.allocate(ELEMENTS + bytes.len() as u32);
            image.set_word(array, of_bytes);
            image.set_word(array + LENGTH, bytes.len() as u32);
            image.write(array + ELEMENTS, &bytes);
            image.set_word(string, of_string);
            image.set_word(string + value, array);
            image.write(string + coder, &[width as u8 - 1]);
        }
        Ok(())
    }
}

fn entry(interface: u32, seed: u32) -> u32 {
    interface.wrapping_mul(seed).wrapping_shr(seed)
}

/// A seed that gives each address an entry of its own, in as small a table as can be found.
fn perfect_seed(addresses: &[u32]) -> u32 {
    let least_bits = addresses.len().next_power_of_two().ilog2().max(1);
    let seeds = (least_bits..32).flat_map(|bits| {
        (1..=SEEDS_TRIED).map(move |attempt| attempt.wrapping_mul(0x9e37_79b9).rotate_left(attempt) & !31 | (32 - bits))
    });
    let is_perfect = |&seed: &u32| {
        let mut entries: Vec<_> = addresses.iter().map(|&address| entry(address, seed)).collect();
        entries.sort_unstable();
        entries.windows(2).all(|pair| pair[0] != pair[1])
    };
    seeds.into_iter().find(is_perfect).expect("a large table has room for every address")
}
