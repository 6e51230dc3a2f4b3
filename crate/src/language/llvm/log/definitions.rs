//! What the dump of a whole module has outside its functions.

use std::cell::OnceCell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::fingerprint::{line_digest, references};
use crate::digest::{mix, of_text};
use crate::language::log::Standalone;

pub(super) struct Definitions<'t> {
    lines: Vec<&'t str>,
    /// Of the lines as they were printed.
    pub digest: u64,
    /// The line that defines each `!3` or `#0`, unless that is debug information.
    numbered: OnceCell<FxHashMap<&'t str, &'t str>>,
    /// Those that are.
    debug_nodes: OnceCell<FxHashMap<&'t str, &'t str>>,
}

impl<'t> Definitions<'t> {
    /// The group of a function's own string attributes, whose number no dump reaches.
    pub const HEADER_GROUP: &'static str = "#999999";

    pub fn new(lines: Vec<&'t str>) -> Definitions<'t> {
        let digest = lines.iter().fold(1, |sum, line| mix(sum, of_text(line)));
        Definitions { lines, digest, numbered: OnceCell::new(), debug_nodes: OnceCell::new() }
    }

    /// The module without the bodies of its functions, and without what only those refer to.
    pub fn declarations(&self) -> Standalone {
        let is_declaration = |line: &&&str| {
            let starts = ["@", "$", "%", "declare ", "target ", "module asm "];
            let is_named_metadata = line.starts_with('!') && defined_number(line).is_none();
            starts.iter().any(|start| line.starts_with(start)) || is_named_metadata
        };
        let lines = self.lines.iter().filter(is_declaration);
        let code: String = lines.flat_map(|line| [line, "\n"]).collect();
        Standalone { definitions: Some(self.needed_by(&code, None)), code }
    }

    /// The attribute groups and the metadata that some code leads to, and a digest of them in which
    /// each number counts by the place of its first mention.
    pub fn needed_by(&self, code: &str, header_group: Option<&str>) -> (String, u64) {
        let numbered = self.numbered.get_or_init(|| {
            let defined = self.lines.iter().filter_map(|line| Some((defined_number(line)?, *line)));
            defined.filter(|(_, line)| !is_debug_node(line)).collect()
        });
        let (mut text, mut digest) = (String::new(), 1);
        let group = header_group.and_then(|number| numbered.get(&*format!("#{number}")));
        if let Some(group) = group {
            let strings = group.find('"').map_or("}", |quote| &group[quote..]);
            text = format!("attributes {} = {{ {strings}\n", Definitions::HEADER_GROUP);
            digest = of_text(&text);
        }
        let mut needed = IndexSet::<&str, FxBuildHasher>::default();
        let (mut source, mut next) = (code, 0);
        loop {
            for number in source.lines().flat_map(references) {
                if let Some(line) = numbered.get(number) {
                    digest = mix(digest, needed.insert_full(line).0 as u64);
                }
            }
            let Some(&line) = needed.get_index(next) else {
                return (text + &self.positions_of(code), digest);
            };
            text.extend([line, "\n"]);
            digest = mix(digest, line_digest(line, false));
            (source, next) = (line, next + 1);
        }
    }

    /// The locations in some code, with just enough of their scopes to say which file each is in.
    fn positions_of(&self, code: &str) -> String {
        const KEPT_FIELDS: [&str; 6] = ["line", "column", "scope", "file", "inlinedAt", "filename"];
        let nodes = self.debug_nodes.get_or_init(|| {
            let defined = self.lines.iter().filter_map(|line| Some((defined_number(line)?, *line)));
            defined.filter(|(_, line)| is_debug_node(line)).collect()
        });
        let locations =
            code.split("!dbg ").skip(1).filter_map(|rest| rest.split([',', ' ', '\n']).next());
        let mut needed: IndexSet<&str, FxBuildHasher> = locations.collect();
        let (mut text, mut next) = (String::new(), 0);
        while let Some(number) = needed.get_index(next) {
            next += 1;
            let Some((head, fields)) = nodes.get(number).and_then(|line| line.split_once('('))
            else {
                continue;
            };
            let has_file = fields.contains(" file: !");
            let fields = split_fields(fields).filter(|field| {
                let key = field.split(':').next().unwrap_or_default();
                KEPT_FIELDS.contains(&key) && !(has_file && key == "scope")
            });
            let fields: Vec<&str> = fields.collect();
            let values = fields.iter().filter_map(|field| Some(field.split_once(": ")?.1));
            needed.extend(values.filter(|value| value.starts_with('!')));
            text.extend([head, "(", &fields.join(", "), ")\n"]);
        }
        text
    }
}

/// The `!3` or `#0` that a line defines.
fn defined_number(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix("attributes ").unwrap_or(line).split_once(" = ")?;
    let digits = name.strip_prefix(['!', '#'])?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(name)
}

/// Those of a node, whose opening parenthesis is cut off. A string may hold commas.
fn split_fields(fields: &str) -> impl Iterator<Item = &str> {
    let mut is_in_string = false;
    let fields = fields.trim_end().trim_end_matches(')').split(move |sign| {
        is_in_string ^= sign == '"';
        sign == ',' && !is_in_string
    });
    fields.map(str::trim)
}

fn is_debug_node(line: &str) -> bool {
    let node = line.split_once(" = ").map_or("", |(_, node)| node);
    node.strip_prefix("distinct ").unwrap_or(node).starts_with("!DI")
}
