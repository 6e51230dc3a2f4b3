//! A finished run, and what can be asked of it without a picture.

use std::collections::BTreeMap;
use std::ops;
use std::rc::Rc;

use passlens::analysis::Level;
use passlens::diff::{Comparison, DiffOptions, GraphDiff};
use passlens::interpreter::{Checker, Scope};
use passlens::ir::GlobalId;
use passlens::manager::{PassKind, Pipeline};
use passlens::render;
use passlens::timeline::Timeline;

use crate::input::{Input, units};
use crate::types::{FunctionEntry, Range, Span, Status, Tally, TextDiff, Verdict};

pub(crate) struct Run {
    pub input: Rc<Input>,
    pub timeline: Timeline,
    /// For each step, its place among those that `stop_after` counts.
    pub numbers: Vec<Option<usize>>,
    /// A function goes by its first name throughout, even if a pass gives it another.
    ids: BTreeMap<String, GlobalId>,
}

impl Run {
    pub fn new(input: Rc<Input>, timeline: Timeline, pipeline: &Pipeline) -> Run {
        let mut count = 0;
        let numbers = timeline.steps().iter().map(|step| {
            let pass = &pipeline.rows()[step.row].info;
            let is_own = step.triggered_by.is_none() && step.skipped.is_none();
            (is_own && pass.kind == PassKind::Transform && pass.skippable).then(|| {
                count += 1;
                count
            })
        });
        let mut run = Run { input, numbers: numbers.collect(), timeline, ids: BTreeMap::new() };
        run.ids = run.timeline.functions().into_iter().map(|id| (run.name(id), id)).collect();
        run
    }

    pub fn id(&self, name: &str) -> Option<GlobalId> {
        self.ids.get(name).copied()
    }

    pub fn name(&self, id: GlobalId) -> String {
        let module = &self.input.module;
        module.context().bare_name(module.global_name(id)).into_owned()
    }

    /// The rows of `range` that this run has.
    pub fn rows(&self, range: Range) -> ops::Range<usize> {
        let end = range.to.min(self.timeline.row_count());
        range.from.min(end)..end
    }

    /// In text order. One that neither end of the range has counts as removed.
    pub fn functions(&self, range: Range) -> Vec<FunctionEntry> {
        let rows = self.rows(range);
        let entry = |id| {
            let [before, after] = [rows.start, rows.end]
                .map(|at| self.timeline.function_at(id, at).filter(|own| own.has_body()));
            let status = match (before, after) {
                (_, None) => Status::Removed,
                (None, _) => Status::Added,
                _ if self.timeline.is_changed(id, rows.clone()) => Status::Changed,
                _ => Status::Same,
            };
            let blocks = before.or(after).map_or(0, |function| function.block_count());
            FunctionEntry { name: self.name(id), status, blocks }
        };
        self.timeline.functions().into_iter().map(entry).collect()
    }

    fn diff(&self, name: &str, range: Range) -> Option<GraphDiff> {
        let comparison = Comparison::new(&self.timeline, self.rows(range));
        comparison.function(self.id(name)?, DiffOptions::default())
    }

    pub fn text_diff(&self, name: &str, range: Range) -> Option<TextDiff> {
        const SIGNS: [char; 4] = ['+', '-', '<', '>'];
        let diff = self.diff(name, range)?;
        let text = render::text(&diff);
        // The text leaves out unchanged rows only, and each of its lines ends as its row does.
        let mut rows = render::text_rows(&diff).into_iter().filter(|row| SIGNS.contains(&row.sign));
        let (mut marks, mut start) = (Vec::new(), 0);
        for line in text.split('\n') {
            let end = start + units(line);
            if line.starts_with(SIGNS)
                && let Some(row) = rows.next()
            {
                let offset = |byte: usize| end.saturating_sub(units(&row.text[byte..]));
                let changed = row.tokens.iter().filter(|token| token.changed);
                marks.extend(changed.map(|token| Span {
                    from: offset(token.range.start),
                    to: offset(token.range.end),
                }));
            }
            start = end + 1;
        }
        Some(TextDiff { text, marks })
    }

    /// Counted in the diff, so that it agrees with the picture.
    pub fn tally(&self, name: &str, range: Range) -> Option<Tally> {
        if !self.timeline.is_changed(self.id(name)?, self.rows(range)) {
            return None;
        }
        Some(Tally::of_lines(&self.diff(name, range)?))
    }

    pub fn check(&self, name: &str, range: Range) -> Option<Verdict> {
        let (id, rows) = (self.id(name)?, self.rows(range));
        if !self.timeline.is_changed(id, rows.clone()) {
            return None;
        }
        let mut steps = self.timeline.steps().iter().filter(|step| rows.contains(&step.row));
        let is_wide =
            steps.any(|step| step.unit.level() != Level::Function && step.changed_anything());
        let [before, after] = [rows.start, rows.end].map(|at| self.timeline.module_at(at));
        let scope = if is_wide { Scope::Module } else { Scope::Function };
        Some(Checker::new(&before, &after, scope).check(id).into())
    }

    /// One function or, without a name, the module.
    pub fn print(&self, name: Option<&str>, position: usize) -> Option<String> {
        let module = self.timeline.module_at(position);
        match name {
            Some(name) => Some(passlens::print_function(&module, module.function(self.id(name)?)?)),
            None => Some(passlens::print(&module)),
        }
    }
}
