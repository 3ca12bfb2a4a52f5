//! Which member a name stands for, and which method a virtual call runs.

use super::super::bytecode::{ClassId, FieldId, MethodId, flag};
use super::super::symbols::Symbol;
use super::World;

impl World {
    pub fn own_method(&self, class: ClassId, name: Symbol, descriptor: Symbol) -> Option<MethodId> {
        self[class].methods.iter().copied().find(|&method| self[method].member.is(name, descriptor))
    }

    pub fn resolve_field(&self, class: ClassId, name: Symbol, descriptor: Symbol) -> Option<FieldId> {
        let own = |class: ClassId| self[class].fields.iter().copied().find(|&it| self[it].member.is(name, descriptor));
        let direct = |class: ClassId| self[class].direct_interfaces.iter().find_map(|&interface| own(interface));
        let inherited = || self[class].interfaces.iter().find_map(|&interface| own(interface));
        self.lineage(class).find_map(|class| own(class).or_else(|| direct(class))).or_else(inherited)
    }

    pub fn resolve_method(&self, class: ClassId, name: Symbol, descriptor: Symbol) -> Option<MethodId> {
        let declared = self.lineage(class).find_map(|class| self.own_method(class, name, descriptor));
        declared.or_else(|| self.method_of_interfaces(class, name, descriptor))
    }

    /// The method that a call of `selector` runs on an instance of `class`.
    pub fn select(&self, class: ClassId, selector: MethodId) -> Option<MethodId> {
        let member = &self[selector].member;
        let chosen = match self[selector].slot {
            None => selector,
            Some(slot) if !self[self[selector].class].is_interface() => *self[class].slots.get(slot as usize)?,
            Some(_) => {
                let mut declared =
                    self.lineage(class).filter_map(|class| self.own_method(class, member.name, member.descriptor));
                let declared = declared.find(|&method| !self[method].member.has(flag::STATIC | flag::PRIVATE));
                declared.or_else(|| self.method_of_interfaces(class, member.name, member.descriptor))?
            }
        };
        (!self[chosen].member.has(flag::ABSTRACT)).then_some(chosen)
    }

    /// Of the methods that no other overrides, one with a body if there is one.
    fn method_of_interfaces(&self, class: ClassId, name: Symbol, descriptor: Symbol) -> Option<MethodId> {
        let declared = self[class].interfaces.iter().filter_map(|&it| self.own_method(it, name, descriptor));
        let declared: Vec<_> = declared.filter(|&method| self[method].slot.is_some()).collect();
        let overrides =
            |lower: MethodId, upper: MethodId| self[self[lower].class].interfaces.contains(&self[upper].class);
        let lowest = declared.iter().copied().filter(|&method| !declared.iter().any(|&other| overrides(other, method)));
        lowest.min_by_key(|&method| self[method].member.has(flag::ABSTRACT))
    }
}
