//! Judges whether a function is a valid program: its shape, its types, and the dominance of its
//! values.
//!
//! It does not check debug info or which attributes go together.

mod dominance;
mod shape;
mod spirv_types;
mod structure;
mod types;

use std::rc::Rc;

use super::{Cfg, Dominators};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    BlockId, Describer, Dialect, Entity, Fault, Function, Global, Module, Type, Value,
};
use crate::limits;

/// Spells a type for a message. The verifier knows no syntax.
pub(crate) type TypeText = fn(&Module, Type) -> String;

/// Verifies each function that was read whole, and marks those with faults so that passes skip
/// them.
pub(crate) fn mark_faults(
    module: &mut Module,
    diagnostics: &mut Vec<Diagnostic>,
    type_text: TypeText,
) {
    let readable = module.functions().filter(|(_, function)| function.has_valid_body());
    let verdicts: Vec<_> =
        readable.map(|(id, function)| (id, verify_function(module, function, type_text))).collect();
    for (id, faults) in verdicts {
        for (block, diagnostic) in faults {
            if let Some(Global::Function(function)) = module.globals.get_mut(&id) {
                Rc::make_mut(function)
                    .faults
                    .push(Fault { block: Some(block), message: diagnostic.message.clone() });
            }
            if diagnostics.len() < limits::DIAGNOSTICS {
                diagnostics.push(diagnostic);
            }
        }
    }
}

pub(crate) fn verify_function(
    module: &Module,
    function: &Function,
    type_text: TypeText,
) -> Vec<(BlockId, Diagnostic)> {
    let mut verifier = Verifier {
        module,
        function,
        say: Describer { module, function },
        type_text,
        faults: Vec::new(),
    };
    verifier.check_references();
    if verifier.faults.is_empty() {
        let dominators = Dominators::new(Rc::new(Cfg::new(function)));
        verifier.check_shape(dominators.cfg());
        match module.dialect() {
            Dialect::Llvm => verifier.check_types(),
            Dialect::Spirv => {
                if verifier.faults.is_empty() && module.is_structured(function) {
                    verifier.check_structure();
                }
                verifier.check_layout(&dominators);
                verifier.check_spirv_types();
            }
        }
        verifier.check_dominance(&dominators);
    }
    verifier.faults
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    say: Describer<'a>,
    type_text: TypeText,
    faults: Vec<(BlockId, Diagnostic)>,
}

impl Verifier<'_> {
    /// Only a faulty pass can break this, and the other checks rely on it.
    fn check_references(&mut self) {
        let function = self.function;
        for id in function.instructions() {
            let instruction = &function[id];
            let has_value =
                |value: &Value| value.as_entity().is_none_or(|entity| function.contains(entity));
            let has_block = |block: BlockId| function.contains(block);
            let has_merge = || {
                let merge = function[function.block_of(id)].merge.as_ref();
                merge.is_none_or(|merge| merge.targets().all(has_block))
            };
            if !instruction.operands.iter().all(has_value)
                || !instruction.blocks.iter().copied().all(has_block)
                || function.next(id).is_none() && !has_merge()
            {
                self.fault(
                    id,
                    format!("{} uses a value or a block that was deleted", self.say.entity(id)),
                );
            }
        }
    }

    fn fault(&mut self, place: impl Into<Entity>, message: impl Into<String>) {
        let place = place.into();
        let block = match place {
            Entity::Instruction(id) => self.function.block_of(id),
            Entity::Block(block) => block,
            Entity::Argument(_) => self.function.entry(),
        };
        if self.faults.len() < limits::DIAGNOSTICS {
            self.faults.push((block, Diagnostic::error(self.function.span_of(place), message)));
        }
    }

    fn spell(&self, ty: Type) -> String {
        (self.type_text)(self.module, ty)
    }
}
