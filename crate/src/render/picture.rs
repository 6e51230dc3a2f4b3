//! A diff with its layout, from which any view can be drawn.

use std::rc::Rc;

use super::{Theme, View, card, edge_label, map, svg, wrap};
use crate::diff::{BlockDiff, EdgeDiff, EdgeKind, Exit, GraphDiff, Summary};
use crate::layout::{self, Layout};

/// The union of both versions, laid out once, so that nothing moves from one view to another.
///
/// Coordinates are pixels from the top left. Indices are those of the diff's blocks and edges.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(super) diff: Rc<GraphDiff>,
    pub(super) layout: Layout,
    /// In a map, what each card says in place of its lines.
    pub(super) summaries: Option<Vec<Summary>>,
}

impl Picture {
    /// Copies the diff. `Picture::from` takes it instead.
    pub fn new(diff: &GraphDiff) -> Self {
        diff.clone().into()
    }

    /// Small cards, laid out to fill a window of this width and height.
    pub(crate) fn map(mut diff: GraphDiff, summaries: Vec<Summary>, window: [i32; 2]) -> Self {
        let mut nodes = Vec::new();
        for (block, summary) in diff.blocks.iter().zip(&summaries) {
            nodes.push(sized_node(block, map::measure(block, summary)));
        }
        let mut edges = Vec::new();
        for each in &mut diff.edges {
            (each.label_before, each.label_after) = (String::new(), String::new());
            edges.push(edge(each));
        }
        // A map is never wanted larger than at 40%.
        let room = window.map(|side| side.clamp(1, 10_000) * 5 / 2);
        let layout = layout::fitted(&nodes, &edges, room);
        Picture { diff: Rc::new(diff), layout, summaries: Some(summaries) }
    }

    pub(crate) fn is_map(&self) -> bool {
        self.summaries.is_some()
    }

    /// The diff that it draws.
    pub fn diff(&self) -> &GraphDiff {
        &self.diff
    }

    /// The width and height of the graph, which [`svg`](Self::svg) puts a heading above.
    pub fn size(&self) -> [i32; 2] {
        [self.layout.width, self.layout.height]
    }

    /// Left, top, width and height.
    pub fn block_box(&self, block: usize) -> [i32; 4] {
        self.layout.boxes[block]
    }

    /// The top of one of a block's lines.
    pub(crate) fn line_top(&self, view: View, block: usize, line: usize) -> i32 {
        let above = self.diff.blocks[block].lines[..line].iter();
        let paragraphs = above.flat_map(|line| card::paragraphs(line, view, card::MAX_COLUMNS));
        let rows: usize = paragraphs.map(|paragraph| paragraph.rows.len()).sum();
        let top = self.block_box(block)[1] + card::HEADING_HEIGHT + card::ROW_PADDING;
        top + card::ROW_HEIGHT * rows as i32
    }

    /// Does the layout again when called, so that a benchmark can time that alone.
    #[doc(hidden)]
    pub fn layout_task(&self) -> impl Fn() + use<> {
        let nodes: Vec<_> = self.diff.blocks.iter().map(node).collect();
        let edges: Vec<_> = self.diff.edges.iter().map(edge).collect();
        move || drop(std::hint::black_box(layout::layout(&nodes, &edges)))
    }

    /// The corners of an edge, from its source to its target.
    pub fn edge_points(&self, edge: usize) -> &[[i32; 2]] {
        &self.layout.routes[edge].points
    }

    /// A self-contained SVG document, headed by the function's signature.
    pub fn svg(&self, view: View, theme: Theme) -> String {
        svg::written(|out| svg::document(out, self, view, theme))
    }

    /// An `<svg>` with the edges and the frames of the blocks, each with an empty
    /// `<g class="lines">`. It needs [`STYLE_SHEET`](super::STYLE_SHEET).
    pub fn shell(&self, view: View) -> String {
        svg::written(|out| svg::shell(out, self, view))
    }

    /// The markup for one block's `<g class="lines">`.
    pub fn lines(&self, view: View, block: usize) -> String {
        svg::written(|out| svg::lines(out, self, view, block))
    }
}

impl From<GraphDiff> for Picture {
    fn from(diff: GraphDiff) -> Self {
        Rc::new(diff).into()
    }
}

impl From<Rc<GraphDiff>> for Picture {
    fn from(diff: Rc<GraphDiff>) -> Self {
        let nodes: Vec<_> = diff.blocks.iter().map(node).collect();
        let edges: Vec<_> = diff.edges.iter().map(edge).collect();
        Picture { layout: layout::layout(&nodes, &edges), diff, summaries: None }
    }
}

fn node(block: &BlockDiff) -> layout::Node {
    sized_node(block, card::measure(block))
}

fn sized_node(block: &BlockDiff, (width, height): (i32, i32)) -> layout::Node {
    layout::Node {
        width,
        height,
        is_return: block.exit == Some(Exit::Return),
        is_output: block.exit == Some(Exit::Output),
    }
}

fn edge(edge: &EdgeDiff) -> layout::Edge {
    const LABEL_COLUMN: i32 = 6;
    // The unified label holds those of both sides.
    let columns = wrap::columns(&edge_label(edge, View::Unified));
    layout::Edge {
        from: edge.from as u32,
        to: edge.to as u32,
        class: edge.status as u8 + 4 * edge.kind as u8,
        is_aside: edge.kind != EdgeKind::Flow,
        label_width: LABEL_COLUMN * columns as i32,
    }
}
