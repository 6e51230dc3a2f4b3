//! Checks the simplifier, the circuits and the solver together against z3, on random formulas.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;

use super::{Answer, Solver, Term, Terms, all_ones};

/// A term, and the same in SMT-LIB as it was asked for, before any simplifying.
type Written<'t> = (Term<'t>, String);

const WIDTHS: [u32; 5] = [1, 2, 3, 5, 8];

#[test]
fn z3_gives_the_same_answers() {
    let (mut script, mut ours) = (String::new(), Vec::new());
    for width in WIDTHS {
        let sort = format!("(_ BitVec {width})");
        script += &format!("(declare-fun f{width} ({sort}) {sort})\n");
        for name in ["a", "b"] {
            script += &format!("(declare-const {name}{width} {sort})\n");
        }
    }
    for seed in 0..2000 {
        let (terms, mut random) = (Terms::new(u64::MAX), Rng::with_seed(seed));
        let truths = [(); 3].map(|()| random_term(&terms, &mut random, 1, 4));
        let asserted = truths.iter().map(|(_, text)| format!("(assert (= {text} #b1))"));
        let question = asserted.collect::<String>();
        script += &format!("(push){question}(check-sat)(pop)\n");
        let truths = truths.map(|(term, _)| term);
        let answer = match Solver::new(&terms).solve(&truths).unwrap() {
            Answer::Impossible => "unsat",
            Answer::Possible(model) => {
                assert!(truths.iter().all(|truth| model.holds(*truth)), "{question}");
                "sat"
            }
        };
        ours.push((answer, question));
    }
    let theirs = z3(&script);
    assert_eq!(theirs.lines().count(), ours.len(), "{theirs}");
    for (theirs, (ours, question)) in theirs.lines().zip(&ours) {
        assert_eq!(theirs, *ours, "{question}");
    }
    let impossible = ours.iter().filter(|(answer, _)| *answer == "unsat").count();
    assert!((400..1600).contains(&impossible), "{impossible} formulas cannot be true");
}

#[test]
fn a_hard_question_ends_with_the_budget() {
    let terms = Terms::new(200_000);
    let [a, b] = ["a", "b"].map(|name| terms.variable(name, 32));
    let is_wrong = !(a.udiv(b) * b + a.urem(b)).equals(a);
    assert!(Solver::new(&terms).solve(&[is_wrong]).is_err());
}

fn z3(script: &str) -> String {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(script.as_bytes()).unwrap();
    let output = Command::new("z3").arg(file.path()).stdin(Stdio::null()).output();
    String::from_utf8(output.expect("z3 is on PATH").stdout).unwrap()
}

fn random_term<'t>(terms: &'t Terms, random: &mut Rng, width: u32, depth: u32) -> Written<'t> {
    if depth == 0 || depth < 3 && random.u8(..4) == 0 {
        let value = [0, 1, u128::MAX, random.u128(..)][random.usize(..4)] & all_ones(width);
        return match random.choice(["a", "a", "b", ""]).unwrap() {
            "" => (terms.constant(width, value), format!("(_ bv{value} {width})")),
            name => (terms.variable(name, width), format!("{name}{width}")),
        };
    }
    let (kind, other) = (random.u8(..if width == 1 { 28 } else { 20 }), WIDTHS[random.usize(..5)]);
    let mut operand = |width| random_term(terms, random, width, depth - 1);
    let inner = if kind >= 20 { other } else { width };
    let ((a, x), (b, y)) = (operand(inner), operand(inner));
    let binary = |term, name: &str| (term, format!("({name} {x} {y})"));
    let test = |term, name: &str| (term, format!("(ite ({name} {x} {y}) #b1 #b0)"));
    match kind {
        0 => (!a, format!("(bvnot {x})")),
        1 => binary(a & b, "bvand"),
        2 => binary(a | b, "bvor"),
        3 => binary(a ^ b, "bvxor"),
        4 => binary(a + b, "bvadd"),
        5 => binary(a - b, "bvsub"),
        6 => binary(a * b, "bvmul"),
        7 => binary(a.udiv(b), "bvudiv"),
        8 => binary(a.urem(b), "bvurem"),
        9 => binary(a.sdiv(b), "bvsdiv"),
        10 => binary(a.srem(b), "bvsrem"),
        11 => binary(a.shift_left(b), "bvshl"),
        12 => binary(a.lshr(b), "bvlshr"),
        13 => binary(a.ashr(b), "bvashr"),
        14 => (terms.apply("f", &[a], width), format!("(f{width} {x})")),
        15 | 16 => {
            let (condition, text) = operand(1);
            (condition.select(a, b), format!("(ite (= {text} #b1) {x} {y})"))
        }
        17 => {
            let (high, text) = operand(other);
            let (low, top) = (other / 2, other / 2 + width - 1);
            let part = high.concat(a).extract(low, width);
            (part, format!("((_ extract {top} {low}) (concat {text} {x}))"))
        }
        18 | 19 => {
            let (value, text) = operand(other);
            let (term, name) = match kind {
                18 => (value.zext(width), "zero_extend"),
                _ => (value.sext(width), "sign_extend"),
            };
            (term, format!("((_ extract {} 0) ((_ {name} 8) {text}))", width - 1))
        }
        20..=23 => test(a.equals(b), "="),
        24 | 25 => test(a.ult(b), "bvult"),
        _ => test(a.slt(b), "bvslt"),
    }
}
