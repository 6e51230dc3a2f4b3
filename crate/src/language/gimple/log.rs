//! The folder that `-fdump-tree-all` fills: one file for each pass, with all its functions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::sections::{self, Section};
use super::{UNTOLD_EDGES, location};
use crate::digest::of_text;
use crate::language::dumped;
use crate::language::log::{
    Banner, Dump, FileOrder, Fingerprint, Functions, Lack, LogFormat, Moment, Unit,
};
use crate::listing::file_name;

/// The interprocedural passes that print each function under its heading once they have changed it.
const IPA_PASSES: [&str; 2] = ["cp", "inline"];

/// They are numbered as passes on trees are, and have no functions.
const REPORTS: [&str; 4] = ["statistics", "earlydebug", "debug", "profile-report"];

/// The variants of a destructor have one signature.
const MOST_VARIANTS: usize = 3;

pub(super) struct GimpleLog;

/// What `dumps/a.c.034t.ccp1` says.
struct FileName<'p> {
    module: &'p str,
    number: u64,
    pass: &'p str,
    is_ipa: bool,
}

impl LogFormat for GimpleLog {
    fn banners(&self, text: &str) -> Vec<(Range<usize>, Banner)> {
        let banner = |path| {
            let FileName { module, pass, .. } = FileName::of(path)?;
            let (moment, unit) = (Moment::After, Unit::Within(module.into()));
            Some(Banner { moment, pass: pass.into(), unit, number: None, misses_no_change: false })
        };
        dumped::headings(text).filter_map(|(place, path)| Some((place, banner(path)?))).collect()
    }

    fn file_order(&self, path: &str) -> Option<FileOrder> {
        let FileName { module, number, .. } = FileName::of(path)?;
        Some(FileOrder { module: module.into(), numbers: vec![number] })
    }

    fn split<'t>(&self, dump: &'t str) -> Option<Dump<'t>> {
        let (path, text) = dumped::file(dump)?;
        let (file, mut sections) = (FileName::of(path)?, sections::find(text));
        if file.pass == "original" {
            name_trees(text, &mut sections);
        }
        let mut functions = Functions::default();
        for Section { name, heading, code, is_cut_off, .. } in sections {
            functions.is_cut_off |= is_cut_off;
            if !is_cut_off && (heading.is_some() || !file.is_ipa) {
                let heading = &text[heading.unwrap_or_default()];
                functions.pieces.push(dumped::piece(name, heading, &text[code]));
            }
        }
        Some(Dump::Functions(functions))
    }

    fn remedy(&self, lack: Lack) -> Option<&'static str> {
        matches!(lack, Lack::Passes).then_some("-fdump-tree-all dumps every pass")
    }

    /// It goes by the looks of the text, so the reader may yet be sure of every edge.
    fn caveat(&self, code: &str) -> Option<&'static str> {
        let (mut previous, mut is_untold) = ("", false);
        for line in code.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if sections::block_number(line).is_some() {
                if line.starts_with(";;") {
                    return None;
                }
                is_untold |= previous.ends_with(");")
                    && previous.contains(" (")
                    && !previous.contains(" = ");
                is_untold |= previous.contains("resx ") || previous.contains("eh_dispatch ");
            }
            previous = line;
        }
        is_untold.then_some(UNTOLD_EDGES)
    }

    /// The first dumps come before a function has its name for the assembler.
    fn former_names(&self, code: &str) -> Vec<String> {
        let sections = sections::find(code);
        let headed = sections.first().filter(|section| section.heading.is_some());
        let signature = headed.and_then(|section| code[section.signature.clone()].lines().last());
        let Some(signature) = signature.map(str::trim) else { return Vec::new() };
        let variants = (1..=MOST_VARIANTS).map(|count| dumped::nth_name(signature, count));
        variants.chain([sections::function_name(signature).into()]).collect()
    }

    fn source_file(&self, line: &str) -> Option<[String; 2]> {
        let file = location::split(line.trim_start()).0?.file;
        (!file.is_empty() && !file.starts_with('<')).then(|| [String::new(), file.into()])
    }

    /// Any name may drift, so the loose digest only counts the blocks, and the assignments in them.
    fn fingerprint(&self, text: &str) -> Fingerprint {
        let (mut blocks, mut assignments) = (0, 0);
        for line in text.lines().map(|line| location::split(line.trim()).1) {
            blocks += u64::from(sections::block_number(line).is_some());
            assignments +=
                u64::from(blocks > 0 && line.contains(" = ") && !line.starts_with(['#', ';']));
        }
        Fingerprint { exact: of_text(text), loose: 1 + (blocks << 32) + assignments }
    }
}

/// Names the front end's trees as the next dump names their functions. Overloads, lambdas and the
/// instances of templates are spelled otherwise there, and are left out.
fn name_trees(text: &str, sections: &mut Vec<Section>) {
    let mut counts = FxHashMap::<String, usize>::default();
    sections.retain_mut(|section| {
        let heading = &text[section.heading.clone().unwrap_or_default()];
        let path = heading.split('(').next().unwrap_or_default().trim_end();
        section.name = path.rsplit(' ').next().unwrap_or_default().into();
        let is_plain = !heading.contains(" [with ") && !heading.contains(")::");
        *counts.entry(section.name.clone()).or_default() += usize::from(is_plain);
        is_plain && !section.name.is_empty()
    });
    sections.retain(|section| counts[&section.name] == 1);
}

impl FileName<'_> {
    /// `None` for RTL, for Graphviz files and for reports.
    fn of(path: &str) -> Option<FileName<'_>> {
        let (start, pass) = path.rsplit_once('.')?;
        let (module, place) = start.rsplit_once('.')?;
        let is_ipa = place.ends_with('i');
        let digits = place.strip_suffix(['t', 'i']).filter(|digits| digits.len() == 3)?;
        let is_pass = if is_ipa { IPA_PASSES.contains(&pass) } else { !REPORTS.contains(&pass) };
        (is_pass && file_name(pass) == pass).then_some(FileName {
            module,
            number: digits.parse().ok()?,
            pass,
            is_ipa,
        })
    }
}
