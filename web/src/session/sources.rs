//! How a session gets its versions: from our passes, from two texts, or from a pass log.

use std::ops::ControlFlow;
use std::rc::Rc;

use passlens::listing::Side;
use passlens::log::{self, LogError, LogReader, RemarkFile};
use passlens::manager::Pipeline;
use passlens::spirv::Assembly;
use passlens::workbench::{Input, Tolerance, Workbench, source_language};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Session, Shown, from_js, to_js};
use crate::refusal::{Thrown, refusal};
use crate::text::Text;
use crate::types::*;
use crate::{memory, pipeline, readers};

#[wasm_bindgen]
impl Session {
    pub fn catalog(&self) -> Ts<Catalog> {
        let module = self.workspace.input().and_then(|(input, _)| input.module());
        let dialect = module.map(|module| module.dialect());
        to_js(pipeline::catalog(self.workspace.registry(), dialect.unwrap_or_default()))
    }

    /// Says how code is shown and compared from now on, and which source files the user gave.
    pub fn configure(
        &mut self,
        noise: Ts<NoiseOptions>,
        dataflow: bool,
        files: Ts<SourceFiles>,
    ) -> Thrown<()> {
        self.workspace.options = from_js(noise)?.into();
        self.workspace.options.dataflow = dataflow;
        self.workspace.source_files = from_js(files)?.0;
        Ok(())
    }

    /// Offers a text as what passes run on.
    pub fn read(&mut self, text: String, accept_errors: bool) -> Ts<Reading> {
        let (input, text, reading) = read(text);
        let drawn = self.workspace.offer(input, text, accept_errors);
        self.inputs_read += u32::from(drawn);
        let shown = self.workspace.input().map(|(input, _)| input);
        let (pair, only_drawn) =
            (shown.is_some_and(Input::is_pair), shown.and_then(Input::only_drawn));
        to_js(Reading { drawn, module: self.inputs_read, pair, only_drawn, ..reading })
    }

    /// In place of a run, shows `@src` against `@tgt` of that text, or else the text as it is.
    #[wasm_bindgen(js_name = showWithoutRun)]
    pub fn show_without_run(&mut self) {
        let shown = self.workspace.input().map(|(input, text)| {
            pair(input, text).unwrap_or_else(|| {
                let workbench = Rc::new(Workbench::of_texts([input.clone(), input.clone()]));
                Shown { workbench, texts: vec![text.clone(); 2] }
            })
        });
        self.workspace.show(shown);
    }

    /// Has passes run on what they run on in another session.
    #[wasm_bindgen(js_name = shareInput)]
    pub fn share_input(&mut self, other: &Session) {
        if let Some((input, text)) = other.workspace.input().cloned() {
            self.workspace.offer(input, text, true);
        }
    }

    pub fn locate(&self, offset: u32) -> Option<Ts<Location>> {
        let (input, text) = self.workspace.input()?;
        input.locate(text.bytes_of_line_at(offset)).map(to_js)
    }

    /// Where the text defines a function.
    pub fn definition(&self, function: &str) -> Option<Ts<Span>> {
        let (input, text) = self.workspace.input()?;
        Some(to_js(text.span(input.definition(function)?)))
    }

    #[wasm_bindgen(js_name = parsePipeline)]
    pub fn parse_pipeline(&self, text: String) -> Ts<ParsedPipeline> {
        to_js(pipeline::parse(text, self.workspace.registry()))
    }

    /// The `-passes=` with which LLVM's `opt` comes nearest to a pipeline.
    #[wasm_bindgen(js_name = nearestOptPasses)]
    pub fn nearest_opt_passes(&self, pipeline: &str) -> Option<String> {
        let pipeline = Pipeline::parse(pipeline, self.workspace.registry()).ok()?;
        Some(passlens::passes::nearest_opt_passes(&pipeline))
    }

    /// The module after a pipeline, with nothing recorded.
    pub fn optimised(&mut self, pipeline: &str) -> Thrown<String> {
        self.workspace.optimised(pipeline).map_err(refusal)
    }

    pub fn start(&mut self, pipeline: &str, options: Ts<RunOptions>) -> Thrown<()> {
        self.workspace.start(pipeline, from_js(options)?.with_clock(self.clock.clone()));
        Ok(())
    }

    /// From now on, the run in progress answers questions about any one function, if it can.
    pub fn preview(&mut self) -> bool {
        self.workspace.preview()
    }

    /// Runs for about this long.
    pub fn advance(&mut self, milliseconds: f64) -> Ts<Progress> {
        let deadline = (self.clock)() + milliseconds;
        to_js(match self.workspace.advance(|| (self.clock)() < deadline) {
            ControlFlow::Break(outcome) => {
                Progress { fraction: 1.0, outcome: Some(outcome.into()) }
            }
            ControlFlow::Continue(fraction) => Progress { fraction, outcome: None },
        })
    }

    /// Shows two texts as one step, errors and all. Beside an empty one, a text may hold both
    /// versions. Gives the reading of each.
    pub fn compare(&mut self, before: String, after: String) -> Vec<Ts<Reading>> {
        let [old, new] = [before, after].map(read);
        let alone = new.1.as_str().trim().is_empty().then(|| pair(&old.0, &old.1)).flatten();
        self.workspace.show(alone.or_else(|| {
            let workbench = Workbench::of_texts([old.0, new.0]);
            let workbench = Rc::new(workbench.with_comments_of([old.1.as_str(), new.1.as_str()]));
            Some(Shown { workbench, texts: vec![old.1, new.1] })
        }));
        vec![to_js(old.2), to_js(new.2)]
    }

    /// `side` is 0 for the text before, and 1 for the text after.
    #[wasm_bindgen(js_name = locateCompared)]
    pub fn locate_compared(&self, side: usize, offset: u32) -> Option<Ts<Location>> {
        let (Shown { workbench, texts }, _) = self.workspace.find(None).ok()?;
        let text = texts.get(side)?;
        // One text may hold both versions.
        let mut sides = Side::BOTH.into_iter().zip(&texts).filter(|(_, it)| Rc::ptr_eq(it, text));
        sides.find_map(|(side, _)| workbench.locate(side, text.bytes_of_line_at(offset))).map(to_js)
    }

    /// It is refused if the flags cannot be read.
    #[wasm_bindgen(js_name = planClang)]
    pub fn plan_clang(&self, request: Ts<ClangRequest>) -> Thrown<Ts<ClangPlan>> {
        Ok(to_js(from_js(request)?.plan().map_err(refusal)?))
    }

    pub fn disassemble(&self, binary: &[u8]) -> Ts<Disassembly> {
        let text = match passlens::readers::is_wasm(binary) {
            true => readers::wasm_text(binary),
            false => Assembly::decode(binary).map(|it| it.to_string()).map_err(|it| it.message),
        };
        to_js(Disassembly { problem: text.as_ref().err().cloned(), text: text.ok() })
    }

    #[wasm_bindgen(js_name = isLog)]
    pub fn is_log(&self, start: &str) -> bool {
        log::is_log(start)
    }

    #[wasm_bindgen(js_name = isIrName)]
    pub fn is_ir_name(&self, name: &str) -> bool {
        Input::is_file_name(name)
    }

    /// The reason for which the text of an `.opt.yaml` would be refused.
    #[wasm_bindgen(js_name = checkRemarks)]
    pub fn check_remarks(&self, text: &str) -> Option<String> {
        let mut file = RemarkFile::default();
        let result = file.push(text).and_then(|()| LogReader::default().add_remarks(file));
        result.err().map(|error| error.located())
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
        self.scenes.clear();
        self.workspace.show(None);
    }

    /// Takes the next piece of a log. Gives the reason if that log is refused.
    #[wasm_bindgen(js_name = continueLog)]
    pub fn continue_log(&mut self, text: &str) -> Option<String> {
        let problem = self.log_reader.get_or_insert_with(LogReader::default).push(text).err()?;
        self.log_reader = None;
        Some(problem.located())
    }

    #[wasm_bindgen(js_name = finishLog)]
    pub fn finish_log(&mut self) -> Ts<LogSummary> {
        to_js(match self.log_reader.take().ok_or(LogError::NoBanner).and_then(LogReader::finish) {
            Ok(log) => {
                let summary = LogSummary::from(&log);
                let workbench = Rc::new(Workbench::new(log));
                self.workspace.show(Some(Shown { workbench, texts: Vec::new() }));
                summary
            }
            Err(error) => LogSummary { problem: Some(error.located()), ..LogSummary::default() },
        })
    }
}

/// The text is read again, so that the spans of both versions point into it.
fn pair(input: &Input, text: &Rc<Text>) -> Option<Shown> {
    let inputs = input.is_pair().then(|| [input.clone(), Input::read(text.as_str())])?;
    let workbench = Rc::new(Workbench::of_functions(inputs, Input::PAIR_NAMES).ok()?);
    Some(Shown { workbench, texts: vec![text.clone(); 2] })
}

/// The caller fills in `drawn` and `module`.
fn read(text: String) -> (Input, Rc<Text>, Reading) {
    memory::make_room_for(&text);
    let (input, is_log) = (Input::read(&text), log::is_log(&text));
    let text = Text::new(text);
    let notes = input.diagnostics().iter().map(|diagnostic| text.note(diagnostic));
    let (mut notes, others): (Vec<_>, Vec<_>) =
        notes.partition(|note| note.severity == Severity::Error);
    let (errors, warnings) = (notes.len(), others.len());
    notes.extend(others);
    let refusal = |tolerance| input.refusal(tolerance).map(|error| text.note(&error));
    let reading = Reading {
        invalid: refusal(Tolerance::Valid),
        undrawable: refusal(Tolerance::Drawable),
        notes,
        errors,
        warnings,
        drawn: true,
        module: 0,
        log: is_log,
        source_language: (errors > 0).then(|| source_language(text.as_str())).flatten(),
        language: input.language().into(),
        only_drawn: input.only_drawn(),
        has_binary: input.module().is_some_and(|module| module.dialect().has_binary()),
        pair: input.is_pair(),
    };
    (input, Rc::new(text), reading)
}
