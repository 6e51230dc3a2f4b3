//! The life of one instruction or block.

use std::rc::Rc;

use super::Timeline;
use crate::ir::{Describer, Entity, EventKind, Function, GlobalId, Origin};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HistoryEntry {
    pub row: usize,
    pub pass: Rc<str>,
    pub kind: EventKind,
    /// "created from %sum", "merged into %entry"
    pub what: String,
    /// The remark that says why.
    pub why: Option<String>,
}

impl Timeline {
    /// Everything that any row did to `entity` of the function `id`.
    pub fn history(&self, id: GlobalId, entity: Entity) -> Vec<HistoryEntry> {
        let mut entries: Vec<HistoryEntry> = Vec::new();
        let mut before = self.start.function(id);
        for (step, edit) in self.edits_of(id, 0..self.row_count) {
            let Some(after) = edit.after.as_ref().and_then(|global| global.as_function()) else {
                continue;
            };
            let mut events: Vec<_> =
                edit.journal.events.iter().filter(|event| event.subject == entity).collect();
            // What a pass does to something that it has just made, or is about to delete, is noise.
            if events
                .iter()
                .any(|event| !matches!(event.kind, EventKind::Changed | EventKind::Moved(_)))
            {
                events.retain(|event| {
                    !matches!(event.kind, EventKind::Changed | EventKind::Moved(_))
                });
            }
            for event in events {
                let versions = [after, before.unwrap_or(after)].map(|version| &**version);
                let why =
                    event.remark.map(|index| edit.journal.remarks[index as usize].message.clone());
                let entry = HistoryEntry {
                    row: step.row,
                    pass: step.pass.clone(),
                    kind: event.kind,
                    what: self.describe(event.kind, versions),
                    why,
                };
                if entries.last() != Some(&entry) {
                    entries.push(entry);
                }
            }
            before = Some(after);
        }
        entries
    }

    /// Words for an event. Names are looked up in the first of `versions` that has them.
    pub(crate) fn describe(&self, kind: EventKind, versions: [&Function; 2]) -> String {
        let say = |entity: Option<Entity>| {
            let function = versions
                .into_iter()
                .find(|version| entity.is_none_or(|entity| version.contains(entity)));
            Describer { module: &self.start, function: function.unwrap_or(versions[0]) }
        };
        let name = |entity: Entity| say(Some(entity)).entity(entity);
        match kind {
            EventKind::Created(Origin::CreatedFrom(source)) => {
                format!("created from {}", name(source))
            }
            EventKind::Created(Origin::ClonedFrom(source)) => {
                format!("cloned from {}", name(source))
            }
            EventKind::Created(Origin::SplitFrom(source)) => {
                format!("split from {}", name(source.into()))
            }
            EventKind::Created(Origin::InlinedFrom(callee)) => {
                format!("inlined from {}", say(None).global(callee))
            }
            EventKind::Changed => "changed".into(),
            EventKind::Moved(source) => format!("moved from {}", name(source.into())),
            EventKind::ReplacedBy(value) => format!(
                "replaced by {}",
                value.as_entity().map_or_else(|| say(None).value(value), name)
            ),
            EventKind::MergedInto(heir) => format!("merged into {}", name(heir.into())),
            EventKind::Removed => "removed".into(),
        }
    }
}
