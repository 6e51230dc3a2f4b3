//! Random programs under random pipelines. `PASSLENS_SEEDS=0..5000` runs others, and more.

use passlens::interpreter::{self, Checker, Ending, Options, Scope};
use passlens::ir::Dialect;
use passlens::manager::{PassKind, Pipeline, Runner};
use passlens::verdict::Verdict;
use passlens_tests::programs::program;
use passlens_tests::{checked, expressions, module, optimise, oracle, record, remarks, seeds_or};

#[test]
fn random_pipelines_refine_random_programs() {
    let registry = passlens::passes::registry();
    let transforms = registry
        .passes()
        .filter(|info| info.kind == PassKind::Transform && info.dialects.contains(&Dialect::Llvm));
    let names: Vec<&str> = transforms.map(|info| info.name).collect();
    let (mut failures, mut unchecked) = (Vec::new(), 0);
    for seed in seeds_or(0..40) {
        let (text, mut random) = (program(seed), fastrand::Rng::with_seed(seed));
        let mut passes: Vec<&str> = (0..10).map(|_| names[random.usize(..names.len())]).collect();
        match seed % 8 {
            0 => passes = vec!["default"],
            1 => {}
            _ => passes.insert(0, "mem2reg"),
        }
        match outcome(&text, &passes) {
            Ok(is_checked) => unchecked += u64::from(!is_checked),
            Err(_) => failures.push(reduced(seed, text, passes)),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(
        unchecked * 5 <= seeds_or(0..40).count() as u64,
        "{unchecked} programs were not checked"
    );
}

#[test]
fn peephole_rules_refine_random_expressions() {
    let (mut failures, mut changed, mut unchecked) = (Vec::new(), 0, 0);
    for seed in seeds_or(0..40).flat_map(|seed| seed * 40..(seed + 1) * 40) {
        let (text, pass) = (
            expressions::function(seed),
            ["instcombine", "instcombine", "reassociate"][seed as usize % 3],
        );
        let result = optimise(&text, pass);
        if result != passlens::print(&module(&text)) {
            changed += 1;
            match outcome(&text, &[pass]) {
                Ok(is_checked) => unchecked += u64::from(!is_checked),
                Err(fault) => failures.push(format!("{pass}: {fault}\n{text}{result}")),
            }
        }
        if remarks(&record(&text, pass)).iter().any(|remark| remark.contains("did not settle")) {
            failures.push(format!("{pass} does not settle:\n{text}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(unchecked * 10 <= changed, "{unchecked} of {changed} rewrites were not checked");
    assert!(changed > 500, "only {changed} expressions changed");
}

#[test]
fn the_interpreter_prints_what_lli_prints() {
    let mut compared = 0;
    for seed in 1000..1016 {
        let text = program(seed);
        let execution = interpreter::run_main(&module(&text), &Options::default()).unwrap();
        if !matches!(execution.ending, Ending::Undefined(_)) {
            assert_eq!(execution.ending, Ending::Returned("0".into()), "seed {seed}");
            let output = String::from_utf8(execution.output).unwrap();
            assert_eq!((Some(0), output), oracle::behaviour(&text), "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared >= 10, "only {compared} programs are free of undefined behaviour");
}

/// Whether any input counted, or what went wrong.
fn outcome(text: &str, passes: &[&str]) -> Result<bool, String> {
    let Ok(before) = passlens::read(text).into_result() else { return Ok(false) };
    let pipeline = Pipeline::parse(&passes.join(","), &passlens::passes::registry()).unwrap();
    let run = std::panic::AssertUnwindSafe(|| {
        Runner::new(before.clone(), &pipeline, checked()).unwrap().run(&mut ())
    });
    let after = std::panic::catch_unwind(run)
        .map_err(|_| "a pass panics")?
        .map_err(|failure| failure.to_string())?;
    // Read anew, so that what is checked is what is printed.
    let after =
        passlens::read(&passlens::print(&after)).into_result().map_err(|error| error.message)?;
    match Checker::new(&before, &after, Scope::Module).check(before.find("f").unwrap()) {
        verdict @ Verdict::Differs(_) => Err(verdict.to_string()),
        verdict => Ok(matches!(verdict, Verdict::Agrees(_))),
    }
}

/// The failure, with every pass and line left out that it does not need.
fn reduced(seed: u64, mut text: String, mut passes: Vec<&str>) -> String {
    for index in (0..passes.len()).rev() {
        let fewer = [&passes[..index], &passes[index + 1..]].concat();
        if outcome(&text, &fewer).is_err() {
            passes = fewer;
        }
    }
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for index in (0..lines.len()).rev() {
        let mut fewer = lines.clone();
        fewer.remove(index);
        if lines[index].starts_with("  ") && outcome(&fewer.join("\n"), &passes).is_err() {
            lines = fewer;
        }
    }
    text = lines.join("\n");
    format!(
        "; passes: {}\n; seed {seed}: {}\n{text}",
        passes.join(","),
        outcome(&text, &passes).unwrap_err()
    )
}
