//! Sparse conditional constant propagation (Wegman and Zadeck, "Constant Propagation with Conditional
//! Branches"): assumes that no block runs and no value varies, until the code shows otherwise.

use rustc_hash::{FxBuildHasher, FxHashSet};
use slotmap::SecondaryMap;
use smallvec::SmallVec;

use super::cfg;
use super::structured::folding;
use crate::eval::fold;
use crate::ir::{
    BinaryOp, BlockId, Constant, ConstantKind, Context, Editor, Flags, InstId, Instruction, Opcode,
    Value,
};

/// What is known of a value. It only ever moves down this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fact {
    /// Nothing that runs has given it a value yet.
    #[default]
    Unseen,
    Constant(Constant),
    Varies,
}

impl Fact {
    /// What is known of a value that may be either.
    pub fn meet(self, other: Fact, context: &Context) -> Fact {
        let yields = |weak: Constant, strong: Constant| match context.constant_kind(weak) {
            ConstantKind::Poison => true,
            ConstantKind::Undef => fold::is_well_defined(context, strong),
            _ => weak == strong,
        };
        match (self, other) {
            (Fact::Unseen, fact) | (fact, Fact::Unseen) => fact,
            (Fact::Constant(a), Fact::Constant(b)) if yields(a, b) => other,
            (Fact::Constant(a), Fact::Constant(b)) if yields(b, a) => self,
            _ => Fact::Varies,
        }
    }
}

pub struct Solution {
    arguments: Vec<Fact>,
    facts: SecondaryMap<InstId, Fact>,
    running: SecondaryMap<BlockId, ()>,
    taken: FxHashSet<(BlockId, BlockId)>,
}

/// `call_result` may know better than the folder what a call gives.
pub fn solve(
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
    let mut solver =
        Solver { editor, call_result, solution, blocks: vec![editor.entry()], changed: Vec::new() };
    loop {
        if let Some(id) = solver.changed.pop() {
            editor.users(id).into_iter().for_each(|user| solver.visit(user));
        } else if let Some(block) = solver.blocks.pop() {
            if solver.solution.running.insert(block, ()).is_none() {
                editor.instructions_in(block).for_each(|id| solver.visit(id));
            }
        } else {
            return solver.solution;
        }
    }
}

impl Solution {
    pub fn fact(&self, value: Value) -> Fact {
        match value {
            Value::Instruction(id) => self.facts.get(id).copied().unwrap_or_default(),
            Value::Argument(index) => self.arguments[index as usize],
            Value::Constant(constant) => Fact::Constant(constant),
        }
    }

    pub fn runs(&self, block: BlockId) -> bool {
        self.running.contains_key(block)
    }

    /// Puts the constants in, and folds the branches on them. Blocks that never run are left unreachable.
    pub fn apply(&self, editor: &mut Editor) {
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
}

struct Solver<'a, 'm> {
    editor: &'a Editor<'m>,
    call_result: &'a dyn Fn(&Instruction) -> Option<Fact>,
    solution: Solution,
    blocks: Vec<BlockId>,
    changed: Vec<InstId>,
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
        let is_choice = matches!(instruction.opcode, Opcode::Branch | Opcode::Switch);
        match instruction
            .operands
            .first()
            .filter(|_| is_choice)
            .map(|condition| self.solution.fact(*condition))
        {
            Some(Fact::Unseen) => {}
            Some(Fact::Constant(known))
                if let Some(target) = cfg::target_for(instruction, editor, known.into()) =>
            {
                self.take(block, target)
            }
            _ => instruction.blocks.iter().for_each(|target| self.take(block, *target)),
        }
    }

    fn lower(&mut self, id: InstId, fact: Fact) {
        let old = self.solution.fact(id.into());
        let new = old.meet(fact, self.editor.context());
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
        editor.phis(target).for_each(|phi| self.visit(phi));
    }

    fn evaluate(&self, instruction: &Instruction, block: BlockId) -> Fact {
        let (context, fact) = (self.editor.context(), |value: Value| self.solution.fact(value));
        if instruction.is_phi() {
            let taken = instruction
                .incoming()
                .filter(|(source, _)| self.solution.taken.contains(&(*source, block)));
            return taken.fold(Fact::Unseen, |all, (_, value)| all.meet(fact(value), context));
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
                folded.map_or(Fact::Varies, Fact::Constant)
            }
        }
    }
}

/// Whether the operation gives `constant` whatever its other operand is.
fn absorbs(context: &Context, operation: BinaryOp, constant: Constant) -> bool {
    match operation {
        BinaryOp::And | BinaryOp::Mul => context.is_zero(constant),
        BinaryOp::Or => context.as_signed(constant) == Some(-1),
        _ => false,
    }
}
