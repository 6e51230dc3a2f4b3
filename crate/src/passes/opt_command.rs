//! The nearest thing to a pipeline that LLVM's `opt` can run.

use crate::analysis::Level;
use crate::manager::{Pipeline, PipelineNode};

/// The value of `-passes=` for LLVM 22. Analyses, and passes that LLVM has nothing like, are left
/// out.
///
/// The passes only share their names and aims, so the results will differ.
pub fn nearest_opt_passes(pipeline: &Pipeline) -> String {
    list(pipeline, pipeline.nodes())
}

/// The parser bounds the depth.
fn list(pipeline: &Pipeline, nodes: &[PipelineNode]) -> String {
    let items = nodes.iter().filter_map(|node| match node {
        PipelineNode::Pass(row) => {
            let row = &pipeline.rows()[*row];
            row.info.opt_spelling(&row.options).map(str::to_owned)
        }
        PipelineNode::Manager { level, children, .. } => {
            let name = if *level == Level::Scc { "cgscc" } else { level.into() };
            let inner = list(pipeline, children);
            (!inner.is_empty()).then(|| format!("{name}({inner})"))
        }
    });
    items.collect::<Vec<_>>().join(",")
}
