//! Source positions from each kind of debug information, against where the test's source has its code.

use std::rc::Rc;

use passlens::diff::Status;
use passlens::manager::Pipeline;
use passlens::render::View;
use passlens::workbench::{Drawing, Folding, Input, Workbench};
use passlens_tests::{checked, module, oracle, read_log, spirv_tools};

const SOURCE: &str = "static int square(int v) {
  return v * v;
} int fail(void);
int area(int side) {
  int unused = side + 7;
  if (side < 0)
    return fail();
  return square(side);
}
";

fn clang(flags: &[&str]) -> std::process::Output {
    let arguments = [&["-S", "-xc", "-", "-o", "-"], flags].concat();
    oracle::attempt("clang-22", &arguments, SOURCE.as_bytes())
}

fn ir(flags: &[&str]) -> String {
    String::from_utf8(clang(&[&["-emit-llvm"], flags].concat()).stdout).unwrap()
}

fn log(flags: &[&str]) -> Workbench {
    let flags: Vec<&str> = flags.iter().flat_map(|flag| ["-mllvm", flag]).collect();
    let printed = clang(&[&["-O2", "-g", "-emit-llvm"], &flags[..]].concat()).stderr;
    Workbench::new(read_log(&String::from_utf8(printed).unwrap()).unwrap())
}

fn drawn(workbench: &Workbench, name: &str) -> Rc<Drawing> {
    workbench.draw(workbench.find(name).unwrap(), workbench.all_steps(), Folding::OFF).unwrap()
}

/// The position of the first line after that holds some text.
fn position(drawing: &Drawing, text: &str) -> String {
    let lines = drawing.whole().blocks.iter().flat_map(|block| &block.lines);
    let line = lines.filter_map(|line| line.after.as_ref()).find(|line| line.text.contains(text));
    line.unwrap().position.as_ref().unwrap().to_string()
}

fn run(text: &str, passes: &str) -> Workbench {
    let pipeline = Pipeline::parse(passes, &passlens::passes::registry()).unwrap();
    Workbench::of_run(module(text), &pipeline, checked()).unwrap()
}

#[test]
fn a_line_is_followed_through_our_passes() {
    let text = ir(&["-g", "-O1", "-Xclang", "-disable-llvm-passes"]);
    let drawing = drawn(&run(&text, "mem2reg,inline,dce"), "area");
    assert_eq!(position(&drawing, "mul"), "<stdin>:2:12, inlined at <stdin>:8:10");
    let returning = drawing.whole().blocks.iter().find(|block| block.source_lines == [7]).unwrap();
    assert_eq!(returning.note.as_deref(), Some("<stdin>:7"));

    let code = drawing.source_code(&[("<stdin>".into(), SOURCE.into())]).unwrap();
    assert_eq!(code.lines.len(), 9);
    assert_eq!(code.lines[4].text.as_deref(), Some("  int unused = side + 7;"));
    let statuses = [1, 2, 4].map(|index| code.lines[index].status);
    assert_eq!(statuses, [Some(Status::Added), None, Some(Status::Removed)]);
    assert_eq!(drawing.loss_of_source_line(5).unwrap().pass, "dce");
    assert_eq!(drawing.loss_of_source_line(6), None);
    assert_eq!(drawing.code_of_source_line(View::After, 2).len(), 1);
    assert!(!drawing.source_code(&[]).unwrap().has_text);
}

#[test]
fn embedded_source_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("area.c");
    std::fs::write(&file, SOURCE.replace("side + 7;", "side + 7; // \"größer\", \\n")).unwrap();
    let flags = ["-g", "-gembed-source", "-S", "-emit-llvm", file.to_str().unwrap(), "-o", "-"];
    let text = String::from_utf8(oracle::run("clang-22", &flags, b"")).unwrap();
    let code = drawn(&run(&text, "mem2reg"), "area").source_code(&[]).unwrap();
    let line = code.lines.iter().find(|line| line.number == 5).unwrap();
    assert_eq!(line.text.as_deref(), Some("  int unused = side + 7; // \"größer\", \\n"));
}

#[test]
fn a_log_has_lines_only_where_it_prints_them() {
    for flag in ["-print-inst-debug-locs", "-print-module-scope"] {
        let drawing = drawn(&log(&["-print-changed=quiet", flag]), "area");
        assert_eq!(position(&drawing, "mul"), "<stdin>:2:12, inlined at <stdin>:8:10", "{flag}");
        assert_eq!(drawing.source_advice(), None);
        assert_eq!(drawing.loss_of_source_line(5).unwrap().pass, "EarlyCSEPass", "{flag}");
    }
    let drawing = drawn(&log(&["-print-changed=quiet"]), "area");
    assert!(drawing.source_code(&[]).is_none());
    assert!(drawing.source_advice().unwrap().contains("-print-inst-debug-locs"));
}

#[test]
fn the_dump_of_a_loop_keeps_its_lines() {
    let define = "define void @f() {\nentry:\n  br label %loop, !dbg !1 ; a.c:1:1\n";
    let repeat = |call| format!("loop:\n{call}  br label %loop, !dbg !2 ; a.c:2:1\n");
    let text = format!(
        "*** IR Dump After A on f ***\n{define}{}}}\n\
         *** IR Dump After B on loop %loop in function f ***\n\n; Loop:\n{}",
        repeat(""),
        repeat("  call void @g(), !dbg !3 ; a.c:3:1\n")
    );
    let drawing = drawn(&Workbench::new(read_log(&text).unwrap()), "f");
    assert_eq!([position(&drawing, "call"), position(&drawing, "br")], ["a.c:3:1", "a.c:1:1"]);
}

#[test]
fn a_dump_without_metadata_loses_no_line() {
    // The module at the start has its metadata, and the functions printed after it do not.
    let workbench = log(&["-print-changed"]);
    let area = workbench.find("area").unwrap();
    let mut placed = 0;
    for step in workbench.timeline().steps_of(area) {
        let drawing = workbench.draw(area, step..step + 1, Folding::OFF).unwrap();
        let lines = drawing.source_code(&[]).into_iter().flat_map(|code| code.lines);
        let counts: Vec<[usize; 2]> = lines.map(|line| line.instructions).collect();
        let has_code = [0, 1].map(|side| counts.iter().any(|count| count[side] > 0));
        assert_eq!(has_code, [drawing.source_advice().is_none(); 2], "step {step}");
        assert!(drawing.loss_of_source_line(8).is_none(), "step {step}");
        placed += usize::from(has_code[0]);
    }
    assert!(placed > 0);
}

#[test]
fn positions_in_a_log_change_no_step() {
    let outcomes = |flags: &[&str]| {
        let workbench = log(flags);
        workbench.rows(None).unwrap().iter().map(|row| row.outcome()).collect::<Vec<_>>()
    };
    assert_eq!(
        outcomes(&["-print-changed", "-print-inst-debug-locs"]),
        outcomes(&["-print-changed"])
    );
}

#[test]
fn machine_code_has_its_lines() {
    let flags =
        ["-O2", "-g", "--target=x86_64-linux-gnu", "-mllvm", "-print-after=virtregrewriter"];
    let printed = String::from_utf8(clang(&flags).stderr).unwrap();
    let drawing = drawn(&Workbench::new(read_log(&printed).unwrap()), "area");
    assert_eq!(position(&drawing, "IMUL"), "<stdin>:2:12, inlined at <stdin>:8:10");
}

#[test]
fn a_shader_has_its_lines_and_its_text_in_either_form() {
    let shader = "#version 450\nlayout(location = 0) in float x;\nlayout(location = 0) out float y;\n\
        void main() {\n  float t = x * x;\n  y = t + x;\n}\n";
    for flag in ["-g", "-gVS"] {
        let input = Input::read_binary(&spirv_tools::compile(shader, "frag", &[flag]));
        let drawing = drawn(&Workbench::of_texts([input.clone(), input]), "main");
        assert!(position(&drawing, "OpFMul").ends_with(":5"), "{flag}");
        assert!(position(&drawing, "OpFAdd").ends_with(":6"), "{flag}");
        let code = drawing.source_code(&[]).unwrap();
        let line = code.lines.iter().find(|line| line.number == 6).unwrap();
        assert_eq!(line.text.as_deref(), Some("  y = t + x;"), "{flag}");
    }
}
