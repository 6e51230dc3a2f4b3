//! What can be asked without a picture.

use passlens::render::{self, Picture};
use passlens::workbench::{Look, Workbench, review_html};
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

    /// What the diff of some steps leaves out, or a log leaves open about them.
    pub fn caveats(&self, function: &str, range: Ts<Range>) -> Thrown<Option<String>> {
        let caveats = self.ask_across(function, range, |workbench, subject, steps| {
            Ok(workbench.caveats(subject, steps))
        })?;
        Ok(caveats.filter(|all| !all.is_empty()).map(|all| all.join(" ")))
    }

    /// Nothing if the steps did not change the function.
    pub fn tally(&self, function: &str, range: Ts<Range>) -> Thrown<Option<Ts<Tally>>> {
        Ok(self.ask_across(function, range, Workbench::tally)?.flatten().map(to_js))
    }

    #[wasm_bindgen(js_name = textDiff)]
    pub fn text_diff(&self, function: &str, range: Ts<Range>) -> Thrown<Option<Ts<TextDiff>>> {
        Ok(self.ask_across(function, range, Workbench::text_diff)?.map(to_js))
    }

    /// The version after, of a function or, without one, of the module.
    pub fn print(&self, function: Option<String>, range: Ts<Range>) -> Thrown<Option<String>> {
        let found = self.workspace.find_across(function.as_deref(), from_js(range)?.into());
        answer(found.and_then(|(shown, subject, steps)| shown.workbench.text(subject, steps.end)))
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

    /// One self-contained page of what some steps changed.
    pub fn review(&self, title: &str, function: &str, range: Ts<Range>) -> Thrown<Option<String>> {
        let chapters = self.ask_across(function, range, Workbench::chapters)?;
        Ok(chapters.map(|chapters| review_html(title, &chapters, Look::default())))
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
