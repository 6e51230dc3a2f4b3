//! Changes of one word in the languages that are only drawn, which look like renumbering and are none.

use passlens::diff::Status;
use passlens::timeline::Timeline;
use passlens::workbench::{Input, Workbench};
use passlens_tests::{oracle, read_log};

fn differs(texts: [String; 2]) -> bool {
    let workbench = Workbench::of_texts(texts.each_ref().map(|text| Input::read(text)));
    let entries = workbench.entries(0..1);
    assert!(!entries.is_empty(), "{}", texts[0]);
    entries.iter().any(|entry| entry.status != Status::Same)
}

fn output(tool: &str, flags: &str, source: &str) -> String {
    let flags: Vec<&str> = flags.split(' ').collect();
    String::from_utf8(oracle::run(tool, &flags, source.as_bytes())).unwrap()
}

#[test]
fn another_closure_is_a_change_and_a_moved_one_is_none() {
    let mir = |source: &str| output("rustc", "--crate-type=lib -Awarnings --emit=mir=- -", source);
    let mapping = "pub fn f(x: Option<u8>) -> Option<u8> { let a = |y: u8| y | 1; let b = |y: u8| y & 2; x.map(a) }";
    assert!(differs([mir(mapping), mir(&mapping.replace("map(a)", "map(b)"))]));
    assert!(!differs([mir(mapping), mir(&format!("\n\n  {mapping}"))]));

    let calling = "pub fn alloc1() {} pub fn alloc2() {} pub fn f() { alloc1(); }";
    assert!(differs([mir(calling), mir(&calling.replace("alloc1();", "alloc2();"))]));
    let bytes = mir(r#"pub static S: [u8; 8] = *b"a: b = {";"#);
    assert_eq!(Input::read(&bytes).diagnostics(), []);
}

#[test]
fn assembly_differs_in_sections_and_addresses_and_not_in_debug_information() {
    let compile =
        |flags: &str, source: &str| output("gcc", &format!("{flags} -S -xc - -o -"), source);
    let simple = "int f(int a) { return a; }";
    assert!(!differs([compile("-O2", simple), compile("-O2 -g", simple)]));
    for (source, old, new) in [
        ("void g(void *), h(int); void f(void) { g(&&a); a: h(1); b: h(2); }", "&&a", "&&b"),
        (
            "__attribute__((constructor(101))) void f(void) { *(volatile int *)8 = 1; }",
            "101",
            "200",
        ),
        ("__attribute__((section(\".one\"))) void f(void) {}", ".one", ".two"),
    ] {
        assert!(
            differs([compile("-O1", source), compile("-O1", &source.replace(old, new))]),
            "{source}"
        );
    }
}

#[test]
fn an_mlir_function_belongs_to_its_module() {
    let function = |ty: &str| format!("func.func @f(%x: {ty}) -> {ty} {{\n  return %x : {ty}\n}}");
    let modules =
        |a: &str, b: &str| format!("module {{\nmodule @a {{\n{a}\n}}\nmodule @b {{\n{b}\n}}\n}}\n");
    assert!(differs([modules(&function("i8"), ""), modules("", &function("i8"))]));

    let flags = [
        "--pass-pipeline=builtin.module(builtin.module(func.func(cse)))",
        "--mlir-print-ir-before-all",
        "--mlir-print-ir-after-all",
        "--mlir-disable-threading",
    ];
    let twins = modules(&function("i8"), &function("i16"));
    let printed = oracle::attempt("mlir-opt-22", &flags, twins.as_bytes()).stderr;
    let log = read_log(&String::from_utf8(printed).unwrap()).unwrap();
    assert_eq!((log.functions().len(), log.step_count()), (2, 2));
    assert!(log.notes()[0].message.contains("namesake"));
}
