//! Logs as they really come: behind time stamps, of several files, or with passes left out.

use std::collections::BTreeSet;

use passlens::diff::{Comparison, DiffOptions, LineStatus, Side};
use passlens::listing::Part;
use passlens::log::{Log, LogError};
use passlens::timeline::{ChangeKind, Subject, Timeline};
use passlens::workbench::Workbench;
use passlens_tests::{oracle, path, read_log, spirv_tools};

fn clang_log(language: &str, source: &str, flags: &[&str]) -> String {
    let arguments = [&["-O2", "-S", "-emit-llvm", language, "-", "-o", "-"], flags].concat();
    String::from_utf8(oracle::attempt("clang-22", &arguments, source.as_bytes()).stderr).unwrap()
}

fn loops_log(flag: &str) -> String {
    clang_log("-xc", &std::fs::read_to_string(path("programs/loops.c")).unwrap(), &["-mllvm", flag])
}

/// Each step that changed something, as the command lists it.
fn outcomes(text: &str) -> Vec<String> {
    let workbench = Workbench::new(read_log(text).unwrap());
    let rows = workbench.rows(None).unwrap().into_iter().filter(|row| !row.changes.is_empty());
    rows.map(|row| format!("{}: {}", row.step.pass, row.outcome())).collect()
}

fn dump(pass: &str, name: &str, instruction: &str) -> String {
    format!(
        "*** IR Dump After {pass} on {name} ***\ndefine void @{name}() {{\n  {instruction}\n  ret void\n}}\n"
    )
}

fn body_changes(log: &Log) -> Vec<(String, bool)> {
    let changes = log
        .functions()
        .into_iter()
        .flat_map(|function| log.changes(Subject::Function(function.id)));
    let bodies = changes.filter(|change| change.kind == ChangeKind::Body);
    bodies.map(|change| (log.step(change.step).pass.to_owned(), change.is_uncertain)).collect()
}

#[test]
fn a_time_stamp_or_an_indent_makes_no_difference() {
    for flag in ["-print-changed", "-print-changed=cdiff"] {
        let plain = loops_log(flag);
        let prefixes: [fn(usize) -> String; 4] = [
            |at| format!("2026-03-04T05:06:{:02}.{at:07}Z ", at % 60),
            |at| format!("#12 {}.{} ", at / 7, at % 7),
            |at| format!("[{:>5}s] ", at),
            |_| "    ".into(),
        ];
        for prefix in prefixes {
            let lines = plain.lines().enumerate().map(|(at, line)| format!("{}{line}", prefix(at)));
            let stamped: String = lines.map(|line| format!("{}\n", line.trim_end())).collect();
            assert_eq!(outcomes(&stamped), outcomes(&plain), "{flag} {}", prefix(3));
        }
    }
}

#[test]
fn names_with_escapes_and_demangled_names_are_followed() {
    let source = std::fs::read_to_string(path("programs/loops.c")).unwrap();
    let plain = outcomes(&loops_log("-print-changed"));
    let escaped = outcomes(&clang_log(
        "-xc",
        &source.replace("grid", "größe"),
        &["-mllvm", "-print-changed"],
    ));
    assert_eq!(escaped.join("\n").replace("größe", "grid"), plain.join("\n"));

    let overloads = "int f(int a, int b) { return a + b; } float f(float a) { return a * 2; }";
    let mangled = clang_log("-xc++", overloads, &["-mllvm", "-print-changed"]);
    let demangle = |text: &str| text.replace("_Z1fii", "f(int, int)").replace("_Z1ff", "f(float)");
    assert_eq!(outcomes(&demangle(&mangled)).join("\n"), demangle(&outcomes(&mangled).join("\n")));
}

#[test]
fn text_in_a_string_is_never_renumbered_and_a_name_always_is() {
    let changes =
        |old: &str, new: &str| outcomes(&(dump("A", "f", old) + &dump("B", "f", new))).len();
    assert_eq!(changes(r#"call void asm "svc #1", ""()"#, r#"call void asm "svc #2", ""()"#), 1);
    assert_eq!(changes(r#"call void asm "x !1", ""()"#, r#"call void asm "x !2", ""()"#), 1);
    assert_eq!(changes("call void @g() #1, !dbg !1", "call void @g() #2"), 0);
    assert_eq!(changes("%1 = alloca i8", "%slot = alloca i8"), 0);
}

#[test]
fn whole_modules_show_new_attributes_metadata_and_globals() {
    let module = |pass: &str, [global, group, node]: [&str; 3]| {
        format!(
            "*** IR Dump After {pass} on [module] ***\n; ModuleID = 'a'\n@g = global i8 {global}\n\
             define i8 @f() {{\n  call void @f() #0\n  %v = load i8, ptr @g, !range !0\n  ret i8 %v\n}}\n\
             attributes #0 = {{ {group} }}\n!0 = !{{i8 0, i8 {node}}}\n"
        )
    };
    let states = [
        ["1", "cold", "5"],
        ["2", "cold", "5"],
        ["2", "hot", "5"],
        ["2", "hot", "6"],
        ["2", "hot", "6"],
    ];
    let dumps =
        ["A", "B", "C", "D", "E"].iter().zip(states).map(|(pass, state)| module(pass, state));
    assert_eq!(outcomes(&dumps.collect::<String>()), ["B: outside functions", "C: @f", "D: @f"]);
}

#[test]
fn the_work_of_passes_that_were_left_out_is_marked() {
    let alone = read_log(&loops_log("-print-after=instcombine")).unwrap();
    let changes = body_changes(&alone);
    assert!(
        changes.len() > 2 && changes.iter().all(|(_, is_uncertain)| *is_uncertain),
        "{changes:?}"
    );
    assert!(alone.notes().iter().any(|note| note.message.contains("-print-before=NAME")));

    let source = std::fs::read_to_string(path("programs/loops.c")).unwrap();
    let many = "-print-after=sroa,early-cse,instcombine,gvn,loop-unroll";
    let numbered = clang_log("-xc", &source, &["-mllvm", many, "-mllvm", "-print-pass-numbers"]);
    let truth =
        body_changes(&read_log(&clang_log("-xc", &source, &["-mllvm", "-print-changed"])).unwrap());
    let truth: BTreeSet<_> = truth.into_iter().map(|(pass, _)| pass).collect();
    let changes = body_changes(&read_log(&numbered).unwrap());
    assert!(changes.iter().any(|(_, is_uncertain)| *is_uncertain));
    assert!(
        changes.iter().all(|(pass, is_uncertain)| *is_uncertain || truth.contains(pass)),
        "{changes:?}"
    );
}

#[test]
fn a_pass_that_deleted_its_loop_is_not_said_to_have_changed_nothing() {
    let source = "int f(int n) { int s = 0; for (int i = 0; i < n; i++) s += 2; return s; }";
    // Only the second prints the function again after such a pass.
    for (flag, outcome) in
        [("-print-changed", "not printed"), ("-print-after-all", "@f (maybe earlier)")]
    {
        let text = clang_log("-xc", source, &["-mllvm", flag]);
        let line = text
            .lines()
            .position(|line| line.contains("LoopDeletion") && line.contains("invalidated"));
        let workbench = Workbench::new(read_log(&text).unwrap());
        let rows = workbench.rows(None).unwrap();
        let at = rows.iter().position(|row| row.step.line == line.map(|line| line + 1)).unwrap();
        assert_eq!(rows[at].outcome(), outcome, "{flag}");
        let next = rows[at..].iter().flat_map(|row| &row.changes).next().unwrap();
        assert!(next.change.is_uncertain, "{flag}");
    }
}

#[test]
fn namesakes_in_two_modules_stay_two_functions() {
    let sources = [("x * 3", "one"), ("x ^ (x >> 2)", "two")].map(|(body, name)| {
        format!(
            "int puts(const char *);
            __attribute__((noinline)) static int helper(int x) {{ return {body}; }}
            int {name}(int x) {{ puts(\"\"); return helper(x); }}"
        )
    });
    for flag in ["-print-changed", "-print-changed=quiet", "-print-after-all"] {
        let logs = [0, 1].map(|at| {
            clang_log("-xc", &sources[at], &["-mllvm", flag]).replace("'-'", &format!("'{at}.c'"))
        });
        let apart = logs.iter().flat_map(|log| body_changes(&read_log(log).unwrap()));
        let together = read_log(&logs.concat()).unwrap();
        assert_eq!(body_changes(&together), apart.collect::<Vec<_>>(), "{flag}");
        assert_eq!(Workbench::new(together).find_all("helper").unwrap().len(), 2, "{flag}");
    }
}

#[test]
fn a_log_without_anything_to_show_says_why() {
    let flags = ["-mllvm", "-print-changed", "-mllvm", "-filter-print-funcs=f"];
    let filtered = clang_log("-xc++", "int f(int x) { return x + x; }", &flags);
    assert_eq!(read_log(&filtered).err(), Some(LogError::AllFiltered));
    let packed = oracle::run("gzip", &[], filtered.as_bytes());
    assert!(
        read_log(&String::from_utf8_lossy(&packed)).err().unwrap().to_string().contains("gzip")
    );
}

#[test]
fn the_history_of_an_inlined_call_ends_there() {
    let source = "#include <vector>
        static int square(int x) { return x * x; }
        extern \"C\" int sum(const std::vector<int> &v) { int s = 0; for (int e : v) s += square(e); return s; }";
    for names in ["-fdiscard-value-names", "-fno-discard-value-names"] {
        let log = read_log(&clang_log("-xc++", source, &[names, "-mllvm", "-print-changed=quiet"]))
            .unwrap();
        let sum = Subject::Function(
            log.functions().iter().find(|function| function.name == "sum").unwrap().id,
        );
        let step = log
            .changes(sum)
            .iter()
            .find(|change| log.step(change.step).pass == "InlinerPass")
            .unwrap()
            .step;
        let pair = Comparison::new(&log, step..step + 1).pair(sum, DiffOptions::default()).unwrap();
        let before = pair.listing(Side::Before).unwrap();
        let calls: Vec<_> = (0..before.lines.len())
            .filter(|at| before.lines[*at].text.string.contains("@_Z"))
            .collect();
        assert_eq!(calls.len(), 6);
        for call in calls {
            let last = log.history(sum, step, before.lines[call].anchor).events.pop().unwrap();
            assert_eq!(
                (last.step, &*last.what),
                (step, "removed"),
                "{}",
                before.lines[call].text.string
            );
            let mut lines = pair.diff().blocks.into_iter().flat_map(|block| block.lines);
            let shown =
                lines.find(|line| line.anchor == pair.anchor(Side::Before, Part::Line(call)));
            assert_eq!(shown.unwrap().status, LineStatus::Removed);
        }
    }
}

#[test]
fn new_ids_in_a_shader_are_no_change() {
    let binary = spirv_tools::compile(include_str!("../shaders/textures.frag"), "frag", &[]);
    let passes =
        ["--strip-debug", "--ssa-rewrite", "--compact-ids", "--eliminate-dead-code-aggressive"];
    let arguments = [&passes[..], &["--print-all", "-", "-o", "-"]].concat();
    let log = oracle::attempt(&spirv_tools::tool("spirv-opt"), &arguments, &binary).stderr;
    let passes: Vec<String> = outcomes(&String::from_utf8(log).unwrap());
    let passes: Vec<&str> =
        passes.iter().map(|outcome| outcome.split(':').next().unwrap()).collect();
    assert_eq!(passes, ["ssa-rewrite", "eliminate-dead-code-aggressive"]);
}
