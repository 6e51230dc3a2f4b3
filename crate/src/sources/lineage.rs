//! Pairs two versions by what the editor recorded: no guessing.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::history::describe;
use crate::diff;
use crate::ir::{BlockId, Entity, EventKind, Function, GlobalId, Origin, Value};
use crate::listing::Side::{After, Before};
use crate::listing::{Anchor, Form, Listing, Pairing};
use crate::manager::Recording;

/// What the journals say about one function.
struct Lineage<'r> {
    recording: &'r Recording,
    versions: [&'r Function; 2],
    listings: [&'r Listing; 2],
    origins: FxHashMap<Entity, Origin>,
    /// What each was replaced by, or merged into.
    fates: FxHashMap<Entity, EventKind>,
}

pub(super) fn pair(
    recording: &Recording,
    id: GlobalId,
    rows: Range<usize>,
    listings: [&Listing; 2],
) -> Pairing {
    let mut pairing = Pairing::by_anchors(listings);
    let [Some(before), Some(after)] =
        [rows.start, rows.end].map(|at| recording.function_at(id, at))
    else {
        return pairing;
    };
    let (origins, fates) = Default::default();
    let mut lineage = Lineage { recording, versions: [before, after], listings, origins, fates };
    for event in recording.edits_of(id, rows).flat_map(|(_, edit)| &edit.journal.events) {
        match event.kind {
            EventKind::Created(origin) => _ = lineage.origins.insert(event.subject, origin),
            EventKind::ReplacedBy(_) | EventKind::MergedInto(_) => {
                lineage.fates.insert(event.subject, event.kind);
            }
            _ => {}
        }
    }
    lineage.pair_rewritten(&mut pairing);
    if listings[After].form == Form::Dataflow {
        diff::pair_operations(listings, &mut pairing);
    } else {
        lineage.explain_removed_blocks(&mut pairing);
        lineage.explain_added_blocks(&mut pairing);
    }
    pairing
}

impl Lineage<'_> {
    /// What was made from an instruction and then replaced it is that instruction, changed. So its
    /// users are not.
    fn pair_rewritten(&self, pairing: &mut Pairing) {
        let ([before, after], [old_lines, new_lines]) =
            (self.versions, self.listings.map(|listing| &listing.lines));
        let added: FxHashMap<Anchor, usize> = pairing
            .lines
            .unpaired(After)
            .into_iter()
            .map(|line| (new_lines[line].anchor, line))
            .collect();
        for old_line in pairing.lines.unpaired(Before) {
            let Some(Entity::Instruction(old)) = old_lines[old_line].anchor.entity() else {
                continue;
            };
            let mut latest = old;
            while let Some(&EventKind::ReplacedBy(Value::Instruction(new))) =
                self.fates.get(&latest.into())
                && self.origins.get(&new.into()) == Some(&Origin::CreatedFrom(latest.into()))
            {
                latest = new;
            }
            if let Some(&new_line) = added.get(&Entity::from(latest).into())
                && after.block_of(latest) == before.block_of(old)
                && pairing.lines.join([old_line, new_line])
            {
                let results =
                    old_lines[old_line].text.defined().zip(new_lines[new_line].text.defined());
                pairing.values.join_all(results.map(Into::into).collect());
            }
        }
    }

    fn explain_removed_blocks(&mut self, pairing: &mut Pairing) {
        let [before, after] = self.versions;
        let indices: FxHashMap<BlockId, usize> = after.blocks().zip(0..).collect();
        let reachable = diff::reachable_blocks(self.listings[Before]);
        for (index, block) in
            before.blocks().enumerate().filter(|(_, block)| !after.contains(*block))
        {
            let target = indices.get(&self.merge_target(block)).copied();
            pairing.merge_targets[index] = target;
            pairing.notes[Before][index] = Some(match target {
                Some(target) => format!("merged into {}", self.listings[After].mention(target)),
                None if reachable[index] => "no longer reachable".into(),
                None => "unreachable".into(),
            });
        }
    }

    /// The block that one ended up in, or itself.
    fn merge_target(&mut self, block: BlockId) -> BlockId {
        let (mut target, mut path) = (block, Vec::new());
        while let Some(&EventKind::MergedInto(next)) = self.fates.get(&target.into()) {
            path.push(std::mem::replace(&mut target, next));
        }
        // Shortening the path keeps a long chain of merges linear.
        self.fates
            .extend(path.into_iter().map(|passed| (passed.into(), EventKind::MergedInto(target))));
        target
    }

    fn explain_added_blocks(&self, pairing: &mut Pairing) {
        let [before, after] = self.versions;
        let is_shown = |source: Entity| before.contains(source) || after.contains(source);
        for (index, block) in after.blocks().enumerate() {
            let Some(&origin) = self.origins.get(&block.into()) else { continue };
            let is_telling = match origin {
                Origin::SplitFrom(source) => is_shown(source.into()),
                Origin::ClonedFrom(source) => is_shown(source),
                Origin::InlinedFrom(_) => true,
                Origin::CreatedFrom(_) => false,
            };
            if is_telling {
                let note = describe(self.recording, EventKind::Created(origin), [after, before]);
                pairing.notes[After][index] = Some(note);
            }
        }
    }
}
