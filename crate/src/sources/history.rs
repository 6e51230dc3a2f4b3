//! The life of one instruction, block or global in a run, from the editor's journals.

use rustc_hash::FxHashSet;

use crate::ir::{self, BlockId, Describer, Entity, EventKind, Function, GlobalId, Journal, Origin};
use crate::manager::Recording;
use crate::timeline::Event;
use crate::wording::plural;

/// Everything that any row did to `entity` of the function `id`.
pub(super) fn of_entity(recording: &Recording, id: GlobalId, entity: Entity) -> Vec<Event> {
    let mut history: Vec<Event> = Vec::new();
    let mut latest = recording.start().function(id);
    for (step, edit) in recording.edits_of(id, 0..recording.row_count()) {
        let Some(after) = edit.after.as_ref().and_then(|global| global.as_function()) else {
            continue;
        };
        let before = latest.replace(after).unwrap_or(after);
        let mut found: Vec<(String, Option<u32>)> = telling_events(&edit.journal, entity)
            .map(|event| (describe(recording, event.kind, [after, before]), event.remark))
            .collect();
        if let Entity::Block(block) = entity {
            found.extend(edits_within(&edit.journal, block, [before, after]));
        }
        for (what, remark) in found {
            let detail = remark.map(|index| edit.journal.remarks[index as usize].message.clone());
            let event = Event { step: step.row, what, detail, anchor: entity.into() };
            if history.last() != Some(&event) {
                history.push(event);
            }
        }
    }
    history
}

pub(super) fn of_global(recording: &Recording, id: GlobalId) -> Vec<Event> {
    let edits = recording.edits_of(id, 0..recording.row_count());
    let events = edits.filter(|(_, edit)| !edit.changes.is_empty()).map(|(step, edit)| Event {
        step: step.row,
        what: if edit.after.is_some() { "edited it" } else { "removed it" }.into(),
        detail: edit.journal.remarks.first().map(|remark| remark.message.clone()),
        anchor: id.into(),
    });
    events.collect()
}

/// Words for an event. Names are looked up in the first of `versions` that has them.
pub(super) fn describe(recording: &Recording, kind: EventKind, versions: [&Function; 2]) -> String {
    let say = |function| Describer { module: recording.start(), function };
    let name = |entity: Entity| {
        let holder = versions.into_iter().find(|version| version.contains(entity));
        say(holder.unwrap_or(versions[0])).entity(entity)
    };
    match kind {
        EventKind::Created(Origin::CreatedFrom(source)) => format!("created from {}", name(source)),
        EventKind::Created(Origin::ClonedFrom(source)) => format!("cloned from {}", name(source)),
        EventKind::Created(Origin::SplitFrom(source)) => {
            format!("split from {}", name(source.into()))
        }
        EventKind::Created(Origin::InlinedFrom(callee)) => {
            format!("inlined from {}", say(versions[0]).global(callee))
        }
        EventKind::Changed => "changed".into(),
        EventKind::Moved(source) => format!("moved from {}", name(source.into())),
        EventKind::ReplacedBy(value) => {
            let value = value.as_entity().map_or_else(|| say(versions[0]).value(value), name);
            format!("replaced by {value}")
        }
        EventKind::MergedInto(target) => format!("merged into {}", name(target.into())),
        EventKind::Removed => "removed".into(),
    }
}

/// What a pass does to something that it has just made, or is about to delete, is noise.
fn telling_events(journal: &Journal, entity: Entity) -> impl Iterator<Item = &ir::Event> {
    let events = move || journal.events.iter().filter(move |event| event.subject == entity);
    let is_minor =
        |event: &ir::Event| matches!(event.kind, EventKind::Changed | EventKind::Moved(_));
    let has_only_minor = events().all(is_minor);
    events().filter(move |event| has_only_minor || !is_minor(event))
}

/// What a step did to the instructions of a block that it left in place, with its first remark.
fn edits_within(
    journal: &Journal,
    block: BlockId,
    versions: [&Function; 2],
) -> Option<(String, Option<u32>)> {
    if !versions.iter().all(|version| version.contains(block)) {
        return None;
    }
    let members = versions.iter().flat_map(|version| version.instructions_in(block));
    let members: FxHashSet<Entity> = members.map(Entity::from).collect();
    let events = || journal.events.iter().filter(|event| members.contains(&event.subject));
    let count = events().map(|event| event.subject).collect::<FxHashSet<_>>().len();
    let what = format!("edited {}", plural(count, "instruction"));
    (count > 0).then(|| (what, events().find_map(|event| event.remark)))
}
