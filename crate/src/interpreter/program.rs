//! What all runs of a module share: the addresses of its globals, its constants and its code.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::choice::Choices;
use super::code::{Code, Operation};
use super::datum::{self, Datum};
use super::memory::{AddressSpace, Region};
use super::{Ending, RunResult, compute, unsupported, wide};
use crate::ir::{
    Constant, ConstantKind, Global, GlobalId, Instruction, Module, Name, Value, Variable,
    VariableKind,
};
use crate::limits;

/// What an external array of no stated length gets.
const UNSIZED_BYTES: u64 = 4096;

/// What a runtime array gets where no buffer says.
const RUNTIME_ELEMENTS: u64 = 256;

pub(crate) struct Program {
    pub module: Module,
    pub space: AddressSpace,
    /// By address.
    pub statics: BTreeMap<u64, Static>,
    addresses: FxHashMap<GlobalId, u64>,
    /// How many the module has. A pass may run one ahead of time.
    pub constructors: u64,
    code: RefCell<FxHashMap<GlobalId, Rc<Code>>>,
    /// Those that are made of others, and how many members they have in all.
    constants: RefCell<FxHashMap<Constant, Datum>>,
    constant_members: Cell<u64>,
    /// The specialisation constants that have been worked out.
    pub specialised: RefCell<FxHashMap<crate::ir::Id, Datum>>,
    /// The blocks whose address was taken. They lie just below the region of the globals.
    labels: RefCell<Vec<(GlobalId, Name)>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Static {
    pub id: GlobalId,
    pub size: u64,
}

impl Program {
    /// A global that `earlier` has too gets the same address.
    pub(crate) fn new(module: Module, earlier: Option<&Program>) -> Program {
        Program::with_lengths(module, earlier, &|_| None)
    }

    /// `length` may say how many elements the runtime array of a SPIR-V buffer has.
    pub(crate) fn with_lengths(
        module: Module,
        earlier: Option<&Program>,
        length: &dyn Fn(GlobalId) -> Option<u64>,
    ) -> Program {
        let space = earlier.map_or_else(|| AddressSpace::of(&module), |earlier| earlier.space);
        let known: FxHashMap<_, _> = (earlier.iter())
            .flat_map(|program| {
                program.statics.iter().map(|(at, it)| (program.name(it.id), (*at, it.size)))
            })
            .collect();
        let last = earlier.and_then(|earlier| earlier.statics.last_key_value());
        let mut next = last.map_or(space.start(Region::Static), |(at, last)| at + last.size);
        let (mut statics, mut addresses) = (BTreeMap::new(), FxHashMap::default());
        let context = module.context();
        for id in context.global_ids() {
            let (size, align) = extent(&module, id, length(id).unwrap_or(RUNTIME_ELEMENTS));
            let same = known.get(&*context.bare_name(module.global_name(id)));
            let address = match same {
                Some((at, room)) if size <= *room && !statics.contains_key(at) => *at,
                _ => {
                    let at = (next + space.gap).next_multiple_of(align);
                    if space.region(at.saturating_add(size)) != Some(Region::Static) {
                        continue;
                    }
                    next = at + size;
                    at
                }
            };
            statics.insert(address, Static { id, size });
            addresses.insert(id, address);
        }
        let (code, labels, specialised, constants, constant_members) = Default::default();
        let list = module.find("llvm.global_ctors").and_then(|id| module.variable(id));
        let constructors = list.and_then(|list| context.member_count(list.value_type)).unwrap_or(0);
        Program {
            module,
            space,
            statics,
            addresses,
            constructors,
            code,
            constants,
            constant_members,
            specialised,
            labels,
        }
    }

    /// Without sigil.
    pub(crate) fn name(&self, id: GlobalId) -> String {
        self.module.context().bare_name(self.module.global_name(id)).into_owned()
    }

    pub(crate) fn address(&self, id: GlobalId) -> Option<u64> {
        self.addresses.get(&id).copied()
    }

    /// The variable that starts there.
    pub(crate) fn variable_at(&self, address: u64) -> Option<&Variable> {
        self.module.variable(self.statics.get(&address)?.id)
    }

    /// The global that `address` lies in or just past, and where that starts.
    pub(crate) fn static_at(&self, address: u64) -> Option<(u64, Static)> {
        let (start, found) = self.statics.range(..=address).next_back()?;
        (address - start <= found.size).then_some((*start, *found))
    }

    /// Whether another version of the program may have this at another address.
    pub(crate) fn is_private(&self, address: u64) -> bool {
        matches!(self.space.region(address), Some(Region::Heap | Region::Stack))
            || self.is_movable(address)
    }

    /// Whether this is a label or an internal variable, which a pass may merge or rename.
    pub(crate) fn is_movable(&self, address: u64) -> bool {
        let variable =
            self.static_at(address).and_then(|(_, object)| self.module.variable(object.id));

        variable.is_some_and(|variable| {
            variable.header.linkage.is_local() && self.module.dialect().hides_local_variables()
        }) || self.label_at(address).is_some()
    }

    pub(crate) fn label_at(&self, address: u64) -> Option<(GlobalId, Name)> {
        let index = (self.space.start(Region::Static) - 1).checked_sub(address)?;
        self.labels.borrow().get(usize::try_from(index).ok()?).copied()
    }

    /// `None` for a function that has no body here.
    pub(crate) fn code(&self, id: GlobalId) -> Option<RunResult<Rc<Code>>> {
        if let Some(code) = self.code.borrow().get(&id) {
            return Some(Ok(code.clone()));
        }
        let function = self.module.function(id).filter(|function| function.has_body())?;
        if !function.has_valid_body() {
            return Some(unsupported(format!("a valid body for @{}", self.name(id))));
        }
        let code = Rc::new(Code::new(self, id, function));
        self.code.borrow_mut().insert(id, code.clone());
        Some(Ok(code))
    }

    pub(crate) fn constant(&self, constant: Constant) -> RunResult<Datum> {
        self.nested_constant(constant, 0)
    }

    /// Each is worked out once, since aliases can share their parts many times over.
    fn nested_constant(&self, constant: Constant, depth: usize) -> RunResult<Datum> {
        let context = self.module.context();
        if let ConstantKind::Integer(bits) | ConstantKind::Float(bits) =
            context.constant_kind(constant)
        {
            return Ok(Datum::of(*bits));
        }
        if let Some(known) = self.constants.borrow().get(&constant) {
            return Ok(known.clone());
        }
        let members = datum::members(&self.module, context.constant_type(constant))?;
        if self.constant_members.get() + members > limits::RUN_CONSTANT_MEMBERS {
            let limit = limits::RUN_CONSTANT_MEMBERS;
            return Err(Ending::Limit(format!("{limit} members in all constants")));
        }
        let value = self.evaluate(constant, depth)?;
        self.constant_members.set(self.constant_members.get() + members);
        self.constants.borrow_mut().insert(constant, value.clone());
        Ok(value)
    }

    /// Aliases can form a cycle, which `depth` ends.
    fn evaluate(&self, constant: Constant, depth: usize) -> RunResult<Datum> {
        let (module, context) = (&self.module, self.module.context());
        let ty = context.constant_type(constant);
        let part = |part: &Constant| self.nested_constant(*part, depth + 1);
        match context.constant_kind(constant) {
            _ if depth > limits::NESTING_DEPTH => unsupported("a constant this deep"),
            ConstantKind::Zero if ty == crate::ir::Type::TOKEN => Ok(Datum::ZERO),
            ConstantKind::Metadata(_) => Ok(Datum::ZERO),
            ConstantKind::Zero => Datum::filled(module, ty, &mut |_, _| Datum::ZERO),
            ConstantKind::Poison => Datum::filled(module, ty, &mut |_, _| Datum::Poison),
            ConstantKind::Undef => {
                Datum::filled(module, ty, &mut |_, scalar| Datum::undef(scalar.width()))
            }
            ConstantKind::Splat(element) => {
                let element = part(element)?;
                Datum::filled(module, ty, &mut |_, _| element.clone())
            }
            ConstantKind::Aggregate(parts) => {
                parts.iter().map(part).collect::<RunResult<_>>().map(Datum::Parts)
            }
            ConstantKind::Bytes(bytes) => {
                Ok(Datum::Parts(bytes.iter().map(|byte| Datum::of((*byte).into())).collect()))
            }
            ConstantKind::Global(id) => match (module.variable(*id), self.addresses.get(id)) {
                (Some(alias), _)
                    if alias.kind == VariableKind::Alias
                        && module.dialect().has_global_aliases() =>
                {
                    alias.initializer.as_ref().map_or_else(|| unsupported("this alias"), part)
                }
                (_, Some(address)) => Ok(Datum::of((*address).into())),
                _ => unsupported(format!("room for @{}", self.name(*id))),
            },
            ConstantKind::BlockAddress(id, name) => Ok(Datum::of(self.label((*id, *name)).into())),
            ConstantKind::Wrapped(_, parts) if parts.len() == 1 => part(&parts[0]),
            ConstantKind::Expression(expression) => {
                let values = expression.operands.iter().map(|operand| Value::from(*operand));
                let instruction = Instruction::new(expression.opcode, ty, values)
                    .with_flags(expression.flags)
                    .with_detail(expression.detail.clone());
                let type_of =
                    |value: Value| context.constant_type(value.as_constant().unwrap_or(constant));
                let operands =
                    expression.operands.iter().map(part).collect::<RunResult<Vec<_>>>()?;
                let operation = Operation::new(module, Rc::new(instruction), &type_of);
                compute::compute(
                    module,
                    &operation,
                    &operands.iter().collect::<Vec<_>>(),
                    &mut Choices::alone(),
                )
            }
            ConstantKind::WideInteger(text) if let Some(bits) = wide::bits(module, ty) => {
                wide::constant(context.text(*text), bits)
            }
            ConstantKind::Declared(id) => self.declared(context.text(*id), depth),
            ConstantKind::Assembly(_) => unsupported("inline assembly"),
            _ => datum::unsupported_type(module, ty),
        }
    }

    fn label(&self, label: (GlobalId, Name)) -> u64 {
        let mut labels = self.labels.borrow_mut();
        let index = labels.iter().position(|known| *known == label).unwrap_or_else(|| {
            labels.push(label);
            labels.len() - 1
        });
        self.space.start(Region::Static) - 1 - index as u64
    }
}

/// The size and the alignment. A pass may raise an alignment, so it is generous.
fn extent(module: &Module, id: GlobalId, runtime_length: u64) -> (u64, u64) {
    let variable = match module.global(id) {
        Some(Global::Function(_)) => return (0, 16),
        Some(Global::Variable(variable)) => variable,
        None => return (UNSIZED_BYTES, 64),
    };
    if let Some((index, array)) = super::shader::runtime_array(module, variable.value_type) {
        let parts = [
            module.member_offset(variable.value_type, index),
            module.member_offset(array, runtime_length),
        ];
        return (parts.into_iter().sum::<Option<u64>>().unwrap_or(UNSIZED_BYTES), 64);
    }
    let size = module.allocation_size(variable.value_type);
    let size = size.filter(|size| *size > 0 || variable.initializer.is_some());
    let stated = module.context().attribute_text(variable.header.placement, "align");
    let align = stated.and_then(|text| text.parse::<u32>().ok()).unwrap_or(1);
    (size.unwrap_or(UNSIZED_BYTES), align.max(64).into())
}
