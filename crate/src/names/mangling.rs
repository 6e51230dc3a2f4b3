//! What the symbols of Rust, of the Itanium C++ ABI and of MSVC stand for.

use std::fmt;

use msvc_demangler::DemangleFlags;

/// A name may refer to its own parts, so what it stands for can double with every few bytes.
const MOST_BYTES: usize = 1 << 14;
/// The reader of MSVC's names has no limits of its own.
const MOST_MSVC_BYTES: usize = 1024;
const MOST_MSVC_REFERENCES: usize = 18;

/// What a symbol of C++ or Rust stands for, such as `geo::area(int)`. `None` for any other name.
pub fn demangle(name: &str) -> Option<String> {
    // This first byte tells LLVM to add no prefix of its own.
    let name = name.strip_prefix('\u{1}').unwrap_or(name);
    match name.as_bytes() {
        [b'?', ..] => msvc(name),
        [b'_', b'R', ..] => rust_path(name),
        [b'_', b'Z', ..] | [b'_', b'_', b'Z', ..] => rust_path(name).or_else(|| itanium(name)),
        _ => None,
    }
}

/// The path that a Rust symbol stands for, without its hash.
pub(crate) fn rust_path(name: &str) -> Option<String> {
    // Some C++ names would pass for old Rust ones, which always end in a hash.
    let is_rust = name.starts_with("_R") || name.starts_with("_ZN") && name.contains("17h");
    is_rust.then(|| Some(format!("{:#}", rustc_demangle::try_demangle(name).ok()?)))?
}

fn itanium(name: &str) -> Option<String> {
    let options = cpp_demangle::DemangleOptions::new().no_return_type();
    let symbol = cpp_demangle::Symbol::new(name.as_bytes()).ok()?;
    let mut text = Bounded(String::new());
    symbol.structured_demangle(&mut text, &options).ok()?;
    Some(text.0)
}

fn msvc(name: &str) -> Option<String> {
    // A digit is a reference unless it goes on with an identifier.
    let runs = name.split_inclusive(|sign: char| !sign.is_ascii_digit());
    let (mut references, mut is_in_identifier) = (0, false);
    for run in runs {
        references += if is_in_identifier { 0 } else { run.matches(char::is_numeric).count() };
        is_in_identifier = run.ends_with(|sign: char| sign.is_ascii_lowercase());
    }
    if name.len() > MOST_MSVC_BYTES || references > MOST_MSVC_REFERENCES {
        return None;
    }
    let flags = DemangleFlags::llvm()
        | DemangleFlags::NO_ACCESS_SPECIFIERS
        | DemangleFlags::NO_MEMBER_TYPE
        | DemangleFlags::NO_FUNCTION_RETURNS
        | DemangleFlags::NO_MS_KEYWORDS
        | DemangleFlags::NO_CLASS_TYPE;
    msvc_demangler::demangle(name, flags).ok().filter(|whole| whole.len() <= MOST_BYTES)
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MOST_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}
