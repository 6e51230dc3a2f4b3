//! The freedom that `undef` and `freeze` leave to one version.
//!
//! The `undef` choices in a value are its own: they are numbered apart from those of the other
//! operands each time that it is used.

use rustc_hash::FxHashMap;

use super::formula::{Choice, ChoiceKind, Term, Terms};
use super::value::{Kind, OBJECT_BITS, Scalar, Scalars};

/// The index of an input's own choice, which no numbering reaches, so no copy of it shares it.
const UNUSED: u32 = 1 << 23;

/// The next free index for each base.
#[derive(Default)]
pub(super) struct Numbering(FxHashMap<u32, u32>);

pub(super) struct Chooser<'t> {
    terms: &'t Terms,
    is_source: bool,
    frozen: Numbering,
}

impl Numbering {
    fn next(&mut self, base: u32) -> u32 {
        let next = self.0.entry(base).or_default();
        *next += 1;
        *next - 1
    }

    /// The value, with choices that nothing numbered here so far has.
    pub(super) fn apart<'t>(&mut self, value: &[Scalar<'t>]) -> Scalars<'t> {
        let parts = parts(value);
        let Some(terms) = parts.iter().find(|part| is_undef(**part)).map(|part| part.terms) else {
            return value.to_vec();
        };
        let mut renamed = FxHashMap::default();
        for (choice, term) in terms.choices(&parts) {
            if choice.kind == ChoiceKind::Undef {
                let new = Choice { index: self.next(choice.base), ..choice };
                renamed.insert(term, terms.choice(new, term.width()));
            }
        }
        if renamed.iter().all(|(old, new)| old == new) {
            return value.to_vec();
        }
        scalars(&terms.substitute(&parts, |_, term| renamed.get(&term).copied()))
    }
}

impl<'t> Chooser<'t> {
    pub(super) fn new(terms: &'t Terms, is_source: bool) -> Chooser<'t> {
        Chooser { terms, is_source, frozen: Numbering::default() }
    }

    /// Bits that are picked at each use, to go with the input `base`.
    pub(super) fn undef_beside(&self, base: Term<'t>) -> Term<'t> {
        self.pick(ChoiceKind::Undef, self.twin(base), UNUSED)
    }

    /// Bits that are all undefined.
    pub(super) fn undef(&self, width: u32, numbering: &mut Numbering) -> Term<'t> {
        let base = self.terms.constant(width, 0);
        self.pick(ChoiceKind::Undef, base, numbering.next(base.id()))
    }

    /// Bits that are picked once, to go with `base`.
    pub(super) fn frozen_beside(&mut self, base: Term<'t>) -> Term<'t> {
        let base = self.twin(base);
        let index = self.frozen.next(base.id());
        self.pick(ChoiceKind::Frozen, base, index)
    }

    pub(super) fn freeze(&mut self, value: &[Scalar<'t>], kinds: &[Kind]) -> Scalars<'t> {
        let terms = self.terms;
        let fixed = terms.substitute(&parts(value), |choice, term| {
            (choice.kind == ChoiceKind::Undef).then(|| {
                let index = self.frozen.next(choice.base);
                terms.choice(Choice { kind: ChoiceKind::Frozen, index, ..choice }, term.width())
            })
        });
        let lanes = scalars(&fixed).into_iter().zip(kinds);
        lanes.map(|(lane, kind)| self.without_poison(lane, kind.is_pointer())).collect()
    }

    /// With some value in the place of poison.
    pub(super) fn without_poison(&mut self, value: Scalar<'t>, is_pointer: bool) -> Scalar<'t> {
        if value.poison.is_false() {
            return value;
        }
        // By width alone, since the other version may freeze a rewritten value.
        let mut picked = Scalar::defined(self.frozen_beside(value.bits.like(0)));
        if is_pointer {
            picked.object = self.frozen_beside(self.terms.constant(OBJECT_BITS, 0));
        }
        Scalar { poison: picked.poison, ..Scalar::select(value.poison, picked, value) }
    }

    fn pick(&self, kind: ChoiceKind, base: Term<'t>, index: u32) -> Term<'t> {
        let choice = Choice { kind, is_source: self.is_source, base: base.id(), index };
        self.terms.choice(choice, base.width())
    }

    /// The term as the target would have it.
    fn twin(&self, term: Term<'t>) -> Term<'t> {
        self.terms.substitute(&[term], |choice, term| Some(twin_of(choice, term)))[0]
    }
}

/// The same choice, made by the target.
pub(super) fn twin_of(choice: Choice, term: Term) -> Term {
    term.terms.choice(Choice { is_source: false, ..choice }, term.width())
}

pub(super) fn is_undef(term: Term) -> bool {
    term.depends_on(ChoiceKind::Undef)
}

/// With `bits` for each of its `undef` choices.
pub(super) fn picking(term: Term, bits: u128) -> Term {
    let pick = |choice: Choice, _| (choice.kind == ChoiceKind::Undef).then_some(bits);
    term.terms.substitute(&[term], |choice, it| pick(choice, ()).map(|bits| it.like(bits)))[0]
}

/// One of the values that it may have, which is its only one if it is well defined.
pub(super) fn settled(value: Scalar) -> Scalar {
    Scalar::from_parts(&value.parts().map(|part| picking(part, 0)))
}

/// Whether it is poison, or could have another value than its settled one.
pub(super) fn is_ill_defined(value: Scalar) -> Term {
    value.poison | !value.bits.equals(picking(value.bits, 0))
}

/// Terms that are equal in both versions only if the values are, with the same freedom.
pub(super) fn identity<'t>(value: &[Scalar<'t>]) -> Vec<Term<'t>> {
    let Some(first) = value.first() else { return Vec::new() };
    first.bits.terms.substitute(&parts(value), |choice, term| {
        let name = || format!("undef {} {}", choice.base, choice.index);
        (choice.kind == ChoiceKind::Undef).then(|| term.terms.variable(&name(), term.width()))
    })
}

fn parts<'t>(value: &[Scalar<'t>]) -> Vec<Term<'t>> {
    value.iter().flat_map(|scalar| scalar.parts()).collect()
}

fn scalars<'t>(parts: &[Term<'t>]) -> Scalars<'t> {
    parts.chunks_exact(4).map(Scalar::from_parts).collect()
}
