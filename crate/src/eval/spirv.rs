//! The meaning of those SPIR-V instructions on integers that have no shared opcode.

use super::{Outcome, Width, integer};
use crate::ir::Intrinsic;

/// One lane of the instruction with this title, on operands of the width `from`.
pub(crate) fn lane(title: &str, from: Width, to: Width, operands: &[u128]) -> Outcome {
    let signed = |bits: u128| from.signed(bits);
    let shared = |intrinsic| integer::intrinsic(intrinsic, from, to, operands);
    let field = |offset: u128, count: u128| {
        (offset + count <= from.bits().into()).then(|| ((1 << count) - 1) << offset)
    };
    let highest = |bits: u128| bits.checked_ilog2().map_or(u128::MAX, u128::from);
    let result = match (title, operands) {
        ("OpNot" | "OpLogicalNot", &[a]) => !a,
        ("OpSNegate", &[a]) => a.wrapping_neg(),
        ("OpSConvert", &[a]) => signed(a) as u128,
        ("OpSMod", &[_, 0]) => return Outcome::Undefined("division by zero"),
        ("OpSMod", &[a, b]) if a == from.sign_bit() && signed(b) == -1 => {
            return Outcome::Undefined("signed division overflows");
        }
        ("OpSMod", &[a, b]) => ((signed(a) % signed(b) + signed(b)) % signed(b)) as u128,
        ("OpBitCount", [_]) => return shared(Intrinsic::Ctpop),
        ("OpBitReverse", [_]) => return shared(Intrinsic::BitReverse),
        ("OpBitFieldInsert", &[base, part, offset, count]) => match field(offset, count) {
            Some(mask) => base & !mask | part << offset & mask,
            None => return Outcome::Poison,
        },
        ("OpBitFieldUExtract" | "OpBitFieldSExtract", &[base, offset, count]) => {
            let Some(mask) = field(offset, count) else { return Outcome::Poison };
            let width = if title == "OpBitFieldSExtract" { Width::new(count as u32) } else { None };
            width.map_or((base & mask) >> offset, |width| {
                width.signed((base & mask) >> offset) as u128
            })
        }
        ("SAbs", [_]) => return shared(Intrinsic::Abs),
        ("SSign", &[a]) => signed(a).signum() as u128,
        ("UMin", [_, _]) => return shared(Intrinsic::UMin),
        ("UMax", [_, _]) => return shared(Intrinsic::UMax),
        ("SMin", [_, _]) => return shared(Intrinsic::SMin),
        ("SMax", [_, _]) => return shared(Intrinsic::SMax),
        ("UClamp", &[a, low, high]) if low <= high => a.clamp(low, high),
        ("SClamp", &[a, low, high]) if signed(low) <= signed(high) => {
            signed(a).clamp(signed(low), signed(high)) as u128
        }
        ("UClamp" | "SClamp", _) => return Outcome::Poison,
        ("FindILsb", &[a]) => highest(a & a.wrapping_neg()),
        ("FindUMsb", &[a]) => highest(a),
        ("FindSMsb", &[a]) => highest(if from.is_negative(a) { from.wrap(!a) } else { a }),
        _ => return Outcome::Unsupported,
    };
    Outcome::Bits(to.wrap(result))
}

/// Where each lane of an `OpVectorShuffle` comes from: which operand, and which of its lanes.
pub(crate) fn shuffled(
    components: impl Iterator<Item = u64>,
    first_length: u64,
) -> impl Iterator<Item = (usize, u64)> {
    components
        .map(move |lane| if lane < first_length { (0, lane) } else { (1, lane - first_length) })
}
