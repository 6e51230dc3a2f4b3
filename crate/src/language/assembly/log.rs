//! The assembly of a whole module, as the last step of a log of LLVM's back end.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::detection::{instruction_set, is_mach_o};
use super::statement::{Statement, is_data, is_private, names, statements};
use crate::digest::of_text;
use crate::language::llvm::name_of_bytes;
use crate::language::log::{Banner, Dump, Functions, LogFormat, Moment, Piece, Standalone, Unit};

/// What LLVM starts a file of assembly with.
const STARTS: [&str; 8] = [
    "\t.file\t\"",
    "\t.text\n",
    "\t.intel_syntax",
    "\t.att_syntax",
    "\t.attribute\t",
    "\t.section\t__TEXT",
    "\t.build_version",
    "\t.macosx_version_min",
];

/// One of these is near its end.
const ENDS: [&str; 4] = [".note.GNU-stack", ".subsections_via_symbols", "\t.addrsig", "\t.ident"];

/// A constant of more bytes is not copied to each function that names it.
const LONGEST_COPY: usize = 4096;

pub(super) struct AssemblyLog;

/// The lines from a label to the next function, or to the end of its data.
struct Chunk<'t> {
    name: &'t str,
    bytes: Range<usize>,
}

impl LogFormat for AssemblyLog {
    fn banners(&self, _: &str) -> Vec<(Range<usize>, Banner)> {
        Vec::new()
    }

    fn split<'t>(&self, text: &'t str) -> Option<Dump<'t>> {
        let text = text.trim_start_matches([':', '\n']);
        // No line of IR starts with a dot, so its dumps cost one comparison here.
        if !text.trim_start_matches([' ', '\t']).starts_with('.') {
            return None;
        }
        // Where both streams go to one file, a full buffer of assembly lands under some other pass.
        let mut dump = Functions { is_cut_off: !is_whole(text), ..Functions::default() };
        if dump.is_cut_off || instruction_set(text).is_none() {
            return Some(Dump::Functions(dump));
        }
        let (functions, data, files) = chunks(text);
        let is_mach_o = is_mach_o(text);
        for Chunk { name, bytes } in functions {
            let section = if is_mach_o { "\t.section\t__TEXT,__text\n" } else { "" };
            let code = format!("{section}{}", standalone(text, bytes, &data, &files));
            let name = name.strip_prefix('_').filter(|_| is_mach_o).unwrap_or(name);
            dump.pieces.push(Piece {
                name: name_of_bytes(name.as_bytes()).into(),
                digest: of_text(&code),
                extract: Box::new(move || Standalone { code: code.clone(), definitions: None }),
            });
        }
        Some(Dump::Functions(dump))
    }
}

/// Where a whole file of assembly starts that follows the last dump of a log, with a banner for it.
pub(in super::super) fn trailer(dump: &str) -> Option<(usize, Banner)> {
    let mut lines = memchr::memmem::find_iter(dump.as_bytes(), "\n\t.").map(|at| at + 1);
    let start = lines.next().filter(|at| STARTS.iter().any(|it| dump[*at..].starts_with(it)))?;
    let (pass, unit) = ("Assembly Printer".into(), Unit::Unnamed);
    let banner = Banner { moment: Moment::After, pass, unit, number: None, misses_no_change: true };
    is_whole(&dump[start..]).then_some((start, banner))
}

fn is_whole(text: &str) -> bool {
    ENDS.iter().any(|end| text.contains(end))
}

type Bytes<'t> = FxHashMap<&'t str, Range<usize>>;

/// The functions, the private data by name, and the directives that declare source files by number.
fn chunks(text: &str) -> (Vec<Chunk<'_>>, Bytes<'_>, Bytes<'_>) {
    let (mut functions, mut data, mut files) =
        (Vec::<Chunk>::new(), Bytes::default(), Bytes::default());
    let (mut symbol, mut label, mut is_open) = (None, None, false);
    for (statement, span) in statements(text) {
        let Range { start, end } = span.range();
        match statement {
            Statement::Label(name) if is_private(name) => label = Some((name, start)),
            Statement::Label(name) => (symbol, label, is_open) = (Some((name, start)), None, false),
            Statement::Instruction(_) => {
                functions.extend(symbol.take().map(|(name, at)| Chunk { name, bytes: at..end }));
                (label, is_open) = (None, true);
            }
            Statement::Directive(".file", arguments) => {
                files.extend(names(arguments).next().map(|number| (number, start..end)));
            }
            Statement::Directive(name, _) if is_data(name) => {
                if let Some((name, at)) = label {
                    data.insert(name, at..end);
                }
            }
            Statement::Directive(".section", name) if name.contains("debug") => is_open = false,
            _ => {}
        }
        if let Some(function) = functions.last_mut().filter(|_| is_open) {
            function.bytes.end = end;
        }
    }
    (functions, data, files)
}

/// A function with the files and the constants that it names.
fn standalone(text: &str, bytes: Range<usize>, data: &Bytes, files: &Bytes) -> String {
    let (mut front, mut back, mut seen) = (String::new(), String::new(), FxHashSet::default());
    let is_new =
        |place: &&Range<usize>| !bytes.contains(&place.start) && place.len() <= LONGEST_COPY;
    for (statement, _) in statements(&text[bytes.clone()]) {
        let (part, known, operands, most) = match statement {
            Statement::Directive(".loc", arguments) => (&mut front, files, arguments, 1),
            Statement::Instruction(it) => (&mut back, data, it.operands, usize::MAX),
            _ => continue,
        };
        let places = names(operands).take(most).filter_map(|name| known.get(name)).filter(is_new);
        for place in places.filter(|place| seen.insert(place.start)) {
            part.extend([&text[place.clone()], "\n"]);
        }
    }
    let section = if back.is_empty() { "" } else { "\t.section\t.rodata\n" };
    format!("{front}{}\n{section}{back}", &text[bytes])
}
