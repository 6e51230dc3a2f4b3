//! The methods that JavaScript calls.

use std::rc::Rc;

use passlens::analysis::Clock;
use passlens::log::LogReader;
use passlens::manager::{Pipeline, Registry, Runner};
use passlens::render;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Performance;

use crate::drawing::Drawing;
use crate::input::Input;
use crate::log::LogView;
use crate::pipeline;
use crate::preview::Preview;
use crate::run::Run;
use crate::running::Running;
use crate::story::Story;
use crate::types::*;

/// The picture on screen, and the one that is about to replace it.
const KEPT_DRAWINGS: usize = 2;

/// Fails only for an argument that does not have its declared type.
type Checked<T> = Result<T, JsError>;

#[wasm_bindgen]
pub struct Session {
    registry: Registry,
    clock: Clock,
    input: Option<Rc<Input>>,
    inputs_read: u32,
    running: Option<Running>,
    /// What questions are answered about: whichever of the three was finished last.
    pub(crate) story: Option<Story>,
    /// Answers while there is no story.
    preview: Option<Preview>,
    pub(crate) log_reader: Option<LogReader>,
    /// Kept while another story is shown, since it takes long to read.
    pub(crate) log: Option<Rc<LogView>>,
    /// The latest is last.
    pub(crate) drawings: Vec<Drawing>,
    drawings_made: u32,
}

/// Has the message of a panic passed to `listener`, since the trap that follows does not say it.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(
    #[wasm_bindgen(unchecked_param_type = "(message: string) => void")] listener: js_sys::Function,
) {
    thread_local!(static LISTENER: std::cell::Cell<Option<js_sys::Function>> = Default::default());
    LISTENER.set(Some(listener));
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        if let Some(listener) = LISTENER.take() {
            // A listener that throws can add nothing to a panic.
            let _ = listener.call1(&JsValue::NULL, &panic.to_string().into());
        }
    }));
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
            running: None,
            story: None,
            preview: None,
            log_reader: None,
            log: None,
            drawings: Vec::new(),
            drawings_made: 0,
        }
    }

    /// What answers for a function or, without one, for the module.
    fn story_of(&self, function: Option<&str>) -> Option<Story> {
        self.story.clone().or_else(|| self.preview.as_ref()?.run_on(function?).map(Story::Passes))
    }

    fn run(&self, function: Option<&str>) -> Option<Rc<Run>> {
        match self.story_of(function)? {
            Story::Passes(run) => Some(run),
            _ => None,
        }
    }

    fn drawing(&self, id: u32) -> Option<&Drawing> {
        self.drawings.iter().find(|drawing| drawing.id == id)
    }
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Session {
        Session::with_registry(passlens::passes::registry())
    }

    pub fn catalog(&self) -> Ts<Catalog> {
        let dialect = self.input.as_ref().map(|input| input.module.flavour().dialect);
        out(pipeline::catalog(&self.registry, dialect.unwrap_or_default()))
    }

    /// The rules that the markup of `shell` and `lines` relies on.
    #[wasm_bindgen(js_name = styleSheet)]
    pub fn style_sheet(&self) -> String {
        render::STYLE_SHEET.into()
    }

    /// A text with an error replaces the session's module only if it has none, or `accept_errors`.
    pub fn read(&mut self, text: String, accept_errors: bool) -> Ts<Reading> {
        let (input, reading) = Input::read(text);
        let drawn = reading.errors == 0 || accept_errors || self.input.is_none();
        if drawn {
            self.registry.set_dialect(input.module.flavour().dialect);
            self.input = Some(Rc::new(input));
            self.inputs_read += 1;
        }
        out(Reading { drawn, module: self.inputs_read, ..reading })
    }

    pub fn locate(&self, offset: u32) -> Option<Ts<Location>> {
        self.input.as_ref()?.locate(offset).map(out)
    }

    /// Where the text defines a function.
    pub fn definition(&self, function: &str) -> Option<Ts<Span>> {
        let Input { text, module } = &**self.input.as_ref()?;
        Some(out(text.span(module.global(module.find(function)?)?.header().span)))
    }

    #[wasm_bindgen(js_name = parsePipeline)]
    pub fn parse_pipeline(&self, text: String) -> Ts<ParsedPipeline> {
        out(pipeline::parse(text, &self.registry))
    }

    /// The `-passes=` with which LLVM's `opt` comes nearest to a pipeline.
    #[wasm_bindgen(js_name = nearestOptPasses)]
    pub fn nearest_opt_passes(&self, pipeline: &str) -> Option<String> {
        let pipeline = Pipeline::parse(pipeline, &self.registry).ok()?;
        Some(passlens::passes::nearest_opt_passes(&pipeline))
    }

    /// The module after a pipeline, with nothing recorded. Nothing if the run fails; `start` says why.
    pub fn optimised(&self, pipeline: &str) -> Option<String> {
        let pipeline = Pipeline::parse(pipeline, &self.registry).ok()?;
        let module = self.input.as_ref()?.module.clone();
        let runner = Runner::new(module, &pipeline, Default::default()).ok()?;
        Some(passlens::print(&runner.run(&mut ()).ok()?))
    }

    /// Drops any run in progress. The last finished one answers questions until this one ends.
    pub fn start(&mut self, pipeline: &str, options: Ts<RunOptions>) -> Checked<()> {
        let (options, clock) = (options.to_rust()?, self.clock.clone());
        let start = |input| Running::new(input, pipeline, &self.registry, options, clock);
        self.running = self.input.clone().map(start);
        Ok(())
    }

    /// From now on, the run in progress answers questions about any one function, if it can.
    pub fn preview(&mut self) -> bool {
        let Some(preview) = self.running.as_ref().and_then(Running::preview) else { return false };
        (self.story, self.preview) = (None, Some(preview));
        true
    }

    /// Runs for about this long.
    pub fn advance(&mut self, milliseconds: f64) -> Ts<Progress> {
        let Some(mut running) = self.running.take() else {
            return out(Progress { fraction: 1.0, outcome: Some(Outcome::default()) });
        };
        let deadline = (self.clock)() + milliseconds;
        if !running.advance(|| (self.clock)() < deadline) {
            return out(Progress {
                fraction: self.running.insert(running).fraction(),
                outcome: None,
            });
        }
        let (run, outcome) = running.finish();
        (self.story, self.preview) = (Some(Story::Passes(Rc::new(run))), None);
        out(Progress { fraction: 1.0, outcome: Some(outcome) })
    }

    pub fn functions(&self, range: Ts<Range>) -> Checked<Vec<Ts<FunctionEntry>>> {
        let range = range.to_rust()?;
        let entries = match (&self.story, &self.running) {
            (Some(story), _) => story.functions(range),
            (None, Some(running)) => running.functions(range),
            (None, None) => Vec::new(),
        };
        Ok(entries.into_iter().map(out).collect())
    }

    /// Nothing if the rows did not touch the function.
    pub fn tally(&self, function: &str, range: Ts<Range>) -> Checked<Option<Ts<Tally>>> {
        let range = range.to_rust()?;
        Ok(self.story_of(Some(function)).and_then(|story| story.tally(function, range)).map(out))
    }

    #[wasm_bindgen(js_name = textDiff)]
    pub fn text_diff(&self, function: &str, range: Ts<Range>) -> Checked<Option<Ts<TextDiff>>> {
        let range = range.to_rust()?;
        Ok(self
            .story_of(Some(function))
            .and_then(|story| story.text_diff(function, range))
            .map(out))
    }

    /// A function or, without one, the module.
    pub fn print(&self, function: Option<String>, position: usize) -> Option<String> {
        self.story_of(function.as_deref())?.print(function.as_deref(), position)
    }

    pub fn remarks(&self, function: &str, row: usize) -> Option<Vec<Ts<Remark>>> {
        let run = self.run(Some(function))?;
        Some(run.remarks(run.id(function)?, row).into_iter().map(out).collect())
    }

    pub fn trace(
        &self,
        function: Option<String>,
        range: Ts<Range>,
        start: usize,
        count: usize,
    ) -> Checked<Option<Ts<Trace>>> {
        let Some(run) = self.run(function.as_deref()) else { return Ok(None) };
        let only = function.and_then(|name| run.id(&name));
        Ok(Some(out(run.trace(only, range.to_rust()?, start, count))))
    }

    /// Lays out a function or, without one, the call graph. Places are given for `view`.
    pub fn draw(
        &mut self,
        function: Option<String>,
        range: Ts<Range>,
        view: Ts<View>,
        folding: Option<Ts<Folding>>,
    ) -> Checked<Option<Ts<Scene>>> {
        let (range, view) = (range.to_rust()?, view.to_rust()?);
        let Some(story) = &self.story_of(function.as_deref()) else { return Ok(None) };
        let folding = folding.map(|own| own.to_rust()).transpose()?;
        self.drawings_made += 1;
        let drawing =
            Drawing::new(self.drawings_made, story, function, range, folding, &mut self.drawings);
        let Some(mut drawing) = drawing else { return Ok(None) };
        drawing.view = view.into();
        let scene = drawing.scene();
        if self.drawings.len() == KEPT_DRAWINGS {
            self.drawings.remove(0);
        }
        self.drawings.push(drawing);
        Ok(Some(out(scene)))
    }

    /// Lays a scene out again, for the benchmarks. Gives the time, without that of measuring its text.
    #[wasm_bindgen(js_name = timeLayout)]
    pub fn time_layout(&self, scene: u32) -> Option<f64> {
        let lay_out = self.drawing(scene)?.picture.layout_task();
        let start = (self.clock)();
        lay_out();
        Some((self.clock)() - start)
    }

    /// The limit for which `draw` gave nothing, if that was the reason.
    #[wasm_bindgen(js_name = whyNotDrawn)]
    pub fn why_not_drawn(
        &self,
        function: Option<String>,
        range: Ts<Range>,
    ) -> Checked<Option<String>> {
        let range = range.to_rust()?;
        let diff = self.story.as_ref().and_then(|story| match &function {
            Some(name) => Some(story.pair(name, range)?.diff(Default::default())),
            None => story.call_graph(range),
        });
        Ok(diff.as_ref().and_then(render::Picture::objection))
    }

    /// The SVG of a scene without the text of its blocks.
    pub fn shell(&self, scene: u32, view: Ts<View>) -> Checked<Option<String>> {
        let view = view.to_rust()?.into();
        Ok(self.drawing(scene).map(|drawing| drawing.picture.shell(view)))
    }

    /// A scene as a file that stands alone. Only an SVG has a view and a theme.
    pub fn document(
        &self,
        scene: u32,
        format: Ts<Format>,
        view: Ts<View>,
        theme: Ts<Theme>,
    ) -> Checked<Option<String>> {
        let (format, view, theme) = (format.to_rust()?, view.to_rust()?, theme.to_rust()?);
        Ok(self.drawing(scene).map(|Drawing { picture, whole, .. }| match format {
            Format::Svg => picture.svg(view.into(), theme.into()),
            Format::Dot => render::dot(picture.diff()),
            Format::Text => render::text(whole),
        }))
    }

    /// For each of these blocks, the markup of its `<g class="lines">`.
    pub fn lines(
        &self,
        scene: u32,
        view: Ts<View>,
        blocks: &[u32],
    ) -> Checked<Option<Vec<String>>> {
        let view = view.to_rust()?.into();
        Ok(self.drawing(scene).and_then(|Drawing { picture, .. }| {
            let lines =
                |index| (index < picture.diff().blocks.len()).then(|| picture.lines(view, index));
            blocks.iter().map(|index| lines(*index as usize)).collect()
        }))
    }

    /// Tests whether the rows kept what the function does. Nothing if they did not touch it.
    pub fn check(&self, function: &str, range: Ts<Range>) -> Checked<Option<Ts<Verdict>>> {
        let range = range.to_rust()?;
        Ok(self.story_of(Some(function)).and_then(|story| story.check(function, range)).map(out))
    }

    /// Runs both versions of a scene's function.
    pub fn execute(&self, scene: u32, call: Ts<Call>) -> Checked<Option<Ts<Trial>>> {
        let call = call.to_rust()?;
        Ok(self.drawing(scene).and_then(|drawing| drawing.execute(call)).map(out))
    }

    pub fn inspect(&self, scene: u32, anchor: &str) -> Option<Ts<Details>> {
        self.drawing(scene)?.inspect(parse_anchor(anchor)?).map(out)
    }

    pub fn search(&self, scene: u32, query: &str) -> Vec<Ts<Match>> {
        self.drawing(scene).iter().flat_map(|drawing| drawing.search(query)).map(out).collect()
    }

    pub fn place(&self, scene: u32, anchor: &str) -> Option<Ts<Place>> {
        Some(out(self.drawing(scene)?.find(parse_anchor(anchor)?)?.place))
    }

    pub fn neighbour(&self, scene: u32, anchor: Option<String>, forward: bool) -> Option<String> {
        self.drawing(scene)?
            .neighbour(anchor.as_deref().and_then(parse_anchor), forward)
            .map(anchor_text)
    }

    pub fn overlay(
        &self,
        scene: u32,
        view: Ts<View>,
        kind: Ts<OverlayKind>,
        selected: Option<String>,
    ) -> Checked<Option<Ts<Overlay>>> {
        let (view, kind) = (view.to_rust()?.into(), kind.to_rust()?);
        let selected = selected.as_deref().and_then(parse_anchor);
        Ok(self.drawing(scene).map(|drawing| out(drawing.overlay(view, kind, selected))))
    }
}

pub(crate) fn out<T: Tsify + serde::Serialize>(value: T) -> Ts<T> {
    value.into_ts().expect("plain data has a JavaScript form")
}
