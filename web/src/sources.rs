//! The methods by which JavaScript gives a session two texts, a pass log or a binary.

use std::rc::Rc;

use passlens::log::{LogError, LogReader};
use passlens::spirv::Assembly;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::input::Input;
use crate::log::LogView;
use crate::session::{Session, out};
use crate::story::Story;
use crate::texts::Texts;
use crate::types::{Disassembly, Location, LogRow, LogSummary, Reading};

#[wasm_bindgen]
impl Session {
    /// Shows two texts as one step, errors and all. Gives the reading of each.
    pub fn compare(&mut self, before: String, after: String) -> Vec<Ts<Reading>> {
        let [(before, first), (after, second)] = [before, after].map(Input::read);
        self.story = Some(Story::Texts(Rc::new(Texts::new([before, after]))));
        vec![out(first), out(second)]
    }

    /// `side` is 0 for the text before, and 1 for the text after.
    #[wasm_bindgen(js_name = locateCompared)]
    pub fn locate_compared(&self, side: usize, offset: u32) -> Option<Ts<Location>> {
        let Some(Story::Texts(texts)) = &self.story else { return None };
        texts.locate(side, offset).map(out)
    }

    pub fn disassemble(&self, binary: &[u8]) -> Ts<Disassembly> {
        out(match Assembly::decode(binary) {
            Ok(assembly) => Disassembly { text: Some(assembly.to_string()), problem: None },
            Err(error) => Disassembly { text: None, problem: Some(error.message) },
        })
    }

    #[wasm_bindgen(js_name = isLog)]
    pub fn is_log(&self, start: &str) -> bool {
        passlens::log::is_log(start)
    }

    /// Lets go of any log, whole or in part, so that two are never held at once.
    #[wasm_bindgen(js_name = closeLog)]
    pub fn close_log(&mut self) {
        self.drawings.retain(|drawing| !matches!(drawing.story, Story::Log(_)));
        self.story.take_if(|story| matches!(story, Story::Log(_)));
        (self.log, self.log_reader) = (None, None);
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
        out(match self.log_reader.take().ok_or(LogError::NoBanner).and_then(LogReader::finish) {
            Ok(log) => self.log.insert(Rc::new(LogView::new(log))).summary(),
            Err(error) => LogSummary { problem: Some(error.to_string()), ..LogSummary::default() },
        })
    }

    #[wasm_bindgen(js_name = showLog)]
    pub fn show_log(&mut self) {
        self.story = self.log.clone().map(Story::Log);
    }

    /// The steps that ran on a function.
    #[wasm_bindgen(js_name = logRows)]
    pub fn log_rows(&self, function: &str) -> Vec<Ts<LogRow>> {
        self.log.iter().filter_map(|log| log.rows(function)).flatten().map(out).collect()
    }
}
