//! Reorders chains of one associative operation by rank (Briggs and Cooper, "Effective Partial
//! Redundancy Elimination"): what is known earliest combines first, and constants last and
//! together.
//!
//! That makes equal sums look equal to `gvn`, and the invariant part of one something `licm` can
//! move.

use slotmap::SecondaryMap;

use super::utils::{dead, debug, simplify};
use crate::analysis::Cfg;
use crate::eval::fold;
use crate::ir::{BinaryOp, Editor, Flags, InstId, Instruction, Opcode, Place, Value};
use crate::manager::PassContext;
use crate::sorting::Order;

/// An operand of the whole chain.
#[derive(Clone, Copy, PartialEq)]
struct Term {
    value: Value,
    is_subtracted: bool,
}

struct Chain {
    operation: BinaryOp,
    /// Left to right.
    terms: Vec<Term>,
    /// The instructions below the root.
    links: Vec<InstId>,
    /// Whether only left operands are links, which is the form that we build.
    leans_left: bool,
    /// Those that all links share.
    flags: Flags,
}

/// The place in the function at which a value is first known, and a tie-break.
type Rank = (u32, u32);

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let graph = context.get::<Cfg>(editor);
    let blocks = graph.reverse_postorder().iter();
    let order: Vec<InstId> = blocks.flat_map(|block| editor.instructions_in(*block)).collect();
    let mut ranks = SecondaryMap::new();
    for (id, position) in order.into_iter().zip(editor.parameters().len() as u32 + 1..) {
        if !editor.contains(id) {
            continue;
        }
        let can_move = !editor[id].is_phi() && editor.effects(id).is_speculatable();
        let latest = editor[id].operands.iter().map(|operand| rank(&ranks, *operand).0).max();
        ranks.insert(id, (if can_move { latest.unwrap_or(position) } else { position }, position));
        if let Some(chain) = chain_at(editor, id) {
            reorder(editor, id, chain, &ranks);
        }
    }
}

fn rank(ranks: &SecondaryMap<InstId, Rank>, value: Value) -> Rank {
    match value {
        Value::Instruction(id) => ranks.get(id).copied().unwrap_or((u32::MAX, 0)),
        Value::Argument(index) => (index + 1, 0),
        Value::Constant(_) => (0, 0),
    }
}

/// The associative operation of an instruction. A subtraction counts as an addition.
fn operation(instruction: &Instruction) -> Option<BinaryOp> {
    use BinaryOp::*;
    match instruction.opcode {
        Opcode::Binary(Add | Sub) => Some(Add),
        Opcode::Binary(operation @ (Mul | And | Or | Xor)) => Some(operation),
        Opcode::Binary(operation @ (FAdd | FMul)) => {
            instruction.flags.contains(Flags::REASSOC | Flags::NSZ).then_some(operation)
        }
        _ => None,
    }
}

/// The chain that ends at `root`, if one of three terms or more does.
fn chain_at(editor: &Editor, root: InstId) -> Option<Chain> {
    let kind = operation(&editor[root])?;
    let is_joined = |link: InstId, user: InstId| {
        editor.use_count(link) == 1
            && editor.block_of(link) == editor.block_of(user)
            && operation(&editor[link]) == operation(&editor[user])
    };
    if editor.use_count(root) == 1 && is_joined(root, editor.users(root)[0]) {
        return None;
    }
    let flags = editor[root].flags & Flags::FAST;
    let mut chain =
        Chain { operation: kind, terms: Vec::new(), links: Vec::new(), leans_left: true, flags };
    let mut pending = vec![Term { value: root.into(), is_subtracted: false }];
    while let Some(term) = pending.pop() {
        let link = term.value.as_instruction().filter(|id| *id == root || is_joined(*id, root));
        let Some(link) = link else {
            chain.terms.push(term);
            continue;
        };
        let instruction = &editor[link];
        chain.leans_left &= chain.terms.is_empty();
        chain.flags &= instruction.flags;
        if link != root {
            chain.links.push(link);
        }
        let flips = instruction.opcode == Opcode::Binary(BinaryOp::Sub);
        pending.push(Term {
            value: instruction.operands[1],
            is_subtracted: term.is_subtracted != flips,
        });
        pending.push(Term { value: instruction.operands[0], ..term });
    }
    (chain.terms.len() > 2).then_some(chain)
}

fn reorder(editor: &mut Editor, root: InstId, chain: Chain, ranks: &SecondaryMap<InstId, Rank>) {
    let (context, ty) = (editor.context(), editor[root].ty);
    let mut terms = chain.terms.clone();
    terms.order_by(|term| {
        (term.value.as_constant().is_some(), rank(ranks, term.value), term.is_subtracted)
    });
    let mut terms = combined(editor, chain.operation, terms);
    // The first term cannot be subtracted.
    match terms.iter().position(|term| !term.is_subtracted) {
        Some(first) => terms[..=first].rotate_right(1),
        None => terms.insert(0, Term { value: context.zero(ty).into(), is_subtracted: false }),
    }
    if chain.leans_left && terms == chain.terms {
        return;
    }
    editor.remark(root, |say| match chain.terms.len().saturating_sub(terms.len()) {
        0 => format!("the terms of {} are sorted by when they are known", say.value(root)),
        fewer => format!("{fewer} of the terms of {} fold or cancel", say.value(root)),
    });
    let (mut result, old) = (terms[0].value, editor.shared(root));
    let mut spare = chain.links.clone();
    for (index, term) in terms.iter().enumerate().skip(1) {
        let operation = if term.is_subtracted { BinaryOp::Sub } else { chain.operation };
        let step = Instruction::binary(operation, ty, result, term.value).with_flags(chain.flags);
        if let Some(known) = simplify::result(editor, &step) {
            result = known;
        } else if let Some(link) = spare.pop()
            && index + 1 < terms.len()
        {
            debug::forget(editor, link, |_, _| true);
            editor.move_to(link, Place::Before(root));
            editor.rewrite(link, step);
            result = link.into();
        } else {
            editor.rewrite(root, step);
            result = root.into();
        }
    }
    if result != root.into() {
        editor.replace(root, result);
    }
    dead::sweep(
        editor,
        old.operands.iter().copied().chain(chain.links.into_iter().map(Value::from)),
    );
}

/// Folds and cancels the neighbours in a sorted list.
fn combined(editor: &Editor, operation: BinaryOp, terms: Vec<Term>) -> Vec<Term> {
    use BinaryOp::*;
    let (module, mut kept) = (editor.module(), Vec::<Term>::new());
    for term in terms {
        let Some(last) = kept.pop() else {
            kept.push(term);
            continue;
        };
        let differs = term.is_subtracted != last.is_subtracted;
        let constants = last.value.as_constant().zip(term.value.as_constant());
        let folded = constants
            .and_then(|(a, b)| fold::binary(module, if differs { Sub } else { operation }, a, b));
        match (operation, folded) {
            (_, Some(constant)) => kept.push(Term { value: constant.into(), ..last }),
            (Add, _) if term.value == last.value && differs => {}
            (Xor, _) if term == last => {}
            (And | Or, _) if term == last => kept.push(last),
            _ => kept.extend([last, term]),
        }
    }
    kept
}
