//! LLVM's intrinsics. One that is not here is an unknown call, unless it has a special meaning.

use super::Executor;
use super::call::Call;
use super::instruction::lanes;
use crate::ir::{BinaryOp, Flags, Intrinsic};
use crate::prover::formula::Term;
use crate::prover::integer::{self, Computed};
use crate::prover::value::{Kind, Scalar, Scalars};
use crate::prover::{Attempt, float, unmodelled};

/// They do nothing, and give nothing.
const HINTS: [&str; 5] =
    ["dbg.", "donothing", "experimental.noalias.scope.decl", "prefetch", "pseudoprobe"];

/// They act on the function that calls them, or give what the compiler knows.
const SPECIAL: [&str; 12] = [
    "coro.",
    "eh.",
    "experimental.",
    "frameaddress",
    "invariant.",
    "is.constant",
    "launder.",
    "local",
    "objectsize",
    "returnaddress",
    "stack",
    "va_",
];

/// `name` is without `llvm.`.
pub(super) fn is_hint(name: &str) -> bool {
    HINTS.iter().any(|start| name.starts_with(start))
}

impl<'t> Executor<'_, 't> {
    /// `None` if it is to be taken as an unknown call.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        call: &Call<'_, 't>,
    ) -> Attempt<Option<Scalars<'t>>> {
        use Intrinsic::*;
        let (instruction, scalars) = (call.instruction, call.arguments.concat());
        let reduction =
            name.strip_prefix("experimental.").unwrap_or(name).strip_prefix("vector.reduce.");
        let intrinsic = self.module.intrinsic(instruction).unwrap_or(Other);
        let first = call.kinds.first().and_then(|kinds| kinds.first()).copied();
        let is_bulk =
            matches!(intrinsic, Memcpy | Memmove | Memset) && first.is_some_and(Kind::is_pointer);
        match (intrinsic, &scalars[..], first) {
            _ if is_bulk && self.module.is_volatile(instruction) => return Ok(None),
            (Assume, &[condition], _) => self.assume(call, condition)?,
            (LifetimeStart | LifetimeEnd, &[.., pointer], _) => {
                self.mark_lifetime(pointer, intrinsic == LifetimeStart)?
            }
            (Memset, &[to, byte, size, _], _) if is_bulk => {
                self.fill(instruction, [to, byte, size])?
            }
            (_, &[to, from, size, _], _) if is_bulk => {
                self.copy(instruction, [to, from, size], intrinsic == Memmove)?
            }
            (_, _, Some(kind)) if intrinsic.is_pure() => {
                return self.pure_intrinsic(intrinsic, kind, call).map(Some);
            }
            (_, _, Some(Kind::Integer(_)))
                if let Some(operation) = reduction.and_then(|it| it.split('.').next()) =>
            {
                return self.fitted(call, reduce(operation, &scalars).map(|it| vec![it])).map(Some);
            }
            (_, &[.., mask], Some(Kind::Float(kind))) if name.starts_with("is.fpclass") => {
                let class = |it: &Scalar<'t>| {
                    Some(Scalar::number(
                        float::is_in_class(kind, it.bits, mask.bits.value()? as u32),
                        it.poison,
                    ))
                };
                return self.fitted(call, call.arguments[0].iter().map(class).collect()).map(Some);
            }
            (_, &[pointer, mask], _)
                if name.starts_with("ptrmask") && pointer.bits.width() == mask.bits.width() =>
            {
                let masked =
                    Scalar { bits: pointer.bits & mask.bits, ..pointer }.poisoned_if(mask.poison);
                return self.fitted(call, Some(vec![masked])).map(Some);
            }
            // We cannot tell one piece of metadata from another as an argument.
            _ if is_bulk
                || call.arguments.iter().any(Vec::is_empty)
                || SPECIAL.iter().any(|start| name.starts_with(start)) =>
            {
                return unmodelled(format!("llvm.{name}"));
            }
            _ => return Ok(None),
        }
        self.fitted(call, Some(Vec::new())).map(Some)
    }

    fn pure_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        kind: Kind,
        call: &Call<'_, 't>,
    ) -> Attempt<Scalars<'t>> {
        let width = call.result.first().map_or(1, |kind| kind.width());
        let (mut results, mut overflows) = (Vec::new(), Vec::new());
        for lane in lanes(&call.arguments) {
            let bits: Vec<Term> = lane.iter().map(|scalar| scalar.bits).collect();
            let poison = self.terms.any(lane.iter().map(|scalar| scalar.poison));
            if matches!(kind, Kind::Float(_)) {
                results.push(self.float_intrinsic(
                    intrinsic,
                    call.instruction.flags,
                    kind,
                    &lane,
                )?);
            } else if let Some(computed) = integer::intrinsic(intrinsic, &bits, width) {
                results.push(Scalar::number(computed.bits, poison | computed.poison));
            } else if let [a, b] = bits[..]
                && a.width() == b.width()
                && let Some([sum, overflow]) = integer::with_overflow(intrinsic, a, b)
            {
                results.push(Scalar::number(sum, poison));
                overflows.push(Scalar::number(overflow, poison));
            }
        }
        self.fitted(call, Some([results, overflows].concat()))
    }

    fn assume(&mut self, call: &Call<'_, 't>, condition: Scalar<'t>) -> Attempt<()> {
        let (instruction, context) = (call.instruction, self.module.context());
        let condition = self.relied_on(condition).bits;
        self.undefined_if(condition.is_zero());
        let mut rest = &instruction.operands[1 + call.arguments.len()..];
        for bundle in instruction.call_site().iter().flat_map(|site| &site.bundles) {
            let (bundled, later) = rest.split_at(bundle.operand_count as usize);
            let operands = self.operands(bundled)?.concat();
            rest = later;
            let holds = match (context.text(bundle.tag).trim_matches('"'), &operands[..]) {
                ("ignore" | "cold", _) => continue,
                ("noundef", &[value]) => self.relied_on(value).poison.is_zero(),
                ("nonnull", &[pointer]) => !self.relied_on(pointer).bits.is_zero(),
                ("align", &[pointer, align])
                    if let Some(align) = align.bits.value().filter(|it| it.is_power_of_two()) =>
                {
                    self.relied_on(pointer).bits.is_multiple_of(align)
                }
                _ if !self.is_target() => continue,
                (tag, _) => return unmodelled(format!("the assumption {tag}")),
            };
            self.undefined_if(!holds);
        }
        Ok(())
    }

    /// The verifier does not hold an intrinsic to its signature, so its result is checked here.
    fn fitted(&self, call: &Call<'_, 't>, value: Option<Scalars<'t>>) -> Attempt<Scalars<'t>> {
        let widths = call.result.iter().map(|kind| kind.width());
        let value = value.filter(|value| value.iter().map(|it| it.bits.width()).eq(widths));
        value.map_or_else(|| unmodelled("an intrinsic with this signature"), Ok)
    }
}

fn reduce<'t>(operation: &str, lanes: &[Scalar<'t>]) -> Option<Scalar<'t>> {
    let combine = |a: Term<'t>, b: Term<'t>| -> Option<Computed<'t>> {
        match operation.parse::<BinaryOp>() {
            _ if a.width() != b.width() => None,
            Ok(operation) => integer::binary(operation, Flags::empty(), a, b),
            Err(_) => integer::intrinsic(operation.parse().ok()?, &[a, b], a.width()),
        }
    };
    let (first, rest) = lanes.split_first()?;
    rest.iter().try_fold(*first, |sum, lane| {
        Some(Scalar::number(combine(sum.bits, lane.bits)?.bits, sum.poison | lane.poison))
    })
}
