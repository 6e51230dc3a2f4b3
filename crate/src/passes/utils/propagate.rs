//! Sparse conditional constant propagation (Wegman and Zadeck, "Constant Propagation with
//! Conditional Branches"): assumes that no block runs and no value varies, until the code shows
//! otherwise.
//!
//! An integer that is not a constant may still be known to lie in a range.

use rustc_hash::{FxBuildHasher, FxHashSet};
use slotmap::SecondaryMap;
use smallvec::SmallVec;

use super::range::Range;
use super::structured::folding;
use super::{cfg, intervals};
use crate::eval::{Width, fold};
use crate::ir::{
    BinaryOp, BlockId, Constant, ConstantKind, Context, Editor, Flags, InstId, Instruction, Opcode,
    Type, Value,
};

/// How often a range may grow before only its sign is kept.
const MAX_WIDENINGS: usize = 8;
/// A phi with more entries is not evaluated afresh when one of them changes.
const NARROW_PHI: usize = 16;

/// What is known of a value. It only ever moves down this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fact {
    /// Nothing that runs has given it a value yet.
    #[default]
    Unseen,
    Constant(Constant),
    /// An integer that is `start` or one of the `span` after it, or poison.
    Within {
        width: Width,
        start: u64,
        span: u64,
    },
    Varies,
}

impl Fact {
    /// What is known of a value that may be either.
    pub(crate) fn meet(self, other: Fact, context: &Context) -> Fact {
        let yields = |weak: Constant, strong: Constant| match context.constant_kind(weak) {
            ConstantKind::Poison => true,
            ConstantKind::Undef => fold::is_well_defined(context, strong),
            _ => weak == strong,
        };
        match (self, other) {
            (Fact::Unseen, fact) | (fact, Fact::Unseen) => fact,
            (Fact::Constant(a), Fact::Constant(b)) if yields(a, b) => other,
            (Fact::Constant(a), Fact::Constant(b)) if yields(b, a) => self,
            (Fact::Varies, _) | (_, Fact::Varies) => Fact::Varies,
            (Fact::Constant(poison), within @ Fact::Within { .. })
            | (within @ Fact::Within { .. }, Fact::Constant(poison))
                if *context.constant_kind(poison) == ConstantKind::Poison =>
            {
                within
            }
            _ => match (self.range(context), other.range(context)) {
                (Some(a), Some(b)) => Fact::within(intervals::hull(a, b)),
                _ => Fact::Varies,
            },
        }
    }

    /// `None` unless it is known to be one integer, or one of a run.
    pub(crate) fn range(self, context: &Context) -> Option<Range> {
        match self {
            Fact::Within { width, start, span } => {
                Some(Range { width, start: start.into(), span: span.into() })
            }
            Fact::Constant(constant) => {
                let width = tracked_width(context, context.constant_type(constant))?;
                context.as_integer(constant).map(|bits| Range::between(width, bits, bits))
            }
            Fact::Unseen | Fact::Varies => None,
        }
    }

    fn within(range: Range) -> Fact {
        let Range { width, start, span } = range;
        match range.is_full() {
            true => Fact::Varies,
            false => Fact::Within { width, start: start as u64, span: span as u64 },
        }
    }

    /// Widens a range to whether the value is non-negative.
    fn widened(self) -> Fact {
        match self {
            Fact::Within { width, start, span }
                if u128::from(start) + u128::from(span) < width.sign_bit() =>
            {
                Fact::within(Range::between(width, 0, width.sign_bit() - 1))
            }
            _ => Fact::Varies,
        }
    }

    /// The fact, unless it is only a range.
    pub(crate) fn without_range(self) -> Fact {
        if matches!(self, Fact::Within { .. }) { Fact::Varies } else { self }
    }
}

fn tracked_width(context: &Context, ty: Type) -> Option<Width> {
    Width::of(context, ty).filter(|width| width.bits() <= intervals::WIDEST)
}

pub(crate) struct Solution {
    arguments: Vec<Fact>,
    facts: SecondaryMap<InstId, Fact>,
    running: SecondaryMap<BlockId, ()>,
    taken: FxHashSet<(BlockId, BlockId)>,
}

/// `call_result` may know better than the folder what a call gives.
pub(crate) fn solve(
    editor: &Editor,
    arguments: Vec<Fact>,
    call_result: &dyn Fn(&Instruction) -> Option<Fact>,
) -> Solution {
    let solution = Solution {
        arguments,
        facts: editor.instruction_table(),
        running: editor.block_table(),
        taken: FxHashSet::with_capacity_and_hasher(2 * editor.block_count(), FxBuildHasher),
    };
    let mut solver = Solver {
        editor,
        call_result,
        solution,
        blocks: vec![editor.entry()],
        changed: Vec::new(),
        widenings: SecondaryMap::new(),
    };
    loop {
        if let Some(id) = solver.changed.pop() {
            for user in editor.users(id) {
                if !is_wide_phi(&editor[user]) {
                    solver.visit(user);
                    continue;
                }
                for index in editor.operand_positions(user, id.into()) {
                    solver.visit_entry(user, editor[user].blocks[index], id.into());
                }
            }
        } else if let Some(block) = solver.blocks.pop() {
            if solver.solution.running.insert(block, ()).is_none() {
                for id in editor.instructions_in(block) {
                    solver.visit(id);
                }
            }
        } else {
            return solver.solution;
        }
    }
}

impl Solution {
    pub(crate) fn fact(&self, value: Value) -> Fact {
        match value {
            Value::Instruction(id) => self.facts.get(id).copied().unwrap_or_default(),
            Value::Argument(index) => self.arguments[index as usize],
            Value::Constant(constant) => Fact::Constant(constant),
        }
    }

    pub(crate) fn runs(&self, block: BlockId) -> bool {
        self.running.contains_key(block)
    }

    /// Puts the constants in, and folds the branches on them. Blocks that never run are left
    /// unreachable.
    pub(crate) fn apply(&self, editor: &mut Editor) {
        for argument in (0..self.arguments.len() as u32).map(Value::Argument) {
            if let (Fact::Constant(constant), true) =
                (self.fact(argument), editor.is_used(argument))
            {
                editor.remark_on_function(|say| {
                    format!("every call passes {} as {}", say.value(constant), say.value(argument))
                });
                editor.replace_uses(argument, constant);
            }
        }
        let running: Vec<BlockId> = editor.blocks().filter(|block| self.runs(*block)).collect();
        for &block in &running {
            let terminator = editor.shared(editor.terminator(block));
            if let Some(&condition) = terminator.operands.first()
                && let Fact::Constant(constant) = self.fact(condition)
                && let Some(target) = cfg::target_for(&terminator, editor, constant.into())
                && let Some(fold) = folding::plan(editor, block, target)
            {
                editor.remark(editor.terminator(block), |say| match condition {
                    Value::Constant(_) => {
                        format!("branch folded: its condition is {}", say.value(constant))
                    }
                    _ => format!(
                        "branch folded: {} is always {}",
                        say.value(condition),
                        say.value(constant)
                    ),
                });
                fold.apply(editor, block, target);
            } else if terminator.opcode == Opcode::Switch {
                self.drop_impossible_cases(editor, block, &terminator);
            }
        }
        for id in
            running.iter().flat_map(|block| editor.instructions_in(*block)).collect::<Vec<_>>()
        {
            let Fact::Constant(constant) = self.fact(id.into()) else { continue };
            let is_removable = editor.effects(id).is_removable();
            if is_removable || editor.is_used(id) {
                editor.remark(id, |say| {
                    format!("{} is always {}", say.value(id), say.value(constant))
                });
                if is_removable {
                    editor.replace(id, constant)
                } else {
                    editor.replace_uses(id, constant)
                }
            }
        }
    }

    fn drop_impossible_cases(&self, editor: &mut Editor, block: BlockId, switch: &Instruction) {
        let (context, condition) = (editor.context(), switch.operands[0]);
        let fact @ Fact::Within { .. } = self.fact(condition) else { return };
        let possible = || switch.cases().filter(|(case, _)| can_match(context, fact, *case));
        if possible().count() < switch.cases().count() {
            editor.remark(editor.terminator(block), |say| {
                format!("some cases lie outside the range of {}", say.value(condition))
            });
            let narrowed = Instruction::switch(condition, switch.blocks[0], possible());
            cfg::narrow_terminator(editor, block, narrowed);
        }
    }
}

struct Solver<'a, 'm> {
    editor: &'a Editor<'m>,
    call_result: &'a dyn Fn(&Instruction) -> Option<Fact>,
    solution: Solution,
    blocks: Vec<BlockId>,
    changed: Vec<InstId>,
    /// How often the range of each value has grown.
    widenings: SecondaryMap<InstId, usize>,
}

impl Solver<'_, '_> {
    fn visit(&mut self, id: InstId) {
        let (editor, block) = (self.editor, self.editor.block_of(id));
        if !self.solution.runs(block) {
            return;
        }
        let instruction = &editor[id];
        if instruction.has_result() && self.solution.fact(id.into()) != Fact::Varies {
            self.lower(id, self.evaluate(instruction, block));
        }
        if !instruction.is_terminator() {
            return;
        }
        let condition = match instruction.opcode {
            Opcode::Branch | Opcode::Switch => instruction.operands.first(),
            _ => None,
        };
        match condition.map(|condition| self.solution.fact(*condition)) {
            Some(Fact::Unseen) => {}
            Some(Fact::Constant(known))
                if let Some(target) = cfg::target_for(instruction, editor, known.into()) =>
            {
                self.take(block, target)
            }
            Some(fact @ Fact::Within { .. }) if instruction.opcode == Opcode::Switch => {
                self.take(block, instruction.blocks[0]);
                for (case, target) in instruction.cases() {
                    if can_match(editor.context(), fact, case) {
                        self.take(block, target);
                    }
                }
            }
            _ => {
                for target in instruction.blocks.iter() {
                    self.take(block, *target);
                }
            }
        }
    }

    fn lower(&mut self, id: InstId, fact: Fact) {
        let old = self.solution.fact(id.into());
        let mut new = old.meet(fact, self.editor.context());
        if !self.editor.module().flavour().dialect.has_poison() {
            new = new.without_range();
        }
        // A counter would otherwise grow by one step for each iteration of its loop.
        if new != old && matches!((old, new), (Fact::Within { .. }, Fact::Within { .. })) {
            let count = self.widenings.get(id).map_or(1, |count| count + 1);
            self.widenings.insert(id, count);
            let most = self.editor[id].operands.len().clamp(2, MAX_WIDENINGS);
            if count >= most {
                new = new.widened();
            }
        }
        if new != old {
            self.solution.facts.insert(id, new);
            self.changed.push(id);
        }
    }

    fn take(&mut self, source: BlockId, target: BlockId) {
        if !self.solution.taken.insert((source, target)) {
            return;
        }
        if !self.solution.runs(target) {
            return self.blocks.push(target);
        }
        let editor = self.editor;
        for phi in editor.phis(target) {
            if !is_wide_phi(&editor[phi]) {
                self.visit(phi);
            } else if let Some(value) = editor.incoming_from(phi, source) {
                self.visit_entry(phi, source, value);
            }
        }
    }

    /// Lowers a phi by the one entry that has changed.
    fn visit_entry(&mut self, phi: InstId, source: BlockId, value: Value) {
        let (context, block) = (self.editor.context(), self.editor.block_of(phi));
        if !self.solution.runs(block) || !self.solution.taken.contains(&(source, block)) {
            return;
        }
        let (old, entry) = (self.solution.fact(phi.into()), self.solution.fact(value));
        // Only a step from a constant to a range must know whether another entry is undef.
        let new = old.meet(entry, context);
        if matches!((old, new), (Fact::Unseen | Fact::Constant(_), Fact::Within { .. })) {
            self.visit(phi);
        } else {
            self.lower(phi, new);
        }
    }

    fn evaluate(&self, instruction: &Instruction, block: BlockId) -> Fact {
        let (context, fact) = (self.editor.context(), |value: Value| self.solution.fact(value));
        if instruction.is_phi() {
            let taken = instruction
                .incoming()
                .filter(|(source, _)| self.solution.taken.contains(&(*source, block)));
            let (mut all, mut has_undef) = (Fact::Unseen, false);
            for entry in taken.map(|(_, value)| fact(value)) {
                has_undef |= is_undef(context, entry);
                all = all.meet(entry, context);
            }
            // Undef can be given the value of a constant, but a phi that stays may still yield it.
            return if has_undef { all.without_range() } else { all };
        }
        if instruction.opcode.is_call()
            && !instruction.flags.contains(Flags::MUSTTAIL)
            && let Some(known) = (self.call_result)(instruction)
        {
            return known;
        }
        let facts: SmallVec<[Fact; 4]> =
            instruction.operands.iter().map(|operand| fact(*operand)).collect();
        match (instruction.opcode, &facts[..]) {
            _ if !self.editor.module().allows_folding(instruction) => Fact::Varies,
            (Opcode::Select, [Fact::Unseen, ..]) => Fact::Unseen,
            (Opcode::Select, &[Fact::Constant(known), a, b])
                if let Some(bit) = context.as_integer(known) =>
            {
                if bit == 1 {
                    a
                } else {
                    b
                }
            }
            (Opcode::Select, &[_, a, b]) => a.meet(b, context),
            (
                Opcode::Binary(operation),
                &[Fact::Constant(known), Fact::Varies] | &[Fact::Varies, Fact::Constant(known)],
            ) if absorbs(context, operation, known) => {
                // In SPIR-V the result may be signed where the operand is not.
                Fact::Constant(
                    context.integer(instruction.ty, context.as_integer(known).unwrap_or(0)),
                )
            }
            (Opcode::Freeze, &[Fact::Constant(operand)])
                if let Some(chosen) = fold::chosen_for_freeze(context, operand) =>
            {
                Fact::Constant(chosen)
            }
            _ if facts.contains(&Fact::Unseen) => Fact::Unseen,
            _ => {
                let known = facts.iter().map(|fact| {
                    if let Fact::Constant(constant) = fact { Some(*constant) } else { None }
                });
                let folded = known
                    .collect::<Option<SmallVec<[_; 4]>>>()
                    .and_then(|all| fold::with_operands(self.editor.module(), instruction, &all));
                let by_ranges = || self.by_ranges(instruction, &facts);
                folded.map(Fact::Constant).or_else(by_ranges).unwrap_or(Fact::Varies)
            }
        }
    }

    fn by_ranges(&self, instruction: &Instruction, facts: &[Fact]) -> Option<Fact> {
        let (editor, context) = (self.editor, self.editor.context());
        if !editor.module().flavour().dialect.has_poison() {
            return None;
        }
        let operand = |index: usize| {
            facts[index].range(context).or_else(|| {
                tracked_width(context, editor.ty(instruction.operands[index])).map(intervals::full)
            })
        };
        let range = match instruction.opcode {
            Opcode::Cast(operation) => {
                intervals::cast(operation, operand(0)?, tracked_width(context, instruction.ty)?)
            }
            _ if facts.iter().all(|fact| *fact == Fact::Varies) => return None,
            Opcode::Binary(operation) => {
                intervals::binary(operation, instruction.flags, operand(0)?, operand(1)?)
            }
            Opcode::ICmp(predicate) => {
                let holds = intervals::compare(predicate, operand(0)?, operand(1)?)?;
                return Some(Fact::Constant(context.boolean(holds)));
            }
            Opcode::Call if facts.len() == 3 => {
                let (a, b) = (operand(1)?, operand(2)?);
                let intrinsic = editor.module().intrinsic(instruction)?;
                if editor.ty(instruction.operands[1]) != instruction.ty {
                    return None;
                }
                intervals::extremum(intrinsic, a, b)?
            }
            _ => return None,
        };
        Some(match range.span {
            0 => Fact::Constant(context.integer(instruction.ty, range.start)),
            _ => Fact::within(range),
        })
    }
}

fn is_wide_phi(instruction: &Instruction) -> bool {
    instruction.is_phi() && instruction.operands.len() > NARROW_PHI
}

fn is_undef(context: &Context, fact: Fact) -> bool {
    let Fact::Constant(constant) = fact else { return false };
    *context.constant_kind(constant) == ConstantKind::Undef
}

/// Whether a switch on a value of which `fact` is known can take this case.
fn can_match(context: &Context, fact: Fact, case: Constant) -> bool {
    let ranges = fact.range(context).zip(Fact::Constant(case).range(context));
    ranges.is_none_or(|(possible, case)| possible.contains(case))
}

/// Whether the operation gives `constant` whatever its other operand is.
fn absorbs(context: &Context, operation: BinaryOp, constant: Constant) -> bool {
    match operation {
        BinaryOp::And | BinaryOp::Mul => context.is_zero(constant),
        BinaryOp::Or => context.as_signed(constant) == Some(-1),
        _ => false,
    }
}
