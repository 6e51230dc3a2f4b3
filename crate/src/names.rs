//! The names of functions, as people read and type them.

/// The path that a Rust symbol stands for, without its hash. `None` for any other name.
pub fn demangle(name: &str) -> Option<String> {
    // Some C++ names would pass for old Rust ones, which always end in a hash.
    let is_rust = name.starts_with("_R") || name.starts_with("_ZN") && name.contains("17h");
    is_rust
        .then(|| rustc_demangle::try_demangle(name).ok())
        .flatten()
        .map(|path| format!("{path:#}"))
}

/// The one definition of "the function called X": its name with or without a sigil, with or without
/// quotes, or demangled.
pub(crate) fn is_called(name: &str, wanted: &str) -> bool {
    let bare = wanted.strip_prefix(['@', '%']).unwrap_or(wanted);
    [wanted, bare, bare.trim_matches('"')].contains(&name)
        || demangle(name).is_some_and(|path| path == bare)
}
