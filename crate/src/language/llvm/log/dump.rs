//! Finds the functions in a dump.

use std::borrow::Cow;
use std::rc::Rc;

use memchr::memmem;

use super::super::{demangled, string};
use super::definitions::Definitions;
use crate::digest::{mix, of_text};
use crate::language::log::{Dump, Functions, Piece, Standalone, patch_sides};

/// What `-print-changed=diff` puts before each function of a larger unit. It names the unit.
const PATCH_BANNER: &str = "*** IR for function ";

/// A definition as it was printed.
#[derive(Clone, Copy)]
struct Defined<'t> {
    text: &'t str,
    /// What the comment above it says that its `#0` stands for, strings apart.
    attributes: &'t str,
}

pub(super) fn split(text: &str) -> Dump<'_> {
    let first = text.lines().find(|line| !line.is_empty()).unwrap_or_default();
    if first.starts_with(PATCH_BANNER) || first.starts_with([' ', '+', '-']) && is_patch(text) {
        return Dump::Patches(patches(text));
    }
    let (mut defined, mut outside, mut module) = (Vec::new(), Vec::new(), None);
    let (mut rest, mut attributes, mut is_cut_off) = (text, "", false);
    while !rest.is_empty() {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        if line.starts_with("define ") {
            let Some(end) = memmem::find(rest.as_bytes(), b"\n}") else {
                is_cut_off = true;
                break;
            };
            defined.push(Defined { text: &rest[..end + 2], attributes });
            (rest, attributes) = (&rest[end + 2..], "");
            continue;
        } else if line.starts_with("; Preheader:") || line.starts_with("; Loop:") {
            return Dump::Fragment(rest);
        } else if let Some(name) = module_name(line) {
            module.get_or_insert(name);
        } else if module.is_some() && !line.is_empty() && !line.starts_with(';') {
            outside.push(line);
        }
        (rest, attributes) = (after, line.strip_prefix("; Function Attrs: ").unwrap_or_default());
    }
    let definitions = (module.is_some() && !is_cut_off).then(|| Rc::new(Definitions::new(outside)));
    let pieces = defined.into_iter().map(|function| function_piece(function, definitions.clone()));
    Dump::Functions(Functions {
        pieces: pieces.collect(),
        module: module.zip(definitions).map(|(name, definitions)| Piece {
            name: name.into(),
            digest: definitions.digest,
            extract: Box::new(move || definitions.declarations()),
        }),
        is_cut_off,
    })
}

fn module_name(line: &str) -> Option<&str> {
    let quoted = line.strip_prefix("; ModuleID = ").or(line.strip_prefix("source_filename = "))?;
    Some(quoted.trim_matches(['\'', '"']))
}

fn function_piece<'t>(
    function: Defined<'t>,
    definitions: Option<Rc<Definitions<'t>>>,
) -> Piece<'t> {
    let digest = mix(of_text(function.text), of_text(function.attributes));
    Piece {
        name: defined_name(function.text.lines().next().unwrap_or_default()),
        digest: mix(digest, definitions.as_ref().map_or(0, |definitions| definitions.digest)),
        extract: Box::new(move || standalone(function, definitions.as_deref())),
    }
}

/// The attributes in the comment go into the header, since not every dump defines their number. That
/// number then stands for the strings alone.
fn standalone(function: Defined, definitions: Option<&Definitions>) -> Standalone {
    let (header, body) = function.text.split_once('\n').unwrap_or((function.text, ""));
    let group = header.rsplit_once(" #").and_then(|(front, back)| {
        let (number, back) = back.split_at(back.find(|next: char| !next.is_ascii_digit())?);
        (!number.is_empty()).then_some((front, number, back))
    });
    let code = match group {
        Some((front, _, back)) => {
            let (words, strings) = (function.attributes, Definitions::HEADER_GROUP);
            format!(
                "{front} {words}{}{strings}{back}\n{body}\n",
                if words.is_empty() { "" } else { " " }
            )
        }
        None => format!("{}\n", function.text),
    };
    let header_group = group.map(|(_, number, _)| number);
    let definitions = definitions.map(|definitions| definitions.needed_by(&code, header_group));
    Standalone { code, definitions }
}

fn defined_name(header: &str) -> Cow<'_, str> {
    let Some(sigil) = header.find('@') else { return "".into() };
    let rest = &header[sigil + 1..];
    if let Some(quoted) = rest.strip_prefix('"') {
        return string::canonical_name(quoted.split('"').next().unwrap_or_default());
    }
    let demangled_end = demangled::extents(header).get(&(sigil as u32)).copied();
    match demangled_end {
        Some(end) => header[sigil + 1..end as usize].into(),
        None => rest.split('(').next().unwrap_or_default().into(),
    }
}

/// What a compiler has to say between dumps may be indented too, but it has no instructions.
fn is_patch(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let is_code = |line: &str| line.starts_with("+  ") || line.starts_with("-  ");
    lines.find(|line| is_code(line) || !line.starts_with([' ', '+', '-'])).is_some_and(is_code)
}

fn patches(text: &str) -> Vec<[String; 2]> {
    if !text.contains(PATCH_BANNER) {
        return vec![patch_sides(text)];
    }
    let parts = text.split(PATCH_BANNER).skip(1);
    parts.map(|part| patch_sides(part.split_once('\n').map_or("", |(_, patch)| patch))).collect()
}
