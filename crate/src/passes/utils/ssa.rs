//! Puts a value that has several definitions, or no longer dominates its uses, back into SSA form.
//!
//! Each block above a use gets a tentative phi, and only those that merge different values are
//! created (Aycock and Horspool, "Simple Generation of Static Single-Assignment Form"). No
//! dominators are needed.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::funnel::Funnel;
use crate::analysis::Dominators;
use crate::ir::{BlockId, Editor, InstId, Instruction, Intrinsic, Opcode, Place, Type, Value};

/// Rebuilds SSA form for one variable that has several definitions.
///
/// The CFG must not change while it is in use. Tokens cannot be variables.
pub struct Updater {
    funnel: Option<Rc<Funnel>>,
    /// The instruction that new phis are named after and come from.
    origin: InstId,
    ty: Type,
    at_end: FxHashMap<BlockId, Value>,
    at_start: FxHashMap<BlockId, Value>,
    /// The phis that have been inserted so far.
    pub new_phis: Vec<InstId>,
}

/// The value at the start of a block, while it is being worked out.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Known(Value),
    StartOf(BlockId),
}

impl Updater {
    /// A variable of type `ty`. New phis take their name and their lineage from `origin`.
    pub fn new(origin: InstId, ty: Type) -> Updater {
        Updater {
            funnel: None,
            origin,
            ty,
            at_end: FxHashMap::default(),
            at_start: FxHashMap::default(),
            new_phis: Vec::new(),
        }
    }

    /// Says what the variable holds at the end of `block`. Give all definitions before the first
    /// query.
    pub fn define(&mut self, block: BlockId, value: Value) {
        self.at_end.insert(block, value);
    }

    /// The value at the end of `block`. Inserts the phis that this needs.
    pub fn value_at_end(&mut self, editor: &mut Editor, block: BlockId) -> Value {
        self.at_end.get(&block).copied().unwrap_or_else(|| self.value_at_start(editor, block))
    }

    /// Poison where no definition reaches.
    pub fn value_at_start(&mut self, editor: &mut Editor, block: BlockId) -> Value {
        let block = self.stand_in(block);
        if let Some(value) = self.at_start.get(&block) {
            return *value;
        }
        let region = self.region_above(editor, block);
        let same_as = self.find_trivial(editor, &region);
        let merging: Vec<BlockId> =
            region.iter().copied().filter(|block| !same_as.contains_key(block)).collect();
        let first_new = self.new_phis.len();
        for &block in &merging {
            let phi = Instruction::phi(self.ty, []).named(editor[self.origin].name);
            self.new_phis.push(editor.insert(Place::AfterPhis(block), phi, self.origin));
        }
        self.at_start.extend(
            merging
                .iter()
                .zip(&self.new_phis[first_new..])
                .map(|(block, phi)| (*block, Value::from(*phi))),
        );
        for &block in &region {
            let value = self.settled(resolve(&same_as, Source::StartOf(block)));
            self.at_start.insert(block, value);
        }
        for (&block, &phi) in merging.iter().zip(&self.new_phis[first_new..]) {
            let entries = editor
                .predecessors(block)
                .iter()
                .map(|source| (*source, self.settled(self.on_edge(editor, *source, block))));
            let entries = entries.unzip();
            editor.modify(phi, |phi| (phi.blocks, phi.operands) = entries);
        }
        self.at_start[&block]
    }

    /// Makes `user` take the variable in place of `old`. A definition in its own block must come
    /// before it.
    pub fn rewrite(&mut self, editor: &mut Editor, user: InstId, old: Value) {
        for index in editor.operand_positions(user, old) {
            let block = if editor[user].is_phi() {
                editor[user].blocks[index]
            } else {
                editor.block_of(user)
            };
            let value = self.value_at_end(editor, block);
            editor.set_operand(user, index, value);
        }
    }

    fn stand_in(&self, block: BlockId) -> BlockId {
        self.funnel.as_ref().map_or(block, |funnel| funnel.stand_in(block))
    }

    /// The blocks whose start is not known yet and can flow to `block`, predecessors first.
    fn region_above(&self, editor: &Editor, block: BlockId) -> Vec<BlockId> {
        let (mut region, mut stack) = (Vec::new(), vec![(block, 0)]);
        let mut seen: rustc_hash::FxHashSet<BlockId> = [block].into_iter().collect();
        while let Some((current, next)) = stack.pop() {
            let Some(&source) = editor.predecessors(current).get(next) else {
                region.push(current);
                continue;
            };
            stack.push((current, next + 1));
            if self.on_edge(editor, source, current) == Source::StartOf(source)
                && seen.insert(source)
            {
                stack.push((source, 0));
            }
        }
        region
    }

    /// For each block that needs no phi, what it has instead.
    fn find_trivial(&self, editor: &Editor, region: &[BlockId]) -> FxHashMap<BlockId, Source> {
        let mut same_as = FxHashMap::default();
        loop {
            let known = same_as.len();
            for &block in region {
                if same_as.contains_key(&block) {
                    continue;
                }
                let sources = editor
                    .predecessors(block)
                    .iter()
                    .map(|source| resolve(&same_as, self.on_edge(editor, *source, block)));
                let mut others = sources.filter(|source| *source != Source::StartOf(block));
                let first =
                    others.next().unwrap_or(Source::Known(editor.context().poison(self.ty).into()));
                if others.all(|other| other == first) {
                    same_as.insert(block, first);
                }
            }
            if same_as.len() == known {
                return same_as;
            }
        }
    }

    fn on_edge(&self, editor: &Editor, source: BlockId, target: BlockId) -> Source {
        match self.at_end.get(&source).or_else(|| self.at_start.get(&source)) {
            // An invoke has no result when it unwinds.
            Some(&Value::Instruction(id))
                if editor.last(source) == Some(id) && editor[id].blocks[0] != target =>
            {
                Source::Known(editor.context().poison(self.ty).into())
            }
            Some(value) => Source::Known(*value),
            None => Source::StartOf(source),
        }
    }

    fn settled(&self, source: Source) -> Value {
        match source {
            Source::Known(value) => value,
            Source::StartOf(block) => self.at_start[&block],
        }
    }
}

fn resolve(same_as: &FxHashMap<BlockId, Source>, mut source: Source) -> Source {
    while let Source::StartOf(block) = source
        && let Some(next) = same_as.get(&block)
    {
        source = *next;
    }
    source
}

/// Makes each use of `original` outside its block take whichever of it and its `copies` ran last.
pub fn merge_copies(editor: &mut Editor, original: InstId, copies: &[(BlockId, Value)]) {
    merge_copies_above(editor, original, copies, None);
}

/// With a funnel, every path to a use must pass the original or a copy, and those must be its starts.
pub(super) fn merge_copies_above(
    editor: &mut Editor,
    original: InstId,
    copies: &[(BlockId, Value)],
    funnel: Option<Rc<Funnel>>,
) {
    let home = editor.block_of(original);
    let is_outside = |editor: &Editor, user: InstId| match editor[user].is_phi() {
        true => (editor.operand_positions(user, original.into()).iter())
            .any(|index| editor[user].blocks[*index] != home),
        false => editor.block_of(user) != home,
    };
    let mut variable = Updater { funnel, ..Updater::new(original, editor[original].ty) };
    variable.define(home, original.into());
    for (block, value) in copies.iter() {
        variable.define(*block, *value);
    }
    if editor[original].opcode == Opcode::Alloca
        && editor.users(original).iter().any(|user| is_outside(editor, *user))
    {
        // A lifetime marker cannot take a phi, and a slot without markers simply lives longer.
        for slot in copies.iter().map(|(_, value)| *value).chain([original.into()]) {
            remove_lifetime_markers(editor, slot);
        }
    }
    for user in editor.users(original) {
        if is_outside(editor, user) {
            variable.rewrite(editor, user, original.into());
        }
    }
    // No phi is made for the sake of a debug record.
    for record in editor.debug_users(original) {
        let block = editor.block_of(record);
        let at_start = variable.at_start.get(&variable.stand_in(block));
        let known = variable.at_end.get(&block).or(at_start).copied();
        editor.replace_operand(
            record,
            original.into(),
            known.unwrap_or(editor.context().poison(variable.ty).into()),
        );
    }
}

/// Repairs every value that an edit of the CFG has left not dominating a use. On the new paths it
/// is poison.
pub fn restore_dominance(editor: &mut Editor, dominators: &Dominators) {
    restore_dominance_until(editor, dominators, usize::MAX);
}

/// Gives up, and returns false, once [`Editor::added_phi_entries`] is past `limit`.
pub(crate) fn restore_dominance_until(
    editor: &mut Editor,
    dominators: &Dominators,
    limit: usize,
) -> bool {
    let mut broken = indexmap::IndexSet::<InstId, rustc_hash::FxBuildHasher>::default();
    for id in dominators
        .preorder()
        .flat_map(|block| editor.instructions_in(block))
        .filter(|id| !editor[*id].is_debug())
    {
        let user = &editor[id];
        for (index, operand) in user.operands.iter().enumerate() {
            let place = if user.is_phi() { editor.terminator(user.blocks[index]) } else { id };
            let block = editor.block_of(place);
            let definition = operand.as_instruction().filter(|definition| {
                editor.block_of(*definition) != block && dominators.cfg().is_reachable(block)
            });
            if definition.is_some() && !dominators.is_available_at(editor, *operand, place) {
                broken.extend(definition);
            }
        }
    }
    for definition in broken {
        // Structured exits add no back edge, so no earlier iteration's value is needed above them.
        let top = editor
            .module()
            .dialect()
            .has_merge_blocks()
            .then(|| top_of_uses(editor, dominators, definition));
        let poison = editor.context().poison(editor[definition].ty).into();
        merge_copies(editor, definition, top.flatten().map(|top| (top, poison)).as_slice());
        if editor.added_phi_entries() > limit {
            return false;
        }
    }
    true
}

/// The nearest block above a definition that dominates all its uses.
fn top_of_uses(editor: &Editor, dominators: &Dominators, definition: InstId) -> Option<BlockId> {
    let mut top = dominators.parent(editor.block_of(definition))?;
    for user in editor.users(definition) {
        let sources = editor[user]
            .incoming()
            .filter(|(_, value)| editor[user].is_phi() && *value == definition.into());
        let use_block = (!editor[user].is_phi()).then(|| editor.block_of(user));
        for block in sources.map(|(source, _)| source).chain(use_block) {
            top = dominators.common_dominator(top, block).unwrap_or(top);
        }
    }
    Some(top)
}

pub(crate) fn remove_lifetime_markers(editor: &mut Editor, slot: Value) {
    for user in editor.users(slot) {
        if editor[user].opcode == Opcode::Call
            && editor.module().intrinsic(&editor[user]).is_some_and(Intrinsic::is_lifetime_marker)
        {
            editor.remove(user);
        }
    }
}
