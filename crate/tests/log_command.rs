//! The command on logs and folders, as a user runs it beside a compiler.

use std::process::Command;

use passlens::log::LogReader;
use passlens::workbench::Workbench;
use serde_json::{Value, json};

const SOURCE: &str = "namespace grid {
struct Row { char *cells; int width; };
void clear(char *cells, int width) { for (int i = 0; i < width; i++) cells[i] = 0; }
void shift(Row &row) {
  for (int i = 0; i < row.width; i++) row.cells[i] += 2;
}
static int twice(int v) { return 2 * v; }
int odd(int v) { return twice(v) + 1; }
void scale(float *values, int *count) { for (int i = 0; i < *count; i++) values[i] *= 2; }
}
";

/// A folder to work in, with `a.cpp`.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.write("a.cpp", SOURCE);
        desk
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let program = words.next().unwrap().replace("passlens", env!("CARGO_BIN_EXE_passlens"));
        let mut command = Command::new(program);
        command
            .args(words)
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command
    }

    /// The exit status, standard output and standard error.
    fn attempt(&self, line: &str) -> (i32, String, String) {
        let output = self.command(line).output().unwrap();
        let [out, said] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (output.status.code().unwrap(), out, said)
    }

    fn run(&self, line: &str) -> String {
        let (status, out, said) = self.attempt(line);
        assert_eq!(status, 0, "{line}: {said}");
        out
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json"))).unwrap()
    }

    /// Compiles `a.cpp` with more flags, and keeps its log.
    fn log(&self, name: &str, flags: &str) {
        let line = format!("clang-22 -O2 -c a.cpp -mllvm -print-changed {flags}");
        self.write(name, self.attempt(line.trim()).2);
    }
}

/// The pass and the remark that holds some words.
fn remark(listed: &Value, words: &str) -> (Value, Value) {
    let found = listed["steps"].as_array().unwrap().iter().find_map(|step| {
        let mut remarks = step["remarks"].as_array().unwrap().iter();
        let remark = remarks.find(|remark| remark["message"].as_str().unwrap().contains(words))?;
        Some((step["pass"].clone(), remark.clone()))
    });
    found.unwrap_or_else(|| panic!("no remark holds {words}"))
}

#[test]
fn remarks_are_listed_from_the_log_or_from_the_yaml_beside_it() {
    let desk = Desk::new();
    desk.log("printed.log", "-Rpass-analysis=loop-vectorize");
    desk.log("a.log", "-fsave-optimization-record");
    for files in ["printed.log", "a.log a.opt.yaml"] {
        let message = "loop not vectorized: Cannot vectorize uncountable loop";
        assert_eq!(
            remark(&desk.json(&format!("passlens log {files}")), "uncountable"),
            (
                json!("LoopVectorizePass"),
                json!({"function": "_ZN4grid5shiftERNS_3RowE", "kind": "analysis", "message": message,
                    "file": "a.cpp", "line": 5, "column": 3, "pass": "loop-vectorize"})
            )
        );
        let text = desk.run(&format!("passlens log {files} --function grid::shift"));
        assert!(text.contains("LoopVectorizePass: no change\n          a.cpp:5:3: analysis"));
    }
    assert!(desk.run("passlens log a.log a.opt.yaml").contains("(one of steps "));
    desk.write("bad.yaml", "--- !Missed\nPass: a\nDebugLoc: { Line: x }\n");
    let (status, _, said) = desk.attempt("passlens log a.log bad.yaml");
    assert!(status == 1 && said.contains("bad.yaml:3:19: "), "{said}");
}

#[test]
fn a_log_may_be_packed_with_gzip() {
    let desk = Desk::new();
    desk.log("a.log", "");
    let listed = desk.run("passlens log a.log");
    desk.run("gzip a.log");
    assert_eq!(desk.run("passlens log a.log.gz"), listed);
    desk.write("cut.gz", &desk.read("a.log.gz")[..2000]);
    let (status, _, said) = desk.attempt("passlens log cut.gz");
    assert!(status == 1 && said.contains("cannot read cut.gz"), "{said}");
}

#[test]
fn steps_are_found_by_their_lines_and_their_pass_and_their_ir_is_printed() {
    let desk = Desk::new();
    desk.log("a.log", "");
    let found = &desk.json("passlens log a.log --find llvm.memset")["steps"][0];
    assert_eq!(found["pass"], "LoopIdiomRecognizePass");
    assert_eq!(found["found"][0]["function"], "_ZN4grid5clearEPci");
    assert!(found["found"][0]["came"][0].as_str().unwrap().starts_with("call void @llvm.memset"));
    let text = desk.run("passlens log a.log --find twice(int) --function grid::odd");
    assert!(text.contains("InlinerPass: @grid::odd(int)\n-         %2 = call"), "{text}");

    let step = found["step"].as_u64().unwrap();
    let ir = |step| desk.run(&format!("passlens log a.log --step {step} --format ir"));
    assert!(ir(step).starts_with("define") && ir(step).contains("memset"));
    assert!(!ir(step - 1).contains("memset") && !ir(step).contains("#999999"));
    assert_eq!(ir(0).matches("define ").count(), 5);
    assert_eq!(desk.run("passlens log a.log --pass loop-idiom --format ir"), ir(step));

    let [short, long] = ["loop-idiom", "LoopIdiomRecognizePass"]
        .map(|name| desk.run(&format!("passlens log a.log --pass {name}")));
    assert!(short == long && short.lines().count() == 3, "{short}");
    let whole = desk.run(&format!("passlens log a.log --step 1..{step} --function grid::clear"));
    assert!(whole.contains("alloca") && whole.contains("memset"), "{whole}");
    for usage in ["--pass nothing", "--step 9..2", "--step 1..99999", "--step 0"] {
        assert_eq!(desk.attempt(&format!("passlens log a.log {usage}")).0, 2, "{usage}");
    }
}

/// The entry of the function whose name holds a word.
fn function<'v>(listed: &'v Value, word: &str) -> &'v Value {
    let mut functions = listed["functions"].as_array().unwrap().iter();
    functions.find(|function| function["name"].as_str().unwrap().contains(word)).unwrap()
}

#[test]
fn two_logs_say_where_each_function_parts() {
    let desk = Desk::new();
    desk.log("a.log", "");
    desk.log("idiom.log", "-mllvm -opt-disable=loop-idiom");
    desk.log("alias.log", "-fno-strict-aliasing");
    for files in ["a.log idiom.log", "idiom.log a.log"] {
        let parted = desk.json(&format!("passlens log {files}"));
        assert_eq!(function(&parted, "clear")["diverges_at"]["pass"], "LoopIdiomRecognizePass");
        for same in ["shift", "twice", "odd", "scale"] {
            assert_eq!(function(&parted, same)["diverges_at"], Value::Null, "{same}");
        }
    }
    let parted = desk.json("passlens log a.log alias.log");
    let scale = function(&parted, "scale");
    assert_eq!(
        [&scale["diverges_at"]["pass"], &scale["ignored"]],
        [&json!("LICMPass"), &json!(["metadata"])]
    );
    assert_eq!(function(&parted, "odd")["diverges_at"], Value::Null);

    desk.log("small.log", "-Os");
    let small = desk.json("passlens log a.log small.log");
    assert_eq!(function(&small, "odd")["diverges_at"], Value::Null, "optsize is no code");

    let shown = desk.run("passlens log a.log idiom.log --function grid::clear");
    let (heading, diff) = shown.split_once('\n').unwrap();
    assert!(
        heading.contains("parts at LoopIdiomRecognizePass") && diff.contains("memset"),
        "{shown}"
    );
    let parted = desk.json("passlens log a.log idiom.log");
    let steps = &function(&parted, "clear")["diverges_at"]["steps"];
    let at = format!("--at {},{} --function grid::clear", steps[0], steps[1]);
    assert_eq!(desk.run(&format!("passlens log a.log idiom.log {at}")), diff);
    for usage in
        ["a.log --at 1,2", "a.log a.log --at 1,99999", "a.log a.log --step 1", "a.log a.log a.log"]
    {
        assert_eq!(desk.attempt(&format!("passlens log {usage}")).0, 2, "{usage}");
    }
}

#[test]
fn any_function_is_compared_and_checked_with_any_other() {
    let desk = Desk::new();
    let functions = [("src", "mul i8 %x, 2"), ("tgt", "shl i8 %x, 1"), ("\"a=b\"", "shl i8 %x, 2")];
    let text = functions
        .map(|(name, code)| format!("define i8 @{name}(i8 %x) {{\n %y = {code}\n ret i8 %y\n}}\n"));
    desk.write("a.ll", text.concat());
    desk.write("b.ll", &text[0]);
    for (arguments, is_right) in [
        ("a.ll", true),
        ("a.ll --function src=a=b", false),
        ("b.ll a.ll --function src=tgt", true),
        ("a.ll b.ll --function a=b=src", false),
    ] {
        let listed = desk.json(&format!("passlens diff {arguments} --check"));
        let [only] = &listed["functions"].as_array().unwrap()[..] else { panic!("{listed}") };
        assert_eq!(only["status"], "changed", "{arguments}");
        let verdict = only["check"]["verdict"].as_str().unwrap();
        let fitting: &[&str] = if is_right { &["agrees", "proved"] } else { &["differs"] };
        assert!(fitting.contains(&verdict), "{arguments}: {verdict}");
    }
    assert_eq!(
        desk.json("passlens diff a.ll a.ll --function a=b")["functions"][0]["status"],
        "same"
    );
    for usage in ["b.ll", "a.ll --function src=nothing"] {
        assert_eq!(desk.attempt(&format!("passlens diff {usage}")).0, 2, "{usage}");
    }
}

fn recorded(desk: &Desk, name: &str) -> Workbench {
    let mut reader = LogReader::default();
    reader.push(&String::from_utf8(desk.read(name)).unwrap()).unwrap();
    Workbench::new(reader.finish().unwrap())
}

#[test]
fn a_recording_of_clang_has_remarks_lines_and_sources_and_changes_no_code() {
    let desk = Desk::new();
    let header =
        "/*\r\n*** IR Dump After Imagined on f ***\r\n--- !Missed\r\n*/\r\nint one() { return 1; }";
    desk.write("sub/$(b);.h", header);
    desk.run("clang-22 -O2 -c a.cpp -include sub/$(b);.h -o plain.o");
    let (status, _, said) =
        desk.attempt("passlens record -o a.log -- clang-22 -O2 -c a.cpp -include sub/$(b);.h");
    assert_eq!((status, &*said), (0, ""));
    assert!(desk.read("a.o") == desk.read("plain.o"));

    let listed = desk.json("passlens log a.log");
    assert_eq!(remark(&listed, "uncountable").0, "LoopVectorizePass");
    assert_eq!(listed["stray_remarks"], json!([]));
    assert!(!listed.to_string().contains("Imagined") && !listed.to_string().contains("size-info"));
    let ir =
        desk.run("passlens log a.log --pass loop-vectorize --function grid::shift --format ir");
    assert!(ir.contains("; a.cpp:5:") && ir.contains("for.body"), "{ir}");
    let log = recorded(&desk, "a.log");
    assert_eq!(log.source_file("a.cpp").unwrap().text, SOURCE);
    assert_eq!(log.source_file("./sub/$(b);.h").unwrap().text, header.replace('\r', "") + "\n");
    assert_eq!(log.source_file("other/a.cpp"), None);
}

#[test]
fn opt_llc_and_rustc_are_recorded_too() {
    let desk = Desk::new();
    desk.run("clang-22 -O2 -g -S -emit-llvm -Xclang -disable-llvm-passes a.cpp");
    desk.write("r.rs", "#[no_mangle]\npub fn third(a: &[u8]) -> u8 { a[2] }\n");
    for (command, source) in [
        ("opt-22 -O2 a.ll -o b.bc", "a.cpp"),
        ("llc-22 b.bc", "a.cpp"),
        ("rustc -O --crate-type=lib r.rs", "r.rs"),
    ] {
        let (status, _, said) = desk.attempt(&format!("passlens record -o a.log -- {command}"));
        assert_eq!((status, &*said), (0, ""), "{command}");
        let listed = desk.json("passlens log a.log").to_string();
        assert!(listed.contains(r#""kind":"missed""#) && !listed.contains(r#""kind":"remark""#));
        let text = &recorded(&desk, "a.log").source_file(source).cloned().unwrap().text;
        assert_eq!(text.as_bytes(), desk.read(source), "{command}");
    }
}

#[test]
fn the_compilers_of_other_languages_are_recorded_as_one_file() {
    let desk = Desk::new();
    desk.write("r.rs", "pub fn third(a: &[u8]) -> u8 { if 1 > 2 { 0 } else { a[2] } }\n");
    desk.write("a.mlir", "func.func @f() {\n  %unused = arith.constant 1 : i8\n  return\n}\n");
    desk.write("a.wat", "(module (func (export \"f\") (drop (i32.const 1))))");
    for (command, pass, source) in [
        ("-- g++ -O1 -c a.cpp", "ssa", Some("a.cpp")),
        ("--as rustc-mir -- rustc -O --crate-type=lib r.rs", "SimplifyCfg", Some("r.rs")),
        ("-- mlir-opt-22 a.mlir --cse -o b.mlir", "cse", None),
        ("-- wasm-opt a.wat --vacuum -o b.wasm", "vacuum", None),
        ("-- clang-22 -O1 -S a.cpp", "Assembly Printer", Some("a.cpp")),
    ] {
        desk.run(&format!("passlens record -o a.log {command}"));
        let listed = desk.run("passlens log a.log");
        assert!(listed.contains(pass), "{command}: {listed}");
        let log = recorded(&desk, "a.log");
        assert!(source.is_none_or(|source| log.source_file(source).is_some()), "{command}");
    }
    let left = std::fs::read_dir(&desk.0).unwrap().map(|entry| entry.unwrap().file_name());
    let left: Vec<_> = left.map(|name| name.into_string().unwrap()).collect();
    let names: Vec<&str> = left.iter().map(String::as_str).collect();
    assert!(passlens::log::dump_order(&names).is_empty(), "{names:?}");

    desk.write("byn-0.wasm", "mine");
    let (status, _, said) = desk.attempt("passlens record -o a.log -- wasm-opt a.wat -O");
    assert!(status == 2 && said.contains("would overwrite byn-0.wasm"), "{said}");
}

#[test]
fn a_recording_passes_on_the_compilers_messages_and_status() {
    let desk = Desk::new();
    desk.write("a.log", "older");
    desk.write("bad.c", "int f() { return x; }");
    let (status, _, said) = desk.attempt("passlens record -o a.log -- clang-22 -c bad.c");
    assert_eq!((status, said), (1, desk.attempt("clang-22 -c bad.c").2));
    assert_eq!(desk.read("a.log"), b"older");

    // This error comes from the back end, between two dumps.
    desk.write("late.c", "char *s = \"error: no\"; void f() { __asm__(\"nonsense\"); }");
    let (status, _, said) = desk.attempt("passlens record -o a.log -- clang-22 -O1 -c late.c");
    assert_eq!((status, said), (1, desk.attempt("clang-22 -O1 -c late.c").2));
    assert!(desk.run("passlens log a.log").contains("@f"));

    for (arguments, status, words) in [
        ("-o a.cpp -- clang-22 -c a.cpp", 2, "overwrite"),
        ("-o a.log -- tcc -c a.cpp", 2, "--as"),
        ("-o a.log --as clang -- no-such-compiler", 1, "cannot run"),
        ("-o a.log -- clang-22 -fsyntax-only a.cpp", 1, "no log"),
    ] {
        let (found, _, said) = desk.attempt(&format!("passlens record {arguments}"));
        assert!(found == status && said.contains(words), "{arguments}: {found} {said}");
    }
    assert_eq!(desk.read("a.cpp"), SOURCE.as_bytes());
}

fn returning(result: &str) -> String {
    format!("define i8 @f(i8 %x) {{\n  %y = {result}\n  ret i8 %y\n}}\n")
}

#[test]
fn the_exit_code_tells_of_a_change_or_with_check_of_a_wrong_one() {
    let desk = Desk::new();
    for (name, result) in
        [("a", "mul i8 %x, 2"), ("right", "shl i8 %x, 1"), ("wrong", "shl i8 %x, 2")]
    {
        desk.write(&format!("{name}.ll"), returning(result));
    }
    desk.write("checked.ll", format!("; CHECK: mul\n{}", returning("mul i8 %x, 2 ; twice")));
    for (arguments, status) in [
        ("a.ll a.ll", 0),
        ("a.ll checked.ll", 0),
        ("a.ll right.ll", 3),
        ("a.ll right.ll --format svg", 3),
        ("a.ll right.ll --check", 0),
        ("a.ll wrong.ll --check", 3),
        ("a.ll -p dce", 0),
        ("a.ll missing.ll", 1),
    ] {
        assert_eq!(
            desk.attempt(&format!("passlens diff {arguments} --exit-code")).0,
            status,
            "{arguments}"
        );
    }
    assert_eq!(desk.run("passlens diff a.ll checked.ll"), "The two differ only in comments.\n");
    assert_eq!(desk.json("passlens diff a.ll checked.ll")["only_in_comments"], true);
    assert_eq!(desk.run("passlens diff a.ll a.ll"), "No function changed.\n");
    assert!(desk.run("passlens diff a.ll wrong.ll").starts_with("--- a.ll\n+++ wrong.ll\n"));
}

#[test]
fn text_is_coloured_only_where_that_is_wanted() {
    let desk = Desk::new();
    desk.write("a.ll", returning("add i8 %x, 1"));
    desk.write("b.ll", returning("add i8 %x, 2"));
    let is_coloured = |flags: &str, variables: &[&str]| {
        let mut command = desk.command(format!("passlens diff a.ll b.ll {flags}").trim());
        let out = command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap().stdout;
        String::from_utf8(out).unwrap().contains("\x1b[32m+   %y = add i8 %x, 2\x1b[0m\n")
    };
    assert!(is_coloured("--color always", &[]) && is_coloured("", &["CLICOLOR_FORCE"]));
    assert!(!is_coloured("", &[]) && !is_coloured("", &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured("--color never", &["CLICOLOR_FORCE"]));
}

#[test]
fn two_folders_are_compared_file_by_file_and_past_a_bad_one() {
    let desk = Desk::new();
    let [one, two] = ["add i8 %x, 1", "add i8 %x, 2"].map(returning);
    let commented = format!("; CHECK: add\n{one}");
    for (name, text) in [
        ("old/deep/changed.ll", &one),
        ("new/deep/changed.ll", &two),
        ("old/same.ll", &one),
        ("new/same.ll", &one),
        ("old/test.ll", &one),
        ("new/test.ll", &commented),
        ("old/gone.ll", &one),
        ("new/fresh.ll", &two),
        ("new/notes.txt", &two),
    ] {
        desk.write(name, text);
    }
    let listed = desk.json("passlens diff old new");
    let files = listed["files"].as_array().unwrap().iter();
    let files: Value =
        files.map(|it| json!([it["path"], it["status"], it["functions"][0]["status"]])).collect();
    assert_eq!(
        files,
        json!([
            ["deep/changed.ll", "changed", "changed"],
            ["fresh.ll", "added", "added"],
            ["gone.ll", "removed", "removed"],
            ["test.ll", "same", "same"]
        ])
    );
    let text = desk.run("passlens diff old new");
    assert!(text.contains("--- /dev/null\n+++ new/fresh.ll\n"), "{text}");
    assert!(text.ends_with("+++ new/test.ll\nThe two differ only in comments.\n"), "{text}");
    assert_eq!(desk.run("passlens diff old new --format html").matches("<svg").count(), 3);
    for (arguments, status) in [
        ("new --exit-code", 3),
        ("old --exit-code", 0),
        ("new --format svg", 2),
        ("new -o new/same.ll", 2),
    ] {
        assert_eq!(
            desk.attempt(&format!("passlens diff old {arguments}")).0,
            status,
            "{arguments}"
        );
    }
    desk.write("new/bad.ll", "@g = global i8 nonsense\n");
    let (status, out, said) = desk.attempt("passlens diff old new");
    assert!(status == 1 && out == text && said.contains("bad.ll:1:"), "{said}");
    assert!(desk.attempt("passlens diff old new --format html").1.contains("bad.ll"));
}

#[test]
fn two_folders_in_which_nothing_is_compared_are_an_error() {
    let desk = Desk::new();
    desk.write("old/a.txt", "1");
    desk.write("new/a.txt", "2");
    assert_eq!(desk.attempt("passlens diff old new --exit-code").0, 1);
    desk.write("old/a.ll", returning("add i8 %x, 1"));
    desk.write("new/a.ll", returning("add i8 %x, 2"));
    let (status, _, said) = desk.attempt("passlens diff old new --exit-code --function typo");
    assert!(status == 2 && said.contains("no function 'typo'"), "{said}");
}

#[test]
fn a_recording_replaces_no_source_and_no_object() {
    let desk = Desk::new();
    desk.write("one.h", "#define ONE 1\n");
    desk.write("one.c", "#include \"one.h\"\nint f(void) { return ONE; }\n");
    assert_eq!(desk.attempt("passlens record -o one.h -- clang-22 -O1 -c one.c").0, 2);
    assert_eq!(desk.read("one.h"), b"#define ONE 1\n");
    assert_eq!(desk.attempt("passlens record -o x.o -- clang-22 -O1 -c one.c -o x.o").0, 2);
    assert!(!desk.read("x.o").starts_with(b"***"));
}

#[test]
fn two_runs_part_in_their_data_and_not_in_their_names() {
    let desk = Desk::new();
    let code = "static const int table[4] = {1, 2, 3, LAST};
        int total(int *NAME, int n) { int NAME_SUM = 0;
            for (int i = 0; i < n; i++) NAME_SUM += table[NAME[i] & 3];
            return NAME_SUM; }";
    for (log, name, last) in [("a", "p", "4"), ("b", "q", "4"), ("c", "p", "5")] {
        desk.write("t.c", code.replace("NAME", name).replace("LAST", last));
        desk.run(&format!("passlens record -o {log}.log -- clang-22 -O2 -c t.c"));
    }
    assert_eq!(desk.run("passlens log a.log b.log --exit-code"), "@total: the same throughout\n");
    let (status, out, _) = desk.attempt("passlens log a.log c.log --exit-code");
    assert!(status == 3 && out.starts_with("Outside functions: differs from the start"), "{out}");
    assert!(desk.run("passlens log a.log c.log --format html").contains("table"));

    let whole = desk.read("a.log");
    for eighths in 1..4 {
        desk.write("cut.log", &whole[..whole.len() * eighths / 8]);
        let out = desk.attempt("passlens log a.log cut.log").1;
        assert!(out.contains("the second log ends before"), "{out}");
    }
    desk.run("passlens record -o d.log -- clang-22 -O2 -mllvm -disable-lsr -c t.c");
    let parted = &desk.json("passlens log c.log d.log")["functions"][0]["diverges_at"];
    assert!(parted["pass"].to_string().contains("Selection") && parted["uncertain"] == true);
}

#[test]
fn remarks_that_are_cut_off_say_so() {
    let desk = Desk::new();
    desk.log("a.log", "-foptimization-record-file=a.opt.yaml");
    let whole = desk.read("a.opt.yaml");
    desk.write("cut.opt.yaml", &whole[..whole.len() - 20]);
    let (status, _, said) = desk.attempt("passlens log a.log cut.opt.yaml");
    assert!(status == 0 && said.contains("the remarks are cut off"), "{said}");
}

#[test]
fn a_page_has_every_change_and_keeps_users_text_as_text() {
    let desk = Desk::new();
    let name = "</h3></pre></title><script>alert(1)</script>";
    let dump = |pass: &str, result: u8| {
        format!("*** IR Dump After {pass} ***\ndefine i8 @\"{name}\"() {{\n  ret i8 {result}\n}}\n")
    };
    let remark = format!("<b>.c:1:2: remark: {name} [-Rpass=a]\n");
    desk.write(
        "<i>.log",
        [dump("A", 1), remark, dump("<img>", 2), dump("C", 2), dump("D", 3)].concat(),
    );
    desk.write("b.log", [dump("A", 1), dump("<img>", 4)].concat());
    for (arguments, pictures) in [("<i>.log", 2), ("<i>.log --step 3..4", 1), ("<i>.log b.log", 1)]
    {
        let page = desk.run(&format!("passlens log {arguments} --format html"));
        assert_eq!(page.matches("<svg").count(), pictures, "{arguments}");
        assert!(page.contains("&lt;script&gt;"));
        for markup in ["<script", "<img", "<i>", "<b>", "src=", "href=\"h"] {
            assert!(!page.contains(markup), "{arguments}: {markup}");
        }
    }
    assert_eq!(desk.attempt("passlens log <i>.log b.log --exit-code").0, 3);
    assert_eq!(desk.attempt("passlens log b.log b.log --exit-code").0, 0);
}

#[test]
fn two_pipelines_part() {
    let desk = Desk::new();
    desk.write("a.ll", "define i8 @f() {\n  %sum = add i8 1, 2\n  ret i8 %sum\n}\n");
    assert_eq!(
        desk.run("passlens diff a.ll -p dce,sccp -p dce"),
        "@f: parts at sccp (steps 2 and 1)\n"
    );
    assert_eq!(desk.attempt("passlens diff a.ll -p sccp -p sccp,dce --exit-code").0, 0);
    assert!(desk.run("passlens diff a.ll -p sccp -p sccp --at 0,1").contains("ret i8 3"));
}

#[test]
fn noise_is_hidden_shown_or_left_out() {
    let desk = Desk::new();
    let text = |align| {
        format!(
            "define void @_Z1fPi(ptr %p) {{\n  store i8 0, ptr %p, align {align}\n  store i8 1, ptr %p, align 2\n  ret void\n}}\n"
        )
    };
    desk.write("a.ll", text(4));
    desk.write("b.ll", text(8));
    assert!(!desk.run("passlens diff a.ll b.ll").contains("align 2"));
    assert!(desk.run("passlens diff a.ll b.ll --details").contains("align 2"));
    assert_eq!(desk.attempt("passlens diff a.ll b.ll --exit-code --ignore metadata").0, 3);
    assert_eq!(
        desk.attempt("passlens diff a.ll b.ll --exit-code --ignore metadata,alignment").0,
        0
    );
    assert_eq!(desk.json("passlens diff a.ll b.ll")["functions"][0]["display"], "f(int*)");

    let banner = |pass| format!("*** IR Dump After {pass} on _Z1fPi ***\n");
    desk.write("a.log", [banner("A"), text(4), banner("B"), text(8)].concat());
    let changed =
        |flags| desk.json(&format!("passlens log a.log{flags}"))["steps"][1]["changed"].clone();
    assert_eq!([changed(""), changed(" --ignore alignment")], [json!(["_Z1fPi"]), json!([])]);
}

#[test]
fn a_counterexample_is_repeated_with_the_flags_that_it_prints() {
    let desk = Desk::new();
    let function = |name, step| {
        format!(
            "define void @{name}(ptr %p, i8 %x) {{\n  %old = load i8, ptr %p\n  %new = {step} i8 %old, %x\n  store i8 %new, ptr %p\n  ret void\n}}\n"
        )
    };
    desk.write("a.ll", function("up", "add") + &function("down", "sub"));
    let check =
        desk.json("passlens diff a.ll --function up=down --check")["functions"][0]["check"].clone();
    assert_eq!(check["verdict"], "differs");
    let flags = shlex::split(check["repeat"].as_str().unwrap()).unwrap();
    let output = desk.command("passlens diff a.ll --format json").args(flags).output().unwrap();
    let repeated = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["functions"][0];
    assert_eq!(repeated["check"]["message"], check["message"]);
    assert_ne!(repeated["runs"][0]["effects"], repeated["runs"][1]["effects"]);

    let (status, _, said) = desk.attempt("passlens run a.ll --function up --arg [5] --arg 2");
    assert_eq!((status, &*said), (0, "note: %p holds [i8 7, 0, 0, 0]\n"));
    assert_eq!(desk.attempt("passlens diff a.ll --function up=down --arg null").0, 2);
}

#[test]
fn no_step_of_a_real_log_is_said_to_miscompile() {
    let desk = Desk::new();
    desk.log("a.log", "-mllvm -filter-print-funcs=_ZN4grid3oddEi,_ZN4grid5clearEPci");
    let steps = desk.json("passlens log a.log --check --exit-code");
    let verdicts = steps["steps"].as_array().unwrap().iter();
    let words: Vec<&Value> =
        verdicts.flat_map(|step| step["verdicts"].as_object().unwrap().values()).collect();
    assert!(words.iter().filter(|word| ***word != "not checked").count() > 5, "{words:?}");
    assert!(words.contains(&&json!("not checked")) && !words.contains(&&json!("differs")));
}

#[test]
fn the_first_step_that_miscompiles_is_named_in_each_format() {
    let desk = Desk::new();
    let dump = |banner: &str, code: &str| {
        format!(
            "*** IR Dump {banner} ***\ndefine i8 @f(i8 %x) {{\n  %r = {code}\n  ret i8 %r\n}}\n"
        )
    };
    let dumps = [
        dump("At Start", "sdiv i8 %x, 2"),
        dump("After <Hasty> on f", "ashr i8 %x, 1"),
        dump("After Call on f", "call i8 @later(i8 %x)"),
    ];
    desk.write("a.log", dumps.concat());
    let (status, text, _) = desk.attempt("passlens log a.log --check --exit-code");
    assert_eq!(status, 3);
    assert!(text.contains("✗         @f: differs on @f("), "{text}");
    assert!(text.ends_with("The first step that miscompiles is 1, <Hasty> on @f.\n"), "{text}");
    let steps = &desk.json("passlens log a.log --check")["steps"];
    assert_eq!(steps[0]["verdicts"], json!({"f": "differs"}));
    assert_eq!(steps[1]["verdicts"], json!({"f": "not checked"}));
    let html = desk.run("passlens log a.log --check --format html");
    assert!(html.contains(r#"<b class="differs">✗ differs on @f("#) && !html.contains("<Hasty>"));
    assert!(desk.run("passlens log a.log --check --step 1").contains("✗ check: differs on @f("));
    assert_eq!(desk.attempt("passlens log a.log --check --step 2 --exit-code").0, 0);
    assert_eq!(desk.attempt("passlens log a.log --check --format svg").0, 2);
}

#[test]
fn givens_decide_what_a_run_finds() {
    let desk = Desk::new();
    let function = |name, step| {
        format!("define i8 @{name}() {{\n  %v = load i8, ptr @g\n  %r = {step}\n  ret i8 %r\n}}\n")
    };
    let functions = function("src", "add i8 %v, 2") + &function("tgt", "mul i8 %v, 2");
    desk.write("a.ll", format!("@g = global i8 0\n{functions}"));
    let status = |line: &str, given: &str| {
        let output = desk.command(line).args(["--given", given]).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let diff = "passlens diff a.ll --function src=tgt --exit-code";
    assert_eq!([status(diff, "@g = [i8 2]").0, status(diff, "@g = [i8 3]").0], [0, 3]);
    assert_eq!(status("passlens run a.ll --function src", "@g = [i8 40]"), (0, "42\n".into()));
}
