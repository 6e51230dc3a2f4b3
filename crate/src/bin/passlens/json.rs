//! Reports and lists of steps as JSON.

use passlens::diff::{BlockDiff, EdgeDiff, EdgeKind, Form, GraphDiff, Status};
use passlens::render::Picture;
use passlens::sources::Divergence;
use passlens::timeline::ChangeKind;
use passlens::verdict::Verdict;
use passlens::workbench::{Finding, Parting, RemarkRow, Report, Result, StepRow, StepVerdicts};
use serde_json::{Value, json};

/// With `has_layout`, blocks get their boxes and edges their points.
pub fn report(report: &Report, has_layout: bool) -> Result<Value> {
    let functions = report.functions.iter().map(|finding| {
        let picture =
            has_layout.then(|| Picture::within_limits(finding.diff.clone())).transpose()?;
        Ok(function(finding, picture.as_ref()))
    });
    let declarations = report.declarations.iter();
    let module =
        declarations.map(|entry| json!({"name": entry.name, "status": entry.status.as_str()}));
    let functions = functions.collect::<Result<Value>>()?;
    let mut answer = json!({"functions": functions, "module": module.collect::<Value>()});
    if report.only_in_comments {
        answer["only_in_comments"] = true.into();
    }
    Ok(answer)
}

/// Each step is written as it comes, since a tree of them all takes many times the log's memory.
pub fn steps(steps: impl Iterator<Item = Value>, strays: &[RemarkRow]) -> String {
    let mut text = String::from(r#"{"steps":"#);
    push_list(&mut text, steps);
    text += r#","stray_remarks":"#;
    push_list(&mut text, strays.iter().map(stray));
    text + "}\n"
}

fn push_list(text: &mut String, items: impl Iterator<Item = Value>) {
    text.push('[');
    for (index, item) in items.enumerate() {
        text.extend([if index > 0 { "," } else { "" }, &item.to_string()]);
    }
    text.push(']');
}

pub fn step(row: &StepRow, remarks: &[RemarkRow], verdicts: Option<&StepVerdicts>) -> Value {
    let mut entry = json!({
        "step": row.index + 1,
        "pass": row.step.pass,
        "changed": row.functions(ChangeKind::Body),
        "uncertain": row.uncertain_functions(),
        "partial": row.partial_functions(),
        "added": row.functions(ChangeKind::Added),
        "removed": row.functions(ChangeKind::Removed),
        "signature": row.functions(ChangeKind::Signature),
        "module": row.changes_module(),
        "unprinted": row.step.is_unprinted,
        "machine": row.step.is_machine,
        "line": row.step.line,
        "remarks": remarks.iter().map(remark).collect::<Value>(),
    });
    if let Some(verdicts) = verdicts.map(|all| all.of_step(row.index)) {
        entry["verdicts"] = verdicts.iter().map(|it| (it.name, it.verdict.word())).collect();
        entry["checks"] = verdicts.iter().map(|it| (it.name, check(&it.verdict))).collect();
    }
    if !row.sightings.is_empty() {
        let found = row.sightings.iter();
        let found = found.map(|it| json!({"function": it.name, "came": it.came, "went": it.went}));
        entry["found"] = found.collect();
    }
    entry
}

pub fn remark(RemarkRow { remark, function, .. }: &RemarkRow) -> Value {
    let source = remark.source.as_ref();
    json!({
        "function": function,
        "kind": remark.kind,
        "message": remark.message,
        "file": source.map(|source| &source.file),
        "line": source.map(|source| source.line),
        "column": source.map(|source| source.column),
        "pass": remark.pass,
    })
}

fn stray(row: &RemarkRow) -> Value {
    let mut entry = remark(row);
    entry["steps"] = json!(row.candidates.as_ref().map(|it| [it.start() + 1, it.end() + 1]));
    entry
}

pub fn partings(partings: &[Parting]) -> Value {
    let (functions, module): (Vec<_>, Vec<_>) = partings.iter().partition(|it| it.is_function());
    json!({
        "functions": functions.into_iter().map(parting).collect::<Value>(),
        "module": module.into_iter().next().map(parting),
    })
}

fn parting(parting: &Parting) -> Value {
    let ignored =
        [("metadata", parting.ignored.metadata), ("signature", parting.ignored.signature)];
    let ignored = ignored.into_iter().filter(|(_, is_ignored)| *is_ignored).map(|(name, _)| name);
    let mut entry = json!({
        "name": parting.name,
        "display": parting.title,
        "diverges_at": parting.first_difference().as_ref().map(divergence),
        "ignored": ignored.collect::<Value>(),
    });
    if let Some(missing) = parting.subjects.iter().position(Option::is_none) {
        entry["only_in"] = json!(["second", "first"][missing]);
    }
    entry
}

fn divergence(divergence: &Divergence) -> Value {
    json!({
        "pass": divergence.pass,
        "steps": divergence.positions,
        "shown_at": divergence.shown_at,
        "uncertain": divergence.is_uncertain,
        "ends_alike": divergence.ends_alike,
        "ended": divergence.ended.map(|side| ["first", "second"][side]),
    })
}

fn function(finding: &Finding, picture: Option<&Picture>) -> Value {
    let Finding { diff, verdict, outcomes, .. } = finding;
    let blocks = diff.blocks.iter().enumerate().map(|(index, card)| {
        let mut entry = block(diff, card);
        if let Some(picture) = picture {
            entry["box"] = json!(picture.block_box(index));
        }
        entry
    });
    let (mut flows, mut merges) = (Vec::new(), Vec::new());
    for (index, link) in diff.edges.iter().enumerate() {
        let mut entry = edge(diff, link);
        if let Some(picture) = picture {
            entry["points"] = json!(picture.edge_points(index));
        }
        if link.kind == EdgeKind::Flow { &mut flows } else { &mut merges }.push(entry);
    }
    let mut entry = json!({
        "name": diff.name,
        "display": diff.title,
        "status": diff.status.as_str(),
        "incomplete": diff.incomplete,
        "blocks": blocks.collect::<Value>(),
        "edges": flows,
    });
    if !merges.is_empty() {
        entry["merges"] = merges.into();
    }
    if let Some(verdict) = verdict {
        entry["check"] = check(verdict);
    }
    if let Some(flags) = &finding.replay_flags {
        entry["check"]["repeat"] = json!(flags);
    }
    if !outcomes.is_empty() {
        let runs = outcomes.iter().map(|run| json!({"ending": run.ending, "effects": run.effects}));
        entry["runs"] = runs.collect();
    }
    entry
}

fn check(verdict: &Verdict) -> Value {
    json!({"verdict": verdict.word(), "message": verdict.to_string()})
}

fn block(diff: &GraphDiff, block: &BlockDiff) -> Value {
    let mut entry = json!({
        "before": block.before,
        "after": block.after,
        "merged_into": block.merged_into.and_then(|target| diff.blocks[target].after.as_ref()),
        "status": block.status.as_str(),
        "lines": block.source_lines,
    });
    if !block.faults.is_empty() {
        entry["faults"] = json!(block.faults);
    }
    entry
}

fn edge(diff: &GraphDiff, edge: &EdgeDiff) -> Value {
    let mut entry = json!({"from": edge.from, "to": edge.to, "status": edge.status.as_str()});
    if edge.kind != EdgeKind::Flow {
        entry["kind"] = json!(edge.kind.as_str());
    } else if diff.form == Form::Dataflow {
        let is_gone = edge.status == Status::Removed;
        entry["type"] = json!(if is_gone { &edge.label_before } else { &edge.label_after });
    }
    entry
}
