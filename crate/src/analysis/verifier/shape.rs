//! Terminators, phis and exception-handling pads are where they belong.

use super::Verifier;
use crate::analysis::Cfg;
use crate::ir::{BlockId, Flags, InstId, Opcode};
use crate::sorting::Order;

impl Verifier<'_> {
    pub(super) fn check_shape(&mut self, cfg: &Cfg) {
        let function = self.function;
        if let Some(source) = cfg.predecessors(function.entry()).next() {
            self.fault(function.terminator(source), "expected no branch to the entry block");
        }
        let has_personality =
            self.module.context().has_attribute(function.header.placement, "personality");
        for block in function.blocks() {
            self.check_order(block);
            self.check_phis(block, cfg);
            self.check_unwinding(block);
            let resume =
                function.last(block).filter(|last| function[*last].opcode == Opcode::Resume);
            if let Some(id) = function.pad(block).or(resume)
                && !has_personality
            {
                self.fault(
                    id,
                    format!(
                        "expected a personality on a function that has a {}",
                        function[id].opcode.name()
                    ),
                );
            }
        }
    }

    fn check_order(&mut self, block: BlockId) {
        let function = self.function;
        let (mut past_phis, pad) = (false, function.pad(block));
        for id in function.instructions_in(block) {
            let instruction = &function[id];
            if instruction.is_phi() && past_phis {
                self.fault(id, "expected every phi at the top of its block");
            } else if instruction.opcode.is_pad() && pad != Some(id) {
                self.fault(
                    id,
                    format!(
                        "expected the {} first in its block, after any phis",
                        instruction.opcode.name()
                    ),
                );
            } else if instruction.is_terminator() && function.last(block) != Some(id) {
                self.fault(id, "expected no instruction after a terminator");
            }
            past_phis |= !instruction.is_phi();
        }
        // An instruction that we do not know may be a terminator.
        let last = function.last(block);
        if !last.is_some_and(|last| {
            function[last].is_terminator()
                || function[last].opcode == Opcode::Opaque
                    && self.module.dialect().has_opaque_terminators()
        }) {
            let message = format!(
                "expected a terminator such as {} at the end of {}",
                self.module.dialect().common_terminators(),
                self.say.block(block)
            );
            self.fault(last.map_or(block.into(), crate::ir::Entity::from), message);
        }
    }

    fn check_phis(&mut self, block: BlockId, cfg: &Cfg) {
        let function = self.function;
        if function.phis(block).next().is_none() {
            return;
        }
        let mut wanted: Vec<BlockId> = cfg.predecessors(block).collect();
        wanted.order();
        for phi in function.phis(block) {
            let mut found = function[phi].blocks.to_vec();
            found.order();
            let first_absent = |from: &[BlockId], of: &[BlockId]| {
                of.iter().copied().find(|block| from.binary_search(block).is_err())
            };
            let message = if found == wanted {
                continue;
            } else if let Some(missing) = first_absent(&found, &wanted) {
                format!("expected an entry for the predecessor {}", self.say.block(missing))
            } else if let Some(extra) = first_absent(&wanted, &found) {
                format!(
                    "expected entries for predecessors only, but {} does not branch here",
                    self.say.block(extra)
                )
            } else {
                "expected the same value in all entries for one block".to_owned()
            };
            self.fault(phi, message);
        }
    }

    /// A pad is reached by unwinding, and nothing else is.
    fn check_unwinding(&mut self, block: BlockId) {
        let function = self.function;
        let Some(last) =
            function.last(block).filter(|last| function[*last].opcode != Opcode::Opaque)
        else {
            return;
        };
        for (index, target) in function[last].successors().iter().enumerate() {
            let pad = function.pad(*target).map(|pad| function[pad].opcode);
            let expectation = match (self.edge_kind(last, index), pad) {
                (Edge::Normal, Some(_)) => "a block that is no exception-handling pad",
                (Edge::Handler, pad) if pad != Some(Opcode::CatchPad) => {
                    "a block that starts with a catchpad"
                }
                (Edge::Unwind, None | Some(Opcode::CatchPad)) => {
                    "a block that starts with a landingpad or another pad"
                }
                _ => continue,
            };
            self.fault(last, format!("expected {expectation}, found {}", self.say.block(*target)));
        }
    }

    fn edge_kind(&self, terminator: InstId, index: usize) -> Edge {
        let terminator = &self.function[terminator];
        let is_last = index + 1 == terminator.blocks.len();
        match terminator.opcode {
            Opcode::Invoke | Opcode::CleanupRet if is_last => Edge::Unwind,
            Opcode::CatchSwitch
                if is_last && terminator.flags.contains(Flags::UNWINDS_TO_BLOCK) =>
            {
                Edge::Unwind
            }
            Opcode::CatchSwitch => Edge::Handler,
            _ => Edge::Normal,
        }
    }
}

enum Edge {
    Normal,
    Unwind,
    Handler,
}
