//! `and`, `or` and `xor`, on bits and on conditions.

use super::arithmetic::parts;
use super::{Combiner, Done};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{CastOp, Flags, Instruction, IntPredicate, Opcode, Type, Value};
use crate::passes::utils::pattern::Patterns;
use crate::passes::utils::range::Range;
use crate::passes::utils::{bits, build, implied};

pub(super) fn invert_comparison(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let test = c.complemented(c.id.into()).filter(|test| c.is_single_use(*test))?;
    let test = c.definition(test)?.clone();
    let inverse = match test.opcode {
        Opcode::ICmp(predicate) => Opcode::ICmp(predicate.inverse()),
        Opcode::FCmp(predicate) => Opcode::FCmp(predicate.inverse()),
        _ => return None,
    };
    c.because("the negation of a comparison is the opposite comparison");
    c.becomes(Instruction::new(inverse, instruction.ty, test.operands).with_flags(test.flags))
}

/// Skips an operation that changes only bits which the mask then clears.
pub(super) fn mask(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (And, a, b) = parts(instruction)? else { return None };
    let (kept, (operation, x, y)) = (c.integer(b)?, parts(c.definition(a)?)?);
    let reach = u128::MAX.checked_shr(kept.leading_zeros())?;
    let needed = match operation {
        Or | Xor if bits::are_clear(c, y, kept) => x,
        Or | Xor if bits::are_clear(c, x, kept) => y,
        Add | Sub if bits::are_clear(c, y, reach) => x,
        _ => return None,
    };
    c.because("the mask clears all that the operation before it changes");
    c.becomes_binary(And, [needed, b], Flags::empty())
}

/// `(x & y) | (x & z)` is `x & (y | z)`, and likewise wherever one operation distributes over
/// another.
pub(super) fn factor(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (outer, a, b) = parts(instruction)?;
    let ((inner, x, y), (other, z, w)) = (parts(c.definition(a)?)?, parts(c.definition(b)?)?);
    let distributes = matches!(
        (inner, outer),
        (And, Or | Xor) | (Or, And) | (Mul | Shl, Add | Sub) | (Shl | LShr | AShr, And | Or | Xor)
    );
    if inner != other || !distributes || !c.is_single_use(a) || !c.is_single_use(b) {
        return None;
    }
    let (shared, rest) = match inner.is_commutative() {
        _ if y == w => (y, [x, z]),
        true if x == z => (x, [y, w]),
        true if x == w => (x, [y, z]),
        true if y == z => (y, [x, w]),
        _ => return None,
    };
    c.because("both sides share a factor");
    let rest = c.emit(Instruction::binary(outer, instruction.ty, rest[0], rest[1]));
    c.becomes_binary(inner, [rest, shared], Flags::empty())
}

/// Does an operation on extended values at their own width, where the result is the same.
pub(super) fn narrow(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (operation, a, b) = parts(instruction)?;
    let (extension @ (CastOp::ZExt | CastOp::SExt), x) = c.cast(a)? else { return None };
    let (ty, narrow, wide) = (c.ty(x), c.width(x)?, c.width(a)?);
    let is_unsigned = extension == CastOp::ZExt;
    let y = match (operation, c.integer(b)) {
        _ if !c.is_single_use(a) => return None,
        (And | Or | Xor, None) => {
            c.cast(b).filter(|(cast, y)| *cast == extension && c.ty(*y) == ty)?.1
        }
        (And, Some(known)) if is_unsigned => c.constant(ty, known),
        (Or | Xor | UDiv | URem, Some(known)) if is_unsigned && known <= narrow.all_ones() => {
            c.constant(ty, known)
        }
        (LShr, Some(known)) if is_unsigned && known < narrow.bits().into() => c.constant(ty, known),
        (And | Or | Xor, Some(known))
            if !is_unsigned && wide.wrap(narrow.signed(narrow.wrap(known)) as u128) == known =>
        {
            c.constant(ty, known)
        }
        _ => return None,
    };
    c.because("it can be done before the extension");
    let result = c.emit(Instruction::binary(operation, ty, x, y));
    c.becomes_cast(extension, result)
}

/// `x >= 3 && x < 10` is one test, and so is `x == 0 && y == 0` on the bits of one value.
pub(super) fn merge_comparisons(c: &mut Combiner, _: &Instruction) -> Option<Done> {
    let (operation, sides) = c.logical(c.id.into())?;
    if let Some(merged) = merged_test(c, operation, sides) {
        return c.becomes(merged);
    }
    // The first of the two may end a longer chain, as in `(a || x < 3) || x > 9`.
    let (_, [earlier, first]) = c
        .logical(sides[0])
        .filter(|(inner, _)| *inner == operation && c.is_single_use(sides[0]))?;
    let merged = merged_test(c, operation, [first, sides[1]])?;
    let (merged, decided) = (c.emit(merged), c.constant(Type::I1, (operation == Or).into()));
    let operands =
        if operation == Or { [earlier, decided, merged] } else { [earlier, merged, decided] };
    c.becomes(Instruction::new(Opcode::Select, Type::I1, operands))
}

/// One comparison for both sides. What it needs is emitted, and only if there is one.
fn merged_test(c: &mut Combiner, operation: BinaryOp, sides: [Value; 2]) -> Option<Instruction> {
    // Only disjunctions are merged. A conjunction is turned into one by De Morgan's law.
    let [first, second] = sides.map(|side| {
        let (predicate, a, b) = c.comparison(side)?;
        Some((if operation == And { predicate.inverse() } else { predicate }, a, b))
    });
    let (first, second) = (first?, second?);
    let test = |predicate: IntPredicate, a, b| {
        let oriented = if operation == And { predicate.inverse() } else { predicate };
        Some(Instruction::new(Opcode::ICmp(oriented), Type::I1, [a, b]))
    };
    if !sides.iter().all(|side| c.is_single_use(*side)) {
        return None;
    }
    if let (Some((x, one)), Some((y, other))) = (any_bit(c, first), any_bit(c, second))
        && x == y
    {
        let ty = c.ty(x);
        c.because("both sides test bits of one value");
        let masked = c.emit(Instruction::binary(And, ty, x, c.constant(ty, one | other)));
        return test(IntPredicate::Ne, masked, c.constant(ty, 0));
    }
    let ((x, one), (y, other)) =
        (implied::tested_range(c, first)?, implied::tested_range(c, second)?);
    let Range { start, span, .. } = (x == y && c.width(x).is_some())
        .then(|| one.union(other))?
        .filter(|both| !both.is_full())?;
    let ty = c.ty(x);
    c.because("both sides test one range of a value");
    let shifted = c.emit(Instruction::binary(Add, ty, x, c.constant(ty, start.wrapping_neg())));
    test(IntPredicate::Ule, shifted, c.constant(ty, span))
}

/// `(x << 3) | (x >> 29)` is a rotation.
pub(super) fn rotation(c: &mut Combiner, instruction: &Instruction) -> Option<Done> {
    let (Or, a, b) = parts(instruction)? else { return None };
    let shifts = |left, right| c.with_integer(left, Shl).zip(c.with_integer(right, LShr));
    let ((high, up), (low, down)) = shifts(a, b).or_else(|| shifts(b, a))?;
    let (ty, bits) = (instruction.ty, c.context().integer_bits(instruction.ty)?);
    let is_whole = up > 0 && down > 0 && up.checked_add(down) == Some(bits.into());
    if high != low || !is_whole || !c.is_single_use(a) || !c.is_single_use(b) || !c.can_add_calls()
    {
        return None;
    }
    c.because("the two shifts rotate one value");
    let arguments = [high, low, c.constant(ty, up)];
    let call = build::intrinsic_call(c, &format!("llvm.fshl.i{bits}"), ty, &arguments);
    c.becomes(call)
}

/// `x` and the mask, for `x & mask != 0`.
fn any_bit(c: &Combiner, (predicate, a, b): implied::Comparison) -> Option<(Value, u128)> {
    (predicate == IntPredicate::Ne && c.integer(b) == Some(0)).then(|| c.with_integer(a, And))?
}
