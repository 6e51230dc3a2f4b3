//! The cards of a map: a name, counts of changes and callees, in place of the instructions.
//!
//! Their text is large beside the gaps of the layout, so a map is dense, and is read at 40% or less.
//! The site loads this with the first map, so the ways in are never inlined.

use std::borrow::Cow;
use std::fmt::{Result, Write};

use super::escape::Xml;
use super::{Picture, View, wrap};
use crate::diff::{BlockDiff, Role, Status, Summary, Tally};
use crate::wording::plural;

/// The width of a column of the name, at 30 px, and of the rows below it, at 20 px.
const NAME_COLUMN: i32 = 18;
const ROW_COLUMN: i32 = 12;
const NAME_HEIGHT: i32 = 38;
const ROW_HEIGHT: i32 = 21;
const PADDING: i32 = 8;
/// The button of a loop, to the right of the name.
const BUTTON: i32 = 36;
const MOST_NAME_COLUMNS: usize = 22;
const MOST_CALL_COLUMNS: usize = 24;
const MOST_CALL_ROWS: usize = 2;

/// Some words, and the class that colours them.
type Phrase = (&'static str, String);

pub(super) fn measure(block: &BlockDiff, summary: &Summary) -> (i32, i32) {
    let columns = wrap::columns(&name(block, summary)).min(MOST_NAME_COLUMNS);
    let mut width = NAME_COLUMN * columns as i32 + button_width(summary);
    let mut height = NAME_HEIGHT;
    for view in View::ALL {
        let rows = rows(block, summary, view, MOST_CALL_COLUMNS);
        for row in &rows {
            let columns: usize = row.iter().map(|(_, text)| wrap::columns(text) + 1).sum();
            width = width.max(ROW_COLUMN * (columns as i32 - 1));
        }
        height = height.max(NAME_HEIGHT + ROW_HEIGHT * rows.len() as i32);
    }
    (width + 2 * PADDING, height)
}

/// Leaves the card's group open.
#[inline(never)]
pub(super) fn open_card(
    out: &mut String,
    picture: &Picture,
    index: usize,
    summary: &Summary,
) -> Result {
    let block = &picture.diff.blocks[index];
    let [x, y, width, height] = picture.block_box(index);
    let (label, status, anchor) = (Xml(&block.label), block.status.as_str(), block.anchor.0);
    let faulty = if block.faults.is_empty() { "" } else { " faulty" };
    match summary.role {
        Role::FoldedLoop => write!(out, r#"<g class="block folded-loop{faulty}" "#)?,
        _ if block.anchor.is_fold() => out.write_str(r#"<g class="block fold" "#)?,
        _ => write!(out, r#"<g class="block{faulty}" data-block="{label}" "#)?,
    }
    write!(out, r#"data-status="{status}" data-index="{index}" data-anchor="{anchor:x}" "#)?;
    write!(out, r#"transform="translate({x} {y})"><title>{label}"#)?;
    tooltip(out, block, summary)?;
    out.write_str("</title>")?;
    let size = format!(r#"width="{width}" height="{height}" rx="8""#);
    if summary.size > 1 {
        write!(out, r#"<rect class="frame" x="7" y="7" {size}/>"#)?;
    }
    write!(out, r#"<rect class="frame" {size}/>"#)?;
    write!(out, r#"<rect class="heading {}" {size}/>"#, heat(summary.tally))?;
    let (name, room) = (name(block, summary), width - 2 * PADDING - button_width(summary));
    let name = wrap::shorten(&name, (room / NAME_COLUMN).max(1) as usize);
    write!(out, r#"<text class="label" x="{PADDING}" y="29">{}</text>"#, Xml(&name))?;
    if summary.role != Role::Block {
        let verb = if summary.role == Role::FoldedLoop { "Unfold" } else { "Fold" };
        write!(out, r#"<g class="loop-button" data-loop="{anchor:x}" "#)?;
        write!(out, r#"transform="translate({} 0)">"#, width - BUTTON - 2)?;
        write!(out, r#"<title>{verb} the loop at {label}</title>"#)?;
        out.write_str(r#"<rect width="38" height="38" rx="8"/>"#)?;
        out.write_str(r#"<path d="M28 23a10 10 0 1 1-1-10m1-7v8h-8"/></g>"#)?;
    }
    Ok(())
}

#[inline(never)]
pub(super) fn lines(
    out: &mut String,
    picture: &Picture,
    index: usize,
    summary: &Summary,
    view: View,
) -> Result {
    let columns = (picture.block_box(index)[2] - 2 * PADDING) / ROW_COLUMN;
    let rows = rows(&picture.diff.blocks[index], summary, view, columns as usize);
    out.write_str(r#"<g class="summary">"#)?;
    for (row, count) in rows.iter().zip(1..) {
        let y = NAME_HEIGHT + ROW_HEIGHT * count - 7;
        write!(out, r#"<text x="{PADDING}" y="{y}">"#)?;
        for (index, (class, text)) in row.iter().enumerate() {
            let space = if index > 0 { " " } else { "" };
            write!(out, r#"{space}<tspan class="{class}">{}</tspan>"#, Xml(text))?;
        }
        out.write_str("</text>")?;
    }
    out.write_str("</g>")
}

fn button_width(summary: &Summary) -> i32 {
    if summary.role == Role::Block { 0 } else { BUTTON }
}

fn name<'a>(block: &'a BlockDiff, summary: &Summary) -> Cow<'a, str> {
    match summary.role {
        Role::FoldedLoop if block.anchor.is_fold() => "loop".into(),
        _ if block.anchor.is_fold() => format!("{} unchanged", summary.size).into(),
        _ => Cow::from(&block.label),
    }
}

fn rows(block: &BlockDiff, summary: &Summary, view: View, columns: usize) -> Vec<Vec<Phrase>> {
    let mut rows = vec![counts(summary.tally)];
    if summary.role == Role::FoldedLoop {
        rows.insert(0, vec![("size", plural(summary.size, "block"))]);
    }
    rows.retain(|row| !row.is_empty());
    if block.anchor.is_fold() {
        return rows;
    }
    let calls = calls(summary, view);
    for ((class, name), count) in calls.iter().zip(1..=MOST_CALL_ROWS) {
        let has_more = count == MOST_CALL_ROWS && calls.len() > count;
        let room = columns.min(MOST_CALL_COLUMNS).saturating_sub(2 * usize::from(has_more));
        let mut row = vec![(*class, wrap::shorten(name, room.max(1)).into())];
        row.extend(has_more.then(|| ("size", "…".into())));
        rows.push(row);
    }
    rows
}

fn counts(Tally { added, removed, changed, moved }: Tally) -> Vec<Phrase> {
    let all = [
        ("added", '+', added),
        ("removed", '−', removed),
        ("changed", '~', changed),
        ("moved-in", '»', moved),
    ];
    let mut phrases = Vec::new();
    for (class, sign, count) in all {
        if count > 0 {
            phrases.push((class, format!("{sign}{count}")));
        }
    }
    phrases
}

/// Those that came or went are first.
fn calls(summary: &Summary, view: View) -> Vec<Phrase> {
    let (mut differing, mut kept) = (Vec::new(), Vec::new());
    for (name, sides) in &summary.calls {
        let name = brief(name);
        match Status::of(*sides, || true) {
            status if !view.shows(status) => {}
            Status::Added => differing.push(("added", format!("+{name}"))),
            Status::Removed => differing.push(("removed", format!("−{name}"))),
            _ => kept.push(("global", name)),
        }
    }
    differing.append(&mut kept);
    differing
}

/// The last two parts of a C++ or Rust path, without arguments, since a card has no room for more.
fn brief(name: &str) -> String {
    let (path, operator) = name.split_at(name.find("::operator").map_or(name.len(), |at| at + 2));
    let (mut plain, mut depth, mut starts) = (String::new(), 0, [0; 2]);
    for sign in path.chars() {
        match sign {
            '<' | '(' => depth += 1,
            '>' | ')' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(sign),
            _ => {}
        }
        if sign == ':' && depth == 0 && plain.ends_with("::") {
            starts = [starts[1], plain.len()];
        }
    }
    plain.push_str(operator);
    let short = plain[starts[0]..].trim_start_matches(':');
    if short.is_empty() { name } else { short }.into()
}

/// All that the card says and more, for when it is too small to read.
fn tooltip(out: &mut String, block: &BlockDiff, summary: &Summary) -> Result {
    for (_, count) in counts(summary.tally) {
        write!(out, " {count}")?;
    }
    if let Some(note) = block.note.as_ref().filter(|_| summary.size == 1) {
        write!(out, "\n{}", Xml(note))?;
    }
    for (_, callee) in calls(summary, View::Unified) {
        write!(out, "\n{}", Xml(&callee))?;
    }
    Ok(())
}

/// The more lines differ, the deeper the tint.
fn heat(Tally { added, removed, changed, moved }: Tally) -> &'static str {
    match added + removed + changed + moved {
        ..8 => "cool",
        8..24 => "warm",
        _ => "hot",
    }
}
