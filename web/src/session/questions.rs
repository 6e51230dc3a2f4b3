//! What can be asked without a picture.

use passlens::log;
use passlens::render::{self, Picture};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Session, from_js, to_js};
use crate::refusal::{Thrown, answer};
use crate::types::*;

#[wasm_bindgen]
impl Session {
    pub fn functions(&self, range: Ts<Range>) -> Thrown<Vec<Ts<FunctionEntry>>> {
        Ok(self.workspace.entries(from_js(range)?.into()).into_iter().map(to_js).collect())
    }

    /// The entry of the function that is so called or, without a name, of the default one.
    pub fn choose(&self, function: Option<String>, range: Ts<Range>) -> Thrown<Option<String>> {
        answer(self.workspace.choose(function.as_deref(), from_js(range)?.into()))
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

    /// What the diff of some steps leaves out, or a log leaves open about them.
    pub fn caveats(&self, function: &str, range: Ts<Range>) -> Thrown<Option<String>> {
        let steps = from_js(range)?.into();
        let caveats =
            self.ask(Some(function), |workbench, subject| Ok(workbench.caveats(subject, steps)))?;
        Ok(caveats.filter(|all| !all.is_empty()).map(|all| all.join(" ")))
    }

    /// Nothing if the steps did not change the function.
    pub fn tally(&self, function: &str, range: Ts<Range>) -> Thrown<Option<Ts<Tally>>> {
        let steps = from_js(range)?.into();
        let tally =
            self.ask(Some(function), |workbench, subject| workbench.tally(subject, steps))?;
        Ok(tally.flatten().map(to_js))
    }

    #[wasm_bindgen(js_name = textDiff)]
    pub fn text_diff(&self, function: &str, range: Ts<Range>) -> Thrown<Option<Ts<TextDiff>>> {
        let steps = from_js(range)?.into();
        Ok(self
            .ask(Some(function), |workbench, subject| workbench.text_diff(subject, steps))?
            .map(to_js))
    }

    /// A function or, without one, the module.
    pub fn print(&self, function: Option<String>, position: usize) -> Thrown<Option<String>> {
        self.ask(function.as_deref(), |workbench, subject| workbench.text(subject, position))
    }

    /// A text that can be read alone, and has the function.
    #[wasm_bindgen(js_name = printReadable)]
    pub fn print_readable(&self, function: &str, position: usize) -> Thrown<Option<String>> {
        let text = self.ask(Some(function), |workbench, subject| {
            Ok(workbench.timeline().readable_text(subject, position))
        })?;
        Ok(text.flatten())
    }

    /// The module as a SPIR-V binary.
    pub fn binary(&self, position: usize) -> Thrown<Option<Vec<u8>>> {
        self.ask(None, |workbench, _| workbench.binary(position))
    }

    pub fn remarks(&self, function: &str, row: usize) -> Thrown<Option<Vec<Ts<Remark>>>> {
        let remarks =
            self.ask(Some(function), |workbench, subject| Ok(workbench.remarks(subject, row)))?;
        Ok(remarks.map(|remarks| remarks.into_iter().map(to_js).collect()))
    }

    pub fn trace(
        &self,
        function: Option<String>,
        range: Ts<Range>,
        start: usize,
        count: usize,
    ) -> Thrown<Option<Ts<Trace>>> {
        let (rows, page) = (from_js(range)?.into(), start..start.saturating_add(count));
        let trace = self.ask(function.as_deref(), |workbench, subject| {
            Ok(workbench.trace(subject, rows, page))
        })?;
        Ok(trace.flatten().map(to_js))
    }

    /// Tests whether the steps kept what the function does. Nothing if there is nothing to test.
    pub fn check(&self, function: &str, range: Ts<Range>) -> Thrown<Option<Ts<Verdict>>> {
        let steps = from_js(range)?.into();
        let verdict =
            self.ask(Some(function), |workbench, subject| workbench.check(subject, steps))?;
        Ok(verdict.flatten().map(to_js))
    }

    /// The steps that ran on a function.
    #[wasm_bindgen(js_name = logRows)]
    pub fn log_rows(&self, function: &str) -> Thrown<Vec<Ts<LogRow>>> {
        let rows = self.ask(Some(function), |workbench, subject| {
            Ok(workbench.rows_on(subject).iter().map(to_js).collect())
        })?;
        Ok(rows.unwrap_or_default())
    }

    /// What some steps of a log did to a function, as a log of its own.
    pub fn excerpt(&self, function: &str, range: Ts<Range>) -> Thrown<Option<Ts<Excerpt>>> {
        let steps = from_js(range)?.into();
        let excerpt = self.ask(Some(function), |workbench, subject| {
            Ok(log::Excerpt::new(workbench.timeline(), subject, steps))
        })?;
        Ok(excerpt.flatten().map(to_js))
    }

    /// Every step, with what it changed.
    pub fn steps(&self, function: Option<String>) -> Thrown<Vec<Ts<StepReport>>> {
        self.insist(|workbench| {
            Ok(workbench.rows(function.as_deref())?.iter().map(to_js).collect())
        })
    }

    /// What became of each function, and of what stands outside them.
    pub fn report(&self, query: Ts<Query>) -> Thrown<Ts<Report>> {
        let query = from_js(query)?;
        self.insist(|workbench| Ok(to_js(workbench.report(&query.on(workbench)?)?)))
    }

    /// One diff as a file that stands alone.
    pub fn render(
        &self,
        query: Ts<Query>,
        format: Ts<Format>,
        view: Ts<View>,
        theme: Ts<Theme>,
    ) -> Thrown<String> {
        let (query, format) = (from_js(query)?, from_js(format)?);
        let (view, theme) = (from_js(view)?.into(), from_js(theme)?.into());
        self.insist(|workbench| {
            let diff = workbench.featured(&query.on(workbench)?)?;
            Ok(match format {
                Format::Svg => Picture::within_limits(diff)?.svg(view, theme),
                Format::Dot => render::dot(&diff),
                Format::Text => render::text(&diff),
            })
        })
    }
}
