//! Counts functions, blocks and instructions by opcode, and says how that differs from the
//! `metrics` before it.

use std::collections::BTreeMap;

use crate::ir::{BlockId, Function, GlobalId, InstId, ModuleEditor};
use crate::manager::{ModulePass, PassContext, Walker};
use crate::sorting::Order;

/// Public so that a later pass can read it with [`PassContext::last`].
#[derive(Default)]
pub struct Metrics {
    counts: BTreeMap<&'static str, i64>,
}

const TOTALS: [&str; 3] = ["functions", "blocks", "instructions"];

impl Metrics {
    /// The count of an opcode, or of "functions", "blocks" or "instructions".
    pub fn count(&self, name: &str) -> i64 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    fn add(&mut self, name: &'static str) {
        *self.counts.entry(name).or_default() += 1;
    }
}

impl Walker for Metrics {
    fn visit_function(&mut self, _: GlobalId, function: &Function) {
        if function.has_body() {
            self.add("functions");
        }
    }

    fn visit_block(&mut self, _: &Function, _: BlockId) {
        self.add("blocks");
    }

    fn visit_instruction(&mut self, function: &Function, id: InstId) {
        self.add("instructions");
        self.add(function[id].opcode.name());
    }
}

impl ModulePass for Metrics {
    fn run(&mut self, module: &mut ModuleEditor, context: &mut PassContext) {
        self.walk_module(module);
        let previous = context.last::<Metrics>();
        let entry =
            |name: &str| match previous.map(|previous| self.count(name) - previous.count(name)) {
                None | Some(0) => format!("{name} {}", self.count(name)),
                Some(difference) => format!("{name} {} ({difference:+})", self.count(name)),
            };
        let mut opcodes: Vec<&str> = self
            .counts
            .keys()
            .chain(previous.iter().flat_map(|metrics| metrics.counts.keys()))
            .copied()
            .collect();
        opcodes.retain(|name| !TOTALS.contains(name));
        opcodes.order_by(|name| (-self.count(name), *name));
        opcodes.dedup();
        module.note(|| TOTALS.map(entry).join(", "));
        if !opcodes.is_empty() {
            module.note(|| opcodes.into_iter().map(entry).collect::<Vec<_>>().join(", "));
        }
    }
}
