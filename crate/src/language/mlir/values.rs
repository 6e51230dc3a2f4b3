//! The names of values, each of which holds within one region.

use std::ops::Range;

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Scopes<'t> {
    bindings: FxHashMap<&'t str, Binding>,
    /// What each name meant before it was bound.
    shadowed: Vec<(&'t str, Option<Binding>)>,
}

#[derive(Clone)]
pub(super) struct Binding {
    /// Of the listing. `%0:2` names two.
    pub values: Range<usize>,
    /// The text has come to its definition. In a graph a use may come first.
    pub is_defined: bool,
}

/// A point to which [`Scopes::leave`] goes back.
pub(super) struct Mark(usize);

impl<'t> Scopes<'t> {
    pub fn enter(&self) -> Mark {
        Mark(self.shadowed.len())
    }

    pub fn leave(&mut self, mark: Mark) {
        for (name, earlier) in self.shadowed.drain(mark.0..).rev() {
            match earlier {
                Some(binding) => self.bindings.insert(name, binding),
                None => self.bindings.remove(name),
            };
        }
    }

    pub fn bind(&mut self, name: &'t str, binding: Binding) {
        self.shadowed.push((name, self.bindings.insert(name, binding)));
    }

    pub fn get(&mut self, name: &'t str) -> Option<&mut Binding> {
        self.bindings.get_mut(name)
    }
}
