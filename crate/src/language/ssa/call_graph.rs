//! The listing of a call graph, in which each block is a function.

use rustc_hash::FxHashMap;

use crate::analysis::{Analyses, CallGraph, Subject};
use crate::ir::{Function, GlobalId, Module};
use crate::listing::{Block, Edge, Form, Line, Listing, Meaning, Text, TokenKind};

/// Callers come first, so that the picture reads from the top down and the visit from the bottom up.
pub(crate) fn call_graph(module: &Module) -> Listing {
    let graph = Analyses::default().get::<CallGraph>(Subject::of_module(module));
    let has_body = |id: GlobalId| module.function(id).is_some_and(|function| function.has_body());
    let all = graph.components().iter().rev().flat_map(|members| members.iter().copied());
    let shown: Vec<GlobalId> =
        all.filter(|id| has_body(*id) || graph.callers(*id).next().is_some()).collect();
    let indices: FxHashMap<GlobalId, usize> = shown.iter().copied().zip(0..).collect();

    // An SCC manager passes over declarations.
    let visited = graph.components().iter().filter(|members| has_body(members[0]));
    let mut notes = FxHashMap::default();
    for (members, visit) in visited.zip(1..) {
        let note = match members.len() {
            1 if graph.is_recursive(members[0]) => format!("SCC {visit}, recursive"),
            1 => format!("SCC {visit}"),
            size => format!("SCC {visit}, one of {size}"),
        };
        notes.extend(members.iter().map(|member| (*member, note.clone())));
    }

    let (context, sigil) = (module.context(), module.dialect().global_sigil());
    let mut listing = Listing {
        name: "call graph".into(),
        form: Form::CallGraph,
        signature: words("call graph"),
        ..Listing::default()
    };
    for id in shown {
        let name = context.bare_name(module.global_name(id));
        listing.push_block(Block {
            anchor: id.into(),
            label: format!("{sigil}{name}"),
            printed_name: context.bare_name(context.first_name(id)).into_owned(),
            edges: graph.callees(id).map(|callee| Edge::flow(indices[&callee], "")).collect(),
            note: notes.remove(&id),
            span: module.global(id).map(|global| global.header().span).unwrap_or_default(),
            ..Block::default()
        });
        let text = words(&module.function(id).map_or(String::new(), |function| size(function)));
        listing.push_line(Line { anchor: id.into(), text, ..Line::default() });
    }
    listing
}

fn size(function: &Function) -> String {
    if !function.has_body() {
        return "declared".into();
    }
    let count = function.instructions().filter(|id| !function[*id].is_debug()).count();
    crate::wording::plural(count, "instruction")
}

/// A line of plain words, of which only the first can change.
fn words(line: &str) -> Text {
    let mut text = Text::default();
    for (index, word) in line.split(' ').enumerate() {
        let meaning = if index == 0 { Meaning::Spelling } else { Meaning::ANY };
        text.push_word(TokenKind::Keyword, meaning, word);
    }
    text
}
