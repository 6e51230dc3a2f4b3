//! Tells C and C++ from IR, and from each other.

use super::{LLVM_IR, Language, foreign, llvm, start_of};
use crate::reader::{string_length, words};

/// How lines of shaders, of Rust and of broken IR start, and none of C does.
const OTHER_STARTS: [&str; 12] = [
    "#version",
    "layout(",
    "layout (",
    "[numthreads",
    "cbuffer ",
    "@",
    "pub fn ",
    "impl ",
    "impl<",
    "use std::",
    "define ",
    "declare ",
];

/// The words that C has no use for.
const CPP_WORDS: [&str; 14] = [
    "template",
    "typename",
    "namespace",
    "using",
    "virtual",
    "constexpr",
    "noexcept",
    "nullptr",
    "decltype",
    "auto",
    "static_cast",
    "reinterpret_cast",
    "const_cast",
    "dynamic_cast",
];

/// "C" or "C++", if a text is no IR and looks like one of them.
pub fn source_language(text: &str) -> Option<&'static str> {
    if llvm::is_ir(text) || *Language::of_text(text) != LLVM_IR || foreign::is_log(text) {
        return None;
    }
    let code = without_comments(start_of(text));
    let lines: Vec<&str> = code.lines().map(str::trim).filter(|it| !it.starts_with(';')).collect();
    let is_c = |line: &&str| line.starts_with("#include") || line.ends_with([';', '{', '}']);
    if lines.iter().any(|line| is_of_another_language(line)) || !lines.iter().any(is_c) {
        return None;
    }
    Some(if lines.iter().any(|line| is_cpp(line)) { "C++" } else { "C" })
}

/// Strings are emptied too.
fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some(at) = text.find(['/', '"', '\'']) {
        let (front, rest) = text.split_at(at);
        let past = |end: &str| rest[2..].find(end).map_or(rest.len(), |at| at + 2 + end.len());
        let (length, kept) = match rest.as_bytes() {
            [b'/', b'/', ..] => (past("\n"), "\n"),
            [b'/', b'*', ..] => (past("*/"), " "),
            [b'\'', b'"', b'\'', ..] => (3, "0"),
            [b'"', ..] => (string_length(&rest[..rest.find('\n').unwrap_or(rest.len())]), "\"\""),
            _ => (1, &rest[..1]),
        };
        code.extend([front, kept]);
        text = &rest[length..];
    }
    code + text
}

fn is_of_another_language(line: &str) -> bool {
    let texts: Vec<&str> = words(line, "").iter().take(3).map(|word| word.text).collect();
    OTHER_STARTS.iter().any(|start| line.starts_with(start))
        || matches!(texts[..], ["fn", _, "(" | "<"])
        || line.starts_with('%') && line.contains(" = ")
        || line.contains(": SV_")
}

fn is_cpp(line: &str) -> bool {
    let texts: Vec<&str> = words(line, "").iter().map(|word| word.text).collect();
    let is_sign = |three: &[&str]| match three {
        [name, ":", ":"] => name.starts_with(char::is_alphabetic) && *name != "volatile",
        ["class", _, "{" | ":" | ";"] | [")", "const", "{" | ";"] | ["=", "new", _] => true,
        _ => false,
    };
    let has_bare_header = line.starts_with("#include") && line.contains('<') && !line.contains('.');
    has_bare_header
        || line.starts_with("extern \"")
        || has_reference(line)
        || texts.iter().any(|word| CPP_WORDS.contains(word))
        || texts.windows(3).any(is_sign)
}

/// A parameter such as `Row &row`, on a line that starts a function.
fn has_reference(code: &str) -> bool {
    let Some((front, rest)) = code.split_once('(') else { return false };
    let parameters = rest.split(')').next().unwrap_or_default();
    let is_header = front.split_whitespace().count() > 1
        && !front.contains(['=', '{'])
        && !front.contains("return")
        && !front.contains("else");
    let is_reference =
        |parameter: &str| parameter.trim().split_once('&').is_some_and(|(ty, _)| !ty.is_empty());
    is_header && parameters.split(',').any(is_reference)
}

#[cfg(test)]
mod tests {
    use super::source_language;

    #[test]
    fn c_and_cpp_are_told_from_each_other_and_from_the_rest() {
        for (text, language) in [
            ("unsigned f(unsigned a, unsigned b) { return g(&a, a & b); }", Some("C")),
            ("#include <stddef.h>\n// std::fill, in a class of its own\nsize_t n;", Some("C")),
            ("int f(int operator_count) {\n  puts(\"a::b\");", Some("C")),
            ("/** using p\n@param fn */\nint do_layout(int fn) {\nfn = 1\n% 2;\n}", Some("C")),
            ("struct S s = {\n.text = \"http://a\",\n}; /* done */", Some("C")),
            ("struct S { int get() const { return 1; } };", Some("C++")),
            ("define i32 f(i32 %a) {\n  ret i32 0\n}", None),
            ("#include <vector>", Some("C++")),
            ("void twice(int &x) { x *= 2; }", Some("C++")),
            ("template <class T> T same(T x) { return x; }", Some("C++")),
            ("define i8 @f() {\n  ret i8 0\n}", None),
            ("entry:\n  %x = add i8 1, 2\n  ret i8 %x\n}", None),
            ("fn main() {\n    let x = 1;\n}", None),
            ("#version 450\nvoid main() {}", None),
            ("Some words.", None),
        ] {
            assert_eq!(source_language(text), language, "{text}");
        }
    }
}
