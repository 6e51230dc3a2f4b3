//! The cache of analyses.

use std::cell::Cell;

use passlens::analysis::{
    Analyses, Analysis, CallGraph, Cfg, Dominators, Liveness, Loops, Subject,
};
use passlens::ir::Changes;
use passlens::manager::Preserves;

use super::*;

#[test]
fn results_are_cached_for_each_unit() {
    let timeline = run(&with([]), "mem2reg,mem2reg", |_| {});
    let events = timeline.steps().iter().flat_map(|step| &step.analyses);
    let computed = events
        .filter(|event| event.analysis == "dominators" && <&str>::from(event.kind) == "computed");
    assert_eq!(computed.count(), 4);
}

#[test]
fn a_transform_keeps_what_it_preserves() {
    // `loops` rests on `dominators`, which rests on `cfg`.
    for (preserves, dropped) in [
        (Preserves::Nothing, vec!["cfg", "dominators", "liveness", "loops"]),
        (Preserves::Only(&["cfg"]), vec!["dominators", "liveness", "loops"]),
        (Preserves::Cfg, vec!["liveness"]),
        (Preserves::AllExcept(&["dominators"]), vec!["dominators", "liveness", "loops"]),
        // Liveness reads the instructions that it changed, whatever it claims.
        (Preserves::All, vec!["liveness"]),
    ] {
        let timeline = on_main(
            &with([pass("edit", remove_unused).preserves(preserves)]),
            "loops,liveness,edit",
        );
        let said = uses(&timeline, "edit");
        let mut found: Vec<&str> =
            said.split(' ').filter_map(|word| word.strip_prefix("dropped:")).collect();
        found.sort();
        assert_eq!(found, dropped, "{preserves:?}");
    }
}

#[test]
fn a_transform_that_changes_nothing_drops_nothing() {
    let timeline = on_main(&with([pass("idle", |_, _| {})]), "loops,liveness,idle");
    assert_eq!(uses(&timeline, "idle"), "");
}

#[test]
fn a_pass_forces_and_drops_results_with_their_dependents() {
    let registry = with([pass("juggle", |editor, context| {
        context.force::<Loops>(editor);
        context.drop::<Dominators>(editor);
        context.force::<Cfg>(editor);
    })]);
    let said = uses(&on_main(&registry, "juggle"), "juggle");
    assert!(said.starts_with("computed:cfg computed:dominators computed:loops "), "{said}");
    assert!(said.contains("dropped:dominators") && said.contains("dropped:loops"), "{said}");
    assert!(!said.contains("dropped:cfg"), "{said}");
}

#[test]
fn a_pass_reads_the_result_of_an_enclosing_level() {
    let log = Log::default();
    let shared = log.clone();
    let registry = with([pass("look", move |editor, context| {
        let graph = context.enclosing::<CallGraph>(editor.module());
        shared
            .borrow_mut()
            .push(format!("{:?}", graph.map(|graph| graph.is_recursive(editor.id()))));
    })]);
    on_main(&registry, "look");
    run(&registry, "require<call-graph>,look", |_| {});
    assert_eq!(*log.borrow(), ["None", "Some(false)", "Some(true)", "Some(true)", "Some(false)"]);
}

#[test]
fn a_result_lives_until_it_is_dropped() {
    let log = Log::default();
    let shared = log.clone();
    let registry = with([pass("watch", move |editor, context| {
        let result = Rc::downgrade(&context.force::<Liveness>(editor));
        shared.borrow_mut().push(result.strong_count().to_string());
        context.drop::<Liveness>(editor);
        shared.borrow_mut().push(result.strong_count().to_string());
    })]);
    on_main(&registry, "watch");
    assert_eq!(*log.borrow(), ["1", "0"]);
}

/// Counts instructions, but claims to read only control flow.
#[derive(PartialEq)]
struct Misdeclared(usize);

impl Analysis for Misdeclared {
    const NAME: &'static str = "misdeclared";
    const READS: Changes = Changes::CONTROL_FLOW;

    fn compute(subject: Subject, _: &mut Analyses) -> Misdeclared {
        Misdeclared(subject.function().instruction_count())
    }
}

#[test]
fn the_test_mode_catches_a_stale_result() {
    let registry = with([PassInfo::analysis::<Misdeclared>("")]);
    let failure = attempt(&registry, "misdeclared,dce", passlens_tests::checked()).1.unwrap();
    assert_eq!(
        failure.to_string(),
        "'dce' failed: after it, the cached result of 'misdeclared' differs from a fresh one"
    );
}

#[test]
fn nested_time_is_counted_once() {
    thread_local!(static NOW: Cell<f64> = const { Cell::new(0.0) });
    #[derive(PartialEq)]
    struct Slow;
    impl Analysis for Slow {
        const NAME: &'static str = "slow";
        const READS: Changes = Changes::CONTROL_FLOW;
        fn compute(_: Subject, _: &mut Analyses) -> Slow {
            NOW.set(NOW.get() + 100.0);
            Slow
        }
    }
    let registry = with([
        pass("required", |_, _| NOW.set(NOW.get() + 10.0)),
        pass("timed", |editor, context| {
            context.force::<Slow>(editor);
            NOW.set(NOW.get() + 1.0);
        })
        .requires(&["required"]),
    ]);
    let timeline = run(&registry, "timed", |options| {
        options.only_functions = vec!["main".into()];
        options.clock = Some(Rc::new(|| NOW.get()));
    });
    let ran = timeline.steps().iter().filter(|step| step.skipped.is_none());
    let times: Vec<_> = ran.map(|step| (step.milliseconds, step.total_milliseconds())).collect();
    assert_eq!(times, [(10.0, 10.0), (1.0, 101.0)]);
}
