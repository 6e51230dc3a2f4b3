//! The only way to change IR.
//!
//! An editor copies its function on the first write, keeps the use and predecessor indices true,
//! observes what kind of thing changed, and writes the journal.

mod blocks;
mod instructions;
mod journal;
mod merges;
mod module;
mod names;
mod occurrences;
mod predecessors;
mod uses;

use std::cell::{OnceCell, RefCell, RefMut};
use std::ops::Deref;
use std::rc::Rc;

pub use instructions::Place;
pub use journal::{Describer, Event, EventKind, Journal, Origin, Remark, RemarkKind};
pub use module::{Edit, ModuleEditor};
pub use names::NameManager;
use predecessors::PredecessorIndex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub(crate) use uses::KeptUses;
use uses::UseIndex;

use super::{
    Attributes, BlockId, Constant, Context, Effects, Entity, Function, Global, GlobalId, Header,
    InstId, Module, Name, Parameter, Type, Value,
};

bitflags::bitflags! {
    /// What an editor saw change.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Changes: u8 {
        /// Blocks or edges.
        const CONTROL_FLOW = 1;
        /// Instructions or their operands.
        const INSTRUCTIONS = 1 << 1;
        /// Calls, or other mentions of globals.
        const CALLS = 1 << 2;
        /// The attributes or the existence of a global.
        const SIGNATURE = 1 << 3;
        /// The name of a value, a block or a global.
        const NAMES = 1 << 4;
    }
}

/// Edits one function, and reads as that function.
pub struct Editor<'m> {
    module: &'m Module,
    id: GlobalId,
    function: Rc<Function>,
    changes: Changes,
    uses: OnceCell<RefCell<UseIndex>>,
    predecessors: OnceCell<PredecessorIndex>,
    /// Those of wide instructions that have been searched.
    tables: RefCell<FxHashMap<InstId, occurrences::Table>>,
    /// The instructions whose entries may be out of order until the edit ends.
    reordered: Vec<InstId>,
    /// For a block with many phis, one that was its last. The search for their end starts there.
    late_phis: RefCell<FxHashMap<BlockId, InstId>>,
    /// From merge blocks and continue targets to their headers.
    headers: OnceCell<FxHashMap<BlockId, BlockId>>,
    names: Option<NameManager>,
    /// `None` when the run is not recorded.
    journal: Option<Journal>,
    reason: Option<u32>,
    added_phi_entries: usize,
    declared: Vec<(GlobalId, Global)>,
}

impl Deref for Editor<'_> {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.function
    }
}

impl<'m> Editor<'m> {
    fn new(
        module: &'m Module,
        id: GlobalId,
        function: Rc<Function>,
        recording: bool,
    ) -> Editor<'m> {
        Editor {
            module,
            id,
            function,
            changes: Changes::empty(),
            uses: OnceCell::new(),
            predecessors: OnceCell::new(),
            tables: RefCell::default(),
            reordered: Vec::new(),
            late_phis: RefCell::default(),
            headers: OnceCell::new(),
            names: None,
            journal: recording.then(Journal::default),
            reason: None,
            added_phi_entries: 0,
            declared: Vec::new(),
        }
    }

    /// The module as it was when editing began, with the old version of this function.
    pub fn module(&self) -> &'m Module {
        self.module
    }

    /// The tables of types, constants and names.
    pub fn context(&self) -> &'m Context {
        self.module.context()
    }

    /// The function that is being edited.
    pub fn id(&self) -> GlobalId {
        self.id
    }

    /// The kinds of change that have been made so far.
    pub fn changes(&self) -> Changes {
        self.changes
    }

    /// How many entries new phis have been given so far, which bounds the growth of SSA repair.
    pub(crate) fn added_phi_entries(&self) -> usize {
        self.added_phi_entries
    }

    /// Undoes the edits and the remarks of `edit` if it returns false. It must put no analysis in
    /// the cache, since revisions are counted again.
    pub(crate) fn attempt(&mut self, edit: &mut dyn FnMut(&mut Editor) -> bool) -> bool {
        self.restore_all_orders();
        let (function, changes) = (self.function.clone(), self.changes);
        let lengths =
            self.journal.as_ref().map(|journal| (journal.events.len(), journal.remarks.len()));
        if edit(self) {
            return true;
        }
        let (mut journal, declared) = (self.journal.take(), std::mem::take(&mut self.declared));
        if let (Some(journal), Some((events, remarks))) = (&mut journal, lengths) {
            journal.events.truncate(events);
            journal.remarks.truncate(remarks);
        }
        *self = Editor {
            changes,
            journal,
            declared,
            ..Editor::new(self.module, self.id, function, false)
        };
        false
    }

    /// The type of a value.
    pub fn ty(&self, value: impl Into<Value>) -> Type {
        self.type_of(value.into(), self.context())
    }

    /// What the instruction can do beside computing its result.
    pub fn effects(&self, id: InstId) -> Effects {
        self.module.effects(&self[id])
    }

    /// The value of a scalar integer constant, zero-extended.
    pub fn as_integer(&self, value: Value) -> Option<u128> {
        self.context().as_integer(value.as_constant()?)
    }

    /// How many operands are `value`, debug records apart. Constants are not counted.
    pub fn use_count(&self, value: impl Into<Value>) -> u32 {
        self.use_index().count(value.into())
    }

    /// Whether anything but a debug record uses the value.
    pub fn is_used(&self, value: impl Into<Value>) -> bool {
        self.use_count(value) > 0
    }

    /// Each instruction that uses `value`, once, without debug records, in no meaningful order.
    pub fn users(&self, value: impl Into<Value>) -> SmallVec<[InstId; 4]> {
        let value = value.into();
        let mut users = self.all_users(value);
        if self.use_index().may_have_records(value) {
            users.retain(|user| !self[*user].is_debug());
        }
        users
    }

    /// The debug records that use the value.
    pub fn debug_users(&self, value: impl Into<Value>) -> SmallVec<[InstId; 4]> {
        let value = value.into();
        if !self.use_index().may_have_records(value) {
            return SmallVec::new();
        }
        self.all_users(value).into_iter().filter(|user| self[*user].is_debug()).collect()
    }

    fn all_users(&self, value: Value) -> SmallVec<[InstId; 4]> {
        let is_user = |id| self.contains(id) && self.has_operand(id, value);
        SmallVec::from_slice(self.use_index().users(value, is_user))
    }

    /// Each block with an edge to `block`, once, whether or not it is reachable.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.get_or_init(|| PredecessorIndex::new(&self.function)).of(block)
    }

    /// Whether an edge leads from `source` to `target`.
    pub fn has_edge(&self, source: BlockId, target: BlockId) -> bool {
        self.last(source)
            .is_some_and(|last| !self[last].is_phi() && self.block_position(last, target).is_some())
    }

    /// Says why the edits that follow are made. `message` runs only if the run is recorded.
    pub fn remark(
        &mut self,
        subject: impl Into<Entity>,
        message: impl FnOnce(Describer) -> String,
    ) {
        self.reason = self.push_remark(RemarkKind::Applied, Some(subject.into()), message);
    }

    /// Says why the edits that follow are made, where they concern the function as a whole.
    pub fn remark_on_function(&mut self, message: impl FnOnce(Describer) -> String) {
        self.reason = self.push_remark(RemarkKind::Applied, None, message);
    }

    /// Says why something is left alone.
    pub fn decline(
        &mut self,
        subject: impl Into<Entity>,
        message: impl FnOnce(Describer) -> String,
    ) {
        self.push_remark(RemarkKind::Declined, Some(subject.into()), message);
    }

    /// Records a remark that explains no edit.
    pub fn note(&mut self, message: impl FnOnce(Describer) -> String) {
        self.push_remark(RemarkKind::Note, None, message);
    }

    /// The latest remark, for a pass that explains first and edits later.
    pub fn reason(&self) -> Option<u32> {
        self.reason
    }

    /// Attributes the edits that follow to an earlier remark.
    pub fn resume_reason(&mut self, reason: Option<u32>) {
        self.reason = reason;
    }

    /// A name that nothing has: `prefix` and a count.
    pub fn fresh_name(&mut self, prefix: &str) -> Name {
        let module = self.module;
        self.name_manager().fresh(module, prefix)
    }

    /// Gives `entity` a name, which is made unique.
    pub fn rename(&mut self, entity: impl Into<Entity>, name: Name) {
        let (entity, name) = (entity.into(), self.unique_name(name));
        let function = self.write(Changes::NAMES);
        match entity {
            Entity::Instruction(id) => function.instruction_mut(id).name = name,
            Entity::Block(id) => function.block_mut(id).name = name,
            Entity::Argument(index) => function.parameters[index as usize].name = name,
        }
        self.record(entity, EventKind::Changed);
    }

    /// Replaces the function's attributes.
    pub fn set_attributes(&mut self, attributes: Attributes) {
        if self.attributes != attributes {
            self.write(Changes::SIGNATURE).attributes = attributes;
        }
    }

    /// Replaces the attributes of the function's result.
    pub fn set_result_attributes(&mut self, attributes: Attributes) {
        if self.result_attributes != attributes {
            self.write(Changes::SIGNATURE).result_attributes = attributes;
        }
    }

    /// Replaces the attributes of one parameter.
    pub fn set_parameter_attributes(&mut self, index: usize, attributes: Attributes) {
        if self.parameters[index].attributes != attributes {
            self.write(Changes::SIGNATURE).parameters[index].attributes = attributes;
        }
    }

    /// Replaces the section, comdat, personality and the like.
    pub(crate) fn set_placement(&mut self, placement: Attributes) {
        if self.header.placement != placement {
            self.write(Changes::SIGNATURE | Changes::CALLS).header.placement = placement;
        }
    }

    /// The address of the function `name`, which is declared when the edit ends if it is not yet.
    pub fn declare(&mut self, name: &str, result: Type, parameters: &[Type]) -> Constant {
        let name = self.context().name(name);
        let id = self.context().global_id(name);
        let pending =
            self.declared.iter().find(|(declared, _)| *declared == id).map(|(_, global)| global);
        if let Some(global) = self.module.global(id).or(pending) {
            return self.module.address_of(id, global);
        }
        let parameter = |ty: &Type| Parameter {
            name: Name::None,
            ty: *ty,
            attributes: Attributes::NONE,
            span: Default::default(),
        };
        let header = Header {
            name,
            address_space: self.module.data_layout().program_space,
            ..Header::default()
        };
        let global = Global::Function(Rc::new(Function::declaration(
            header,
            result,
            parameters.iter().map(parameter).collect(),
        )));
        let address = self.module.address_of(id, &global);
        self.declared.push((id, global));
        address
    }

    fn write(&mut self, changes: Changes) -> &mut Function {
        self.changes |= changes;
        let function = Rc::make_mut(&mut self.function);
        function.edited = true;
        function.revision.control_flow += u32::from(changes.contains(Changes::CONTROL_FLOW));
        function.revision.code += u32::from(changes != Changes::NAMES);
        function
    }

    fn record(&mut self, subject: impl Into<Entity>, kind: EventKind) {
        let event = Event { subject: subject.into(), kind, remark: self.reason };
        if let Some(journal) = &mut self.journal
            && journal.events.last() != Some(&event)
        {
            journal.events.push(event);
        }
    }

    fn push_remark(
        &mut self,
        kind: RemarkKind,
        subject: Option<Entity>,
        message: impl FnOnce(Describer) -> String,
    ) -> Option<u32> {
        let journal = self.journal.as_mut()?;
        let message = message(Describer { module: self.module, function: &self.function });
        journal.remarks.push(Remark { kind, subject, message });
        Some(journal.remarks.len() as u32 - 1)
    }

    /// The name that something new gets when it asks for `wanted`.
    fn unique_name(&mut self, wanted: Name) -> Name {
        let module = self.module;
        if let Name::Text(symbol) = wanted {
            return self.name_manager().unique(module, symbol);
        }
        let function = Rc::make_mut(&mut self.function);
        function.next_number += 1;
        Name::Number(function.next_number - 1)
    }

    fn name_manager(&mut self) -> &mut NameManager {
        self.names.get_or_insert_with(|| {
            let mut names = NameManager::default();
            names.reserve(&self.function);
            names
        })
    }

    fn use_index(&self) -> RefMut<'_, UseIndex> {
        self.uses.get_or_init(|| RefCell::new(UseIndex::new(&self.function))).borrow_mut()
    }
}
