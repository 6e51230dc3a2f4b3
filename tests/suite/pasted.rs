//! Text as people paste it.

use passlens::sources::Texts;
use passlens_tests::{module, oracle};

const CLEAN: &str = "define i32 @f(i32* %p) {\n  %1 = getelementptr i32, i32* %p, i32 1\n  br label %2\n2:\n  %3 = load i32, i32* %1\n  ret i32 %3\n}\n";

/// The line and the message of each note.
fn notes(text: &str) -> Vec<(usize, String)> {
    passlens::read(text)
        .diagnostics
        .iter()
        .map(|note| (note.line_and_column(text).0, note.message.clone()))
        .collect()
}

#[test]
fn a_repair_gives_the_clean_module_and_a_located_note() {
    for (text, line, note) in [
        (format!("```llvm\n{CLEAN}```\n"), 1, "fences"),
        (
            format!("It's the \"f\" that's wrong:\n\n```\n{CLEAN}```\nAny idea?\n"),
            1,
            "outside the Markdown fences",
        ),
        (format!("$ opt -S a.ll\n{CLEAN}"), 1, "shell command"),
        (format!("*** IR Dump After SROAPass on f ***\n{CLEAN}"), 1, "banner"),
        (format!("{CLEAN}[truncated; too many lines]\n"), 8, "Compiler Explorer"),
        (format!("  %9 = add i32 %8, 1\n  ret i32 %9\n}}\n\n{CLEAN}"), 1, "middle of a function"),
        (format!("{CLEAN}\ndefine internal i32 @g(i32 noun"), 9, "cut off"),
        (CLEAN.replace("\n  ", "\r\n\u{a0} "), 2, "no-break"),
        (CLEAN.replace("i32, i32*", "i32*").replace("2:", "; <label>:2"), 2, "older form"),
    ] {
        assert_eq!(passlens::print(&module(&text)), passlens::print(&module(CLEAN)), "{text}");
        assert!(
            notes(&text).iter().any(|(at, said)| *at == line && said.contains(note)),
            "{text}: {:?}",
            notes(&text)
        );
    }
}

#[test]
fn old_labels_keep_their_numbers() {
    let text = "define void @f() {\n  br label %7\n\n; <label>:7:    ; preds = %0\n  ret void\n}";
    assert_eq!(notes(text), []);
}

#[test]
fn demangled_names_are_found_whole() {
    let functions = [
        "f(int)",
        "g()",
        "ns::Box<int, std::pair<char, long> >::get(unsigned int) const",
        "void apply<void (*)(int)>(void (*)(int), float)",
        "(anonymous namespace)::hidden(float)",
        "operator<<(std::ostream&, Point const&)",
        "Point::operator>(Point const&) const &",
        "Ptr::operator->()",
        "main::$_0::operator()(int) const",
        "operator new[](unsigned long)",
        "non-virtual thunk to Child::~Child()",
        "f(int) (.cold)",
        "<T as core::any::Any>::type_id",
        "std::function<void ()>::operator=(std::function<void ()>&&)",
    ];
    for name in functions {
        let quoted = format!(
            "$\"{name}\" = comdat any\n@\"vtable for Box<int>\" = constant [1 x ptr] [ptr @\"{name}\"], comdat($\"{name}\")\n\
             define linkonce_odr void @\"{name}\"(ptr %p) comdat {{\n  call void @\"{name}\"(ptr @\"vtable for Box<int>\")\n  \
             store ptr @\"{name}\", ptr @\"vtable for Box<int>\", align 8\n  ret void\n}}\n"
        );
        let bare = quoted.replace('"', "");
        let printed = passlens::print(&module(&bare));
        assert_eq!(printed, passlens::print(&module(&quoted)));
        assert!(notes(&bare)[0].1.contains("demangled"));
        oracle::assemble(&printed, 22);
    }
}

#[test]
fn mangled_names_are_shown_demangled() {
    let text = "define void @_ZN4core3ptr4read17h0123456789abcdefE() {\n  call void @_ZN3cpp4nameEv()\n  ret void\n}";
    let diff = passlens_tests::function_diffs(&Texts::of_modules(module(text), module(text)), 0..1)
        .remove(0)
        .legible(false);
    assert_eq!(diff.signature.after.unwrap().text, "define void @core::ptr::read()");
    assert_eq!(diff.blocks[0].lines[0].after.as_ref().unwrap().text, "call void @cpp::name()");
}

#[test]
fn another_language_gets_one_sentence() {
    let bitcode = String::from_utf8_lossy(&oracle::assemble(CLEAN, 22)).into_owned();
    for (text, advice) in [
        ("#include <stdio.h>\nint main(void) { return 0; }", "clang -S -emit-llvm"),
        ("unsigned square(unsigned n) { return n * n; }", "clang -S -emit-llvm"),
        ("pub fn square(n: i32) -> i32 {\n    n * n\n}", "rustc"),
        ("(module\n  (func $f (result i32) i32.const 1))", "this is WebAssembly"),
        ("square:\n\tmov\teax, edi\n\timul\teax, edi\n\tret", "assembly"),
        ("#version 450\nvoid main() {}", "glslang"),
        (&bitcode, "llvm-dis"),
        (
            &format!(
                "; *** IR Dump After A on f ***\n{CLEAN}; *** IR Dump After B on f ***\n{CLEAN}"
            ),
            "pass log",
        ),
    ] {
        let notes = notes(text);
        assert!(notes.len() == 1 && notes[0].1.contains(advice), "{text}: {notes:?}");
    }
}

#[test]
fn a_stale_label_comment_is_only_a_comment() {
    let text = "define i8 @f() {\n  br label %1\n; <label>:2:\n  %2 = add i8 1, 1\n  ret i8 %2\n}";
    let reading = passlens::read(text);
    assert!(reading.diagnostics.is_empty(), "{:?}", reading.diagnostics);
    assert!(passlens::print(&reading.module).contains("\n1:"));
}

#[test]
fn chatter_around_ir_is_left_out_with_a_note() {
    let function = "define i8 @f(i8 %x)\n{\n  ret i8 %x\n}\n";
    for (before, after) in [
        ("julia> @code_llvm f(1)\n", "\njulia> \n"),
        ("----- LLVM DUMP <f> -----\n", "==========\n"),
        (">>> print(module)\nPrinting <null> Function\n", "1 warning generated.\n"),
    ] {
        let reading = passlens::read(&format!("{before}{function}{after}"));
        let notes: Vec<_> =
            reading.diagnostics.iter().map(|note| (note.is_error(), note.span.start)).collect();
        assert_eq!(notes, [(false, 0)], "{before}");
        assert_eq!(passlens::print(&reading.module), passlens::print(&module(function)));
    }
    let slip = passlens::read(&format!("{function}defne i8 @g() {{\n  ret i8 0\n}}\n"));
    assert!(slip.first_error().is_some(), "a misspelt keyword is no chatter");
}

#[test]
fn what_only_looks_like_ir_is_named() {
    let error = |bytes: &[u8]| {
        passlens::read(&String::from_utf8_lossy(bytes))
            .first_error()
            .map(|error| error.message.clone())
    };
    for (bytes, cause) in [
        (&oracle::run("gzip", &[], CLEAN.as_bytes())[..], "gzip"),
        (b"\xfd7zXZ\0\0\x04", "xz"),
        (
            b"define i8 @src(i8 %#0) {\n#1:\n  ret i8 %#0\n}\n=>\ndefine i8 @tgt(i8 %#0) {\n",
            "Alive2",
        ),
        (b"@s = constant [2 x i8] c\"\xe9\\00\"\n", "UTF-8"),
        (b"@s = constant [3 x i8] c\"\xe9\"\n", "UTF-8"),
    ] {
        let error = error(bytes).unwrap_or_default();
        assert!(error.contains(cause), "{cause}: {error}");
    }
    assert_eq!(error(b"; caf\xe9\ndeclare void @f()\n"), None, "a comment loses nothing");
}

#[test]
fn an_alias_from_before_llvm_3_8_is_read() {
    let printed = passlens::print(&module("@n = global i8 1\n@m = alias i8* @n\n"));
    assert!(printed.contains("@m = alias i8, i8* @n"), "{printed}");
}
