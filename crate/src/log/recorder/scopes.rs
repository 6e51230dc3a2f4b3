//! Tells apart namesakes in nested modules, though a dump of one function does not say where it is.
//!
//! The first to appear keeps its name, and each later one has its scope before it.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Recorder, Shown};
use crate::digest::of_text;
use crate::language::log::{Banner, Dump, Moment, Piece};

/// A function that is printed alone is looked for among so many of its name.
const MOST_CANDIDATES: usize = 64;

const GUESSED: &str = "several modules have a function of this name, and the dump is taken for the \
    one that it is most like; --mlir-print-ir-module-scope leaves no doubt";

const UNEXPLAINED: &str = "this function is not as the last pass left the one of its name, and is taken \
    for a namesake in another module; --mlir-print-ir-module-scope leaves no doubt";

#[derive(Default)]
pub(super) struct Scopes {
    /// By the name that the dumps give them.
    namesakes: FxHashMap<String, Vec<Namesake>>,
    /// The name in the log, for each that a whole module has shown: by its scope and its name, and
    /// the number of those before it that have both the same.
    placed: FxHashMap<(String, usize), String>,
    /// Those that have been handed out.
    names: FxHashSet<String>,
    /// For each operation that was last printed before a pass, the step of that pass.
    pub running: FxHashMap<u64, usize>,
}

struct Namesake {
    /// As much of its end as is known.
    scope: Option<String>,
    /// In the log.
    name: String,
    is_placed: bool,
}

impl Recorder {
    /// Gives each piece of a [`Dump::Scoped`] the name that its function has in the log. The result
    /// stands for the operation that was printed, unless that is a whole module.
    pub(super) fn name_pieces(
        &mut self,
        dump: &mut Dump,
        text: &str,
        banner: &Banner,
        line: usize,
    ) -> Option<u64> {
        let Dump::Scoped(dump, scopes) = dump else { return None };
        let (mut counts, mut taken) = (FxHashMap::<String, usize>::default(), FxHashSet::default());
        for (piece, scope) in dump.pieces.iter_mut().zip(scopes.drain(..)) {
            let path = format!("{}{}", scope.as_deref().unwrap_or_default(), piece.name);
            let count = counts.entry(path.clone()).and_modify(|count| *count += 1).or_default();
            let name = match (dump.module.is_some(), scope) {
                (true, scope) => self.scopes.place((path, *count), &piece.name, scope),
                (false, scope) => {
                    let name = self.name_alone(piece, scope, &taken, banner.moment, line);
                    taken.insert(name.clone());
                    name
                }
            };
            piece.name = name.into();
        }
        let subject = dump.pieces.first().map_or(text.trim(), |first| &first.name);
        dump.module.is_none().then(|| of_text(subject))
    }

    /// The step that a dump is the result of. Other threads may have printed since it began.
    pub(super) fn resumed_step(&mut self, subject: u64, banner: &Banner) -> Option<usize> {
        let step = self.scopes.running.remove(&subject)?;
        let is_result = banner.moment == Moment::After && *self.log.steps[step].pass == banner.pass;
        self.evidence.shows_gaps |= is_result;
        is_result.then_some(step)
    }

    fn name_alone(
        &mut self,
        piece: &Piece,
        scope: Option<String>,
        taken: &FxHashSet<String>,
        moment: Moment,
        line: usize,
    ) -> String {
        let is_possible = |other: &&Namesake| {
            let fits = other
                .scope
                .as_ref()
                .zip(scope.as_ref())
                .is_none_or(|(known, told)| known.ends_with(told));
            let last =
                self.find(&other.name).and_then(|index| self.log.functions[index].versions.last());
            fits && !taken.contains(&other.name) && last.is_none_or(|last| last.exists())
        };
        let placed = scope
            .as_ref()
            .and_then(|scope| self.scopes.placed.get(&(format!("{scope}{}", piece.name), 0)));
        if let Some(name) = placed.filter(|name| !taken.contains(*name)) {
            return name.clone();
        }
        let namesakes = self.scopes.namesakes.get(&*piece.name).into_iter().flatten();
        let candidates: Vec<&Namesake> =
            namesakes.take(MOST_CANDIDATES).filter(is_possible).collect();
        match candidates[..] {
            [] => self.scopes.add(&piece.name, scope).name.clone(),
            [only] => {
                let name = only.name.clone();
                if moment != Moment::Before || !self.is_unexplained(&name, piece) {
                    return name;
                }
                self.note(line, UNEXPLAINED);
                self.scopes.add(&piece.name, scope).name.clone()
            }
            [first, ..] => {
                let code = (piece.extract)().code;
                let distance = |other: &&&Namesake| self.distance(&other.name, &code, moment);
                let name = candidates.iter().min_by_key(distance).unwrap_or(&first).name.clone();
                self.note(line, GUESSED);
                name
            }
        }
    }

    /// Whether a function that is about to be passed differs from how the last step left it, in a log
    /// that has not shown any module yet.
    fn is_unexplained(&self, name: &str, piece: &Piece) -> bool {
        let Some(index) = self.find(name).filter(|_| !self.modules.is_complete()) else {
            return false;
        };
        let state = &self.states[index];
        let is_result =
            matches!(state.last_step, Some((_, Shown::All))) && self.evidence.shows_gaps;
        is_result
            && state.printed[0] != piece.digest
            && self.last_code(index).is_some_and(|last| *last != (piece.extract)().code)
    }

    /// Least for the function that some code is likeliest to be: one that a pass is running on, with
    /// the same signature and the most lines in common. Of twins, the one that has waited longest.
    fn distance(&self, name: &str, code: &str, moment: Moment) -> impl Ord + use<> {
        let index = self.find(name);
        let last = index.and_then(|index| self.last_code(index)).unwrap_or_default();
        let lines: FxHashSet<&str> = last.lines().collect();
        let is_awaited =
            moment == Moment::After && self.scopes.running.contains_key(&of_text(name));
        (
            last.lines().next() != code.lines().next() && !is_awaited,
            Reverse(code.lines().filter(|line| lines.contains(line)).count()),
            !is_awaited,
            index.and_then(|index| self.states[index].last_step).map(|(step, _)| step),
        )
    }
}

impl Scopes {
    fn place(&mut self, key: (String, usize), name: &str, scope: Option<String>) -> String {
        if let Some(known) = self.placed.get(&key) {
            return known.clone();
        }
        let is_it = |other: &&mut Namesake| {
            let mut scopes = other.scope.iter().zip(&scope);
            !other.is_placed && scopes.all(|(known, whole)| whole.ends_with(known))
        };
        let namesakes = self.namesakes.get_mut(name).into_iter().flatten();
        let namesake = match namesakes.take(MOST_CANDIDATES).find(is_it) {
            Some(known) => known,
            None => self.add(name, scope.clone()),
        };
        (namesake.scope, namesake.is_placed) = (scope, true);
        let name = namesake.name.clone();
        self.placed.insert(key, name.clone());
        name
    }

    fn add(&mut self, name: &str, scope: Option<String>) -> &mut Namesake {
        let namesakes = self.namesakes.entry(name.into()).or_default();
        let count = namesakes.len();
        let choices = [name.into(), format!("{}{name}", scope.as_deref().unwrap_or_default())];
        let free = choices.into_iter().find(|choice| self.names.insert(choice.clone()));
        let name = free.unwrap_or_else(|| format!("{name}#{}", count + 1));
        namesakes.push(Namesake { scope, name, is_placed: false });
        &mut namesakes[count]
    }
}
