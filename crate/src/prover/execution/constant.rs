//! Constants, the addresses of globals, and what constant globals hold.

use super::Executor;
use super::instruction::Operands;
use crate::ir::{
    Constant, ConstantKind, Global, GlobalId, Instruction, Linkage, Module, VariableKind,
};
use crate::prover::choices::Numbering;
use crate::prover::formula::Term;
use crate::prover::interface::name;
use crate::prover::memory::{Snapshot, Write};
use crate::prover::value::{GLOBAL, OBJECT_BITS, Scalar, Scalars, kinds, leaves};
use crate::prover::world::{Layout, Place};
use crate::prover::{Attempt, unmodelled};

/// A larger object is taken to have an unknown size, as a SPIR-V runtime array has.
const LARGEST_OBJECT: u64 = 1 << 24;

impl<'t> Executor<'_, 't> {
    pub(super) fn constant(&mut self, constant: Constant) -> Attempt<Scalars<'t>> {
        let (module, context, terms) = (self.module, self.module.context(), self.terms);
        let (ty, mut numbering) = (context.constant_type(constant), Numbering::default());
        let kinds = kinds(module, ty)?;
        let filled = |bits| {
            kinds.iter().map(|kind| Scalar::defined(terms.constant(kind.width(), bits))).collect()
        };
        Ok(match context.constant_kind(constant) {
            ConstantKind::Integer(bits) | ConstantKind::Float(bits) => filled(*bits),
            ConstantKind::Zero => filled(0),
            ConstantKind::Poison => {
                kinds.iter().map(|kind| Scalar::poison(terms, kind.width())).collect()
            }
            ConstantKind::Undef => {
                let mut value = Vec::new();
                for kind in kinds {
                    let mut scalar =
                        Scalar::defined(self.chooser.undef(kind.width(), &mut numbering));
                    if kind.is_pointer() {
                        scalar.object = self.chooser.undef(OBJECT_BITS, &mut numbering);
                    }
                    value.push(scalar);
                }
                value
            }
            ConstantKind::Aggregate(_) | ConstantKind::Bytes(_) | ConstantKind::Splat(_) => {
                let mut value = Vec::new();
                for member in (0..).map_while(|index| context.member(constant, index)) {
                    value.extend(numbering.apart(&self.constant(member)?));
                }
                value
            }
            ConstantKind::Global(id) if module.global(*id).is_some() => vec![self.global(*id)?],
            ConstantKind::Expression(expression)
                if expression.in_range.is_none() || !self.is_target() =>
            {
                let values: Vec<_> = expression.operands.iter().map(|it| (*it).into()).collect();
                let types =
                    expression.operands.iter().map(|it| context.constant_type(*it)).collect();
                let operands = Operands { values: self.operands(&values)?, types };
                let instruction =
                    Instruction::new(expression.opcode, ty, values).with_flags(expression.flags);
                self.compute(&instruction.with_detail(expression.detail.clone()), &operands)?
            }
            // A specialisation constant is one more input.
            ConstantKind::Declared(id)
                if let Some(digest) = module.declarations().digests.get(context.text(*id)) =>
            {
                let lane = |(lane, kind): (usize, &crate::prover::value::Kind)| {
                    Scalar::defined(
                        terms.variable(&format!("constant {digest}.{lane}"), kind.width()),
                    )
                };
                kinds.iter().enumerate().map(lane).collect()
            }
            ConstantKind::Global(id) => {
                return unmodelled(format!(
                    "@{}, which the text does not declare",
                    name(module, *id)
                ));
            }
            ConstantKind::Assembly(_) => return unmodelled("inline assembly"),
            _ => return unmodelled("one of its constants"),
        })
    }

    /// A global of one name is one object in both versions. One that is not declared is a function.
    pub(super) fn global(&mut self, id: GlobalId) -> Attempt<Scalar<'t>> {
        let (module, context) = (self.module, self.module.context());
        let name = format!("@{}", name(module, id));
        let mut layout = Layout {
            class: GLOBAL,
            size: 0,
            is_exact: true,
            align: 1,
            is_constant: true,
            is_unique: false,
        };
        match module.global(id) {
            Some(global) if global.header().linkage == Linkage::ExternWeak => {
                return unmodelled(format!("{name}, which may be null"));
            }
            Some(Global::Variable(variable)) => {
                let is_alias =
                    variable.kind == VariableKind::Alias && module.dialect().has_global_aliases();
                if is_alias || variable.kind == VariableKind::IFunc || is_aliased(module, id) {
                    return unmodelled(format!("{name}, which may be another name for something"));
                }
                let header = &variable.header;
                let stated = context
                    .attribute_text(header.placement, "align")
                    .and_then(|it| it.parse().ok());
                let natural = module.alignment(variable.value_type).map(|align| align.bytes());
                let is_defined = variable.initializer.is_some() && !module.is_interposable(header);
                let size = module.allocation_size(variable.value_type);
                let size = size.filter(|size| *size < LARGEST_OBJECT);
                (layout.size, layout.is_exact) = (size.unwrap_or(0), is_defined && size.is_some());
                layout.align =
                    stated.filter(|it: &u64| it.is_power_of_two()).or(natural).unwrap_or(1);
                layout.is_constant = variable.kind == VariableKind::Constant;
                layout.is_unique = is_defined && !layout.is_constant;
                // The target goes first. It may align what it defines more strictly, but no less.
                let align = self.world.find(&name).map_or(layout.align, |known| known.layout.align);
                if align < layout.align || align > layout.align && !is_defined {
                    return unmodelled(format!("a change in the alignment of {name}"));
                }
                self.variables.insert(name.clone(), id);
            }
            _ => {}
        }
        match self.world.find(&name) {
            Some(known) => Ok(known.pointer),
            None => self.world.create(name, layout),
        }
    }

    /// The memory to read an object from. That of a small constant holds its initialiser.
    pub(super) fn contents(&mut self, object: Term<'t>) -> Attempt<Snapshot> {
        let Some(known) = self.world.known(object).filter(|it| it.layout.is_constant) else {
            return Ok(self.state.memory);
        };
        if let Some(version) = self.constants.get(&object) {
            return Ok(*version);
        }
        let (module, place, mut version) = (self.module, Place::of(known.pointer), Snapshot::ENTRY);
        let (align, variable) = (
            known.layout.align,
            self.variables.get(&known.name).and_then(|id| module.variable(*id)),
        );
        let variable = variable.filter(|it| {
            !module.is_interposable(&it.header) && leaves(module, it.value_type).is_ok()
        });
        let is_external = |it: &&crate::ir::Variable| {
            module.context().has_attribute(it.header.qualifiers, "externally_initialized")
        };
        if let Some(variable) = variable.filter(|it| !is_external(it))
            && let Some(initializer) = variable.initializer
        {
            let value = self.constant(initializer)?;
            let writes = self.writes_of(place, variable.value_type, &value, align)?;
            // So that a read at an unknown index ends here, and not in unknown memory.
            for write in [Write::Kill { object }].into_iter().chain(writes) {
                version = self.memory.write(version, write);
            }
        }
        self.constants.insert(object, version);
        Ok(version)
    }
}

/// Whether SPIR-V lets the variable share its memory with another.
fn is_aliased(module: &Module, variable: GlobalId) -> bool {
    let (context, declared) = (module.context(), module.declarations());
    let decorations =
        declared.globals.get(&variable).and_then(|(id, _)| declared.decorations.get(id));
    decorations.is_some_and(|all| {
        context.all_attributes(*all).any(|it| context.text(it.key).contains("Aliased"))
    })
}
