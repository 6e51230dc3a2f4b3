//! The registry and pipelines, as lists for a page to show.

use passlens::analysis;
use passlens::ir::Dialect;
use passlens::limits::{INPUT_BYTES, LOG_BYTES};
use passlens::manager::{PassKind, Pipeline, PipelineNode, Registry};

use crate::text::Text;
use crate::types::{Catalog, Group, Level, ParsedPipeline, ParsedRow, PassEntry, Preset};

pub(crate) fn catalog(registry: &Registry, dialect: Dialect) -> Catalog {
    let passes = registry.passes().map(|pass| PassEntry {
        name: pass.name.into(),
        description: pass.description.into(),
        level: level(pass.level),
        analysis: pass.kind == PassKind::Analysis,
        skippable: pass.skippable,
        example: pass.example.map(Into::into),
        skip_reason: pass.skip_reason(dialect),
    });
    let presets = registry.presets().iter().map(|preset| Preset {
        name: preset.name.into(),
        title: preset.title.into(),
        pipeline: preset.pipeline.into(),
    });
    Catalog {
        dialect: dialect.title().into(),
        passes: passes.collect(),
        presets: presets.collect(),
        input_limit: INPUT_BYTES,
        log_limit: LOG_BYTES as f64,
        has_binary: dialect.has_binary(),
    }
}

pub(crate) fn parse(text: String, registry: &Registry) -> ParsedPipeline {
    let mut rows = Vec::new();
    match Pipeline::parse(&text, registry) {
        Ok(pipeline) => {
            flatten(&pipeline, pipeline.nodes(), &[], &mut rows);
            ParsedPipeline { rows, error: None }
        }
        Err(error) => ParsedPipeline { rows, error: Some(Text::new(text).note(&error)) },
    }
}

/// The parser bounds the depth.
fn flatten(
    pipeline: &Pipeline,
    nodes: &[PipelineNode],
    groups: &[Group],
    rows: &mut Vec<ParsedRow>,
) {
    for node in nodes {
        if let PipelineNode::Pass(index) = node {
            let row = &pipeline.rows()[*index];
            rows.push(ParsedRow {
                name: row.info.name.into(),
                text: row.text.clone(),
                level: level(row.info.level),
                groups: groups.to_vec(),
            });
        } else if let PipelineNode::Manager { level: managed, written, children } = node {
            let name = if *managed == analysis::Level::Scc { "cgscc" } else { managed.into() };
            // At its depth, no other manager starts with the same row.
            let group = Group { id: rows.len(), name: name.into(), level: level(*managed) };
            let inner: Vec<_> = groups.iter().cloned().chain(written.then_some(group)).collect();
            flatten(pipeline, children, &inner, rows);
        }
    }
}

fn level(level: analysis::Level) -> Level {
    match level {
        analysis::Level::Module => Level::Module,
        analysis::Level::Scc => Level::Scc,
        analysis::Level::Function => Level::Function,
    }
}
