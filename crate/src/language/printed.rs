//! Text that a printer of the optimiser's IR wrote, which remembers what each token is.

use std::ops::Range;

use crate::ir::{Entity, GlobalId, Metadata, Name, Symbol, Type};
use crate::listing::{Meaning, Noise, Text, Token, TokenKind};

/// What a token stands for in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Spelling,
    Local(Entity),
    Global(GlobalId),
    Metadata(Metadata),
    Group(u32),
    Type(Type),
    /// The block of a `blockaddress`.
    Address(GlobalId, Name),
    /// A SPIR-V id outside the functions.
    Declared(Symbol),
    /// A literal that has several spellings, as `0.1` and `0.100000001` are one float.
    Bits(u64),
}

#[derive(Clone, Debug)]
pub(crate) struct PrintedToken {
    pub range: Range<usize>,
    pub kind: TokenKind,
    pub identity: Identity,
    pub noise: Noise,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Printed {
    pub text: String,
    pub tokens: Vec<PrintedToken>,
}

impl Printed {
    /// Makes noise of the tokens from this index on.
    pub fn mark_noise(&mut self, first: usize, noise: Noise) {
        for token in &mut self.tokens[first..] {
            token.noise |= noise;
        }
    }

    /// `meaning` gets the tokens in order, all but those that are only their spelling.
    pub fn into_text(self, meaning: &mut dyn FnMut(Identity) -> Meaning) -> Text {
        let tokens =
            self.tokens.into_iter().map(|PrintedToken { range, kind, identity, noise }| {
                let meaning = match identity {
                    Identity::Spelling => Meaning::Spelling,
                    _ => meaning(identity),
                };
                Token { range, kind, meaning, noise }
            });
        Text { tokens: tokens.collect(), string: self.text }
    }
}
