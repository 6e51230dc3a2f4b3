//! Pairs two versions of a function and says what differs.
//!
//! Operands are compared by identity, never by how they print, so renumbering is no change.

mod anchor;
mod calls;
mod compare;
mod edges;
mod lineage;
mod lines;
mod model;
mod overlay;
mod pairing;

pub use anchor::Anchor;
pub use model::*;
pub use overlay::{BlockFacts, overlay};

use std::ops::Range;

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
    before: Module,
    after: Module,
}

impl<'t> Comparison<'t> {
    /// Compares the module before `rows` with the module after them.
    pub fn new(timeline: &'t Timeline, rows: Range<usize>) -> Comparison<'t> {
        Comparison {
            timeline,
            before: timeline.module_at(rows.start),
            after: timeline.module_at(rows.end),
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
        let [before, after] = [&self.before, &self.after].map(|module| Version::of(module, id));
        let pairing = match (before, after) {
            (Some(before), Some(after)) => {
                lineage::pair(self.timeline, id, self.rows.clone(), before.function, after.function)
            }
            _ => Default::default(),
        };
        compare::compare(before, after, &pairing, options)
    }

    /// The call graph as a diff, in which each block is a function.
    pub fn call_graph(&self) -> GraphDiff {
        calls::call_graph(&self.before, &self.after)
    }
}
