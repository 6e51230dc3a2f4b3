//! Layout of directed graphs as code reads: sizes and edges in, integer coordinates out.
//!
//! Boxes stand in rows. An edge runs sideways only in the channels between rows, and passes rows
//! only in one vertical lane. `docs/layout.md` walks through the stages. Nothing here knows an IR.

mod channels;
mod columns;
mod fitted;
mod place;
mod ports;
mod shape;
mod strips;
mod structure;
#[cfg(test)]
mod tests;

pub(crate) use fitted::fitted;
use structure::Structure;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// A box is made wider if its edges need the room.
    pub(crate) width: i32,
    pub(crate) height: i32,
    /// Belongs in the bottom row, if it has no successors.
    pub(crate) is_return: bool,
    /// Belongs in the bottom row, however many there are.
    pub(crate) is_output: bool,
}

/// The edges of one source are in successor order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) from: u32,
    pub(crate) to: u32,
    /// Edges of different classes never share a line.
    pub(crate) class: u8,
    /// It is not a branch, and does not count towards making its source a fan.
    pub(crate) is_aside: bool,
    /// Zero without a label.
    pub(crate) label_width: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) width: i32,
    pub(crate) height: i32,
    /// Left, top, width and height.
    pub(crate) boxes: Vec<[i32; 4]>,
    pub(crate) routes: Vec<Route>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Route {
    /// From the bottom of the source to the top of the target, at right angles.
    pub(crate) points: Vec<[i32; 2]>,
    /// The middle of the label's left side.
    pub(crate) label: [i32; 2],
    /// Leads up to the header of a loop.
    pub(crate) is_back: bool,
}

/// Node 0 is the entry.
pub(crate) fn layout(nodes: &[Node], edges: &[Edge]) -> Layout {
    let structure = Structure::new(nodes, edges);
    let widths = ports::widths(nodes, edges, &structure);
    let placement = place::place(&widths, edges, &structure);
    let wires = ports::connect(edges, &structure, &placement);
    channels::route(nodes, edges, &placement, &wires)
}
