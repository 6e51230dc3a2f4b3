//! What printing works out afresh: consecutive numbers, and how often each edge occurs.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Entity, Function, GlobalId, Module, Name};
use crate::sorting::Order;

/// Empty for a function that is as it was read.
pub(super) fn local_numbers(function: &Function) -> FxHashMap<Entity, u32> {
    if !function.edited {
        return FxHashMap::default();
    }
    let arguments = (0..function.parameters.len() as u32).map(Entity::Argument);
    let body = function.blocks().flat_map(|block| {
        std::iter::once(Entity::Block(block))
            .chain(function.instructions_in(block).map(Entity::Instruction))
    });
    arguments
        .chain(body)
        .filter(|entity| matches!(function.name_of(*entity), Name::Number(_)))
        .zip(0..)
        .collect()
}

pub(super) fn printed_name(
    function: &Function,
    entity: Entity,
    numbers: &FxHashMap<Entity, u32>,
) -> Name {
    match function.name_of(entity) {
        Name::Number(stored) => Name::Number(numbers.get(&entity).copied().unwrap_or(stored)),
        name => name,
    }
}

/// Empty for a module that is as it was read.
pub(super) fn global_numbers(module: &Module) -> FxHashMap<GlobalId, u32> {
    let unnamed = module
        .globals()
        .filter(|(_, global)| module.edited && matches!(global.header().name, Name::Number(_)));
    unnamed.map(|(id, _)| id).zip(0..).collect()
}

/// The pairs of blocks that have several edges between them, and how many.
pub(in super::super) fn repeated_edges(
    function: &Function,
) -> FxHashMap<(BlockId, BlockId), usize> {
    let (mut repeated, mut targets) = (FxHashMap::default(), Vec::new());
    for block in function.blocks() {
        targets.clear();
        targets.extend_from_slice(function.successors(block));
        targets.order();
        let runs = targets.chunk_by(|a, b| a == b).filter(|run| run.len() > 1);
        repeated.extend(runs.map(|run| ((block, run[0]), run.len())));
    }
    repeated
}
