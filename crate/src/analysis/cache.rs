//! Keeps results by unit and analysis.
//!
//! Each result is stamped with the revision of what it read, so a stale one is never handed out,
//! whatever a pass claims to preserve.

use std::any::Any;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::ir::{Changes, Editor, Function, GlobalId, Module};

/// The kind of unit that a pass or an analysis works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    /// The whole module.
    Module,
    /// A strongly connected component of the call graph.
    Scc,
    /// One function.
    Function,
}

/// What one run of a pass works on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// The whole module.
    Module,
    /// The members of a strongly connected component of the call graph.
    Scc(Rc<[GlobalId]>),
    /// One function.
    Function(GlobalId),
}

impl Unit {
    /// Which kind of unit this is.
    pub fn level(&self) -> Level {
        match self {
            Unit::Module => Level::Module,
            Unit::Scc(_) => Level::Scc,
            Unit::Function(_) => Level::Function,
        }
    }

    /// The functions with a body in this unit.
    pub fn functions(&self, module: &Module) -> Vec<GlobalId> {
        let mut ids: Vec<GlobalId> = match self {
            Unit::Module => module.functions().map(|(id, _)| id).collect(),
            Unit::Scc(members) => members.to_vec(),
            Unit::Function(id) => vec![*id],
        };
        ids.retain(|id| module.function(*id).is_some_and(|function| function.has_body()));
        ids
    }
}

/// Milliseconds since any fixed moment. It is injected because wasm32 has no clock of its own.
pub type Clock = Rc<dyn Fn() -> f64>;

/// A result that can be computed, cached, and compared with a fresh copy.
pub trait Analysis: Any + PartialEq {
    /// The name by which pipelines and `requires` refer to it.
    const NAME: &'static str;
    /// The kind of unit that it describes.
    const LEVEL: Level = Level::Function;
    /// The kinds of change that make a result stale.
    const READS: Changes;

    /// Computes a fresh result. Other results come from `analyses`.
    fn compute(subject: Subject, analyses: &mut Analyses) -> Self;
}

/// What an analysis looks at.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    module: &'a Module,
    scc: Option<&'a Rc<[GlobalId]>>,
    function: Option<(GlobalId, &'a Function)>,
}

impl<'a> Subject<'a> {
    /// The whole module.
    pub fn of_module(module: &'a Module) -> Subject<'a> {
        Subject { module, scc: None, function: None }
    }

    pub(crate) fn of_unit(module: &'a Module, unit: &'a Unit) -> Subject<'a> {
        match unit {
            Unit::Module => Subject::of_module(module),
            Unit::Scc(members) => Subject { module, scc: Some(members), function: None },
            Unit::Function(id) => Subject::of_function(module, *id),
        }
    }

    /// One function of the module.
    pub fn of_function(module: &'a Module, id: GlobalId) -> Subject<'a> {
        Subject {
            module,
            scc: None,
            function: module.function(id).map(|function| (id, &**function)),
        }
    }

    /// The function as the editor has it now.
    pub fn of_editor(editor: &'a Editor) -> Subject<'a> {
        Subject { module: editor.module(), scc: None, function: Some((editor.id(), editor)) }
    }

    /// The module that the subject is in.
    pub fn module(self) -> &'a Module {
        self.module
    }

    /// # Panics
    /// If the subject is not a function.
    pub fn function(self) -> &'a Function {
        self.function.expect("a function analysis is asked about a function").1
    }

    /// # Panics
    /// If the subject is not a component.
    pub fn scc(self) -> &'a [GlobalId] {
        self.scc.expect("an SCC analysis is asked about an SCC")
    }

    fn unit(self, level: Level) -> Unit {
        match level {
            Level::Module => Unit::Module,
            Level::Scc => Unit::Scc(self.scc().into()),
            Level::Function => Unit::Function(
                self.function.expect("a function analysis is asked about a function").0,
            ),
        }
    }

    fn stamp(self, level: Level, reads: Changes) -> u32 {
        match level {
            Level::Function if reads == Changes::CONTROL_FLOW => {
                self.function().revision().control_flow
            }
            Level::Function => {
                self.function().revision().code + self.module.revision(reads & Changes::SIGNATURE)
            }
            _ => self.module.revision(reads),
        }
    }
}

/// What happened to a result in the cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum AnalysisUse {
    /// It was computed.
    Computed,
    /// It was served from the cache.
    Reused,
    /// It was removed from the cache.
    Dropped,
}

/// One use of the cache during a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnalysisEvent {
    /// The name of the analysis.
    pub analysis: &'static str,
    /// What happened to its result.
    pub kind: AnalysisUse,
    /// Without the time of the analyses that it asked for.
    pub milliseconds: f64,
}

/// A unit, and the name of an analysis.
type ResultKey = (Unit, &'static str);

struct Entry {
    name: &'static str,
    level: Level,
    reads: Changes,
    stamp: u32,
    result: Rc<dyn Any>,
    /// The analyses that it asked for.
    inputs: Vec<ResultKey>,
    is_reproducible: fn(&dyn Any, Subject) -> bool,
}

/// The cache, as analyses and passes see it.
#[derive(Default)]
pub struct Analyses(pub(crate) Cache);

#[derive(Default)]
pub(crate) struct Cache {
    units: IndexMap<Unit, Vec<Entry>, FxBuildHasher>,
    /// For each computation under way, what it has asked for.
    requested: Vec<Vec<ResultKey>>,
    /// For each result, the results of other units that depend on it.
    foreign_users: Vec<(ResultKey, ResultKey)>,
    pub clock: Option<Clock>,
    pub events: Vec<AnalysisEvent>,
}

impl Analyses {
    /// The result for the subject as it is now, computed if need be.
    pub fn get<A: Analysis>(&mut self, subject: Subject) -> Rc<A> {
        let unit = subject.unit(A::LEVEL);
        if let Some(asked) = self.0.requested.last_mut() {
            asked.push((unit.clone(), A::NAME));
        }
        if let Some(result) = self.cached(subject) {
            return result;
        }
        self.0.drop_result(&unit, A::NAME);
        let (start, first_event) = (self.0.now(), self.0.events.len());
        self.0.requested.push(Vec::new());
        let result = Rc::new(A::compute(subject, self));
        let cache = &mut self.0;
        let inputs = cache.requested.pop().expect("it was pushed above");
        let milliseconds = cache.now() - start - cache.milliseconds_since(first_event);
        cache.events.push(AnalysisEvent {
            analysis: A::NAME,
            kind: AnalysisUse::Computed,
            milliseconds,
        });
        let foreign = inputs.iter().filter(|(input_unit, _)| *input_unit != unit);
        cache.foreign_users.extend(foreign.map(|input| (input.clone(), (unit.clone(), A::NAME))));
        cache.units.entry(unit).or_default().push(Entry {
            name: A::NAME,
            level: A::LEVEL,
            reads: A::READS,
            stamp: subject.stamp(A::LEVEL, A::READS),
            result: result.clone(),
            inputs,
            is_reproducible: |result, subject| {
                result.downcast_ref() == Some(&A::compute(subject, &mut Analyses::default()))
            },
        });
        result
    }

    /// The result, if there is one that is still true.
    pub fn cached<A: Analysis>(&mut self, subject: Subject) -> Option<Rc<A>> {
        let entry = self
            .0
            .units
            .get(&subject.unit(A::LEVEL))?
            .iter()
            .find(|entry| entry.name == A::NAME)?;
        let result = (entry.stamp == subject.stamp(A::LEVEL, A::READS))
            .then(|| entry.result.clone())?
            .downcast()
            .ok()?;
        if self.0.events.iter().rfind(|event| event.analysis == A::NAME).is_none() {
            self.0.events.push(AnalysisEvent {
                analysis: A::NAME,
                kind: AnalysisUse::Reused,
                milliseconds: 0.0,
            });
        }
        Some(result)
    }

    /// Forgets a result, and those that were built on it.
    pub fn drop<A: Analysis>(&mut self, subject: Subject) {
        self.0.drop_result(&subject.unit(A::LEVEL), A::NAME);
    }
}

impl Cache {
    pub(crate) fn now(&self) -> f64 {
        self.clock.as_ref().map_or(0.0, |clock| clock())
    }

    pub(crate) fn milliseconds_since(&self, first_event: usize) -> f64 {
        self.events[first_event..].iter().map(|event| event.milliseconds).sum()
    }

    /// After a change to `unit`: keeps the results that the pass preserves and that are still
    /// valid.
    pub(crate) fn invalidate(
        &mut self,
        module: &Module,
        unit: &Unit,
        is_promised: impl Fn(&str, Changes) -> bool,
    ) {
        let is_gone = matches!(unit, Unit::Function(id) if module.function(*id).is_none());
        let subject = Subject::of_unit(module, unit);
        let survives = |entry: &&Entry| {
            !is_gone
                && is_promised(entry.name, entry.reads)
                && entry.stamp == subject.stamp(entry.level, entry.reads)
        };
        let entries = self.units.get(unit).into_iter().flatten();
        for name in
            entries.filter(|entry| !survives(entry)).map(|entry| entry.name).collect::<Vec<_>>()
        {
            self.drop_result(unit, name);
        }
    }

    pub(crate) fn drop_result(&mut self, unit: &Unit, name: &'static str) {
        let Some(entries) = self.units.get_mut(unit) else { return };
        let Some(position) = entries.iter().position(|entry| entry.name == name) else { return };
        entries.remove(position);
        self.events.push(AnalysisEvent {
            analysis: name,
            kind: AnalysisUse::Dropped,
            milliseconds: 0.0,
        });
        let dropped = (unit.clone(), name);
        let local = entries
            .iter()
            .filter(|entry| entry.inputs.contains(&dropped))
            .map(|entry| (unit.clone(), entry.name));
        let foreign =
            self.foreign_users.extract_if(.., |(input, _)| *input == dropped).map(|(_, user)| user);
        for (unit, name) in local.chain(foreign).collect::<Vec<_>>() {
            self.drop_result(&unit, name);
        }
    }

    /// The first result for `unit` that would be handed out, yet differs from a fresh one.
    pub(crate) fn first_wrong_result(&self, module: &Module, unit: &Unit) -> Option<&'static str> {
        let subject = Subject::of_unit(module, unit);
        let mut live = self
            .units
            .get(unit)?
            .iter()
            .filter(|entry| entry.stamp == subject.stamp(entry.level, entry.reads));
        live.find(|entry| !(entry.is_reproducible)(&*entry.result, subject)).map(|entry| entry.name)
    }

    pub(crate) fn units(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|(_, entries)| !entries.is_empty()).map(|(unit, _)| unit)
    }
}
