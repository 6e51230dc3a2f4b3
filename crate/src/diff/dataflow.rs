//! The diff of a graph, in which each card is a node and each edge a tensor.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lines::LineComparer;
use super::pairing::{Pairing, Version};
use super::{BlockDiff, EdgeDiff, EdgeKind, LineStatus, Status, structure};
use crate::ir::{Describer, Entity, InstId, Name};
use crate::sorting::Order;
use crate::syntax::Printer;

/// The instruction on each side.
type Node = [Option<InstId>; 2];

pub(super) fn nodes_and_edges(
    versions: [Option<Version>; 2],
    pairing: &Pairing,
    comparer: &mut LineComparer,
) -> (Vec<BlockDiff>, Vec<EdgeDiff>) {
    let nodes = union(versions, pairing);
    let indices = [0, 1].map(|side| {
        nodes
            .iter()
            .zip(0..)
            .filter_map(|(node, index)| Some((node[side]?, index)))
            .collect::<FxHashMap<InstId, usize>>()
    });
    let mut printers = versions.map(|version| Some(Printer::for_picture(version?.module, false)));
    let mut tensors = IndexMap::<(usize, usize), [Option<String>; 2], FxBuildHasher>::default();
    let (mut cards, mut heirs) = (Vec::new(), Vec::new());
    for (to, node) in nodes.iter().enumerate() {
        let (mut names, mut types, mut sources) =
            ([None, None], [None, None], [Vec::new(), Vec::new()]);
        for side in 0..2 {
            let (Some(version), Some(id), Some(printer)) =
                (versions[side], node[side], &mut printers[side])
            else {
                continue;
            };
            (names[side], types[side]) =
                (Some(name(version, id)), Some(printer.type_text(version.function[id].ty)));
            for source in
                version.function[id].operands.iter().map(|operand| operand.as_instruction())
            {
                let from = source.and_then(|source| indices[side].get(&source).copied());
                if let Some((from, source)) = from.zip(source) {
                    tensors.entry((from, to)).or_default()[side] =
                        Some(printer.type_text(version.function[source].ty).to_string());
                }
                sources[side].push(from);
            }
        }
        heirs.extend(sources[0].iter().zip(&sources[1]).filter_map(|(old, new)| old.zip(*new)));
        let line = comparer.instruction(node[0], node[1]);
        let status = match structure::status(node.map(|id| id.is_some())) {
            Status::Same if line.status != LineStatus::Same || types[0] != types[1] => {
                Status::Changed
            }
            status => status,
        };
        let [before, after] = names;
        let label = after.clone().or(before.clone()).unwrap_or_default();
        cards.push(BlockDiff {
            anchor: line.anchor,
            label,
            before,
            after,
            merged_into: None,
            status,
            note: None,
            faults: Vec::new(),
            lines: vec![line],
        });
    }
    // A removed node's work was taken over by the old node that its users use now.
    for (old, new) in
        heirs.into_iter().filter(|(old, new)| nodes[*old][1].is_none() && nodes[*new][0].is_some())
    {
        (cards[old].merged_into, cards[old].note) =
            (Some(new), Some(format!("now {}", cards[new].label)));
    }
    if let Some((version, first)) = versions[1].or(versions[0]).zip(cards.first_mut()) {
        first.faults.extend(version.function.faults().iter().map(|fault| fault.message.clone()));
    }
    let mut tensors: Vec<_> = tensors.into_iter().collect();
    tensors.order_by(|((from, _), _)| *from);
    let edges = tensors.into_iter().map(|((from, to), [old, new])| EdgeDiff {
        from,
        to,
        kind: EdgeKind::Flow,
        status: structure::status([old.is_some(), new.is_some()]),
        label_before: old.unwrap_or_default(),
        label_after: new.unwrap_or_default(),
    });
    (cards, edges.collect())
}

/// The nodes before in their order, and then the new ones.
fn union(versions: [Option<Version>; 2], pairing: &Pairing) -> Vec<Node> {
    let [old, new] = versions.map(|version| {
        let function = version.map(|version| version.function).into_iter();
        function.flat_map(|own| {
            own.instructions().filter(|id| !own[*id].is_debug() && !own[*id].is_terminator())
        })
    });
    let as_instruction =
        |entity| if let Some(Entity::Instruction(id)) = entity { Some(id) } else { None };
    let added = new.filter(|id| pairing.before(*id).is_none()).map(|id| [None, Some(id)]);
    old.map(|id| [Some(id), as_instruction(pairing.after(id))]).chain(added).collect()
}

/// An output has no id, so it goes by its index.
fn name(Version { module, function }: Version, id: InstId) -> String {
    let (own, say) = (&function[id], Describer { module, function });
    match own.name {
        Name::None => own
            .operands
            .iter()
            .skip(1)
            .fold("output".to_owned(), |name, index| name + " " + &say.value(*index)),
        name => module.context().bare_name(name).into_owned(),
    }
}
