//! The methods that JavaScript calls. A function goes by the name of its entry in `functions`.

mod pictures;
mod questions;
mod sources;
mod steps;
mod verdicts;

use std::ops;
use std::rc::Rc;

use passlens::analysis::Clock;
use passlens::log::LogReader;
use passlens::manager::Registry;
use passlens::render::View;
use passlens::timeline::Subject;
use passlens::workbench::{self, Drawing, Workbench, Workspace};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Performance;

use crate::refusal::{Thrown, answer, refusal};
use crate::text::Text;
use crate::types::Range;

type Shown = workbench::Shown<Rc<Text>>;

#[wasm_bindgen]
pub struct Session {
    workspace: Workspace<Rc<Text>>,
    clock: Clock,
    inputs_read: u32,
    log_reader: Option<LogReader>,
    /// The latest is last.
    scenes: Vec<Scene>,
    /// The scene that stays however many are drawn after it.
    kept_scene: Option<u32>,
}

struct Scene {
    id: u32,
    drawing: Rc<Drawing>,
    /// The view that heights within blocks are given for.
    view: View,
    shown: Shown,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Session {
        Session::with_registry(passlens::passes::registry())
    }
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}

impl Session {
    /// A session with other passes than ours.
    pub fn with_registry(registry: Registry) -> Session {
        let performance: Performance =
            js_sys::Reflect::get(&js_sys::global(), &"performance".into())
                .expect("the global object is an object")
                .unchecked_into();
        Session {
            workspace: Workspace::new(registry),
            clock: Rc::new(move || performance.now()),
            inputs_read: 0,
            log_reader: None,
            scenes: Vec::new(),
            kept_scene: None,
        }
    }

    /// Puts a question about a function or, without one, about the call graph.
    fn ask<T>(
        &self,
        function: Option<&str>,
        question: impl FnOnce(&Workbench, Subject) -> workbench::Result<T>,
    ) -> Thrown<Option<T>> {
        let found = self.workspace.find(function);
        answer(found.and_then(|(shown, subject)| question(&shown.workbench, subject)))
    }

    /// Puts a question about what some positions of a function differ in.
    fn ask_across<T>(
        &self,
        function: &str,
        range: Ts<Range>,
        question: impl FnOnce(&Workbench, Subject, ops::Range<usize>) -> workbench::Result<T>,
    ) -> Thrown<Option<T>> {
        let found = self.workspace.find_across(Some(function), from_js(range)?.into());
        answer(found.and_then(|(shown, subject, steps)| question(&shown.workbench, subject, steps)))
    }

    /// Like `ask`, but it throws where something is missing too.
    fn insist<T>(&self, question: impl FnOnce(&Workbench) -> workbench::Result<T>) -> Thrown<T> {
        self.workspace.find(None).and_then(|(shown, _)| question(&shown.workbench)).map_err(refusal)
    }

    fn scene(&self, id: u32) -> Option<&Scene> {
        self.scenes.iter().find(|scene| scene.id == id)
    }
}

fn to_js<T: Tsify + serde::Serialize>(value: impl Into<T>) -> Ts<T> {
    value.into().into_ts().expect("plain data has a JavaScript form")
}

/// Fails only for an argument that does not have its declared type.
fn from_js<T>(value: Ts<T>) -> Thrown<T>
where
    T: Tsify + serde::de::DeserializeOwned,
    T::JsType: Clone,
{
    value.to_rust().map_err(|error| JsError::from(error).into())
}
