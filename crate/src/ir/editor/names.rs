//! Gives out names that nothing else has.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Dialect, Function, Module, Name, Symbol};

/// Knows the names of a module's globals, and of the blocks and values of some of its functions.
#[derive(Default)]
pub struct NameManager {
    taken: FxHashSet<Symbol>,
    /// Given out by [`NameManager::fresh`], and not yet asked for by the thing they were made for.
    reserved: FxHashSet<Symbol>,
    counters: FxHashMap<String, u32>,
}

impl NameManager {
    /// Keeps new names clear of the blocks and values of `function`.
    pub fn reserve(&mut self, function: &Function) {
        let parameters = function.parameters.iter().map(|parameter| parameter.name);
        let blocks = function.blocks().map(|block| function[block].name);
        let values = function.instructions().map(|id| function[id].name);
        self.taken.reserve(function.block_count() + function.instruction_count() / 2);
        self.taken.extend(parameters.chain(blocks).chain(values).filter_map(|name| match name {
            Name::Text(symbol) => Some(symbol),
            _ => None,
        }));
    }

    /// `prefix` and the first count from 0 that gives a free name.
    pub fn fresh(&mut self, module: &Module, prefix: &str) -> Name {
        let mut count = self.counters.get(prefix).copied().unwrap_or(0);
        loop {
            let candidate = spelled(module, &format!("{prefix}{count}"));
            count += 1;
            if self.claim(module, candidate) {
                self.counters.insert(prefix.to_owned(), count);
                self.reserved.insert(candidate);
                return Name::Text(candidate);
            }
        }
    }

    /// `wanted` if it is free, and otherwise `wanted` with a count.
    pub fn unique(&mut self, module: &Module, wanted: Symbol) -> Name {
        let wanted = spelled(module, module.context().text(wanted));
        if self.reserved.remove(&wanted) || self.claim(module, wanted) {
            return Name::Text(wanted);
        }
        let Name::Text(counted) =
            self.fresh(module, &format!("{}.", module.context().text(wanted)))
        else {
            unreachable!("a fresh name is a text")
        };
        self.unique(module, counted)
    }

    fn claim(&mut self, module: &Module, symbol: Symbol) -> bool {
        !module.has_global_named(Name::Text(symbol)) && self.taken.insert(symbol)
    }
}

/// SPIR-V's ids have only letters, digits and underscores.
fn spelled(module: &Module, name: &str) -> Symbol {
    match module.dialect() {
        Dialect::Spirv => {
            module.context().symbol(&name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
        }
        Dialect::Llvm => module.context().symbol(name),
    }
}
