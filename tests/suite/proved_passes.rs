//! Our passes under our own prover, on random functions. `PASSLENS_SEEDS=0..100000` runs more, and
//! `--nocapture` shows the counts.

use std::collections::BTreeMap;

use fastrand::Rng;
use passlens::interpreter::{Checker, Scope};
use passlens::ir::{BinaryOp, Dialect, Editor, Instruction, Module, Opcode, Type};
use passlens::manager::{PassContext, PassInfo, PassKind, Pipeline, Registry, Runner};
use passlens::verdict::{Proof, Verdict};
use passlens_tests::functions::function;
use passlens_tests::{checked, module, seeds_or, verdict};

#[test]
fn random_pipelines_refine_random_functions() {
    let registry = passlens::passes::registry();
    let transforms = registry
        .passes()
        .filter(|it| it.kind == PassKind::Transform && it.dialects.contains(&Dialect::Llvm));
    let names: Vec<&str> = transforms.map(|info| info.name).collect();
    let (mut counts, mut failures) = (BTreeMap::<&str, u64>::new(), Vec::new());
    for seed in seeds_or(0..150) {
        let (before, mut random) = (module(&function(seed)), Rng::with_seed(seed));
        let mut passes: Vec<&str> =
            (0..random.usize(1..8)).map(|_| names[random.usize(..names.len())]).collect();
        passes.insert(
            random.usize(..=passes.len()),
            ["instcombine", "default", "sccp", "mem2reg"][seed as usize % 4],
        );
        let after = transformed(&before, &passes.join(","), &registry);
        let word = match passlens::print(&before) == passlens::print(&after) {
            true => "unchanged",
            false => verdict(&before, &after, "f").word(),
        };
        *counts.entry(word).or_default() += 1;
        if word == "differs" {
            failures
                .push(format!("; seed {seed}\n{}", first_wrong_step(before, &passes, &registry)));
        }
    }
    println!("{counts:?}");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(counts["proved"] * 2 > counts.values().sum(), "{counts:?}");
}

#[test]
fn a_planted_wrong_rule_is_caught() {
    fn select_to_and(editor: &mut Editor, _: &mut PassContext) {
        for id in editor.instructions().collect::<Vec<_>>() {
            let old = editor.shared(id);
            if old.opcode == Opcode::Select
                && old.ty == Type::I1
                && editor.as_integer(old.operands[2]) == Some(0)
            {
                editor.rewrite(
                    id,
                    Instruction::binary(BinaryOp::And, old.ty, old.operands[0], old.operands[1]),
                );
            }
        }
    }
    let mut registry = passlens::passes::registry();
    registry.register(PassInfo::function("select-to-and", "Is wrong", |_| select_to_and)).unwrap();
    let is_caught = |seed| {
        let before = module(&function(seed));
        let after = transformed(&before, "select-to-and", &registry);
        passlens::print(&before) != passlens::print(&after)
            && matches!(verdict(&before, &after, "f"), Verdict::Differs(_))
    };
    assert!((0..2000).any(is_caught));
}

/// The interpreter is the oracle here: it shares no code with the prover.
#[test]
fn no_mutant_is_both_proved_and_refuted() {
    #[rustfmt::skip]
    const CHANGES: [(&str, &str); 22] = [
        (" add i", " add nsw i"), (" sub i", " sub nuw i"), (" nsw ", " nuw "), (" or i", " or disjoint i"),
        (" lshr ", " ashr "), (" ult ", " ule "), (" sgt ", " ugt "), (" undef", " poison"), (" 0", " undef"),
        (" 1,", " 2,"), ("%a", "%b"), ("%p", "%q"), ("ptr %s", "ptr %t"), ("ptr @g", "ptr %q"), ("noundef ", ""),
        ("i8 %a,", "i8 noundef %a,"), ("ptr %p,", "ptr readonly %p,"), ("getelementptr i8", "getelementptr inbounds i8"),
        ("  store ", "  ; "), ("  call void ", "  ; "), ("i1 false)", "i1 true)"), ("@touch(ptr ", "@touch(ptr nonnull "),
    ];
    let (mut proved, mut refuted, registry) = (0, 0, passlens::passes::registry());
    for seed in seeds_or(0..150) {
        let (before, mut random) = (module(&function(seed)), Rng::with_seed(seed));
        let text = passlens::print(&transformed(
            &before,
            ["dce", "default"][seed as usize % 2],
            &registry,
        ));
        let body = text.find("define").unwrap();
        let places = CHANGES
            .iter()
            .flat_map(|(old, new)| text.match_indices(old).map(move |(at, _)| (at, old, new)));
        let places: Vec<_> = places.filter(|(at, ..)| *at > body).collect();
        let (at, old, new) = places[random.usize(..places.len())];
        let mutant = [&text[..at], new, &text[at + old.len()..]].concat();
        let Ok(after) = passlens::read(&mutant).into_result() else { continue };
        let ids = [&before, &after].map(|module| module.find("f").unwrap());
        let tested = Checker::new(&before, &after, Scope::Module).check(ids[0]);
        let is_proved =
            matches!(passlens::prover::prove([&before, &after], ids), Proof::Complete(_));
        let is_refuted = matches!(tested, Verdict::Differs(_));
        assert!(!(is_proved && is_refuted), "seed {seed} {tested}\n{}\n{mutant}", function(seed));
        (proved, refuted) = (proved + u32::from(is_proved), refuted + u32::from(is_refuted));
    }
    println!("{proved} proved, {refuted} refuted");
    assert!(proved >= 20 && refuted >= 15, "{proved} proved, {refuted} refuted");
}

/// Read anew, so that what is checked is what is printed.
fn transformed(before: &Module, passes: &str, registry: &Registry) -> Module {
    let pipeline = Pipeline::parse(passes, registry).unwrap();
    let after = Runner::new(before.clone(), &pipeline, checked()).unwrap().run(&mut ());
    module(&passlens::print(&after.unwrap_or_else(|failure| panic!("{passes}: {failure}"))))
}

fn first_wrong_step(before: Module, passes: &[&str], registry: &Registry) -> String {
    let pipeline = Pipeline::parse(&passes.join(","), registry).unwrap();
    let runner = Runner::new(before, &pipeline, checked()).unwrap();
    let mut timeline = runner.timeline();
    runner.run(&mut timeline).unwrap();
    for row in 0..timeline.row_count() {
        let [before, after] = [row, row + 1].map(|position| timeline.module_at(position));
        if let verdict @ Verdict::Differs(_) = verdict(&before, &after, "f") {
            let [before, after] = [before, after].map(|it| {
                passlens::print_function(&it, it.function(it.find("f").unwrap()).unwrap())
            });
            return format!("; step {row} of {passes:?}: {verdict}\n{before}{after}");
        }
    }
    format!("; no one step of {passes:?} differs")
}
