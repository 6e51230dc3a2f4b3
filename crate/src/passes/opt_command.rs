//! The nearest thing to a pipeline that LLVM's `opt` can run.

use crate::analysis::Level;
use crate::manager::{PassKind, Pipeline, PipelineNode, Row};

/// The value of `-passes=` for LLVM 22. Analyses, and passes that LLVM has nothing like, are left out.
///
/// The passes only share their names and aims, so the results will differ.
pub fn nearest_opt_passes(pipeline: &Pipeline) -> String {
    list(pipeline, pipeline.nodes())
}

/// The parser bounds the depth.
fn list(pipeline: &Pipeline, nodes: &[PipelineNode]) -> String {
    let items = nodes.iter().filter_map(|node| match node {
        PipelineNode::Pass(row) => counterpart(&pipeline.rows()[*row]).map(str::to_owned),
        PipelineNode::Manager { level, children, .. } => {
            let name = if *level == Level::Scc { "cgscc" } else { level.into() };
            let inner = list(pipeline, children);
            (!inner.is_empty()).then(|| format!("{name}({inner})"))
        }
    });
    items.collect::<Vec<_>>().join(",")
}

fn counterpart(row: &Row) -> Option<&'static str> {
    Some(match row.info.name {
        _ if row.info.kind == PassKind::Analysis => return None,
        "break-constant-expr" => return None,
        "eliminate-multilevel-break" => "unify-loop-exits",
        "instcombine" => "instcombine<no-verify-fixpoint>",
        "instnamer" => "function(instnamer)",
        "licm" => "loop-mssa(licm)",
        "loop-unroll" => "loop(loop-unroll-full)",
        "simple-loop-unswitch" => "loop-mssa(simple-loop-unswitch<nontrivial>)",
        "single-return" if row.options.flag("structured") => "mergereturn,unify-loop-exits",
        "single-return" => "mergereturn",
        same => same,
    })
}
