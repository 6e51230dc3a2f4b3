//! Two timelines side by side: where each function parts, and the diff of any two positions.

use std::fmt;
use std::rc::Rc;

use super::{Error, Origin, Result, Workbench};
use crate::listing::Side;
use crate::sources::{Across, Annotations, Divergence, diverge, partners};
use crate::timeline::Subject;

/// How one function fares in two runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parting {
    /// As its compiler names it in the first run that has it.
    pub name: String,
    /// As people read it.
    pub title: String,
    /// What either workbench calls it. One of them may not have it.
    pub subjects: [Option<Subject>; 2],
    /// `None` if it is the same in both after every step, or only one has it.
    pub divergence: Option<Divergence>,
    /// What differs from the start, and is therefore not compared.
    pub ignored: Annotations,
}

impl Workbench {
    /// For what is so called, or else for each function, where this run and another first part.
    /// What stands outside the functions comes last, if it parts.
    pub fn partings(&self, other: &Workbench, name: Option<&str>) -> Result<Vec<Parting>> {
        let (workbenches, mut partings) = ([self, other], Vec::new());
        let timelines = workbenches.map(Workbench::timeline);
        let wanted = name.map(|name| workbenches.map(|it| it.find_all(name).unwrap_or_default()));
        let left_out = self.source.options.get().ignored;
        let functions = partners(timelines).into_iter();
        let functions = functions.map(|both| both.map(|it| Some(Subject::Function(it?.id))));
        let has_module = timelines.iter().all(|timeline| timeline.has(Subject::Module, 0));
        for subjects in functions.chain(has_module.then_some([Some(Subject::Module); 2])) {
            let mut sides = Side::BOTH.into_iter().filter_map(|side| Some((side, subjects[side]?)));
            let is_wanted = |(side, subject): &(Side, Subject)| {
                wanted.as_ref().is_none_or(|wanted| wanted[*side].contains(subject))
            };
            let Some((side, subject)) = sides.find(is_wanted) else { continue };
            let (divergence, ignored) = match subjects {
                [Some(old), Some(new)] => diverge(timelines, [old, new], left_out),
                _ => Default::default(),
            };
            if subject == Subject::Module && divergence.is_none() && name.is_none() {
                continue;
            }
            let name = workbenches[side].source.catalog.symbol(subject).into();
            let title = workbenches[side].title(subject);
            partings.push(Parting { name, title, subjects, divergence, ignored });
        }
        match name {
            Some(name) if partings.is_empty() => Err(Error::NoSuchFunction(name.into())),
            _ => Ok(partings),
        }
    }

    /// Compares a position of one workbench with a position of another, or of the same, as a timeline
    /// of one step. Functions are paired by name, unless one of either is given to compare alone.
    pub fn between(
        workbenches: [&Workbench; 2],
        positions: [usize; 2],
        subjects: Option<[Subject; 2]>,
    ) -> Result<Workbench> {
        let timelines = workbenches.map(Workbench::timeline);
        for (timeline, step) in timelines.into_iter().zip(positions) {
            if step > timeline.step_count() {
                return Err(Error::NoSuchStep { step, count: timeline.step_count() });
            }
        }
        let functions = match subjects {
            Some(subjects) => vec![Side::BOTH.map(|side| {
                let mut functions = timelines[side].functions().into_iter();
                functions.find(|function| Subject::Function(function.id) == subjects[side])
            })],
            None => partners(timelines),
        };
        let timelines = workbenches.map(|workbench| workbench.source.timeline.clone());
        let across = Across { timelines, positions, functions };
        Ok(Workbench::with_origin(Rc::new(across), Origin::Other))
    }
}

impl Parting {
    /// Whether the runs differ in it at some step, or only one has it.
    pub fn differs(&self) -> bool {
        self.divergence.is_some() || self.subjects.contains(&None)
    }

    /// False for what stands outside the functions.
    pub fn is_function(&self) -> bool {
        !self.subjects.contains(&Some(Subject::Module))
    }

    /// Where it parts. What only one run has differs from the start.
    pub fn first_difference(&self) -> Option<Divergence> {
        self.differs().then(|| self.divergence.clone().unwrap_or_default())
    }

    /// The positions at which it is first shown: where it parts, or else the ends of both runs.
    pub fn positions(&self, runs: [&Workbench; 2]) -> [usize; 2] {
        let ends = runs.map(|run| run.timeline().step_count());
        self.divergence.as_ref().map_or(ends, |divergence| divergence.shown_at)
    }

    /// Compares its two versions where they part. `None` if they do not.
    pub fn workbench(&self, runs: [&Workbench; 2]) -> Option<Workbench> {
        let [old, new] = self.subjects;
        Workbench::between(runs, self.divergence.as_ref()?.shown_at, Some([old?, new?])).ok()
    }
}

/// "@f: parts at LICMPass (steps 170 and 168)"
impl fmt::Display for Parting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let sigil = if self.is_function() { "@" } else { "" };
        write!(formatter, "{sigil}{}: {}", self.title, self.outcome())
    }
}

impl Parting {
    /// "parts at LICMPass (steps 170 and 168)"
    pub fn outcome(&self) -> String {
        fmt::from_fn(|formatter| self.write_outcome(formatter)).to_string()
    }

    fn write_outcome(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.divergence, self.subjects) {
            (_, [_, None]) => formatter.write_str("only in the first run")?,
            (_, [None, _]) => formatter.write_str("only in the second run")?,
            (None, _) => formatter.write_str("the same throughout")?,
            (Some(Divergence { pass: None, .. }), _) => {
                formatter.write_str("differs from the start")?
            }
            (Some(Divergence { pass: Some(pass), positions: [old, new], is_uncertain, .. }), _) => {
                let uncertainty = if *is_uncertain { ", maybe earlier" } else { "" };
                let steps = both_steps([*old, *new]);
                write!(formatter, "parts at {pass} ({steps}{uncertainty})")?;
            }
        }
        if let Some(Divergence { positions, shown_at, .. }) = &self.divergence
            && positions != shown_at
        {
            write!(formatter, ", which shows at {}", both_steps(*shown_at))?;
        }
        if self.divergence.as_ref().is_some_and(|divergence| divergence.ends_alike) {
            formatter.write_str(", and ends the same")?;
        }
        if let Some(side) = self.divergence.as_ref().and_then(|divergence| divergence.ended) {
            let which = ["first", "second"][side];
            write!(formatter, "; the {which} log ends before that, and may be cut off")?;
        }
        formatter.write_str(match (self.ignored.metadata, self.ignored.signature) {
            (true, true) => "; its metadata and signature differ from the start",
            (true, false) => "; its metadata differs from the start",
            (false, true) => "; its signature differs from the start",
            (false, false) => "",
        })
    }
}

fn both_steps([old, new]: [usize; 2]) -> String {
    if old == new { format!("step {old}") } else { format!("steps {old} and {new}") }
}
