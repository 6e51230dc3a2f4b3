//! Levels, nesting, requirements, and passes that break their word.

use passlens::analysis::{Dominators, Level};
use passlens::diff::{Comparison, DiffOptions, Status};
use passlens::ir::{Instruction, Name};
use passlens::manager::{PassKind, Preserves};

use super::*;

#[test]
fn a_function_manager_finishes_one_function_first_and_skips_declarations() {
    let together = "dce:main sccp:main dce:even sccp:even dce:odd sccp:odd dce:leaf sccp:leaf";
    assert_eq!(order(&run(&with([]), "dce,sccp", |_| {})), together);
    let apart = order(&run(&with([]), "function(dce),function(sccp)", |_| {}));
    assert!(apart.starts_with("dce:main dce:even dce:odd dce:leaf sccp:main"));
}

#[test]
fn levels_nest_and_callees_come_first() {
    let timeline = run(&with([]), "cgscc(function-attrs,function(dce)),globaldce", |_| {});
    let order = order(&timeline).replace("dce:odd dce:even", "dce:even dce:odd");
    assert_eq!(
        order,
        "function-attrs:leaf dce:leaf function-attrs:even+odd dce:even dce:odd \
         function-attrs:main dce:main globaldce:module"
    );
    let step = timeline.steps().iter().find(|step| &*step.pass == "dce").unwrap();
    assert_eq!(*step.nesting, [Level::Module, Level::Scc, Level::Function]);
}

#[test]
fn passes_say_what_they_are() {
    let registry = with([]);
    let traits =
        |name| registry.pass(name).map(|info| (info.kind, info.cfg_only, info.skippable)).unwrap();
    assert_eq!(traits("dominators"), (PassKind::Analysis, true, true));
    assert_eq!(traits("verify"), (PassKind::Analysis, false, false));
    assert_eq!(traits("dce"), (PassKind::Transform, false, true));
}

#[test]
fn requirements_run_first_and_name_what_triggered_them() {
    let timeline = on_main(&with([]), "licm");
    let ran = timeline.steps().iter().filter(|step| step.skipped.is_none());
    let ran: Vec<String> = ran
        .map(|step| format!("{}<{}", step.pass, step.triggered_by.as_deref().unwrap_or("")))
        .collect();
    assert_eq!(
        ran.join(" "),
        "cfg<dominators dominators<loops loops<loop-simplify loop-simplify<licm lcssa<licm alias<licm licm<"
    );
}

#[test]
fn a_cycle_of_requirements_is_named() {
    let registry = with([
        pass("first", |_, _| {}).requires(&["second"]),
        pass("second", |_, _| {}).requires(&["third"]),
        pass("third", |_, _| {}).requires(&["second"]),
    ]);
    let error = Pipeline::parse("dce,first", &registry).err().unwrap();
    assert_eq!(error.message, "passes require each other in a cycle: second -> third -> second");
    assert_eq!(error.span.range(), 4..9);
}

#[test]
fn a_pass_is_held_to_what_it_declares() {
    let split = |editor: &mut Editor, _: &mut PassContext| {
        editor.split_block(editor.terminator(editor.entry()), Name::None);
    };
    let registry = with([
        pass("splits", split).preserves(Preserves::Cfg),
        pass("writes", remove_unused).read_only(),
        pass("asks", |editor, context| drop(context.get::<Dominators>(editor))),
    ]);
    for (name, message) in [
        ("splits", "it declares that it preserves the CFG, but changed it"),
        ("writes", "it is an analysis, but changed the IR"),
        ("asks", "it asked for 'dominators' without requiring it"),
    ] {
        let failure = attempt(&registry, name, RunOptions::default()).1.unwrap();
        assert_eq!(failure.to_string(), format!("'{name}' failed: {message}"));
    }
}

#[test]
fn invalid_ir_names_the_pass_and_the_last_good_version_stays() {
    let registry = with([pass("breaks", |editor, _| {
        let ret = editor.returns().next().unwrap();
        editor.rewrite(ret, Instruction::ret(None));
    })]);
    let (timeline, failure) = attempt(&registry, "dce,breaks,sccp", passlens_tests::checked());
    let failure = failure.unwrap();
    assert_eq!((failure.pass.as_deref(), failure.row), (Some("breaks"), Some(1)));
    assert!(failure.message.starts_with("it left invalid IR in @main, block %next"));
    let main = timeline.start().find("main").unwrap();
    let status = |rows| {
        Comparison::new(&timeline, rows).function(main, DiffOptions::default()).unwrap().status
    };
    assert_eq!([status(0..1), status(1..3)], [Status::Changed, Status::Same]);

    let unattributed = attempt(&registry, "breaks", RunOptions::default()).1.unwrap();
    assert_eq!(unattributed.pass, None, "the result is verified even without verify-each");
}

#[test]
fn a_run_can_stop_and_resume() {
    let pipeline = Pipeline::parse("dce,sccp", &with([])).unwrap();
    let mut runner =
        Runner::new(passlens_tests::module(MODULE), &pipeline, RunOptions::default()).unwrap();
    let (mut timeline, mut progress) = (runner.timeline(), Vec::new());
    while runner.step(&mut timeline).unwrap() {
        progress.push((runner.progress() * 8.0).round() as u32);
    }
    assert_eq!(progress, [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(order(&timeline), order(&run(&with([]), "dce,sccp", |_| {})));
}
