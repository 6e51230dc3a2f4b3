//! Finds the functions in a text, and the parts of each.

use std::ops::Range;

use memchr::memmem;

pub(super) const DUMP_START: &str = "# Machine code for function ";
pub(super) const DUMP_END: &str = "# End machine code";

/// The keys of a `.mir` function that repeat what its body shows, or are there for debuggers.
const IGNORED_KEYS: [&str; 5] =
    ["name", "registers", "debugInstrRef", "debugValueSubstitutions", "tracksDebugUserValues"];

/// Those that say which analyses hold. A dump has them in its title.
const PROPERTIES: [&str; 8] = [
    "isSSA",
    "noPhis",
    "noVRegs",
    "tracksRegLiveness",
    "legalized",
    "regBankSelected",
    "selected",
    "failedISel",
];

/// The values that LLVM prints for what was never set.
const UNSET: [&str; 7] = ["false", "0", "''", "[]", "{}", "4294967295", "None"];

/// One function. Ranges are byte offsets into the text.
#[derive(Clone, Default)]
pub(super) struct Section {
    pub name: String,
    pub properties: String,
    /// What is said of its frame, its constants and its jump tables, each with its place.
    pub facts: Vec<(String, Range<usize>)>,
    /// Its blocks. In a dump, the facts stand before the first.
    pub body: Range<usize>,
    pub whole: Range<usize>,
    /// A block without a list of successors has none. Otherwise the list is left to be guessed.
    pub lists_all_successors: bool,
    pub is_cut_off: bool,
}

pub(in super::super) fn is_machine_ir(text: &str) -> bool {
    let starts_line = |at: &usize| {
        let before = text[..*at].trim_end_matches([' ', '\t', '\u{feff}']);
        before.is_empty() || before.ends_with('\n')
    };
    let opens_body =
        |at: &usize| text[at + "body:".len()..].trim_start_matches(' ').starts_with('|');
    memmem::find_iter(text.as_bytes(), DUMP_START).any(|at| starts_line(&at))
        || memmem::find_iter(text.as_bytes(), "body:").filter(opens_body).any(|at| starts_line(&at))
}

pub(super) fn find(text: &str) -> Vec<Section> {
    let (mut sections, mut lines) = (Vec::new(), lines(text, 0..text.len()).peekable());
    while let Some((line, place)) = lines.next() {
        if let Some(title) = line.trim_start().strip_prefix(DUMP_START) {
            let (name, properties) = split_title(title);
            let mut section = Section {
                name: name.into(),
                properties: properties.into(),
                body: place.end..place.end,
                whole: place,
                lists_all_successors: true,
                is_cut_off: true,
                ..Section::default()
            };
            while let Some((line, place)) = lines.next_if(|(line, _)| !line.contains(DUMP_START)) {
                section.whole.end = place.end;
                if line.trim_start().starts_with(DUMP_END) {
                    section.is_cut_off = false;
                    break;
                }
                section.body.end = place.end;
            }
            sections.push(section);
        } else if line.trim_start().starts_with("name:") {
            let (depth, mut whole) = (indentation(line), place);
            let is_inside = |(line, _): &(&str, Range<usize>)| {
                let starts = ["---", "...", "name:"];
                indentation(line) > depth || !starts.iter().any(|end| line.trim().starts_with(end))
            };
            while let Some((_, place)) = lines.next_if(is_inside) {
                whole.end = place.end;
            }
            sections.push(yaml_function(text, whole, depth));
        }
    }
    sections
}

/// A dump's title is the name, a colon and the properties.
pub(super) fn split_title(title: &str) -> (&str, &str) {
    title.rsplit_once(": ").unwrap_or((title.trim_end_matches([':', ' ']), ""))
}

/// The lines in a range without their ends, each with its place.
pub(super) fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (&str, Range<usize>)> {
    text[range.clone()].split_inclusive('\n').scan(range.start, |start, line| {
        let place = *start..*start + line.len();
        *start = place.end;
        Some((line.trim_end().trim_start_matches('\u{feff}'), place))
    })
}

/// LLVM writes only a small part of YAML here: keys, lists of one-line maps, and the body as a block.
fn yaml_function(text: &str, whole: Range<usize>, depth: usize) -> Section {
    let mut section = Section { whole: whole.clone(), ..Section::default() };
    let mut key = "";
    for (line, place) in lines(text, whole) {
        let entry = line.trim_start();
        if key == "body" && (entry.is_empty() || indentation(line) > depth) {
            section.body.end = place.end;
            continue;
        }
        if entry.is_empty() || entry.starts_with('#') {
            continue;
        }
        let (name, value) =
            entry.split_once(':').map_or(("", entry), |(name, value)| (name, value.trim()));
        let is_top = indentation(line) <= depth && !entry.starts_with('-');
        if is_top {
            key = name;
        }
        // Only the full form says that something is not so.
        section.lists_all_successors |= is_top && key == "exposesReturnsTwice" && value == "false";
        let is_key = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let last = section.facts.last_mut().filter(|(fact, _)| !is_top && is_unclosed(fact));
        match key {
            "name" if is_top => section.name = value.trim_matches(['\'', '"']).into(),
            "body" => section.body = place.end..place.end,
            _ if IGNORED_KEYS.contains(&key) => {}
            _ if PROPERTIES.contains(&key) && value == "true" => {
                let separator = if section.properties.is_empty() { "" } else { ", " };
                section.properties.extend([separator, key]);
            }
            _ if let Some((fact, range)) = last => {
                fact.extend([" ", entry]);
                range.end = place.end;
            }
            _ if is_key && (value.is_empty() || UNSET.contains(&value)) => {}
            _ if is_top => section.facts.push((format!("{key}: {value}"), place)),
            _ => section.facts.push((format!("{key}: {}", entry.trim_start_matches("- ")), place)),
        }
    }
    section
}

/// Whether a map or a list goes on in the next line.
fn is_unclosed(fact: &str) -> bool {
    fact.ends_with(',')
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
