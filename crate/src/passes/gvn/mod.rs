//! Global value numbering along the dominator tree (Briggs, Cooper and Simpson, "Value Numbering").
//!
//! It replaces repeated instructions and equal phis, uses the equalities that branches prove, and
//! replaces loads whose value is known on every path, with phis where the paths differ.

mod conditions;
mod loads;

use std::rc::Rc;

use conditions::Conditions;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::utils::numbering::{self, Dependence, Expression, Scoped};
use super::utils::pattern::Patterns;
use super::utils::{dead, implied, simplify};
use crate::analysis::{AliasAnalysis, Dominators};
use crate::ir::{BlockId, Constant, Editor, InstId, Instruction, IntPredicate, Opcode, Value};
use crate::manager::PassContext;
use crate::sorting::Order;

/// A later round looks at the phis that came or changed behind the one before.
const ROUNDS: usize = 3;

struct Walk<'a> {
    dominators: &'a Dominators,
    aliases: &'a AliasAnalysis,
    expressions: Scoped<Expression, Value>,
    /// What the branches above have shown.
    constants: Scoped<Value, Constant>,
    conditions: Conditions,
    /// What may be dead now. Nothing is deleted while a table may still hold it.
    maybe_dead: Vec<Value>,
    has_new_phis: bool,
    /// The phis that stay, as they were when the walk passed them.
    passed_phis: Vec<(InstId, Rc<Instruction>)>,
}

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let dominators = context.get::<Dominators>(editor);
    let aliases = context.get::<AliasAnalysis>(editor);
    for _ in 0..ROUNDS {
        let mut walk = Walk {
            dominators: &dominators,
            aliases: &aliases,
            expressions: Scoped::default(),
            constants: Scoped::default(),
            conditions: Conditions::new(editor),
            maybe_dead: Vec::new(),
            has_new_phis: false,
            passed_phis: Vec::new(),
        };
        for block in dominators.preorder() {
            walk.block(editor, block);
        }
        dead::sweep(editor, walk.maybe_dead);
        let has_changed = |(phi, old): &(InstId, Rc<Instruction>)| {
            editor.contains(*phi) && editor[*phi].operands != old.operands
        };
        if !walk.has_new_phis && !walk.passed_phis.iter().any(has_changed) {
            break;
        }
    }
}

impl Walk<'_> {
    fn block(&mut self, editor: &mut Editor, block: BlockId) {
        self.expressions.enter(self.dominators.depth(block));
        self.constants.enter(self.dominators.depth(block));
        self.conditions.enter(self.dominators.depth(block));
        if let &[source] = editor.predecessors(block) {
            let facts = implied::facts_on_edge(editor, source, block);
            for fact in facts {
                self.learn(editor, fact);
            }
        }
        merge_equal_phis(editor, block);
        let mut next = editor.first(block);
        while let Some(id) = next {
            next = editor.next(id);
            self.use_constants(editor, id);
            let instruction = editor.shared(id);
            self.instruction(editor, id);
            if !editor.contains(id) {
                self.maybe_dead.extend(instruction.operands.iter().copied());
            } else if instruction.is_phi() {
                self.passed_phis.push((id, instruction));
            }
        }
    }

    fn learn(&mut self, editor: &Editor, (value, bits): implied::Fact) {
        let context = editor.context();
        self.constants.insert(value, context.integer(editor.ty(value), bits));
        let Some(test) = editor.definition(value) else { return };
        let inverse = match test.opcode {
            Opcode::ICmp(predicate) => Opcode::ICmp(predicate.inverse()),
            Opcode::FCmp(predicate) => Opcode::FCmp(predicate.inverse()),
            _ => return,
        };
        let opposite = Expression::of(&Instruction::new(
            inverse,
            test.ty,
            [test.operands[0], test.operands[1]],
        ));
        self.expressions.insert(opposite, context.boolean(bits == 0).into());
        // Of pointers only null is used, since equal addresses may belong to different objects.
        let holding = if bits == 1 { test.opcode } else { inverse };
        if let Opcode::ICmp(predicate) = holding {
            self.conditions.assume(editor, (predicate, test.operands[0], test.operands[1]));
        }
        if let (Opcode::ICmp(IntPredicate::Eq), &[left, Value::Constant(right)]) =
            (holding, &test.operands[..])
            && (editor.integer(right.into()).is_some()
                || context.is_zero(right) && context.address_space(editor.ty(left)) == Some(0))
        {
            // In SPIR-V, one side may be signed and the other not.
            let retyped =
                context.as_integer(right).map(|bits| context.integer(editor.ty(left), bits));
            self.constants.insert(left, retyped.unwrap_or(right));
        }
    }

    fn use_constants(&mut self, editor: &mut Editor, id: InstId) {
        if editor[id].is_phi() || editor[id].is_debug() {
            return;
        }
        for index in 0..editor[id].operands.len() {
            let operand = editor[id].operands[index];
            // Lifetime markers and `swifterror` need the slot itself.
            let is_slot = || {
                editor
                    .definition(operand)
                    .is_some_and(|definition| definition.opcode == Opcode::Alloca)
            };
            if operand.as_constant().is_none()
                && let Some(known) = self.constants.get(&operand)
                && !is_slot()
            {
                editor.remark(id, |say| {
                    format!(
                        "a branch above shows that {} is {}",
                        say.value(operand),
                        say.value(known)
                    )
                });
                editor.set_operand(id, index, known);
                self.maybe_dead.push(operand);
            }
        }
    }

    fn instruction(&mut self, editor: &mut Editor, id: InstId) {
        if simplify::replace(editor, id) {
            return;
        }
        if let Some(holds) = self.conditions.answer(editor, id) {
            editor.remark(id, |say| {
                format!("a branch or an access above shows that {} is {holds}", say.value(id))
            });
            return editor.replace(id, editor.context().boolean(holds));
        }
        self.conditions.pass(editor, &editor[id]);
        match numbering::dependence(editor, id) {
            Some(Dependence::Nothing) => {
                let expression = Expression::of(&editor[id]);
                match self.expressions.get(&expression) {
                    Some(leader) => numbering::replace_repeated(editor, id, leader),
                    None => self.expressions.insert(expression, id.into()),
                }
            }
            Some(Dependence::Memory) if editor[id].opcode == Opcode::Load => {
                let before = editor.added_phi_entries();
                loads::replace_if_known(editor, self.aliases, self.dominators.cfg(), id);
                self.has_new_phis |= editor.added_phi_entries() != before;
            }
            _ => {}
        }
    }
}

fn merge_equal_phis(editor: &mut Editor, block: BlockId) {
    let phis = editor.phi_list(block);
    if phis.len() < 2 {
        return;
    }
    let mut seen = FxHashMap::default();
    for phi in phis {
        // Two phis that each carry themselves round a loop are equal if they start so.
        let entries = editor[phi].incoming();
        let mut entries: SmallVec<[_; 4]> = entries
            .map(|(source, value)| (source, (value != phi.into()).then_some(value)))
            .collect();
        entries.order_by(|(source, _)| *source);
        let leader = *seen.entry((editor[phi].ty, editor[phi].decorations, entries)).or_insert(phi);
        if leader != phi {
            numbering::replace_repeated(editor, phi, leader.into());
        }
    }
}
