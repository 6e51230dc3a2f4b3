//! Decides whether, for every input and all that the target chooses, the source has choices with
//! which the obligations hold.
//!
//! The solver looks for an input that beats every way of choosing that we have so far. If there is
//! none, that is the proof. If there is, a second search looks for a way that answers it. Only the
//! first search needs to be right for a proof to be sound.
//!
//! Each obligation may be met by another way of choosing `undef`, since each is another use of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::{picking, twin_of};
use super::formula::{Answer, Choice, ChoiceKind, Model, OverBudget, Solver, Term, Terms};
use super::refinement::Obligation;
use super::twins::with_nearest_twins;

/// The ways of choosing that are tried before an input counts as suspect.
const MOST_ROUNDS: usize = 16;

/// The terms from which the source may take one choice.
const MOST_CANDIDATES: usize = 15;

/// The earlier inputs that a new way of choosing should answer too.
const REMEMBERED: usize = 4;

/// A term for each choice of the source. One that is left out is made as the target makes it.
type Strategy<'t> = FxHashMap<Term<'t>, Term<'t>>;

pub(super) struct Search<'t> {
    terms: &'t Terms,
    solver: Solver<'t>,
    facts: Term<'t>,
    /// The source has undefined behaviour, or goes where we cannot follow.
    excuses: Vec<Term<'t>>,
}

/// Strategies that agree on what the source freezes. That is fixed before anything is observed, so
/// it cannot depend on an `undef` of the target, and each group meets those anew.
struct Group<'t> {
    frozen: Strategy<'t>,
    /// No strategy gives the source an excuse.
    unexcused: Term<'t>,
    /// For each obligation, that every strategy fails it.
    failures: Vec<Term<'t>>,
}

/// An input that beat the strategies: what remains to be made true on it, and the value there of
/// each candidate of each choice.
struct Challenge<'t> {
    wanted: Term<'t>,
    values: Vec<Vec<Term<'t>>>,
}

impl<'t> Search<'t> {
    pub(super) fn new(terms: &'t Terms, facts: &[Term<'t>], excuses: Vec<Term<'t>>) -> Search<'t> {
        Search { terms, solver: Solver::new(terms), facts: terms.all(facts.to_vec()), excuses }
    }

    pub(super) fn excuse(&mut self, excuses: Vec<Term<'t>>) {
        self.excuses = excuses;
    }

    /// Whether any run has no excuse, if the source chooses as the target does.
    pub(super) fn has_a_run(&mut self) -> Result<bool, OverBudget> {
        let is_excused = self.terms.any(apply(self.terms, &self.excuses, &Strategy::default(), 0));
        Ok(matches!(self.solver.solve(&[self.facts, !is_excused])?, Answer::Possible(_)))
    }

    /// An input within `preferred` on which the obligations seem to fail. `None` proves that there
    /// is none.
    pub(super) fn counterexample(
        &mut self,
        obligations: &[Obligation<'t>],
        preferred: Term<'t>,
    ) -> Result<Option<Model<'t>>, OverBudget> {
        let terms = self.terms;
        let goals: Vec<Term> = obligations.iter().map(|obligation| obligation.holds).collect();
        let mut groups = vec![self.first_group(&goals)];
        self.drop_what_holds(&mut groups[0], preferred)?;
        let (mut candidates, mut challenges) = (None, Vec::new());
        for round in 0.. {
            let beaten =
                groups.iter().map(|group| group.unexcused & terms.any(group.failures.clone()));
            let question = [self.facts, preferred, terms.all(beaten)];
            let Answer::Possible(model) = self.solver.solve(&question)? else { break };
            if round == MOST_ROUNDS {
                return Ok(Some(model));
            }
            let generation = groups.len() - 1;
            let group = &groups[generation];
            let failed = group.failures.iter().position(|failure| model.holds(*failure));
            let wanted = terms.any(self.excuses.clone()) | goals[failed.unwrap_or(0)];
            let candidates: &Vec<_> =
                candidates.get_or_insert_with(|| self.candidates(obligations));
            challenges.push(Challenge::new(&model, wanted, candidates, generation));
            let Some(strategy) = self.answer(&challenges, candidates, &group.frozen)? else {
                return Ok(Some(model));
            };
            let mut frozen = strategy.clone();
            frozen.retain(|choice, _| choice.depends_on(ChoiceKind::Frozen));
            if frozen != group.frozen {
                groups.push(Group::new(terms, frozen, goals.len()));
            }
            let generation = groups.len() - 1;
            groups[generation].add(&self.excuses, &goals, &strategy, generation);
        }
        Ok(None)
    }

    /// The source chooses as the target does, which proves all that a pass left alone.
    fn first_group(&self, goals: &[Term<'t>]) -> Group<'t> {
        let terms = self.terms;
        let roots = [&self.excuses, goals].concat();
        let sources = terms.choices(&roots).into_iter().filter(|(choice, _)| choice.is_source);
        let (frozen, undef): (Vec<_>, Vec<_>) =
            sources.partition(|(choice, _)| choice.kind == ChoiceKind::Frozen);
        let frozen: Strategy =
            frozen.iter().map(|(choice, term)| (*term, twin_of(*choice, *term))).collect();
        let mut group = Group::new(terms, frozen, goals.len());
        let excuses = apply(terms, &self.excuses, &Strategy::default(), 0);
        let same = apply(terms, goals, &Strategy::default(), 0);
        let excused: FxHashSet<Term> = excuses.iter().copied().collect();
        for ((failure, goal), same) in group.failures.iter_mut().zip(goals).zip(same) {
            *failure = match same.is_true() || excused.contains(&!same) {
                true => terms.truth(false),
                false => !apply(terms, &[with_nearest_twins(*goal)], &Strategy::default(), 0)[0],
            };
        }
        // Where the source relies on a value, flipping all its undefined bits shows that it has none.
        let flipped: Strategy =
            undef.iter().map(|(_, term)| (*term, term.like(u128::MAX))).collect();
        let flipped = apply(terms, &self.excuses, &flipped, 0);
        group.unexcused = !terms.any(excuses) & !terms.any(flipped);
        group
    }

    /// The solver does far better on one obligation at a time than on all at once.
    fn drop_what_holds(
        &mut self,
        group: &mut Group<'t>,
        preferred: Term<'t>,
    ) -> Result<(), OverBudget> {
        for failure in group.failures.iter_mut().filter(|failure| !failure.is_false()) {
            match self.solver.solve(&[self.facts, preferred, group.unexcused, *failure])? {
                Answer::Impossible => *failure = self.terms.truth(false),
                Answer::Possible(_) => break,
            }
        }
        Ok(())
    }

    /// For each choice of the source, the terms that are likely to serve for it.
    fn candidates(&self, obligations: &[Obligation<'t>]) -> Vec<(Term<'t>, Vec<Term<'t>>)> {
        let goals = obligations.iter().map(|obligation| obligation.holds);
        let choices = self.terms.choices(&goals.chain(self.excuses.clone()).collect::<Vec<_>>());
        let pairs = obligations.iter().flat_map(|obligation| &obligation.pairs);
        let pairs: Vec<_> = pairs.filter(|[old, _]| old.has_choice()).collect();
        let sources = choices.iter().filter(|(choice, _)| choice.is_source);
        let of_choice = |&(choice, term): &(Choice, Term<'t>)| {
            let mut found = vec![twin_of(choice, term)];
            let targets =
                choices.iter().filter(|(other, _)| !other.is_source && other.base == choice.base);
            found.extend(targets.map(|(_, other)| *other).take(MOST_CANDIDATES / 2));
            for [old, new] in pairs.iter().filter(|[old, _]| old.width() == term.width()).take(4) {
                let zero = |choice: Choice, it: Term<'t>| choice.is_source.then(|| it.like(0));
                let old = self.terms.substitute(&[*old], zero)[0];
                found.extend([*new, *new ^ old, *new - old]);
            }
            if choice.kind == ChoiceKind::Frozen {
                found.retain(|it| !it.depends_on(ChoiceKind::Probe));
                found = found.into_iter().map(|it| picking(it, 0)).collect();
            }
            found.retain(|it| it.width() == term.width());
            found.truncate(MOST_CANDIDATES);
            (term, found)
        };
        sources.take_while(|_| self.terms.work_left() > 0).map(of_choice).collect()
    }

    /// A strategy for the last challenge: if possible for earlier ones too, and with `frozen`.
    fn answer(
        &self,
        challenges: &[Challenge<'t>],
        candidates: &[(Term<'t>, Vec<Term<'t>>)],
        frozen: &Strategy<'t>,
    ) -> Result<Option<Strategy<'t>>, OverBudget> {
        let terms = self.terms;
        let unknown = |name: &str, choice: Term, width| {
            terms.variable(&format!("{name} {}", choice.id()), width)
        };
        let selector = |choice| unknown("candidate for", choice, MOST_CANDIDATES.ilog2() + 1);
        let constant = |choice: Term| unknown("constant for", choice, choice.width());
        let mut wanted = Vec::new();
        for challenge in challenges.iter().rev().take(REMEMBERED) {
            let mut picked = Strategy::default();
            for ((choice, _), values) in candidates.iter().zip(&challenge.values) {
                let select = |rest, (index, value): (usize, &Term<'t>)| {
                    selector(*choice).is(index as u128).select(*value, rest)
                };
                picked.insert(*choice, values.iter().enumerate().fold(constant(*choice), select));
            }
            wanted.push(terms.substitute(&[challenge.wanted], |_, it| picked.get(&it).copied())[0]);
        }
        let keeps_frozen = terms.all(candidates.iter().filter_map(|(choice, found)| {
            let kept = *frozen.get(choice)?;
            Some(match found.iter().position(|candidate| *candidate == kept) {
                Some(index) => selector(*choice).is(index as u128),
                None => selector(*choice).is(u128::MAX) & constant(*choice).equals(kept),
            })
        }));
        let takes_terms = terms.all(candidates.iter().map(|(choice, found)| {
            selector(*choice).ult(selector(*choice).like(found.len() as u128))
        }));
        let (all, last, mut solver) = (terms.all(wanted.clone()), wanted[0], Solver::new(terms));
        let questions: [&[Term]; 5] = [
            &[all, keeps_frozen, takes_terms],
            &[all, keeps_frozen],
            &[all],
            &[last, keeps_frozen],
            &[last],
        ];
        for question in questions {
            let Answer::Possible(model) = solver.solve(question)? else { continue };
            let pick = |(choice, found): &(Term<'t>, Vec<Term<'t>>)| {
                let candidate = found.get(model.value(selector(*choice)) as usize).copied();
                (*choice, candidate.unwrap_or_else(|| choice.like(model.value(constant(*choice)))))
            };
            return Ok(Some(candidates.iter().map(pick).collect()));
        }
        Ok(None)
    }
}

impl<'t> Group<'t> {
    fn new(terms: &'t Terms, frozen: Strategy<'t>, goals: usize) -> Group<'t> {
        Group { frozen, unexcused: terms.truth(true), failures: vec![terms.truth(true); goals] }
    }

    fn add(
        &mut self,
        excuses: &[Term<'t>],
        goals: &[Term<'t>],
        strategy: &Strategy<'t>,
        generation: usize,
    ) {
        let terms = self.unexcused.terms;
        self.unexcused = self.unexcused & !terms.any(apply(terms, excuses, strategy, generation));
        for (failure, goal) in
            self.failures.iter_mut().zip(apply(terms, goals, strategy, generation))
        {
            *failure = *failure & !goal;
        }
    }
}

impl<'t> Challenge<'t> {
    fn new(
        model: &Model<'t>,
        wanted: Term<'t>,
        candidates: &[(Term<'t>, Vec<Term<'t>>)],
        generation: usize,
    ) -> Challenge<'t> {
        let all = candidates.iter().flat_map(|(_, found)| found.iter().copied());
        let roots: Vec<Term> = std::iter::once(wanted).chain(all).collect();
        let filled = model.fill_in(&of_generation(wanted.terms, &roots, generation));
        let mut rest = filled[1..].iter().copied();
        let values = candidates.iter().map(|(_, found)| rest.by_ref().take(found.len()).collect());
        Challenge { wanted: filled[0], values: values.collect() }
    }
}

/// The terms once the source has chosen.
fn apply<'t>(
    terms: &'t Terms,
    roots: &[Term<'t>],
    strategy: &Strategy<'t>,
    generation: usize,
) -> Vec<Term<'t>> {
    let chosen = terms.substitute(roots, |choice, term| {
        choice
            .is_source
            .then(|| strategy.get(&term).copied().unwrap_or_else(|| twin_of(choice, term)))
    });
    of_generation(terms, &chosen, generation)
}

/// With choices of a group's own for all that the target picks as it is observed.
fn of_generation<'t>(terms: &'t Terms, roots: &[Term<'t>], generation: usize) -> Vec<Term<'t>> {
    if generation == 0 {
        return roots.to_vec();
    }
    terms.substitute(roots, |choice, term| {
        let index = choice.index + ((generation as u32) << 24);
        let is_late = !choice.is_source && choice.kind != ChoiceKind::Frozen;
        is_late.then(|| terms.choice(Choice { index, ..choice }, term.width()))
    })
}
