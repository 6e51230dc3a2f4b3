//! The folder that `-Zdump-mir` fills: one file for each body before and after each pass.

use std::ops::Range;

use super::{comments, items};
use crate::digest::{mix, of_text};
use crate::language::dumped;
use crate::language::log::{
    Banner, Dump, FileOrder, Fingerprint, Functions, Lack, LogFormat, Moment, Unit,
};
use crate::listing::file_name;

/// It runs on a copy of a `const fn`, under the number that the next pass on the original has too.
const CTFE_PASS: &str = "CtfeLimit";

/// It runs other passes on a coroutine, the first of them under its own number.
const COROUTINE_PASS: &str = "StateTransform";

pub(super) struct MirLog;

/// What `dumps/search.{impl#0}-find.3-2-004.Inline.after.mir` says.
struct FileName<'p> {
    /// The crate, after any folders.
    module: &'p str,
    item: &'p str,
    numbers: Vec<u64>,
    pass: &'p str,
    moment: Moment,
}

impl LogFormat for MirLog {
    fn banners(&self, text: &str) -> Vec<(Range<usize>, Banner)> {
        let banner = |path| {
            let FileName { module, pass, moment, .. } = FileName::of(path)?;
            let unit = Unit::Within(module.into());
            Some(Banner { moment, pass: pass.into(), unit, number: None, misses_no_change: false })
        };
        dumped::headings(text).filter_map(|(place, path)| Some((place, banner(path)?))).collect()
    }

    /// One body after another, since the files do not tell how rustc's queries were interleaved.
    fn file_order(&self, path: &str) -> Option<FileOrder> {
        let FileName { module, item, mut numbers, pass, moment } = FileName::of(path)?;
        let is_early = pass == CTFE_PASS || pass == COROUTINE_PASS && moment == Moment::Before;
        numbers.extend([u64::from(!is_early), u64::from(moment == Moment::After)]);
        Some(FileOrder { module: format!("{module}\0{item}"), numbers })
    }

    /// A body is named as its file is. The text gives all drop shims one name, and so it does the
    /// impls of one macro.
    fn split<'t>(&self, dump: &'t str) -> Option<Dump<'t>> {
        let (path, text) = dumped::file(dump)?;
        let file = FileName::of(path)?;
        let (items, _) = items::find(text);
        let Some(item) = items.first().filter(|item| !item.is_cut_off) else {
            return Some(Dump::Functions(Functions { is_cut_off: true, ..Functions::default() }));
        };
        let code = &text[item.whole()];
        let suffix =
            if file.pass == CTFE_PASS && code.starts_with("fn ") { items::CTFE } else { "" };
        let pieces = vec![dumped::piece(file.item.replace('-', "::") + suffix, "", code)];
        Some(Dump::Functions(Functions { pieces, ..Functions::default() }))
    }

    fn remedy(&self, lack: Lack) -> Option<&'static str> {
        matches!(lack, Lack::End | Lack::Passes).then_some("-Zdump-mir=all dumps every pass")
    }

    fn source_file(&self, line: &str) -> Option<[String; 2]> {
        let (_, comment) = line.split_once("// return place in scope")?;
        Some([String::new(), comments::place(comment)?.0.into()])
    }

    /// Only the letters of the statements go into the loose digest, since any number may drift.
    fn fingerprint(&self, text: &str) -> Fingerprint {
        let (mut loose, mut is_in_block) = (1u64, false);
        for (line, _) in items::statements(text, 0..text.len()) {
            let code = comments::code(line);
            is_in_block = items::block_label(code).is_some() || is_in_block && code != "}";
            if is_in_block && !code.is_empty() {
                // The names of files and the hashes of crates are not compared either.
                let start = code.split(['@', '<', '[']).next().unwrap_or_default();
                let letters = start.bytes().filter(u8::is_ascii_alphabetic);
                loose = loose.wrapping_add(letters.map(u64::from).fold(1, mix));
            }
        }
        Fingerprint { exact: of_text(text), loose }
    }
}

impl FileName<'_> {
    /// `None` for a dump that is of no pass, such as the borrow checker's.
    fn of(path: &str) -> Option<FileName<'_>> {
        let mut parts = file_name(path).strip_suffix(".mir")?.rsplitn(4, '.');
        let [moment, pass, number, body] =
            [parts.next()?, parts.next()?, parts.next()?, parts.next()?];
        let moment = match (pass, moment) {
            (_, "before") => Moment::Before,
            (_, "after") | ("mir_map", "0") => Moment::After,
            _ => return None,
        };
        // Older versions give no number to the body as it is built.
        let numbers = match (pass, number) {
            ("built" | "mir_map", "-------") => vec![0, 0],
            _ => number.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?,
        };
        let (crate_name, item) = body.split_once('.')?;
        let module = &path[..path.len() - file_name(path).len() + crate_name.len()];
        Some(FileName { module, item, numbers, pass, moment })
    }
}
