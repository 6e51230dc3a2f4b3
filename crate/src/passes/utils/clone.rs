//! Copying blocks, within a function or out of another.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::funnel::Funnel;
use crate::ir::{
    BlockId, Detail, Editor, Effects, Entity, Function, GlobalId, InstId, Instruction, Intrinsic,
    Merge, Name, Opcode, Origin, Place, Type, Value,
};

/// In a function of up to this many blocks, SSA repair looks for no shortcut.
const SEARCHED_BLOCKS: usize = 100;

/// Blocks as they were at one moment, so that they can be copied many times while the function
/// changes.
pub struct Region {
    blocks: Vec<(BlockId, Name, Content)>,
    merges: Vec<(BlockId, Merge)>,
    /// Set where they are another function's.
    source: Option<GlobalId>,
}

type Content = Vec<(InstId, Rc<Instruction>)>;

/// Maps originals to their copies. Anything that was not copied maps to itself.
#[derive(Default)]
pub struct Copies {
    /// The copy of each value.
    pub values: FxHashMap<Value, Value>,
    /// The copy of each block.
    pub blocks: FxHashMap<BlockId, BlockId>,
}

impl Copies {
    /// The copy of a value, or the value itself.
    pub fn value(&self, original: impl Into<Value>) -> Value {
        let original = original.into();
        self.values.get(&original).copied().unwrap_or(original)
    }

    /// The copy of a block, or the block itself.
    pub fn block(&self, original: BlockId) -> BlockId {
        self.blocks.get(&original).copied().unwrap_or(original)
    }
}

/// Why the blocks cannot be duplicated under a new condition.
pub fn obstacle(editor: &Editor, blocks: &[BlockId]) -> Option<&'static str> {
    if blocks.iter().any(|block| editor[*block].address.is_some()) {
        return Some("the address of a block is taken");
    }
    blocks.iter().flat_map(|block| editor.instructions_in(*block)).find_map(|id| {
        match editor[id].opcode {
            Opcode::IndirectBr | Opcode::CallBr => Some("it has an indirect branch"),
            _ if editor[id].ty == Type::TOKEN => Some("it makes a token"),
            _ if editor.effects(id).contains(Effects::CONVERGENT) => {
                Some("it has a convergent or unknown operation")
            }
            _ if editor.module().call_has_attribute(&editor[id], "noduplicate") => {
                Some("it has a noduplicate call")
            }
            _ => None,
        }
    })
}

impl Region {
    /// Takes a snapshot of these blocks.
    pub fn new(function: &Function, blocks: &[BlockId]) -> Region {
        let content = |block: BlockId| {
            function.instructions_in(block).map(|id| (id, function.shared(id))).collect()
        };
        Region {
            blocks: blocks
                .iter()
                .map(|block| (*block, function[*block].name, content(*block)))
                .collect(),
            merges: blocks
                .iter()
                .filter_map(|block| Some((*block, function[*block].merge.clone()?)))
                .collect(),
            source: None,
        }
    }

    /// Blocks of another function. Every argument must be mapped before copying, and the blocks
    /// must branch only to one another.
    pub(crate) fn of_other(id: GlobalId, function: &Function, blocks: &[BlockId]) -> Region {
        Region { source: Some(id), ..Region::new(function, blocks) }
    }

    /// Copies the blocks to after `previous`, and gives the copies in order.
    ///
    /// An instruction that `copies` already maps is left out. `adjust` may change each other one,
    /// or return false to drop one that has no result. Phis in blocks outside get no entries for
    /// the copies, and only the first copy keeps entries for blocks outside. Scoped alias metadata
    /// is dropped, since it would be untrue between one copy and another.
    pub fn copy(
        &self,
        editor: &mut Editor,
        mut previous: BlockId,
        suffix: &str,
        copies: &mut Copies,
        mut adjust: impl FnMut(&mut Instruction) -> bool,
    ) -> Vec<BlockId> {
        let (module, context) = (editor.module(), editor.context());
        let origin = |original: Entity| {
            self.source.map_or(Origin::ClonedFrom(original), Origin::InlinedFrom)
        };
        let mut made = Vec::with_capacity(self.blocks.len());
        for (block, name, _) in &self.blocks {
            previous = editor.create_block(
                Some(previous),
                context.derived_name(*name, suffix),
                origin((*block).into()),
            );
            copies.blocks.insert(*block, previous);
            made.push(previous);
        }
        for (header, merge) in &self.merges {
            let (block, continue_target) = (
                copies.block(merge.block),
                merge.continue_target.map(|target| copies.block(target)),
            );
            editor.set_merge(
                copies.block(*header),
                Some(Merge { block, continue_target, ..merge.clone() }),
            );
        }
        let inside: FxHashSet<Value> = self
            .blocks
            .iter()
            .flat_map(|(.., content)| content)
            .map(|(id, _)| (*id).into())
            .collect();
        let mut waiting = Vec::new();
        for ((.., content), &block) in self.blocks.iter().zip(&made) {
            for (id, original) in content {
                let mut copy =
                    Instruction::clone(original).named(context.derived_name(original.name, suffix));
                let declares_scope =
                    module.intrinsic(original) == Some(Intrinsic::NoAliasScopeDeclaration);
                if copies.values.contains_key(&(*id).into()) || declares_scope || !adjust(&mut copy)
                {
                    continue;
                }
                if copy.is_phi() {
                    let is_kept = |(source, _): &(BlockId, Value)| {
                        copies.blocks.contains_key(source)
                            || self.source.is_none() && block == made[0]
                    };
                    (copy.blocks, copy.operands) = copy.incoming().filter(is_kept).unzip();
                    copy.detail = Detail::None;
                }
                copy.attachments = context.filtered_attachments(copy.attachments, |kind, _| {
                    !matches!(kind, "alias.scope" | "noalias")
                });
                for target in copy.blocks.iter_mut() {
                    *target = copies.block(*target);
                }
                let mut later = Vec::new();
                for (index, operand) in copy.operands.iter_mut().enumerate() {
                    let is_foreign = self.source.is_some() && operand.as_instruction().is_some();
                    if !copies.values.contains_key(operand)
                        && (is_foreign || inside.contains(operand))
                    {
                        later.push((
                            index,
                            std::mem::replace(operand, context.poison(Type::I1).into()),
                        ));
                    }
                    *operand = copies.value(*operand);
                }
                let new = editor.insert(Place::End(block), copy, origin((*id).into()));
                copies.values.insert((*id).into(), new.into());
                waiting.extend(later.into_iter().map(|(index, operand)| (new, index, operand)));
            }
        }
        // Only a debug record can name a value that was not copied.
        for (user, index, operand) in
            waiting.into_iter().filter(|(.., operand)| copies.values.contains_key(operand))
        {
            editor.set_operand(user, index, copies.value(operand));
        }
        made
    }
}

/// Gives `sources` a copy of `block` of their own, after `previous`, and repairs SSA form.
///
/// The copy keeps its phis, with the entries of `sources`. If `target` is given, it jumps there in
/// place of its terminator. The block must have no [`obstacle`], and must not lead to itself.
pub fn duplicate_for(
    editor: &mut Editor,
    block: BlockId,
    sources: &[BlockId],
    (previous, suffix): (BlockId, &str),
    target: Option<BlockId>,
) -> BlockId {
    let mut duplicator = Duplicator::new(editor, block, target.is_some());
    let copy = duplicator.copy_for(editor, sources, (previous, suffix), target);
    duplicator.repair(editor);
    copy
}

/// Makes several copies as [`duplicate_for`] does, and repairs SSA form once for them all.
pub(crate) struct Duplicator {
    block: BlockId,
    /// Without the entries of phis, or a terminator that is replaced, since both can be wide.
    template: Region,
    made: Vec<Copies>,
}

impl Duplicator {
    /// With `jumps`, each copy must be given a target.
    pub(crate) fn new(editor: &Editor, block: BlockId, jumps: bool) -> Duplicator {
        let mut template = Region::new(editor, &[block]);
        for (_, instruction) in &mut template.blocks[0].2 {
            if instruction.is_phi() {
                let phi = Rc::make_mut(instruction);
                (phi.blocks, phi.operands) = Default::default();
            } else if jumps && instruction.is_terminator() {
                let Instruction { location, span, .. } = **instruction;
                *instruction = Rc::new(Instruction { location, span, ..Instruction::jump(block) });
            }
        }
        Duplicator { block, template, made: Vec::new() }
    }

    pub(crate) fn copy_for(
        &mut self,
        editor: &mut Editor,
        sources: &[BlockId],
        (previous, suffix): (BlockId, &str),
        target: Option<BlockId>,
    ) -> BlockId {
        let (block, mut copies) = (self.block, Copies::default());
        let copy = self.template.copy(editor, previous, suffix, &mut copies, |instruction| {
            if let Some(target) = target
                && instruction.is_terminator()
            {
                instruction.blocks[0] = target;
            }
            true
        })[0];
        for phi in editor.phi_list(block) {
            let entries = super::cfg::entries_for(editor, phi, sources).into_iter().unzip();
            let twin = copies.value(phi).as_instruction().expect("a copy is an instruction");
            editor.modify(twin, |twin| (twin.blocks, twin.operands) = entries);
        }
        for source in sources.iter() {
            editor.remove_incoming(block, *source);
            editor.redirect(*source, block, copy);
        }
        extend_phis(editor, block, &copies, |_| true);
        self.made.push(copies);
        copy
    }

    pub(crate) fn repair(self, editor: &mut Editor) {
        let mut starts: Vec<BlockId> =
            self.made.iter().map(|copies| copies.block(self.block)).collect();
        starts.push(self.block);
        let is_large = editor.block_count() > SEARCHED_BLOCKS;
        let funnel = is_large.then(|| Funnel::below(editor, &starts)).flatten().map(Rc::new);
        for &(original, _) in &self.template.blocks[0].2 {
            let copy_in = |copies: &Copies| {
                Some((copies.block(self.block), *copies.values.get(&original.into())?))
            };
            let copies: Vec<_> = self.made.iter().filter_map(copy_in).collect();
            if !copies.is_empty() && editor.contains(original) && editor[original].has_result() {
                super::ssa::merge_copies_above(editor, original, &copies, funnel.clone());
            }
        }
    }
}

/// Gives the phis that the copy of `block` leads to an entry for it, in the successors that pass
/// `keep`.
pub fn extend_phis(
    editor: &mut Editor,
    block: BlockId,
    copies: &Copies,
    keep: impl Fn(BlockId) -> bool,
) {
    let copy = copies.block(block);
    for successor in
        editor.distinct_successors(copy).into_iter().filter(|successor| keep(*successor))
    {
        for phi in editor.phi_list(successor) {
            if let Some(value) = editor.incoming_from(phi, block) {
                editor.add_incoming(phi, copy, copies.value(value));
            }
        }
    }
}

/// The instructions that copying the blocks would add, without phis, jumps and debug records.
pub fn size(editor: &Editor, blocks: &[BlockId]) -> usize {
    let all = blocks.iter().flat_map(|block| editor.instructions_in(*block));
    all.filter(|id| !matches!(editor[*id].opcode, Opcode::Phi | Opcode::Jump | Opcode::Debug))
        .count()
}
