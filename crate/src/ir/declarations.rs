//! What a SPIR-V module has outside the bodies of its functions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attributes, Constant, GlobalId, Id, Name, Record, Term, Type};

/// The length in the type of a runtime array, which is above every index.
pub(crate) const RUNTIME_LENGTH: u64 = 1 << 32;

/// No pass changes this. What passes removed, renamed or made is worked in when the module is
/// written.
#[derive(Clone, Default)]
pub(crate) struct Declarations {
    /// In the order of the input.
    pub items: Vec<Item>,
    /// The item that defines each id.
    pub places: FxHashMap<Id, usize>,
    pub types: FxHashMap<Id, Type>,
    pub type_ids: FxHashMap<Type, Id>,
    /// The types that no phi or constant may have: images, samplers, logical pointers and the like,
    /// and the aggregates that hold one.
    pub handles: FxHashSet<Type>,
    pub constants: FxHashMap<Id, Constant>,
    pub constant_ids: FxHashMap<Constant, Id>,
    /// The id of each function and variable, and the name that it was given for it.
    pub globals: FxHashMap<GlobalId, (Id, Name)>,
    /// By target. Those of a struct's members have keys such as `2 Offset`.
    pub decorations: FxHashMap<Id, Attributes>,
    /// Debug instructions that stood where a block cannot hold them, by the id that came next.
    pub leads: FxHashMap<Id, Vec<Record>>,
    /// Every id of the input, which nothing new may take.
    pub taken: FxHashSet<Id>,
    /// What pictures call the ids that are only numbers.
    pub friendly: FxHashMap<Id, Id>,
    /// What each id outside the functions is, whatever the ids are called.
    pub digests: FxHashMap<Id, u64>,
    pub capabilities: Vec<Id>,
    /// What the debug-info sets call the instruction that a promoted `DebugDeclare` becomes.
    pub debug_value: Option<Term>,
    pub numbering: Numbering,
}

#[derive(Clone)]
pub(crate) enum Item {
    Record(Record),
    Function(GlobalId, Box<Frame>),
}

/// The instructions around the body of a function or a graph.
#[derive(Clone)]
pub(crate) struct Frame {
    pub definition: Record,
    pub parameters: Vec<Record>,
    /// Debug instructions after the last block.
    pub tail: Vec<Record>,
}

/// What a binary said of itself. Empty for assembly.
#[derive(Clone, Debug, Default)]
pub(crate) struct Numbering {
    pub generator: u32,
    pub bound: u32,
    pub numbers: FxHashMap<Id, u32>,
}

impl Declarations {
    pub(crate) fn definition(&self, id: &str) -> Option<&Record> {
        Some(match &self.items[*self.places.get(id)?] {
            Item::Record(record) => record,
            Item::Function(_, frame) => &frame.definition,
        })
    }

    pub(crate) fn type_definition(&self, ty: Type) -> Option<&Record> {
        self.definition(self.type_ids.get(&ty)?)
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = &Record> {
        self.items.iter().filter_map(|item| match item {
            Item::Record(record) => Some(record),
            Item::Function(..) => None,
        })
    }

    pub(crate) fn frame(&self, function: GlobalId) -> Option<&Frame> {
        match &self.items[*self.places.get(&self.globals.get(&function)?.0)?] {
            Item::Function(_, frame) => Some(frame),
            Item::Record(_) => None,
        }
    }

    pub(crate) fn has_capability(&self, name: &str) -> bool {
        self.capabilities.iter().any(|capability| **capability == *name)
    }
}
