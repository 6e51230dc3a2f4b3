//! SPIR-V's rules of structured control flow, and of the order of blocks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Verifier;
use crate::analysis::{Construct, ConstructKind, Constructs, Dominators};
use crate::ir::{BlockId, Flags, Opcode};
use crate::limits;
use crate::sorting::Order;

impl Verifier<'_> {
    /// Passes may leave any order, since writing the module puts it right.
    pub(super) fn check_layout(&mut self, dominators: &Dominators) {
        let (function, mut seen, mut has_code) = (self.function, FxHashSet::default(), false);
        for block in function.blocks() {
            if let Some(above) =
                dominators.parent(block).filter(|parent| !seen.contains(parent) && !function.edited)
            {
                self.fault(
                    block,
                    format!(
                        "expected {} after {}, which dominates it",
                        self.say.block(block),
                        self.say.block(above)
                    ),
                );
            }
            seen.insert(block);
            for id in function.instructions_in(block) {
                let is_variable = function[id].opcode == Opcode::Alloca;
                if is_variable && (block != function.entry() || has_code && !function.edited) {
                    self.fault(id, "expected every OpVariable at the top of the first block");
                }
                let is_silent = function[id].is_debug()
                    || function[id].operation().is_some_and(|operation| {
                        operation.name.contains("Variable") || operation.name == "OpExtInst"
                    });
                has_code |=
                    !is_variable && !is_silent && !function[id].flags.contains(Flags::INITIALIZER);
            }
        }
    }

    pub(super) fn check_structure(&mut self) {
        let (function, constructs) = (self.function, Constructs::new(self.function));
        let mut depths = FxHashMap::<BlockId, usize>::default();
        for &header in constructs.order().iter().filter(|block| function[**block].merge.is_some()) {
            let depth = constructs.around(header).map_or(1, |around| depths[&around.header] + 1);
            if depth > limits::CONSTRUCT_DEPTH {
                return self.fault(
                    header,
                    format!("expected constructs at most {} deep", limits::CONSTRUCT_DEPTH),
                );
            }
            depths.insert(header, depth);
            self.check_header(header, &constructs);
        }
        if !self.faults.is_empty() {
            return;
        }
        let (mut latches, mut chosen) =
            (FxHashMap::<BlockId, BlockId>::default(), FxHashSet::default());
        let ranks: FxHashMap<BlockId, usize> =
            constructs.order().iter().copied().zip(0..).collect();
        for &block in constructs.order() {
            let mut targets = function.successors(block).to_vec();
            targets.order();
            targets.dedup();
            for &target in &targets {
                let verdict = match ranks[&target] <= ranks[&block] {
                    true => self.check_back_edge(block, target, &constructs, &mut latches),
                    false => self.check_edge(block, target, &constructs),
                };
                verdict.unwrap_or_else(|message| self.fault(function.terminator(block), message));
            }
            if targets.is_empty() && constructs.is_in_continue(block) {
                self.fault(
                    function.terminator(block),
                    "expected every way through a continue construct to end at its back edge",
                );
            }
            self.check_choice(block, &constructs, &mut chosen);
        }
        for &header in constructs.order() {
            if function[header].merge.as_ref().is_some_and(|merge| merge.is_loop())
                && !latches.contains_key(&header)
            {
                self.fault(
                    function.terminator(header),
                    format!("expected a back edge to the loop at {}", self.say.block(header)),
                );
            }
        }
        self.check_cases(&constructs);
    }

    fn check_header(&mut self, header: BlockId, constructs: &Constructs) {
        let (function, id) = (self.function, self.function.terminator(header));
        let Some(merge) = &function[header].merge else { return };
        match (merge.is_loop(), function[id].opcode) {
            (_, Opcode::Branch) | (true, Opcode::Jump) | (false, Opcode::Switch) => {}
            (true, _) => {
                self.fault(id, "expected OpBranch or OpBranchConditional after an OpLoopMerge")
            }
            (false, _) => {
                self.fault(id, "expected OpBranchConditional or OpSwitch after an OpSelectionMerge")
            }
        }
        if merge.block == header || merge.continue_target == Some(merge.block) {
            return self.fault(
                id,
                "expected a merge block that is neither the header nor the continue target",
            );
        }
        for target in merge.targets().filter(|target| *target != header) {
            let (name, header_name) = (self.say.block(target), self.say.block(header));
            match constructs.header_of(target) {
                Some(other) if other != header => {
                    self.fault(
                        id,
                        format!(
                            "expected a block of its own, but {name} belongs to the header {} too",
                            self.say.block(other)
                        ),
                    );
                }
                _ if !constructs.dominates(header, target) => {
                    self.fault(
                        id,
                        format!(
                            "expected {name} to be reached only through its header {header_name}"
                        ),
                    );
                }
                _ => {}
            }
        }
    }

    fn check_back_edge(
        &self,
        block: BlockId,
        header: BlockId,
        constructs: &Constructs,
        latches: &mut FxHashMap<BlockId, BlockId>,
    ) -> Result<(), String> {
        let (name, continue_construct) =
            (self.say.block(header), Some(Construct { header, kind: ConstructKind::Continue }));
        if !self.function[header].merge.as_ref().is_some_and(|merge| merge.is_loop()) {
            Err(format!("expected an OpLoopMerge in {name}, since this branches back to it"))
        } else if let Some(other) = latches.insert(header, block) {
            Err(format!(
                "expected one back edge to {name}, but {} has one too",
                self.say.block(other)
            ))
        } else if block != header && constructs.inside(header) == continue_construct {
            Err(format!(
                "expected the loop at {name} to be one block, since it is its own continue target"
            ))
        } else if constructs.inside(block) != continue_construct
            && constructs.around(block) != continue_construct
        {
            Err(format!("expected the back edge to {name} at the end of its continue construct"))
        } else {
            Ok(())
        }
    }

    /// An edge stays in its construct, ends it, breaks out of the nearest loop or switch, or
    /// continues.
    fn check_edge(
        &self,
        block: BlockId,
        target: BlockId,
        constructs: &Constructs,
    ) -> Result<(), String> {
        let (name, inside) = (self.say.block(target), constructs.inside(block));
        let title = |construct: Construct| {
            format!("the {} of {}", construct.kind.title(), self.say.block(construct.header))
        };
        let Some(header) = constructs.header_of(target) else {
            return match (inside, constructs.around(target)) {
                (None, Some(other)) => Err(format!(
                    "expected a way into {} through its header, found a branch to {name}",
                    title(other)
                )),
                (Some(entered), around) if around != inside => Err(format!(
                    "expected a way out of {} through its merge block, found a branch to {name}",
                    title(entered)
                )),
                _ => Ok(()),
            };
        };
        if inside == Some(Construct { header: block, kind: ConstructKind::Switch })
            && header != block
        {
            return Err(format!("expected a block of the switch's own as a case, found {name}"));
        }
        let aim = constructs.inside(header).expect("a header starts a construct");
        let is_continue =
            constructs.around(target).is_some_and(|construct| construct.header == header);
        for (construct, depth) in constructs.outwards(inside).zip(0..) {
            let is_barrier = match aim.kind {
                ConstructKind::Selection => true,
                ConstructKind::Switch => construct.kind != ConstructKind::Selection,
                _ => construct.kind.is_loop(),
            };
            if construct.header == header {
                let is_latch = depth == 0 && self.function.successors(block).contains(&header);
                return match construct.kind {
                    ConstructKind::Continue
                        if is_continue || !is_latch && aim.kind == ConstructKind::Loop =>
                    {
                        Err(format!(
                            "expected {} to be left only by the block with the back edge",
                            title(construct)
                        ))
                    }
                    _ => Ok(()),
                };
            } else if is_barrier {
                return Err(format!(
                    "expected a branch that leaves one construct at a time, but this one to \
                     {name} skips the merge block of {}",
                    title(construct)
                ));
            }
        }
        Err(format!("expected a branch to {name} only from within {}", title(aim)))
    }

    /// Without a merge, at most one successor may stay in the construct. The others are breaks,
    /// continues or fall-throughs.
    fn check_choice(
        &mut self,
        block: BlockId,
        constructs: &Constructs,
        chosen: &mut FxHashSet<BlockId>,
    ) {
        let (function, id) = (self.function, self.function.terminator(block));
        if !matches!(function[id].opcode, Opcode::Branch | Opcode::Switch) {
            return;
        }
        let is_new = |target: &&BlockId| {
            chosen.insert(**target)
                && constructs.header_of(**target).is_none()
                && !constructs.dominates(**target, block)
        };
        let new_ways = function[id].blocks.iter().filter(is_new).count();
        if function[block].merge.is_none()
            && (new_ways > 1 || function[id].opcode == Opcode::Switch)
        {
            self.fault(id, "expected an OpSelectionMerge before this branch");
        }
    }

    /// A case may fall through into the next one, and into no other.
    fn check_cases(&mut self, constructs: &Constructs) {
        let function = self.function;
        // For each block, the block just below its innermost switch that dominates it.
        let mut cases = FxHashMap::<BlockId, BlockId>::default();
        let (mut falls_into, mut falls_from) = (FxHashMap::default(), FxHashMap::default());
        let is_switch = |block| {
            constructs.inside(block)
                == Some(Construct { header: block, kind: ConstructKind::Switch })
        };
        for &block in constructs.order() {
            let Some(above) = constructs.header_of(block).or(constructs.dominator(block)) else {
                continue;
            };
            let starts_case = is_switch(above) && constructs.header_of(block).is_none();
            cases.extend(
                if starts_case { Some(block) } else { cases.get(&above).copied() }
                    .map(|case| (block, case)),
            );
        }
        for &block in constructs.order().iter().filter(|block| !is_switch(**block)) {
            for &target in function.successors(block) {
                let Some(&case) = cases
                    .get(&block)
                    .filter(|case| cases.get(&target) == Some(&target) && **case != target)
                else {
                    continue;
                };
                let Some(header) = constructs
                    .dominator(target)
                    .filter(|dominator| constructs.dominator(case) == Some(*dominator))
                else {
                    continue;
                };
                let listed = function.successors(header);
                let is_default = |target| !listed[1..].contains(&target);
                let is_next = is_default(case)
                    || is_default(target)
                    || listed[1..].windows(2).any(|pair| pair == [case, target]);
                let is_single = *falls_into.entry(case).or_insert(target) == target
                    && *falls_from.entry(target).or_insert(case) == case;
                if !is_next || !is_single || !listed.contains(&target) {
                    let message = format!(
                        "expected the case {} to fall through only into the case after it, \
                         found a branch to {}",
                        self.say.block(case),
                        self.say.block(target)
                    );
                    self.fault(function.terminator(block), message);
                }
            }
        }
    }
}
