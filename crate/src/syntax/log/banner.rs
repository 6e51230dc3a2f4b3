//! The lines that announce a dump.

use std::ops::Range;

use memchr::memmem;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Banner {
    pub moment: Moment,
    pub pass: String,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Before,
    After,
    /// The state before the first pass or after the last.
    Between,
    /// The pass ran, and changed nothing.
    Unchanged,
    /// The pass ran, and what it did is not printed.
    Silent,
    /// A manager, which is no step.
    Ignored,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Module,
    Functions(Vec<String>),
    /// With its function, which LLVM 14 does not name.
    Loop(Option<String>),
    /// The legacy pass manager leaves it to the dump.
    Unnamed,
}

/// Each banner in whole lines of text, with its place. What follows it on its line is the dump's.
pub(crate) fn banners(text: &str) -> impl Iterator<Item = (Range<usize>, Banner)> {
    let (mut done, mut line_end) = (0, 0);
    memmem::find_iter(text.as_bytes(), b" IR ").filter_map(move |at| {
        if at < done || !text[..at].ends_with(['*', ';']) {
            return None;
        }
        // A banner starts its line, unless another thread's output is in front of it.
        let near = text.floor_char_boundary(at.saturating_sub(200)).max(done);
        let lead = text[near..at].rsplit('\n').next()?;
        if line_end <= at {
            let length = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]);
            line_end = length.map_or(text.len(), |length| at + length);
        }
        let line = &text[at + 4..line_end];
        let (marker, length, banner) = match lead.strip_suffix("***") {
            _ if lead.contains('"') => return None,
            Some(front) => {
                let Some((inside, _)) = line.split_once(" ***") else {
                    done = line_end;
                    return None;
                };
                (
                    lead.len() - front.trim_end_matches([';', '#', ' ']).len(),
                    inside.len() + 4,
                    of_llvm(inside)?,
                )
            }
            None => (1, line.len(), of_spirv(line.trim_end())?),
        };
        done = at + 4 + length;
        Some((at - marker..done, banner))
    })
}

fn of_spirv(text: &str) -> Option<Banner> {
    let (moment, pass) = match text.strip_prefix("before pass ") {
        Some(pass) => (Moment::Before, pass),
        None => (Moment::Between, text.strip_prefix("after last pass")?),
    };
    Some(Banner { moment, pass: pass.into(), unit: Unit::Module })
}

fn of_llvm(text: &str) -> Option<Banner> {
    const STARTS: [(&str, Moment); 5] = [
        ("Dump After ", Moment::After),
        ("Dump Before ", Moment::Before),
        ("Dump At Start", Moment::Between),
        ("Deleted After ", Moment::Silent),
        ("Pass ", Moment::Silent),
    ];
    const ENDS: [(&str, Moment); 5] = [
        (" omitted because no change", Moment::Unchanged),
        (" filtered out", Moment::Silent),
        (" ignored", Moment::Ignored),
        (" invalidated", Moment::Silent),
        (" (invalidated)", Moment::After),
    ];
    let (text, moment) =
        STARTS.iter().find_map(|(start, own)| Some((text.strip_prefix(start)?, *own)))?;
    let ended = ENDS.iter().find_map(|(end, own)| Some((text.strip_suffix(end)?, *own)));
    let (text, moment) = ended.unwrap_or((text, moment));
    let (pass, unit) = match text.split_once(" on ").filter(|(pass, _)| is_class_name(pass)) {
        Some((pass, unit)) => (pass, self::unit(unit)),
        None => (text, Unit::Unnamed),
    };
    // `-print-pass-numbers` puts a count in front.
    let numbered = pass.split_once('-').filter(|(count, _)| count.parse::<u64>().is_ok());
    Some(Banner { moment, pass: numbered.map_or(pass, |(_, pass)| pass).into(), unit })
}

/// A legacy pass has a title instead, in which "on" may be just a word.
fn is_class_name(name: &str) -> bool {
    let mut depth = 0;
    name.chars().all(|own| {
        depth += i32::from("<(".contains(own)) - i32::from(">)".contains(own));
        own != ' ' || depth > 0
    })
}

fn unit(text: &str) -> Unit {
    let members = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match (text, members) {
        ("[module]", _) => Unit::Module,
        (_, Some(members)) => Unit::Functions(members.split(", ").map(String::from).collect()),
        _ if text.starts_with("loop ")
            || text.contains("Loop at depth")
            || text == "<unnamed loop>" =>
        {
            Unit::Loop(text.rsplit_once(" in function ").map(|(_, name)| name.into()))
        }
        _ => Unit::Functions(vec![text.into()]),
    }
}
