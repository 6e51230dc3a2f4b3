//! What the analyses know of each block of one version, to draw over its picture.

use super::Anchor;
use crate::analysis::{Analyses, Dominators, Frontiers, Liveness, Loops, PostDominators, Subject};
use crate::ir::{BlockId, Describer, Entity, GlobalId, Module, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockFacts {
    pub block: Anchor,
    pub dominator: Option<Anchor>,
    pub post_dominator: Option<Anchor>,
    pub frontier: Vec<Anchor>,
    /// The headers of the loops around the block, innermost first.
    pub loops: Vec<Anchor>,
    /// Each value with its name.
    pub live_in: Vec<(Anchor, String)>,
    pub live_out: Vec<(Anchor, String)>,
}

/// In layout order; empty for a function without a body. Liveness can be as large as blocks times
/// values, so it is given only for the blocks that `wants_liveness` picks.
pub fn overlay(
    module: &Module,
    id: GlobalId,
    wants_liveness: impl Fn(Anchor) -> bool,
) -> Vec<BlockFacts> {
    let Some(function) = module.function(id).filter(|function| function.has_body()) else {
        return Vec::new();
    };
    let (subject, analyses) = (Subject::of_function(module, id), &mut Analyses::default());
    let (dominators, post_dominators) =
        (analyses.get::<Dominators>(subject), analyses.get::<PostDominators>(subject));
    let (frontiers, loops) = (analyses.get::<Frontiers>(subject), analyses.get::<Loops>(subject));
    let anchor = |block: BlockId| Anchor::from(Entity::Block(block));
    let named = |values: &[Value]| {
        let entities = values.iter().filter_map(|value| value.as_entity());
        entities
            .map(|entity| (entity.into(), Describer { module, function }.entity(entity)))
            .collect()
    };
    let facts = |block| {
        let liveness = wants_liveness(anchor(block)).then(|| analyses.get::<Liveness>(subject));
        let around = std::iter::successors(loops.innermost(block), |inner| loops.parent(*inner));
        BlockFacts {
            block: anchor(block),
            dominator: dominators.parent(block).map(anchor),
            post_dominator: post_dominators.parent(block).map(anchor),
            frontier: frontiers.of(block).map(anchor).collect(),
            loops: around.map(|own| anchor(loops.header(own))).collect(),
            live_in: liveness
                .as_ref()
                .map_or(Vec::new(), |liveness| named(liveness.live_in(block))),
            live_out: liveness
                .as_ref()
                .map_or(Vec::new(), |liveness| named(liveness.live_out(block))),
        }
    };
    function.blocks().map(facts).collect()
}
