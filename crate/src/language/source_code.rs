//! Tells C and C++ from IR, and from each other.

use super::{LLVM_IR, Language, foreign, llvm, start_of};

/// What C has no use for.
const CPP_SIGNS: [&str; 14] = [
    "::",
    "template<",
    "template <",
    "class ",
    "namespace ",
    "using ",
    "public:",
    "private:",
    "virtual ",
    "extern \"C",
    "operator",
    "_cast<",
    "auto ",
    "= new ",
];

/// "C" or "C++", if a text is no IR and looks like one of them.
pub fn source_language(text: &str) -> Option<&'static str> {
    let lines = start_of(text).lines().map(|line| line.split("//").next().unwrap_or(line).trim());
    let lines: Vec<&str> =
        lines.filter(|line| !line.starts_with(['*', ';']) && !line.starts_with("/*")).collect();
    let is_ir = llvm::is_ir(text)
        || *Language::of_text(text) != LLVM_IR
        || lines.iter().any(|line| line.starts_with(['%', '@']));
    let is_c = |line: &&str| line.starts_with("#include") || line.ends_with([';', '{', '}']);
    if is_ir || foreign::is_log(text) || foreign::is_other_source(text) || !lines.iter().any(is_c) {
        return None;
    }
    Some(if lines.iter().any(|line| is_cpp(line)) { "C++" } else { "C" })
}

fn is_cpp(line: &str) -> bool {
    let code = line.split('"').next().filter(|_| !line.starts_with("extern")).unwrap_or(line);
    let has_bare_header = line.starts_with("#include") && line.contains('<') && !line.contains('.');
    has_bare_header || has_reference(code) || CPP_SIGNS.iter().any(|sign| starts_word(code, sign))
}

fn starts_word(code: &str, sign: &str) -> bool {
    let is_word = sign.starts_with(char::is_alphabetic);
    let is_in_name = |last: char| last.is_alphanumeric() || last == '_';
    code.match_indices(sign).any(|(at, _)| {
        let goes_on = sign == "operator"
            && !code[at + sign.len()..].starts_with(['(', '[', '+', '-', '*', '=', '<']);
        !(is_word && code[..at].ends_with(is_in_name) || goes_on)
    })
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
