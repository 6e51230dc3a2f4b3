//! How a session gets its versions: from our passes, from two texts, or from a pass log.

use std::rc::Rc;

use passlens::listing::Side;
use passlens::log::{self, LogError, LogReader};
use passlens::manager::{Pipeline, Runner};
use passlens::spirv::Assembly;
use passlens::workbench::{Input, Run, Workbench, pipeline_for};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Session, Shown, from_js, to_js};
use crate::refusal::{Thrown, refusal};
use crate::text::Text;
use crate::types::*;
use crate::{memory, pipeline};

#[wasm_bindgen]
impl Session {
    pub fn catalog(&self) -> Ts<Catalog> {
        let module = self.input.as_ref().and_then(|(input, _)| input.module());
        let dialect = module.map(|module| module.flavour().dialect);
        to_js(pipeline::catalog(&self.registry, dialect.unwrap_or_default()))
    }

    /// A text with an error replaces the session's module only if it has none, or `accept_errors`.
    pub fn read(&mut self, text: String, accept_errors: bool) -> Ts<Reading> {
        let (input, text, reading) = read(text, Input::read_for_passes);
        let drawn = reading.errors == 0 || accept_errors || self.input.is_none();
        if let Some(module) = input.module().filter(|_| drawn) {
            self.registry.set_dialect(module.flavour().dialect);
            self.input = Some((input, text));
            self.inputs_read += 1;
        }
        to_js(Reading { drawn, module: self.inputs_read, ..reading })
    }

    pub fn locate(&self, offset: u32) -> Option<Ts<Location>> {
        let (input, text) = self.input.as_ref()?;
        input.locate(text.bytes_of_line_at(offset)).map(to_js)
    }

    /// Where the text defines a function.
    pub fn definition(&self, function: &str) -> Option<Ts<Span>> {
        let (input, text) = self.input.as_ref()?;
        Some(to_js(text.span(input.definition(function)?)))
    }

    #[wasm_bindgen(js_name = parsePipeline)]
    pub fn parse_pipeline(&self, text: String) -> Ts<ParsedPipeline> {
        to_js(pipeline::parse(text, &self.registry))
    }

    /// The `-passes=` with which LLVM's `opt` comes nearest to a pipeline.
    #[wasm_bindgen(js_name = nearestOptPasses)]
    pub fn nearest_opt_passes(&self, pipeline: &str) -> Option<String> {
        let pipeline = Pipeline::parse(pipeline, &self.registry).ok()?;
        Some(passlens::passes::nearest_opt_passes(&pipeline))
    }

    /// The module after a pipeline, with nothing recorded.
    pub fn optimised(&mut self, pipeline: &str) -> Thrown<String> {
        let module = self.input.as_ref().and_then(|(input, _)| input.module());
        let module = module.cloned().unwrap_or_default();
        let pipeline = pipeline_for(&module, pipeline, &mut self.registry).map_err(refusal)?;
        let runner = Runner::new(module, &pipeline, Default::default()).map_err(refusal)?;
        Ok(passlens::print(&runner.run(&mut ()).map_err(refusal)?))
    }

    /// Drops any run in progress. The last finished one answers questions until this one ends.
    pub fn start(&mut self, pipeline: &str, options: Ts<RunOptions>) -> Thrown<()> {
        let options = from_js(options)?.with_clock(self.clock.clone());
        self.run = self.input.as_ref().and_then(|(input, text)| {
            Some((
                Run::new(input.module()?.clone(), pipeline, &mut self.registry, options),
                text.clone(),
            ))
        });
        Ok(())
    }

    /// From now on, the run in progress answers questions about any one function, if it can.
    pub fn preview(&mut self) -> bool {
        let preview =
            self.run.as_ref().and_then(|(run, text)| Some((run.preview()?, text.clone())));
        let has_preview = preview.is_some();
        if has_preview {
            (self.shown, self.preview) = (None, preview);
        }
        has_preview
    }

    /// Runs for about this long.
    pub fn advance(&mut self, milliseconds: f64) -> Ts<Progress> {
        let Some((mut run, text)) = self.run.take() else {
            return to_js(Progress { fraction: 1.0, outcome: Some(Outcome::default()) });
        };
        let deadline = (self.clock)() + milliseconds;
        if !run.advance(|| (self.clock)() < deadline) {
            let fraction = run.fraction();
            self.run = Some((run, text));
            return to_js(Progress { fraction, outcome: None });
        }
        let (workbench, outcome) = run.finish();
        self.shown = Some(Shown { workbench: Rc::new(workbench), texts: vec![text] });
        self.preview = None;
        to_js(Progress { fraction: 1.0, outcome: Some(outcome.into()) })
    }

    /// Shows two texts as one step, errors and all. Gives the reading of each.
    pub fn compare(&mut self, before: String, after: String) -> Vec<Ts<Reading>> {
        let [old, new] = [before, after].map(|text| read(text, Input::read));
        let workbench = Rc::new(Workbench::of_texts([old.0, new.0]));
        self.shown = Some(Shown { workbench, texts: vec![old.1, new.1] });
        vec![to_js(old.2), to_js(new.2)]
    }

    /// `side` is 0 for the text before, and 1 for the text after.
    #[wasm_bindgen(js_name = locateCompared)]
    pub fn locate_compared(&self, side: usize, offset: u32) -> Option<Ts<Location>> {
        let Shown { workbench, texts } = self.shown.as_ref()?;
        workbench
            .locate(*Side::BOTH.get(side)?, texts.get(side)?.bytes_of_line_at(offset))
            .map(to_js)
    }

    pub fn disassemble(&self, binary: &[u8]) -> Ts<Disassembly> {
        to_js(match Assembly::decode(binary) {
            Ok(assembly) => Disassembly { text: Some(assembly.to_string()), problem: None },
            Err(error) => Disassembly { text: None, problem: Some(error.message) },
        })
    }

    #[wasm_bindgen(js_name = isLog)]
    pub fn is_log(&self, start: &str) -> bool {
        log::is_log(start)
    }

    /// The indices of the files of a folder that are dumps, in the order in which they make a log.
    #[wasm_bindgen(js_name = dumpOrder)]
    pub fn dump_order(&self, names: Vec<String>) -> Vec<usize> {
        log::dump_order(&names.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// For each of these files, the line that stands before it in that log.
    #[wasm_bindgen(js_name = dumpHeadings)]
    pub fn dump_headings(&self, names: Vec<String>) -> Vec<String> {
        names.iter().map(|name| log::dump_heading(name)).collect()
    }

    /// The reason for which a log of so many bytes would be refused.
    #[wasm_bindgen(js_name = checkLogSize)]
    pub fn check_log_size(&self, bytes: f64) -> Option<String> {
        LogReader::check_size(bytes as u64).err().map(|error| error.to_string())
    }

    /// Lets go of any log, whole or in part, so that two are never held at once.
    #[wasm_bindgen(js_name = closeLog)]
    pub fn close_log(&mut self) {
        self.log_reader = None;
        if let Some(log) = self.log.take() {
            self.scenes.retain(|scene| !Rc::ptr_eq(&scene.shown.workbench, &log));
            self.shown.take_if(|shown| Rc::ptr_eq(&shown.workbench, &log));
        }
    }

    /// Takes the next piece of a log. Gives the reason if that log is refused.
    #[wasm_bindgen(js_name = continueLog)]
    pub fn continue_log(&mut self, text: &str) -> Option<String> {
        let problem = self.log_reader.get_or_insert_with(LogReader::default).push(text).err()?;
        self.log_reader = None;
        Some(problem.to_string())
    }

    #[wasm_bindgen(js_name = finishLog)]
    pub fn finish_log(&mut self) -> Ts<LogSummary> {
        to_js(match self.log_reader.take().ok_or(LogError::NoBanner).and_then(LogReader::finish) {
            Ok(log) => {
                let summary = LogSummary::from(&log);
                self.log = Some(Rc::new(Workbench::new(log)));
                summary
            }
            Err(error) => LogSummary { problem: Some(error.to_string()), ..LogSummary::default() },
        })
    }

    #[wasm_bindgen(js_name = showLog)]
    pub fn show_log(&mut self) {
        self.shown = self.log.clone().map(|workbench| Shown { workbench, texts: Vec::new() });
    }
}

/// The reading is of no session yet.
fn read(text: String, read: fn(&str) -> Input) -> (Input, Rc<Text>, Reading) {
    memory::make_room_for(&text);
    let (input, is_log) = (read(&text), log::is_log(&text));
    let text = Text::new(text);
    let notes = input.diagnostics().iter().map(|diagnostic| text.note(diagnostic));
    let (mut notes, others): (Vec<_>, Vec<_>) =
        notes.partition(|note| note.severity == Severity::Error);
    let (errors, warnings) = (notes.len(), others.len());
    notes.extend(others);
    let reading = Reading {
        notes,
        errors,
        warnings,
        drawn: true,
        module: 0,
        log: is_log,
        language: input.language().into(),
        has_module: input.module().is_some(),
    };
    (input, Rc::new(text), reading)
}
