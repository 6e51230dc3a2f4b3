//! Builds the listing of what a module has outside its functions.

use super::document::naming;
use crate::diagnostic::Span;
use crate::ir::{GlobalId, Module};
use crate::listing::{
    Anchor, Block, Line, LineKind, Listing, Meaning, Naming, Text, TokenKind, Value,
};

pub(in crate::language) struct Declarations {
    listing: Listing,
    /// How many sections and lines have an anchor that is no global's.
    settings: usize,
}

impl Declarations {
    pub fn new() -> Declarations {
        Declarations { listing: Listing::of_declarations(), settings: 0 }
    }

    pub fn section(&mut self, label: &str) {
        let anchor = self.next_anchor();
        let (label, printed_name) = (label.into(), label.into());
        self.listing.push_block(Block { anchor, label, printed_name, ..Block::default() });
    }

    /// Adds a line whose first global is the one that it declares.
    pub fn global(&mut self, module: &Module, id: GlobalId, text: Text) {
        let context = module.context();
        let global = module.global(id);
        let value = Value {
            anchor: id.into(),
            name: context.bare_name(context.first_name(id)).into_owned(),
            naming: global.map_or(Naming::Fixed, |global| naming(module, global)),
        };
        let line = Line {
            kind: if global.is_some() { LineKind::Pure } else { LineKind::Assumed },
            span: global.map_or(Span::default(), |global| global.header().span),
            text,
            ..Line::default()
        };
        let name = line.text.tokens.iter().position(|token| token.kind == TokenKind::Global);
        self.push(value, name, line);
    }

    /// Adds a line that is no global. Its first token gives its name, unless that is fixed.
    pub fn setting(&mut self, name: String, naming: Naming, text: Text, span: Span) {
        let value = Value { anchor: self.next_anchor(), name, naming };
        let token = (naming != Naming::Fixed).then_some(0);
        self.push(value, token, Line { text, span, ..Line::default() });
    }

    pub fn finish(self) -> Listing {
        self.listing
    }

    fn push(&mut self, value: Value, name_token: Option<usize>, mut line: Line) {
        let defines = Meaning::Defines(self.listing.values.len());
        match name_token {
            Some(index) => line.text.tokens[index].meaning = defines,
            None => line.text.push(TokenKind::Global, defines, ""),
        }
        self.listing.push_line(Line { anchor: value.anchor, ..line });
        self.listing.values.push(value);
    }

    fn next_anchor(&mut self) -> Anchor {
        self.settings += 1;
        Anchor::of_setting(self.settings)
    }
}
