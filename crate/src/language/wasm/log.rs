//! The folder that `BINARYEN_PASS_DEBUG=3` fills with the whole module after each pass.

use std::ops::Range;

use memchr::memmem;

use crate::digest::{mix, of_text};
use crate::language::log::{
    Banner, Dump, FileOrder, Fingerprint, LogFormat, Moment, Unit, headings,
};
use crate::language::start_of;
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
        fields(module).filter(|field| is_function(field)).nth(index).unwrap_or_default()
    }

    /// A function means the same as long as its text does, and all of the module but the other bodies.
    fn function_fingerprints(&self, module: &str) -> Vec<Fingerprint> {
        let context = fields(module).fold(1, |sum, field| {
            let header = field.lines().next().filter(|_| is_function(field));
            mix(sum, of_text(header.unwrap_or(field)))
        });
        let functions = fields(module).filter(|field| is_function(field));
        functions.map(|it| Fingerprint { exact: mix(context, of_text(it)), loose: 0 }).collect()
    }
}

/// Binaryen indents each field by one space, and the other printers by two.
fn fields(module: &str) -> impl Iterator<Item = &str> {
    let start = if start_of(module).contains("\n (") { "\n (" } else { "\n  (" };
    let mut starts = memmem::find_iter(module.as_bytes(), start).map(|at| at + 1).peekable();
    std::iter::from_fn(move || {
        Some(&module[starts.next()?..*starts.peek().unwrap_or(&module.len())])
    })
}

fn is_function(field: &str) -> bool {
    field.trim_start().starts_with("(func")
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
