//! Diffs in the format that was asked for.

use passlens::diff::{DiffOptions, EdgeDiff, EdgeKind, GraphDiff, Status};
use passlens::interpreter::Verdict;
use passlens::render::{self, Picture};
use serde_json::{Value, json};

use crate::arguments::{DiffFormat, Report, Theme, View};
use crate::problem::Problem;

/// A diff, and what the interpreter found if it was asked.
pub type Finding = (GraphDiff, Option<Verdict>);

impl Report {
    pub fn options(&self) -> DiffOptions {
        let mut options = DiffOptions::default();
        options.debug_info = self.debug_info;
        options
    }

    /// Whether `--function` is absent or means this one, with or without sigil, or demangled.
    pub fn wants(&self, name: &str) -> bool {
        self.function.as_deref().is_none_or(|wanted| {
            let bare = wanted.trim_start_matches(['@', '%']);
            wanted == name
                || bare == name
                || passlens::demangle(name).is_some_and(|path| path == bare)
        })
    }

    pub fn no_such_function(&self) -> Option<Problem> {
        self.function
            .as_ref()
            .map(|name| Problem::usage(format!("there is no function '{name}' with a body")))
    }

    pub fn render(&self, findings: &[Finding]) -> Result<String, Problem> {
        let is_changed = |(diff, _): &&Finding| diff.status != Status::Same;
        let pictured = || {
            let first = findings.iter().find(is_changed).or(findings.first());
            first
                .map(|(diff, _)| if self.fold { diff.folded(&[]).diff } else { diff.clone() })
                .ok_or_else(|| Problem::input("there is no function to draw"))
        };
        Ok(match self.format {
            DiffFormat::Text => {
                let shown =
                    findings.iter().filter(|own| self.function.is_some() || is_changed(own));
                match shown.map(as_text).collect::<Vec<_>>() {
                    texts if texts.is_empty() => "No function changed.\n".to_owned(),
                    texts => texts.join("\n"),
                }
            }
            DiffFormat::Json => {
                let functions = findings.iter().map(|own| {
                    let picture = self.layout.then(|| picture(own.0.clone())).transpose()?;
                    Ok(as_json(own, picture))
                });
                let functions = functions.collect::<Result<Value, Problem>>()?;
                format!("{}\n", json!({"functions": functions}))
            }
            DiffFormat::Svg => picture(pictured()?)?.svg(self.view.into(), self.theme.into()),
            DiffFormat::Dot => render::dot(&pictured()?),
        })
    }
}

fn picture(diff: GraphDiff) -> Result<Picture, Problem> {
    match Picture::objection(&diff) {
        Some(objection) => Err(Problem::input(format!("@{}: {objection}", diff.name))),
        None => Ok(Picture::from(diff)),
    }
}

fn as_text((diff, verdict): &Finding) -> String {
    let mut text = render::text(diff);
    text.extend(verdict.iter().map(|verdict| format!("check: {verdict}\n")));
    text
}

fn as_json((diff, verdict): &Finding, picture: Option<Picture>) -> Value {
    let blocks = diff.blocks.iter().enumerate().map(|(index, block)| {
        let heir = block.merged_into.and_then(|heir| diff.blocks[heir].after.as_ref());
        let mut entry = json!({"before": block.before, "after": block.after, "merged_into": heir, "status": block.status.as_str()});
        if !block.faults.is_empty() {
            entry["faults"] = json!(block.faults);
        }
        if let Some(picture) = &picture {
            entry["box"] = json!(picture.block_box(index));
        }
        entry
    });
    let (flows, merges): (Vec<_>, Vec<_>) =
        diff.edges.iter().enumerate().partition(|(_, edge)| edge.kind == EdgeKind::Flow);
    let edge = |(index, edge): (usize, &EdgeDiff)| {
        let mut entry = json!({"from": edge.from, "to": edge.to, "status": edge.status.as_str()});
        if let Some(picture) = &picture {
            entry["points"] = json!(picture.edge_points(index));
        }
        if edge.kind != EdgeKind::Flow {
            entry["kind"] = json!(edge.kind.as_str());
        } else if diff.is_dataflow {
            entry["type"] = json!(if edge.status == Status::Removed {
                &edge.label_before
            } else {
                &edge.label_after
            });
        }
        entry
    };
    let mut entry = json!({
        "name": diff.name,
        "status": diff.status.as_str(),
        "incomplete": diff.incomplete,
        "blocks": blocks.collect::<Value>(),
        "edges": flows.into_iter().map(edge).collect::<Value>(),
    });
    if !merges.is_empty() {
        entry["merges"] = merges.into_iter().map(edge).collect();
    }
    if let Some(verdict) = verdict {
        let kind = match verdict {
            Verdict::Agrees(_) => "agrees",
            Verdict::Differs(_) => "differs",
            _ => "not checked",
        };
        entry["check"] = json!({"verdict": kind, "message": verdict.to_string()});
    }
    entry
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
