//! Pairs two versions of a function and says what differs.
//!
//! Operands are compared by identity, never by how they print, so renumbering is no change.

mod anchor;
mod calls;
mod compare;
mod content;
mod dataflow;
mod edges;
mod folding;
mod lineage;
mod lines;
mod matcher;
mod matching;
mod model;
mod overlay;
mod pair;
mod pairing;
mod structure;

pub use anchor::Anchor;
pub use folding::Folded;
pub use matching::Matching;
pub use model::*;
pub use overlay::{BlockFacts, overlay};
pub use pair::{FunctionPair, Side};

use std::ops::Range;
use std::rc::Rc;

use pairing::Version;

use crate::ir::{GlobalId, Module};
use crate::timeline::Timeline;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Shows and compares debug locations and debug records.
    pub debug_info: bool,
}

/// Two positions of a timeline.
pub struct Comparison<'t> {
    timeline: &'t Timeline,
    rows: Range<usize>,
    before: Rc<Module>,
    after: Rc<Module>,
}

impl<'t> Comparison<'t> {
    /// Compares the module before `rows` with the module after them.
    pub fn new(timeline: &'t Timeline, rows: Range<usize>) -> Comparison<'t> {
        Comparison {
            timeline,
            before: timeline.module_at(rows.start).into(),
            after: timeline.module_at(rows.end).into(),
            rows,
        }
    }

    pub fn before(&self) -> &Module {
        &self.before
    }

    pub fn after(&self) -> &Module {
        &self.after
    }

    /// `None` if the function has a body on neither side.
    pub fn function(&self, id: GlobalId, options: DiffOptions) -> Option<GraphDiff> {
        Some(self.pair(id)?.diff(options))
    }

    /// `None` if the function has a body on neither side.
    pub fn pair(&self, id: GlobalId) -> Option<FunctionPair> {
        let pairing = match [&self.before, &self.after].map(|module| Version::of(module, id)) {
            [Some(before), Some(after)] => {
                lineage::pair(self.timeline, id, self.rows.clone(), before.function, after.function)
            }
            [None, None] => return None,
            _ => Default::default(),
        };
        Some(FunctionPair {
            modules: [self.before.clone(), self.after.clone()],
            ids: [Some(id); 2],
            pairing,
        })
    }

    /// The call graph as a diff, in which each block is a function.
    pub fn call_graph(&self) -> GraphDiff {
        let is_same = |[id, _]: [GlobalId; 2]| {
            self.before
                .function(id)
                .zip(self.after.function(id))
                .is_some_and(|(old, new)| Rc::ptr_eq(old, new))
        };
        calls::call_graph(
            [&self.before, &self.after],
            &|id| self.before.function(id).map(|_| id),
            &is_same,
        )
    }
}
