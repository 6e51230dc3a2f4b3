//! Tells apart namesakes in nested modules, though a dump of one function does not say where it is.
//!
//! The first to appear keeps its name, and each later one has its scope before it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Place, Recorder};
use crate::language::log::{Functions, Piece};

/// A function that is printed alone is looked for among so many of its name.
const MOST_CANDIDATES: usize = 64;

const GUESSED: &str = "several modules have a function of this name, and the dump is taken for the \
    one that it is most like; --mlir-print-ir-module-scope leaves no doubt";

#[derive(Default)]
pub(super) struct Scopes {
    /// By the name that the dumps give them.
    namesakes: FxHashMap<String, Vec<Namesake>>,
    /// The name in the log, for each that a whole module has shown: by its scope and its name, and
    /// the number of those before it that have both the same.
    placed: FxHashMap<(String, usize), String>,
    /// Those that have been handed out.
    names: FxHashSet<String>,
}

struct Namesake {
    /// As much of its end as is known.
    scope: Option<String>,
    /// In the log.
    name: String,
    is_placed: bool,
}

impl Recorder {
    /// Gives each piece the name that its function has in the log.
    pub(super) fn name_pieces(
        &mut self,
        dump: &mut Functions,
        scopes: Vec<Option<String>>,
        place: Place,
    ) {
        let (mut counts, mut taken) = (FxHashMap::<String, usize>::default(), FxHashSet::default());
        for (piece, scope) in dump.pieces.iter_mut().zip(scopes) {
            let path = format!("{}{}", scope.as_deref().unwrap_or_default(), piece.name);
            let count = counts.entry(path.clone()).and_modify(|count| *count += 1).or_default();
            let name = match (dump.module.is_some(), scope) {
                (true, scope) => self.scopes.place((path, *count), &piece.name, scope),
                (false, scope) => {
                    let name = self.name_alone(piece, scope, &taken, place);
                    taken.insert(name.clone());
                    name
                }
            };
            piece.name = name.into();
        }
    }

    fn name_alone(
        &mut self,
        piece: &Piece,
        scope: Option<String>,
        taken: &FxHashSet<String>,
        place: Place,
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
            [only] => only.name.clone(),
            [first, ..] => {
                let code = (piece.extract)().code;
                let lines: FxHashSet<&str> = code.lines().collect();
                // Of twins, it is the turn of the one that has waited longest.
                let distance = |other: &&&Namesake| {
                    let Some(index) = self.find(&other.name) else { return (usize::MAX, None) };
                    let last = self.last_code(index).unwrap_or_default();
                    let last: FxHashSet<&str> = last.lines().collect();
                    let step = self.states[index].last_step.map(|(step, _)| step);
                    (last.symmetric_difference(&lines).count(), step)
                };
                let name = candidates.iter().min_by_key(distance).unwrap_or(&first).name.clone();
                self.note(place.line, GUESSED);
                name
            }
        }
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
