//! Loads whose value is known on every path to them, or in all predecessors but one.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::analysis::{Alias, AliasAnalysis, Cfg, Location};
use crate::ir::{
    BlockId, Editor, Effects, InstId, Intrinsic, MemoryAccess, Opcode, Origin, Place, Type, Value,
};
use crate::passes::utils::structured::stubs;
use crate::passes::utils::{memory, numbering, ssa};

/// How many instructions the search for one load may look at.
const BUDGET: u32 = 300;

/// What a search up one block ends with.
enum SearchResult {
    /// The value, and the instruction that shows it.
    Known(Value, InstId),
    Overwritten(InstId),
    /// The address is computed here, or the budget is spent.
    Unknown,
    Untouched,
}

struct Search<'a, 'm> {
    editor: &'a Editor<'m>,
    aliases: &'a AliasAnalysis,
    graph: &'a Cfg,
    load: InstId,
    location: Location,
    ty: Type,
    budget: u32,
}

/// That a block ends with the value known, and the instruction that shows it.
type Source = (BlockId, Value, InstId);

pub(super) fn replace_if_known(
    editor: &mut Editor,
    aliases: &AliasAnalysis,
    graph: &Cfg,
    load: InstId,
) {
    let Some(location) = Location::of_access(editor.module(), editor, &editor[load]) else {
        return;
    };
    let (ty, home) = (editor[load].ty, editor.block_of(load));
    let mut search = Search { editor, aliases, graph, load, location, ty, budget: BUDGET };
    let found = match search.up_from(editor.previous(load)) {
        SearchResult::Known(value, witness) => Ok((vec![(home, value, witness)], None)),
        SearchResult::Untouched => search.above(home),
        other => Err(other),
    };
    match found {
        Ok((sources, _)) if sources.len() > 1 && !editor.module().allows_phi(ty) => {}
        Ok((sources, lacking)) => replace(editor, load, sources, lacking),
        Err(SearchResult::Overwritten(writer)) if editor[writer].opcode == Opcode::Store => {
            let pointer = editor[writer].operands[1];
            editor.decline(load, |say| {
                let [load, pointer] = [load.into(), pointer].map(|value| say.value(value));
                format!("{load} stays: the store to {pointer} may write the same memory")
            });
        }
        Err(_) => {}
    }
}

/// `lacking` is a predecessor that does not know the value, and gets the load.
fn replace(editor: &mut Editor, load: InstId, mut sources: Vec<Source>, lacking: Option<BlockId>) {
    editor.remark(load, |say| match (&sources[..], lacking) {
        (_, Some(block)) => format!(
            "{} is known in every predecessor but {}, so it is loaded there",
            say.value(load),
            say.block(block)
        ),
        ([(_, value, _)], _) => {
            format!("{} loads what is known to be {}", say.value(load), say.value(*value))
        }
        _ => format!("the value of {} is known on every path to it", say.value(load)),
    });
    for &(_, value, witness) in &sources {
        if value == witness.into() {
            numbering::keep_shared_promises(editor, witness, load);
        }
    }
    let home = editor.block_of(load);
    if let Some(block) = lacking {
        let copy = copy_load(editor, load, block);
        sources.push((block, copy.into(), copy));
    }
    let value = match sources[..] {
        [(_, only, _)] => only,
        _ => {
            let mut variable = ssa::Updater::new(load, editor[load].ty);
            for (block, value, _) in sources.iter() {
                variable.define(*block, *value);
            }
            variable.value_at_start(editor, home)
        }
    };
    editor.replace(load, value);
}

/// Copies the load to the end of a predecessor, with its address if that is computed beside it.
fn copy_load(editor: &mut Editor, load: InstId, block: BlockId) -> InstId {
    let copy = |editor: &mut Editor, original: InstId| {
        let name = editor.context().derived_name(editor[original].name, ".pre");
        let (place, origin) = (Place::BeforeTerminator(block), Origin::ClonedFrom(original.into()));
        editor.insert(place, editor[original].clone().named(name), origin)
    };
    let address = local(editor, load, editor[load].operands[0]).map(|step| copy(editor, step));
    let new = copy(editor, load);
    if let Some(address) = address {
        editor.set_operand(new, 0, address);
    }
    new
}

/// The instruction that computes `value`, if it is in the block of `load`.
fn local(editor: &Editor, load: InstId, value: Value) -> Option<InstId> {
    value.as_instruction().filter(|id| editor.block_of(*id) == editor.block_of(load))
}

impl Search<'_, '_> {
    /// The nearest blocks that know the value on all paths to `home`, but for those through one
    /// predecessor.
    fn above(&mut self, home: BlockId) -> Result<(Vec<Source>, Option<BlockId>), SearchResult> {
        let (mut seen, mut sources, mut failed) = (IndexSet::default(), Vec::new(), None);
        for source in self.graph.predecessors(home) {
            let (seen_count, source_count) = (seen.len(), sources.len());
            if let Err(outcome) = self.through(source, &mut seen, &mut sources) {
                if failed.is_some()
                    || !self.editor.module().dialect().allows_load_insertion()
                    || !self.can_load_in(source, home)
                {
                    return Err(outcome);
                }
                seen.truncate(seen_count);
                sources.truncate(source_count);
                failed = Some((source, outcome));
            }
        }
        match (failed, sources.is_empty()) {
            (Some((_, outcome)), true) => Err(outcome),
            (None, true) => Err(SearchResult::Unknown),
            (failed, false) => Ok((sources, failed.map(|(source, _)| source))),
        }
    }

    fn through(
        &mut self,
        start: BlockId,
        seen: &mut IndexSet<BlockId, FxBuildHasher>,
        sources: &mut Vec<Source>,
    ) -> Result<(), SearchResult> {
        let (editor, mut pending) = (self.editor, vec![start]);
        while let Some(block) = pending.pop() {
            if editor.module().dialect().has_merge_blocks() && stubs::is_stub(editor, block) {
                continue;
            } else if !self.graph.is_reachable(block) {
                return Err(SearchResult::Unknown);
            }
            if !seen.insert(block) {
                continue;
            }
            match self.up_from(editor.last(block)) {
                SearchResult::Known(value, witness) => sources.push((block, value, witness)),
                // The search followed a back edge to the load itself.
                SearchResult::Untouched if block == editor.block_of(self.load) => {}
                SearchResult::Untouched if block == editor.entry() => {
                    return Err(SearchResult::Unknown);
                }
                SearchResult::Untouched => pending.extend(self.graph.predecessors(block)),
                other => return Err(other),
            }
        }
        Ok(())
    }

    /// Whether the load is sure to follow the end of `source`, and its address can be had there.
    fn can_load_in(&self, source: BlockId, home: BlockId) -> bool {
        let (editor, load) = (self.editor, self.load);
        let has_address = local(editor, load, editor[load].operands[0]).is_none_or(|step| {
            editor[step].opcode == Opcode::GetElementPtr
                && editor[step]
                    .operands
                    .iter()
                    .all(|operand| local(editor, load, *operand).is_none())
        });
        has_address
            && editor[editor.terminator(source)].opcode == Opcode::Jump
            && self.graph.rank(source).is_some_and(|rank| Some(rank) < self.graph.rank(home))
            && editor.preceding(load).all(|id| editor.effects(id).always_continues())
    }

    fn up_from(&mut self, start: Option<InstId>) -> SearchResult {
        let editor = self.editor;
        for id in std::iter::successors(start, |id| editor.previous(*id)) {
            if editor[id].is_debug() || id == self.load {
                continue;
            }
            if self.budget == 0 || memory::is_computed_from(&self.location, id) {
                return SearchResult::Unknown;
            }
            self.budget -= 1;
            match self.look_at(id) {
                SearchResult::Untouched => {}
                outcome => return outcome,
            }
        }
        SearchResult::Untouched
    }

    fn look_at(&self, id: InstId) -> SearchResult {
        let (editor, module) = (self.editor, self.editor.module());
        let instruction = &editor[id];
        if instruction.is_simple_access() {
            let is_store = instruction.opcode == Opcode::Store;
            let value = if is_store { instruction.operands[0] } else { id.into() };
            let is_same_type = editor.ty(value) == self.ty
                && (is_store || instruction.decorations == editor[self.load].decorations);
            let accessed = (is_store || is_same_type)
                .then(|| Location::of_access(module, editor, instruction));
            let Some(accessed) = accessed.flatten() else { return SearchResult::Untouched };
            return match self.aliases.alias(module, editor, &self.location, &accessed) {
                Alias::Must if is_same_type => SearchResult::Known(value, id),
                Alias::Must | Alias::May if is_store => SearchResult::Overwritten(id),
                _ => SearchResult::Untouched,
            };
        }
        if !editor.effects(id).contains(Effects::WRITES)
            || !self
                .aliases
                .access(module, editor, instruction, &self.location)
                .contains(MemoryAccess::WRITE)
        {
            return SearchResult::Untouched;
        }
        let clears = module.intrinsic(instruction) == Some(Intrinsic::Memset)
            && editor.as_integer(instruction.arguments()[1]) == Some(0)
            && memory::written(editor, id).is_some_and(|all| all.covers(&self.location))
            && memory::is_number_or_pointer(editor, self.ty);
        if clears {
            SearchResult::Known(editor.context().zero(self.ty).into(), id)
        } else {
            SearchResult::Overwritten(id)
        }
    }
}
