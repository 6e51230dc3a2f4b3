//! Choosing what runs.

use super::*;

fn ran_on_main(change: impl FnOnce(&mut RunOptions)) -> String {
    let timeline = run(&with([]), "dce,sccp,verify,simplifycfg", |options| {
        options.only_functions = vec!["main".into()];
        change(options);
    });
    order(&timeline).replace(":main", "")
}

#[test]
fn passes_are_skipped_by_name_or_from_a_point_but_not_the_unskippable() {
    assert_eq!(ran_on_main(|_| {}), "dce sccp verify simplifycfg");
    assert_eq!(ran_on_main(|options| options.skip = vec!["sccp".into()]), "dce verify simplifycfg");
    assert_eq!(ran_on_main(|options| options.skip_from = Some("sccp".into())), "dce verify");
    assert_eq!(ran_on_main(|options| options.skip_after = Some("sccp".into())), "dce sccp verify");
}

#[test]
fn options_that_make_no_sense_are_errors() {
    let refusal = |change: fn(&mut RunOptions)| {
        let (pipeline, mut options) =
            (Pipeline::parse("sccp,verify", &with([])).unwrap(), RunOptions::default());
        change(&mut options);
        Runner::new(passlens_tests::module(MODULE), &pipeline, options).err().unwrap().message
    };
    assert_eq!(
        refusal(|options| options.skip = vec!["verify".into()]),
        "'verify' cannot be skipped"
    );
    assert_eq!(
        refusal(|options| options.skip = vec!["scp".into()]),
        "'scp' is not in the pipeline, so it cannot be skipped; did you mean 'sccp'?"
    );
    assert_eq!(
        refusal(|options| options.only_functions = vec!["leef".into()]),
        "there is no function 'leef'; did you mean 'leaf'?"
    );
}

#[test]
fn only_the_chosen_functions_change_at_every_level() {
    let timeline = run(&with([]), "dce,function-attrs,ipsccp,instnamer", |options| {
        options.only_functions = vec!["leaf".into()];
    });
    let changed = |name| timeline.is_edited(timeline.start().find(name).unwrap(), 0..4);
    assert_eq!(["main", "even", "odd", "leaf"].map(changed), [false, false, false, true]);
}

#[test]
fn a_run_stops_after_so_many_steps() {
    let timeline = run(&with([]), "dce,sccp", |options| options.stop_after = Some(3));
    assert_eq!(order(&timeline), "dce:main sccp:main dce:even");
}

#[test]
fn optnone_is_ignored_with_a_note_unless_it_is_honoured() {
    let text = "define void @f() noinline optnone { %unused = add i8 1, 1  ret void }";
    let timeline = passlens_tests::record(text, "dce");
    assert!(!passlens_tests::result(&timeline).contains("%unused"));
    assert!(passlens_tests::remarks(&timeline)[0].contains("marked optnone"));

    let mut options = RunOptions::default();
    options.honour_optnone = true;
    let runner = Runner::new(
        passlens_tests::module(text),
        &Pipeline::parse("dce", &with([])).unwrap(),
        options,
    );
    assert!(passlens::print(&runner.unwrap().run(&mut ()).unwrap()).contains("%unused"));
}
