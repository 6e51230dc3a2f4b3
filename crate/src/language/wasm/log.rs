//! The folder that `BINARYEN_PASS_DEBUG=3` fills with the whole module after each pass.

use std::ops::Range;

use crate::language::log::{Banner, Dump, FileOrder, LogFormat, Moment, Unit, headings};
use crate::listing::file_name;

pub(super) struct BinaryenLog;

impl LogFormat for BinaryenLog {
    fn banners(&self, text: &str) -> Vec<(Range<usize>, Banner)> {
        let banner = |(place, path)| {
            let (_, pass) = numbers_and_pass(path)?;
            // Each pass runner starts with "before". It is a state between passes, not a new module.
            let (moment, pass) =
                if pass == "before" { (Moment::End, "") } else { (Moment::After, pass) };
            let (pass, unit) = (pass.into(), Unit::Module);
            Some((place, Banner { moment, pass, unit, number: None, misses_no_change: true }))
        };
        headings(text).filter_map(banner).collect()
    }

    fn file_order(&self, path: &str) -> Option<FileOrder> {
        let (numbers, _) = numbers_and_pass(path)?;
        Some(FileOrder { module: path.strip_suffix(file_name(path))?.into(), numbers })
    }

    fn split<'t>(&self, text: &'t str) -> Option<Dump<'t>> {
        super::recognises(text).then_some(Dump::Module)
    }

    fn function_text<'t>(&self, module: &'t str, index: usize) -> &'t str {
        // Binaryen indents a field by one space, and the other printers by two.
        let start = if module.contains("\n (func") { "\n (func" } else { "\n  (func" };
        let Some(at) = memchr::memmem::find_iter(module.as_bytes(), start).nth(index) else {
            return "";
        };
        let (rest, next_field) = (&module[at + 1..], start.trim_end_matches("func"));
        &rest[..rest.find(next_field).unwrap_or(rest.len())]
    }
}

/// Of `byn-4711-012-vacuum.wasm`. Only on Linux does the name have the id of the process.
fn numbers_and_pass(path: &str) -> Option<(Vec<u64>, &str)> {
    let (mut rest, extension) = file_name(path).strip_prefix("byn-")?.rsplit_once('.')?;
    let mut numbers = Vec::new();
    while let Some((digits, after)) = rest.split_once('-')
        && let Ok(number) = digits.parse()
    {
        numbers.push(number);
        rest = after;
    }
    let is_dump = !numbers.is_empty() && matches!(extension, "wasm" | "wast" | "wat");
    is_dump.then_some((numbers, rest))
}
