//! Reading and printing LLVM IR, judged by LLVM.

use passlens::ir::Dialect;
use passlens::manager::PassKind;
use passlens_tests::{inputs, module, optimise, oracle};

/// What a compiler emits for `syntax/sample.cpp`.
fn compiled(flags: &[&str]) -> String {
    let arguments = [&["-S", "-emit-llvm", "-xc++", "-", "-o", "-"], flags].concat();
    String::from_utf8(oracle::run("clang-22", &arguments, include_bytes!("../syntax/sample.cpp")))
        .unwrap()
}

fn samples() -> Vec<String> {
    let written = inputs("syntax").into_iter().map(|(_, text)| text);
    let flags: [&[&str]; 3] =
        [&["-g"], &["-g", "-O2"], &["--target=x86_64-pc-windows-msvc", "-O1"]];
    written.chain(flags.map(compiled)).collect()
}

#[test]
fn llvm_reads_what_we_print_as_the_module_that_went_in() {
    for text in samples() {
        let (printed, version) = (passlens::print(&module(&text)), oracle::version(&text));
        assert_eq!(oracle::canonical(&printed, version), oracle::canonical(&text, version));
        assert_eq!(passlens::print(&module(&printed)), printed);
    }
}

#[test]
fn all_transforms_in_a_row_leave_every_sample_valid() {
    let registry = passlens::passes::registry();
    let all = registry
        .passes()
        .filter(|info| info.kind == PassKind::Transform && info.dialects.contains(&Dialect::Llvm));
    let mut names: Vec<&str> = all.map(|info| info.name).collect();
    for text in samples() {
        names.reverse();
        oracle::assemble(
            &optimise(&text, &format!("sroa,{}", names.join(","))),
            oracle::version(&text),
        );
    }
}

#[test]
fn what_llvm_refuses_gets_an_error_at_its_place() {
    // Each body is the second line of a function, and the error starts at the given text.
    for (body, place, message) in [
        ("%y = add i32 %x,  ret i32 %x", "ret", "expected"),
        ("ret i32 %nowhere", "%nowhere", "%nowhere"),
        ("br label %nowhere", "%nowhere", "%nowhere"),
        ("ret i64 0", "ret", "i32"),
        ("%y = add i64 %x, 1  ret i32 %x", "%x", "i32"),
        ("%y = fadd i32 %x, %x  ret i32 %y", "fadd", "float"),
        ("%y = zext i32 %x to i8  ret i32 %x", "zext", "cast"),
        ("%x = add i32 1, 1  ret i32 %x", "%x", "%x"),
        ("%y = add i32 %z, 1  %z = add i32 %x, 1  ret i32 %y", "%y", "%z"),
        ("br label %b  b: %p = phi i32 [ 0, %b ]  ret i32 %p", "%p", "predecessor %0"),
        ("br i32 %x, label %b, label %b  b: ret i32 0", "br", "i1"),
        ("%y = add i32 %x, 1", "%y", "terminator"),
    ] {
        let text = format!("define i32 @f(i32 %x) {{\n{body}\n}}");
        assert!(
            !oracle::attempt("llvm-as-22", &["-o", "-"], text.as_bytes()).status.success(),
            "{body}"
        );
        let reading = passlens::read(&text);
        let first = reading.diagnostics.first().unwrap_or_else(|| panic!("no message for {body}"));
        assert_eq!(
            first.line_and_column(&text),
            (2, body.find(place).unwrap() + 1),
            "{body}: {first}"
        );
        assert!(first.message.contains(message), "{body}: {first}");
    }
}

#[test]
fn text_as_it_is_saved_reads_like_clean_text() {
    for (_, text) in inputs("syntax") {
        let clean = passlens::print(&module(&text));
        for saved in
            [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace("\n  ", "\n\t")]
        {
            assert_eq!(passlens::print(&module(&saved)), clean);
        }
    }
}

#[test]
fn spacing_and_comments_do_not_change_what_is_read() {
    let clean = r#"
define i32 @f(ptr addrspace(1) %p, i32 %"} ptr") {
  %a = load i32, ptr addrspace(1) %p, align 4, !odd !0
  %b = add i32 %a, %"} ptr"
  ret i32 %b
}
!0 = !{}"#;
    let typed = "define i8 @f(i8* %p) {\n  %a = load i8, i8* %p\n  ret i8 %a\n}";
    for (text, from, to) in [
        (clean, " = ", "="),
        (clean, ", ", ","),
        (clean, " ", "  "),
        (clean, "%b\n", "%b ; } \" {\n"),
        (clean, "  %b", "/* } ; \" */ %b"),
        (typed, "i8*", "i8 *"),
        (typed, "%p\n", "%p ; not a ptr\n"),
        (typed, "  ret", "/* ptr */ ret"),
    ] {
        let changed = text.replace(from, to).replace("}  ptr", "} ptr");
        assert_ne!(changed, text);
        assert_eq!(passlens::print(&module(&changed)), passlens::print(&module(text)), "{changed}");
    }
}

/// `unknown` stands above the definitions of `%5` and of block `%3`, and `%4` is dead.
fn with_unknown(unknown: &str) -> String {
    format!(
        "%pair = type {{ i32, i32 }}
define void @f(i32 %x) {{
  br label %3
1:
  %2 = {unknown}
  ret void
3:
  %4 = mul i32 %x, 3
  %5 = add i32 %x, 1
  br label %1
}}"
    )
}

#[test]
fn an_unknown_instruction_uses_a_value_that_is_defined_below_it() {
    let result = optimise(&with_unknown("blend %pair %5, i32 %x, %missing %5"), "dce");
    assert!(result.contains("%2 = blend %pair %4, i32 %x, %missing %4\n"), "{result}");
    assert!(result.contains("%4 = add i32 %x, 1\n") && !result.contains("mul"), "{result}");
}

#[test]
fn an_unknown_instruction_is_refused_where_its_names_cannot_be_kept_right() {
    for (unknown, column, message) in [
        ("blend [ %x, %3 ]", 20, "%3 is a block"),
        ("blend [ %x, %0 ]", 20, "%0 is a block"),
        ("blend i32 %9", 18, "%9 is used but not defined"),
    ] {
        let text = with_unknown(unknown);
        let error = passlens::read(&text).into_result().err().expect(unknown);
        assert!(error.message.starts_with(message), "{error}");
        assert_eq!(error.line_and_column(&text), (5, column));
    }
}

#[test]
fn a_constant_does_not_merge_with_the_text_of_an_unknown_instruction() {
    let text = "define void @f() {\n%v = add i32 40, 2\nblend (%v), %%v, i32%v, -%v\nret void\n}";
    let result = optimise(text, "sccp");
    assert!(result.contains("blend (42), % 42, i32 42, - 42\n"), "{result}");
}
