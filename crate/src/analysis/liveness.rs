//! Which values are live at the borders of each block, found by walking up from each use.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use slotmap::SecondaryMap;

use super::{Analyses, Analysis, Cfg, Subject};
use crate::ir::{BlockId, Changes, Value};

/// A phi uses its operand at the end of the incoming block, and is not live into its own.
#[derive(Debug, PartialEq)]
pub struct Liveness {
    live_in: SecondaryMap<BlockId, Vec<Value>>,
    live_out: SecondaryMap<BlockId, Vec<Value>>,
}

enum Border {
    In(BlockId),
    Out(BlockId),
}

impl Analysis for Liveness {
    const NAME: &'static str = "liveness";
    const READS: Changes = Changes::INSTRUCTIONS.union(Changes::CONTROL_FLOW);

    fn compute(subject: Subject, analyses: &mut Analyses) -> Liveness {
        let (function, cfg): (_, Rc<Cfg>) = (subject.function(), analyses.get(subject));
        let mut uses = IndexMap::<Value, Vec<Border>, FxBuildHasher>::default();
        for id in function.instructions().filter(|id| !function[*id].is_debug()) {
            let user = &function[id];
            for (index, operand) in user
                .operands
                .iter()
                .enumerate()
                .filter(|(_, operand)| operand.as_constant().is_none())
            {
                let border = if user.is_phi() {
                    Border::Out(user.blocks[index])
                } else {
                    Border::In(function.block_of(id))
                };
                uses.entry(*operand).or_default().push(border);
            }
        }
        let empty = || function.blocks().map(|block| (block, Vec::new())).collect();
        let mut liveness = Liveness { live_in: empty(), live_out: empty() };
        for (value, mut pending) in uses {
            let home = value.as_instruction().map(|id| function.block_of(id));
            // Values are processed one at a time, so a duplicate can only be last in a list.
            let add = |list: &mut Vec<Value>| {
                list.last() != Some(&value) && {
                    list.push(value);
                    true
                }
            };
            while let Some(border) = pending.pop() {
                match border {
                    Border::Out(block) if add(&mut liveness.live_out[block]) => {
                        pending.push(Border::In(block))
                    }
                    Border::In(block)
                        if Some(block) != home && add(&mut liveness.live_in[block]) =>
                    {
                        pending.extend(cfg.predecessors(block).map(Border::Out));
                    }
                    _ => {}
                }
            }
        }
        liveness
    }
}

impl Liveness {
    /// The values that are live on entry to the block.
    pub fn live_in(&self, block: BlockId) -> &[Value] {
        &self.live_in[block]
    }

    /// The values that are live at the end of the block.
    pub fn live_out(&self, block: BlockId) -> &[Value] {
        &self.live_out[block]
    }
}
