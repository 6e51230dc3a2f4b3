//! Optimisation remarks, from a log and from an `.opt.yaml`.

use passlens::log::{Log, LogError, LogReader, RemarkFile};
use passlens::timeline::{Remark, Subject, Timeline};
use passlens_tests::{oracle, read_log};

const SOURCE: &str = "struct Row { char *cells; int width; };
void clear(char *cells, int width) { for (int i = 0; i < width; i++) cells[i] = 0; }
void shift(struct Row *row) {
  for (int i = 0; i < row->width; i++) row->cells[i] += 2;
}
static int twice(int v) { return 2 * v; }
int total(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += twice(a[i]); return s; }
";

const ASKED: [&str; 3] = ["-Rpass=.*", "-Rpass-missed=.*", "-Rpass-analysis=loop|stack|asm"];

/// Standard output and standard error.
fn run(tool: &str, arguments: &[&str], input: &str) -> [String; 2] {
    let output = oracle::attempt(tool, arguments, input.as_bytes());
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

fn clang(mode: &str, flags: &[&str]) -> [String; 2] {
    let fixed = ["-O2", "-gline-tables-only", "-S", "-xc", "-", "-o", "/dev/null", "-mllvm", mode];
    run("clang-22", &[&fixed, flags].concat(), SOURCE)
}

/// The YAML, and a log without remarks.
fn clang_with_yaml(mode: &str) -> [String; 2] {
    clang(mode, &["-fsave-optimization-record", "-foptimization-record-file=-"])
}

fn with_yaml(log: &str, yaml: &str) -> Result<Log, LogError> {
    let (mut reader, mut file) = (LogReader::default(), RemarkFile::default());
    reader.push(log)?;
    for piece in yaml.as_bytes().chunks(61) {
        file.push(std::str::from_utf8(piece).unwrap())?;
    }
    reader.add_remarks(file)?;
    reader.finish()
}

fn placed(log: &Log) -> Vec<(usize, Remark)> {
    let of_step = |step| log.step_remarks(step).into_iter().map(move |remark| (step, remark));
    (0..log.step_count()).flat_map(of_step).collect()
}

/// The pass, function, kind and line of the first remark that holds some words.
fn found<'l>(log: &'l Log, words: &str) -> (&'l str, String, &'static str, u32) {
    let (step, remark) =
        placed(log).into_iter().find(|(_, it)| it.message.contains(words)).unwrap();
    let function = remark.function.unwrap();
    assert!(log.remarks(function, step).contains(&remark));
    let name = log.functions().swap_remove(function.0).name;
    (log.step(step).pass, name, remark.kind, remark.source.unwrap().line)
}

#[test]
fn clangs_remarks_stand_on_their_steps_and_are_never_taken_for_ir() {
    for mode in ["-print-changed", "-print-changed=diff", "-print-after-all", "-print-before-all"] {
        let [log, bare] = [&ASKED[..], &[]].map(|flags| read_log(&clang(mode, flags)[1]).unwrap());
        assert_eq!(
            found(&log, "uncountable"),
            ("LoopVectorizePass", "shift".into(), "analysis", 4)
        );
        assert_eq!(found(&log, "memset"), ("LoopIdiomRecognizePass", "clear".into(), "passed", 2));
        assert_eq!(found(&log, "inlined into"), ("InlinerPass", "total".into(), "passed", 7));
        for subject in log.functions().iter().map(|function| Subject::Function(function.id)) {
            assert_eq!(log.changes(subject), bare.changes(subject), "{mode}");
            for position in log.changes(subject).iter().map(|change| change.step + 1) {
                assert_eq!(log.text(subject, position), bare.text(subject, position), "{mode}");
            }
        }
    }
}

#[test]
fn a_quoted_source_line_goes_with_its_remark_in_every_form() {
    let dump = |pass: &str, step: u8| {
        format!(
            "*** IR Dump After {pass} on loop %l in function f ***\n\
             ; Loop:\nl:\n  %n = add i8 1, {step}\n  br label %l\n"
        )
    };
    let start =
        "*** IR Dump At Start ***\ndefine void @f() {\n  br label %l\nl:\n  br label %l\n}\n";
    for remark in [
        "a.c:3:5: remark: hoisted [-Rpass=licm]\n    3 |   ret = 1;\n      |   ^\n",
        "In file included from b.c:1:\na.c:3:5: remark: hoisted [-Rpass=licm]\n  ret = 1;\n  ^~~\n",
        "\x1b[1ma.c:3:5: \x1b[0;1;34mremark: \x1b[0mhoisted [-Rpass=licm]\n",
        "a.c:3:5: remark: hoisted\na.c:3:5: note: inlined here\n    3 |   ret = 1;\n      |   ^\n",
        "a.c:3:5: warning: hoisted [-Wpass-failed=transform-warning]\n",
        "remark: a.c:3:5: hoisted\n",
        "note: a.c:3:5 licm (success): hoisted\n      \n\n",
    ] {
        let [log, bare] = [remark, ""].map(|remark| {
            read_log(&[start, &dump("A", 1), remark, &dump("LICMPass", 2)].concat()).unwrap()
        });
        let [(1, Remark { message, source: Some(source), .. })] = &placed(&log)[..] else {
            panic!("{remark}")
        };
        assert_eq!(
            (&**message, &*source.file, source.line, source.column),
            ("hoisted", "a.c", 3, 5)
        );
        let subject = Subject::Function(log.functions()[0].id);
        assert_eq!(log.text(subject, 1), bare.text(subject, 1), "{remark}");
    }
}

#[test]
fn opt_does_not_say_the_kind_and_its_yaml_adds_that() {
    let emit = ["-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-"];
    let [module, _] = clang("-print-changed=quiet", &emit);
    let flags = "-O2 -disable-output -print-changed -pass-remarks=.* -pass-remarks-missed=.* \
        -pass-remarks-analysis=.* -pass-remarks-output=-";
    let [yaml, text] = run("opt-22", &flags.split(' ').collect::<Vec<_>>(), &module);
    let [alone, both] = [read_log(&text).unwrap(), with_yaml(&text, &yaml).unwrap()];
    assert_eq!(found(&alone, "uncountable"), ("LoopVectorizePass", "shift".into(), "remark", 4));
    assert_eq!(found(&both, "uncountable"), ("LoopVectorizePass", "shift".into(), "analysis", 4));
    assert_eq!(placed(&both).len(), placed(&alone).len(), "each is kept once");
    assert_eq!(both.stray_remarks(), []);
}

#[test]
fn rustcs_notes_are_remarks() {
    let flags = "- -O --crate-type=lib --emit=asm -o - -Ccodegen-units=1 -Cremark=all \
        -Cdebuginfo=line-tables-only -Cllvm-args=-print-changed";
    let source = "#[no_mangle]\npub fn third(a: &[u8]) -> u8 { a[2] }";
    let log = read_log(&run("rustc", &flags.split(' ').collect::<Vec<_>>(), source)[1]).unwrap();
    // Where it is printed is up to the threads, so it is either on its step or a stray.
    let placed = placed(&log).into_iter().map(|(step, remark)| (remark, Some(step..=step)));
    let mut all = placed.chain(log.stray_remarks().into_iter().map(|it| (it.remark, it.steps)));
    let (remark, steps) = all.find(|(it, _)| it.message.contains("will not be inlined")).unwrap();
    assert_eq!((remark.kind, remark.source.unwrap().line), ("missed", 2));
    assert!(steps.unwrap().any(|step| log.step(step).pass == "InlinerPass"));
}

#[test]
fn rustcs_remarks_may_come_late_and_in_the_middle_of_a_line() {
    let function = |name: &str| format!("define void @{name}() {{\n  ret void\n}}\n");
    let unchanged = |pass: &str, name: &str| {
        format!("*** IR Dump After {pass} on {name} omitted because no change ***\n")
    };
    let text = [
        format!("*** IR Dump At Start ***\n{}{}", function("f"), function("g")),
        unchanged("GVNPass", "f"),
        unchanged("DSEPass", "f").replace("After ", "After note: a.rs:1:2 gvn (missed): one\n\n"),
        unchanged("GVNPass", "g"),
        unchanged("DSEPass", "g"),
        "note: a.rs:1:2 gvn (missed): two\n\n".into(),
    ];
    let log = read_log(&text.concat()).unwrap();
    assert_eq!((log.step_count(), log.step(1).pass), (4, "DSEPass"));
    assert_eq!(found(&log, "one"), ("GVNPass", "f".into(), "missed", 1));
    assert_eq!(log.stray_remarks()[0].steps, Some(0..=2));
}

#[test]
fn a_remark_from_yaml_is_on_its_true_step_or_says_which_it_may_be() {
    let truth = placed(&read_log(&clang("-print-changed", &ASKED)[1]).unwrap());
    let steps_of = |remark: &Remark| -> Vec<usize> {
        let is_it = |it: &Remark| it.message == remark.message && it.function == remark.function;
        truth.iter().filter(|(_, it)| is_it(it)).map(|(step, _)| *step).collect()
    };
    let [yaml, text] = clang_with_yaml("-print-changed");
    for log in [with_yaml(&text, &yaml), read_log(&(text.clone() + &yaml))].map(Result::unwrap) {
        assert_eq!(
            found(&log, "uncountable"),
            ("LoopVectorizePass", "shift".into(), "analysis", 4)
        );
        for (step, remark) in placed(&log).iter().filter(|(_, it)| it.kind != "analysis") {
            assert!(steps_of(remark).contains(step), "{remark:?}");
        }
        let strays = log.stray_remarks();
        assert!(strays.iter().any(|stray| stray.remark.pass.as_deref() == Some("licm")));
        for stray in strays {
            let steps = stray.steps.unwrap();
            assert!(steps_of(&stray.remark).iter().any(|step| steps.contains(step)));
        }
    }
}

#[test]
fn a_quiet_log_does_not_lay_a_missed_remark_at_the_next_change() {
    let [yaml, text] = clang_with_yaml("-print-changed=quiet");
    let printed = read_log(&clang("-print-changed=quiet", &ASKED)[1]);
    for log in [printed, with_yaml(&text, &yaml)].map(Result::unwrap) {
        assert_eq!(found(&log, "vectorized loop").0, "LoopVectorizePass");
        assert!(placed(&log).iter().all(|(_, remark)| remark.kind == "passed"));
        assert!(log.stray_remarks().iter().any(|it| it.remark.message.contains("uncountable")));
        assert!(log.notes().iter().any(|note| note.message.contains("remarks")));
    }
}

#[test]
fn bad_yaml_gets_its_line_and_column() {
    let log = "*** IR Dump After A on f ***\ndefine void @f() {\n  ret void\n}\n";
    let good = "--- !Missed\nPass: a\nFunction: f\n...\n";
    let deep = format!("--- !Missed\nPass: {}\n...\n", "[".repeat(100_000));
    for (bad, line) in [
        ("--- !Missed\nPass: a\nDebugLoc: { File: a.c, Line: x }\n...\n", 3),
        ("--- !Missed\nPass: a\n  Name: [\n...\n", 3),
        ("--- !Missed\nPass: &a b\nName: *a\n...\n", 3),
        ("--- !Missed\nFunction: f\n...\n", 1),
        (&deep, 2),
    ] {
        let beside = with_yaml(log, &[good, bad].concat()).err().unwrap();
        assert_eq!(beside.line_and_column().0, 4 + line, "{beside}");
        let within = read_log(&[log, good, bad].concat()).err().unwrap();
        assert_eq!(within.line_and_column().0, 8 + line, "{within}");
    }
    for other in ["name: CI\n", "just words", "--- !Other\nPass: a\n"] {
        assert!(
            matches!(with_yaml(log, other), Err(LogError::BadRemark { line: 1, .. })),
            "{other}"
        );
    }
    let foreign = with_yaml(log, &good.replace(": f", ": g")).unwrap();
    assert!(foreign.notes().iter().any(|note| note.message.contains("same run")));
}
