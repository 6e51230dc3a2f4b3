//! A diff as a Graphviz graph.

use std::fmt::{Result, Write};

use super::escape::Dot;
use super::text::{TextRowKind, block_rows};
use super::wrap::shorten;
use super::{View, edge_label, svg};
use crate::diff::{EdgeKind, GraphDiff, Status};

/// Graphviz does not wrap, and refuses very wide nodes.
const MAX_COLUMNS: usize = 160;

/// The unified view, with the signs of the text format and the colours of the light theme.
pub fn dot(diff: &GraphDiff) -> String {
    svg::written(|out| write_graph(out, diff))
}

fn write_graph(out: &mut String, diff: &GraphDiff) -> Result {
    let name = Dot(&diff.name);
    writeln!(out, "digraph \"{name}\" {{")?;
    writeln!(out, "  graph [label=\"{name}\", labelloc=t, fontname=monospace];")?;
    writeln!(out, "  node [shape=box, fontname=monospace, fontsize=10];")?;
    writeln!(out, "  edge [fontname=monospace, fontsize=9];")?;
    for (index, block) in diff.blocks.iter().enumerate() {
        if block.anchor.is_fold() {
            let (look, label) = (look(block.status), Dot(&block.label));
            writeln!(out, "  b{index} [{look}, shape=box3d, label=\"{label}\"];")?;
            continue;
        }
        write!(out, "  b{index} [{}, label=", look(block.status))?;
        // A string per row, since Graphviz limits the length of each.
        for row in block_rows(block, index) {
            let (join, indent) =
                if row.kind == TextRowKind::Heading { ("", "") } else { ("\n    + ", "  ") };
            let text = shorten(row.text.trim_start(), MAX_COLUMNS);
            write!(out, "{join}\"{} {indent}{}\\l\"", row.sign, Dot(&text))?;
        }
        writeln!(out, "];")?;
    }
    for edge in &diff.edges {
        let (from, to, label) = (edge.from, edge.to, edge_label(edge, View::Unified));
        let style = match edge.kind {
            EdgeKind::Flow => "",
            EdgeKind::Merge => ", style=dashed",
            EdgeKind::Continue => ", style=dotted",
            EdgeKind::Region => ", style=dotted, arrowhead=none",
        };
        writeln!(
            out,
            "  b{from} -> b{to} [{}{style}, label=\"{}\"];",
            look(edge.status),
            Dot(&label)
        )?;
    }
    writeln!(out, "}}")
}

fn look(status: Status) -> &'static str {
    match status {
        Status::Same => r##"color="#848c9b""##,
        Status::Changed => r##"color="#2560d0""##,
        Status::Added => r##"color="#007562", style=bold"##,
        Status::Removed => r##"color="#b93d12", style=dashed"##,
    }
}
