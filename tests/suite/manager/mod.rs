//! The pass manager, through the API that a user's own passes see.

mod analyses;
mod kept_uses;
mod options;
mod phases;
mod registry;
mod utilities;

use std::cell::RefCell;
use std::rc::Rc;

use passlens::analysis::Unit;
use passlens::ir::Editor;
use passlens::manager::{Failure, PassContext, PassInfo, Pipeline, Registry, RunOptions, Runner};
use passlens::manager::{Recording, Step};

/// `main` calls `even`, which is in a cycle with `odd`, which calls `leaf`.
const MODULE: &str = "
declare void @outside()

define i32 @main() {
entry:
  %unused = add i32 1, 2
  br label %next
next:
  %result = call i32 @even(i32 4)
  ret i32 %result
}

define i32 @even(i32 %n) {
  %result = call i32 @odd(i32 %n)
  ret i32 %result
}

define i32 @odd(i32 %n) {
  %less = call i32 @leaf(i32 %n)
  %result = call i32 @even(i32 %less)
  ret i32 %result
}

define i32 @leaf(i32 %n) {
  %unused = mul i32 %n, %n
  ret i32 %n
}";

type Log = Rc<RefCell<Vec<String>>>;

fn with(passes: impl IntoIterator<Item = PassInfo>) -> Registry {
    let mut registry = passlens::passes::registry();
    for info in passes {
        registry.register(info).unwrap();
    }
    registry
}

fn pass(
    name: &'static str,
    run: impl Fn(&mut Editor, &mut PassContext) + Clone + 'static,
) -> PassInfo {
    PassInfo::function(name, "", move |_| run.clone())
}

fn attempt(
    registry: &Registry,
    pipeline: &str,
    options: RunOptions,
) -> (Recording, Option<Failure>) {
    let pipeline = Pipeline::parse(pipeline, registry).unwrap();
    let runner = Runner::new(passlens_tests::module(MODULE), &pipeline, options).unwrap();
    let mut timeline = runner.timeline();
    let failure = runner.run(&mut timeline).err();
    (timeline, failure)
}

fn run(registry: &Registry, pipeline: &str, change: impl FnOnce(&mut RunOptions)) -> Recording {
    let mut options = RunOptions::default();
    change(&mut options);
    let (timeline, failure) = attempt(registry, pipeline, options);
    assert_eq!(failure, None);
    timeline
}

fn on_main(registry: &Registry, pipeline: &str) -> Recording {
    run(registry, pipeline, |options| options.only_functions = vec!["main".into()])
}

/// The steps that ran, each as `pass:unit`.
fn order(timeline: &Recording) -> String {
    let module = timeline.start();
    let name = |id| module.context().bare_name(module.global_name(id)).into_owned();
    let describe = |step: &Step| match &step.unit {
        Unit::Module => format!("{}:module", step.pass),
        unit => {
            let mut names: Vec<String> = unit.functions(module).into_iter().map(name).collect();
            names.sort();
            format!("{}:{}", step.pass, names.join("+"))
        }
    };
    let ran = timeline.steps().iter().filter(|step| step.skipped.is_none());
    ran.map(describe).collect::<Vec<_>>().join(" ")
}

/// What the steps of one pass did with analyses, each as `kind:analysis`.
fn uses(timeline: &Recording, pass: &str) -> String {
    let steps = timeline.steps().iter().filter(|step| &*step.pass == pass);
    let events = steps.flat_map(|step| &step.analyses);
    let words = events.map(|event| format!("{}:{}", <&str>::from(event.kind), event.analysis));
    words.collect::<Vec<_>>().join(" ")
}

fn remove_unused(editor: &mut Editor, _: &mut PassContext) {
    let first = editor.first(editor.entry()).unwrap();
    editor.remove(first);
}
