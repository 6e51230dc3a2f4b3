//! Bit-blasting: words become gates, and gates become clauses. Equal gates are made once.

use batsat::{Callbacks, Lit, SolverInterface};
use rustc_hash::FxHashMap;

use super::term::{Op, all_ones};

/// The lowest bit comes first.
pub(super) type Bits = Vec<Lit>;

/// Stops the solver after so many conflicts.
#[derive(Default)]
pub(super) struct Conflicts {
    pub left: u64,
}

impl Callbacks for Conflicts {
    fn on_new_clause(&mut self, _: &[Lit], _: batsat::ClauseKind) {
        self.left = self.left.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.left == 0
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Gate {
    And(Lit, Lit),
    Xor(Lit, Lit),
    Ite(Lit, Lit, Lit),
}

pub(super) struct Circuit {
    pub sat: batsat::Solver<Conflicts>,
    gates: FxHashMap<Gate, Lit>,
    one: Lit,
    clause: Vec<Lit>,
}

impl Circuit {
    pub(super) fn new() -> Circuit {
        let mut sat = batsat::Solver::new(Default::default(), Conflicts::default());
        let one = Lit::new(sat.new_var_default(), true);
        let mut circuit = Circuit { sat, gates: FxHashMap::default(), one, clause: Vec::new() };
        circuit.add_clause(&[one]);
        circuit
    }

    pub(super) fn add_clause(&mut self, literals: &[Lit]) {
        self.clause.clear();
        self.clause.extend(literals);
        self.sat.add_clause_reuse(&mut self.clause);
    }

    /// The bits of one operation. `known` is the value of its last operand, if that is constant.
    pub(super) fn word(
        &mut self,
        op: Op,
        width: usize,
        operands: &[&[Lit]],
        known: Option<u128>,
    ) -> Bits {
        match (op, operands) {
            (Op::Constant(value), _) => {
                (0..width).map(|index| self.one.apply_sign(value >> index & 1 == 1)).collect()
            }
            (Op::Not, &[a]) => inverted(a),
            (Op::And, &[a, b]) => a.iter().zip(b).map(|(a, b)| self.and(*a, *b)).collect(),
            (Op::Or, &[a, b]) => a.iter().zip(b).map(|(a, b)| !self.and(!*a, !*b)).collect(),
            (Op::Xor, &[a, b]) => a.iter().zip(b).map(|(a, b)| self.xor(*a, *b)).collect(),
            (Op::Add, &[a, b]) => self.add(a, b, !self.one).0,
            (Op::Mul, &[a, _]) if let Some(factor) = known => self.scale(a, factor),
            (Op::Mul, &[a, b]) => self.multiply(a, b),
            (Op::UDiv, &[a, b]) => self.divide(a, b).0,
            (Op::URem, &[a, b]) => self.divide(a, b).1,
            (Op::Shl, &[a, b]) => {
                let mirrored: Bits = a.iter().rev().copied().collect();
                self.shift_right(&mirrored, b, !self.one).into_iter().rev().collect()
            }
            (Op::LShr, &[a, b]) => self.shift_right(a, b, !self.one),
            (Op::AShr, &[a, b]) => self.shift_right(a, b, a[width - 1]),
            (Op::Eq, &[a, b]) => vec![self.equal(a, b)],
            (Op::Ult, &[a, b]) => vec![a.iter().zip(b).fold(!self.one, |is_less, (a, b)| {
                let differ = self.xor(*a, *b);
                self.ite(differ, *b, is_less)
            })],
            (Op::Ite, &[condition, a, b]) => self.select(condition[0], a, b),
            (Op::Extract(low), &[a]) => a[low as usize..][..width].to_vec(),
            (Op::Concat, &[high, low]) => [low, high].concat(),
            _ => (0..width).map(|_| self.fresh()).collect(),
        }
    }

    pub(super) fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        a.iter().zip(b).fold(self.one, |all, (a, b)| {
            let differ = self.xor(*a, *b);
            self.and(all, !differ)
        })
    }

    /// The sum, and the carry out of it.
    fn add(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> (Bits, Lit) {
        let mut sum = Vec::with_capacity(a.len());
        for (a, b) in a.iter().zip(b) {
            let differ = self.xor(*a, *b);
            sum.push(self.xor(differ, carry));
            carry = self.ite(differ, carry, *a.min(b));
        }
        (sum, carry)
    }

    /// A run of ones in the factor takes one subtraction and one addition.
    fn scale(&mut self, a: &[Lit], mut factor: u128) -> Bits {
        let mut product = vec![!self.one; a.len()];
        for shift in 0..a.len() {
            factor &= all_ones((a.len() - shift) as u32);
            let (upper, part) = (&product[shift..], &a[..a.len() - shift]);
            let sum = match factor % 4 {
                1 => self.add(upper, part, !self.one).0,
                3 => self.add(upper, &inverted(part), self.one).0,
                _ => upper.to_vec(),
            };
            product[shift..].copy_from_slice(&sum);
            factor = (factor >> 1) + u128::from(factor % 4 == 3);
        }
        product
    }

    fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Bits {
        // One order for the operands, so that a product and the low half of a wider one share gates.
        let (a, b) = if a <= b { (a, b) } else { (b, a) };
        let mut product = vec![!self.one; a.len()];
        for (shift, bit) in b.iter().enumerate() {
            let row: Bits = a[..a.len() - shift].iter().map(|a| self.and(*a, *bit)).collect();
            let sum = self.add(&product[shift..], &row, !self.one).0;
            product[shift..].copy_from_slice(&sum);
        }
        product
    }

    /// Long division: the quotient and the remainder.
    fn divide(&mut self, a: &[Lit], b: &[Lit]) -> (Bits, Bits) {
        let (mut quotient, mut remainder) = (vec![self.one; a.len()], Bits::new());
        for (index, bit) in a.iter().enumerate().rev() {
            remainder.insert(0, *bit);
            let (low, high) = b.split_at(remainder.len());
            let is_short = self.equal(high, &vec![!self.one; high.len()]);
            let (difference, fits) = self.add(&remainder, &inverted(low), self.one);
            quotient[index] = self.and(fits, is_short);
            remainder = self.select(quotient[index], &difference, &remainder);
        }
        (quotient, remainder)
    }

    fn shift_right(&mut self, a: &[Lit], amount: &[Lit], fill: Lit) -> Bits {
        let stages = a.len().next_power_of_two().ilog2() as usize;
        let mut bits = a.to_vec();
        for (stage, bit) in amount[..stages].iter().enumerate() {
            let moved = |index: usize| *bits.get(index + (1 << stage)).unwrap_or(&fill);
            let shifted: Bits = (0..a.len()).map(moved).collect();
            bits = self.select(*bit, &shifted, &bits);
        }
        let is_small = self.equal(&amount[stages..], &vec![!self.one; a.len() - stages]);
        self.select(is_small, &bits, &vec![fill; a.len()])
    }

    fn select(&mut self, condition: Lit, a: &[Lit], b: &[Lit]) -> Bits {
        a.iter().zip(b).map(|(a, b)| self.ite(condition, *a, *b)).collect()
    }

    fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == self.one || a == b {
            return b;
        } else if a == !self.one || a == !b {
            return !self.one;
        }
        self.gate(Gate::And(a, b))
    }

    fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let is_plain = a.sign() == b.sign();
        let [a, b] = [a.min(b), a.max(b)].map(|literal| Lit::new(literal.var(), true));
        let result = match () {
            _ if a == b => !self.one,
            _ if a == self.one => !b,
            _ => self.gate(Gate::Xor(a, b)),
        };
        result.apply_sign(is_plain)
    }

    fn ite(&mut self, condition: Lit, a: Lit, b: Lit) -> Lit {
        let one = self.one;
        match () {
            _ if !condition.sign() => self.ite(!condition, b, a),
            _ if condition == one || a == b => a,
            _ if a == !b => self.xor(condition, b),
            _ if a == one || a == condition => !self.and(!condition, !b),
            _ if a == !one || a == !condition => self.and(!condition, b),
            _ if b == one || b == !condition => !self.and(condition, !a),
            _ if b == !one || b == condition => self.and(condition, a),
            _ if !a.sign() => !self.gate(Gate::Ite(condition, !a, !b)),
            _ => self.gate(Gate::Ite(condition, a, b)),
        }
    }

    fn gate(&mut self, gate: Gate) -> Lit {
        if let Some(known) = self.gates.get(&gate) {
            return *known;
        }
        let out = self.fresh();
        let clauses: &[&[Lit]] = match gate {
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor(a, b) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            // The last two follow from the others, and let the solver propagate sooner.
            Gate::Ite(c, a, b) => &[
                &[!c, !a, out],
                &[!c, a, !out],
                &[c, !b, out],
                &[c, b, !out],
                &[!a, !b, out],
                &[a, b, !out],
            ],
        };
        for clause in clauses {
            self.add_clause(clause);
        }
        self.gates.insert(gate, out);
        out
    }

    fn fresh(&mut self) -> Lit {
        Lit::new(self.sat.new_var_default(), true)
    }
}

fn inverted(bits: &[Lit]) -> Bits {
    bits.iter().map(|bit| !*bit).collect()
}
