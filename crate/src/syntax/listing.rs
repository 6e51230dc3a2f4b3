//! Printed text that remembers what each token is, for diffs and highlighting.

use std::ops::Range;

use crate::ir::{Entity, GlobalId, Metadata, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    Opcode,
    Keyword,
    Type,
    Local,
    Global,
    Label,
    Literal,
    String,
    Metadata,
    Punctuation,
}

/// What a token stands for, where its spelling can drift while that stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Spelling,
    Local(Entity),
    Global(GlobalId),
    Metadata(Metadata),
    Group(u32),
    Type(Type),
    /// A digest of a SPIR-V declaration.
    Content(u64),
}

#[derive(Clone, Debug)]
pub(crate) struct ListedToken {
    pub range: Range<usize>,
    pub kind: TokenKind,
    pub identity: Identity,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    pub text: String,
    pub tokens: Vec<ListedToken>,
}
