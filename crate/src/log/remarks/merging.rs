//! Adds the remarks of an `.opt.yaml` to those that a log prints.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Coverage, Record, RemarkFile, Remarks};
use crate::log::Log;

/// The printed remarks that no remark of a file has been paired with.
struct Unpaired {
    /// By message and line. Each is also under line 0, since clang prints the place of the function
    /// for a remark that has none.
    queues: FxHashMap<(u32, u32), VecDeque<u32>>,
    is_taken: Vec<bool>,
}

impl Unpaired {
    fn new(records: &[Record]) -> Unpaired {
        let mut queues = FxHashMap::<_, VecDeque<u32>>::default();
        for (index, record) in records.iter().enumerate() {
            for line in [record.line, 0] {
                queues.entry((record.message, line)).or_default().push_back(index as u32);
            }
        }
        Unpaired { queues, is_taken: vec![false; records.len()] }
    }

    fn take(&mut self, record: &Record) -> Option<usize> {
        let queue = self.queues.get_mut(&(record.message, record.line))?;
        loop {
            let index = queue.pop_front()? as usize;
            if !std::mem::replace(&mut self.is_taken[index], true) {
                return Some(index);
            }
        }
    }
}

impl Remarks {
    /// A remark that the log prints too is kept once, with all that either says. False if some are
    /// about no function of the log.
    pub(super) fn merge(&mut self, files: Vec<RemarkFile>, log: &Log, coverage: Coverage) -> bool {
        let mut unpaired = Unpaired::new(&self.records);
        let functions = log.unique_names();
        let mut knows_all = true;
        for file in files {
            let mut of_functions = vec![Vec::new(); log.functions.len()];
            let strings: Vec<u32> = file.remarks.strings.iter().map(|s| self.intern(s)).collect();
            for (record, name) in file.remarks.records.iter().zip(&file.functions) {
                let known = functions.get(file.remarks.text(*name));
                let [message, pass, file] =
                    [record.message, record.pass, record.file].map(|text| strings[text as usize]);
                let function = known.copied().flatten();
                let record = Record { message, pass, file, function, ..*record };
                let twin = unpaired.take(&record);
                if twin.is_none() && known.is_none() {
                    knows_all = false;
                    continue;
                }
                let index = self.absorb(record, twin);
                if let Some(function) = function {
                    of_functions[function as usize].push(index);
                }
            }
            for records in of_functions {
                self.place_in_order(&records, log, coverage);
            }
        }
        knows_all
    }

    /// Gives the index that the remark has now.
    fn absorb(&mut self, record: Record, twin: Option<usize>) -> usize {
        let Some(index) = twin else {
            self.records.push(record);
            return self.records.len() - 1;
        };
        let printed = &mut self.records[index];
        (printed.kind, printed.pass) = (record.kind, record.pass);
        printed.function = record.function.or(printed.function);
        index
    }
}
