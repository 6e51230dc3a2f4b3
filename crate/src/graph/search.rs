//! Depth-first search with an explicit stack.

use super::Graph;

/// What a depth-first search meets, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visit {
    Enter {
        node: u32,
        parent: Option<u32>,
    },
    /// An edge to a node that was entered earlier.
    Revisit {
        from: u32,
        to: u32,
    },
    Leave {
        node: u32,
        parent: Option<u32>,
    },
}

/// Searches from each root that no earlier one reached, taking successors in order.
pub(crate) fn depth_first(
    graph: &Graph,
    roots: impl IntoIterator<Item = u32>,
    mut visit: impl FnMut(Visit),
) {
    let mut seen = vec![false; graph.len()];
    let mut stack = Vec::with_capacity(graph.len());
    for root in roots {
        if std::mem::replace(&mut seen[root as usize], true) {
            continue;
        }
        visit(Visit::Enter { node: root, parent: None });
        stack.push((root, graph.successors(root).iter()));
        while let Some((node, successors)) = stack.last_mut() {
            let node = *node;
            match successors.next() {
                Some(&to) if seen[to as usize] => visit(Visit::Revisit { from: node, to }),
                Some(&to) => {
                    seen[to as usize] = true;
                    visit(Visit::Enter { node: to, parent: Some(node) });
                    stack.push((to, graph.successors(to).iter()));
                }
                None => {
                    stack.pop();
                    visit(Visit::Leave { node, parent: stack.last().map(|frame| frame.0) });
                }
            }
        }
    }
}

/// The nodes that `root` reaches, each before its successors except along back edges.
pub(crate) fn reverse_postorder(graph: &Graph, root: u32) -> Vec<u32> {
    let mut order = Vec::with_capacity(graph.len());
    depth_first(graph, [root], |visit| {
        if let Visit::Leave { node, .. } = visit {
            order.push(node);
        }
    });
    order.reverse();
    order
}
