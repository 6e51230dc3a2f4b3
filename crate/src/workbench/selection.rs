//! Picks steps by their function, their pass, or the lines that they bring and take away.

use std::ops::Range;

use super::{Error, Result, StepRow, Workbench};
use crate::log::is_pass_called;
use crate::timeline::Subject;

/// Which steps are wanted. Each field that is given leaves some out.
#[derive(Clone, Debug, Default)]
pub struct StepQuery {
    /// Only what is so called counts as changed, or as having been run on.
    pub function: Option<String>,
    /// The pass, by any of its names.
    pub pass: Option<String>,
    /// A line with this text comes or goes: see [`Workbench::search`].
    pub text: Option<String>,
    /// The steps to choose from.
    pub steps: Option<Range<usize>>,
}

impl StepQuery {
    /// Whether it picks single steps out of the list.
    pub fn is_filter(&self) -> bool {
        self.pass.is_some() || self.text.is_some()
    }
}

impl Workbench {
    /// The rows that a query leaves, with the lines that its text found.
    pub fn select(&self, query: &StepQuery) -> Result<Vec<StepRow<'_>>> {
        let mut rows = self.rows(query.function.as_deref())?;
        if let Some(text) = &query.text {
            for sighting in self.search(text, query.function.as_deref())? {
                rows[sighting.step].sightings.push(sighting);
            }
        }
        if let Some(pass) = &query.pass {
            let mut verdicts = rustc_hash::FxHashMap::default();
            rows.retain(|row| {
                let name = row.step.pass;
                *verdicts.entry(name).or_insert_with(|| is_pass_called(name, pass))
            });
            if rows.is_empty() {
                return Err(Error::NoSuchPass(pass.clone()));
            }
        }
        rows.retain(|row| {
            (row.ran || !query.is_filter())
                && (query.text.is_none() || !row.sightings.is_empty())
                && query.steps.as_ref().is_none_or(|steps| steps.contains(&row.index))
        });
        Ok(rows)
    }

    /// The steps for one picture of a query. Of those that a filter picks, it is the first that
    /// changed something, or else the first.
    pub fn span(&self, query: &StepQuery) -> Result<Range<usize>> {
        if !query.is_filter() {
            return Ok(query.steps.clone().unwrap_or(self.all_steps()));
        }
        let rows = self.select(query)?;
        let row = rows.iter().find(|row| !row.changes.is_empty()).or(rows.first());
        row.map(|row| row.index..row.index + 1).ok_or(Error::NoStepFound)
    }

    /// The IR after some steps: of what is so called, or else of each function that they ran on.
    /// Without any step, that is every function.
    pub fn text_after(&self, steps: Range<usize>, name: Option<&str>) -> Result<String> {
        if let Some(name) = name {
            return Ok(ended(self.text(self.find(name)?, steps.end)?));
        }
        let timeline = self.timeline();
        let is_wanted = |subject: &Subject| {
            steps.is_empty() || timeline.steps_of(*subject).iter().any(|step| steps.contains(step))
        };
        let subjects = self.source.catalog.functions().filter(is_wanted);
        let texts = subjects.filter_map(|subject| timeline.text(subject, steps.end));
        Ok(texts.map(ended).collect::<Vec<_>>().join("\n"))
    }
}

fn ended(text: String) -> String {
    if text.ends_with('\n') { text } else { text + "\n" }
}
