//! SPIR-V instructions as they are written, with ids for operands.

use std::rc::Rc;

use super::Effects;
use crate::diagnostic::Span;

/// A result id without its `%`: a number or a name.
pub type Id = Rc<str>;

/// One SPIR-V instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// `OpLoad` and the like.
    pub name: &'static str,
    /// The id of its result type, if it has one.
    pub ty: Option<Id>,
    /// The id that it defines, if any.
    pub result: Option<Id>,
    /// Its other operands.
    pub terms: Vec<Term>,
    /// Where it is in the input.
    pub span: Span,
}

/// An operand of a [`Record`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Term {
    /// A reference to an id.
    Id(Id),
    /// A number, an enumerant, a mask or the name of an extended instruction.
    #[non_exhaustive]
    Literal {
        /// How it is written in assembly.
        spelling: Rc<str>,
        /// Its value in the binary.
        bits: u64,
        /// Whether it takes two words.
        is_wide: bool,
    },
    /// A string, which in a binary need not be UTF-8.
    Text(Rc<[u8]>),
}

/// A SPIR-V instruction in a function that has no shared opcode.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Operation {
    /// The name of its opcode, such as `OpDot`.
    pub name: &'static str,
    /// `None` stands for the next operand of the instruction.
    pub terms: Box<[Option<Term>]>,
    /// What it can do beside computing a result.
    pub effects: Effects,
    /// Set even where the result is void.
    pub(crate) has_id: bool,
    pub(crate) ends_block: bool,
}

impl Record {
    pub(crate) fn new(name: &'static str, terms: impl IntoIterator<Item = Term>) -> Record {
        let terms = terms.into_iter().collect();
        Record { name, ty: None, result: None, terms, span: Span::default() }
    }

    /// The operand at `index`, if it is an id.
    pub fn id(&self, index: usize) -> Option<&Id> {
        self.terms.get(index)?.as_id()
    }

    /// The operand at `index`, if it is a literal.
    pub fn bits(&self, index: usize) -> Option<u64> {
        self.terms.get(index)?.bits()
    }

    /// How the literal at `index` is written, or "".
    pub fn spelling(&self, index: usize) -> &str {
        self.terms.get(index).map_or("", Term::spelling)
    }

    /// The string at `index`, or "".
    pub fn text(&self, index: usize) -> std::borrow::Cow<'_, str> {
        match self.terms.get(index) {
            Some(Term::Text(bytes)) => String::from_utf8_lossy(bytes),
            _ => "".into(),
        }
    }

    /// The ids that it uses, its type first.
    pub fn uses(&self) -> impl Iterator<Item = &Id> {
        self.ty.iter().chain(self.terms.iter().filter_map(Term::as_id))
    }
}

impl Term {
    /// A literal of one word.
    pub fn number(value: u32) -> Term {
        Term::word(&value.to_string(), value)
    }

    pub(crate) fn word(spelling: &str, value: u32) -> Term {
        Term::Literal { spelling: spelling.into(), bits: value.into(), is_wide: false }
    }

    /// The id, if it is one.
    pub fn as_id(&self) -> Option<&Id> {
        match self {
            Term::Id(id) => Some(id),
            _ => None,
        }
    }

    /// The value, if it is a literal.
    pub fn bits(&self) -> Option<u64> {
        match self {
            Term::Literal { bits, .. } => Some(*bits),
            _ => None,
        }
    }

    /// How a literal is written, or "".
    pub fn spelling(&self) -> &str {
        match self {
            Term::Literal { spelling, .. } => spelling,
            _ => "",
        }
    }
}

impl Operation {
    /// One that only computes its result, from so many operands.
    pub(crate) fn pure(name: &'static str, operands: usize) -> Operation {
        let terms = vec![None; operands].into();
        Operation { name, terms, effects: Effects::empty(), has_id: true, ends_block: false }
    }

    /// The name within its set, for an `OpExtInst`; otherwise the opcode's.
    pub fn title(&self) -> &str {
        match &self.terms[..] {
            [_, Some(name), ..] if self.name.starts_with("OpExtInst") => name.spelling(),
            _ => self.name,
        }
    }

    /// The operands that are no ids.
    pub(crate) fn literals(&self) -> impl Iterator<Item = u64> + '_ {
        self.terms.iter().flatten().filter_map(Term::bits)
    }
}
