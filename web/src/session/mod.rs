//! The methods that JavaScript calls. A function goes by the name of its entry in `functions`.

mod pictures;
mod questions;
mod sources;

use std::rc::Rc;

use passlens::analysis::Clock;
use passlens::log::LogReader;
use passlens::manager::Registry;
use passlens::render::View;
use passlens::timeline::Subject;
use passlens::workbench::{self, Drawing, Input, Preview, Run, Workbench};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Performance;

use crate::refusal::{Thrown, answer};
use crate::text::Text;

#[wasm_bindgen]
pub struct Session {
    registry: Registry,
    clock: Clock,
    /// What passes run on.
    input: Option<(Input, Rc<Text>)>,
    inputs_read: u32,
    /// With the text that it started from.
    run: Option<(Run, Rc<Text>)>,
    /// What questions are answered about: the run, the two texts or the log that was finished last.
    shown: Option<Shown>,
    /// Answers while nothing is shown.
    preview: Option<(Preview, Rc<Text>)>,
    log_reader: Option<LogReader>,
    /// Kept while something else is shown, since it takes long to read.
    log: Option<Rc<Workbench>>,
    /// The latest is last.
    scenes: Vec<Scene>,
    /// The scene that stays however many are drawn after it.
    kept_scene: Option<u32>,
}

/// A workbench, with the texts that its spans point into.
#[derive(Clone)]
struct Shown {
    workbench: Rc<Workbench>,
    texts: Vec<Rc<Text>>,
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
            registry,
            clock: Rc::new(move || performance.now()),
            input: None,
            inputs_read: 0,
            run: None,
            shown: None,
            preview: None,
            log_reader: None,
            log: None,
            scenes: Vec::new(),
            kept_scene: None,
        }
    }

    /// What answers for a function or, without one, for the module.
    fn shown_for(&self, function: Option<&str>) -> Option<Shown> {
        self.shown.clone().or_else(|| {
            let (preview, text) = self.preview.as_ref()?;
            Some(Shown { workbench: preview.of(function?)?, texts: vec![text.clone()] })
        })
    }

    /// Puts a question about a function or, without one, about the call graph.
    fn ask<T>(
        &self,
        function: Option<&str>,
        question: impl FnOnce(&Workbench, Subject) -> workbench::Result<T>,
    ) -> Thrown<Option<T>> {
        let Some(Shown { workbench, .. }) = self.shown_for(function) else { return Ok(None) };
        let subject = function.map_or(Ok(Subject::CallGraph), |name| workbench.find(name));
        answer(subject.and_then(|subject| question(&workbench, subject)))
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
