//! What can be asked about the steps of a timeline, and about two runs.

use passlens::log;
use passlens::workbench::StepRow;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Session, from_js, to_js};
use crate::refusal::{Thrown, answer};
use crate::types::*;

#[wasm_bindgen]
impl Session {
    /// The first real change of a log.
    pub fn opening(&self) -> Thrown<Option<Ts<Opening>>> {
        let opening = self.ask(None, |workbench, _| {
            let named =
                |(subject, step)| Opening { function: workbench.name(subject).into(), step };
            Ok(workbench.opening().map(named))
        })?;
        Ok(opening.flatten().map(to_js))
    }

    /// The steps that ran on a function.
    #[wasm_bindgen(js_name = logRows)]
    pub fn log_rows(&self, function: &str) -> Thrown<Vec<Ts<LogRow>>> {
        let rows = self.ask(Some(function), |workbench, subject| {
            let (all, mut rows) = (workbench.rows_on(subject), Vec::new());
            for (group, is_folded) in StepRow::groups(&all) {
                rows.extend(group.iter().map(|row| to_js(LogRow::new(row, is_folded))));
            }
            Ok(rows)
        })?;
        Ok(rows.unwrap_or_default())
    }

    /// Every step, with what it changed.
    pub fn steps(&self, function: Option<String>) -> Thrown<Vec<Ts<StepReport>>> {
        self.insist(|workbench| {
            Ok(workbench.rows(function.as_deref())?.iter().map(to_js).collect())
        })
    }

    /// The steps to show of `next` in place of these of `last`. Nothing means all.
    #[wasm_bindgen(js_name = stepsFor)]
    pub fn steps_for(&self, last: &str, next: &str, range: Ts<Range>) -> Thrown<Option<Ts<Range>>> {
        let steps = from_js(range)?.into();
        let steps = self.ask(Some(next), |workbench, subject| {
            Ok(workbench.steps_for([workbench.find(last)?, subject], steps))
        })?;
        Ok(steps.flatten().map(to_js))
    }

    /// Each position at which a function may have a new size, and then its number of lines there.
    pub fn sizes(&self, function: &str) -> Thrown<Vec<usize>> {
        let sizes = self.ask(Some(function), |workbench, subject| Ok(workbench.sizes(subject)))?;
        Ok(sizes.into_iter().flatten().flat_map(<[usize; 2]>::from).collect())
    }

    /// What the steps said about a function.
    pub fn remarks(&self, function: &str, range: Ts<Range>) -> Thrown<Vec<Ts<Remark>>> {
        let remarks = self.ask_across(function, range, |workbench, subject, steps| {
            Ok(workbench.remarks_across(subject, steps))
        })?;
        Ok(remarks.into_iter().flatten().map(to_js).collect())
    }

    /// Those of these passes that have a name which holds what has been typed.
    #[wasm_bindgen(js_name = passesCalled)]
    pub fn passes_called(&self, mut passes: Vec<String>, typed: &str) -> Vec<String> {
        passes.retain(|pass| log::pass_name_holds(pass, typed));
        passes
    }

    /// The first `most` steps at which a line with this text comes or goes, in any function.
    pub fn sightings(&self, text: &str, most: usize) -> Thrown<Vec<Ts<Sighting>>> {
        let found = self.ask(None, |workbench, _| {
            let found = workbench.search(text, None)?.into_iter().take(most);
            Ok(found.map(|found| to_js(Sighting::new(workbench, found))).collect())
        })?;
        Ok(found.unwrap_or_default())
    }

    /// What some steps of a log did to a function, as a log of its own.
    pub fn excerpt(&self, function: &str, range: Ts<Range>) -> Thrown<Option<Ts<Excerpt>>> {
        let steps = from_js(range)?.into();
        let excerpt = self.ask(Some(function), |workbench, subject| {
            Ok(log::Excerpt::new(workbench.timeline(), subject, steps))
        })?;
        Ok(excerpt.flatten().map(to_js))
    }

    /// Takes what another session shows as the second run. Gives where each function parts.
    #[wasm_bindgen(js_name = compareWith)]
    pub fn compare_with(&mut self, other: &Session) -> Thrown<Vec<Ts<Parting>>> {
        self.workspace.set_second(Some(&other.workspace));
        let Some((partings, runs)) = answer(self.workspace.partings())? else {
            return Ok(Vec::new());
        };
        let runs = runs.each_ref().map(|run| &**run);
        Ok(partings.into_iter().map(|parting| to_js(Parting::new(runs, parting))).collect())
    }

    #[wasm_bindgen(js_name = dropSecond)]
    pub fn drop_second(&mut self) {
        self.workspace.set_second(None);
    }
}
