//! Strongly connected components, by Tarjan's algorithm.

use super::{Graph, NONE, Visit, depth_first};

/// Every component, each after those it has edges to. Its nodes are in the order they were found.
pub(crate) fn strongly_connected_components(graph: &Graph) -> Vec<Vec<u32>> {
    let mut components = Vec::new();
    let mut open = Vec::new();
    // A node's position in `open` serves as its number; `NONE` once its component is closed.
    let mut position = vec![NONE; graph.len()];
    let mut lowest = vec![NONE; graph.len()];
    depth_first(graph, graph.nodes(), |visit| match visit {
        Visit::Enter { node, .. } => {
            position[node as usize] = open.len() as u32;
            lowest[node as usize] = open.len() as u32;
            open.push(node);
        }
        Visit::Revisit { from, to } => {
            lowest[from as usize] = lowest[from as usize].min(position[to as usize]);
        }
        Visit::Leave { node, parent } => {
            let low = lowest[node as usize];
            if low == position[node as usize] {
                let component = open.drain(low as usize..).collect::<Vec<_>>();
                for &member in &component {
                    position[member as usize] = NONE;
                }
                components.push(component);
            } else if let Some(parent) = parent {
                lowest[parent as usize] = lowest[parent as usize].min(low);
            }
        }
    });
    components
}
