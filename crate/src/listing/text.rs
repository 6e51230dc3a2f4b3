//! Printed text that remembers what each token is, and what it stands for.

use std::ops::Range;
use std::rc::Rc;

use crate::digest;

/// One line of any length.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Text {
    /// Without line breaks.
    pub string: String,
    /// In order and disjoint. What lies between them is white space.
    pub tokens: Vec<Token>,
}

/// A word or a sign. One of no length is compared and not shown.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Token {
    /// Byte offsets into the text's string.
    pub range: Range<usize>,
    /// Its role, by which it is coloured.
    pub kind: TokenKind,
    /// What it is compared by.
    pub meaning: Meaning,
    /// Empty for the code itself.
    pub noise: Noise,
}

bitflags::bitflags! {
    /// What is hidden unless it is the change, and can be left out of a comparison.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Noise: u8 {
        /// Those of functions, calls, parameters and results.
        const ATTRIBUTES = 1;
        /// Of an access, an allocation or a parameter.
        const ALIGNMENT = 2;
        /// Attachments, SPIR-V's decorations of instructions, and machine IR's memory operands.
        const METADATA = 4;
    }
}

/// The role of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum TokenKind {
    /// What the line does.
    Opcode,
    /// Any other word of the language.
    Keyword,
    /// A type, or a register class.
    Type,
    /// A value of the function.
    Local,
    /// A function or a variable of the module.
    Global,
    /// A block.
    Label,
    /// A number or another constant.
    Literal,
    /// Text in quotes.
    String,
    /// Metadata, an attribute group or a decoration.
    Metadata,
    /// Part of a debug location, which has no say in matching.
    Location,
    /// Shown, and never compared.
    Comment,
    /// A sign.
    Punctuation,
}

/// What a token stands for, where its spelling can drift while that stays the same.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Meaning {
    /// Just what it says.
    Spelling,
    /// The same as any token with this number, however it is spelled.
    Digest(u64),
    /// The value of this index gets a new content.
    Defines(usize),
    /// The value of this index is read.
    Uses(usize),
    /// The block of this index.
    Block(usize),
    /// Something that is declared outside the function.
    Symbol(#[cfg_attr(feature = "serde", serde(with = "super::sharing"))] Rc<Symbol>),
}

/// A global, a named type, a metadata node or the like.
///
/// It is compared by its definition where both versions have one, and otherwise by its name.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Symbol {
    /// A digest of as much of its name as another version would keep.
    pub name: u64,
    /// What it stands for.
    pub definition: Definition,
    /// Set where two with equal definitions are still two things, as distinct metadata nodes are.
    /// It tells them apart within one listing.
    pub instance: Option<u64>,
}

/// What a symbol stands for, and how a line shows a change to that.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Definition {
    /// The text does not say, or the symbol is its name, as a variable is.
    Unknown,
    /// These tokens could stand in the symbol's place, and do so where the line changed.
    Inline(Text),
    /// A declaration, which a comment quotes where it changed.
    Declared(Text),
    /// Tokens that the symbol's own spelling shows already.
    Implied(Text),
}

impl Text {
    /// Adds a token, straight after what is there.
    pub fn push(&mut self, kind: TokenKind, meaning: Meaning, spelling: &str) {
        let start = self.string.len();
        self.string.push_str(spelling);
        self.tokens.push(Token {
            range: start..self.string.len(),
            kind,
            meaning,
            noise: Noise::empty(),
        });
    }

    /// Adds a token, with a space before it unless it is the first.
    pub fn push_word(&mut self, kind: TokenKind, meaning: Meaning, spelling: &str) {
        if !self.string.is_empty() && !spelling.is_empty() {
            self.string.push(' ');
        }
        self.push(kind, meaning, spelling);
    }

    /// Adds another text, with a space before it unless it is the first.
    pub fn append(&mut self, other: &Text) {
        if !self.string.is_empty() && !other.string.is_empty() {
            self.string.push(' ');
        }
        let start = self.string.len();
        self.string.push_str(&other.string);
        self.tokens.extend(other.tokens.iter().map(|token| Token {
            range: start + token.range.start..start + token.range.end,
            ..token.clone()
        }));
    }

    /// Makes noise of the tokens from this index on.
    pub fn mark_noise(&mut self, first: usize, noise: Noise) {
        for token in &mut self.tokens[first..] {
            token.noise |= noise;
        }
    }

    pub(super) fn ignore(&mut self, ignored: Noise) {
        for token in self.tokens.iter_mut().filter(|token| token.noise.intersects(ignored)) {
            token.kind = TokenKind::Comment;
        }
    }

    /// How one of its tokens is written.
    pub fn spelling(&self, token: &Token) -> &str {
        &self.string[token.range.clone()]
    }

    /// The first token of a kind.
    pub fn first(&self, kind: TokenKind) -> Option<&Token> {
        self.tokens.iter().find(|token| token.kind == kind)
    }

    /// The values that it defines, in order.
    pub fn defined(&self) -> impl Iterator<Item = usize> {
        self.tokens.iter().filter_map(|token| match token.meaning {
            Meaning::Defines(value) => Some(value),
            _ => None,
        })
    }

    /// The values that it uses, in order.
    pub fn used(&self) -> impl Iterator<Item = usize> {
        self.tokens.iter().filter_map(|token| match token.meaning {
            Meaning::Uses(value) => Some(value),
            _ => None,
        })
    }

    /// The blocks that it names, in order.
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        self.tokens.iter().filter_map(|token| match token.meaning {
            Meaning::Block(block) => Some(block),
            _ => None,
        })
    }
}

impl Meaning {
    /// What does not count in a comparison.
    pub const ANY: Meaning = Meaning::Digest(0);

    /// A symbol that is known by its name alone.
    pub fn named(name: &str) -> Meaning {
        Meaning::defined(name, Definition::Unknown)
    }

    /// A symbol of which any with an equal definition would do.
    pub fn defined(name: &str, definition: Definition) -> Meaning {
        let name = digest::of_text(name);
        Meaning::Symbol(Rc::new(Symbol { name, definition, instance: None }))
    }
}

impl Definition {
    /// `None` if it is unknown.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Definition::Unknown => None,
            Definition::Inline(text) | Definition::Declared(text) | Definition::Implied(text) => {
                Some(text)
            }
        }
    }
}
