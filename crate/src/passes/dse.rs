//! Deletes stores, `memset`s and copies that nothing can read: on every path, the memory is
//! overwritten or goes out of scope first. It also deletes a store of what was just loaded from
//! there.

use rustc_hash::FxHashSet;

use super::utils::{dead, memory};
use crate::analysis::{Alias, AliasAnalysis, Location};
use crate::ir::{Editor, Effects, InstId, Intrinsic, MemoryAccess, Opcode};
use crate::manager::PassContext;

/// How many instructions the search for one store may look at.
const BUDGET: u32 = 300;

/// What ends the search along one path.
enum PathResult {
    Overwritten,
    OutOfScope,
    MayBeRead,
}

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let aliases = context.get::<AliasAnalysis>(editor);
    let writers: Vec<InstId> = editor
        .instructions()
        .filter(|id| matches!(editor[*id].opcode, Opcode::Store | Opcode::Call))
        .collect();
    // From the end, since a copy that goes no longer reads what was stored before it.
    for id in writers.into_iter().rev() {
        let Some(location) = editor.contains(id).then(|| memory::written(editor, id)).flatten()
        else {
            continue;
        };
        let reason = match path_result(editor, &aliases, id, &location) {
            PathResult::Overwritten => "is overwritten before anything can read it",
            PathResult::OutOfScope => "is never read again",
            PathResult::MayBeRead if stores_back(editor, &aliases, id, &location) => {
                "holds this value already"
            }
            PathResult::MayBeRead => continue,
        };
        let pointer = editor[id].operands[1];
        editor.remark(id, |say| format!("the memory at {} {reason}", say.value(pointer)));
        dead::remove_with_operands(editor, id);
    }
}

/// The worst that any path does with what `store` wrote.
fn path_result(
    editor: &Editor,
    aliases: &AliasAnalysis,
    store: InstId,
    location: &Location,
) -> PathResult {
    let (mut pending, mut seen) = (Vec::from_iter(editor.next(store)), FxHashSet::default());
    let (mut budget, mut overall) = (BUDGET, PathResult::OutOfScope);
    while let Some(id) = pending.pop() {
        budget -= u32::from(!editor[id].is_debug());
        match fate_at(editor, aliases, id, location) {
            _ if budget == 0 => return PathResult::MayBeRead,
            Some(PathResult::MayBeRead) => return PathResult::MayBeRead,
            Some(PathResult::OutOfScope) => {}
            Some(PathResult::Overwritten) if id != store => overall = PathResult::Overwritten,
            Some(PathResult::Overwritten) => {}
            None => {
                let fresh = editor[id].successors().iter().filter(|block| seen.insert(**block));
                pending
                    .extend(fresh.filter_map(|block| editor.first(*block)).chain(editor.next(id)));
            }
        }
    }
    match overall {
        // Every path is an endless loop. Memory that outlives the function stays as it was written.
        PathResult::OutOfScope if location.slot(editor).is_none() => PathResult::MayBeRead,
        path_result => path_result,
    }
}

fn fate_at(
    editor: &Editor,
    aliases: &AliasAnalysis,
    id: InstId,
    location: &Location,
) -> Option<PathResult> {
    let (module, instruction, effects) = (editor.module(), &editor[id], editor.effects(id));
    let slot = location.slot(editor);
    if memory::is_computed_from(location, id) {
        return Some(PathResult::MayBeRead);
    }
    if effects.is_empty() {
        return None;
    }
    if module.intrinsic(instruction) == Some(Intrinsic::LifetimeEnd) {
        let marked =
            Location::of_argument(module, editor, instruction, instruction.arguments().len() - 1);
        let is_whole = marked.offset == Some(0) && marked.indices.is_empty();
        return (slot.is_some() && marked.slot(editor) == slot && is_whole)
            .then_some(PathResult::OutOfScope);
    }
    if aliases.access(module, editor, instruction, location).contains(MemoryAccess::READ) {
        return Some(PathResult::MayBeRead);
    }
    let leaves = instruction.is_terminator() && instruction.successors().is_empty();
    if slot.is_none() && (leaves || !effects.always_continues()) {
        return Some(PathResult::MayBeRead);
    }
    if leaves {
        return Some(PathResult::OutOfScope);
    }
    let covers = effects.contains(Effects::WRITES)
        && memory::written(editor, id).is_some_and(|later| later.covers(location));
    covers.then_some(PathResult::Overwritten)
}

/// Whether the store writes back what a load in its block read there, with no write between.
fn stores_back(
    editor: &Editor,
    aliases: &AliasAnalysis,
    store: InstId,
    location: &Location,
) -> bool {
    let (module, instruction) = (editor.module(), &editor[store]);
    let load = instruction.operands[0].as_instruction().filter(|load| {
        let load = &editor[*load];
        instruction.opcode == Opcode::Store
            && load.opcode == Opcode::Load
            && load.is_simple_access()
            && Location::of_access(module, editor, load)
                .is_some_and(|read| aliases.alias(module, editor, &read, location) == Alias::Must)
    });
    let writes = |id: InstId| {
        aliases.access(module, editor, &editor[id], location).contains(MemoryAccess::WRITE)
    };
    let mut between = editor.preceding(store).take(BUDGET as usize);
    load.is_some_and(|load| between.find(|id| *id == load || writes(*id)) == Some(load))
}
