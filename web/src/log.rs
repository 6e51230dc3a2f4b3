//! A pass log that has been read.

use std::collections::BTreeMap;
use std::ops::Range;

use passlens::ir::Entity;
use passlens::log::{ChangeKind, Log, LogFunction};

use crate::inspect::plural;
use crate::types::{Details, Event, FunctionEntry, LogRow, LogSummary, Status, anchor_text};

pub(crate) struct LogView {
    log: Log,
    indices: BTreeMap<String, usize>,
}

impl LogView {
    pub fn new(log: Log) -> LogView {
        LogView {
            indices: log.functions().iter().map(|own| own.name().to_owned()).zip(0..).collect(),
            log,
        }
    }

    pub fn summary(&self) -> LogSummary {
        LogSummary {
            steps: self.log.steps().len(),
            functions: self.indices.len(),
            notes: self.log.notes().iter().map(|note| (note.line, note.message.clone())).collect(),
            problem: None,
        }
    }

    pub fn function(&self, name: &str) -> Option<&LogFunction> {
        Some(&self.log.functions()[*self.indices.get(name)?])
    }

    pub fn functions(&self, steps: Range<usize>) -> Vec<FunctionEntry> {
        let entry = |function: &LogFunction| {
            let status = match [steps.start, steps.end].map(|position| function.exists_at(position))
            {
                _ if !function.changes().any(|change| steps.contains(&change.step)) => Status::Same,
                [true, false] => Status::Removed,
                [false, true] => Status::Added,
                _ => Status::Changed,
            };
            FunctionEntry::new(
                function.name().into(),
                status,
                plural(function.changes().count(), "change"),
            )
        };
        self.log.functions().iter().map(entry).collect()
    }

    pub fn rows(&self, name: &str) -> Option<Vec<LogRow>> {
        let changes: BTreeMap<_, _> =
            self.function(name)?.changes().map(|change| (change.step, change)).collect();
        let rows = self.log.steps_of(self.indices[name]).into_iter().map(|step| {
            let (own, change) = (&self.log.steps()[step], changes.get(&step));
            LogRow {
                step,
                pass: own.pass.to_string(),
                line: own.line,
                changed: change.is_some(),
                machine: change.map_or(own.is_machine, |change| change.kind == ChangeKind::Machine),
                partial: change.is_some_and(|change| change.is_partial),
                uncertain: change.is_some_and(|change| change.is_uncertain),
            }
        });
        Some(rows.collect())
    }

    pub fn add_history(&self, name: &str, position: usize, entity: Entity, details: &mut Details) {
        let Some(history) = self.function(name).map(|own| own.history(position, entity)) else {
            return;
        };
        let cut = "The function is large, so only the nearer steps were followed.";
        details.facts.extend(history.is_cut_short.then(|| cut.into()));
        details.events.extend(history.events.into_iter().map(|event| Event {
            row: event.step,
            pass: self.log.steps()[event.step].pass.to_string(),
            what: event.what,
            why: event.text,
            anchor: Some(anchor_text(event.anchor)),
        }));
    }
}
