//! Pairs two versions by what the editor recorded: no guessing.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::pairing::Pairing;
use crate::analysis::Cfg;
use crate::ir::{Entity, EventKind, Function, GlobalId, Origin, Value};
use crate::timeline::Timeline;

pub(super) fn pair(
    timeline: &Timeline,
    id: GlobalId,
    rows: Range<usize>,
    before: &Function,
    after: &Function,
) -> Pairing {
    let mut pairing = Pairing::default();
    let arguments = (0..before.parameters().len() as u32).map(Entity::Argument);
    let all = arguments
        .chain(before.blocks().map(Entity::from))
        .chain(before.instructions().map(Entity::from));
    all.filter(|entity| after.contains(*entity)).for_each(|entity| pairing.join(entity, entity));

    let (mut origins, mut fates) = (FxHashMap::default(), FxHashMap::default());
    for event in timeline.edits_of(id, rows).flat_map(|(_, edit)| &edit.journal.events) {
        match event.kind {
            EventKind::Created(origin) => _ = origins.insert(event.subject, origin),
            EventKind::ReplacedBy(_) | EventKind::MergedInto(_) => {
                _ = fates.insert(event.subject, event.kind)
            }
            _ => {}
        }
    }

    // What was made from an instruction and then replaced it is that instruction, changed. So its users are not.
    for old in before.instructions().filter(|old| !after.contains(*old)) {
        let mut current = Entity::from(old);
        while let Some(&EventKind::ReplacedBy(Value::Instruction(new))) = fates.get(&current)
            && origins.get(&new.into()) == Some(&Origin::CreatedFrom(current))
        {
            current = new.into();
        }
        if matches!(current, Entity::Instruction(new) if after.contains(new) && after.block_of(new) == before.block_of(old))
        {
            pairing.join(old.into(), current);
        }
    }

    let cfg = Cfg::new(before);
    for block in before.blocks().filter(|block| !after.contains(*block)) {
        let (mut heir, mut path) = (block, Vec::new());
        while let Some(&EventKind::MergedInto(next)) = fates.get(&heir.into()) {
            path.push(std::mem::replace(&mut heir, next));
        }
        // Shortening the path keeps a long chain of merges linear.
        fates.extend(path.into_iter().map(|passed| (passed.into(), EventKind::MergedInto(heir))));
        let fate = if after.contains(heir) {
            pairing.heirs.insert(block, heir);
            timeline.describe(EventKind::MergedInto(heir), [after, before])
        } else {
            if cfg.is_reachable(block) { "no longer reachable" } else { "unreachable" }.to_owned()
        };
        pairing.fates.insert(block, fate);
    }
    for block in after.blocks() {
        let note = match origins.get(&block.into()) {
            Some(Origin::SplitFrom(source))
                if !after.contains(*source) && !before.contains(*source) =>
            {
                continue;
            }
            Some(Origin::ClonedFrom(source))
                if !after.contains(*source) && !before.contains(*source) =>
            {
                continue;
            }
            Some(Origin::CreatedFrom(_)) | None => continue,
            Some(origin) => timeline.describe(EventKind::Created(*origin), [after, before]),
        };
        pairing.origins.insert(block, note);
    }
    pairing
}
