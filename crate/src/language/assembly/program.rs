//! What is known of a text once it has been looked through.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction_set::InstructionSet;
use super::statement::{Instruction, is_number, is_private, unquoted};
use crate::diagnostic::Span;
use crate::listing::{Meaning, Naming, Noise, Position, Text, TokenKind};

pub(super) struct Program {
    pub set: &'static InstructionSet,
    pub functions: Vec<Function>,
    pub data: Vec<Datum>,
    pub data_by_name: FxHashMap<String, usize>,
    /// Those within any function, but for the numbers.
    pub code_labels: FxHashSet<String>,
    /// The directives such as `.globl` that name each symbol.
    pub linkage: FxHashMap<String, Vec<&'static str>>,
    /// Whether each callee returns, where the text tells.
    pub returns: FxHashMap<String, bool>,
    /// Its symbols start with an underscore that is no part of their names.
    pub is_mach_o: bool,
}

#[derive(Default)]
pub(super) struct Function {
    /// As the compiler calls it.
    pub name: String,
    pub symbol: String,
    pub section: String,
    pub span: Span,
    pub code: Vec<Code>,
    /// In text order, each with the index of the instruction after it.
    pub labels: Vec<(String, usize, Span)>,
    /// For each name, its indices in `labels`. Only a number may be defined more than once.
    pub labels_by_name: FxHashMap<String, Vec<usize>>,
    /// Indices into the program's data.
    pub exception_tables: Vec<usize>,
    pub is_cut_off: bool,
}

/// One instruction.
pub(super) struct Code {
    pub span: Span,
    pub position: Option<Rc<Position>>,
    /// No call before it can return to here, since the section or the state of the frame is another.
    pub is_apart: bool,
}

/// A label with the directives that give its bytes.
#[derive(Default)]
pub(super) struct Datum {
    pub name: String,
    pub span: Span,
    /// The directives, and their arguments alone.
    pub entries: Vec<[Span; 2]>,
    /// Or else the one directive that defines it, such as `.comm`.
    pub section: String,
    /// What a private one is compared by wherever it is named.
    pub meaning: Option<Meaning>,
}

impl Program {
    pub fn datum(&self, name: &str) -> Option<&Datum> {
        self.data_by_name.get(name).map(|index| &self.data[*index])
    }

    pub fn name_of<'s>(&self, symbol: &'s str) -> &'s str {
        symbol.strip_prefix('_').filter(|_| self.is_mach_o).unwrap_or(symbol)
    }

    /// That of a token which names something outside its function.
    pub fn meaning(&self, symbol: &str) -> Meaning {
        if is_private(symbol) && self.code_labels.contains(symbol) {
            return Meaning::ANY;
        }
        let defined = self.datum(symbol).and_then(|datum| datum.meaning.clone());
        defined.unwrap_or_else(|| Meaning::named(self.name_of(symbol)))
    }

    pub fn push_linkage(&self, text: &mut Text, symbol: &str) {
        let first = text.tokens.len();
        for directive in self.linkage.get(symbol).into_iter().flatten() {
            text.push_word(TokenKind::Keyword, Meaning::Spelling, directive);
        }
        text.mark_noise(first, Noise::ATTRIBUTES);
    }
}

impl Function {
    pub fn instruction<'t>(&self, text: &'t str, index: usize) -> Instruction<'t> {
        Instruction::new(&text[self.code[index].span.range()])
    }

    /// The index in `labels` of what the instruction of an index means by a name such as `1f`.
    pub fn label(&self, name: &str, from: usize) -> Option<usize> {
        let Some(number) = name.strip_suffix(['f', 'b']).filter(|digits| is_number(digits)) else {
            let namesakes = self.labels_by_name.get(unquoted(name)).filter(|_| !is_number(name));
            return namesakes?.first().copied();
        };
        let namesakes = self.labels_by_name.get(number)?;
        let next = namesakes.partition_point(|label| self.labels[*label].1 <= from);
        namesakes.get(if name.ends_with('f') { next } else { next.checked_sub(1)? }).copied()
    }

    /// The index of the instruction at a label.
    pub fn place(&self, name: &str, from: usize) -> Option<usize> {
        self.label(name, from).map(|label| self.labels[label].1)
    }
}

/// The symbol in the target of a call, without quotes or `@PLT`.
pub(super) fn symbol_of(target: &str) -> &str {
    unquoted(target.strip_suffix("@PLT").or(target.strip_suffix("@plt")).unwrap_or(target))
}

/// Compilers number their clones and the static variables of functions, as in `f.isra.0`.
pub(super) fn naming(symbol: &str) -> Naming {
    match symbol.contains('.') {
        _ if is_private(symbol) => Naming::Arbitrary,
        true => Naming::Given,
        false => Naming::Fixed,
    }
}
