//! Functions: arenas of blocks and instructions, with their order kept apart from their identity.

use std::iter::successors;
use std::ops::Index;
use std::rc::Rc;

use slotmap::{SecondaryMap, SlotMap};

use super::{Attributes, Context, Header, Instruction, Name, Opcode, Symbol, Term, Type, Value};
use crate::diagnostic::Span;

slotmap::new_key_type! {
    /// Means the same instruction in every later version of its function, and nothing in another
    /// function.
    pub struct InstId;
    /// Means the same block in every later version of its function, and nothing in another
    /// function.
    pub struct BlockId;
}

/// Anything in a function that has a name and a history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    /// An instruction.
    Instruction(InstId),
    /// A block.
    Block(BlockId),
    /// The argument at this position.
    Argument(u32),
}

impl From<InstId> for Entity {
    fn from(id: InstId) -> Entity {
        Entity::Instruction(id)
    }
}

impl From<BlockId> for Entity {
    fn from(id: BlockId) -> Entity {
        Entity::Block(id)
    }
}

impl Value {
    /// `None` for a constant.
    pub fn as_entity(self) -> Option<Entity> {
        match self {
            Value::Instruction(id) => Some(Entity::Instruction(id)),
            Value::Argument(index) => Some(Entity::Argument(index)),
            Value::Constant(_) => None,
        }
    }
}

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// The name of its argument in the body.
    pub name: Name,
    /// Its type.
    pub ty: Type,
    /// Attributes such as `noundef`.
    pub attributes: Attributes,
    /// Where it is in the input.
    pub span: Span,
}

/// A basic block. [`Function::instructions_in`] gives its instructions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Block {
    /// Its label.
    pub name: Name,
    /// The name by which `blockaddress` constants know this block, if any does.
    pub(crate) address: Option<Name>,
    /// Set on the header of a SPIR-V construct.
    pub merge: Option<Merge>,
    /// The SPIR-V id that it was read with.
    pub(crate) source: Option<Symbol>,
    /// Where it is in the input.
    pub span: Span,
    ends: Ends<InstId>,
    links: Links<BlockId>,
}

/// An `OpSelectionMerge` or an `OpLoopMerge`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merge {
    /// Where the construct ends.
    pub block: BlockId,
    /// Set for a loop.
    pub continue_target: Option<BlockId>,
    /// `Unroll`, `DontFlatten` and the like, with their parameters.
    pub control: Rc<[Term]>,
}

impl Merge {
    /// A merge without control hints. It is a loop's if it has a continue target.
    pub fn new(block: BlockId, continue_target: Option<BlockId>) -> Merge {
        Merge { block, continue_target, control: [Term::word("None", 0)].into() }
    }

    /// Whether it is an `OpLoopMerge`.
    pub fn is_loop(&self) -> bool {
        self.continue_target.is_some()
    }

    /// The merge block, then any continue target.
    pub fn targets(&self) -> impl Iterator<Item = BlockId> + use<> {
        std::iter::once(self.block).chain(self.continue_target)
    }
}

/// Why passes leave a function alone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// The block that the fault is in, if any.
    pub block: Option<BlockId>,
    /// What is wrong.
    pub message: String,
}

/// Counts edits along one chain of versions. Equal counts mean that nothing of that kind changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub(crate) struct Revision {
    pub control_flow: u32,
    /// Includes the edits to control flow, but not to names.
    pub code: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Links<Id> {
    previous: Option<Id>,
    next: Option<Id>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Ends<Id> {
    first: Option<Id>,
    last: Option<Id>,
}

#[derive(Clone, Debug)]
struct Slot {
    /// Shared between the versions in which it is the same.
    instruction: Rc<Instruction>,
    block: BlockId,
    links: Links<InstId>,
}

/// A definition, or a declaration if it has no blocks.
#[derive(Clone, Debug)]
pub struct Function {
    pub(crate) header: Header,
    pub(crate) result: Type,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) variadic: bool,
    pub(crate) convention: Attributes,
    pub(crate) result_attributes: Attributes,
    pub(crate) attributes: Attributes,
    /// `uselistorder` lines, which hold only until the module is edited.
    pub(crate) use_orders: Vec<Symbol>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) incomplete: bool,
    pub(crate) is_graph: bool,
    /// It can be suspended: meanwhile any code may run, free its frame, or move it to another
    /// thread.
    pub(crate) is_coroutine: bool,
    /// Whether a pass has touched it, so that its numbers may no longer be in order.
    pub(crate) edited: bool,
    pub(crate) next_number: u32,
    pub(crate) revision: Revision,
    instructions: SlotMap<InstId, Slot>,
    blocks: SlotMap<BlockId, Block>,
    ends: Ends<BlockId>,
}

impl Index<InstId> for Function {
    type Output = Instruction;

    fn index(&self, id: InstId) -> &Instruction {
        &self.instructions[id].instruction
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id]
    }
}

impl Function {
    pub(crate) fn declaration(
        header: Header,
        result: Type,
        parameters: Vec<Parameter>,
    ) -> Function {
        Function {
            header,
            result,
            parameters,
            variadic: false,
            convention: Attributes::NONE,
            result_attributes: Attributes::NONE,
            attributes: Attributes::NONE,
            use_orders: Vec::new(),
            faults: Vec::new(),
            incomplete: false,
            is_graph: false,
            is_coroutine: false,
            edited: false,
            next_number: 0,
            revision: Revision::default(),
            instructions: SlotMap::default(),
            blocks: SlotMap::default(),
            ends: Ends::default(),
        }
    }

    /// The name, the linkage and the rest that all globals have.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The type that it returns.
    pub fn result_type(&self) -> Type {
        self.result
    }

    /// Its parameters, in order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Whether it takes more arguments after its parameters.
    pub fn is_variadic(&self) -> bool {
        self.variadic
    }

    /// Its function attributes.
    pub fn attributes(&self) -> Attributes {
        self.attributes
    }

    /// Whether it is a definition.
    pub fn has_body(&self) -> bool {
        self.ends.first.is_some()
    }

    /// Whether this is an SPV_ARM_graph graph: one block, with pinned inputs and with outputs as
    /// roots.
    pub fn is_graph(&self) -> bool {
        self.is_graph
    }

    /// What the reader and the verifier found wrong with it.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Whether passes may look inside: it has a body, and the verifier found nothing wrong with it.
    pub fn has_valid_body(&self) -> bool {
        self.has_body() && self.faults.is_empty()
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    /// # Panics
    /// If this is a declaration.
    pub fn entry(&self) -> BlockId {
        self.ends.first.expect("only a function with a body has an entry")
    }

    /// The blocks in layout order, the entry first.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + '_ {
        successors(self.ends.first, |block| self.next_block(*block))
    }

    /// The block after this one in layout order.
    pub fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self.blocks[block].links.next
    }

    /// The block before this one in layout order.
    pub fn previous_block(&self, block: BlockId) -> Option<BlockId> {
        self.blocks[block].links.previous
    }

    /// The last block in layout order.
    pub fn last_block(&self) -> Option<BlockId> {
        self.ends.last
    }

    /// How many blocks it has.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// With debug records.
    pub fn instruction_count(&self) -> usize {
        self.instructions.len()
    }

    /// An empty table that takes an entry for each instruction without growing.
    pub(crate) fn instruction_table<T>(&self) -> SecondaryMap<InstId, T> {
        SecondaryMap::with_capacity(self.instructions.capacity())
    }

    /// An empty table that takes an entry for each block without growing.
    pub(crate) fn block_table<T>(&self) -> SecondaryMap<BlockId, T> {
        SecondaryMap::with_capacity(self.blocks.capacity())
    }

    /// Whether the instruction, block or argument exists in this version.
    pub fn contains(&self, entity: impl Into<Entity>) -> bool {
        match entity.into() {
            Entity::Instruction(id) => self.instructions.contains_key(id),
            Entity::Block(id) => self.blocks.contains_key(id),
            Entity::Argument(index) => (index as usize) < self.parameters.len(),
        }
    }

    /// All instructions in layout order.
    pub fn instructions(&self) -> impl Iterator<Item = InstId> + '_ {
        self.blocks().flat_map(|block| self.instructions_in(block))
    }

    /// The instructions of a block, in order.
    pub fn instructions_in(&self, block: BlockId) -> impl Iterator<Item = InstId> + '_ {
        successors(self.first(block), |id| self.next(*id))
    }

    /// The instructions after `id` in its block.
    pub fn following(&self, id: InstId) -> impl Iterator<Item = InstId> + '_ {
        successors(self.next(id), |id| self.next(*id))
    }

    /// The instructions before `id` in its block, nearest first.
    pub fn preceding(&self, id: InstId) -> impl Iterator<Item = InstId> + '_ {
        successors(self.previous(id), |id| self.previous(*id))
    }

    /// The phis at the start of a block.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> + '_ {
        self.instructions_in(block).take_while(|id| self[*id].is_phi())
    }

    /// The first instruction of a block.
    pub fn first(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block].ends.first
    }

    /// The last instruction of a block.
    pub fn last(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block].ends.last
    }

    /// The next instruction in the same block.
    pub fn next(&self, id: InstId) -> Option<InstId> {
        self.instructions[id].links.next
    }

    /// The previous instruction in the same block.
    pub fn previous(&self, id: InstId) -> Option<InstId> {
        self.instructions[id].links.previous
    }

    /// The block that an instruction is in.
    pub fn block_of(&self, id: InstId) -> BlockId {
        self.instructions[id].block
    }

    /// A handle that stays readable while the function is edited.
    pub fn shared(&self, id: InstId) -> Rc<Instruction> {
        self.instructions[id].instruction.clone()
    }

    /// The instruction that computes `value`, if one does.
    pub fn definition(&self, value: Value) -> Option<&Instruction> {
        value.as_instruction().map(|id| &self[id])
    }

    /// # Panics
    /// If the block is empty, which no block of a verified function is.
    pub fn terminator(&self, block: BlockId) -> InstId {
        self.last(block).expect("a verified block ends in a terminator")
    }

    /// One entry for each edge, so a block can repeat.
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.last(block).map_or(&[], |last| self[last].successors())
    }

    /// The exception-handling pad that the block starts with.
    pub fn pad(&self, block: BlockId) -> Option<InstId> {
        let first =
            self.instructions_in(block).find(|id| !self[*id].is_phi() && !self[*id].is_debug());
        first.filter(|id| self[*id].opcode.is_pad())
    }

    /// The first instruction that ordinary code may be put before. A `catchswitch` block has none.
    pub fn insertion_point(&self, block: BlockId) -> Option<InstId> {
        match self.pad(block) {
            Some(pad) => self.next(pad),
            None => self.instructions_in(block).find(|id| !self[*id].is_phi()),
        }
    }

    /// Its `ret` instructions, in layout order.
    pub fn returns(&self) -> impl Iterator<Item = InstId> + '_ {
        self.blocks()
            .filter_map(|block| self.last(block))
            .filter(|id| self[*id].opcode == Opcode::Ret)
    }

    /// How many `ret` instructions it has.
    pub fn return_count(&self) -> usize {
        self.returns().count()
    }

    /// Whether it has exactly one `ret`.
    pub fn has_single_return(&self) -> bool {
        self.return_count() == 1
    }

    /// The type of a value in this function.
    pub fn type_of(&self, value: Value, context: &Context) -> Type {
        match value {
            Value::Instruction(id) => self[id].ty,
            Value::Argument(index) => self.parameters[index as usize].ty,
            Value::Constant(constant) => context.constant_type(constant),
        }
    }

    /// The name of an instruction, a block or an argument.
    pub fn name_of(&self, entity: impl Into<Entity>) -> Name {
        match entity.into() {
            Entity::Instruction(id) => self[id].name,
            Entity::Block(id) => self[id].name,
            Entity::Argument(index) => self.parameters[index as usize].name,
        }
    }

    pub(crate) fn span_of(&self, entity: impl Into<Entity>) -> Span {
        match entity.into() {
            Entity::Instruction(id) => self[id].span,
            Entity::Block(id) => self[id].span,
            Entity::Argument(index) => self.parameters[index as usize].span,
        }
    }
}

/// Raw changes that keep no index and no journal, for the readers and the editor.
impl Function {
    pub(crate) fn reserve_instructions(&mut self, count: usize) {
        self.instructions.reserve(count);
    }

    /// A block that is in no order yet.
    pub(crate) fn allocate_block(&mut self, name: Name) -> BlockId {
        self.blocks.insert(Block { name, ..Block::default() })
    }

    pub(crate) fn block_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id]
    }

    /// Puts the block after `previous`, or first.
    pub(crate) fn link_block(&mut self, id: BlockId, previous: Option<BlockId>) {
        let next = previous.map_or(self.ends.first, |previous| self.next_block(previous));
        self.blocks[id].links = Links { previous, next };
        self.join_blocks(previous, Some(id));
        self.join_blocks(Some(id), next);
    }

    pub(crate) fn unlink_block(&mut self, id: BlockId) {
        let Links { previous, next } = self.blocks[id].links;
        self.join_blocks(previous, next);
    }

    pub(crate) fn free_block(&mut self, id: BlockId) {
        self.blocks.remove(id);
    }

    fn join_blocks(&mut self, previous: Option<BlockId>, next: Option<BlockId>) {
        *previous.map_or(&mut self.ends.first, |id| &mut self.blocks[id].links.next) = next;
        *next.map_or(&mut self.ends.last, |id| &mut self.blocks[id].links.previous) = previous;
    }

    /// An instruction that is in no block yet.
    pub(crate) fn allocate(&mut self, instruction: Instruction) -> InstId {
        let instruction = Rc::new(instruction);
        self.instructions.insert(Slot {
            instruction,
            block: BlockId::default(),
            links: Links::default(),
        })
    }

    pub(crate) fn instruction_mut(&mut self, id: InstId) -> &mut Instruction {
        Rc::make_mut(&mut self.instructions[id].instruction)
    }

    pub(crate) fn set_instruction(&mut self, id: InstId, instruction: Instruction) {
        self.instructions[id].instruction = Rc::new(instruction);
    }

    /// Puts the instruction in `block` before `next`, or last.
    pub(crate) fn link(&mut self, id: InstId, block: BlockId, next: Option<InstId>) {
        let previous = next.map_or(self.last(block), |next| self.previous(next));
        self.instructions[id].block = block;
        self.join(block, previous, Some(id));
        self.join(block, Some(id), next);
    }

    pub(crate) fn unlink(&mut self, id: InstId) {
        let Slot { block, links, .. } = self.instructions[id];
        self.join(block, links.previous, links.next);
    }

    pub(crate) fn free(&mut self, id: InstId) {
        self.instructions.remove(id);
    }

    fn join(&mut self, block: BlockId, previous: Option<InstId>, next: Option<InstId>) {
        let ends = &mut self.blocks[block].ends;
        *previous.map_or(&mut ends.first, |id| &mut self.instructions[id].links.next) = next;
        *next.map_or(&mut ends.last, |id| &mut self.instructions[id].links.previous) = previous;
    }
}
