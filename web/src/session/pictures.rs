//! Pictures, and what can be asked about the things in them.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use passlens::render;
use passlens::workbench;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Session, from_js, to_js};
use crate::refusal::{Thrown, answer};
use crate::types::*;

/// No two sessions share an id, so a question that reaches the wrong one gets no answer.
static NEXT_SCENE: AtomicU32 = AtomicU32::new(1);

#[wasm_bindgen]
impl Session {
    /// The rules that the markup of `shell` and `lines` relies on.
    #[wasm_bindgen(js_name = styleSheet)]
    pub fn style_sheet(&self) -> String {
        render::STYLE_SHEET.into()
    }

    /// Lays out a function or, without one, the call graph. Places are given for `view`. With
    /// `map`, the scene is a map if the function has one.
    pub fn draw(
        &mut self,
        function: Option<String>,
        range: Ts<Range>,
        view: Ts<View>,
        folding: Option<Ts<Folding>>,
        map: Option<Ts<MapOptions>>,
    ) -> Thrown<Option<Ts<Scene>>> {
        let (positions, view) = (from_js(range)?.into(), from_js(view)?.into());
        let folding = folding.map(from_js).transpose()?.map_or(workbench::Folding::OFF, Into::into);
        let found = self.workspace.find_across(function.as_deref(), positions);
        let Some((shown, subject, steps)) = answer(found)? else { return Ok(None) };
        let Some(drawing) = answer(shown.workbench.draw(subject, steps, folding))? else {
            return Ok(None);
        };
        let map = map.map(from_js).transpose()?.and_then(|options| drawing.map(options.into()));
        let drawing = map.unwrap_or(drawing);
        let id = match self.scenes.iter().position(|scene| Rc::ptr_eq(&scene.drawing, &drawing)) {
            Some(index) => self.scenes.remove(index).id,
            None => NEXT_SCENE.fetch_add(1, Ordering::Relaxed),
        };
        let scene = Scene::new(id, &drawing, view);
        let on_screen = self.scenes.last().map(|scene| scene.id);
        self.scenes.retain(|scene| [on_screen, self.kept_scene].contains(&Some(scene.id)));
        self.scenes.push(super::Scene { id, drawing, view, shown });
        Ok(Some(to_js(scene)))
    }

    /// Makes a later `draw` of the same quicker.
    pub fn prepare(&self, function: &str, range: Ts<Range>) -> Thrown<()> {
        self.ask_across(function, range, workbench::Workbench::prepare).map(drop)
    }

    /// Lays a scene out again, for the benchmarks. Gives the time, without that of measuring its text.
    #[wasm_bindgen(js_name = timeLayout)]
    pub fn time_layout(&self, scene: u32) -> Option<f64> {
        let lay_out = self.scene(scene)?.drawing.picture().layout_task();
        let start = (self.clock)();
        lay_out();
        Some((self.clock)() - start)
    }

    /// The SVG of a scene without the text of its blocks.
    pub fn shell(&self, scene: u32, view: Ts<View>) -> Thrown<Option<String>> {
        let view = from_js(view)?.into();
        Ok(self.scene(scene).map(|scene| scene.drawing.picture().shell(view)))
    }

    /// For each of these blocks, the markup of its `<g class="lines">`.
    pub fn lines(&self, scene: u32, view: Ts<View>, blocks: &[u32]) -> Thrown<Option<Vec<String>>> {
        let view = from_js(view)?.into();
        Ok(self.scene(scene).and_then(|scene| {
            let picture = scene.drawing.picture();
            let lines =
                |index| (index < picture.diff().blocks.len()).then(|| picture.lines(view, index));
            blocks.iter().map(|index| lines(*index as usize)).collect()
        }))
    }

    /// A scene as a file that stands alone. Only an SVG has a view and a theme.
    pub fn document(
        &self,
        scene: u32,
        format: Ts<Format>,
        view: Ts<View>,
        theme: Ts<Theme>,
    ) -> Thrown<Option<String>> {
        let (format, view, theme) = (from_js(format)?, from_js(view)?, from_js(theme)?);
        Ok(self.scene(scene).map(|super::Scene { drawing, .. }| match format {
            Format::Svg => drawing.picture().svg(view.into(), theme.into()),
            Format::Dot => render::dot(drawing.folded()),
            Format::Text => render::text(drawing.whole()),
        }))
    }

    /// Runs both versions of a scene's function.
    pub fn execute(&self, scene: u32, call: Ts<Call>) -> Thrown<Option<Ts<Trial>>> {
        let (call, Some(found)) = (from_js(call)?.into(), self.scene(scene)) else {
            return Ok(None);
        };
        Ok(answer(found.drawing.execute(call))?.map(|trial| to_js(Trial::new(scene, trial))))
    }

    pub fn inspect(&self, scene: u32, anchor: &str) -> Option<Ts<Details>> {
        let super::Scene { drawing, view, shown, .. } = self.scene(scene)?;
        let details = drawing.inspect(*view, parse_anchor(anchor)?)?;
        Some(to_js(Details::new(scene, anchor, details, &shown.texts)))
    }

    /// Only the last two scenes stay, and this one until another is named.
    pub fn keep(&mut self, scene: u32) {
        self.kept_scene = Some(scene);
    }

    /// What a scene calls the thing that has this anchor in an earlier one, or what became of that.
    pub fn follow(&self, scene: u32, previous: u32, anchor: &str) -> Option<String> {
        let previous = &self.scene(previous)?.drawing;
        self.scene(scene)?.drawing.follow(previous, parse_anchor(anchor)?).map(anchor_text)
    }

    pub fn search(&self, scene: u32, query: &str) -> Vec<Ts<Match>> {
        let scene = self.scene(scene).into_iter();
        scene.flat_map(|scene| scene.drawing.search(scene.view, query)).map(to_js).collect()
    }

    #[wasm_bindgen(js_name = sourceCode)]
    pub fn source_code(&self, scene: u32) -> Option<Ts<SourceCode>> {
        self.scene(scene)?.drawing.source_code(&self.workspace.source_files).map(to_js)
    }

    #[wasm_bindgen(js_name = sourceLine)]
    pub fn source_line(&self, scene: u32, line: u32) -> Option<Ts<LineFate>> {
        let super::Scene { drawing, view, .. } = self.scene(scene)?;
        let matches =
            drawing.code_of_source_line(*view, line).into_iter().map(Into::into).collect();
        Some(to_js(LineFate { matches, loss: drawing.loss_of_source_line(line).map(Into::into) }))
    }

    pub fn place(&self, scene: u32, anchor: &str) -> Option<Ts<Place>> {
        let scene = self.scene(scene)?;
        scene.drawing.place(scene.view, parse_anchor(anchor)?).map(to_js)
    }

    pub fn neighbour(&self, scene: u32, anchor: Option<String>, forward: bool) -> Option<String> {
        let (scene, anchor) = (self.scene(scene)?, anchor.as_deref().and_then(parse_anchor));
        scene.drawing.neighbour(scene.view, anchor, forward).map(anchor_text)
    }

    pub fn overlay(
        &self,
        scene: u32,
        view: Ts<View>,
        kind: Ts<OverlayKind>,
        selected: Option<String>,
    ) -> Thrown<Option<Ts<Overlay>>> {
        let (view, kind) = (from_js(view)?.into(), from_js(kind)?.into());
        let selected = selected.as_deref().and_then(parse_anchor);
        Ok(self.scene(scene).map(|scene| to_js(scene.drawing.overlay(view, kind, selected))))
    }
}
