//! Asks the SAT solver whether terms can be true together, within the budget of their proof.

use batsat::{Lit, SolverInterface, lbool};
use rustc_hash::FxHashMap;

use super::OverBudget;
use super::circuit::{Bits, Circuit};
use super::term::{Op, Term, Terms};

/// What a gate costs, in propagations.
const GATE_WORK: u64 = 12;
const CONFLICT_WORK: u64 = 60;

/// The solver runs this many conflicts before its work is first counted.
const FIRST_CONFLICTS: u64 = 100;

/// Objects are told apart by numbers of 14 bits, which must be enough for every unknown to have
/// its own.
const MOST_UNKNOWNS: usize = 12_000;

pub(crate) struct Solver<'t> {
    terms: &'t Terms,
    circuit: Circuit,
    bits: FxHashMap<Term<'t>, Bits>,
    /// The variables, choices and applications that have bits.
    unknowns: Vec<Term<'t>>,
}

pub(crate) enum Answer<'t> {
    Impossible,
    Possible(Model<'t>),
}

/// A value for each unknown. One that the question did not mention is zero.
pub(crate) struct Model<'t> {
    terms: &'t Terms,
    /// An application is keyed with constants for its operands.
    values: FxHashMap<Term<'t>, u128>,
}

impl<'t> Solver<'t> {
    pub(crate) fn new(terms: &'t Terms) -> Solver<'t> {
        Solver { terms, circuit: Circuit::new(), bits: FxHashMap::default(), unknowns: Vec::new() }
    }

    /// What is learnt on one question serves the next.
    pub(crate) fn solve(&mut self, truths: &[Term<'t>]) -> Result<Answer<'t>, OverBudget> {
        if truths.iter().any(|truth| truth.is_false()) {
            return Ok(Answer::Impossible);
        }
        self.blast(truths)?;
        let assumptions: Vec<Lit> = truths.iter().map(|truth| self.bits[truth][0]).collect();
        loop {
            if !self.search(&assumptions)? {
                return Ok(Answer::Impossible);
            }
            if let Some(model) = self.consistent_model() {
                return Ok(Answer::Possible(model));
            }
        }
    }

    fn blast(&mut self, roots: &[Term<'t>]) -> Result<(), OverBudget> {
        for term in self.terms.below(roots, |term| !self.bits.contains_key(&term)) {
            let (operands, before) = (term.operands(), self.circuit.sat.num_vars());
            let inputs: Vec<&[Lit]> = operands.iter().map(|term| &self.bits[term][..]).collect();
            let known = operands.last().and_then(|last| last.value());
            let bits = self.circuit.word(term.op(), term.width() as usize, &inputs, known);
            self.bits.insert(term, bits);
            if matches!(term.op(), Op::Apply(_) | Op::Choice(_)) {
                self.unknowns.push(term);
            }
            self.terms.spend(u64::from(self.circuit.sat.num_vars() - before) * GATE_WORK);
            self.terms.within_budget()?;
        }
        if self.unknowns.len() > MOST_UNKNOWNS { Err(OverBudget) } else { Ok(()) }
    }

    /// The solver can only be stopped at a conflict, so each slice gets as many of those as the
    /// work that is left would buy at the rate so far.
    fn search(&mut self, assumptions: &[Lit]) -> Result<bool, OverBudget> {
        let (sat, mut conflicts) = (&mut self.circuit.sat, FIRST_CONFLICTS);
        loop {
            self.terms.within_budget()?;
            let before = sat.num_propagations() + sat.num_conflicts() * CONFLICT_WORK;
            sat.cb_mut().left = conflicts;
            let answer = sat.solve_limited(assumptions);
            let work = sat.num_propagations() + sat.num_conflicts() * CONFLICT_WORK - before;
            self.terms.spend(work + 1);
            if answer != lbool::UNDEF {
                return Ok(answer == lbool::TRUE);
            }
            let affordable = self.terms.work_left() / (work / conflicts + 1);
            conflicts = affordable.clamp(FIRST_CONFLICTS, 8 * conflicts);
        }
    }

    /// The solver's model, unless a function gives two results for equal operands in it. Then that
    /// is ruled out for each such pair: Ackermann's reduction, done lazily.
    fn consistent_model(&mut self) -> Option<Model<'t>> {
        let value = |term: &Term<'t>| {
            let bits = self.bits[term].iter().rev();
            bits.fold(0, |value, bit| {
                value << 1 | u128::from(self.circuit.sat.value_lit(*bit) == lbool::TRUE)
            })
        };
        let (mut first, mut values) = (FxHashMap::default(), FxHashMap::default());
        let mut clashes = Vec::new();
        for term in &self.unknowns {
            let operands: Vec<_> = term.operands().iter().map(|it| it.like(value(it))).collect();
            let key = self.terms.node(term.op(), term.width(), &operands);
            let earlier = *first.entry(key).or_insert(*term);
            if *values.entry(key).or_insert(value(term)) != value(term) {
                clashes.push((earlier, *term));
            }
        }
        let before = self.circuit.sat.num_vars();
        for (a, b) in &clashes {
            let mut clause = vec![self.circuit.equal(&self.bits[a], &self.bits[b])];
            for (x, y) in a.operands().iter().zip(&b.operands()) {
                clause.push(!self.circuit.equal(&self.bits[x], &self.bits[y]));
            }
            self.circuit.add_clause(&clause);
        }
        self.terms.spend(u64::from(self.circuit.sat.num_vars() - before) * GATE_WORK);
        clashes.is_empty().then_some(Model { terms: self.terms, values })
    }
}

impl<'t> Model<'t> {
    pub(crate) fn value(&self, term: Term<'t>) -> u128 {
        self.fill_in(&[term])[0].value().unwrap_or(0)
    }

    pub(crate) fn holds(&self, truth: Term<'t>) -> bool {
        self.value(truth) == 1
    }

    /// The terms with values in the place of all unknowns but the choices of the source.
    pub(crate) fn fill_in(&self, roots: &[Term<'t>]) -> Vec<Term<'t>> {
        let value = |term: Term<'t>| {
            let is_known = match term.op() {
                Op::Choice(choice) => !choice.is_source,
                Op::Apply(_) => term.operands().iter().all(|operand| operand.value().is_some()),
                _ => false,
            };
            is_known.then(|| term.like(*self.values.get(&term).unwrap_or(&0)))
        };
        self.terms.rewrite(roots, |_| true, value)
    }
}
