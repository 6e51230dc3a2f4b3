//! What some rows did, in numbers.

use std::ops::{AddAssign, Range};

use rustc_hash::FxHashSet;

use super::Timeline;
use crate::ir::{Entity, EventKind, GlobalId};

/// Net figures: what came and went again within the rows is not counted, nor are debug records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    pub functions_changed: usize,
    pub blocks_added: usize,
    pub blocks_removed: usize,
    pub instructions_added: usize,
    pub instructions_removed: usize,
    /// Changed in place or moved.
    pub instructions_changed: usize,
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Summary) {
        self.functions_changed += other.functions_changed;
        self.blocks_added += other.blocks_added;
        self.blocks_removed += other.blocks_removed;
        self.instructions_added += other.instructions_added;
        self.instructions_removed += other.instructions_removed;
        self.instructions_changed += other.instructions_changed;
    }
}

impl Timeline {
    /// What the rows did to one function.
    pub fn summary(&self, id: GlobalId, rows: Range<usize>) -> Summary {
        let mut summary = Summary::default();
        let [before, after] = [rows.start, rows.end]
            .map(|position| self.function_at(id, position).filter(|own| own.has_body()));
        let Some(either) = before.or(after).filter(|_| self.is_changed(id, rows.clone())) else {
            return summary;
        };
        summary.functions_changed = 1;
        let mut touched = FxHashSet::default();
        let events = self.edits_of(id, rows).flat_map(|(_, edit)| &edit.journal.events);
        let subjects: Vec<Entity> = match (before, after) {
            (Some(_), Some(_)) => {
                let counts = |kind| !matches!(kind, EventKind::Changed | EventKind::Moved(_));
                let events = events.filter(|event| {
                    matches!(event.subject, Entity::Instruction(_)) || counts(event.kind)
                });
                events
                    .map(|event| event.subject)
                    .filter(|subject| touched.insert(*subject))
                    .collect()
            }
            _ => either
                .blocks()
                .map(Entity::from)
                .chain(either.instructions().map(Entity::from))
                .collect(),
        };
        for subject in subjects {
            let [old, new] =
                [before, after].map(|side| side.filter(|function| function.contains(subject)));
            match (subject, old, new) {
                (Entity::Instruction(id), ..)
                    if old.or(new).is_none_or(|function| function[id].is_debug()) => {}
                (Entity::Instruction(_), Some(_), Some(_)) => summary.instructions_changed += 1,
                (Entity::Instruction(_), Some(_), None) => summary.instructions_removed += 1,
                (Entity::Instruction(_), None, Some(_)) => summary.instructions_added += 1,
                (Entity::Block(_), Some(_), None) => summary.blocks_removed += 1,
                (Entity::Block(_), None, Some(_)) => summary.blocks_added += 1,
                _ => {}
            }
        }
        summary
    }
}
