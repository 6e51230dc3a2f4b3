//! Holds the prover's operations to the folder's and the interpreter's, on every input at small
//! widths.

use super::float;
use super::formula::{Answer, Solver, Term, Terms};
use super::integer::{self, Computed};
use crate::eval::{self, Outcome, Scalar, Width};
use crate::ir::{
    BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, IntPredicate, Intrinsic, Opcode,
};

const WIDTHS: [u32; 4] = [1, 2, 3, 4];

/// The result of an operation, and whether it is undefined behaviour.
type Meaning<'a> = &'a dyn for<'t> Fn(&[Term<'t>]) -> (Computed<'t>, Option<Term<'t>>);

#[test]
fn binary_operations_agree_with_eval() {
    let names = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor";
    let flags = [Flags::empty(), Flags::NUW, Flags::NSW, Flags::EXACT | Flags::DISJOINT];
    for operation in names.split(' ').map(|name| name.parse::<BinaryOp>().unwrap()) {
        for (flags, width) in flags.into_iter().flat_map(|flags| WIDTHS.map(|it| (flags, it))) {
            agree(
                &format!("{operation:?} {flags:?}"),
                &[width; 2],
                &|bits| evaluated(Opcode::Binary(operation), flags, [width; 2], bits),
                &|terms| {
                    let traps = || integer::traps(operation, Computed::of(terms[0]), terms[1]);
                    let result = integer::binary(operation, flags, terms[0], terms[1]).unwrap();
                    (result, operation.is_integer_division().then(traps))
                },
            );
        }
    }
}

#[test]
fn comparisons_and_casts_agree_with_eval() {
    let all = Flags::SAMESIGN | Flags::NNEG;
    let flags = [Flags::empty(), Flags::NUW, Flags::NSW, all];
    for (flags, width) in flags.into_iter().flat_map(|flags| WIDTHS.map(|it| (flags, it))) {
        for name in "eq ne ugt uge ult ule sgt sge slt sle".split(' ') {
            let predicate: IntPredicate = name.parse().unwrap();
            agree(
                name,
                &[width; 2],
                &|bits| evaluated(Opcode::ICmp(predicate), flags, [width, 1], bits),
                &|terms| (integer::compare(predicate, flags, terms[0], terms[1]), None),
            );
        }
        for (cast, widths) in
            [(CastOp::Trunc, [6, width]), (CastOp::ZExt, [width, 6]), (CastOp::SExt, [width, 6])]
        {
            agree(
                &format!("{cast:?} {flags:?}"),
                &widths[..1],
                &|bits| evaluated(Opcode::Cast(cast), flags, widths, bits),
                &|terms| (integer::cast(cast, flags, terms[0], widths[1]).unwrap(), None),
            );
        }
    }
}

#[test]
fn intrinsics_agree_with_eval() {
    for width in WIDTHS {
        let families: [(&str, &[u32], u32); 5] = [
            ("ctpop bitreverse", &[width], width),
            ("abs ctlz cttz", &[width, 1], width),
            ("smax smin umax umin sadd.sat ssub.sat uadd.sat usub.sat", &[width; 2], width),
            ("scmp ucmp", &[width; 2], 3),
            ("fshl fshr", &[width.min(3); 3], width.min(3)),
        ];
        for (names, widths, to) in families {
            for name in names.split(' ') {
                let intrinsic: Intrinsic = name.parse().unwrap();
                agree(
                    name,
                    widths,
                    &|bits| {
                        eval::intrinsic(
                            intrinsic,
                            Flags::empty(),
                            scalar(widths[0]),
                            scalar(to),
                            bits,
                        )
                    },
                    &|terms| (integer::intrinsic(intrinsic, terms, to).unwrap(), None),
                );
            }
        }
        for name in "sadd uadd ssub usub smul umul".split(' ') {
            let intrinsic: Intrinsic = format!("{name}.with.overflow").parse().unwrap();
            let expected = |bits: &[u128]| {
                let result =
                    eval::with_overflow(intrinsic, scalar(width).width(), bits[0], bits[1]);
                result.map_or(Outcome::Unsupported, |(sum, overflows)| {
                    Outcome::Bits(sum << 1 | u128::from(overflows))
                })
            };
            agree(name, &[width; 2], &expected, &|terms| {
                let [sum, overflows] =
                    integer::with_overflow(intrinsic, terms[0], terms[1]).unwrap();
                (Computed::of(sum.concat(overflows)), None)
            });
        }
    }
}

/// These take other paths than at small widths.
#[test]
fn wide_products_and_byte_swaps_agree_with_eval() {
    let (terms, width) = (Terms::new(u64::MAX), Width::new(96).unwrap());
    let edges = [0, 1, 2, 3, 1 << 47, 1 << 48, (1 << 48) - 1, (1 << 95) - 1, 1 << 95];
    let edges = [edges, edges.map(|edge: u128| width.wrap(edge.wrapping_neg()))].concat();
    let variables = ["a", "b"].map(|name| unknown(&terms, name, 96));
    for (a, b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (*a, *b))) {
        for intrinsic in [Intrinsic::SMulWithOverflow, Intrinsic::UMulWithOverflow] {
            let overflows =
                integer::with_overflow(intrinsic, variables[0], variables[1]).unwrap()[1];
            let overflows = terms.substitute(&[overflows], |_, it| {
                Some(it.like(if it == variables[0] { a } else { b }))
            });
            assert_eq!(
                overflows[0].is_true(),
                eval::with_overflow(intrinsic, width, a, b).unwrap().1,
                "{a} {b}"
            );
        }
        let swapped =
            integer::intrinsic(Intrinsic::BSwap, &[terms.constant(96, a + b % 251)], 96).unwrap();
        assert_eq!(swapped.bits.value(), Some(width.wrap(a + b % 251).swap_bytes() >> 32));
    }
}

#[test]
fn spirv_operations_agree_with_eval() {
    let families = [
        ("OpNot OpSNegate OpBitCount OpBitReverse SAbs SSign FindILsb FindUMsb FindSMsb", 1),
        ("OpSMod UMin UMax SMin SMax", 2),
        ("UClamp SClamp", 3),
    ];
    for (titles, count) in families {
        for title in titles.split(' ') {
            let width = scalar(3).width();
            agree(
                title,
                &vec![3; count],
                &|bits| eval::spirv::lane(title, width, width, bits),
                &|terms| {
                    let traps = || integer::traps(BinaryOp::SRem, Computed::of(terms[0]), terms[1]);
                    (integer::spirv(title, terms, 3).unwrap(), (title == "OpSMod").then(traps))
                },
            );
        }
    }
}

#[test]
fn floats_compare_and_classify_as_in_rust() {
    let terms = Terms::new(u64::MAX);
    let signalling = f32::from_bits(0x7f80_0001);
    let positive = [0.0, 1e-40, 1.0, 1.5, f32::MAX, f32::INFINITY, f32::NAN, signalling];
    let values = [positive, positive.map(|value| -value)].concat();
    let term = |value: f32| terms.constant(32, value.to_bits().into());
    for (index, a) in values.iter().enumerate() {
        let class = [6, 7, 8, 8, 8, 9, 1, 0, 5, 4, 3, 3, 3, 2, 1, 0][index];
        for asked in 0..10 {
            assert_eq!(
                float::is_in_class(FloatKind::Float, term(*a), 1 << asked).is_true(),
                asked == class
            );
        }
        for (b, number) in values.iter().flat_map(|b| (0..16).map(move |number| (b, number))) {
            let bit = a.partial_cmp(b).map_or(3, |order| [2, 0, 1][(order as i8 + 1) as usize]);
            let predicate = FloatPredicate::from_repr(number).unwrap();
            let holds = float::compare(predicate, FloatKind::Float, term(*a), term(*b));
            assert_eq!(holds.value(), Some(u128::from(number >> bit & 1)), "{a} {predicate:?} {b}");
        }
    }
}

/// Each operand is in turn a constant, which the simplifier sees, and a variable, which goes
/// through the circuits.
fn agree(name: &str, widths: &[u32], expected: &dyn Fn(&[u128]) -> Outcome, meaning: Meaning) {
    let terms = Terms::new(u64::MAX);

    for input in 0..1u128 << widths.iter().sum::<u32>() {
        let field = |index: usize| {
            terms.constant(widths[index], input >> widths[..index].iter().sum::<u32>())
        };
        let constants: Vec<Term> = (0..widths.len()).map(field).collect();
        let bits: Vec<u128> = constants.iter().filter_map(|term| term.value()).collect();
        for mask in 0..1 << widths.len() {
            let operand = |(index, constant): (usize, &Term<'_>)| match mask >> index & 1 {
                1 => terms.variable(&index.to_string(), constant.width()),
                _ => terms.constant(constant.width(), bits[index]),
            };
            let operands: Vec<Term> = constants.iter().enumerate().map(operand).collect();
            let (result, traps) = meaning(&operands);
            let traps = traps.unwrap_or(terms.truth(false));
            let is_right = match expected(&bits) {
                Outcome::Bits(bits) => !traps & !result.poison & result.bits.is(bits),
                Outcome::Poison => !traps & result.poison,
                Outcome::Undefined(_) => traps,
                Outcome::Unsupported => panic!("eval does not know {name}"),
            };
            let mut question: Vec<Term> =
                operands.iter().zip(&constants).map(|(a, b)| a.equals(*b)).collect();
            question.push(!is_right);
            assert!(
                matches!(Solver::new(&terms).solve(&question), Ok(Answer::Impossible)),
                "{name} on {bits:?} of {widths:?} bits"
            );
        }
    }
}

fn evaluated(opcode: Opcode, flags: Flags, [from, to]: [u32; 2], bits: &[u128]) -> Outcome {
    eval::operation(opcode, flags, scalar(from), scalar(to), bits)
}

fn scalar(width: u32) -> Scalar {
    Scalar::Integer(Width::new(width).unwrap())
}

fn unknown<'t>(terms: &'t Terms, name: &str, width: u32) -> Term<'t> {
    super::choices::Chooser::new(terms, false).undef_beside(terms.variable(name, width))
}
