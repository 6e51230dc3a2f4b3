//! Readable names for Rust's symbols.

/// The path that a Rust symbol stands for, without its hash. `None` for any other name.
pub fn demangle(name: &str) -> Option<String> {
    // Some C++ names would pass for old Rust ones, which always end in a hash.
    let is_rust = name.starts_with("_R") || name.starts_with("_ZN") && name.contains("17h");
    is_rust
        .then(|| rustc_demangle::try_demangle(name).ok())
        .flatten()
        .map(|path| format!("{path:#}"))
}
