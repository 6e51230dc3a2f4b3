//! A recorded run of our passes as a timeline, with one step for each row of the pipeline.

use std::ops::Range;
use std::rc::Rc;

use super::{history, lineage};
use crate::analysis::Level;
use crate::diff::{self, Comparison};
use crate::ir::{self, GlobalId, Module};
use crate::language::ssa::{self, Peer};
use crate::language::{print, print_function};
use crate::listing::{Anchor, Listing, ListingOptions, Pairing};
use crate::manager::Recording;
use crate::timeline::{Change, Function, FunctionId, History, Remark, Step, Subject, Timeline};
use crate::wording::plural;

impl Timeline for Recording {
    fn step_count(&self) -> usize {
        self.row_count()
    }

    fn step(&self, index: usize) -> Step<'_> {
        Step { pass: self.pass(index), ..Step::default() }
    }

    /// A function goes by its first name throughout, even if a pass gives it another.
    fn functions(&self) -> Vec<Function> {
        let module = self.start();
        let defined = module.functions().filter(|(_, function)| function.has_body());
        let functions = defined.map(|(id, function)| Function {
            id: id.into(),
            name: module.context().bare_name(function.header().name).into_owned(),
            former_name: None,
            module: None,
        });
        functions.collect()
    }

    fn has(&self, subject: Subject, position: usize) -> bool {
        match subject {
            Subject::Function(function) => self.body_at(function, position).is_some(),
            Subject::Module | Subject::CallGraph => true,
        }
    }

    fn listing(
        &self,
        subject: Subject,
        position: usize,
        options: ListingOptions,
    ) -> Option<Rc<Listing>> {
        let module = self.module_at(position);
        Some(Rc::new(match subject {
            Subject::Function(id) => {
                ssa::function_listing(&module, global(id), options, Peer::SameRun)?
            }
            Subject::Module => ssa::notation(&module, options, Peer::SameRun).declarations(),
            Subject::CallGraph => ssa::call_graph(&module),
        }))
    }

    fn text(&self, subject: Subject, position: usize) -> Option<String> {
        let module = self.module_at(position);
        match subject {
            Subject::Function(id) => Some(print_function(&module, module.function(global(id))?)),
            Subject::Module | Subject::CallGraph => Some(print(&module)),
        }
    }

    fn pairing(&self, subject: Subject, steps: Range<usize>, listings: [&Listing; 2]) -> Pairing {
        match subject {
            Subject::Function(id) => lineage::pair(self, global(id), steps, listings),
            Subject::Module | Subject::CallGraph => {
                Pairing { shares_anchors: true, ..diff::pair_by_structure(listings, Rc::default()) }
            }
        }
    }

    fn changes(&self, subject: Subject) -> Vec<Change> {
        (0..self.row_count()).filter_map(|row| Comparison::change(self, subject, row)).collect()
    }

    fn differs(&self, subject: Subject, [from, to]: [usize; 2]) -> Option<bool> {
        let id = match subject {
            Subject::Function(id) => id,
            Subject::Module if !self.edits_declarations(from..to) => return Some(false),
            Subject::Module | Subject::CallGraph => return None,
        };
        if !self.is_edited(global(id), from..to) {
            return Some(false);
        }
        let [old, new] = [self.body_at(id, from)?, self.body_at(id, to)?];
        let length = |function: &ir::Function| {
            function.instructions().filter(|id| !function[*id].is_debug()).count()
        };
        (old.block_count() != new.block_count() || length(old) != length(new)).then_some(true)
    }

    fn size(&self, function: FunctionId, positions: [usize; 2]) -> String {
        let body = positions.into_iter().find_map(|position| self.body_at(function, position));
        plural(body.map_or(0, ir::Function::block_count), "block")
    }

    fn history(&self, subject: Subject, _: usize, anchor: Anchor) -> History {
        let events = match (subject, anchor.entity(), anchor.global()) {
            (Subject::Function(id), Some(entity), _) => {
                history::of_entity(self, global(id), entity)
            }
            (Subject::Module | Subject::CallGraph, _, Some(id)) => history::of_global(self, id),
            _ => Vec::new(),
        };
        History { events, is_cut_short: false }
    }

    fn first_position(&self, subject: Subject, anchor: Anchor) -> Option<usize> {
        let Subject::Function(id) = subject else { return Some(0) };
        let entity = anchor.entity()?;
        let has_it = |position: &usize| {
            self.body_at(id, *position).is_some_and(|body| body.contains(entity))
        };
        (0..=self.row_count()).find(has_it)
    }

    fn remarks(&self, function: FunctionId, step: usize) -> Vec<Remark> {
        let edits = self.edits_of(global(function), step..step + 1);
        let remarks = edits.flat_map(|(_, edit)| &edit.journal.remarks);
        remarks.map(|remark| Remark { function: Some(function), ..remark.into() }).collect()
    }

    fn module(&self, position: usize) -> Option<Rc<Module>> {
        Some(self.module_at(position))
    }

    fn global(&self, function: FunctionId, _: usize) -> Option<GlobalId> {
        Some(global(function))
    }

    fn is_interprocedural(&self, rows: Range<usize>) -> bool {
        let mut steps = self.steps().iter().filter(|step| rows.contains(&step.row));
        steps.any(|step| step.unit.level() != Level::Function && step.changed_anything())
    }
}

impl Recording {
    fn body_at(&self, function: FunctionId, position: usize) -> Option<&ir::Function> {
        let function = self.function_at(global(function), position)?;
        function.has_body().then_some(function)
    }

    /// Whether the rows edited a variable or a declaration.
    fn edits_declarations(&self, rows: Range<usize>) -> bool {
        let steps = self.steps().iter().filter(|step| rows.contains(&step.row));
        let mut edits = steps.flat_map(|step| &step.edits).filter(|edit| !edit.changes.is_empty());
        edits.any(|edit| {
            self.start().function(edit.global).is_none_or(|function| !function.has_body())
        })
    }
}

impl From<&ir::Remark> for Remark {
    fn from(remark: &ir::Remark) -> Remark {
        let anchor = remark.subject.map(Anchor::from);
        let (kind, message) = (remark.kind.into(), remark.message.clone());
        Remark { kind, message, anchor, function: None, pass: None, source: None }
    }
}

fn global(function: FunctionId) -> GlobalId {
    GlobalId(function.0 as u32)
}
