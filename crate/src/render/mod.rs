//! Draws a [`GraphDiff`](crate::diff::GraphDiff) as SVG, DOT, text or HTML, without knowing any IR.

mod card;
mod dot;
mod escape;
mod html;
mod map;
mod picture;
mod shading;
mod style;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod words;
mod wrap;

pub use dot::dot;
pub(crate) use html::{Figure, Section, html};
pub use picture::Picture;
pub use style::STYLE_SHEET;
pub use text::{TextRow, TextRowKind, text, text_rows};
pub use words::{Word, words};

use crate::diff::{EdgeDiff, EdgeKind, Line, LineDiff, LineStatus, Status};

/// Which versions a picture shows. All three share their coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum View {
    /// Both versions, with the differences marked.
    #[default]
    Unified,
    /// The old version alone.
    Before,
    /// The new version alone.
    After,
}

/// The colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Theme {
    /// Follows `prefers-color-scheme`.
    #[default]
    Auto,
    /// Dark text on a light background.
    Light,
    /// Light text on a dark background.
    Dark,
}

impl View {
    const ALL: [View; 3] = [View::Unified, View::Before, View::After];

    /// Whether a block or an edge of this status appears.
    pub fn shows(self, status: Status) -> bool {
        !matches!((self, status), (View::Before, Status::Added) | (View::After, Status::Removed))
    }

    /// The versions of a line that appear.
    pub(crate) fn sides(self, line: &LineDiff) -> impl Iterator<Item = &Line> {
        let sides = match self {
            View::Unified => [&line.before, &line.after],
            View::Before => [&line.before, &None],
            View::After => [&None, &line.after],
        };
        sides.into_iter().flatten()
    }
}

fn block_sign(status: Status) -> char {
    match status {
        Status::Same => ' ',
        Status::Changed => '~',
        Status::Added => '+',
        Status::Removed => '-',
    }
}

fn line_sign(status: LineStatus) -> char {
    match status {
        LineStatus::Same => ' ',
        LineStatus::Changed => '~',
        LineStatus::Added => '+',
        LineStatus::Removed => '-',
        LineStatus::MovedIn => '>',
        LineStatus::MovedOut => '<',
    }
}

fn edge_label(edge: &EdgeDiff, view: View) -> String {
    const MAX_COLUMNS: usize = 20;
    let [before, after] =
        [&edge.label_before, &edge.label_after].map(|label| wrap::shorten(label, MAX_COLUMNS));
    match (view, edge.status) {
        _ if edge.kind == EdgeKind::Region => String::new(),
        _ if edge.kind != EdgeKind::Flow => edge.kind.as_str().into(),
        (View::Before, _) | (_, Status::Removed) => before.into(),
        (View::Unified, Status::Same) if edge.label_before != edge.label_after => {
            let or_dot = |label: &str| if label.is_empty() { "·" } else { label }.to_owned();
            format!("{}→{}", or_dot(&before), or_dot(&after))
        }
        _ => after.into(),
    }
}
