//! The names of functions, as people read and type them.

mod mangling;
mod shortening;

pub use mangling::demangle;
pub(crate) use mangling::rust_path;
pub(crate) use shortening::{Detail, shortened};

/// The one definition of "the function called X": its name with or without a sigil, with or without
/// quotes, or demangled. A demangled name may be shortened, and may leave its parameters out.
pub(crate) fn is_called(name: &str, wanted: &str) -> bool {
    let bare = wanted.strip_prefix(['@', '%']).unwrap_or(wanted);
    [wanted, bare, bare.trim_matches('"')].contains(&name)
        || demangle(name).is_some_and(|whole| shortening::is_form_of(&whole, bare))
}

#[cfg(test)]
mod tests;
