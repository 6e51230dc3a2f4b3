//! What a function may promise through numbers that its dump does not define.
//!
//! LLVM numbers attribute groups and metadata anew for each dump, so `#2` in a function that is
//! printed alone need not be the `#2` of any module. No such number is ever looked up.

use super::fingerprint::{names, references};
use crate::language::log::CallPromise;

/// The attributes of a call that let a pass do what the callee's declaration would not.
const CALL_ATTRIBUTES: [&str; 12] = [
    "memory",
    "readnone",
    "readonly",
    "writeonly",
    "argmemonly",
    "noreturn",
    "willreturn",
    "speculatable",
    "builtin",
    "nobuiltin",
    "allocsize",
    "strictfp",
];

/// The attachments whose contents say what a value may be.
const VALUE_METADATA: [&str; 6] =
    ["range", "align", "dereferenceable", "dereferenceable_or_null", "nofpclass", "fpmath"];

pub(super) fn of_calls(code: &str, definitions: &str) -> Vec<CallPromise> {
    let mut promises = Vec::new();
    for (callee, number) in calls_with_groups(code) {
        let group = group(definitions, number).unwrap_or_default();
        let given = CALL_ATTRIBUTES.into_iter().filter(|attribute| has_word(group, attribute));
        promises.extend(given.map(|attribute| (callee.to_owned(), attribute)));
    }
    promises
}

/// The callee as it is spelled, which is empty for an indirect call, and the `#2` of each.
pub(super) fn calls_with_groups(code: &str) -> impl Iterator<Item = (&str, &str)> {
    code.lines().skip(1).filter_map(|line| {
        let number = references(line).find(|number| number.starts_with('#'))?;
        let called = names(line, *b"@%%").find(|name| line[name.end..].starts_with('('));
        let callee = called.filter(|name| line[..name.start].ends_with('@'));
        let callee = callee.map_or("", |name| &line[name]);
        // An intrinsic does what its name says.
        (!callee.starts_with("llvm.")).then_some((callee, number))
    })
}

/// The first attachment in some code that would say what a value may be.
pub(super) fn value_metadata(code: &str) -> Option<&'static str> {
    let mut kinds = code.split(", !").skip(1).filter_map(|rest| rest.split(' ').next());
    kinds.find_map(|kind| VALUE_METADATA.into_iter().find(|known| *known == kind))
}

/// The line that defines a group such as `#2`.
pub(super) fn group<'t>(definitions: &'t str, number: &str) -> Option<&'t str> {
    let start = format!("attributes {number} ");
    definitions.lines().find(|line| line.starts_with(&start))
}

pub(super) fn has_word(attributes: &str, wanted: &str) -> bool {
    attributes.split([' ', '(']).any(|word| word == wanted)
}
