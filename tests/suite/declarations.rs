//! What stands outside functions, and what the symbols on a line stand for.

use passlens::diff::Status;
use passlens::verdict::Verdict;
use passlens::workbench::{Input, Query, Report, Tolerance, Workbench};
use passlens_tests::spirv_tools::{compile, disassemble, optimise};

fn report(before: &str, after: &str) -> Report {
    let inputs = [before, after].map(Input::read);
    inputs.iter().for_each(|input| _ = input.judge(Tolerance::Valid).unwrap());
    let query = Query { steps: 0..1, only_changes: true, check: true, ..Query::default() };
    Workbench::of_texts(inputs).report(&query).unwrap()
}

/// The names of the declarations that differ.
fn changed(report: &Report) -> Vec<&str> {
    let differing = report.declarations.iter().filter(|entry| entry.status != Status::Same);
    differing.map(|entry| &*entry.name).collect()
}

/// The lines that went, and those that came.
fn sides(report: &Report) -> [String; 2] {
    ["- ", "+ "]
        .map(|sign| report.text().lines().filter_map(|line| line.strip_prefix(sign)).collect())
}

const MODULE: &str = r#"source_filename = "a.c"
target datalayout = "e"
target triple = "x86_64-pc-linux-gnu"
module asm "nop"
module asm "ret"
$group = comdat any
%row = type { i32, %cell }
%cell = type { i8, i16 }
@limit = global i32 7, comdat($group)
@other = global i32 8
@nick = alias i32, ptr @limit
@.str = private unnamed_addr constant [3 x i8] c"hi\00"
@.words = private unnamed_addr constant [1 x ptr] [ptr @.str]
@.third = private unnamed_addr constant ptr getelementptr inbounds (i16, ptr @limit, i64 1)
declare void @use(ptr) #0
define i32 @read() {
  %v = load i32, ptr @nick
  ret i32 %v
}
define void @pass(ptr %p) {
  call void @use(ptr @.words) #1
  call void @use(ptr @.third)
  %at = getelementptr [2 x %row], ptr %p, i64 1
  store i8 0, ptr %at, !alias.scope !3
  store i8 1, ptr %p, !alias.scope !4
  store i8 2, ptr %p, !noalias !3
  ret void
}
attributes #0 = { nounwind }
attributes #1 = { cold }
!llvm.module.flags = !{!5}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
!5 = !{i32 1, !"wchar_size", i32 4}
"#;

#[test]
fn each_kind_of_declaration_is_compared() {
    for (old, new, name) in [
        ("\"e\"", "\"E\"", "target datalayout"),
        ("x86_64", "i686", "target triple"),
        ("\"nop\"\nmodule asm \"ret\"", "\"ret\"\nmodule asm \"nop\"", "module asm"),
        ("comdat any", "comdat largest", "$group"),
        ("i32 8", "i32 9", "other"),
        ("@other = global", "@other = weak global", "other"),
        ("@other = global i32 8\n", "", "other"),
        ("i32, ptr @limit\n", "i32, ptr @other\n", "nick"),
        ("{ nounwind }", "{ nounwind willreturn }", "use"),
        ("i32 4}", "i32 2}", "!llvm.module.flags wchar_size"),
    ] {
        assert_eq!(changed(&report(MODULE, &MODULE.replace(old, new))), [name], "{new}");
    }
}

#[test]
fn names_numbers_and_order_are_no_change() {
    let moved = "@other = global i32 8\n";
    let other = [
        ("a.c", "b.c"),
        ("@.str", "@.str.9"),
        ("@.words", "@0"),
        ("%cell", "%cell.2"),
        ("#0", "#7"),
        (") #1", ") cold"),
        ("!1", "!11"),
        (moved, ""),
    ];
    let other = other.iter().fold(MODULE.to_owned(), |text, (old, new)| text.replace(old, new));
    assert_eq!(report(MODULE, &(other + moved)).text(), "No function changed.\n");
}

#[test]
fn what_a_bare_function_lacks_is_taken_to_be_the_same() {
    let function = "define void @f() {\n  call void @g() #0\n  ret void\n}\n";
    let whole = format!("{function}declare void @g()\nattributes #0 = {{ cold }}");
    assert_eq!(report(function, &whole).text(), "No function changed.\n");
}

#[test]
fn a_changed_line_shows_what_changed() {
    for (old, new, shown) in [
        ("{ cold }", "{ hot }", ["@.words) cold", "@.words) hot"]),
        (
            "c\"hi",
            "c\"ho",
            ["@.words) ; @.str = [3 x i8] c\"hi", "@.words) ; @.str = [3 x i8] c\"ho"],
        ),
        (
            "inbounds (i16",
            "inbounds (i8",
            ["@.third) ; @.third = ptr getelementptr inbounds (i16", "(i8"],
        ),
        (
            "inbounds (i16",
            "(i16",
            ["@.third) ; @.third = ptr getelementptr inbounds", "getelementptr (i16"],
        ),
        (
            "i8, i16 }",
            "i8, i64 }",
            ["i64 1 ; %cell = type { i8, i16 }", "i64 1 ; %cell = type { i8, i64 }"],
        ),
        (
            "!noalias !3",
            "!noalias !4",
            ["!noalias !3 ; !1 = distinct", "!noalias !4 ; !2 = distinct"],
        ),
    ] {
        let sides = sides(&report(MODULE, &MODULE.replace(old, new)));
        assert!(sides[0].contains(shown[0]) && sides[1].contains(shown[1]), "{sides:#?}");
    }
}

#[test]
fn a_long_table_shows_its_change_and_little_else() {
    let table = |odd: usize| {
        let entries: Vec<_> =
            (0..5000).map(|at| format!("i32 {}", at + usize::from(at == odd))).collect();
        format!("@t = constant [5000 x i32] [{}]", entries.join(", "))
    };
    let [old, new] = sides(&report(&table(5000), &table(3000)));
    assert!(old.contains("i32 3000") && !new.contains("i32 3000") && new.len() < 300, "{new}");
}

#[test]
fn the_address_of_a_block_is_that_block() {
    let text = |[a, b]: [&str; 2], [first, second]: [&str; 2]| {
        format!(
            "@table = constant [2 x ptr] [ptr blockaddress(@f, %{a}), ptr blockaddress(@f, %{b})]
            define i8 @f(i1 %c) {{
              %to = select i1 %c, ptr blockaddress(@f, %{a}), ptr blockaddress(@f, %{b})
              indirectbr ptr %to, [label %{first}, label %{second}]
            {first}: ret i8 1
            {second}: ret i8 2
            }}"
        )
    };
    let original = text(["x", "y"], ["x", "y"]);
    assert_eq!(report(&original, &text(["p", "q"], ["p", "q"])).text(), "No function changed.\n");
    let swapped = report(&original, &text(["y", "x"], ["x", "y"]));
    assert_eq!(
        (changed(&swapped), swapped.functions[0].diff.status),
        (vec!["table"], Status::Changed)
    );
}

#[test]
fn the_functions_that_reach_a_changed_global_are_checked() {
    let edited = report(MODULE, &MODULE.replace("global i32 7", "global i32 6"));
    let read = edited.functions.iter().find(|finding| finding.diff.name == "read").unwrap();
    assert_eq!(read.diff.status, Status::Same);
    assert!(matches!(read.verdict, Some(Verdict::Differs(_))), "{:?}", read.verdict);
    assert!(report(MODULE, &MODULE.replace("i32 8", "i32 9")).functions.is_empty());
}

#[test]
fn functions_that_are_paired_under_other_names_are_checked() {
    let function = |name, constant| {
        format!("define i8 @{name}(i8 %x) {{ %y = add i8 %x, {constant}  ret i8 %y }}")
    };
    let verdict = |after: &str| report(&function("src", 1), after).functions.remove(0).verdict;
    assert!(matches!(verdict(&function("tgt", 2)), Some(Verdict::Differs(_))));
    assert!(matches!(verdict(&function("tgt", 1)), Some(Verdict::Proved(_) | Verdict::Agrees(_))));
}

const SHADER: &str = "#version 450
layout(local_size_x = 4) in;
layout(constant_id = 1) const uint STEP = 3;
layout(binding = 2) buffer Data { uint first; uint second; } data;
void main() { if (data.first > 1) data.second += STEP; else data.second = min(data.first, 9); }";

#[test]
fn the_modes_and_decorations_of_a_shader_are_compared() {
    let original = disassemble(&compile(SHADER, "comp", &[]), &[]);
    for (old, new, name, shown) in [
        ("LocalSize 4", "LocalSize 8", "OpExecutionMode LocalSize", "LocalSize 8"),
        ("Binding 2", "Binding 5", "data", "Binding 5"),
        ("1 Offset 4", "1 Offset 16", "data", "1 Offset 16"),
        (
            "OpSpecConstant %uint 3",
            "OpSpecConstant %uint 6",
            "STEP",
            "%STEP ; %STEP = OpSpecConstant %uint 6",
        ),
    ] {
        let report = report(&original, &original.replace(old, new));
        assert_eq!(changed(&report), [name]);
        assert!(sides(&report)[1].contains(shown), "{}", report.text());
    }
}

#[test]
fn the_ids_of_a_shader_and_the_order_of_its_blocks_are_no_change() {
    let binary = optimise(&compile(SHADER, "comp", &[]), &["--strip-debug", "--compact-ids"]);
    let original = disassemble(&binary, &["--raw-id", "--no-indent"]);
    let mut blocks: Vec<String> = vec![String::new()];
    for line in original.lines() {
        blocks.extend(line.ends_with("OpLabel").then(String::new));
        blocks.last_mut().unwrap().extend([line, "\n"]);
    }
    blocks.swap(2, 3);
    let swapped = passlens_tests::spirv_tools::assemble(&blocks.concat(), "vulkan1.1");
    let renumbered =
        disassemble(&optimise(&swapped, &["--compact-ids"]), &["--raw-id", "--no-indent"]);
    assert_ne!(renumbered, original);
    assert_eq!(report(&original, &renumbered).text(), "No function changed.\n");
}
