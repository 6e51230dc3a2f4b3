//! Peephole rewrites: puts each instruction in one canonical form, and combines short chains into
//! fewer or cheaper instructions. No edge comes or goes.
//!
//! A rule looks at one instruction and the definitions of its operands. Whatever a rewrite touches
//! is looked at again, until no rule applies.

mod arithmetic;
mod casts;
mod choices;
mod combiner;
mod comparisons;
mod logic;
mod memory;
mod phis;

use combiner::{Combiner, Done};

use super::utils::{dead, simplify};
use crate::analysis::{AliasAnalysis, Cfg};
use crate::ir::{Editor, InstId, Instruction, Opcode};
use crate::manager::PassContext;

type Rule = fn(&mut Combiner, &Instruction) -> Option<Done>;

/// Visits for each instruction. Rules that undid one another would end here, and not hang the page.
const FUEL: usize = 100;

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let (graph, aliases) = (context.get::<Cfg>(editor), context.get::<AliasAnalysis>(editor));
    let mut fuel = FUEL * editor.instruction_count();
    let mut combiner = Combiner::new(editor, &graph, &aliases);
    while let Some(id) = combiner.next_instruction()
        && fuel > 0
    {
        fuel -= 1;
        visit(&mut combiner, id);
    }
    if fuel == 0 {
        editor.note(|_| "the rewrites did not settle, so some are left undone".into());
    }
}

fn visit(combiner: &mut Combiner, id: InstId) -> Option<Done> {
    if combiner[id].has_result() && dead::is_dead(combiner, id) {
        combiner.because("nothing uses it");
        return combiner.delete(id);
    }
    if let Some(known) = simplify::value(combiner, id) {
        combiner.remark(id, |say| format!("{} is always {}", say.value(id), say.value(known)));
        return combiner.gives(known);
    }
    let instruction = combiner.shared(id);
    rules(instruction.opcode).iter().find_map(|rule| rule(combiner, &instruction))
}

fn rules(opcode: Opcode) -> &'static [Rule] {
    match opcode {
        Opcode::Binary(operation) if operation.is_float() => {
            &[arithmetic::constant_last, arithmetic::negated_float]
        }
        Opcode::Binary(_) => &[
            arithmetic::constant_last,
            arithmetic::cheaper_operation,
            arithmetic::unsigned,
            arithmetic::merge_constants,
            arithmetic::merge_shifts,
            arithmetic::negations,
            logic::invert_comparison,
            logic::mask,
            logic::factor,
            logic::narrow,
            logic::rotation,
            logic::merge_comparisons,
            choices::fold_into_select,
            phis::fold_into_phi,
        ],
        Opcode::ICmp(_) => &[
            comparisons::canonical,
            comparisons::of_extensions,
            comparisons::of_operation,
            comparisons::of_choice,
            phis::fold_into_phi,
        ],
        Opcode::Cast(_) => &[
            casts::of_cast,
            casts::of_mask,
            casts::narrow_expression,
            casts::widen_expression,
            arithmetic::unsigned,
            choices::fold_into_select,
            phis::fold_into_phi,
        ],
        Opcode::Select => &[
            choices::swap_negated,
            choices::of_constants,
            choices::nested,
            choices::extremum,
            choices::absolute,
            choices::common_operation,
            logic::merge_comparisons,
        ],
        Opcode::Branch => &[choices::swap_negated],
        Opcode::Switch => &[choices::switch_on_operand],
        Opcode::Phi => &[phis::dead_cycle, phis::common_operation, phis::narrow],
        Opcode::GetElementPtr => {
            &[memory::merge_offsets, memory::drop_zero_indices, memory::split_index]
        }
        Opcode::Load => &[memory::forward],
        Opcode::Alloca => &[memory::never_read],
        _ => &[],
    }
}
