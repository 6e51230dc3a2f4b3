//! Every value is defined on all paths to each of its uses.

use super::Verifier;
use crate::analysis::Dominators;
use crate::ir::{BlockId, InstId};

impl Verifier<'_> {
    pub(super) fn check_dominance(&mut self, dominators: &Dominators) {
        let function = self.function;
        let mut seen = function.instruction_table();
        // Dominance is not required in unreachable code.
        for &block in dominators.cfg().reverse_postorder() {
            for id in function.instructions_in(block).filter(|id| !function[*id].is_debug()) {
                let user = &function[id];
                for (index, operand) in user.operands.iter().enumerate() {
                    let Some(definition) = operand.as_instruction() else { continue };
                    let is_defined = match user.is_phi() {
                        true => {
                            self.reaches_edge(dominators, definition, user.blocks[index], block)
                        }
                        false if function.block_of(definition) == block => {
                            seen.contains_key(definition)
                        }
                        false => dominators.is_available_at(function, *operand, id),
                    };
                    if !is_defined && definition == id && !user.is_phi() {
                        self.fault(
                            id,
                            format!(
                                "expected another value: only a phi may use itself, as {} does",
                                self.say.value(id)
                            ),
                        );
                    } else if !is_defined {
                        let name = self.say.value(definition);
                        let message = format!(
                            "expected {name} to be defined on every path to this use, but it does \
                             not dominate it"
                        );
                        self.fault(id, message);
                    }
                }
                seen.insert(id, ());
            }
        }
    }

    fn reaches_edge(
        &self,
        dominators: &Dominators,
        definition: InstId,
        source: BlockId,
        target: BlockId,
    ) -> bool {
        let function = self.function;
        if !dominators.cfg().is_reachable(source) {
            return true;
        }
        let Some(end) = function.last(source) else { return true };
        match function.block_of(definition) == source {
            true if definition == end && function[end].opcode.is_call() => {
                function[end].blocks.first() == Some(&target)
            }
            true => true,
            false => dominators.is_available_at(function, definition.into(), end),
        }
    }
}
