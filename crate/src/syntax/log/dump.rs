//! Finds the functions in a dump, and digests them so that drifting numbers are no change.

use memchr::memmem;

use crate::digest::{mix, of_text};

/// What was printed under one banner.
#[derive(Default)]
pub(crate) struct Dump<'t> {
    pub functions: Vec<Printed<'t>>,
    /// Set if all of a module was printed. It tells the modules of one log apart.
    pub module: Option<&'t str>,
    /// The blocks of a loop and those around it.
    pub fragment: Option<&'t str>,
    pub machine: Option<Printed<'t>>,
    pub is_spirv: bool,
    /// A function begins, and does not end.
    pub is_cut_off: bool,
}

pub(crate) struct Printed<'t> {
    pub name: &'t str,
    pub text: &'t str,
    /// What the comment above a definition says that its `#0` stands for.
    pub attributes: &'t str,
}

impl<'t> Dump<'t> {
    pub fn new(text: &'t str) -> Dump<'t> {
        let mut dump = Dump::default();
        let (mut rest, mut attributes) = (text, "");
        while !rest.is_empty() {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            let mut until = |end: &str| {
                let length = memmem::find(rest.as_bytes(), end.as_bytes()).map(|at| at + end.len());
                dump.is_cut_off |= length.is_none();
                length.map(|length| &rest[..length])
            };
            let mut taken = None;
            if line.starts_with("define ") {
                taken = until("\n}");
                dump.functions.extend(taken.map(|text| Printed {
                    name: defined_name(line),
                    text,
                    attributes,
                }));
            } else if let Some(title) = line.strip_prefix("# Machine code for function ") {
                taken = until("\n# End machine code");
                let name = title
                    .rsplit_once(": ")
                    .map_or(title.trim_end_matches([':', ' ']), |(name, _)| name);
                dump.machine = taken.map(|text| Printed { name, text, attributes: "" });
            } else if let Some((name, end)) = spirv_definition(line) {
                taken = until(end);
                dump.functions.extend(taken.map(|text| Printed { name, text, attributes: "" }));
                (dump.is_spirv, dump.module) = (true, Some(""));
            } else if ["; Preheader:", "; Loop:"].iter().any(|start| line.starts_with(start)) {
                dump.fragment = Some(rest);
                break;
            } else if let Some(name) =
                line.strip_prefix("; ModuleID = ").or(line.strip_prefix("source_filename = "))
            {
                dump.module.get_or_insert(name);
            }
            attributes = line.strip_prefix("; Function Attrs: ").unwrap_or_default();
            rest = taken.map_or(after, |taken| &rest[taken.len()..]);
            if dump.is_cut_off {
                break;
            }
        }
        dump
    }
}

impl Printed<'_> {
    /// The text, with its attributes in the place of their number, which means nothing alone.
    pub fn standalone(&self) -> String {
        let (header, body) = self.text.split_once('\n').unwrap_or((self.text, ""));
        let group = header.rsplit_once(" #").map(|(front, back)| {
            (front, back.trim_start_matches(|own: char| own.is_ascii_digit()))
        });
        match group.filter(|_| !self.attributes.is_empty()) {
            Some((front, back)) => format!("{front} {}{back}\n{body}\n", self.attributes),
            None => format!("{}\n", self.text),
        }
    }

    /// Machine code without the slot indexes, which shift with every change.
    pub fn machine_text(&self) -> String {
        let lines = self.text.lines().skip(1).filter(|line| !line.starts_with("# End"));
        let is_index =
            |front: &str| front.trim_end_matches('B').bytes().all(|byte| byte.is_ascii_digit());
        let bare = lines.map(|line| {
            line.split_once('\t')
                .filter(|(front, _)| is_index(front))
                .map_or(line, |(_, rest)| rest)
        });
        bare.flat_map(|line| [line, "\n"]).collect()
    }
}

fn defined_name(header: &str) -> &str {
    let name = header.split_once('@').map_or("", |(_, rest)| rest);
    match name.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => name.split('(').next(),
    }
    .unwrap_or_default()
}

/// The id of a function or a graph that starts on this line, and what ends it.
fn spirv_definition(line: &str) -> Option<(&str, &'static str)> {
    let (name, rest) = line.trim_start().strip_prefix('%')?.split_once(" = Op")?;
    match rest.split(' ').next()? {
        "Function" => Some((name, "OpFunctionEnd")),
        "GraphARM" => Some((name, "OpGraphEndARM")),
        _ => None,
    }
}

/// Of the first line of an LLVM function, and of the rest.
pub(crate) fn digests(function: &str) -> [u64; 2] {
    let mut lines = function.lines().map(|line| code(line).trim()).filter(|line| !line.is_empty());
    let header = lines.next().map_or(0, |line| line_digest(line, false));
    [header, lines.fold(0, |sum, line| mix(sum, line_digest(line, false)))]
}

/// Without the numbers of metadata and attribute groups and, if it is `blind`, of values.
pub(super) fn line_digest(line: &str, is_blind: bool) -> u64 {
    let (mut sum, mut start) = (0, 0);
    for sigil in
        memchr::memchr3_iter(b'!', b'#', if is_blind { b'%' } else { b'!' }, line.as_bytes())
    {
        let digits = line[sigil + 1..].bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 {
            sum = mix(sum, of_text(&line[start..=sigil]));
            start = sigil + 1 + digits;
        }
    }
    mix(sum, of_text(&line[start..]))
}

/// A line up to its comment.
pub(super) fn code(line: &str) -> &str {
    let mut is_quoted = false;
    let comment = memchr::memchr2_iter(b'"', b';', line.as_bytes()).find(|at| {
        is_quoted ^= line.as_bytes()[*at] == b'"';
        !is_quoted && line.as_bytes()[*at] == b';'
    });
    &line[..comment.unwrap_or(line.len())]
}
