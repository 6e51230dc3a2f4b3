//! Finding steps by the lines that they bring and take away, and by the names of their passes.

use std::collections::BTreeSet;

use passlens::log::{is_pass_called, pass_name_holds};
use passlens::timeline::Subject;
use passlens::workbench::Workbench;
use passlens_tests::{oracle, path, read_log, record, spirv_tools};

/// A log in which each step leaves `@f` with these instructions.
fn log_of(bodies: &[&str]) -> Workbench {
    let dumps = bodies.iter().enumerate().map(|(index, body)| {
        format!(
            "*** IR Dump After P{index} on f ***\ndefine void @f() {{\n  {body}\n  ret void\n}}\n"
        )
    });
    Workbench::new(read_log(&dumps.collect::<String>()).unwrap())
}

/// Each step, with how many lines came and how many went.
fn found(workbench: &Workbench, text: &str) -> Vec<[usize; 3]> {
    let sightings = workbench.search(text, None).unwrap();
    sightings.iter().map(|it| [it.step, it.came.len(), it.went.len()]).collect()
}

#[test]
fn a_line_that_only_changes_has_neither_come_nor_gone() {
    let log = log_of(&[
        "%1 = add i8 1, 2 ; square",
        "%2 = call i8 @_ZN3geo6squareEi(i8 1)",
        "%7 = tail call fastcc i8 @_ZN3geo6squareEi(i8 noundef 2)",
        "%7 = call i8 @_ZN3geo6squareEl(i8 2)",
        "call void @\"?square@geo@@YAHH@Z\"()",
        "call void @_RNvNtCs1234_4core9panicking18panic_bounds_check()",
    ]);
    assert_eq!(found(&log, "square"), [[1, 1, 0], [3, 1, 1], [4, 1, 1], [5, 0, 1]]);
    assert_eq!(found(&log, "geo::square(int)"), [[1, 1, 0], [3, 0, 1], [4, 1, 0], [5, 0, 1]]);
    assert_eq!(found(&log, "@geo::square(long"), [[3, 1, 0], [4, 0, 1]]);
    assert_eq!(found(&log, "panicking::panic_bounds"), [[5, 1, 0]]);
    for nothing in ["", " ", "é", "\n", "Square"] {
        assert_eq!(found(&log, nothing), [[0; 3]; 0], "{nothing:?}");
    }
}

/// The lines that come and go must add up to those that each version has.
fn assert_adds_up(workbench: &Workbench, text: &str) {
    let (timeline, sightings) = (workbench.timeline(), workbench.search(text, None).unwrap());
    assert!(!sightings.is_empty(), "{text}");
    for subject in timeline.functions().iter().map(|function| Subject::Function(function.id)) {
        let count = |position| {
            let printed = timeline.text(subject, position).unwrap_or_default();
            printed.lines().filter(|line| line.split(';').next().unwrap().contains(text)).count()
        };
        for step in timeline.changes(subject).iter().map(|change| change.step) {
            let sighting = sightings.iter().find(|it| (it.subject, it.step) == (subject, step));
            let [came, went] = sighting.map_or([0, 0], |it| [it.came.len(), it.went.len()]);
            assert_eq!(count(step) + came, count(step + 1) + went, "{text} at step {step}");
        }
    }
}

#[test]
fn the_search_agrees_with_the_text_of_every_version() {
    // A function of this size keeps the fragments of its loops unspliced.
    let loops = (0..12)
        .map(|at| format!("for (int i = 0; i < n; i++) a{}[i] = {at} * (i & {at});", at % 2));
    let source = format!("void f(char *a0, char *a1, int n) {{ {} }}", loops.collect::<String>());
    let flags = ["-O1", "-S", "-emit-llvm", "-xc", "-", "-o", "-", "-mllvm", "-print-changed"];
    let printed = oracle::attempt("clang-22", &flags, source.as_bytes()).stderr;
    let log = Workbench::new(read_log(&String::from_utf8(printed).unwrap()).unwrap());
    for text in ["memset", "store", "zext"] {
        assert_adds_up(&log, text);
    }

    let emit = ["-O0", "-S", "-emit-llvm", "-xc", "-", "-o", "-"];
    let module = oracle::run("clang-22", &emit, &std::fs::read(path("programs/loops.c")).unwrap());
    let run = Workbench::new(record(&String::from_utf8(module).unwrap(), "mem2reg,simplifycfg"));
    assert_adds_up(&run, "phi");

    let shader = std::fs::read_to_string(path("shaders/inlining.spvasm")).unwrap();
    let binary = spirv_tools::assemble(&shader, spirv_tools::environment(&shader));
    let printed = oracle::attempt(
        &spirv_tools::tool("spirv-opt"),
        &["-O", "--print-all", "-", "-o", "-"],
        &binary,
    );
    let log = Workbench::new(read_log(&String::from_utf8(printed.stderr).unwrap()).unwrap());
    assert_adds_up(&log, "OpFunctionCall");
}

#[test]
fn each_pass_of_llvms_pipeline_is_found_by_its_name_there() {
    let module = b"define void @f() {\n br label %l\nl:\n call void @f()\n br label %l\n}";
    let pipeline =
        oracle::run("opt-22", &["-O3", "-print-pipeline-passes", "-disable-output"], b"");
    let pipeline = String::from_utf8(pipeline).unwrap();
    // The loop manager runs two passes that no pipeline lists.
    let listed = pipeline.trim().split([',', '(', ')', '<']);
    let names: BTreeSet<&str> = listed.chain(["lcssa", "loop-simplify"]).collect();
    let printed = oracle::attempt("opt-22", &["-O3", "-print-changed", "-disable-output"], module);
    let log = Workbench::new(read_log(&String::from_utf8(printed.stderr).unwrap()).unwrap());
    let passes: BTreeSet<&str> =
        log.all_steps().map(|step| log.timeline().step(step).pass).collect();
    assert!(passes.len() > 60);
    let is_named =
        |pass: &&str| names.iter().filter(|name| is_pass_called(pass, name)).count() == 1;
    let unnamed = passes.iter().filter(|pass| !pass.contains("Analysis") && !is_named(pass));
    assert_eq!(unnamed.collect::<Vec<_>>(), [&""; 0]);

    assert!(is_pass_called("Greedy Register Allocator (greedy)", "greedy"));
    assert!(!is_pass_called("LoopVectorizePass", "vector"));
    assert!(pass_name_holds("PromotePass", "mem2") && !pass_name_holds("PromotePass", "vec"));
}

#[test]
fn a_log_opens_on_the_first_change_to_code_that_the_user_wrote() {
    let dump = |pass: &str, name: &str, line: &str| {
        format!(
            "*** IR Dump After {pass} on {name} ***\ndefine void @{name}(ptr %p) {{\n  {line}\n  ret void\n}}\n"
        )
    };
    let (theirs, mine) = ("_ZSt3minIiERKT_S2_S2_", "_Z4mineSt6vectorIiSaIiEE");
    let text = [
        dump("A", theirs, "store i8 0, ptr %p"),
        dump("B", theirs, "store i8 1, ptr %p"),
        dump("A", mine, "store i8 0, ptr %p, align 1"),
        dump("C", mine, "store i8 0, ptr %p, align 4"),
        dump("D", mine, "store i8 2, ptr %p, align 4"),
    ];
    let workbench = Workbench::new(read_log(&text.concat()).unwrap());
    assert_eq!(workbench.opening(), Some((workbench.find(mine).unwrap(), 4)));
}
