//! The line before each dump, and the names of the files of `--mlir-print-ir-tree-dir`.
//!
//! ```text
//! // *** IR Dump After CSE *** ('func' operation: @f)
//! // -----// IR Dump After CSE (cse) ('func.func' operation: @f) //----- //
//! // -----// IR Dump Before CSEPass: cse{options} //----- //
//! ```

use std::ops::Range;

use memchr::memmem;

use super::super::dialects;
use crate::language::log::{Banner, FileOrder, Moment, Unit, headings};
use crate::sorting::Order;

const MARKER: &str = " IR Dump ";
const OPENINGS: [&str; 2] = ["// -----//", "// ***"];

pub(super) fn banners(text: &str) -> Vec<(Range<usize>, Banner)> {
    let (mut found, mut done) = (Vec::new(), 0);
    for at in memmem::find_iter(text.as_bytes(), MARKER) {
        let before = text.get(done..at).unwrap_or_default();
        let Some(opening) = OPENINGS.iter().find(|it| before.ends_with(**it)) else { continue };
        let length = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]);
        done = length.map_or(text.len(), |length| at + length);
        if let Some(banner) = read(text[at + MARKER.len()..done].trim_end()) {
            found.push((at - opening.len()..done, banner));
        }
    }
    let files = headings(text).filter(|(_, path)| file_order(path).is_some());
    found.extend(files.map(|(place, _)| (place, banner(Moment::Ignored, "", Unit::Unnamed))));
    found.order_by(|(place, _)| place.start);
    found.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    found
}

fn read(line: &str) -> Option<Banner> {
    let (moment, rest) = match line.split_once(' ')? {
        ("Before", rest) => (Moment::Before, rest),
        ("After", rest) => (Moment::After, rest),
        _ => return None,
    };
    let rest = rest.split(" //-----").next()?;
    let (pass, unit) = match rest.rsplit_once(" ('") {
        Some((pass, operation)) => (pass, unit(operation)),
        None => (rest, Unit::Unnamed),
    };
    let pass = pass.trim_end_matches(" ***");
    // The options are no part of the name.
    let name = pass.split_once('{').filter(|(name, _)| name.contains(": "));
    Some(banner(moment, name.map_or(pass, |(name, _)| name), unit))
}

/// From `func.func' operation: @f)`.
fn unit(operation: &str) -> Unit {
    match operation.trim_end_matches(')').split_once("' operation: @") {
        Some((name, symbol)) if !dialects::is_container(name) => {
            Unit::Functions(vec![symbol.into()])
        }
        _ => Unit::Module,
    }
}

fn banner(moment: Moment, pass: &str, unit: Unit) -> Banner {
    Banner { moment, pass: pass.into(), unit, number: None, misses_no_change: false }
}

/// `module/f/2_0_cse.mlir` is the first dump of `f` after dump 2 of `module`. Only the order within
/// each operation is known, so its files are kept together.
pub(super) fn file_order(path: &str) -> Option<FileOrder> {
    let mut parts = path.strip_suffix(".mlir")?.rsplit('/');
    let (counted, _) = parts.next()?.rsplit_once('_')?;
    let counts: Vec<u64> = counted.split('_').map_while(|count| count.parse().ok()).collect();
    let (outermost, inner) = counts.split_first()?;
    let mut folders: Vec<&str> = parts.by_ref().take(inner.len()).collect();
    let mut numbers = vec![*outermost];
    for count in inner {
        numbers.extend(folders.pop().unwrap_or_default().bytes().map(u64::from));
        numbers.extend([0, *count]);
    }
    Some(FileOrder { module: parts.collect(), numbers })
}
