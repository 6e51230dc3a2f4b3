//! The parameters and the variables of a function, and the SSA names that are made of them.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sections::without_uid;
use super::spelling;
use crate::digest::of_text;
use crate::language::dumped::is_number;
use crate::listing::{Definition, Meaning, Naming, Noise, Symbol, Text, TokenKind};
use crate::reader::{Builder, Word, WordKind};

/// Bytes that are shown of a type at each assignment. All of it is compared.
const LONGEST_TYPE: usize = 400;

#[derive(Default)]
pub(super) struct Variables {
    /// By their names without uids.
    declared: FxHashMap<String, Variable>,
    /// Those that look like SSA names, as `n_1` does beside a variable `n`.
    globals: FxHashSet<String>,
}

struct Variable {
    /// The name of its value, if it is a parameter.
    parameter: Option<String>,
    /// Unknown if several variables have its name, and not its type.
    ty: Rc<Symbol>,
}

impl Variables {
    /// Takes a declaration such as `int a[4] = {0};`, and gives the index of the word that it declares.
    pub fn declare(&mut self, words: &[Word]) -> Option<usize> {
        let mut depth = 0;
        let is_outside = |word: &Word| {
            depth += i32::from(word.text == "[") - i32::from(word.text == "]");
            depth == 0 && word.kind == WordKind::Name
        };
        let end =
            words.iter().position(|word| matches!(word.text, "=" | ";")).unwrap_or(words.len());
        let names: Vec<bool> = words[..end].iter().map(is_outside).collect();
        let at = names.iter().rposition(|is_name| *is_name).filter(|at| *at > 0)?;
        // With `-alias`, the first value of a parameter is declared too.
        if words[at].text.ends_with(')') || !words[at].follows_space {
            return None;
        }
        let (name, mut text) = (without_uid(words[at].text), Text::default());
        for word in words[..at].iter().chain(&words[at + 1..end]) {
            spelling::push(&mut text, word, "");
        }
        let known = self.declared.get_mut(name);
        match known {
            Some(known)
                if known.ty.definition.text().is_some_and(|ty| ty.string == text.string) => {}
            Some(known) => known.ty = type_symbol(name, Definition::Unknown),
            None => {
                let ty = type_symbol(name, Definition::Implied(text));
                self.declared.insert(name.into(), Variable { parameter: None, ty });
            }
        }
        Some(at)
    }

    /// The same for a parameter.
    pub fn declare_parameter(&mut self, words: &[Word]) -> Option<usize> {
        let at = self.declare(words)?;
        self.declared.get_mut(without_uid(words[at].text))?.parameter = Some(words[at].text.into());
        Some(at)
    }

    /// Takes a name that is loaded and never assigned, which no SSA name is.
    pub fn declare_global(&mut self, name: &str) {
        let is_like_ssa = ssa_base(name).is_some_and(|base| self.declared.contains_key(base));
        if is_like_ssa && !self.declared.contains_key(without_uid(name)) && !name.contains('.') {
            self.globals.insert(name.into());
        }
    }

    /// The value that a name stands for, unless it is a global.
    pub fn value(&self, builder: &mut Builder, word: &str) -> Option<usize> {
        let name = word.split('(').next().unwrap_or(word);
        let base = ssa_base(name);
        let is_temporary =
            base.is_some_and(|base| base.is_empty() || base.contains('.') || name != word);
        let variable = self.variable(name);
        if variable.is_none() && !is_temporary || self.globals.contains(word) {
            return None;
        }
        // `n_2(D)` is the value that a parameter has at the entry.
        let parameter =
            variable.and_then(|it| it.parameter.as_deref()).filter(|_| word.contains("(D)"));
        let is_numbered = base == Some("") || name.starts_with("D.");
        let naming = if is_numbered { Naming::Arbitrary } else { Naming::Given };
        Some(builder.value(parameter.unwrap_or(name), naming))
    }

    /// Adds the type of a variable that is assigned. It is hidden unless it is the change, and is
    /// compared where both versions declare it.
    pub fn push_type(&self, text: &mut Text, word: &str) {
        let name = word.split('(').next().unwrap_or(word);
        let ty = self
            .variable(name)
            .map_or_else(|| type_symbol(name, Definition::Unknown), |it| it.ty.clone());
        let spelling = ty.definition.text().map_or("", |text| &text.string);
        let spelling = &spelling[..spelling.floor_char_boundary(LONGEST_TYPE)];
        text.push_word(TokenKind::Type, Meaning::Symbol(ty.clone()), spelling);
        text.mark_noise(text.tokens.len() - 1, Noise::ATTRIBUTES);
    }

    fn variable(&self, name: &str) -> Option<&Variable> {
        self.declared.get(without_uid(name)).or_else(|| self.declared.get(ssa_base(name)?))
    }
}

/// The `i` of `i_12`, which is empty for `_5`.
fn ssa_base(name: &str) -> Option<&str> {
    name.rsplit_once('_').filter(|(_, version)| is_number(version)).map(|(base, _)| base)
}

/// It has the name of its variable, without the numbers that drift.
fn type_symbol(variable: &str, definition: Definition) -> Rc<Symbol> {
    let stem = variable.trim_end_matches(|next: char| next.is_ascii_digit() || "._".contains(next));
    Rc::new(Symbol { name: of_text(&format!("type of {stem}")), definition, instance: None })
}
