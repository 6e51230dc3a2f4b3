//! `passlens diff`

use passlens::diff::{Comparison, DiffOptions, GraphDiff, Status};
use passlens::render::{self, Picture};
use passlens::timeline::Timeline;
use serde_json::{Value, json};

use crate::arguments::{Diff, DiffFormat, Theme, View};
use crate::problem::Problem;
use crate::{files, running};

pub fn run(arguments: &Diff) -> Result<(), Problem> {
    let pipeline = running::pipeline(&arguments.pipeline)?;
    let runner = running::runner(files::read_module(&arguments.files)?, &pipeline, &arguments.run)?;
    let mut timeline = runner.timeline();
    runner.run(&mut timeline).map_err(Problem::input)?;
    let diffs = diffs(&timeline, arguments)?;
    let is_changed = |diff: &&GraphDiff| diff.status != Status::Same;
    let pictured = || {
        diffs
            .iter()
            .find(is_changed)
            .or(diffs.first())
            .ok_or_else(|| Problem::input("there is no function to draw"))
    };
    let text = match arguments.format {
        DiffFormat::Text if arguments.function.is_some() => render::text(pictured()?),
        DiffFormat::Text => {
            match diffs.iter().filter(is_changed).map(render::text).collect::<Vec<_>>() {
                texts if texts.is_empty() => "No function changed.\n".to_owned(),
                texts => texts.join("\n"),
            }
        }
        DiffFormat::Json => format!(
            "{}\n",
            json!({"functions": diffs.iter().map(|diff| as_json(diff, arguments.layout)).collect::<Value>()})
        ),
        DiffFormat::Svg => {
            Picture::new(pictured()?).svg(arguments.view.into(), arguments.theme.into())
        }
        DiffFormat::Dot => render::dot(pictured()?),
    };
    files::write(arguments.files.output.as_deref(), &text)
}

fn diffs(timeline: &Timeline, arguments: &Diff) -> Result<Vec<GraphDiff>, Problem> {
    let comparison = Comparison::new(timeline, 0..timeline.row_count());
    let mut options = DiffOptions::default();
    options.debug_info = arguments.debug_info;
    if arguments.call_graph {
        return Ok(vec![comparison.call_graph()]);
    }
    let Some(name) = &arguments.function else {
        return Ok(timeline
            .functions()
            .into_iter()
            .filter_map(|id| comparison.function(id, options))
            .collect());
    };
    let id = [name.as_str(), name.trim_start_matches('@')]
        .into_iter()
        .find_map(|name| timeline.start().find(name));
    let diff = id.and_then(|id| comparison.function(id, options));
    diff.map(|diff| vec![diff])
        .ok_or_else(|| Problem::usage(format!("there is no function '{name}' with a body")))
}

fn as_json(diff: &GraphDiff, with_layout: bool) -> Value {
    let picture = with_layout.then(|| Picture::new(diff));
    let blocks = diff.blocks.iter().enumerate().map(|(index, block)| {
        let heir = block.merged_into.and_then(|heir| diff.blocks[heir].after.as_ref());
        let mut entry = json!({"before": block.before, "after": block.after, "merged_into": heir, "status": block.status.as_str()});
        if let Some(picture) = &picture {
            entry["box"] = json!(picture.block_box(index));
        }
        entry
    });
    let edges = diff.edges.iter().enumerate().map(|(index, edge)| {
        let mut entry = json!({"from": edge.from, "to": edge.to, "status": edge.status.as_str()});
        if let Some(picture) = &picture {
            entry["points"] = json!(picture.edge_points(index));
        }
        entry
    });
    json!({
        "name": diff.name,
        "status": diff.status.as_str(),
        "incomplete": diff.incomplete,
        "blocks": blocks.collect::<Value>(),
        "edges": edges.collect::<Value>(),
    })
}

impl From<View> for render::View {
    fn from(view: View) -> render::View {
        match view {
            View::Unified => render::View::Unified,
            View::Before => render::View::Before,
            View::After => render::View::After,
        }
    }
}

impl From<Theme> for render::Theme {
    fn from(theme: Theme) -> render::Theme {
        match theme {
            Theme::Auto => render::Theme::Auto,
            Theme::Light => render::Theme::Light,
            Theme::Dark => render::Theme::Dark,
        }
    }
}
