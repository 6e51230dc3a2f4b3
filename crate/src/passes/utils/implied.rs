//! What one condition says about another.

use smallvec::{SmallVec, smallvec};

use super::pattern::Patterns;
use super::range::Range;
use crate::eval::Width;
use crate::ir::{BinaryOp, BlockId, Editor, IntPredicate, Opcode, Value};

/// `left PREDICATE right`, which need not be an instruction.
pub(crate) type Comparison = (IntPredicate, Value, Value);

/// How many single-predecessor blocks the search walks up.
const CHAIN_LENGTH: usize = 8;

/// The value of `asked`, where `known` has the value `holds`.
pub(crate) fn by(editor: &Editor, known: Value, holds: bool, asked: Value) -> Option<bool> {
    let comparison = editor.comparison(asked);
    consequences(editor, known, holds).into_iter().find_map(|(fact, holds)| {
        if fact == asked { Some(holds) } else { by_comparison(editor, fact, holds, comparison?) }
    })
}

/// The value of a condition when control goes from `source` to `target`, from the branches on the
/// only path there. `asked` gives its answer from one fact.
pub(crate) fn on_edge(
    editor: &Editor,
    mut source: BlockId,
    mut target: BlockId,
    asked: impl Fn(Fact) -> Option<bool>,
) -> Option<bool> {
    for _ in 0..CHAIN_LENGTH {
        if let Some(answer) = facts_on_edge(editor, source, target).into_iter().find_map(&asked) {
            return Some(answer);
        }
        let &[above] = editor.predecessors(source) else { return None };
        (source, target) = (above, source);
    }
    None
}

/// That a condition is true or false, or that an integer has a value.
pub(crate) type Fact = (Value, u128);

/// What taking an edge shows.
pub(crate) fn facts_on_edge(
    editor: &Editor,
    source: BlockId,
    target: BlockId,
) -> SmallVec<[Fact; 2]> {
    let terminator = &editor[editor.terminator(source)];
    match terminator.opcode {
        Opcode::Branch if terminator.blocks[0] != terminator.blocks[1] => {
            let facts =
                consequences(editor, terminator.operands[0], terminator.blocks[0] == target);
            facts.into_iter().map(|(condition, holds)| (condition, holds.into())).collect()
        }
        // Each case looks at all the others, so a long switch would take quadratic time.
        Opcode::Switch if terminator.blocks[0] != target && terminator.blocks.len() <= 256 => {
            let mut cases = terminator.cases().filter(|(_, case_target)| *case_target == target);
            let only = match (cases.next(), cases.next()) {
                (Some(case), None) => Some(case),
                _ => None,
            };
            let case = only.and_then(|(case, _)| editor.context().as_integer(case));
            case.map(|case| (terminator.operands[0], case)).into_iter().collect()
        }
        _ => SmallVec::new(),
    }
}

/// The value of a comparison, by one fact.
pub(crate) fn by_fact(editor: &Editor, (value, bits): Fact, asked: Comparison) -> Option<bool> {
    let equality = (IntPredicate::Eq, value, editor.constant(editor.ty(value), bits));
    between(editor, equality, asked).or_else(|| by_comparison(editor, value, bits == 1, asked))
}

/// The value that a comparison tests, and the range in which it is true. Null counts as zero.
pub(crate) fn tested_range(
    editor: &Editor,
    (predicate, left, right): Comparison,
) -> Option<(Value, Range)> {
    if editor.context().is_pointer(editor.ty(left)) {
        let is_null =
            right.as_constant().is_some_and(|constant| editor.context().is_zero(constant));
        let range = Range::satisfying(Width::new(1)?, predicate, 0)?;
        return (is_null && predicate.is_equality()).then_some((left, range));
    }
    let range = Range::satisfying(editor.width(left)?, predicate, editor.integer(right)?)?;
    Some(match editor.with_integer(left, BinaryOp::Add) {
        Some((base, offset)) => (base, range.shifted(offset.wrapping_neg())),
        None => (left, range),
    })
}

/// The condition, and those of its parts whose value follows.
fn consequences(editor: &Editor, condition: Value, holds: bool) -> SmallVec<[(Value, bool); 4]> {
    let mut facts: SmallVec<[(Value, bool); 4]> = smallvec![(condition, holds)];
    let mut next = 0;
    while let Some(&(fact, holds)) = facts.get(next)
        && next < 8
    {
        next += 1;
        match editor.logical(fact) {
            Some((operation, parts)) if holds == (operation == BinaryOp::And) => {
                facts.extend(parts.map(|part| (part, holds)));
            }
            _ => facts.extend(editor.complemented(fact).map(|inner| (inner, !holds))),
        }
    }
    facts
}

fn by_comparison(editor: &Editor, known: Value, holds: bool, asked: Comparison) -> Option<bool> {
    let (predicate, left, right) = editor.comparison(known)?;
    between(editor, (if holds { predicate } else { predicate.inverse() }, left, right), asked)
}

fn between(editor: &Editor, known: Comparison, asked: Comparison) -> Option<bool> {
    let (predicate, left, right) = known;
    let same_way = match asked {
        (known, a, b) if (a, b) == (left, right) => Some(known),
        (known, a, b) if (b, a) == (left, right) => Some(known.swapped()),
        _ => None,
    };
    let by_order = same_way.and_then(|known| {
        [true, false]
            .into_iter()
            .find(|holds| implies(predicate, if *holds { known } else { known.inverse() }))
    });
    by_order.or_else(|| {
        let ((value, possible), (tested, wanted)) =
            (tested_range(editor, known)?, tested_range(editor, asked)?);
        (value == tested).then(|| possible.lies_in(Some(wanted)))?
    })
}

fn implies(known: IntPredicate, asked: IntPredicate) -> bool {
    use IntPredicate::*;
    known == asked
        || matches!(
            (known, asked),
            (Eq, Uge | Ule | Sge | Sle)
                | (Ult, Ule | Ne)
                | (Ugt, Uge | Ne)
                | (Slt, Sle | Ne)
                | (Sgt, Sge | Ne)
        )
}
