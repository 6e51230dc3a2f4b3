//! Finds the final body of each function among all that a pass prints.
//!
//! A pass may print its function several times as it goes, and other functions too. The last body
//! whose signature has the name in a heading is that heading's.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::location;
use crate::diagnostic::Span;
use crate::language::dumped::{self, Namesakes, is_number};

pub(super) const HEADING: &str = ";; Function ";

/// It follows a heading where the body is a tree of the front end, without a signature.
pub(super) const TREE_MARK: &str = ";; enabled by -tree-original";

/// With `-blocks`, it takes the place of `<bb 2> :`.
pub(super) const LISTED_BLOCK: &str = "basic block ";

/// The functions that a pass outlines get their headings before the body of their parent.
const OPEN_HEADINGS: usize = 64;

#[derive(Default)]
pub(super) struct Section {
    /// Unique in its text. It is the assembler's name where the dump has that.
    pub name: String,
    pub heading: Option<Range<usize>>,
    /// From its attributes to its closing brace.
    pub code: Range<usize>,
    /// With the attributes. Empty for a tree.
    pub signature: Range<usize>,
    /// Within the braces, unless it is a tree.
    pub body: Range<usize>,
    pub is_cut_off: bool,
}

/// The lines that may stand before an opening brace.
#[derive(Default)]
struct Prelude<'t> {
    attributes: Option<usize>,
    signature: Option<(&'t str, Range<usize>)>,
    /// With `-eh`, the regions stand between the signature and the brace.
    is_in_regions: bool,
}

pub(super) fn find(text: &str) -> Vec<Section> {
    let (mut headed, mut bare) = (Vec::<(&str, Section)>::new(), Vec::new());
    let (mut lines, mut prelude) = (statements(text, 0..text.len()).peekable(), Prelude::default());
    while let Some((line, span)) = lines.next() {
        let mut body = std::iter::from_fn(|| lines.next_if(|(line, _)| !line.starts_with(HEADING)));
        if let Some(heading) = line.strip_prefix(HEADING) {
            let [printed, name] = heading_names(heading);
            let section =
                Section { name: name.into(), heading: Some(span.range()), ..Section::default() };
            headed.push((printed, section));
        } else if let (TREE_MARK, Some((_, section))) = (line, headed.last_mut()) {
            let last = body.filter(|(line, _)| !line.is_empty()).last();
            section.code = span.to(last.map_or(span, |(_, span)| span)).range();
            section.body = span.range().end..section.code.end;
        } else if let ("{", Some((signature, place))) =
            (location::split(line).1, &prelude.signature)
        {
            let found = read_body(text, place.clone(), span, &mut body);
            let mut recent = headed.iter().rev().take(OPEN_HEADINGS);
            let named = recent.position(|(printed, _)| declares(signature, printed));
            match headed.iter_mut().nth_back(named.unwrap_or(0)) {
                Some((_, section)) if named.is_some() || section.code.is_empty() => {
                    let name = std::mem::take(&mut section.name);
                    *section = Section { name, heading: section.heading.take(), ..found };
                }
                Some(_) => {}
                None => bare.push((*signature, found)),
            }
        }
        prelude.take(line, span);
    }
    let (mut names, sections) =
        (Namesakes::default(), if headed.is_empty() { named(bare) } else { headed });
    let sections = sections.into_iter().map(|(_, section)| section);
    let printed = sections.filter(|section| !section.code.is_empty());
    printed.map(|section| Section { name: names.distinct(&section.name), ..section }).collect()
}

/// The lines, with those of one piece of inline assembly as one.
pub(super) fn statements(text: &str, range: Range<usize>) -> impl Iterator<Item = (&str, Span)> {
    let opens = |line: &str| location::split(line).1.starts_with("__asm__") && line.contains("(\"");
    dumped::statements(text, range, opens, |line| {
        line.ends_with(");")
            && (line.contains("\" :") || line.contains("\":") || line.ends_with("\");"))
    })
}

/// That of the block which a line starts, in either form.
pub(super) fn block_number(line: &str) -> Option<&str> {
    let (number, _) = match line.strip_prefix(";;") {
        Some(comment) => {
            comment.trim_start().strip_prefix(LISTED_BLOCK)?.split_once(", loop depth")?
        }
        None => line.strip_prefix("<bb ")?.strip_suffix(':')?.split_once('>')?,
    };
    is_number(number).then_some(number)
}

/// The name in `int * n::find<long int> (int x)`.
pub(super) fn function_name(signature: &str) -> &str {
    let start = signature[..outermost(signature, b'(').unwrap_or(signature.len())].trim_end();
    let path = &start[..start.rfind("operator").unwrap_or(start.len())];
    without_uid(&start[outermost(path, b' ').map_or(0, |space| space + 1)..])
}

/// With `-uid`, `D.1234` follows the name of each variable and type, and `L.3` that of each label.
pub(super) fn without_uid(name: &str) -> &str {
    let start = name.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let stem = start.strip_suffix("D.").or(start.strip_suffix("L."));
    stem.filter(|stem| !stem.is_empty() && start.len() < name.len()).unwrap_or(name)
}

/// The place of the last such byte that is within no brackets.
fn outermost(text: &str, wanted: u8) -> Option<usize> {
    let mut depth = 0;
    text.bytes().rposition(|byte| {
        depth += i32::from(matches!(byte, b')' | b'>')) - i32::from(matches!(byte, b'(' | b'<'));
        depth == 0 && byte == wanted
    })
}

/// The printed name and the assembler's, from `n::f (_ZN1n1fEi, funcdef_no=1, decl_uid=9) (hot)`.
fn heading_names(heading: &str) -> [&str; 2] {
    let names = heading.split(", funcdef_no=").next().unwrap_or(heading);
    let (printed, symbol) = names.rsplit_once(" (").unwrap_or((names, names));
    let symbol = symbol.trim_end_matches(')').trim_start_matches('*');
    [printed, if symbol == "null" { printed } else { symbol }]
}

fn declares(signature: &str, name: &str) -> bool {
    signature.match_indices(name).any(|(at, _)| {
        let (before, after) = (&signature[..at], &signature[at + name.len()..]);
        (before.is_empty() || before.ends_with(' '))
            && (after.starts_with(" (") || after.starts_with("D."))
    })
}

/// The braces of inner scopes are indented further, unless the text has lost its indentation.
fn read_body<'t>(
    text: &str,
    signature: Range<usize>,
    brace: Span,
    lines: impl Iterator<Item = (&'t str, Span)>,
) -> Section {
    let indent = |span: Span| {
        text[..span.range().start].bytes().rev().take_while(|byte| b" \t".contains(byte)).count()
    };
    let (outer, start) = (indent(brace), brace.range().end);
    let (mut depth, mut body_end, mut end) = (1, start, start);
    for (line, span) in lines.filter(|(line, _)| !line.is_empty()) {
        match location::split(line).1 {
            "{" if indent(span) <= outer => depth += 1,
            "}" if indent(span) <= outer => depth -= 1,
            _ => {}
        }
        end = span.range().end;
        if depth == 0 {
            break;
        }
        body_end = end;
    }
    let (code, body) = (signature.start..end, start..body_end);
    Section { code, signature, body, is_cut_off: depth > 0, ..Section::default() }
}

/// Names the functions that have no headings. Overloads go by their signatures.
fn named(mut sections: Vec<(&str, Section)>) -> Vec<(&str, Section)> {
    let mut counts = FxHashMap::<&str, usize>::default();
    for (signature, _) in &sections {
        *counts.entry(function_name(signature)).or_default() += 1;
    }
    for (signature, section) in &mut sections {
        let name = function_name(signature);
        section.name = if counts[name] == 1 { name } else { signature }.into();
    }
    sections
}

impl<'t> Prelude<'t> {
    fn take(&mut self, line: &'t str, span: Span) {
        let is_region =
            self.is_in_regions && line.starts_with(|first: char| first.is_ascii_digit());
        self.is_in_regions = is_region || line == "Eh tree:";
        if self.is_in_regions || line.is_empty() {
            return;
        }
        let Range { start, end } = span.range();
        let attributes = std::mem::replace(
            &mut self.attributes,
            line.starts_with("__attribute__").then_some(start),
        );
        let is_signature = line.ends_with(')') && line.contains(" (") && !line.starts_with(";;");
        self.signature = is_signature.then(|| (line, attributes.unwrap_or(start)..end));
    }
}
