//! Decides which of the remarks that a log prints are surely of the step next to them.
//!
//! A pass prints its remarks while it runs, and so before its own banner. But a pass that the log
//! leaves out prints its remarks too, and those stand before the banner of another.

use rustc_hash::FxHashMap;

use super::{Place, Record, RemarkFile, Remarks};
use crate::language::log::RemarkKind;
use crate::log::pass_names::{selects_instructions, signs_as};
use crate::log::{Log, LogNote};
use crate::sorting::Order;

const STRAYS: &str = "some remarks could be of more than one step, or of a pass that the log leaves \
    out, and are put on none; clang, opt and llc tell which if they print them into a -print-changed log";
const OTHER_FUNCTIONS: &str = "some remarks are about functions that the log does not print, and are \
    left out; check that both come from the same run";

/// Which of the passes that ran have a banner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::log) enum Coverage {
    /// All, as under `-print-changed`.
    All,
    /// All on some functions, as under `-print-after-all`, whose filter leaves no trace.
    SomeFunctions,
    /// Only those that changed something, or that were asked for.
    SomePasses,
}

impl Log {
    /// Puts the printed remarks and those of the files on their steps, once all steps are known.
    pub(in crate::log) fn place_remarks(&mut self, files: Vec<RemarkFile>, coverage: Coverage) {
        let mut remarks = std::mem::take(&mut self.remarks);
        let mut late = Vec::new();
        let names = self.unique_names();
        for index in 0..remarks.records.len() {
            let record = remarks.records[index];
            let caller = caller(remarks.text(record.message)).and_then(|name| *names.get(name)?);
            let place = self.judged(&remarks, &record, coverage);
            remarks.records[index] = Record { place, function: caller, ..record };
            if let Place::Late(_) = place {
                late.push(index);
            }
        }
        remarks.place_in_order(&late, self, coverage);
        for record in &mut remarks.records {
            if let Some(&[only]) = self.steps.get(record.step()).and_then(|it| it.unit.as_deref()) {
                record.function = record.function.or(Some(only));
            }
        }
        for line in files.iter().filter_map(|file| file.cut_off_at) {
            let message = format!(
                "the remarks are cut off within the one at their line {line}, which is left out"
            );
            self.notes.push(LogNote { line: 1, message });
        }
        let has_others = !files.is_empty() && !remarks.merge(files, self, coverage);
        remarks.records.order_by(Record::step);
        let has_strays = remarks.records.last().is_some_and(|last| last.step() == usize::MAX);
        for (is_due, message) in [(has_strays, STRAYS), (has_others, OTHER_FUNCTIONS)] {
            if is_due {
                self.notes.push(LogNote { line: 1, message: message.into() });
            }
        }
        self.remarks = remarks;
    }

    fn judged(&self, remarks: &Remarks, record: &Record, coverage: Coverage) -> Place {
        // The neighbour is the step on the far side of the remark.
        let (index, neighbour) = match record.place {
            Place::Before(step) => (step, step.checked_sub(1)),
            Place::After(step) => (step, Some(step + 1)),
            place => return place,
        };
        let (step, signature) = (&self.steps[index as usize], remarks.text(record.pass));
        let is_signed = || !signature.is_empty() && signs_as(&step.pass, signature);
        let is_certain = match coverage {
            // Even `-print-changed` leaves out a back end's passes on IR.
            Coverage::All => !selects_instructions(&step.pass) || is_signed(),
            Coverage::SomeFunctions if signature.is_empty() => {
                let neighbour = neighbour.and_then(|index| self.steps.get(index as usize));
                neighbour.is_some_and(|neighbour| neighbour.unit == step.unit)
            }
            Coverage::SomeFunctions => is_signed(),
            // The same pass may have given up on another function since the last banner.
            Coverage::SomePasses => record.kind == RemarkKind::Passed && is_signed(),
        };
        if is_certain {
            Place::Certain(index)
        } else if signature.is_empty() || is_signed() {
            Place::Perhaps([index; 2])
        } else {
            Place::Unknown
        }
    }

    /// The function of each name. A name that several modules have means none of them.
    pub(super) fn unique_names(&self) -> FxHashMap<&str, Option<u32>> {
        let mut names = FxHashMap::default();
        for (index, track) in self.functions.iter().enumerate() {
            names.entry(&*track.name).and_modify(|one| *one = None).or_insert(Some(index as u32));
        }
        names
    }
}

/// The inliner runs on several functions at once, and says in its message which one it means.
fn caller(message: &str) -> Option<&str> {
    let (_, rest) = message.split_once(" inlined into ")?;
    Some(rest.split(' ').next()?.trim_end_matches(':').trim_matches('\''))
}
