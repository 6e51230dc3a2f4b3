//! Writes a picture as SVG. `docs/layout.md` lists the classes and attributes.

use std::fmt::{self, Display, Result, Write};

use super::card::{
    self, HEADING_HEIGHT, Paragraph, ROW_HEIGHT, ROW_PADDING, TEXT_LEFT, TEXT_RIGHT,
};
use super::escape::Xml;
use super::wrap::{INDENT, Mark, Piece};
use super::{Picture, Theme, View, block_sign, edge_label, line_sign, map};
use crate::diff::{EdgeDiff, EdgeKind, Form, LineDiff, LineStatus, Status, TokenKind};
use crate::layout::Route;

const CORNER: i32 = 6;
const ARROW_LENGTH: i32 = 7;
const BASELINE: i32 = 12;

pub(super) fn written(write: impl FnOnce(&mut String) -> Result) -> String {
    let mut out = String::new();
    write(&mut out).expect("a string takes any text");
    out
}

pub(super) fn document(out: &mut String, picture: &Picture, view: View, theme: Theme) -> Result {
    headed(out, picture, view, theme, true)
}

/// The pictures of one page share their style, and so go without.
pub(super) fn headed(
    out: &mut String,
    picture: &Picture,
    view: View,
    theme: Theme,
    has_style: bool,
) -> Result {
    const PADDING: i32 = 9;
    const TYPICAL_LINE_BYTES: usize = 400;
    let lines: usize = picture.diff.blocks.iter().map(|block| block.lines.len()).sum();
    out.reserve(lines * TYPICAL_LINE_BYTES);
    let [graph_width, graph_height] = picture.size();
    let columns = (graph_width as usize / 8).clamp(card::MAX_COLUMNS, 2 * card::MAX_COLUMNS);
    let signature = card::paragraphs(&picture.diff.signature, view, columns);
    // The heading has the same size in every view, or the graph below it would move.
    let (mut width, mut rows) = (graph_width, 0);
    for view in View::ALL {
        let all = card::paragraphs(&picture.diff.signature, view, columns);
        width = all.iter().map(|one| card::width(card::widest(&one.rows))).fold(width, i32::max);
        rows = rows.max(all.iter().map(|one| one.rows.len() as i32).sum());
    }
    let top = 2 * PADDING + ROW_HEIGHT * rows;

    open(out, picture, [width, top + graph_height], view, theme)?;
    write!(out, "<title>{}</title>", Xml(&picture.diff.title))?;
    if has_style {
        super::style::standalone(out, theme)?;
    }
    write!(out, r#"<rect class="canvas" width="{width}" height="{}"/>"#, top + graph_height)?;
    write!(out, r#"<g class="signature"><rect class="bar" width="{width}" height="{top}"/>"#)?;
    write!(out, r#"<path class="rule" d="M0 {top}h{width}"/>"#)?;
    Rows { out, width, y: PADDING }.line(&picture.diff.signature, &signature, false)?;
    write!(out, r#"</g><g transform="translate({} {top})">"#, (width - graph_width) / 2)?;
    graph(out, picture, view, true)?;
    out.write_str("</g></svg>\n")
}

pub(super) fn shell(out: &mut String, picture: &Picture, view: View) -> Result {
    open(out, picture, picture.size(), view, Theme::Auto)?;
    graph(out, picture, view, false)?;
    out.write_str("</svg>")
}

pub(super) fn lines(out: &mut String, picture: &Picture, view: View, index: usize) -> Result {
    let block = &picture.diff.blocks[index];
    if !view.shows(block.status) {
        return Ok(());
    }
    if let Some(summaries) = &picture.summaries {
        return map::lines(out, picture, index, &summaries[index], view);
    }
    let mut rows =
        Rows { out, width: picture.block_box(index)[2], y: HEADING_HEIGHT + ROW_PADDING };
    for line in &block.lines {
        let paragraphs = card::paragraphs(line, view, card::MAX_COLUMNS);
        if block.anchor.is_fold() {
            rows.y -= ROW_PADDING;
            rows.out.write_str("<g>")?;
            paragraphs
                .iter()
                .try_for_each(|paragraph| rows.paragraph("same", ' ', &paragraph.rows))?;
            rows.out.write_str("</g>")?;
        } else {
            rows.line(line, &paragraphs, line.anchor.is_fold())?;
        }
    }
    for fault in &block.faults {
        write!(rows.out, r#"<g class="fault"><title>{}</title>"#, Xml(fault))?;
        rows.paragraph("fault", '!', &card::fault_rows(fault))?;
        rows.out.write_str("</g>")?;
    }
    Ok(())
}

fn open(
    out: &mut String,
    picture: &Picture,
    [width, height]: [i32; 2],
    view: View,
    theme: Theme,
) -> Result {
    let view = match view {
        View::Unified => "unified",
        View::Before => "before",
        View::After => "after",
    };
    let theme = match theme {
        Theme::Auto => "",
        Theme::Light => r#" data-theme="light""#,
        Theme::Dark => r#" data-theme="dark""#,
    };
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" class="passlens-graph"{theme} "#)?;
    write!(out, r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#)?;
    let name = Xml(&picture.diff.title);
    let kind = match picture.diff.form {
        Form::Dataflow => "Dataflow graph",
        Form::Declarations => "Declarations",
        Form::ControlFlow | Form::CallGraph => "Control-flow graph",
    };
    // Converters know no `white-space`, and would drop the spaces between tokens.
    out.write_str(r#"xml:space="preserve" "#)?;
    write!(out, r#"data-view="{view}" role="group" aria-label="{kind} of {name}">"#)
}

fn graph(out: &mut String, picture: &Picture, view: View, with_lines: bool) -> Result {
    let Picture { diff, layout, summaries } = picture;
    if picture.is_map() {
        out.write_str(r#"<g class="map">"#)?;
    }
    super::shading::constructs(out, picture, view)?;
    out.write_str(r#"<g class="edges">"#)?;
    for (edge, route) in diff.edges.iter().zip(&layout.routes) {
        if view.shows(edge.status) {
            draw_edge(out, edge, route, view, picture.is_map())?;
        }
    }
    out.write_str(r#"</g><g class="blocks">"#)?;
    for index in (0..diff.blocks.len()).filter(|&index| view.shows(diff.blocks[index].status)) {
        match summaries {
            Some(summaries) => map::open_card(out, picture, index, &summaries[index])?,
            None => open_block(out, picture, index)?,
        }
        out.write_str(r#"<g class="lines">"#)?;
        if with_lines {
            lines(out, picture, view, index)?;
        }
        out.write_str("</g></g>")?;
    }
    out.write_str(if picture.is_map() { "</g></g>" } else { "</g>" })
}

fn draw_edge(out: &mut String, edge: &EdgeDiff, route: &Route, view: View, on_map: bool) -> Result {
    let (from, to, status) = (edge.from, edge.to, edge.status.as_str());
    let class = match edge.kind {
        EdgeKind::Merge => "edge merge",
        EdgeKind::Continue => "edge continue",
        EdgeKind::Region => "edge region",
        EdgeKind::Flow if route.is_back => "edge back",
        EdgeKind::Flow => "edge",
    };
    write!(out, r#"<g class="{class}" data-from="{from}" data-to="{to}" data-status="{status}">"#)?;
    let points = &route.points;
    write!(out, r#"<path class="wire" d="M{} {}"#, points[0][0], points[0][1])?;
    for corner in points.windows(3) {
        let [x, y] = corner[1];
        let length = |[a, b]: [i32; 2]| (a - x).abs() + (b - y).abs();
        let radius = CORNER.min(length(corner[0]) / 2).min(length(corner[2]) / 2);
        let toward =
            |[a, b]: [i32; 2]| (x + radius * (a - x).signum(), y + radius * (b - y).signum());
        let (enter, leave) = (toward(corner[0]), toward(corner[2]));
        write!(out, "L{} {}Q{x} {y} {} {}", enter.0, enter.1, leave.0, leave.1)?;
    }
    let [x, y] = points[points.len() - 1];
    if edge.kind == EdgeKind::Region {
        write!(out, r#"V{y}"/>"#)?;
    } else if on_map {
        // On a map, an edge may arrive from the side.
        let [last_x, last_y] = points[points.len() - 2];
        let (right, down) = ((x - last_x).signum(), (y - last_y).signum());
        let (back_x, back_y) = (x - 10 * right, y - 10 * down);
        write!(out, r#"L{back_x} {back_y}"/><path class="arrow" d="M{x} {y}"#)?;
        write!(out, "L{} {}", back_x - 6 * down, back_y - 6 * right)?;
        write!(out, r#" {} {}z"/>"#, back_x + 6 * down, back_y + 6 * right)?;
    } else {
        write!(out, r#"V{}"/>"#, y - ARROW_LENGTH)?;
        write!(out, r#"<path class="arrow" d="M{x} {y}l-3.5-{ARROW_LENGTH}.5h7z"/>"#)?;
    }
    let (label, [x, y]) = (edge_label(edge, view), route.label);
    if !label.is_empty() {
        write!(out, r#"<text x="{x}" y="{}">{}</text>"#, y + 3, Xml(&label))?;
    }
    out.write_str("</g>")
}

/// Leaves the block's group open.
fn open_block(out: &mut String, picture: &Picture, index: usize) -> Result {
    let block = &picture.diff.blocks[index];
    let [x, y, width, height] = picture.block_box(index);
    if block.anchor.is_fold() {
        return open_fold(out, picture, index);
    }
    let class = if block.faults.is_empty() { "block" } else { "block faulty" };
    let (name, status, anchor) = (Xml(&block.label), block.status.as_str(), block.anchor.0);
    write!(out, r#"<g class="{class}" data-block="{name}" data-status="{status}" "#)?;
    write!(
        out,
        r#"data-index="{index}" data-anchor="{anchor:x}" transform="translate({x} {y})">"#
    )?;
    write!(out, r#"<rect class="frame" width="{width}" height="{height}" rx="{CORNER}"/>"#)?;
    // The heading's band lies just inside the frame's outline.
    let (side, top) = (HEADING_HEIGHT - CORNER, width - 2 * CORNER);
    write!(out, r#"<path class="heading" d="M.5 {HEADING_HEIGHT}v-{side}a5.5 5.5 0 0 1 5.5-5.5"#)?;
    write!(out, r#"h{top}a5.5 5.5 0 0 1 5.5 5.5v{side}z"/>"#)?;
    if block.status != Status::Same {
        write!(
            out,
            r#"<text class="sign" x="7" y="16">{}</text>"#,
            sign(block_sign(block.status))
        )?;
    }
    let (label, note) = card::heading(block);
    write!(out, r#"<text class="label" x="{TEXT_LEFT}" y="16">{}</text>"#, Xml(&label))?;
    if let Some(note) = note {
        write!(
            out,
            r#"<text class="note" x="{}" y="16">{}</text>"#,
            width - TEXT_RIGHT,
            Xml(&note)
        )?;
    }
    Ok(())
}

/// A stack of cards. It has no `data-block`, since it is none.
fn open_fold(out: &mut String, picture: &Picture, index: usize) -> Result {
    const STEP: i32 = 3;
    let block = &picture.diff.blocks[index];
    let [x, y, width, height] = picture.block_box(index);
    let (label, anchor) = (Xml(&block.label), block.anchor.0);
    write!(out, r#"<g class="block fold" data-status="same" data-index="{index}" "#)?;
    write!(out, r#"data-anchor="{anchor:x}" transform="translate({x} {y})">"#)?;
    for depth in [2, 1, 0] {
        let (x, width, height) = (5 * depth, width - 10 * depth, height - STEP * (2 - depth));
        write!(out, r#"<rect class="frame" x="{x}" width="{width}" "#)?;
        write!(out, r#"height="{height}" rx="{CORNER}"/>"#)?;
    }
    unfold_sign(out, 6)?;
    write!(out, r#"<text class="label" x="{TEXT_LEFT}" y="18">{label}</text>"#)
}

/// Two arrowheads that point apart, in the gutter of the row whose top is `y`.
fn unfold_sign(out: &mut String, y: i32) -> Result {
    write!(out, r#"<path class="unfold" d="M8 {}l3-3 3 3m0 4l-3 3-3-3"/>"#, y + 6)
}

/// Writes rows of text one below the other.
struct Rows<'a> {
    out: &'a mut String,
    width: i32,
    y: i32,
}

impl Rows<'_> {
    fn line(&mut self, line: &LineDiff, paragraphs: &[Paragraph], is_fold: bool) -> Result {
        if paragraphs.is_empty() {
            return Ok(());
        }
        let (anchor, status) = (line.anchor.0, status_name(line.status));
        let (class, top) = (if is_fold { "line fold" } else { "line" }, self.y);
        write!(self.out, r#"<g class="{class}" data-anchor="{anchor:x}" data-status="{status}">"#)?;
        for Paragraph { status, rows } in paragraphs {
            let symbol = if is_fold { ' ' } else { line_sign(*status) };
            self.paragraph(status_name(*status), symbol, rows)?;
        }
        if is_fold {
            unfold_sign(self.out, top)?;
        }
        self.out.write_str("</g>")
    }

    fn paragraph(&mut self, tone: &str, symbol: char, rows: &[Vec<Piece>]) -> Result {
        let (y, width, height) = (self.y, self.width - 2, ROW_HEIGHT * rows.len() as i32);
        write!(self.out, r#"<rect class="band {tone}" x="1" y="{y}" "#)?;
        write!(self.out, r#"width="{width}" height="{height}"/>"#)?;
        if symbol != ' ' {
            let (y, symbol) = (y + BASELINE, sign(symbol));
            write!(self.out, r#"<text class="sign {tone}" x="7" y="{y}">{symbol}</text>"#)?;
        }
        for (index, row) in rows.iter().enumerate() {
            let indent = index.min(1) * INDENT;
            self.marks(row, indent)?;
            self.text(row, indent, tone == "changed")?;
            self.y += ROW_HEIGHT;
        }
        Ok(())
    }

    /// One rounded patch behind each run of changed tokens.
    fn marks(&mut self, row: &[Piece], mut column: usize) -> Result {
        for run in row.chunk_by(|a, b| a.mark == b.mark) {
            let start = column + usize::from(run[0].space_before);
            column += super::wrap::row_columns(run);
            if let Some(mark) = run[0].mark {
                let (x, width) =
                    (Tenths(left(start) - 15), Tenths(left(column) - left(start) + 30));
                let (side, y, height) = (mark_name(mark), self.y + 1, ROW_HEIGHT - 2);
                write!(self.out, r#"<rect class="mark {side}" x="{x}" y="{y}" "#)?;
                write!(self.out, r#"width="{width}" height="{height}" rx="3"/>"#)?;
            }
        }
        Ok(())
    }

    /// An inline row holds the tokens of both sides, so its old ones are struck through.
    fn text(&mut self, row: &[Piece], indent: usize, is_inline: bool) -> Result {
        let out = &mut *self.out;
        write!(out, r#"<text x="{}" y="{}">"#, Tenths(left(indent)), self.y + BASELINE)?;
        for piece in row {
            if piece.space_before {
                out.push(' ');
            }
            let class = match piece.mark {
                Some(Mark::Old) if is_inline => Some("old inline"),
                Some(mark) => Some(mark_name(mark)),
                None => piece.kind.and_then(kind_name),
            };
            if class.is_none() && piece.target.is_none() {
                write!(out, "{}", Xml(&piece.text))?;
                continue;
            }
            out.push_str("<tspan");
            if let Some(class) = class {
                write!(out, r#" class="{class}""#)?;
            }
            if let Some(target) = piece.target {
                write!(out, r#" data-target="{:x}""#, target.0)?;
            }
            write!(out, ">{}", Xml(&piece.text))?;
            if let Some((whole, symbol)) = piece.whole.and_then(|whole| whole.split_once('\n')) {
                write!(out, "<title>{}\n{}</title>", Xml(whole), Xml(symbol))?;
            }
            out.push_str("</tspan>");
        }
        out.write_str("</text>")
    }
}

/// A length in tenths of a pixel, which prints the same on every platform.
struct Tenths(usize);

impl Display for Tenths {
    fn fmt(&self, out: &mut fmt::Formatter) -> Result {
        write!(out, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

/// Where a column starts, in tenths of a pixel.
fn left(column: usize) -> usize {
    10 * TEXT_LEFT as usize + 72 * column
}

/// The typeset form of a plain-text sign.
fn sign(plain: char) -> char {
    match plain {
        '-' => '−',
        '>' => '»',
        '<' => '«',
        _ => plain,
    }
}

fn status_name(status: LineStatus) -> &'static str {
    match status {
        LineStatus::Same => "same",
        LineStatus::Changed => "changed",
        LineStatus::Added => "added",
        LineStatus::Removed => "removed",
        LineStatus::MovedIn => "moved-in",
        LineStatus::MovedOut => "moved-out",
    }
}

fn mark_name(mark: Mark) -> &'static str {
    match mark {
        Mark::Old => "old",
        Mark::New => "new",
    }
}

/// Punctuation is the commonest kind, so it takes the colour of the row and needs no element.
fn kind_name(kind: TokenKind) -> Option<&'static str> {
    Some(match kind {
        TokenKind::Opcode => "opcode",
        TokenKind::Keyword => "keyword",
        TokenKind::Type => "type",
        TokenKind::Local => "local",
        TokenKind::Global => "global",
        TokenKind::Label => "target",
        TokenKind::Literal => "literal",
        TokenKind::String => "string",
        TokenKind::Metadata | TokenKind::Location | TokenKind::Comment => "metadata",
        TokenKind::Punctuation => return None,
    })
}
