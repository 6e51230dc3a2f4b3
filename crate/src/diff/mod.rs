//! Pairs two listings and says what differs.
//!
//! Operands are compared by identity, never by how they print, so renumbering is no change.

mod abridging;
mod compare;
mod comparison;
mod declarations;
mod edges;
mod folding;
mod keys;
mod legible;
mod lines;
mod matcher;
mod model;
mod overlay;
mod pair;
mod tokens;
mod votes;

pub use comparison::Comparison;
pub(crate) use declarations::{Correspondence, correspond};
pub use folding::Folded;
pub(crate) use folding::{Outline, Role, Summary};
pub(crate) use matcher::{pair_operations, reachable_blocks};
pub use model::*;
pub(crate) use overlay::{BlockFacts, block_facts, live_values};
pub use pair::{Pair, pair_by_structure};

pub use crate::listing::ListingOptions as DiffOptions;
pub use crate::listing::{Anchor, EdgeKind, Exit, Form, Noise, Side, TokenKind};
