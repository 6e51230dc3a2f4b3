//! Terms of up to 128 bits. Equal terms are one node, so what two versions share costs nothing.

use std::cell::{Cell, RefCell};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::OverBudget;
use crate::sorting::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Constant(u128),
    /// An unknown function, by the number of its name. Without operands it is a variable.
    Apply(u32),
    Choice(Choice),
    Not,
    And,
    Or,
    Xor,
    Add,
    Mul,
    /// All ones for a divisor of zero, as in SMT-LIB.
    UDiv,
    /// The dividend for a divisor of zero.
    URem,
    Shl,
    LShr,
    AShr,
    Eq,
    Ult,
    Ite,
    /// From this bit upwards.
    Extract(u32),
    /// The high part, then the low one.
    Concat,
}

/// A value that a program is free to pick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Choice {
    pub kind: ChoiceKind,
    /// The version before picks it, so a proof may say what it is.
    pub is_source: bool,
    /// The term that it stands beside. With `index`, it finds its twin in the other version.
    pub base: u32,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum ChoiceKind {
    /// Picked again at each use.
    Undef,
    /// Picked once.
    Frozen,
    /// The place at which two memories are compared.
    Probe,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node {
    op: Op,
    width: u32,
    operands: SmallVec<[u32; 3]>,
    /// One bit for each [`ChoiceKind`] below it.
    choices: u8,
}

/// Owns the terms of one proof, and counts its work.
pub(crate) struct Terms {
    nodes: RefCell<IndexSet<Node, FxBuildHasher>>,
    names: RefCell<IndexSet<String, FxBuildHasher>>,
    work_left: Cell<u64>,
}

/// A term is numbered after its operands. One of a single bit is a truth value.
#[derive(Clone, Copy)]
pub(crate) struct Term<'t> {
    pub(super) id: u32,
    pub terms: &'t Terms,
}

/// What making or visiting a term costs, in the solver's propagations.
const TERM_WORK: u64 = 2;

pub(crate) fn all_ones(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

impl Terms {
    pub(crate) fn new(budget: u64) -> Terms {
        Terms { nodes: RefCell::default(), names: RefCell::default(), work_left: Cell::new(budget) }
    }

    pub(crate) fn spend(&self, work: u64) {
        self.work_left.set(self.work_left.get().saturating_sub(work));
    }

    /// Runs `task` with no more than so much of the work that is left.
    pub(crate) fn limited<T>(&self, most: u64, task: impl FnOnce() -> T) -> T {
        let kept = self.work_left().saturating_sub(most);
        self.spend(kept);
        let result = task();
        self.work_left.set(self.work_left() + kept);
        result
    }

    pub(crate) fn work_left(&self) -> u64 {
        self.work_left.get()
    }

    pub(crate) fn within_budget(&self) -> Result<(), OverBudget> {
        if self.work_left() == 0 { Err(OverBudget) } else { Ok(()) }
    }

    pub(crate) fn constant(&self, width: u32, value: u128) -> Term<'_> {
        self.node(Op::Constant(value & all_ones(width)), width, &[])
    }

    pub(crate) fn truth(&self, value: bool) -> Term<'_> {
        self.constant(1, value.into())
    }

    pub(crate) fn variable(&self, name: &str, width: u32) -> Term<'_> {
        self.apply(name, &[], width)
    }

    /// Of which nothing is known but that equal operands give equal results.
    pub(crate) fn apply(&self, name: &str, operands: &[Term], width: u32) -> Term<'_> {
        let known = self.names.borrow().get_index_of(name);
        let number = known.unwrap_or_else(|| self.names.borrow_mut().insert_full(name.into()).0);
        self.node(Op::Apply(number as u32), width, operands)
    }

    pub(crate) fn choice(&self, choice: Choice, width: u32) -> Term<'_> {
        self.node(Op::Choice(choice), width, &[])
    }

    pub(crate) fn any<'t>(&'t self, truths: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        truths.into_iter().fold(self.truth(false), |any, truth| any | truth)
    }

    pub(crate) fn all<'t>(&'t self, truths: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        truths.into_iter().fold(self.truth(true), |all, truth| all & truth)
    }

    pub(crate) fn term(&self, id: u32) -> Term<'_> {
        Term { id, terms: self }
    }

    /// The node as it is given, without simplifying.
    pub(super) fn node(&self, op: Op, width: u32, operands: &[Term]) -> Term<'_> {
        self.spend(TERM_WORK);
        let mut nodes = self.nodes.borrow_mut();
        let own = if let Op::Choice(choice) = op { 1 << choice.kind as u8 } else { 0 };
        let choices = operands.iter().fold(own, |all, term| all | nodes[term.id as usize].choices);
        let operands = operands.iter().map(|term| term.id).collect();
        self.term(nodes.insert_full(Node { op, width, operands, choices }).0 as u32)
    }

    /// The terms under `roots`, each after its operands. One that is not `wanted` hides its own.
    pub(crate) fn below<'t>(
        &'t self,
        roots: &[Term<'t>],
        wanted: impl Fn(Term<'t>) -> bool,
    ) -> Vec<Term<'t>> {
        let (mut waiting, mut seen, mut found) = (roots.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(term) = waiting.pop() {
            if wanted(term) && seen.insert(term.id) {
                found.push(term);
                waiting.extend(term.operands());
            }
        }
        self.spend(found.len() as u64 * TERM_WORK);
        found.order_by(|term| term.id);
        found
    }

    /// The choices under `roots`, in their own order.
    pub(crate) fn choices<'t>(&'t self, roots: &[Term<'t>]) -> Vec<(Choice, Term<'t>)> {
        let below = self.below(roots, Term::has_choice).into_iter();
        let mut found: Vec<_> = below.filter_map(|term| Some((term.as_choice()?, term))).collect();
        found.order_by(|(choice, _)| *choice);
        found
    }

    /// `roots` with each choice replaced by what `replacement` gives for it, if anything.
    pub(crate) fn substitute<'t>(
        &'t self,
        roots: &[Term<'t>],
        mut replacement: impl FnMut(Choice, Term<'t>) -> Option<Term<'t>>,
    ) -> Vec<Term<'t>> {
        self.rewrite(roots, Term::has_choice, |term| replacement(term.as_choice()?, term))
    }

    /// Rebuilds what is `wanted`, from the leaves up. `replacement` sees each term once rebuilt.
    pub(super) fn rewrite<'t>(
        &'t self,
        roots: &[Term<'t>],
        wanted: impl Fn(Term<'t>) -> bool,
        mut replacement: impl FnMut(Term<'t>) -> Option<Term<'t>>,
    ) -> Vec<Term<'t>> {
        let mut changed = FxHashMap::<Term, Term>::default();
        for term in self.below(roots, wanted) {
            let old = term.operands();
            let new: SmallVec<[Term; 3]> =
                old.iter().map(|operand| *changed.get(operand).unwrap_or(operand)).collect();
            let rebuilt = if new == old { term } else { term.with_operands(&new) };
            changed.insert(term, replacement(rebuilt).unwrap_or(rebuilt));
        }
        roots.iter().map(|root| *changed.get(root).unwrap_or(root)).collect()
    }
}

impl<'t> Term<'t> {
    pub(crate) fn id(self) -> u32 {
        self.id
    }

    pub(crate) fn width(self) -> u32 {
        self.terms.nodes.borrow()[self.id as usize].width
    }

    pub(super) fn op(self) -> Op {
        self.terms.nodes.borrow()[self.id as usize].op
    }

    pub(crate) fn operands(self) -> SmallVec<[Term<'t>; 3]> {
        let nodes = self.terms.nodes.borrow();
        nodes[self.id as usize].operands.iter().map(|id| self.terms.term(*id)).collect()
    }

    /// The two operands, if it is this operation.
    pub(super) fn as_binary(self, op: Op) -> Option<(Term<'t>, Term<'t>)> {
        let node = &self.terms.nodes.borrow()[self.id as usize];
        (node.op == op)
            .then(|| (self.terms.term(node.operands[0]), self.terms.term(node.operands[1])))
    }

    pub(crate) fn value(self) -> Option<u128> {
        if let Op::Constant(value) = self.op() { Some(value) } else { None }
    }

    pub(crate) fn is_true(self) -> bool {
        self.value() == Some(1)
    }

    /// Also whether a number is the constant zero.
    pub(crate) fn is_false(self) -> bool {
        self.value() == Some(0)
    }

    pub(crate) fn as_choice(self) -> Option<Choice> {
        if let Op::Choice(choice) = self.op() { Some(choice) } else { None }
    }

    pub(crate) fn has_choice(self) -> bool {
        self.terms.nodes.borrow()[self.id as usize].choices != 0
    }

    pub(crate) fn depends_on(self, kind: ChoiceKind) -> bool {
        self.terms.nodes.borrow()[self.id as usize].choices & 1 << kind as u8 != 0
    }

    /// A constant of the same width.
    pub(crate) fn like(self, value: u128) -> Term<'t> {
        self.terms.constant(self.width(), value)
    }

    pub(super) fn with_operands(self, operands: &[Term<'t>]) -> Term<'t> {
        match (self.op(), operands) {
            (Op::Not, &[a]) => !a,
            (Op::And, &[a, b]) => a & b,
            (Op::Or, &[a, b]) => a | b,
            (Op::Xor, &[a, b]) => a ^ b,
            (Op::Add, &[a, b]) => a + b,
            (Op::Mul, &[a, b]) => a * b,
            (Op::UDiv, &[a, b]) => a.udiv(b),
            (Op::URem, &[a, b]) => a.urem(b),
            (Op::Shl, &[a, b]) => a.shift_left(b),
            (Op::LShr, &[a, b]) => a.lshr(b),
            (Op::AShr, &[a, b]) => a.ashr(b),
            (Op::Eq, &[a, b]) => a.equals(b),
            (Op::Ult, &[a, b]) => a.ult(b),
            (Op::Ite, &[condition, a, b]) => condition.select(a, b),
            (Op::Extract(low), &[a]) => a.extract(low, self.width()),
            (Op::Concat, &[high, low]) => high.concat(low),
            (op, _) => self.terms.node(op, self.width(), operands),
        }
    }
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Term<'_> {}

impl std::hash::Hash for Term<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
