//! Prints what happens during a run.

use std::collections::BTreeMap;

use passlens::analysis::{AnalysisUse, Unit};
use passlens::ir::{GlobalId, Module};
use passlens::manager::{Observer, PassKind, Pipeline, Step};

use crate::arguments::Trace;
use crate::problem::{Problem, say};

pub struct Tracer<'a> {
    arguments: &'a Trace,
    pipeline: &'a Pipeline,
    stop_after: Option<usize>,
    transforms_run: usize,
    /// Runs and milliseconds by name.
    times: BTreeMap<String, (usize, f64)>,
}

impl<'a> Tracer<'a> {
    pub fn new(
        arguments: &'a Trace,
        pipeline: &'a Pipeline,
        stop_after: Option<usize>,
    ) -> Result<Tracer<'a>, Problem> {
        let registry = passlens::passes::registry();
        for name in arguments
            .print_before
            .iter()
            .chain(&arguments.print_after)
            .filter(|name| *name != "all")
        {
            registry.pass(name).map_err(Problem::usage)?;
        }
        Ok(Tracer { arguments, pipeline, stop_after, transforms_run: 0, times: BTreeMap::new() })
    }

    pub fn finish(self) {
        if self.stop_after.is_some() {
            say!("{} steps ran", self.transforms_run);
        }
        if !self.arguments.time_passes {
            return;
        }
        let mut times: Vec<_> = self.times.into_iter().collect();
        times.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
        say!("{:>10} {:>8}  pass or analysis", "ms", "runs");
        for (name, (runs, milliseconds)) in &times {
            say!("{milliseconds:>10.2} {runs:>8}  {name}");
        }
        say!(
            "{:>10.2} {:>8}  total",
            times.iter().map(|(_, (_, milliseconds))| milliseconds).sum::<f64>(),
            ""
        );
    }

    fn is_transform(&self, step: &Step) -> bool {
        let row = &self.pipeline.rows()[step.row];
        let mut passes = row.required.iter().map(|(info, _)| info).chain([&row.info]);
        passes.any(|info| info.name == &*step.pass && info.kind == PassKind::Transform)
    }

    fn add_times(&mut self, step: &Step) {
        let computed = step.analyses.iter().filter(|event| event.kind == AnalysisUse::Computed);
        let mut entries: Vec<(&str, f64)> =
            computed.map(|event| (event.analysis, event.milliseconds)).collect();
        if entries.iter().all(|(name, _)| *name != &*step.pass) {
            entries.push((&step.pass, step.milliseconds));
        }
        for (name, milliseconds) in entries {
            let (runs, total) = self.times.entry(name.to_owned()).or_default();
            (*runs, *total) = (*runs + 1, *total + milliseconds);
        }
    }
}

impl Observer for Tracer<'_> {
    fn wants_journals(&self) -> bool {
        self.arguments.remarks
    }

    fn before(&mut self, pass: &str, unit: &Unit, module: &Module) {
        if is_chosen(&self.arguments.print_before, pass) {
            dump("Before", pass, unit, module);
        }
    }

    fn after(&mut self, step: Step, module: &Module) {
        if self.arguments.trace {
            say!("{}", trace_line(&step, module));
        }
        if step.skipped.is_some() {
            return;
        }
        for note in &step.notes {
            say!("{}: {}", step.pass, note.message);
        }
        for (edit, remark) in step
            .edits
            .iter()
            .flat_map(|edit| edit.journal.remarks.iter().map(move |remark| (edit, remark)))
        {
            say!(
                "{} on {}: {}: {}",
                step.pass,
                name(module, edit.global),
                <&str>::from(remark.kind),
                remark.message
            );
        }
        if self.arguments.time_passes {
            self.add_times(&step);
        }
        if !self.is_transform(&step) {
            return;
        }
        if let Some(number) = step.number {
            self.transforms_run = number;
            if self.stop_after == Some(number) {
                say!("step {number} is {} on {}", step.pass, unit_name(&step.unit, module));
            }
        }
        if is_chosen(&self.arguments.print_after, &step.pass)
            || self.arguments.print_changed && step.changed_anything()
        {
            dump("After", &step.pass, &step.unit, module);
        }
    }
}

fn is_chosen(names: &[String], pass: &str) -> bool {
    names.iter().any(|name| name == pass || name == "all")
}

/// With the banner that LLVM uses, so that tools for its logs read ours.
fn dump(moment: &str, pass: &str, unit: &Unit, module: &Module) {
    let text = match unit {
        Unit::Module => passlens::print(module),
        _ => {
            let functions = unit.functions(module).into_iter().filter_map(|id| module.function(id));
            functions.map(|function| passlens::print_function(module, function)).collect()
        }
    };
    say!("; *** IR Dump {moment} {pass} on {} ***\n{}", unit_name(unit, module), text.trim_end());
}

fn trace_line(step: &Step, module: &Module) -> String {
    let mut line = format!(
        "{}{} on {}",
        "  ".repeat(step.nesting.len() - 1),
        step.pass,
        unit_name(&step.unit, module)
    );
    line.extend(step.triggered_by.iter().map(|by| format!(", required by {by}")));
    line.extend(step.skipped.iter().map(|reason| format!(", skipped: {reason}")));
    line.extend(step.changed_anything().then_some(", changed it"));
    for kind in [AnalysisUse::Computed, AnalysisUse::Reused, AnalysisUse::Dropped] {
        let names: Vec<&str> = step
            .analyses
            .iter()
            .filter(|event| event.kind == kind)
            .map(|event| event.analysis)
            .collect();
        if !names.is_empty() {
            line += &format!("; {} {}", <&str>::from(kind), names.join(", "));
        }
    }
    line
}

fn unit_name(unit: &Unit, module: &Module) -> String {
    match unit {
        Unit::Module => "[module]".to_owned(),
        Unit::Scc(members) => format!(
            "({})",
            members.iter().map(|id| name(module, *id)).collect::<Vec<_>>().join(", ")
        ),
        Unit::Function(id) => name(module, *id),
    }
}

fn name(module: &Module, id: GlobalId) -> String {
    module.context().bare_name(module.global_name(id)).into_owned()
}
