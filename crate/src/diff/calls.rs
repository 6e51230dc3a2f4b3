//! The call graph of two versions, as a diff in which each block is a function.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{
    Anchor, BlockDiff, EdgeDiff, GraphDiff, Line, LineDiff, LineStatus, Status, Token, TokenKind,
};
use crate::analysis::{Analyses, CallGraph, Subject};
use crate::ir::{GlobalId, Module};

pub(super) fn call_graph(before: &Module, after: &Module) -> GraphDiff {
    let modules = [before, after];
    let graphs =
        modules.map(|module| Analyses::default().get::<CallGraph>(Subject::of_module(module)));
    let [old, new] = &graphs;
    // Callers first, so that the picture reads from the top down and the visit from the bottom up.
    let members = graphs.iter().flat_map(|graph| {
        graph.components().iter().rev().flat_map(|members| members.iter().copied())
    });
    let has_body = |id: &GlobalId| {
        modules
            .iter()
            .any(|module| module.function(*id).is_some_and(|function| function.has_body()))
    };
    let is_called = |id: &GlobalId| graphs.iter().any(|graph| graph.callers(*id).next().is_some());
    let functions: IndexSet<GlobalId, FxBuildHasher> =
        members.filter(|id| has_body(id) || is_called(id)).collect();
    let visits = visit_numbers(before, old);
    let blocks: Vec<BlockDiff> =
        functions.iter().map(|id| card(*id, modules, visit_note(*id, old, &visits))).collect();
    let mut edges = Vec::new();
    for (from, caller) in functions.iter().enumerate() {
        let [old, new] =
            [old, new].map(|graph| graph.callees(*caller).collect::<IndexSet<_, FxBuildHasher>>());
        edges.extend(old.union(&new).map(|callee| EdgeDiff {
            from,
            to: functions.get_index_of(callee).expect("every callee has a card"),
            status: status(old.contains(callee), new.contains(callee), true),
            label_before: String::new(),
            label_after: String::new(),
        }));
    }
    let is_same = blocks.iter().all(|block| block.status == Status::Same);
    let title = Some("call graph".to_owned());
    let signature = line(Anchor(u64::MAX), title.clone(), title);
    GraphDiff {
        name: "call graph".into(),
        status: status(true, true, is_same),
        incomplete: false,
        signature,
        blocks,
        edges,
    }
}

/// For each component, its place in the order of an SCC manager, which passes over declarations.
fn visit_numbers(module: &Module, graph: &CallGraph) -> Vec<Option<usize>> {
    let mut visited = 0;
    let number = |members: &Rc<[GlobalId]>| {
        module.function(members[0]).filter(|function| function.has_body())?;
        visited += 1;
        Some(visited)
    };
    graph.components().iter().map(number).collect()
}

fn visit_note(id: GlobalId, graph: &CallGraph, visits: &[Option<usize>]) -> Option<String> {
    let component = graph.component_of(id)?;
    let visit = visits[component]?;
    Some(match graph.components()[component].len() {
        1 if graph.is_recursive(id) => format!("SCC {visit}, recursive"),
        1 => format!("SCC {visit}"),
        size => format!("SCC {visit}, one of {size}"),
    })
}

fn card(id: GlobalId, modules: [&Module; 2], note: Option<String>) -> BlockDiff {
    let [old, new] = modules.map(|module| module.function(id));
    let [before, after] = [old, new]
        .map(|function| Some(modules[0].context().bare_name(function?.header().name).into_owned()));
    let [old_size, new_size] = [old, new].map(|function| {
        let function = function?;
        let count = function.instructions().filter(|id| !function[*id].is_debug()).count();
        Some(if function.has_body() {
            format!("{count} instruction{}", if count == 1 { "" } else { "s" })
        } else {
            "declared".into()
        })
    });
    BlockDiff {
        anchor: id.into(),
        label: format!("@{}", after.as_ref().or(before.as_ref()).expect("a function is on a side")),
        status: status(
            old.is_some(),
            new.is_some(),
            old.zip(new).is_some_and(|(old, new)| Rc::ptr_eq(old, new)),
        ),
        before,
        after,
        merged_into: None,
        note,
        faults: Vec::new(),
        lines: vec![line(id.into(), old_size, new_size)],
    }
}

fn status(in_before: bool, in_after: bool, is_same: bool) -> Status {
    match (in_before, in_after) {
        (false, _) => Status::Added,
        (_, false) => Status::Removed,
        _ if is_same => Status::Same,
        _ => Status::Changed,
    }
}

/// A line of plain words, of which only the first can change.
fn line(anchor: Anchor, before: Option<String>, after: Option<String>) -> LineDiff {
    let status = match (&before, &after) {
        (None, _) => LineStatus::Added,
        (_, None) => LineStatus::Removed,
        _ if before == after => LineStatus::Same,
        _ => LineStatus::Changed,
    };
    let [before, after] = [before, after].map(|text| {
        let text = text?;
        let token =
            |range, changed| Token { range, kind: TokenKind::Keyword, changed, target: None };
        let tokens = match text.find(' ') {
            Some(space) => vec![
                token(0..space, status == LineStatus::Changed),
                token(space + 1..text.len(), false),
            ],
            None => vec![token(0..text.len(), false)],
        };
        Some(Line { text, tokens })
    });
    LineDiff { anchor, status, before, after }
}
