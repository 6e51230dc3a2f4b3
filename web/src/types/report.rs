//! What the package's API asks, and gets.

use passlens::diff::GraphDiff;
use passlens::workbench::{self, Finding, StepRow, Workbench};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Status, Tally};

#[derive(Debug, Deserialize, Tsify)]
pub struct Query {
    #[serde(default)]
    pub function: Option<String>,
    /// From 1. Without it, all steps.
    #[serde(default)]
    pub step: Option<usize>,
    #[serde(default)]
    pub check: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Report {
    pub functions: Vec<FunctionReport>,
    pub module: Vec<DeclarationReport>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct FunctionReport {
    pub name: String,
    pub status: Status,
    pub blocks: Vec<BlockReport>,
    pub edges: Vec<EdgeReport>,
    pub instructions: Tally,
    pub check: Option<CheckReport>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BlockReport {
    pub label: String,
    pub status: Status,
    pub merged_into: Option<usize>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct EdgeReport {
    pub from: usize,
    pub to: usize,
    pub status: Status,
}

#[derive(Debug, Serialize, Tsify)]
pub struct CheckReport {
    #[tsify(type = "\"proved\" | \"agrees\" | \"differs\" | \"not checked\"")]
    pub verdict: &'static str,
    pub message: String,
}

#[derive(Debug, Serialize, Tsify)]
pub struct DeclarationReport {
    pub name: String,
    pub status: Status,
}

#[derive(Debug, Serialize, Tsify)]
pub struct StepReport {
    /// From 1.
    pub step: usize,
    pub pass: String,
    pub line: usize,
    pub machine: bool,
    pub unprinted: bool,
    pub changes: Vec<ChangeReport>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ChangeReport {
    pub name: String,
    #[tsify(type = "\"added\" | \"body\" | \"signature\" | \"removed\"")]
    pub kind: &'static str,
    pub uncertain: bool,
    pub partial: bool,
}

impl Query {
    pub(crate) fn on(self, workbench: &Workbench) -> workbench::Result<workbench::Query> {
        let steps =
            self.step.map_or(Ok(workbench.all_steps()), |step| workbench.numbered_step(step))?;
        Ok(workbench::Query {
            steps,
            function: self.function,
            check: self.check,
            ..Default::default()
        })
    }
}

impl From<workbench::Report> for Report {
    fn from(report: workbench::Report) -> Report {
        let declarations = report.declarations.into_iter();
        let module = declarations
            .map(|entry| DeclarationReport { name: entry.name, status: entry.status.into() });
        Report {
            functions: report.functions.iter().map(Into::into).collect(),
            module: module.collect(),
        }
    }
}

impl From<&Finding> for FunctionReport {
    fn from(Finding { diff, verdict, .. }: &Finding) -> FunctionReport {
        let GraphDiff { name, status, blocks, edges, .. } = &**diff;
        let blocks = blocks.iter().map(|block| BlockReport {
            label: block.label.clone(),
            status: block.status.into(),
            merged_into: block.merged_into,
        });
        let edges = edges.iter().map(|edge| EdgeReport {
            from: edge.from,
            to: edge.to,
            status: edge.status.into(),
        });
        let check = verdict
            .as_ref()
            .map(|verdict| CheckReport { verdict: verdict.word(), message: verdict.to_string() });
        FunctionReport {
            name: name.clone(),
            status: (*status).into(),
            blocks: blocks.collect(),
            edges: edges.collect(),
            instructions: diff.tally().into(),
            check,
        }
    }
}

impl From<&StepRow<'_>> for StepReport {
    fn from(row: &StepRow) -> StepReport {
        let changes = row.changes.iter().map(|changed| ChangeReport {
            name: changed.name.into(),
            kind: changed.change.kind.into(),
            uncertain: changed.change.is_uncertain,
            partial: changed.change.is_partial,
        });
        StepReport {
            step: row.index + 1,
            pass: row.step.pass.into(),
            line: row.step.line.unwrap_or_default(),
            machine: row.step.is_machine,
            unprinted: row.step.is_unprinted,
            changes: changes.collect(),
        }
    }
}
