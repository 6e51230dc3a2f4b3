//! Assembly, judged by the successor lists of the last machine IR.

use std::collections::{BTreeMap, BTreeSet};

use passlens::diff::GraphDiff;
use passlens::timeline::{Subject, Timeline};
use passlens::workbench::{Input, Tolerance};
use passlens_tests::drawn::{self, captioned_edges, changed, messages, renumbered};
use passlens_tests::{mutation, oracle, path, properties, read_log};

const EXPLORER: &str = include_str!("../samples/assembly/explorer.s");
const AARCH64: &str = include_str!("../samples/assembly/aarch64.s");
const RISCV: &str = include_str!("../samples/assembly/riscv.s");
const NOTHING: [&str; 0] = [];

const STYLES: [(&str, &str); 6] = [
    ("x86_64-linux-gnu", "-relocation-model=pic"),
    ("x86_64-linux-gnu", "-x86-asm-syntax=intel"),
    ("x86_64-apple-macos", "-asm-verbose"),
    ("aarch64-linux-gnu", "-asm-verbose=false"),
    ("arm64-apple-macos", "-asm-verbose"),
    ("riscv64-linux-gnu", "-relocation-model=pic"),
];

/// The assembly of a program, and what `llc` prints on standard error.
fn llc(program: &str, target: &str, flags: &[&str]) -> [String; 2] {
    let (source, target) = (path("programs").join(program), format!("--target={target}"));
    let arguments = ["-O2", "-g", "-S", "-emit-llvm", &target, source.to_str().unwrap(), "-o", "-"];
    let output = oracle::attempt("llc-22", flags, &oracle::run("clang-22", &arguments, b""));
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

fn diff(text: &str, function: &str) -> GraphDiff {
    drawn::diff("assembly", [text; 2], function)
}

/// By the numbers that machine IR gives the blocks.
fn numbered_edges(diff: &GraphDiff) -> BTreeMap<String, Vec<String>> {
    let name = |block: usize| match &*diff.blocks[block].label {
        _ if block == 0 => "0".to_owned(),
        label if label.contains("BB") => label.rsplit('_').next().unwrap().into(),
        label => label.strip_prefix("bb.").map_or(label, |it| it.split('.').next().unwrap()).into(),
    };
    let mut edges: BTreeMap<_, _> = (0..diff.blocks.len()).map(|it| (name(it), vec![])).collect();
    for edge in &diff.edges {
        edges.get_mut(&name(edge.from)).unwrap().push(name(edge.to));
    }
    edges
}

/// Assembly labels only some blocks, so paths through the others count as edges.
fn paths(edges: &BTreeMap<String, Vec<String>>, ends: &BTreeSet<&String>) -> BTreeSet<[String; 2]> {
    let mut found = BTreeSet::new();
    for from in ends {
        let (mut work, mut seen) = (edges[*from].clone(), BTreeSet::new());
        while let Some(next) = work.pop() {
            if ends.contains(&next) {
                found.insert([from.to_string(), next]);
            } else if seen.insert(next.clone()) {
                work.extend(edges[&next].clone());
            }
        }
    }
    found
}

#[test]
fn each_function_has_the_edges_of_its_last_machine_ir() {
    for (target, flag) in STYLES {
        for (program, count) in [("branches.c", 7), ("unwinding.cpp", 2)] {
            let [text, log] = llc(program, target, &[flag, "-print-after=stack-frame-layout"]);
            let dumps: Vec<_> = log.split("# Machine code for function ").skip(1).collect();
            assert_eq!(dumps.len(), count);
            for dump in dumps {
                let name = dump.split(':').next().unwrap();
                let end = dump.find("# ***").unwrap_or(dump.len());
                let dump = format!("# Machine code for function {}", &dump[..end]);
                let listed = numbered_edges(&drawn::diff("machine IR", [&dump; 2], name));
                let drawn = numbered_edges(&diff(&text, name));
                let ends = drawn.keys().filter(|block| listed.contains_key(*block)).collect();
                assert_eq!(paths(&drawn, &ends), paths(&listed, &ends), "{name} {target} {flag}");
            }
        }
    }
}

#[test]
fn renumbering_is_no_change_and_another_constant_is_one() {
    for (target, flag) in STYLES {
        let [text, _] = llc("branches.c", target, &[flag]);
        let prefixes = ["LBB3_", "LCPI0_", "LJTI", "Ltmp", "Lpcrel_hi", ".str."];
        let other = prefixes.iter().fold(text.clone(), |text, prefix| renumbered(&text, prefix));
        assert_eq!(changed([&text, &other]), NOTHING, "{target}");
        let mut differing = changed([&text, &text.replace("\"three\"", "\"four\"")]);
        differing.sort();
        assert_eq!(differing, ["[module]", "run"], "{target}");
        assert_eq!(diff(&text, "scale").blocks[0].source_lines, [10], "{target}");
    }
}

#[test]
fn gcc_has_the_same_graph_in_both_syntaxes_with_its_cold_parts() {
    let source = path("programs/branches.c");
    let [att, intel] = ["-masm=att", "-masm=intel"].map(|syntax| {
        let flags = ["-O2", "-g", "-S", syntax, source.to_str().unwrap(), "-o", "-"];
        let text = String::from_utf8(oracle::run("gcc", &flags, b"")).unwrap();
        assert!(text.contains("run.cold:"));
        diff(&text, "run")
    });
    assert_eq!(captioned_edges(&att), captioned_edges(&intel));
    let is_entered = |block| att.edges.iter().any(|edge| edge.to == block);
    assert!((1..att.blocks.len()).all(is_entered));
    assert!(att.edges.iter().any(|it| it.label_after == "13"));
}

#[test]
fn text_that_no_installed_compiler_prints_has_its_edges() {
    let count = ["entry .L2 T", "entry next1 F", "next1 .L3 0", "next1 .L5 1", "next1 .L7 2"];
    for (text, name) in [(EXPLORER, "count(int, char const*)"), (AARCH64, "count")] {
        let edges = captioned_edges(&diff(text, name));
        assert_eq!(edges, [&count[..], &[".L3 .L3 T", ".L3 .L2 F"]].concat());
    }
    let length = ["entry 1 (1)", "1 (1) 1 (3) T", "1 (1) next2 F", "next2 1 (1)", "1 (3) done T"];
    let edges = captioned_edges(&diff(RISCV, "length"));
    assert_eq!(edges, [&length[..], &["1 (3) next4 F", "next4 done"]].concat());
    let pasted =
        format!("\u{feff}```asm\n{EXPLORER}```\n").replace('\n', "\r\n").replace("    ", "\t");
    assert_eq!(changed([EXPLORER, &pasted]), NOTHING);
}

#[test]
fn each_edit_shows_where_it_is() {
    const COUNT: &str = "count(int, char const*)";
    for (old, new, place) in [
        ("imul    edi, edi", "imul    rdi, rdi", "square(int)"),
        ("add     eax, 3", "add     eax, 4", COUNT),
        (".L3\n        .quad   .L5", ".L5\n        .quad   .L3", COUNT),
        ("say(char const*, int)", "say(char const*, long)", COUNT),
        ("call    abort", "call    exit", COUNT),
    ] {
        assert_eq!(changed([EXPLORER, &EXPLORER.replace(old, new)]), [place], "{new}");
    }
    let reworded = drawn::diff("assembly", [EXPLORER, &EXPLORER.replace("odd", "even")], COUNT);
    assert!(
        passlens::render::text(&reworded)
            .contains("+   mov edi, OFFSET FLAT:.LC0 ; .string \"even")
    );
}

#[test]
fn each_label_on_a_datum_stands_for_its_bytes() {
    let text = ".text\nf:\n mov eax, .LC0\n ret\n.section .rodata\n.LC0:\n.LC1:\n .long 1\n";
    assert!(changed([text, &text.replace(".long 1", ".long 2")]).contains(&"f".to_owned()));
}

#[test]
fn a_call_that_may_not_return_invents_no_loop_and_is_noted() {
    let text = "f:\n js .L3\n.L1:\n testl %esi, %esi\n je .L2\n retq\n.L2:\n callq die\n\
        .L3:\n negl %edi\n jmp .L1\n";
    assert!(!captioned_edges(&diff(text, "f")).contains(&".L2 .L3".into()));
    assert!(matches!(&messages(text)[..], [(8, note)] if note.contains("does not tell")));
    let returning = format!("{text}die:\n retq\n");
    assert!(captioned_edges(&diff(&returning, "f")).contains(&".L2 .L3".into()));
    assert_eq!(messages(&returning), []);
    let unlabelled_pad = diff("f:\n call __cxa_throw\n mov rdi, rax\n call _Unwind_Resume\n", "f");
    assert_eq!((unlabelled_pad.blocks.len(), unlabelled_pad.edges.len()), (2, 0));
}

#[test]
fn other_instruction_sets_and_other_languages_are_not_taken() {
    for target in
        ["armv7-linux-gnueabihf", "powerpc64le-linux", "mips64-linux", "s390x-linux", "wasm32"]
    {
        let [text, _] = llc("loops.c", target, &[]);
        let refusal = Input::read(&text).refusal(Tolerance::Drawable).unwrap();
        assert!(refusal.message.contains("x86-64, AArch64 and RISC-V"), "{target}: {refusal}");
    }
    for text in [
        "entry:\n  call void @f()\n  ret void\n",
        "loop:\n  br label %loop\n",
        "int f(int a0) {\n  return a0;\n}\n",
        "fn f(x0: u8) -> u8 {\n    x0\n}\n",
        "Note:\ncall me when the build is done\n",
    ] {
        assert_ne!(Input::read(text).language(), "assembly", "{text}");
    }
}

#[test]
fn a_fault_is_located_and_the_rest_is_drawn() {
    assert_eq!(
        messages(&AARCH64.replace("bhi\t.L2", "bhi\t.L9")),
        [(6, ".L9 is not defined".into())]
    );
    assert_eq!(
        messages(&AARCH64.replace("\tret", "\t?ret")),
        [(24, "this is no instruction".into())]
    );
    let cut = messages(&EXPLORER[..EXPLORER.find("mov     edi, edi").unwrap()]);
    assert!(matches!(&cut[..], [(6, warning)] if warning.contains("ends before")), "{cut:?}");
}

#[test]
fn assembly_is_the_last_step_of_a_machine_log() {
    for target in ["x86_64-linux-gnu", "arm64-apple-macos"] {
        let [text, dumps] = llc("branches.c", target, &["-print-after=block-placement"]);
        for banner in ["# *** IR Dump After Assembly Printer ***\n", ""] {
            let log = read_log(&format!("{dumps}{banner}{text}")).unwrap();
            let last = log.step_count() - 1;
            assert_eq!((log.step(last).pass, log.functions().len()), ("Assembly Printer", 7));
            for function in log.functions() {
                let subject = Subject::Function(function.id);
                assert_eq!(log.changes(subject).last().unwrap().step, last);
                let listing = log.listing(subject, last + 1, Default::default()).unwrap();
                assert_eq!(listing.blocks.len(), diff(&text, &function.name).blocks.len());
                assert!(listing.source_file().is_some() && !listing.incomplete);
            }
        }
        let cut_off = read_log(&format!("{dumps}{}", &text[..1000])).unwrap();
        assert_eq!(cut_off.step_count(), 7);
    }
}

#[test]
fn mutated_texts_and_logs_hold_their_properties() {
    let [text, dumps] = llc("unwinding.cpp", "x86_64-linux-gnu", &["-print-after=block-placement"]);
    let code = &text[..text.find("\t.section\t.debug").unwrap()];
    let log = format!("{dumps}{code}\t.ident\t\"\"\n");
    assert!(properties::log(&log));
    for seed in passlens_tests::seeds_or(0..16) {
        let random = &mut fastrand::Rng::with_seed(seed);
        for text in [EXPLORER, AARCH64, RISCV, code] {
            properties::text(&mutation::text(&mutation::text(text, random), random));
        }
        if seed % 8 == 0 {
            properties::log(&mutation::text(&log, random));
        }
    }
}
