//! The call graph of two versions, as a diff in which each block is a function.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Anchor, BlockDiff, EdgeDiff, GraphDiff, Line, LineDiff, LineStatus, Status, Token, TokenKind,
};
use crate::analysis::{Analyses, CallGraph, Subject};
use crate::ir::{GlobalId, Module};

/// A function on each side.
type Ids = [Option<GlobalId>; 2];

/// `partner` gives the function before that one after is.
pub(super) fn call_graph(
    modules: [&Module; 2],
    partner: &dyn Fn(GlobalId) -> Option<GlobalId>,
    is_same: &dyn Fn([GlobalId; 2]) -> bool,
) -> GraphDiff {
    let graphs =
        modules.map(|module| Analyses::default().get::<CallGraph>(Subject::of_module(module)));
    let later: FxHashMap<_, _> =
        modules[1].functions().filter_map(|(id, _)| Some((partner(id)?, id))).collect();
    let both = |side: usize, id: GlobalId| -> Ids {
        if side == 0 { [Some(id), later.get(&id).copied()] } else { [partner(id), Some(id)] }
    };
    // Callers first, so that the picture reads from the top down and the visit from the bottom up.
    let members = graphs.iter().zip(0..).flat_map(|(graph, side)| {
        let all = graph.components().iter().rev().flat_map(|members| members.iter().copied());
        let has_body = move |id| modules[side].function(id).is_some_and(|own| own.has_body());
        all.filter(move |id| has_body(*id) || graph.callers(*id).next().is_some())
            .map(move |id| both(side, id))
    });
    let functions: IndexSet<Ids, FxBuildHasher> = members.collect();
    let visits = visit_numbers(modules[0], &graphs[0]);
    let blocks = functions.iter().map(|ids| {
        let is_same = ids[0].zip(ids[1]).is_some_and(|pair| is_same(pair.into()));
        card(*ids, modules, is_same, ids[0].and_then(|id| visit_note(id, &graphs[0], &visits)))
    });
    let blocks: Vec<BlockDiff> = blocks.collect();
    let mut edges = Vec::new();
    for (from, caller) in functions.iter().enumerate() {
        let [old, new] = [0, 1].map(|side| {
            let callees = caller[side].into_iter().flat_map(|id| graphs[side].callees(id));
            callees.map(|id| both(side, id)).collect::<IndexSet<_, FxBuildHasher>>()
        });
        edges.extend(old.union(&new).map(|callee| EdgeDiff {
            from,
            to: functions.get_index_of(callee).expect("every callee has a card"),
            kind: super::EdgeKind::Flow,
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
        constructs: Vec::new(),
        is_dataflow: false,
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

fn card(ids: Ids, modules: [&Module; 2], is_same: bool, note: Option<String>) -> BlockDiff {
    let [old, new] = [0, 1].map(|side| modules[side].function(ids[side]?));
    let [before, after] = [(old, modules[0]), (new, modules[1])].map(|(function, module)| {
        Some(module.context().bare_name(function?.header().name).into_owned())
    });
    let name = after.as_ref().or(before.as_ref()).expect("a function is on a side");
    let is_related = std::ptr::eq(modules[0].context(), modules[1].context());
    let anchor = match ids {
        [None, Some(id)] if !is_related => Anchor::from(id).marked(),
        [old, new] => old.or(new).expect("a function is on a side").into(),
    };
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
        anchor,
        label: format!(
            "{}{}",
            if modules[0].is_spirv() { '%' } else { '@' },
            crate::demangle(name).as_ref().unwrap_or(name)
        ),
        status: status(old.is_some(), new.is_some(), is_same),
        before,
        after,
        merged_into: None,
        note,
        faults: Vec::new(),
        lines: vec![line(anchor, old_size, new_size)],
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
